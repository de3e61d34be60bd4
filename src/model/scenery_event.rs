//! What a tick reports about platforms, vines and triggers.

use serde::{Deserialize, Serialize};

use super::{PlatformEvent, TriggerId, UnitId, VineEvent};

/// Something that happened to the scenery in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum StageEvent {
    /// It happened to a platform.
    Platform(PlatformEvent),
    /// It happened to a vine.
    Vine(VineEvent),
    /// It happened to a trigger.
    Trigger(TriggerEvent),
}

/// Something that happened to a trigger in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TriggerEvent {
    /// What happened.
    pub kind: TriggerEventKind,
    /// The trigger.
    pub trigger: TriggerId,
    /// Its tag.
    pub tag: u64,
    /// The unit that set it off, if any. It may have been removed since.
    pub by: Option<UnitId>,
}

/// The kinds of [`TriggerEvent`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TriggerEventKind {
    /// It fired. The events of its actions follow.
    Fired,
    /// Its action with this index was refused, as one for a removed platform is. The rest go on.
    Refused(u32),
    /// Its own cascade came back to it, and it did not fire again.
    LoopCut,
    /// The tick's limit of 1,048,576 firings and actions was reached here, and the rest were dropped.
    Overrun,
}

impl TriggerEventKind {
    /// `fired`, `refused`, `loop_cut` or `overrun`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fired => "fired",
            Self::Refused(_) => "refused",
            Self::LoopCut => "loop_cut",
            Self::Overrun => "overrun",
        }
    }
}
