//! The pawns of one shard of unit slots.

use super::alarms::Alarms;
use super::registry::Registry;
use super::task::{Part, Task, TierReview};
use crate::control::erased::{KindGroup, PART, PartSet, Update};
use crate::control::pawn::{Outbox, Snapshot};
use crate::control::schedule::{PawnRow, Tiers};
use crate::lanes::Prefetch;
use crate::store::{
    Bits, Digest, Hashed, SHARD, SlotSet, Workers, mix, periods_in, state, ticks_in,
};
use crate::unit::{Intent, Report, Table};

state! {
    #[derive(Default)]
    pub(super) struct Shard {
        /// By slot in the shard, up to that of the last pawn.
        pub rows: Vec<PawnRow> => by(digest_pawns),
        /// As many as the rows need. A pawn's state is hashed with its row.
        parts: Vec<Part> => derived,
        /// The slots that have each turn, in no order.
        turns: Vec<Vec<u16>> => derived,
        /// The pawns in those lists. One that is dormant is dropped from its list when its turn comes.
        pub listed: SlotSet,
        /// Pawns that want triggers' signals.
        pub listeners: SlotSet,
        /// Pawns that decide in the next tick, in turn or not.
        pub woken: SlotSet,
        /// Pawns whose bodies have a packet interval.
        pub senders: SlotSet => derived,
        alarms: Alarms => derived,
    }
}

/// Which of a shard's pawns decide in this tick, and which have their tiers looked at.
#[derive(Debug, Default)]
pub(super) struct Turn {
    pub due: SlotSet,
    pub reviewed: SlotSet,
}

impl Shard {
    /// Gives a world's slot a row, and adds it to its kind's group, to which its state must then be added.
    pub fn add(
        &mut self,
        slot: usize,
        row: PawnRow,
        table: &Table,
        registry: &Registry,
    ) -> &mut KindGroup {
        let (own, kind) = (slot % SHARD, usize::from(row.kind));
        self.rows.resize(self.rows.len().max(own + 1), PawnRow::default());
        self.rows[own] = row;
        self.senders.set(slot, table.profile(slot).body.packet_interval > 0.0);
        self.parts.resize_with(self.rows.len().div_ceil(PART), Part::new);
        let part = &mut self.parts[own / PART];
        part.resize_with(part.len().max(kind + 1), || None);
        let group = part[kind].get_or_insert_with(|| KindGroup {
            kind_hash: registry.digests[kind],
            members: PartSet::default(),
            states: registry.kinds[kind].clone().new_states(),
        });
        group.members.insert(slot);
        group
    }

    /// The group of the pawn in a world's slot.
    #[inline]
    pub fn group(&self, slot: usize) -> &KindGroup {
        let group = &self.parts[slot % SHARD / PART][usize::from(self.rows[slot % SHARD].kind)];
        group.as_ref().expect("a pawn is in a group")
    }

    #[inline]
    pub fn group_mut(&mut self, slot: usize) -> &mut KindGroup {
        let group = &mut self.parts[slot % SHARD / PART][usize::from(self.rows[slot % SHARD].kind)];
        group.as_mut().expect("a pawn is in a group")
    }

    /// Each with its part's first slot.
    fn groups(&self) -> impl Iterator<Item = (usize, &KindGroup)> {
        let parts = (0..).step_by(PART).zip(&self.parts);
        parts.flat_map(|(first, part)| part.iter().flatten().map(move |group| (first, group)))
    }

