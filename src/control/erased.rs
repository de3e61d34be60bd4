//! Type erasure: a kind of controller, and some pawns' states of that kind, behind `dyn`.

use std::any::Any;
use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;

use super::controller::Controller;
use super::pawn::{Outbox, Pawn, Snapshot};
use super::schedule::PawnRow;
use crate::lanes::Prefetch;
use crate::model::{Order, Packet, Refusal, Result};
use crate::store::{BitSet, Bits, Digest, Untyped};
use crate::unit::Intent;

/// How many consecutive slots keep their pawns' states together. No task of decisions is smaller.
pub(crate) const PART: usize = 256;
pub(crate) type PartSet = BitSet<{ PART / 64 }>;

pub(crate) trait Kind: Any + Send + Sync {
    fn name(&self) -> &str;
    fn version(&self) -> u32;
    fn new_states(self: Arc<Self>) -> Box<dyn States>;
}

impl<C: Controller> Kind for C {
    fn name(&self) -> &str {
        Controller::name(self)
    }

    fn version(&self) -> u32 {
        Controller::version(self)
    }

    fn new_states(self: Arc<Self>) -> Box<dyn States> {
        Box::new(Typed { kind: self, states: Vec::new() })
    }
}

impl fmt::Debug for dyn Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Update {
    BeforeMotion,
    AfterMotion,
}

/// The pawns' states, in id order with no gaps. A pawn's is found by its rank among them.
pub(crate) trait States: Any + Send + Sync {
    fn add(&mut self, rank: usize, pawn: &mut Pawn);
    fn remove(&mut self, rank: usize);
    fn shrink_to_fit(&mut self);
    fn prefetch_all(&self);
    fn agent_ready(&mut self, rank: usize, pawn: &mut Pawn);
    /// Leaves the state as it was if the order is refused, or is only a `trial`.
    fn behave(
        &mut self,
        rank: usize,
        pawn: &mut Pawn,
        order: &Order,
        trial: bool,
    ) -> Result<(), Refusal>;
    fn receive(&mut self, rank: usize, pawn: &mut Pawn, packet: &Packet);
    fn update(&mut self, update: Update, batch: Batch);
    fn state(&self, rank: usize) -> &dyn Any;
    fn task(&self, rank: usize) -> Option<&'static str>;
    fn digest(&self, rank: usize, digest: &mut Digest);
    /// `None` if loading it would not give the same state.
    fn save(&self, rank: usize) -> Option<Untyped>;
    /// Adds a saved state after all others.
    fn load_next(&mut self, state: &Untyped) -> Result<()>;
    fn clone_boxed(&self) -> Box<dyn States>;
    fn clone_onto(&self, other: &mut Box<dyn States>);
}

struct Typed<C: Controller> {
    kind: Arc<C>,
    states: Vec<C::State>,
}

impl<C: Controller> States for Typed<C> {
    fn add(&mut self, rank: usize, pawn: &mut Pawn) {
        self.states.insert(rank, C::State::default());
        self.kind.constructed(pawn, &mut self.states[rank]);
    }

    fn remove(&mut self, rank: usize) {
        self.states.remove(rank);
    }

    fn shrink_to_fit(&mut self) {
        self.states.shrink_to_fit();
    }

    fn prefetch_all(&self) {
        Prefetch::start(&self.states[..]);
    }

    fn agent_ready(&mut self, rank: usize, pawn: &mut Pawn) {
        self.kind.agent_ready(pawn, &mut self.states[rank]);
    }

    fn behave(
        &mut self,
        rank: usize,
        pawn: &mut Pawn,
        order: &Order,
        trial: bool,
    ) -> Result<(), Refusal> {
        if !trial && self.kind.refuses_cleanly(order) {
            return self.kind.behave(pawn, &mut self.states[rank], order);
        }
        let mut state = self.states[rank].clone();
        self.kind.behave(pawn, &mut state, order)?;
        if !trial {
            self.states[rank] = state;
        }
        Ok(())
    }

    fn receive(&mut self, rank: usize, pawn: &mut Pawn, packet: &Packet) {
        self.kind.movement_received(pawn, &mut self.states[rank], packet);
    }

