//! The hot record that every missile has.

use super::outro::Mark;
use crate::lanes::{Frame, V3};
use crate::store::record;

record! {
    /// What every missile has, whatever its pool.
    struct Core / CoreColumns {
        /// Its frames before and after the latest tick. Ticks write them in turn, so that keeping
        /// the earlier one for drawing takes no copy.
        frames: [Frame; 2],
        /// Where it is on the core path.
        position: V3,
        /// Its true position before the latest tick.
        previous: V3,
        /// Where the latest tick left its target.
        aim: V3,
        /// The length of the core path so far.
        flown: f32,
        /// Until the newest phase times out or the flight has been too long, whichever is first.
        ticks_left: f32,
        /// The share of its speed that the overlays leave to the core path.
        pace: f32,
        /// Its row in the target table.
        target: u32,
        /// The outro mark that it waits for.
        cue: Mark,
        /// The impact range. Where it cannot arrive it is [`Core::UNREACHABLE`], which spares the
        /// arrival test a mask column.
        reach: f32,
        /// The weight of height in the arrival test: 1 in space, 0 in the plane.
        depth: f32,
        /// Its slot in the shard.
        slot: u32,
    }
}

impl Core {
    /// An impact range that no target's radius brings up to zero.
    pub const UNREACHABLE: f32 = -1.0e9;

    /// One of its two frames, which are the same until it has flown.
    #[inline(always)]
    pub fn frame(&self, index: usize) -> Frame {
        if index == 0 { self.frames[0] } else { self.frames[1] }
    }

    #[inline(always)]
    pub fn has_reached_cue(&self) -> bool {
        self.cue.is_crossed(self.flown, self.aim - self.position)
    }

    #[inline(always)]
    pub fn distance_left(&self) -> f32 {
        (self.aim - self.position).length()
    }
}
