//! The hot record that every missile has.

use super::outro::Mark;
use crate::lanes::{At, Frame, Lanes, V3};
use crate::store::record;

record! {
    /// What every missile has, whatever its pool.
    struct Core / CoreColumns {
        frame: Frame,
        /// Where it is on the core path.
        position: V3,
        /// Its true position before the latest tick.
        previous: V3,
        /// Where the latest tick left its target.
        aim: V3,
        /// Its row in the target table.
        target: u32,
        /// Its slot in the shard.
        slot: u32,
        /// The length of the core path so far.
        flown: f32,
        /// Until the newest phase times out or the flight has been too long, whichever is first.
        ticks_left: f32,
        /// The outro mark that it waits for.
        cue: Mark,
        /// The impact range. Where it cannot arrive it is [`Core::UNREACHABLE`], which spares the
        /// arrival test a mask column.
        reach: f32,
        /// The weight of height in the arrival test: 1 in space, 0 in the plane.
        depth: f32,
    }
}

impl Core {
    /// An impact range that no target's radius brings up to zero.
    pub const UNREACHABLE: f32 = -1.0e9;
}

impl CoreColumns {
    #[inline(always)]
    pub fn gap_to_target<L: Lanes>(&self, at: At<L>) -> V3<L> {
        self.aim.get(at) - self.position.get(at)
    }

    #[inline(always)]
    pub fn has_reached_cue<L: Lanes>(&self, at: At<L>) -> L::Mask {
        Mark(self.cue.get(at)).is_crossed(self.flown.get(at), self.gap_to_target(at))
    }
}
