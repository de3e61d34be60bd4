//! One missile, copied out of its pool.

use crate::lanes::Column;
use crate::missile::drivers::{Leg, PhasePlan};
use crate::missile::plan::{Layout, Plans};
use crate::missile::records::{Core, CoreColumns, Mix};
use crate::store::{Record, view_mut};

/// The records that decide one missile's phase, taken out of its pool to be worked on alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Missile {
    pub core: Core,
    /// Its phase; during a blend, the outgoing one.
    pub leg: Leg,
    /// The blend in progress, and the incoming phase.
    pub blend: Option<(Mix, Leg)>,
    pub probes: bool,
}

impl Missile {
    /// Something to [`Self::load`] or to launch into. A missile is large, and building one to
    /// return it costs more in copies than all that is then done with it.
    pub fn blank() -> Self {
        Self { core: Core::default(), leg: Leg::BLANK, blend: None, probes: false }
    }

    #[inline(always)]
    pub fn load(&mut self, block: &[Column], lane: usize, layout: &Layout) {
        self.core = Core::read_from(block, 0, lane);
        self.probes = layout.key.probes;
        self.leg.load(layout.key.driver, &block[Layout::LEG..], lane);
        let Some(driver) = layout.key.incoming else { return self.blend = None };
        let (_, leg) = self.blend.insert((Mix::read_from(block, layout.mix, lane), Leg::BLANK));
        leg.load(driver, &block[layout.mix + Mix::WIDTH..], lane);
    }

    /// Writes all that can change between ticks, which leaves out most of the core.
    #[inline(always)]
    pub fn write_changes(&self, block: &mut [Column], lane: usize, layout: &Layout) {
        let (core, columns) = (&self.core, view_mut::<CoreColumns>(block, 0));
        core.cue.write(&mut columns.cue, lane);
        core.ticks_left.write(&mut columns.ticks_left, lane);
        core.reach.write(&mut columns.reach, lane);
        core.depth.write(&mut columns.depth, lane);
        self.leg.write(&mut block[Layout::LEG..], lane);
        if let Some((mix, incoming)) = &self.blend {
            mix.write_to(block, layout.mix, lane);
            incoming.write(&mut block[layout.mix + Mix::WIDTH..], lane);
        }
    }

    /// The pool that it belongs in.
    #[inline(always)]
    pub fn pool(&self, plans: &Plans) -> usize {
        let phase = self.leg.plan(&plans.phases);
        usize::from(self.probes) + if self.blend.is_some() { phase.blend_pool } else { phase.pool }
    }

    /// Its phase; during a blend, the incoming one.
    #[inline(always)]
    pub fn newest_phase<'a>(&self, plans: &'a Plans) -> &'a PhasePlan {
        self.blend.as_ref().map_or(&self.leg, |(_, incoming)| incoming).plan(&plans.phases)
    }
}
