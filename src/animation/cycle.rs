//! The base of a pawn's animation: its activity, and how far through the cycle it is.

use serde::{Deserialize, Serialize};

use super::rig::Rig;
use crate::lanes::Lanes;
use crate::model::animation::{Activity, Pace};
use crate::model::limits::MAGNITUDE;

/// A whole cycle. Phases are whole numbers that wrap, so they are exact after any time.
const TURN: f32 = (1_u64 << 32) as f32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Cycle {
    pub activity: Activity,
    pub speed: f32,
    /// The phase at the tick `since`, and what each tick adds.
    phase: u32,
    rate: u32,
    since: u64,
}

impl Cycle {
    /// The cycle from this tick on. Speed alone decides among idle, walk and run.
    pub fn changed(&self, rig: &Rig, activity: Activity, speed: f32, tick: u64) -> Self {
        use Activity::{Idle, Run, Walk};
        let Pace { stand_below, walk_below, walk_cycle, run_cycle, run_stride, run_offset } =
            rig.pace;
        let speed = speed.abs().within(0.0, MAGNITUDE);
        let activity = match activity {
            Idle | Walk | Run if speed < stand_below => Idle,
            Idle | Walk | Run if speed < walk_below => Walk,
            Idle | Walk | Run => Run,
            other => other,
        };
        let ticks = match (activity, rig.activities[activity as usize]) {
            (Walk, _) => (walk_cycle - speed) * rig.tick_rate,
            (Run, _) => (run_cycle + run_stride / (speed - run_offset)) * rig.tick_rate,
            (_, Some(clip)) => rig.clips[usize::from(clip)].length,
            (_, None) => rig.tick_rate,
        };
        // The phase carries over between a walk and a run, so the feet do not jump.
        let goes_on = activity == self.activity
            || matches!((activity, self.activity), (Walk, Run) | (Run, Walk));
        let phase = if goes_on { self.turned(tick) } else { 0 };
        // A cycle that is shorter than a tick goes round within it, unless it plays only once.
        let rate =
            if is_once(activity) { (TURN / ticks) as u32 } else { (TURN / ticks) as u64 as u32 };
        Self { activity, speed, phase, rate, since: tick }
    }

    pub fn phase(&self, tick: u64) -> f32 {
        self.turned(tick) as f32 / TURN
    }

    fn turned(&self, tick: u64) -> u32 {
        let ticks = tick.saturating_sub(self.since);
        if is_once(self.activity) {
            let ticks = u32::try_from(ticks).unwrap_or(u32::MAX);
            return self.phase.saturating_add(self.rate.saturating_mul(ticks));
        }
        self.phase.wrapping_add(self.rate.wrapping_mul(ticks as u32))
    }
}

fn is_once(activity: Activity) -> bool {
    matches!(activity, Activity::Jump | Activity::Land)
}
