//! Every way to look at a world. None changes it.

use super::{Stats, World};
use crate::lanes::{DefaultFloatMode, Lanes, Simd};
use crate::missile::{Context, MissileStatus, Pose};
use crate::model::{Event, MissileId, MoverId, Movers, Result, Unit, UnitId};
use crate::space::Terrain;

impl World {
    /// How many ticks are complete.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// The ticks in a second.
    pub fn tick_rate(&self) -> f32 {
        self.state.rules.tick_rate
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

    /// The ground, if there is one.
    #[inline]
    pub fn terrain(&self) -> Option<&Terrain> {
        self.state.rules.terrain.as_ref()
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

    /// What the latest [`Self::step`] returned, or nothing after a restore.
    pub fn events(&self) -> &[Event] {
        &self.scratch.events
    }

    /// How many units there are.
    pub fn unit_count(&self) -> usize {
        self.state.units.len()
    }

    /// A unit as it is now, or `None` if it was removed.
    #[inline(always)]
    pub fn unit(&self, id: UnitId) -> Option<Unit> {
        self.state.units.get(id)
    }

    /// Replaces the contents of `out` with every unit, in id order.
    pub fn read_units(&self, out: &mut Vec<(UnitId, Unit)>) {
        out.clear();
        out.extend(self.state.units.iter());
    }

    /// How many missiles have been launched and have not ended.
    #[inline]
    pub fn missile_count(&self) -> usize {
        self.state.missiles.len()
    }

    /// A missile as it is now, or `None` if it has ended.
    pub fn missile(&self, id: MissileId) -> Option<MissileStatus> {
        let _mode = DefaultFloatMode::enter();
        self.state.missiles.status(id, &self.latest_tick())
    }

    /// Replaces the contents of `out` with every missile, in id order.
    pub fn read_missiles(&self, out: &mut Vec<MissileStatus>) {
        let _mode = DefaultFloatMode::enter();
        out.clear();
        self.state.missiles.statuses(&self.latest_tick(), out);
    }

    /// Replaces the contents of `out` with the missiles to draw, in id order, at a fraction of the
    /// way through the latest tick. The fraction is clamped from 0 to 1.
    ///
    /// A missile that ended in that tick is there up to the fraction of its ending.
    pub fn read_poses(&self, fraction: f32, out: &mut Vec<Pose>) {
        let _mode = DefaultFloatMode::enter();
        out.clear();
        self.state.missiles.poses(fraction.within(0.0, 1.0), &self.latest_tick(), out);
    }

    /// The work done since the world was built or [`Self::reset_stats`] was called.
    pub fn stats(&self) -> Stats {
        let (pools, pool_bytes) = self.state.missiles.pool_use(&self.state.rules.plans);
        Stats { pools, pool_bytes, ..self.stats }
    }

    /// Starts the [`Stats`] again, as after a warm-up.
    pub fn reset_stats(&mut self) {
        self.stats = Stats::default();
    }

    fn latest_tick(&self) -> Context<'_> {
        let state = &self.state;
        state.rules.context(&state.targets, state.tick.wrapping_sub(1), &self.settings)
    }
}
