//! What commands and triggers do with the other tables, which changes how those are read.

use std::collections::BTreeSet;

use crate::scenario::command::Action;
use crate::scenario::lod::Observers;
use crate::scenario::members::Party;
use crate::scenario::stage::{Change, Piece};

#[derive(Default)]
pub(super) struct Usage {
    pub spawned: BTreeSet<usize>,
    pub launched: BTreeSet<usize>,
    pub added: BTreeSet<Piece>,
    pub observing: BTreeSet<Party>,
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
                _ => {}
            }
        }
        usage
    }
}
