//! What commands and triggers do with the other tables, which changes how those are read.

use std::collections::BTreeSet;

use crate::scenario::command::{Action, Tactic};
use crate::scenario::lod::Observers;
use crate::scenario::members::Party;
use crate::scenario::stage::{Change, Piece};

#[derive(Default)]
pub(super) struct Usage {
    pub spawned: BTreeSet<usize>,
    pub launched: BTreeSet<usize>,
    pub added: BTreeSet<Piece>,
    pub observing: BTreeSet<Party>,
    /// What commands retarget, aim at or remove.
    pub watched: BTreeSet<Party>,
}

impl Usage {
    pub fn of<'a>(observers: &Observers, actions: impl Iterator<Item = &'a Action>) -> Self {
        let mut usage = Self::default();
        usage.observing.extend(&*observers.parties);
        for action in actions {
            match action {
                Action::Spawn(group) => usage.spawned.extend([group]),
                Action::Launch(index) | Action::LaunchAtCause(index) => {
                    usage.launched.extend([index])
                }
                Action::Stage(Change::Add(piece)) => usage.added.extend([piece]),
                Action::SetObservers(observers) => usage.observing.extend(&*observers.parties),
                Action::Combat(Tactic::Retarget(launcher, aim)) => usage
                    .watched
                    .extend(aim.party().into_iter().chain([Party::Missiles(*launcher)])),
                Action::Combat(Tactic::RemoveMissiles(launcher)) => {
                    usage.watched.extend([Party::Missiles(*launcher)])
                }
                _ => {}
            }
        }
        usage
    }
}
