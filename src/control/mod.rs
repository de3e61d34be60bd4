//! Controllers, and the schedule on which they decide.
//!
//! Shards run side by side. A controller reads a snapshot of all units, and writes only its own
//! pawn's intent and its shard's outbox. The outboxes are then acted on in id order.

mod angles;
mod animations;
mod calls;
mod controller;
mod crew;
mod kinds;
mod library;
mod outbox;
mod pawn;
mod peer;
mod roster;
mod routes;
mod saved;
mod schedule;
mod shard;
mod shared;
mod stages;
mod steering;

use std::any::Any;
use std::fmt;

pub use angles::{angle_of, direction_at, direction_at_turns};
pub use animations::InputId;
pub use controller::Controller;

pub(crate) use crew::Kind;
pub use kinds::{
    AiController, AiState, PlayerController, RemoteController, RemoteState, ScriptState,
    ScriptedController,
};
use outbox::{Mail, Outbox};
pub use pawn::Pawn;
pub use peer::Peer;
use peer::Snapshot;
pub(crate) use peer::Surroundings;
pub(crate) use roster::Roster;
pub use routes::Travel;
pub(crate) use saved::SavedControl;
use schedule::{Application, Loads, Seat, squared_distance};
use shard::{Desk, Shard};
use shared::Shared;

use crate::lanes::V2;
use crate::model::{ControllerId, Target};
use crate::store::{Digest, SHARD, Workers, clone_reusing_buffers};
use crate::unit::{self, Index, Table, Units, plane};

/// The rest of the world, as controllers need it.
pub(crate) struct Context<'a> {
    pub roster: &'a Roster,
    pub units: &'a mut Units,
    pub index: &'a mut Index,
    pub physical: unit::Context<'a>,
    pub surroundings: Surroundings<'a>,
    pub seed: u64,
    pub tick: u64,
}

/// Buffers that hold nothing from one tick to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    desks: Vec<Desk>,
    /// For the calls that are made for one pawn.
    outbox: Outbox,
    applications: Vec<Application>,
    observers: Vec<V2>,
}

/// The controllers of all pawns. The methods that take a slot need that of a pawn, but for `attach`.
#[derive(Default)]
pub(crate) struct Controllers {
    shards: Vec<Shard>,
    loads: Loads,
    pub observers: Vec<Target>,
    /// How many of them existed when tiers were last looked at.
    observed: usize,
    pub mail: Mail,
    pub shared: Shared,
}

clone_reusing_buffers!(Controllers { shards, loads, observers, observed, mail, shared });

impl Controllers {
    /// How many pawns are in each tier.
    pub fn counts(&self, roster: &Roster) -> &[usize] {
        &self.loads.by_tier[..roster.tiers.0.len()]
    }

    #[inline]
    pub fn seat(&self, slot: usize, table: &Table) -> Option<&Seat> {
        let is_pawn = table.groups[slot / SHARD].pawns.contains(slot);
        is_pawn.then(|| &self.shards[slot / SHARD].seats[slot % SHARD])
    }

    pub fn state(&self, slot: usize) -> Option<&dyn Any> {
        let shard = &self.shards[slot / SHARD];
        let crew = shard.crews[usize::from(shard.seats[slot % SHARD].kind)].as_ref()?;
        Some(crew.states.state(crew.members.rank(slot)))
    }

    /// Has a body collide again, if its tier and its definition say so.
    pub fn restore_separation(&self, slot: usize, roster: &Roster, units: &mut Units) {
        let tier =
            self.seat(slot, &units.table).map(|seat| &roster.tiers.0[usize::from(seat.tier)]);
        if units.table.is_body(slot) {
            units.set_separation(slot, tier.is_none_or(|tier| tier.has_separation));
        }
    }