    fn update(&mut self, update: Update, batch: Batch) {
        if matches!(update, Update::BeforeMotion) && batch.snapshot.table.exceeds_cache() {
            let ranks = batch.members.and(batch.chosen).iter().map(|slot| batch.members.rank(slot));
            ranks.for_each(|rank| Prefetch::entry(&self.states, rank).next::<1>());
        }
        let pawns = batch.with_states(update, &mut self.states);
        match update {
            Update::BeforeMotion => self.kind.before_motion(pawns),
            Update::AfterMotion => self.kind.after_motion(pawns),
        }
    }

    fn state(&self, rank: usize) -> &dyn Any {
        &self.states[rank]
    }

    fn task(&self, rank: usize) -> Option<&'static str> {
        self.kind.task(&self.states[rank])
    }

    fn digest(&self, rank: usize, digest: &mut Digest) {
        digest.add_serialised(&self.states[rank]);
    }

    fn save(&self, rank: usize) -> Option<Untyped> {
        let hash = |state: &C::State| {
            let mut digest = Digest::new(b"state   ");
            digest.add_serialised(state);
            digest.finish()
        };
        let saved = Untyped::new(&self.states[rank]).ok()?;
        (hash(&saved.typed().ok()?) == hash(&self.states[rank])).then_some(saved)
    }

    fn load_next(&mut self, state: &Untyped) -> Result<()> {
        state.typed().map(|state| self.states.push(state))
    }

    fn clone_boxed(&self) -> Box<dyn States> {
        Box::new(Self { kind: self.kind.clone(), states: self.states.clone() })
    }

    fn clone_onto(&self, other: &mut Box<dyn States>) {
        match (&mut **other as &mut dyn Any).downcast_mut::<Self>() {
            Some(other) => {
                other.kind.clone_from(&self.kind);
                other.states.clone_from(&self.states);
            }
            None => *other = self.clone_boxed(),
        }
    }
}

/// A part's pawns of one kind.
pub(super) struct KindGroup {
    /// Of the kind's name and version.
    pub kind_hash: u64,
    pub members: PartSet,
    pub states: Box<dyn States>,
}

impl Clone for KindGroup {
    fn clone(&self) -> Self {
        Self { states: self.states.clone_boxed(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.kind_hash, self.members) = (source.kind_hash, source.members);
        source.states.clone_onto(&mut self.states);
    }
}

/// Some of a group, and the part's lists that are theirs to write.
pub(crate) struct Batch<'a> {
    pub first_slot: usize,
    pub members: &'a PartSet,
    pub chosen: &'a PartSet,
    pub intents: &'a mut [Intent],
    pub rows: &'a mut [PawnRow],
    pub snapshot: &'a Snapshot<'a>,
    pub outbox: &'a RefCell<Outbox>,
}

impl<'a> Batch<'a> {
    #[inline(always)]
    fn with_states<S>(
        self,
        update: Update,
        states: &'a mut [S],
    ) -> impl Iterator<Item = (Pawn<'a>, &'a mut S)> {
        let Self { first_slot, members, chosen, intents, rows, snapshot, outbox } = self;

        let (mut rows, mut states) = (intents.iter_mut().zip(rows), states.iter_mut());
        // `passed` counts the slots that are behind, and `skipped` the members of earlier words that
        // were not chosen. `left` has the members of this word that are still ahead.
        let (mut word, mut left, mut passed, mut skipped) = (0, members.word(0), 0, 0);
        std::iter::from_fn(move || {
            while left & chosen.word(word) == 0 {
                skipped += std::mem::take(&mut left).count_ones() as usize;
                word += 1;
                left = (word < members.span()).then(|| members.word(word))?;
            }
            let bit = (left & chosen.word(word)).trailing_zeros() as usize;
            let state = states.nth(skipped + (left & !(u64::MAX << bit)).count_ones() as usize)?;
            let slot = word * 64 + bit;
            let (intent, row) = rows.nth(slot - passed)?;
            (left, passed, skipped) = (left & (u64::MAX - 1) << bit, slot + 1, 0);
            let decided = row.decided;
            if matches!(update, Update::BeforeMotion) {
                row.decided = snapshot.tick as u32;
            }
            Some((Pawn { slot: first_slot + slot, decided, intent, row, snapshot, outbox }, state))
        })
    }
}
