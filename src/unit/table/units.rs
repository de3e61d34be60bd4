//! Every unit's fields, and reading them.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::Vec3;

use super::columns::columns;
use super::groups::Groups;
use super::helm::{Conduct, HEAVY, Helm};
use super::intent::Intent;
use super::profile::{Profile, Profiles};
use super::rows::{Motion, PositionRow, Refuge, Ride, plane};
use crate::lanes::{Lanes, Prefetch, V2, V3, atan2, wrap};
use crate::model::{
    Alliances, Body, Drive, Error, Footing, Handle, PlatformId, Result, Team, Unit, UnitId,
};
use crate::space::Targets;
use crate::store::{Bits, Digest, Elastic, Hashed, SHARD, Slots, Workers};
use crate::unit::physics::Physics;

columns! {
    /// Every unit of a world. The methods that take a slot need that of a unit that exists.
    #[derive(Debug, Default)]
    pub(crate) struct Units {
        pub table: Table => by(digest_rows),
        pub(in crate::unit) refuges: BTreeMap<UnitId, Refuge>,
        /// When to shrink the columns, and the profiles.
        sizes: [Elastic<()>; 2] => derived,
    }
    columns(unit) {
        /// They are apart so that controllers can write them while all read the table.
        pub intents: Intent = Intent::standing(wrap(unit.facing / 360.0)),
        pub helms: Helm = Helm::default(),
    }
}

columns! {
    /// All that anyone may read of the units while controllers run. A removed unit's row stays, still,
    /// for the missiles that fly at it, and means nothing once its slot is recycled.
    #[derive(Debug, Default)]
    pub(crate) struct Table {
        pub slots: Slots,
        pub targets: Targets,
        pub alliances: Alliances => serialised,
        /// By shard.
        pub groups: Vec<Groups> => by(digest_shards),
        /// By slot. It is empty in a world that has had no platforms. It is hashed with the row of each
        /// rider, as a unit's profile is with its own.
        pub(in crate::unit) rides: Vec<Ride> => derived,
        pub(in crate::unit) profiles: Profiles,
    }
    columns(unit) {
        pub positions: PositionRow = Targets::row(unit.position.into(), Some(unit.radius)),
        pub(in crate::unit) motions: Motion = Motion::at_rest(body_of(unit)),
        pub tags: u64 = unit.tag,
        pub teams: Team = Team::NEUTRAL,
        pub conducts: Conduct = Conduct::Plain,
        /// It is infinite for a unit that cannot die.
        pub healths: f32 = unit.health.unwrap_or(f32::INFINITY),
    }
}

/// A pawn always has one.
fn body_of(unit: &Unit) -> Option<Body> {
    unit.body.or(unit.controller.map(|_| Body::default()))
}

impl Units {
    pub fn len(&self) -> usize {
        self.table.slots.len()
    }

    /// See [`World::prefetch`](crate::World::prefetch).
    pub fn prefetch_all(&self) {
        self.prefetch_columns();
        self.table.prefetch_columns();
        self.table.slots.prefetch_all();
        self.table.targets.moves().into_iter().for_each(Prefetch::start);
        Prefetch::start(self.table.profiles.all());
        self.table.groups.iter().take(1).for_each(Groups::prefetch_all);
    }

    /// The degrees by which a winged body in flight leans, as in a balanced turn.
    #[inline]
    pub fn bank(&self, slot: usize, physics: &Physics) -> f32 {
        if self.table.footing(slot) != Footing::Flying
            || self.table.profile(slot).body.drive != Drive::Winged
        {
            return 0.0;
        }
        let turn =
            wrap(self.intents[slot].yaw - self.intents[slot].yaw_before) * TAU * physics.tick_rate;
        atan2(turn * self.helms[slot].velocity.length(), physics.gravity.at_least(1.0)) * 360.0
    }

    /// Fills a slot that has just been claimed with a unit at rest.
    #[inline]
    pub(in crate::unit) fn insert(&mut self, slot: usize, unit: &Unit) {
        self.extend_to(slot);
        self.write_rows(slot, unit);
        let (table, body) = (&mut self.table, body_of(unit));
        table.teams[slot] = table.alliances.team(unit.team);
        table.motions[slot].profile = table.profiles.acquire(unit.hover, body);
        let groups = &mut table.groups[slot / SHARD];
        groups.spheres.set(slot, body.is_none());
        groups.bodies.set(slot, body.is_some());
        groups.colliders.set(slot, body.is_some_and(|body| body.collides));
    }

    /// Lengthens the table with vacant rows.
    #[inline]
    pub(in crate::unit) fn extend_to(&mut self, len: usize) {
        for slot in self.intents.len()..len {
            self.write_rows(slot, &Unit::at(Vec3::ZERO));
            self.table.positions[slot] = Targets::row(V3::zero(), None);
            self.table.targets.introduce(slot, self.table.positions[slot]);
        }
    }