    /// Cuts it into tasks of so many slots, which are whole parts.
    pub fn tasks<'a>(
        &'a mut self,
        index: usize,
        intents: &'a mut [Intent],
        len: usize,
    ) -> impl DoubleEndedIterator<Item = Task<'a>> + ExactSizeIterator {
        let columns = self.rows.chunks_mut(len).zip(intents.chunks_mut(len));
        self.parts.chunks_mut(len / PART).zip(columns).enumerate().map(
            move |(task, (parts, (rows, intents)))| Task {
                first_slot: index * SHARD + task * len,
                parts,
                rows,
                intents,
            },
        )
    }

    pub fn list(&mut self, slot: usize, tiers: &Tiers) {
        self.turns.resize_with(tiers.turns(), Vec::new);
        self.turns[usize::from(self.rows[slot].turn)].push(slot as u16);
        self.listed.insert(slot);
    }

    pub fn unlist(&mut self, slot: usize) {
        if !self.listed.contains(slot) {
            return;
        }
        self.listed.set(slot, false);
        let list = &mut self.turns[usize::from(self.rows[slot].turn)];
        if let Some(index) = list.iter().rposition(|&listed| usize::from(listed) == slot) {
            list.swap_remove(index);
        }
    }

    #[inline(never)]
    pub fn begin_turn(
        &mut self,
        index: usize,
        Turn { due, reviewed }: &mut Turn,
        review: &TierReview,
        snapshot: &Snapshot,
    ) {
        due.assign(&self.woken);
        self.woken.clear();
        self.alarms.ring(snapshot.tick, &mut self.rows, due);
        for slot in due.iter() {
            self.rows[slot].is_dormant = false;
            if !self.listed.contains(slot) {
                self.list(slot, review.tiers);
            }
        }
        for tier in &review.tiers.0 {
            let Some(turn) = self.turns.get_mut(tier.turn_at(snapshot.tick)) else { continue };
            turn.iter().for_each(|&slot| Prefetch::entry(&self.rows, slot.into()).next::<1>());
            turn.retain(|&slot| {
                let is_active = !self.rows[usize::from(slot)].is_dormant;
                due.set(slot.into(), is_active);
                self.listed.set(slot.into(), is_active);
                is_active
            });
        }
        reviewed.clear();
        if !review.observers.is_empty() || review.is_total {
            self.choose_for_review(
                &snapshot.table.groups[index].pawns,
                due,
                (review, snapshot.tick),
                reviewed,
            );
        }
    }

    fn choose_for_review(
        &self,
        pawns: &SlotSet,
        due: &SlotSet,
        (review, tick): (&TierReview, u64),
        chosen: &mut SlotSet,
    ) {
        chosen.add(if review.is_total { pawns } else { due });
        // The dormant never fall due, so a few of them are looked at in each tick.
        *chosen.word_mut(tick as usize) |= pawns.without(&self.listed).word(tick as usize);
        for tier in review.tiers.0.iter().filter(|tier| tier.cap.is_some()) {
            // A random turn: periods divide one another, so a pawn outside would otherwise always compete
            // with the same few inside.
            let listed = self.turns.get(tier.turn_at(mix(tick))).into_iter().flatten();
            listed.for_each(|&slot| chosen.insert(slot.into()));
        }
    }

    #[inline(never)]
    pub fn follow_up(
        &mut self,
        index: usize,
        intents: &mut [Intent],
        outbox: &mut Outbox,
        report: &Report,
        tiers: &Tiers,
        snapshot: &Snapshot,
    ) {
        let (table, moved) = (snapshot.table, &snapshot.table.groups[index].awake);
        self.woken.add(&report.arrived);
        self.tasks(index, intents, SHARD)
            .for_each(|mut all| all.update(Update::AfterMotion, moved, outbox, snapshot));
        self.set_alarms(outbox);
        for slot in self.senders.and(moved.or(&report.still)).iter() {
            let (tier, slot) = (&tiers.0[usize::from(self.rows[slot].tier)], index * SHARD + slot);
            let seconds = table.profile(slot).body.packet_interval;
            let period = ticks_in(seconds, snapshot.context.physics.tick_rate).max(1.0);
            // Each slot has its own turn, which spreads the packets out.
            let turn = snapshot.tick + slot as u64;
            let is_due = turn == 0 || periods_in(turn, period) > periods_in(turn - 1, period);
            if (is_due && tier.has_packets) || report.still.contains(slot) {
                outbox.pending.senders.push(table.id(slot));
            }
        }
    }

    pub fn prefetch_all(&self) {
        [&self.listed, &self.woken, &self.senders]
            .into_iter()
            .for_each(|set| Prefetch::of(set).next::<1>());
        Prefetch::start(&self.rows[..]);
        self.alarms.prefetch_all();
        self.turns.iter().for_each(|turn| Prefetch::start(&turn[..]));
        self.groups().take(2).for_each(|(_, group)| group.states.prefetch_all());
    }

    pub fn is_empty(&self) -> bool {
        self.groups().all(|(_, group)| group.members.is_empty())
    }

    pub fn shrink_to_fit(&mut self) {
        if self.is_empty() {
            *self = Self::default();
        }
        let last = self
            .groups()
            .filter_map(|(first, group)| Some(first + group.members.iter().last()?))
            .max();
        self.rows.truncate(last.map_or(0, |last| last + 1));
        self.rows.shrink_to_fit();
        self.alarms.shrink_to(self.rows.len());
        self.parts.truncate(self.rows.len().div_ceil(PART));
        self.parts.iter_mut().flatten().flatten().for_each(|group| group.states.shrink_to_fit());
        self.turns.iter_mut().for_each(Vec::shrink_to_fit);
    }

    fn digest_pawns(&self, digest: &mut Digest, workers: &Workers) {
        let mut sum = 0_u64;
        for (first, group) in self.groups() {
            for (rank, slot) in group.members.iter().map(|own| first + own).enumerate() {
                let mut digest = Digest::new(b"pawn    ");
                ((group.kind_hash, slot), self.rows[slot]).digest(&mut digest, workers);
                group.states.digest(rank, &mut digest);
                sum = sum.wrapping_add(digest.finish());
            }
        }
        digest.add(sum);
    }

    pub fn set_alarms(&mut self, outbox: &mut Outbox) {
        outbox.alarms.drain(..).for_each(|slot| self.alarms.set(slot % SHARD, &self.rows));
    }

    /// For rows from a save.
    pub fn list_alarms(&mut self) {
        (0..self.rows.len()).for_each(|slot| self.alarms.set(slot, &self.rows));
    }
}
