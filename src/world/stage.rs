//! The stage: the state and the buffers of solids, platforms, vines and triggers.

use super::World;
use crate::model::{EventMask, PlatformEvent, StageEvent, UnitId, VineEvent};
use crate::platform::Platforms;
use crate::space::trace::Solids;
use crate::space::{DeckIndex, Targets};
use crate::store::{Digest, clone_reusing_buffers};
use crate::trigger::{Cascade, Lookout, Triggers};
use crate::vine::Vines;

#[derive(Debug, Default)]
pub(super) struct Stage {
    pub solids: Solids,
    pub platforms: Platforms,
    pub vines: Vines,
    pub triggers: Triggers,
}

clone_reusing_buffers!(Stage { solids, platforms, vines, triggers });

impl Stage {
    /// Adds nothing for a stage that was never used.
    pub fn digest(&self, targets: &Targets, digest: &mut Digest) {
        let Self { solids, platforms, vines, triggers } = self;
        let hashes =
            [solids.hash(), platforms.hash(), vines.hash(), triggers.hash(), targets.hash_guests()];
        if hashes.iter().any(|&hash| hash != 0) {
            digest.add_words(&hashes);
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct StageScratch {
    pub decks: DeckIndex,
    /// The pawns that used what is near them in this tick, in id order.
    pub users: Vec<UnitId>,
    pub lookouts: Vec<Lookout>,
    pub cascade: Cascade,
    /// These two are on their way to `events`.
    pub platform_events: Vec<PlatformEvent>,
    pub vine_events: Vec<VineEvent>,
    pub events: Vec<StageEvent>,
}

/// Empties one system's events into the stage's, or drops them if the mask says so.
pub(super) fn report<T>(
    events: &mut Vec<T>,
    wrap: impl Fn(T) -> StageEvent,
    mask: EventMask,
    out: &mut Vec<StageEvent>,
) {
    if mask.contains(EventMask::STAGE) {
        out.extend(events.drain(..).map(wrap));
    }
    events.clear();
}

impl World {
    /// The latest tick's events of the stage: those of platforms and then of vines, each by id and
    /// then by time, and those of triggers in the order of their cascade.
    ///
    /// A platform reports a change in the tick that acts on it, which is the one after the command,
    /// the missile or the use.
    pub fn stage_events(&self) -> &[StageEvent] {
        &self.scratch.stage.events
    }
}