    #[inline]
    fn write_rows(&mut self, slot: usize, unit: &Unit) {
        self.write_row(slot, unit);
        self.table.write_row(slot, unit);
        if slot / SHARD == self.table.groups.len() {
            self.add_shard();
        }
    }

    /// Inlined, its bit sets would have every spawn probe 10 KB of stack.
    #[cold]
    #[inline(never)]
    fn add_shard(&mut self) {
        self.table.groups.push(Groups::default());
    }

    /// Gives memory back if that is due, and then says so.
    pub(in crate::unit) fn trim(&mut self) -> bool {
        let ([columns, profiles], table) = (&mut self.sizes, &self.table);
        columns.note(table.positions.capacity());
        profiles.note(table.profiles.all().len());
        let is_due =
            columns.fit(table.slots.in_use(), |()| ()) | profiles.fit(table.slots.len(), |()| ());
        if is_due {
            self.shrink_to_fit();
        }
        is_due
    }

    /// Drops the rows past the last slot in use, and the profiles that no unit has.
    #[cold]
    fn shrink_to_fit(&mut self) {
        let len = self.table.slots.in_use();
        self.truncate_columns(len);
        let table = &mut self.table;
        table.truncate_columns(len);
        table.targets.truncate_units(len);
        table.rides.truncate(len);
        table.rides.shrink_to_fit();
        table.groups.truncate(len.div_ceil(SHARD));
        table.groups.shrink_to_fit();
        let old = std::mem::take(&mut table.profiles);
        for slot in table.slots.iter() {
            let (index, profiles) = (&mut table.motions[slot].profile, &mut table.profiles);
            let profile = &old.all()[*index as usize];
            let is_body = table.groups[slot / SHARD].bodies.contains(slot);
            *index = profiles.acquire(profile.hover_height(), is_body.then_some(profile.body));
        }
    }

    fn digest_rows(&self, digest: &mut Digest, workers: &Workers) {
        self.table.digest(digest, workers);
        digest.add(self.table.sum_shards(workers, |shard, groups| {
            sum_rows(shard, groups, |slot, digest| self.digest_row(slot, digest, workers))
        }));
    }
}

/// The sum of a digest for each of a shard's units. One chain of multiplications would be slower.
#[inline(always)]
fn sum_rows(shard: usize, groups: &Groups, add: impl Fn(usize, &mut Digest)) -> u64 {
    groups.live().iter().map(|own| shard * SHARD + own).fold(0, |sum, slot| {
        let mut digest = Digest::new(b"unit    ");
        digest.add(slot as u64);
        add(slot, &mut digest);
        sum.wrapping_add(digest.finish())
    })
}

impl Table {
    /// Free slots do not count, so neither does how long the table is.
    fn sum_shards(&self, workers: &Workers, number: impl Fn(usize, &Groups) -> u64 + Sync) -> u64 {
        let shards = self.groups[..self.slots.in_use().div_ceil(SHARD)].iter().enumerate();
        workers.sum(self.slots.len() / SHARD, shards, |(shard, groups)| number(shard, groups))
    }

    fn digest_shards(&self, digest: &mut Digest, workers: &Workers) {
        let [before, after] = self.targets.moves();
        for slot in self.slots.released() {
            digest.add_words(&[self.positions[slot], before[slot], after[slot]]);
        }
        digest.add(self.sum_shards(workers, |shard, groups| {
            let mut digest = Digest::new(b"groups  ");
            digest.add(shard as u64);
            groups.digest(&mut digest, workers);
            digest.add(sum_rows(shard, groups, |slot, digest| {
                self.digest_row(slot, digest, workers);
                digest.add_words(&[before[slot], after[slot]]);
                digest.add(self.profile(slot).digest);
                if let Some(platform) = self.platform(slot) {
                    (platform, self.rides[slot].local).digest(digest, workers);
                }
            }));
            digest.finish()
        }));
    }

    /// The slot of a unit that exists.
    #[inline(always)]
    pub fn find(&self, id: UnitId) -> Option<usize> {
        self.slots.holds(id.0.slot(), id.0.generation()).then_some(id.0.slot())
    }

    #[inline(always)]
    pub fn slot(&self, id: UnitId) -> Result<usize> {
        self.find(id).ok_or(Error::NoSuchUnit(id))
    }

    #[inline(always)]
    pub fn id(&self, slot: usize) -> UnitId {
        UnitId(Handle::new(slot, self.slots.generation(slot)))
    }

    #[inline(always)]
    pub fn position(&self, slot: usize) -> Vec3 {
        Vec3::from_slice(&self.positions[slot])
    }