    /// Makes a pawn of a body that is none.
    pub fn attach(
        &mut self,
        slot: usize,
        kind: ControllerId,
        context: &mut Context,
        scratch: &mut Scratch,
    ) {
        context.units.set_pawn(slot, true);
        let (roster, table) = (context.roster, &context.units.table);
        self.shards.resize_with(self.shards.len().max(slot / SHARD + 1), Shard::default);
        let seat = Seat { kind: kind.0, decided: context.tick as u32, ..Seat::default() };
        self.shards[slot / SHARD].enrol(slot, seat, table, roster);

        self.locate_observers(table, &mut scratch.observers);
        let distance = squared_distance(plane(&table.places[slot]), &scratch.observers);
        let wanted = roster.tiers.for_distance(distance, None);
        let tier = if scratch.observers.is_empty() {
            0
        } else {
            self.loads.with_room(&roster.tiers, wanted)
        };
        self.take_seat(slot, tier, context);
        self.notify(slot, context, scratch, |states, rank, pawn| states.add(rank, pawn));
        self.announce_agent(slot, context, scratch);
    }

    pub fn detach(&mut self, slot: usize, keeps_agent: bool, units: &mut Units) {
        self.shared.routes.release(slot);
        if !keeps_agent {
            self.shared.animations.set_agent(slot, None, 0);
        }
        self.leave_seat(slot);
        let shard = &mut self.shards[slot / SHARD];
        let seat = std::mem::take(&mut shard.seats[slot % SHARD]);
        if let Some(crew) = &mut shard.crews[usize::from(seat.kind)] {
            crew.states.remove(crew.members.rank(slot));
            crew.members.set(slot, false);
        }
        shard.woken.set(slot, false);
        shard.senders.set(slot, false);
        shard.listeners.set(slot, false);
        units.set_pawn(slot, false);
    }

    #[inline]
    pub fn wake(&mut self, slot: usize) {
        self.shards[slot / SHARD].woken.insert(slot);
    }

    fn take_seat(&mut self, slot: usize, tier: u8, context: &mut Context) {
        let (shard, tiers) = (&mut self.shards[slot / SHARD], &context.roster.tiers);
        let seat = &mut shard.seats[slot % SHARD];
        (seat.tier, seat.turn) = (tier, self.loads.book(tiers, tier));
        shard.list(slot % SHARD, tiers);
        context.units.set_separation(slot, tiers.0[usize::from(tier)].has_separation);
        self.unsettle(slot);
    }

    fn leave_seat(&mut self, slot: usize) {
        let shard = &mut self.shards[slot / SHARD];
        self.loads.cancel(&shard.seats[slot % SHARD]);
        shard.unlist(slot % SHARD);
    }

    fn locate_observers(&self, table: &Table, out: &mut Vec<V2>) {
        out.clear();
        out.extend(self.observers.iter().filter_map(|observer| match *observer {
            Target::Point(point) => Some(point.truncate().into()),
            Target::Unit(unit) => table.find(unit).map(|slot| plane(&table.places[slot])),
            Target::Platform(platform) => table.targets.locate(platform.into()),
            Target::Missile(_) => None,
        }));
    }

    pub fn hash(&self, roster: &Roster, workers: &Workers) -> u64 {
        let mut digest = Digest::new(b"controls");
        digest.add_serialised(&(&self.observers, self.observed, &self.mail));
        self.shared.digest(&mut digest);
        let shards = self.shards.iter().enumerate();
        let sum =
            workers.sum(self.shards.len(), shards, |(index, shard)| shard.hash(index, roster));
        digest.finish().wrapping_add(sum)
    }
}

impl Context<'_> {
    fn split<'s>(&'s mut self, shared: &'s Shared) -> (Snapshot<'s>, &'s mut [unit::Intent]) {
        let Self { units, index, physical, surroundings, seed, tick, .. } = self;
        let snapshot = Snapshot {
            table: &units.table,
            index,
            context: physical,
            surroundings,
            shared,
            seed: *seed,
            tick: *tick,
        };
        (snapshot, &mut units.intents)
    }
}

impl fmt::Debug for Controllers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Controllers").field("tiers", &self.loads.by_tier).finish_non_exhaustive()
    }
}
