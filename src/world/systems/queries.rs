//! Reading a world's settings, its missiles and its statistics.

use crate::lanes::{Lanes, Simd};
use crate::missile::{MissilePose, MissileStatus};
use crate::model::{Event, EventMask, MissileId, MoverId, Movers, Result, StageEvent};
use crate::store::Bits;
use crate::world::entry::World;
use crate::world::stats::Stats;

impl World {
    /// For 2, 4, 16 and 64 cores, how many times as fast the work since the [stats](Self::stats) were reset
    /// would be, if that took `elapsed` in all. Only a world of one thread with
    /// [`timing`](crate::WorldBuilder::timing) has this.
    ///
    /// It is a projection. Each stage's timed tasks are scheduled greedily, at a cost for each fork and join
    /// that this call measures, and the rest is serial. It leaves out memory bandwidth.
    pub fn projected_speedup(&self, elapsed: std::time::Duration) -> Option<[(usize, f64); 4]> {
        self.read(|engine| engine.settings.workers.project(elapsed))
    }

    /// How many ticks are complete.
    pub fn tick(&self) -> u64 {
        self.peek().state.tick
    }

    /// The ticks in a second.
    pub fn tick_rate(&self) -> f32 {
        self.peek().state.rules.physics.tick_rate
    }

    /// The number that all variance is drawn from.
    pub fn seed(&self) -> u64 {
        self.peek().state.rules.setup.seed
    }

    /// The instructions that it steps with. This is never [`Simd::Auto`].
    pub fn simd(&self) -> Simd {
        self.peek().settings.backend.simd()
    }

    /// The most threads that a tick runs on.
    pub fn threads(&self) -> usize {
        self.peek().settings.workers.threads()
    }

    /// The movers that can be launched.
    #[inline]
    pub fn movers(&self) -> &Movers {
        &self.peek().state.rules.setup.movers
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
        &self.peek().scratch.events
    }

    /// How many missiles have been launched and have not ended.
    #[inline]
    pub fn missile_count(&self) -> usize {
        self.peek().state.missiles.len()
    }

    /// A missile as it is now, or `None` if it has ended.
    pub fn missile(&self, id: MissileId) -> Option<MissileStatus> {
        self.read(|engine| engine.state.missiles.status(id, &engine.for_missiles(1)))
    }

    /// Replaces the contents of `out` with every missile, in id order.
    pub fn read_missiles(&self, out: &mut Vec<MissileStatus>) {
        self.read(|engine| {
            out.clear();
            engine.state.missiles.statuses(&engine.for_missiles(1), out);
        })
    }

    /// Replaces the contents of `out` with the missiles to draw, in id order, at a fraction of the
    /// way through the latest tick. The fraction is clamped from 0 to 1.
    ///
    /// A missile that ended in that tick is there up to the fraction of its ending.
    pub fn read_missile_poses(&self, fraction: f32, out: &mut Vec<MissilePose>) {
        self.read(|engine| {
            out.clear();
            engine.state.missiles.poses(fraction.within(0.0, 1.0), &engine.for_missiles(1), out);
        })
    }

    /// The work done since the world was built or [`Self::reset_stats`] was called.
    pub fn stats(&self) -> Stats {
        let (pools, pool_bytes) =
            self.peek().state.missiles.pool_use(&self.peek().state.rules.plans);
        let groups = self.peek().state.units.table.groups.iter();
        let asleep = groups.map(|groups| groups.asleep().len()).sum();
        Stats { pools, pool_bytes, asleep, ..self.peek().stats }
    }

    /// [`Stats::deaths`], without the cost of the rest.
    pub(crate) fn deaths(&self) -> u64 {
        self.peek().stats.deaths
    }

    /// Which events it reports.
    pub fn event_mask(&self) -> EventMask {
        self.peek().settings.events
    }

    /// Whether it [times](crate::WorldBuilder::timing) its stages.
    pub fn is_timed(&self) -> bool {
        self.peek().settings.timing
    }

    /// The latest tick's events of the scenery: those of platforms and then of vines, each by id and
    /// then by time, and those of triggers in the order of their cascade.
    ///
    /// A platform reports a change in the tick that acts on it, which is the one after the command,
    /// the missile or the use.
    pub fn stage_events(&self) -> &[StageEvent] {
        &self.peek().scratch.scenery.events
    }
}
