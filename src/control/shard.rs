//! The pawns of one shard of unit slots.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Snapshot;
use super::crew::{Batch, Crew, Update};
use super::outbox::Outbox;
use super::schedule::{Application, Seat, Tiers, squared_distance};
use crate::lanes::{Prefetch, V2};
use crate::store::{SHARD, SlotSet, clone_reusing_buffers, mix};
use crate::unit::{Intent, Report, plane};

#[derive(Default)]
pub(super) struct Shard {
    /// By slot in the shard, up to that of the last pawn.
    pub seats: Vec<Seat>,
    /// By kind.
    pub crews: Vec<Option<Crew>>,
    /// The slots that have each turn, in no order.
    turns: Vec<Vec<u16>>,
    /// Pawns that decide in the next tick, in turn or not.
    pub woken: SlotSet,
    /// Pawns whose bodies have a packet interval.
    pub senders: SlotSet,
    /// Ticks and slots. An entry counts only if the seat's alarm agrees.
    alarms: BinaryHeap<Reverse<(u64, u16)>>,
}

clone_reusing_buffers!(Shard { seats, crews, turns, woken, senders, alarms });

/// What a shard's task leaves for the serial part of the stage.
#[derive(Debug, Default)]
pub(super) struct Desk {
    pub outbox: Outbox,
    pub applications: Vec<Application>,
    pub due: SlotSet,
}

/// How pawns' tiers are looked at in one tick.
pub(super) struct Review<'a> {
    pub tiers: &'a Tiers,
    pub observers: &'a [V2],
    /// Whether all are, since an observer has come or gone.
    pub is_total: bool,
}

impl Shard {
    pub fn list(&mut self, slot: usize, tiers: &Tiers) {
        self.turns.resize_with(tiers.turns(), Vec::new);
        self.turns[usize::from(self.seats[slot].turn)].push(slot as u16);
    }

    pub fn unlist(&mut self, slot: usize) {
        let list = &mut self.turns[usize::from(self.seats[slot].turn)];
        if let Some(index) = list.iter().rposition(|&listed| usize::from(listed) == slot) {
            list.swap_remove(index);
        }
    }

    #[inline(never)]
    pub fn decide(
        &mut self,
        index: usize,
        intents: &mut [Intent],
        desk: &mut Desk,
        review: &Review,
        snapshot: &Snapshot,
    ) {
        desk.due = std::mem::take(&mut self.woken);
        for tier in &review.tiers.0 {
            let listed = self.turns.get(tier.turn_at(snapshot.tick)).into_iter().flatten();
            listed.for_each(|&slot| desk.due.insert(slot.into()));
        }
        while let Some(&Reverse((tick, slot))) =
            self.alarms.peek().filter(|alarm| alarm.0.0 <= snapshot.tick)
        {
            self.alarms.pop();
            if self.seats[usize::from(slot)].alarm.take_if(|alarm| *alarm == tick as u32).is_some()
            {
                desk.due.insert(slot.into());
            }
        }
        for slot in desk.due.iter() {
            snapshot.table.prefetch(index * SHARD + slot);
            Prefetch::entry(intents, slot).next::<1>();
            Prefetch::entry(&self.seats, slot).next::<1>();
        }
        self.review(index, desk, review, snapshot);
        self.update(Update::BeforeMotion, index, &desk.due, intents, &mut desk.outbox, snapshot);
    }

    fn review(&self, index: usize, desk: &mut Desk, review: &Review, snapshot: &Snapshot) {
        desk.applications.clear();
        if review.observers.is_empty() && !review.is_total {
            return;
        }
        let mut chosen =
            if review.is_total { snapshot.table.groups[index].pawns } else { desk.due };
        for tier in review.tiers.0.iter().filter(|tier| tier.cap.is_some()) {
            // Periods divide one another, so a pawn outside would always vie with the same few inside.
            let listed = self.turns.get(tier.turn_at(mix(snapshot.tick))).into_iter().flatten();
            listed.for_each(|&slot| chosen.insert(slot.into()));
        }
        for slot in chosen.iter() {
            let (current, slot) = (self.seats[slot].tier, index * SHARD + slot);
            let squared_distance =
                squared_distance(plane(&snapshot.table.places[slot]), review.observers);
            let wanted = review.tiers.for_distance(squared_distance, Some(current));
            if wanted != current || review.tiers.is_capped(current) {
                desk.applications.push(Application {
                    slot: slot as u32,
                    current,
                    wanted,
                    squared_distance,
                });
            }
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
        self.woken = self.woken | report.arrived;
        self.update(Update::AfterMotion, index, moved, intents, outbox, snapshot);
        for slot in (self.senders & (*moved | report.still)).iter() {
            let (tier, slot) = (&tiers.0[usize::from(self.seats[slot].tier)], index * SHARD + slot);
            let ticks =
                table.profile(slot).body.packet_interval * snapshot.context.physics.tick_rate;
            let is_due =
                (snapshot.tick + slot as u64).is_multiple_of((ticks.round() as u64).max(1));
            if (is_due && tier.has_packets) || report.still.contains(slot) {
                outbox.mail.senders.push(table.id(slot));
            }
        }
    }

    fn update(
        &mut self,
        update: Update,
        shard: usize,
        chosen: &SlotSet,
        intents: &mut [Intent],
        outbox: &mut Outbox,
        snapshot: &Snapshot,
    ) {
        let shared = RefCell::new(std::mem::take(outbox));
        for Crew { members, states } in self.crews.iter_mut().flatten() {
            if !(*members & *chosen).is_empty() {
                let seats = &mut self.seats;
                states.update(
                    update,
                    Batch { shard, members, chosen, intents, seats, snapshot, outbox: &shared },
                );
            }
        }
        *outbox = shared.into_inner();
        self.set_alarms(outbox, snapshot.tick);
    }

    pub fn set_alarms(&mut self, outbox: &mut Outbox, tick: u64) {
        let entry = |slot: usize| {
            let ahead = self.seats[slot].alarm?.wrapping_sub(tick as u32);
            Some(Reverse((tick + u64::from(ahead), slot as u16)))
        };
        self.alarms.extend(outbox.alarms.drain(..).filter_map(|slot| entry(slot % SHARD)));
        // Alarms that were put off or cancelled would otherwise pile up.
        if self.alarms.len() > 2 * SHARD {
            self.alarms.clear();
            self.alarms.extend((0..self.seats.len()).filter_map(entry));
        }
    }
}
