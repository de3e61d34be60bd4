//! The pawns of one shard of unit slots.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::crew::{Batch, Crew, Update};
use super::outbox::Outbox;
use super::schedule::{Application, Seat, Tiers, squared_distance};
use super::{Roster, Snapshot};
use crate::lanes::{Prefetch, V2};
use crate::store::{Digest, SHARD, SlotSet, clone_reusing_buffers, mix};
use crate::unit::{Intent, Report, Table, plane};

#[derive(Default)]
pub(super) struct Shard {
    /// By slot in the shard, up to that of the last pawn.
    pub seats: Vec<Seat>,
    /// By kind.
    pub crews: Vec<Option<Crew>>,
    /// The slots that have each turn, in no order.
    turns: Vec<Vec<u16>>,
    /// The pawns in those lists. One that is dormant is dropped from its list when its turn comes.
    pub listed: SlotSet,
    /// Pawns that want triggers' signals.
    pub listeners: SlotSet,
    /// Pawns that decide in the next tick, in turn or not.
    pub woken: SlotSet,
    /// Pawns whose bodies have a packet interval.
    pub senders: SlotSet,
    /// Ticks and slots. An entry counts only if the seat's alarm agrees.
    alarms: BinaryHeap<Reverse<(u64, u16)>>,
}

clone_reusing_buffers!(Shard { seats, crews, turns, listed, listeners, woken, senders, alarms });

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
    /// Gives a world's slot a seat and a place in a crew, to which its state must then be added.
    pub fn enrol(&mut self, slot: usize, seat: Seat, table: &Table, roster: &Roster) -> &mut Crew {
        let (own, kind) = (slot % SHARD, usize::from(seat.kind));
        self.seats.resize(self.seats.len().max(own + 1), Seat::default());
        self.seats[own] = seat;
        self.senders.set(slot, table.profile(slot).body.packet_interval > 0.0);
        self.crews.resize_with(self.crews.len().max(kind + 1), || None);
        let crew = self.crews[kind].get_or_insert_with(|| Crew {
            members: SlotSet::default(),
            states: roster.kinds[kind].clone().new_states(),
        });
        crew.members.insert(slot);
        crew
    }

    pub fn list(&mut self, slot: usize, tiers: &Tiers) {
        self.turns.resize_with(tiers.turns(), Vec::new);
        self.turns[usize::from(self.seats[slot].turn)].push(slot as u16);
        self.listed.insert(slot);
    }

    pub fn unlist(&mut self, slot: usize) {
        if !self.listed.contains(slot) {
            return;
        }
        self.listed.set(slot, false);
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
            self.seats[slot].is_dormant = false;
            if !self.listed.contains(slot) {
                self.list(slot, review.tiers);
            }
        }
        for tier in &review.tiers.0 {
            let Some(turn) = self.turns.get_mut(tier.turn_at(snapshot.tick)) else { continue };
            turn.iter().for_each(|&slot| Prefetch::entry(&self.seats, slot.into()).next::<1>());
            turn.retain(|&slot| {
                let is_active = !self.seats[usize::from(slot)].is_dormant;
                desk.due.set(slot.into(), is_active);
                self.listed.set(slot.into(), is_active);
                is_active
            });
        }
        for slot in desk.due.iter() {
            snapshot.table.prefetch(index * SHARD + slot);
            Prefetch::entry(intents, slot).next::<1>();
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
        // The dormant never fall due, so a few of them are looked at in each tick.
        let word = snapshot.tick as usize % chosen.0.len();
        chosen.0[word] |= snapshot.table.groups[index].pawns.0[word] & !self.listed.0[word];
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

    pub fn hash(&self, index: usize, roster: &Roster) -> u64 {
        let mut sum = 0_u64;
        for (crew, kind) in self.crews.iter().zip(&roster.digests) {
            let Some(crew) = crew else { continue };
            for (rank, slot) in crew.members.iter().enumerate() {
                let mut digest = Digest::new(b"pawns   ");
                let flags = [self.woken.contains(slot), self.listeners.contains(slot)];
                digest.add_words(&[*kind, (index * SHARD + slot) as u64]);
                digest.add_serialised(&(&self.seats[slot], flags));
                crew.states.digest(rank, &mut digest);
                sum = sum.wrapping_add(digest.finish());
            }
        }
        sum
    }

    pub fn set_alarms(&mut self, outbox: &mut Outbox, tick: u64) {
        let slots = outbox.alarms.drain(..);
        self.alarms.extend(slots.filter_map(|slot| alarm(&self.seats, slot % SHARD, tick)));
        // Alarms that were put off or cancelled would otherwise pile up.
        if self.alarms.len() > 2 * SHARD {
            self.list_alarms(tick);
        }
    }

    /// Makes the heap anew from the seats.
    pub fn list_alarms(&mut self, tick: u64) {
        self.alarms.clear();
        self.alarms.extend((0..self.seats.len()).filter_map(|slot| alarm(&self.seats, slot, tick)));
    }
}

#[inline]
fn alarm(seats: &[Seat], slot: usize, tick: u64) -> Option<Reverse<(u64, u16)>> {
    let ahead = seats[slot].alarm?.wrapping_sub(tick as u32);
    Some(Reverse((tick + u64::from(ahead), slot as u16)))
}
