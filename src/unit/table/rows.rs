//! What is kept of each unit, as rows of four numbers that are transposed into lanes.

use bytemuck::{Pod, Zeroable, must_cast_mut, must_cast_ref};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::footing::FootingCode;
use crate::lanes::V2;
use crate::model::{Body, Footing, PlatformId};
use crate::store::{Digest, Hashed, Workers, state};

/// X, Y, Z and the radius, as [`Targets::row`](crate::space::Targets::row) makes them.
pub(crate) type PositionRow = [f32; 4];

#[inline(always)]
pub(crate) fn plane(place: &PositionRow) -> V2 {
    V2::new(place[0], place[1])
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
    pub footing: FootingCode,
    pub profile: u32,
}

impl Motion {
    /// It has no profile yet.
    pub fn at_rest(body: Option<Body>) -> Self {
        Self {
            inverse_mass: body.map_or(0.0, |body| 1.0 / body.mass),
            footing: FootingCode::of(body.map_or(Footing::Flying, |_| Footing::Ground)),
            ..Self::default()
        }
    }
}

/// A profile's index depends on history, so the table hashes the profile itself.
impl Hashed for Motion {
    #[inline(always)]
    fn digest(&self, digest: &mut Digest, _: &Workers) {
        digest.add_words(&Self { profile: 0, ..*self });
    }
}

/// Where a body stands on a platform.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ride {
    pub platform: Option<PlatformId>,
    /// Along the deck's forward and left.
    pub local: V2,
}

state! {
    copy
    /// Where a body that a wall was put on is to go, as the next tick begins.
    #[derive(Debug, Serialize, Deserialize)]
    pub(crate) struct Refuge {
        /// It is void if the body is no longer here.
        pub from: Vec2,
        pub to: Vec2,
    }
}

/// A struct of two rows.
pub(crate) trait Rows: Pod {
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
