//! What missiles can see of the world.

use super::plans::Plans;
use crate::lanes::Backend;
use crate::missile::drivers::DriverContext;
use crate::model::{EventMask, Munition};
use crate::space::Geometry;
use crate::space::{Bounds, BroadPhase, Targets, Terrain};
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
    /// Whether what missiles look up is too much to stay in a core's cache.
    #[inline(always)]
    pub fn exceeds_cache(&self) -> bool {
        let heights = self.terrain.map_or(0, |terrain| size_of_val(terrain.samples().0));
        heights + size_of_val(self.targets.moves()[1]) > 1 << 20
    }

    #[inline(always)]
    pub fn for_drivers(&self) -> DriverContext<'_> {
        DriverContext {
            rows: &self.plans.rows,
            targets: self.targets,
            frame_before: self.frame_before(),
        }
    }

    /// Which of a missile's two frames is the one from before this tick.
    #[inline(always)]
    pub fn frame_before(&self) -> usize {
        self.tick as usize % 2
    }

    #[inline(always)]
    pub fn frame_after(&self) -> usize {
        self.frame_before() ^ 1
    }
}
