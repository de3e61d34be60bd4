//! The controllers' state, and attaching and detaching them.

use std::any::Any;
use std::fmt;

use super::detours::Detours;
use super::registry::Registry;
use super::shard::{Shard, Turn};
use super::task::TaskScratch;
use crate::combat::Engagement;
use crate::control::pawn::{Pending, Snapshot, Surroundings};
use crate::control::schedule::{PawnRow, TierRequest, TurnCounts, squared_distance};
use crate::control::shared::Shared;
use crate::control::travel;
use crate::lanes::{Lanes, V2};
use crate::model::limits::BODY_SPEED;
use crate::model::{Body, ControllerId, Order, Target};
use crate::space::LazyTree;
use crate::store::{Digest, Elastic, Hashed, SHARD, Workers, state};
use crate::unit::{self, Index, Table, Units};

/// The rest of the world, as controllers need it.
pub(crate) struct Context<'a> {
    pub registry: &'a Registry,
    pub units: &'a mut Units,
    pub index: &'a mut Index,
    pub physical: unit::Context<'a>,
    pub surroundings: Surroundings<'a>,
    /// What orders ask of their pawns' weapons, for the world to pass on.
    pub engagements: &'a mut Vec<(usize, Engagement)>,
    pub seed: u64,
    pub tick: u64,
}

/// Buffers that hold nothing from one tick to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub(super) turns: Vec<Turn>,
    pub(super) tasks: Vec<TaskScratch>,
    pub detours: Detours,
    pub(super) travel: travel::Scratch,
    /// For the calls that are made for one pawn.
    pub(super) single: TaskScratch,
    pub(super) tier_requests: Vec<TierRequest>,
    pub(super) observers: Vec<V2>,
    pub(super) node_trees: Vec<LazyTree>,
    /// A tick's signals, each with its index among them, and the indices here of one pawn's.
    pub(super) signals: Vec<(usize, Order)>,
    pub(super) heard: Vec<usize>,
}

state! {
    /// The controllers of all pawns. The methods that take a slot need that of a pawn, but for `attach`.
    #[derive(Default)]
    pub(crate) struct Controllers {
        pub(super) shards: Vec<Shard> => by(digest_shards),
        pub(super) counts: TurnCounts,
        /// When to give memory back.
        pub(super) size: Elastic<()> => derived,
        pub observers: Vec<Target> => serialised,
        /// How many of them existed when tiers were last looked at.
        pub(super) observed: usize,
        pub pending: Pending,
        pub shared: Shared,
    }
}

impl Controllers {
    /// How many pawns are in each tier.
    pub fn counts(&self, registry: &Registry) -> &[usize] {
        &self.counts.by_tier[..registry.tiers.0.len()]
    }

    /// See [`World::prefetch`](crate::World::prefetch).
    pub fn prefetch_all(&self) {
        self.shared.journeys.prefetch_all();
        self.shards.iter().take(1).for_each(Shard::prefetch_all);
    }

    #[inline]
    pub fn pawn(&self, slot: usize, table: &Table) -> Option<&PawnRow> {
        let is_pawn = table.groups[slot / SHARD].pawns.contains(slot);
        is_pawn.then(|| &self.shards[slot / SHARD].rows[slot % SHARD])
    }

    pub fn state(&self, slot: usize) -> &dyn Any {
        let group = self.shards[slot / SHARD].group(slot);
        group.states.state(group.members.rank(slot))
    }

    /// The name of a pawn's order, and where it has been sent.
    pub fn errand(&self, slot: usize, intent: &unit::Intent) -> (Option<&'static str>, Option<V2>) {
        let group = self.shards[slot / SHARD].group(slot);
        let journey =
            self.shared.journeys.of(slot).filter(|it| it.state == travel::Travel::Underway);
        let goal = journey.map(|it| it.trip.point).or(intent.has_goal().then(|| intent.aim()));
        (group.states.task(group.members.rank(slot)), goal)
    }

    /// Has a body collide again, if its tier and its definition say so.
    pub fn restore_separation(&self, slot: usize, registry: &Registry, units: &mut Units) {
        let tier =
            self.pawn(slot, &units.table).map(|row| &registry.tiers.0[usize::from(row.tier)]);
        if units.table.is_body(slot) {
            units.set_separation(slot, tier.is_none_or(|tier| tier.has_separation));
        }
    }

    /// Makes a pawn of a body that has no controller.
    pub fn attach(
        &mut self,
        slot: usize,
        kind: ControllerId,
        context: &mut Context,
        scratch: &mut Scratch,
    ) {
        context.units.set_pawn(slot, true);
        let (registry, table) = (context.registry, &context.units.table);
        self.shards.resize_with(self.shards.len().max(slot / SHARD + 1), Shard::default);
        let row = PawnRow { kind: kind.0, decided: context.tick as u32, ..PawnRow::default() };
        self.shards[slot / SHARD].add(slot, row, table, registry);

        self.locate_observers(table, &mut scratch.observers);
        let distance = squared_distance(table.point(slot), &scratch.observers);
        let wanted = registry.tiers.for_distance(distance, None);
        let tier = if scratch.observers.is_empty() {
            0
        } else {
            self.counts.first_with_space(&registry.tiers, wanted)
        };
        self.join_tier(slot, tier, context);
        self.size.note(self.counts.total());
        self.notify(slot, context, scratch, |states, rank, pawn| states.add(rank, pawn));
        self.announce_agent(slot, context, scratch);
    }

