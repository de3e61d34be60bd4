//! Logging what a world is told.
//!
//! The log is a linked list that only grows, and a checkpoint holds on to its end. So restoring one
//! brings back just the history that led to it, even from a future that was rolled back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::change::Recorded;
use super::engine::Engine;
use super::state::{State, StateHash};
use crate::archive::Packed;
use crate::model::Command;
use crate::store::encode;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    /// How many ticks were complete.
    pub tick: u64,
    pub noted: Noted,
}

/// Between two ticks these come in this order.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Noted {
    Hash(StateHash),
    /// A list of commands that belong with the tick before.
    Reactions(Packed),
    /// A list of commands that lead up to the next tick.
    Commands(Packed),
}

impl Noted {
    pub fn list(&self) -> Option<&Packed> {
        match self {
            Self::Hash(_) => None,
            Self::Reactions(list) | Self::Commands(list) => Some(list),
        }
    }
}

#[derive(Clone)]
pub(super) struct Recording {
    pub start: Arc<State>,
    hash_interval: u32,
    latest: Option<Arc<Link>>,
    /// The commands since then.
    open: Vec<Command>,
}

struct Link {
    /// Its tick counts any warm-up.
    entry: Entry,
    before: Option<Arc<Link>>,
}

/// The derived drop would recurse once for each link.
impl Drop for Link {
    fn drop(&mut self) {
        let mut next = self.before.take();
        while let Some(mut link) = next.and_then(Arc::into_inner) {
            next = link.before.take();
        }
    }
}

impl Recording {
    pub fn new(state: &State, hash_interval: u32) -> Self {
        Self { start: Arc::new(state.clone()), hash_interval, latest: None, open: Vec::new() }
    }

    /// Follows a world back to a state. If that has no history, it is the new start.
    pub fn restore(&mut self, state: &State, history: Option<&Self>) {
        let hash_interval = self.hash_interval;
        *self = history.map_or_else(|| Self::new(state, hash_interval), Self::clone);
        self.hash_interval = hash_interval;
    }

    #[cold]
    #[inline(never)]
    pub fn push(&mut self, change: impl Recorded) {
        self.open.push(change.command());
    }

    pub fn begin_tick(&mut self, engine: &Engine) {
        self.close(engine.state.tick, Noted::Commands);
    }

    pub fn end_tick(&mut self, Engine { state, settings, .. }: &Engine) {
        if state.tick.is_multiple_of(self.hash_interval.into()) {
            self.note(state.tick, Noted::Hash(state.hash(&settings.workers)));
        }
    }

    pub fn close_reactions(&mut self, tick: u64) {
        self.close(tick, Noted::Reactions);
    }

    /// All of the log, the oldest first. The commands since the latest tick count as a part of it.
    pub fn entries(&self, tick: u64) -> Vec<Entry> {
        let mut whole = self.clone();
        whole.close_reactions(tick);
        let links = std::iter::successors(whole.latest.as_deref(), |link| link.before.as_deref());
        let mut entries: Vec<_> = links.map(|link| link.entry.clone()).collect();
        entries.reverse();
        entries
    }

    fn note(&mut self, tick: u64, noted: Noted) {
        self.latest =
            Some(Arc::new(Link { entry: Entry { tick, noted }, before: self.latest.take() }));
    }

    fn close(&mut self, tick: u64, as_noted: fn(Packed) -> Noted) {
        if !self.open.is_empty() {
            let list = encode(&self.open).expect("commands are plain data");
            self.note(tick, as_noted(Packed::new(&list)));
            self.open.clear();
        }
    }
}
