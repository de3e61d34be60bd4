//! All that anyone may read of the units while controllers run.

use glam::Vec3;

use super::body::Moving;
use super::floor::Floor;
use super::profile::Profiles;
use super::riding::Ride;
use super::rows::{Groups, Motion, Place, footing, plane};
use super::{Context, Physics, Profile};
use crate::lanes::{At, BLOCK, Column, Prefetch, V2, V3};
use crate::model::{Error, Footing, Handle, PlatformId, Result, Team, UnitId};
use crate::space::Targets;
use crate::store::{SHARD, Slots, clone_reusing_buffers};

/// Each list is by slot. A removed unit stays, still, until its slot is used again.
#[derive(Debug, Default)]
pub(crate) struct Table {
    pub slots: Slots,
    pub places: Vec<Place>,
    pub(super) motions: Vec<Motion>,
    pub tags: Vec<u64>,
    pub teams: Vec<Team>,
    /// It is infinite for a unit that cannot die.
    pub healths: Vec<f32>,
    /// It is empty in a world that has had no platforms, and means something only for riders.
    pub(super) rides: Vec<Ride>,
    /// By shard.
    pub groups: Vec<Groups>,
    pub(super) profiles: Profiles,
    pub targets: Targets,
}

clone_reusing_buffers!(Table {
    slots,
    places,
    motions,
    tags,
    teams,
    healths,
    rides,
    groups,
    profiles,
    targets
});

impl Table {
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
        Vec3::from_slice(&self.places[slot])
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
        footing::decode(self.motions[slot].footing)
    }

    /// The platform that it rides.
    #[inline]
    pub fn platform(&self, slot: usize) -> Option<PlatformId> {
        self.groups[slot / SHARD].riders.contains(slot).then(|| self.rides[slot].platform)?
    }

    /// Has a body that is being put somewhere board whatever platform is there as the next tick begins.
    pub(super) fn unseat(&mut self, slot: usize) {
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
    pub fn profile(&self, slot: usize) -> &Profile {
        &self.profiles.all()[self.motions[slot].profile as usize]
    }

    /// Asks for the cache lines of a unit's place and motion.
    #[inline(always)]
    pub fn prefetch(&self, slot: usize) {
        Prefetch::entry(&self.places, slot).next::<1>();
        Prefetch::entry(&self.motions, slot).next::<1>();
    }

    /// Puts a body elsewhere after the tick's motion, as a part of that tick's step.
    pub(super) fn shift(&mut self, slot: usize, to: V2, context: &Context) {
        let step = to - plane(&self.places[slot]);
        self.edit_body(slot, context, step.length(), |body| {
            (body.position, body.step) = (to, body.step + step);
        });
        self.targets.rows_mut()[slot] = self.places[slot];
    }

    /// Changes one body, which then settles as if it had gone `run` cells.
    pub(super) fn edit_body(
        &mut self,
        slot: usize,
        context: &Context,
        run: f32,
        edit: impl FnOnce(&mut Moving<f32>),
    ) {
        let (at, slots) = (At::FIRST, Column([slot as u32; BLOCK]));
        let mut body = Moving::load(at, &slots, &self.places, &self.motions, self.profiles.all());
        edit(&mut body);
        body.settle(&Floor::at(body.position, &body.limits, context), run);
        body.store(at, &slots, &mut self.places, &mut self.motions);
    }
}