    /// Where it is in the ground plane.
    #[inline(always)]
    pub fn point(&self, slot: usize) -> V2 {
        plane(&self.positions[slot])
    }

    #[inline(always)]
    pub fn radius(&self, slot: usize) -> f32 {
        self.positions[slot][3]
    }

    /// Where it was as the latest tick began.
    #[inline]
    pub fn position_before(&self, slot: usize) -> V3 {
        self.targets.before(Targets::row_of(slot)).0
    }

    #[inline(always)]
    pub fn is_body(&self, slot: usize) -> bool {
        self.groups[slot / SHARD].bodies.contains(slot)
    }

    #[inline(always)]
    pub fn is_pawn(&self, slot: usize) -> bool {
        self.groups[slot / SHARD].pawns.contains(slot)
    }

    /// In cells a second.
    #[inline(always)]
    pub fn velocity(&self, slot: usize, physics: &Physics) -> Vec3 {
        let Motion { slide, step, rise, inverse_mass, .. } = self.motions[slot];
        let is_body = inverse_mass > 0.0;
        let [x, y] = if is_body { step.map(|cells| cells * physics.tick_rate) } else { slide };
        Vec3::new(x, y, rise)
    }

    /// In cells a second.
    #[inline(always)]
    pub fn slide(&self, slot: usize, physics: &Physics) -> V2 {
        let Motion { slide: [x, y], inverse_mass, .. } = self.motions[slot];
        V2::new(x, y).only(inverse_mass > 0.0) * physics.slide_unit
    }

    #[inline(always)]
    pub fn footing(&self, slot: usize) -> Footing {
        self.motions[slot].footing.get()
    }

    /// The platform that it rides.
    #[inline]
    pub fn platform(&self, slot: usize) -> Option<PlatformId> {
        self.groups[slot / SHARD].riders.contains(slot).then(|| self.rides[slot].platform)?
    }

    /// Has a body that is being put somewhere board whatever platform is there as the next tick begins.
    pub(in crate::unit) fn unseat(&mut self, slot: usize) {
        self.groups[slot / SHARD].riders.set(slot, false);
        self.groups[slot / SHARD].placed.insert(slot);
    }

    #[inline]
    pub fn health(&self, slot: usize) -> Option<f32> {
        Some(self.healths[slot]).filter(|health| health.is_finite())
    }

    #[inline]
    pub fn is_carried(&self, slot: usize) -> bool {
        self.groups[slot / SHARD].carried.contains(slot)
    }

    #[inline(always)]
    pub fn mass(&self, slot: usize) -> f32 {
        1.0 / self.motions[slot].inverse_mass
    }

    #[inline(always)]
    pub fn is_collider(&self, slot: usize) -> bool {
        self.groups[slot / SHARD].colliders.contains(slot) && self.radius(slot) > 0.0
    }

    /// Whether one body will never make way for another: it is an enemy, it holds, or it is heavy and going
    /// nowhere.
    #[inline(always)]
    pub fn withstands(&self, slot: usize, pusher: usize) -> bool {
        self.teams[slot].opposes(self.teams[pusher])
            || match self.conducts[slot] {
                Conduct::Holds => true,
                Conduct::Plain => {
                    self.motions[slot].inverse_mass * HEAVY <= self.motions[pusher].inverse_mass
                }
                Conduct::Travels | Conduct::Squeezes => false,
            }
    }

    /// Whether a pawn that squeezes passes through a body: an ally, unless that holds or is a heavy one with no
    /// controller.
    #[inline(always)]
    pub fn lets_through(&self, slot: usize, squeezer: usize) -> bool {
        let is_free_pawn =
            self.groups[slot / SHARD].pawns.contains(slot) && self.conducts[slot] != Conduct::Holds;
        !self.teams[slot].opposes(self.teams[squeezer])
            && (is_free_pawn || !self.withstands(slot, squeezer))
    }

    /// How far a body went in the latest tick.
    #[inline(always)]
    pub fn step(&self, slot: usize) -> V2 {
        V2::new(self.motions[slot].step[0], self.motions[slot].step[1])
    }

    #[inline(always)]
    pub fn profile(&self, slot: usize) -> &Profile {
        &self.profiles.all()[self.motions[slot].profile as usize]
    }

    /// Whether the units are so many that their rows have left the cache by each stage.
    #[inline(always)]
    pub fn exceeds_cache(&self) -> bool {
        self.positions.len() > SHARD
    }

    /// Prefetches a unit's position and motion.
    #[inline(always)]
    pub fn prefetch(&self, slot: usize) {
        Prefetch::entry(&self.positions, slot).next::<1>();
        Prefetch::entry(&self.motions, slot).next::<1>();
    }
}
