//! What missiles can see of the world.

use super::plans::Plans;
use crate::lanes::Backend;
use crate::model::{EventMask, Munition};
use crate::space::Geometry;
use crate::space::{Bounds, BroadPhase, Targets, Terrain, Zones};
use crate::store::Slots;

/// What missiles can see during a tick. None of it changes while they are stepped.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub plans: &'a Plans,
    pub targets: &'a Targets,
    pub terrain: Option<&'a Terrain>,
    pub munitions: &'a [Munition],
    /// For hits. The broad phase is up to date only in a tick in which there can be any.
    pub broad_phase: &'a BroadPhase,
    pub zones: &'a Zones,
    pub geometry: Geometry<'a>,
    pub units: &'a Slots,
    pub bounds: Bounds,
    pub seed: u64,
    /// How many ticks were complete before the one being stepped or drawn.
    pub tick: u64,
    pub backend: Backend,
    pub events: EventMask,
    pub timing: bool,
}

impl Context<'_> {
    /// Whether the ground is too much to stay in a core's cache.
    #[inline(always)]
    pub fn exceeds_cache(&self) -> bool {
        self.terrain.is_some_and(|terrain| size_of_val(terrain.samples().0) > 1 << 20)
    }
}
