//! What is kept of each unit, as rows of four numbers that lanes transpose eight at a time.

use bytemuck::{Pod, Zeroable, must_cast_mut, must_cast_ref};

use crate::lanes::{Lanes, V2};
use crate::model::Footing;
use crate::store::SlotSet;

/// X, Y, Z and the radius. It is also a row of the target table.
pub(crate) type Place = [f32; 4];

#[inline(always)]
pub(crate) fn plane(place: &Place) -> V2 {
    V2::new(place[0], place[1])
}

/// [`Footing`] as lanes compare it. Up to `SWIMMING` a body is held at a floor.
pub(super) mod footing {
    pub const GROUND: f32 = 0.0;
    pub const ICE: f32 = 1.0;
    pub const SLIPPING: f32 = 2.0;
    pub const SWIMMING: f32 = 3.0;
    pub const AIRBORNE: f32 = 4.0;
    pub const FLYING: f32 = 5.0;

    #[inline(always)]
    pub fn is<L: super::Lanes>(footing: L, code: f32) -> L::Mask {
        (footing - code).abs().is_lt(L::splat(0.5))
    }

    pub fn encode(footing: super::Footing) -> f32 {
        use super::Footing::*;
        match footing {
            Ground => GROUND,
            Ice => ICE,
            Slipping => SLIPPING,
            Swimming => SWIMMING,
            Airborne => AIRBORNE,
            Flying => FLYING,
        }
    }

    #[inline]
    pub fn decode(code: f32) -> super::Footing {
        use super::Footing::*;
        [Ground, Ice, Slipping, Swimming, Airborne, Flying][(code as usize).min(5)]
    }
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Motion {
    /// A sphere's drift or a body's slide. It is in cells a second, but on classic ice in its units.
    pub slide: [f32; 2],
    /// How far a body went in the latest tick.
    pub step: [f32; 2],
    /// The upward speed, in cells a second.
    pub rise: f32,
    pub inverse_mass: f32,
    pub footing: f32,
    pub profile: u32,
}

/// What a pawn is trying to do, and where it faces. It is all that a controller writes to directly.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Intent {
    /// A goal, or a direction that may be zero.
    pub aim: [f32; 2],
    /// In cells a second.
    pub speed: f32,
    /// How near to a goal is near enough, or else `HEADING` or `ARRIVED`.
    pub within: f32,
    /// In turns, now and before the latest tick.
    pub yaw: f32,
    pub yaw_before: f32,
    /// If positive, an altitude to fly at. If negative, the speed of a jump that is still to start.
    pub lift: f32,
    /// How much further from its goal it will settle for, since others have held it back.
    pub concession: f32,
}

impl Intent {
    pub const HEADING: f32 = -1.0;
    pub const ARRIVED: f32 = -2.0;

    pub fn standing(yaw: f32) -> Self {
        Self { within: Self::HEADING, yaw, yaw_before: yaw, ..Self::zeroed() }
    }
}

/// A struct of two rows.
pub(super) trait Rows: Pod {
    #[inline(always)]
    fn first(&self) -> [f32; 4] {
        must_cast_ref::<_, [[f32; 4]; 2]>(self)[0]
    }

    #[inline(always)]
    fn second(&self) -> [f32; 4] {
        must_cast_ref::<_, [[f32; 4]; 2]>(self)[1]
    }

    #[inline(always)]
    fn set_first(&mut self, row: [f32; 4]) {
        must_cast_mut::<_, [[f32; 4]; 2]>(self)[0] = row;
    }

    #[inline(always)]
    fn set_second(&mut self, row: [f32; 4]) {
        must_cast_mut::<_, [[f32; 4]; 2]>(self)[1] = row;
    }
}

impl Rows for Motion {}
impl Rows for Intent {}

/// A shard's units, grouped by what must be done for them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Groups {
    pub spheres: SlotSet,
    pub bodies: SlotSet,
    /// Bodies with a controller.
    pub pawns: SlotSet,
    /// Bodies that collide.
    pub colliders: SlotSet,
    /// Those that moved in the latest tick or were disturbed since, if only by being removed.
    pub awake: SlotSet,
    /// Bodies that stand on a platform, and those that were put somewhere since the latest tick.
    pub riders: SlotSet,
    pub placed: SlotSet,
    /// Those that a missile carries. Nothing else moves them.
    pub carried: SlotSet,
    /// Those that are out of date in the older half of the target table.
    pub lagging: SlotSet,
    /// On classic ice: those that were there after their last turn, and those flagged as hit.
    pub skaters: SlotSet,
    pub struck: SlotSet,
}

impl Groups {
    #[inline]
    pub fn live(&self) -> SlotSet {
        self.spheres | self.bodies
    }
}
