//! Noting what a world is told.
//!
//! The notes are a chain that only grows, and a checkpoint holds on to its end. So restoring one
//! brings back just the history that led to it, even from a future that was rolled back.

use std::sync::Arc;

use super::{Entry, Noted, Replay, ReplayBody};
use crate::archive::{Packed, RULES_VERSION};
use crate::model::{Command, Error, Result};
use crate::store::{clone_reusing_buffers, encode};
use crate::world::{State, World};

pub(in crate::world) struct Recording {
    start: Arc<State>,
    hash_interval: u32,
    latest: Option<Arc<Link>>,
    /// The commands since then.
    open: Vec<Command>,
}

clone_reusing_buffers!(Recording { start, hash_interval, latest, open });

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
    fn new(state: &State, hash_interval: u32) -> Self {
        Self { start: Arc::new(state.clone()), hash_interval, latest: None, open: Vec::new() }
    }

    /// Follows a world back to a state. If that has no history, it is the new start.
    pub fn restore(&mut self, state: &State, history: Option<&Self>) {
        let hash_interval = self.hash_interval;
        match history {
            Some(history) => self.clone_from(history),
            None => *self = Self::new(state, hash_interval),
        }
        self.hash_interval = hash_interval;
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

impl World {
    /// Begins a [`Replay`] from the present state, in place of any that is under way. The hash is
    /// noted at every tick that is a multiple of `hash_interval`, or with 0 only at the end.
    ///
    /// [Restoring](Self::restore) a checkpoint takes the replay back with it. One that was taken
    /// while nothing was recorded becomes the replay's start.
    pub fn start_recording(&mut self, hash_interval: u32) {
        self.recording = Some(Recording::new(&self.state, hash_interval));
    }

    /// Stops recording, and drops what was recorded.
    pub fn stop_recording(&mut self) {
        self.recording = None;
    }

    /// All that has been recorded so far. Recording goes on.
    ///
    /// # Errors
    ///
    /// If it is not recording, and as for [`Self::save`].
    pub fn replay(&self) -> Result<Replay> {
        self.replay_after(0)
    }

    pub(crate) fn replay_after(&self, warm_up: u64) -> Result<Replay> {
        let lack = || Error::Lacks { owner: "the world".into(), what: "recording" };
        let mut recording = self.recording.clone().ok_or_else(lack)?;
        recording.close(self.tick(), Noted::Reactions);
        let warm_up = warm_up.min(recording.start.tick);
        let links =
            std::iter::successors(recording.latest.as_deref(), |link| link.before.as_deref());
        let mut entries: Vec<_> = links.map(|link| link.entry.clone()).collect();
        entries.reverse();
        entries.iter_mut().for_each(|entry| entry.tick -= warm_up);

        let mut first = World::builder().threads(1).build()?;
        first.state.clone_from(&recording.start);
        let body = ReplayBody {
            first_tick: first.tick() - warm_up,
            last_tick: self.tick() - warm_up,
            last_hash: self.state_hash(),
            start: first.save_with(warm_up, None::<()>)?,
            entries,
        };
        Ok(Replay { rules_version: RULES_VERSION, body: Arc::new(body) })
    }

    /// Notes a command from outside that has been carried out.
    #[inline(always)]
    pub(in crate::world) fn record(&mut self, command: impl FnOnce() -> Command) {
        self.record_all(std::iter::once_with(command));
    }

    #[inline(always)]
    pub(in crate::world) fn record_all(&mut self, commands: impl Iterator<Item = Command>) {
        #[cold]
        #[inline(never)]
        fn extend(recording: &mut Recording, commands: impl Iterator<Item = Command>) {
            recording.open.extend(commands);
        }
        if let Some(recording) = &mut self.recording {
            extend(recording, commands);
        }
    }

    /// Has the commands since the latest tick count as a part of it.
    pub(crate) fn record_as_reactions(&mut self) {
        if let Some(recording) = &mut self.recording {
            recording.close(self.state.tick, Noted::Reactions);
        }
    }

    /// Runs a tick with the recording set aside, since a replay will do again what the tick does.
    pub(in crate::world) fn run_and_record_tick(&mut self) {
        let Some(mut recording) = self.recording.take() else { return self.run_tick() };
        recording.close(self.tick(), Noted::Commands);
        self.run_tick();
        if self.tick().is_multiple_of(recording.hash_interval.into()) {
            recording.note(self.tick(), Noted::Hash(self.state_hash()));
        }
        self.recording = Some(recording);
    }
}