    pub fn detach(&mut self, slot: usize, keeps_agent: bool, units: &mut Units) {
        self.shared.journeys.set(slot, None);
        if !keeps_agent {
            self.shared.animations.set_agent(slot, None, 0);
        }
        self.leave_tier(slot);
        let shard = &mut self.shards[slot / SHARD];
        let group = shard.group_mut(slot);
        group.states.remove(group.members.rank(slot));
        group.members.set(slot, false);
        shard.rows[slot % SHARD] = PawnRow::default();
        shard.woken.set(slot, false);
        shard.senders.set(slot, false);
        shard.listeners.set(slot, false);
        units.set_pawn(slot, false);
    }

    #[inline]
    pub fn wake(&mut self, slot: usize) {
        self.shards[slot / SHARD].woken.insert(slot);
    }

    /// Follows a change of body. A controller that steers only when it is ordered to would otherwise keep the old speed.
    pub fn rescale_speed(&mut self, slot: usize, bodies: [Body; 2], intent: &mut unit::Intent) {
        let row = &mut self.shards[slot / SHARD].rows[slot % SHARD];
        let [old, new] = bodies.map(|body| body.speed_for(row.gait, intent.flies()));
        let share = if row.is_rooted { 1.0 } else { intent.speed / old.nonzero() };
        (intent.speed, row.is_rooted) =
            ((share * new).within(0.0, BODY_SPEED), share > 0.0 && new == 0.0);
        self.wake(slot);
    }

    pub(super) fn join_tier(&mut self, slot: usize, tier: u8, context: &mut Context) {
        let (shard, tiers) = (&mut self.shards[slot / SHARD], &context.registry.tiers);
        let row = &mut shard.rows[slot % SHARD];
        (row.tier, row.turn) = (tier, self.counts.book(tiers, tier));
        shard.list(slot % SHARD, tiers);
        context.units.set_separation(slot, tiers.0[usize::from(tier)].has_separation);
        self.shared.animations.mark_unsettled(slot);
    }

    pub(super) fn leave_tier(&mut self, slot: usize) {
        let shard = &mut self.shards[slot / SHARD];
        self.counts.cancel(&shard.rows[slot % SHARD]);
        shard.unlist(slot % SHARD);
    }

    pub(super) fn locate_observers(&self, table: &Table, out: &mut Vec<V2>) {
        out.clear();
        out.extend(self.observers.iter().filter_map(|observer| match *observer {
            Target::Point(point) => Some(point.truncate().into()),
            Target::Unit(unit) => table.find(unit).map(|slot| table.point(slot)),
            Target::Platform(platform) => table.targets.locate(platform.into()),
            Target::Missile(_) => None,
        }));
    }

    /// Gives memory back if that is due, or if the table has lost shards.
    pub(super) fn trim(&mut self, table: &Table) {
        if self.size.fit(self.counts.total(), |()| ()) || self.shards.len() > table.groups.len() {
            while self.shards.pop_if(|shard| shard.is_empty()).is_some() {}
            self.shards.iter_mut().for_each(Shard::shrink_to_fit);
            self.shards.shrink_to_fit();
            self.pending.shrink_to_fit();
            self.shared.journeys.shrink_to_fit();
            self.shared.animations.shrink_to_fit();
        }
    }

    /// Shards with no pawns do not count, since when they are dropped is no part of the state.
    fn digest_shards(&self, digest: &mut Digest, workers: &Workers) {
        let shards = self.shards.iter().enumerate().filter(|(_, shard)| !shard.is_empty());
        digest.add(workers.sum(self.counts.total() / SHARD, shards, |(index, shard)| {
            let mut digest = Digest::new(b"pawns   ");
            digest.add(index as u64);
            shard.digest(&mut digest, workers);
            digest.finish()
        }));
    }
}

impl Context<'_> {
    pub(super) fn split<'s>(
        &'s mut self,
        shared: &'s Shared,
        node_trees: &'s [LazyTree],
    ) -> (Snapshot<'s>, &'s mut [unit::Intent]) {
        let Self { units, index, physical, surroundings, seed, tick, .. } = self;
        let snapshot = Snapshot {
            table: &units.table,
            index,
            context: physical,
            surroundings,
            shared,
            node_trees,
            seed: *seed,
            tick: *tick,
        };
        (snapshot, &mut units.intents)
    }
}

impl fmt::Debug for Controllers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Controllers").field("tiers", &self.counts.by_tier).finish_non_exhaustive()
    }
}
