//! Reading a world's settings, its missiles and its statistics.

use super::{Stats, World};
use crate::lanes::{DefaultFloatMode, Lanes, Simd};
use crate::missile::{MissilePose, MissileStatus};
use crate::model::{Event, MissileId, MoverId, Movers, Result};

impl World {
    /// How many ticks are complete.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// The ticks in a second.
    pub fn tick_rate(&self) -> f32 {
        self.state.rules.physics.tick_rate
    }

    /// The number that all variance is drawn from.
    pub fn seed(&self) -> u64 {
        self.state.rules.seed
    }

    /// The instructions that it steps with. This is never [`Simd::Auto`].
    pub fn simd(&self) -> Simd {
        self.settings.backend.simd()
    }

    /// The most threads that a tick runs on.
    pub fn threads(&self) -> usize {
        self.settings.workers.threads()
    }

    /// The movers that can be launched.
    #[inline]
    pub fn movers(&self) -> &Movers {
        &self.state.rules.movers
    }

    /// Finds a mover by its name.
    ///
    /// # Errors
    ///
    /// As for [`Movers::id`].
    pub fn mover(&self, name: &str) -> Result<MoverId> {
        self.movers().id(name)
    }

    /// What the latest [`Self::step`] returned, or nothing after a restore. After
    /// [`Self::advance`] it is the events of all of its ticks.
    pub fn events(&self) -> &[Event] {
        &self.scratch.events
    }

    /// How many missiles have been launched and have not ended.
    #[inline]
    pub fn missile_count(&self) -> usize {
        self.state.missiles.len()
    }

    /// A missile as it is now, or `None` if it has ended.
    pub fn missile(&self, id: MissileId) -> Option<MissileStatus> {
        let _mode = DefaultFloatMode::enter();
        self.state.missiles.status(id, &self.for_missiles(1))
    }

    /// Replaces the contents of `out` with every missile, in id order.
    pub fn read_missiles(&self, out: &mut Vec<MissileStatus>) {
        let _mode = DefaultFloatMode::enter();
        out.clear();
        self.state.missiles.statuses(&self.for_missiles(1), out);
    }

    /// Replaces the contents of `out` with the missiles to draw, in id order, at a fraction of the
    /// way through the latest tick. The fraction is clamped from 0 to 1.
    ///
    /// A missile that ended in that tick is there up to the fraction of its ending.
    pub fn read_missile_poses(&self, fraction: f32, out: &mut Vec<MissilePose>) {
        let _mode = DefaultFloatMode::enter();
        out.clear();
        self.state.missiles.poses(fraction.within(0.0, 1.0), &self.for_missiles(1), out);
    }

    /// The work done since the world was built or [`Self::reset_stats`] was called.
    pub fn stats(&self) -> Stats {
        let (pools, pool_bytes) = self.state.missiles.pool_use(&self.state.rules.plans);
        let groups = self.state.units.table.groups.iter();
        let asleep = groups.map(|groups| (groups.live() - groups.awake).len()).sum();
        Stats { pools, pool_bytes, asleep, ..self.stats }
    }

    /// As in [`Self::stats`], which has more to work out.
    pub(crate) fn deaths(&self) -> u64 {
        self.stats.deaths
    }

    /// Starts the [`Stats`] again, as after a warm-up.
    pub fn reset_stats(&mut self) {
        self.stats = Stats::default();
    }
}
