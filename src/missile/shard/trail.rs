//! What is kept of a flight's latest tick.

use crate::lanes::{Frame, V3};
use crate::missile::records::Core;
use crate::model::{Outcome, Struck};

/// What drawing needs to know of a missile's latest tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trail {
    /// Its true position at each end of its move.
    pub previous: V3,
    pub position: V3,
    pub frames: [Frame; 2],
    pub aim: V3,
    pub target: u32,
    pub phase: u32,
}

impl Trail {
    #[inline(always)]
    pub fn new(core: &Core, phase: u32, position: V3) -> Self {
        Self {
            previous: core.previous,
            position,
            frames: core.frames,
            aim: core.aim,
            target: core.target,
            phase,
        }
    }
}

/// A flight that ended in the latest tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ending {
    pub slot: u32,
    pub outcome: Outcome,
    pub struck: Option<Struck>,
    /// Whether its missile lives on.
    pub has_turned_back: bool,
    /// The place in the table of its newest phase.
    pub newest_phase: u32,
    pub fraction: f32,
    /// If it arrived, how it moved in the tick before.
    pub course: V3,
    pub trail: Trail,
}
