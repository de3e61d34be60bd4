//! The record and the constants that keep a missile off the ground.

use super::rate::Rate;
use crate::lanes::{Lanes, V3};
use crate::model::Phase;
use crate::space::Terrain;
use crate::store::record;

record! {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Clearance / ClearanceColumns {
        /// How fast it is climbing for the ground ahead.
        climb: f32,
        /// The clearance that it has gained so far. One that starts low rises to the rest, rather
        /// than jumping to it.
        held: f32,
    }
}

impl Clearance {
    pub fn at_launch(position: V3, terrain: &Terrain) -> Self {
        Self {
            climb: 0.0,
            held: (position.z - terrain.height(position.x, position.y)).at_least(0.0),
        }
    }
}

/// How a phase treats the ground. It is a float in the phase's row, as a [`RowFlag`](super::RowFlag) is.
#[derive(Clone, Copy)]
pub(crate) struct GroundMode<L>(pub L);

const IGNORES: f32 = 0.0;
const FADES: f32 = 1.0;
const HOLDS: f32 = 2.0;

impl<L: Lanes> GroundMode<L> {
    #[inline(always)]
    pub fn heeds_ground(self) -> L::Mask {
        self.0.is_gt(L::splat(IGNORES))
    }

    /// Whether the clearance holds up to the target, rather than fading near it.
    #[inline(always)]
    pub fn holds_near_target(self) -> L::Mask {
        self.0.is_ge(L::splat(HOLDS))
    }
}

/// A phase's clearance, lookahead, acceleration and [`GroundMode`].
pub(crate) fn clearance_row(phase: &Phase, rate: Rate) -> [f32; 4] {
    let mode = match (phase.ignores_terrain, phase.clearance_near_target) {
        (Some(true), _) => IGNORES,
        (_, Some(true)) => HOLDS,
        _ => FADES,
    };
    let acceleration = rate.per_tick_squared(phase.clearance_acceleration.unwrap_or(0.0));
    [phase.clearance.unwrap_or(0.0), phase.clearance_lookahead.unwrap_or(0.0), acceleration, mode]
}
