//! Units: spheres that drift or that the host moves, and bodies that stand, slide, walk and collide.
//!
//! They stay in id order, as rows of four numbers. Controllers, contacts and hosts all reach single
//! units by id, and find one in a cache line or two. For the kernels, bit sets group a shard's units
//! by what must be done for them, and eight of a group at a time are transposed into lanes. So
//! falling asleep or changing group moves no data.

mod body;
mod cargo;
mod circles;
mod classic;
mod contact;
mod floor;
mod hash;
mod ice;
mod index;
mod motion;
mod obstacles;
mod physics;
mod profile;
mod riding;
mod rows;
mod saved;
mod steering;
mod step;
mod table;

use glam::Vec3;
pub(crate) use index::Index;
pub(crate) use physics::{Context, Physics};
pub(crate) use profile::Profile;
use rows::{Groups, Motion, footing};
pub(crate) use rows::{Intent, plane};
pub(crate) use saved::SavedUnits;
pub(crate) use step::{Report, Scratch, Tally};
pub(crate) use table::Table;

use crate::lanes::{Lanes, V2, V3, wrap};
use crate::model::limits::{BODY_SPEED, ENTITIES};
use crate::model::{Error, Result, Team, Unit};
use crate::space::Targets;
use crate::store::{SHARD, clone_reusing_buffers, lengthen};

const FULL: Error = Error::Full { what: "units", limit: ENTITIES };

/// Every unit of a world. The methods that take a slot need that of a unit that exists.
#[derive(Debug, Default)]
pub(crate) struct Units {
    pub table: Table,
    /// By slot. They are apart so that controllers can write them while all read the table.
    pub intents: Vec<Intent>,
}

clone_reusing_buffers!(Units { table, intents });

impl Units {
    pub fn len(&self) -> usize {
        self.table.slots.len()
    }

    /// Refuses a number of spawns for which there are no slots.
    pub fn check_room(&self, count: usize) -> Result<()> {
        let fits =
            count <= ENTITIES - self.intents.len() || count <= ENTITIES - self.table.slots.taken();
        if fits { Ok(()) } else { Err(FULL) }
    }

    /// Adds a checked unit, with no controller yet, and gives its slot.
    pub fn spawn(&mut self, unit: &Unit, context: &Context, index: &mut Index) -> Result<usize> {
        let table = &mut self.table;
        let (slot, _) = table.slots.claim(ENTITIES).ok_or(FULL)?;
        if slot >= table.places.len() {
            lengthen(&mut table.places, slot + 1, || Targets::row(V3::zero(), None));
            lengthen(&mut table.motions, slot + 1, Motion::default);
            lengthen(&mut table.tags, slot + 1, || 0);
            lengthen(&mut table.teams, slot + 1, || Team::NEUTRAL);
            lengthen(&mut table.healths, slot + 1, || f32::INFINITY);
            table.groups.resize(slot / SHARD + 1, Groups::default());
            lengthen(&mut self.intents, slot + 1, || Intent::standing(0.0));
        }
        let body = unit.body.or(unit.controller.map(|_| Default::default()));
        table.places[slot][3] = unit.radius;
        table.motions[slot] = Motion {
            inverse_mass: body.map_or(0.0, |body| 1.0 / body.mass),
            footing: if body.is_some() { footing::GROUND } else { footing::FLYING },
            profile: table.profiles.acquire(unit, body),
            ..Motion::default()
        };
        table.tags[slot] = unit.tag;
        table.teams[slot] = Team::new(unit.team);
        table.healths[slot] = unit.health.unwrap_or(f32::INFINITY);
        self.intents[slot] = Intent::standing(wrap(unit.facing / 360.0));
        let groups = &mut table.groups[slot / SHARD];
        groups.spheres.set(slot, body.is_none());
        groups.bodies.set(slot, body.is_some());
        groups.colliders.set(slot, body.is_some_and(|body| body.collides));

        self.set_position(slot, unit.position, context, index);
        self.set_velocity(slot, unit.velocity, context);
        let table = &mut self.table;
        if let (None, Some(hover)) = (body, unit.hover) {
            let ground = context.terrain.map(|terrain| terrain.height_at(unit.position.truncate()));
            table.places[slot][2] = ground.unwrap_or(0.0) + hover;
        }
        table.groups[slot / SHARD].skaters.set(slot, table.motions[slot].footing == footing::ICE);
        table.targets.introduce(slot, table.places[slot]);
        Ok(slot)
    }

    pub fn remove(&mut self, slot: usize) {
        let table = &mut self.table;
        table.slots.release(slot);
        table.profiles.release(table.motions[slot].profile);
        table.places[slot] = Targets::row(table.position(slot).into(), None);
        let Groups {
            spheres,
            bodies,
            pawns,
            colliders,
            awake,
            riders,
            placed,
            carried,
            lagging: _,
            skaters,
            struck,
        } = &mut table.groups[slot / SHARD];
        for group in [spheres, bodies, pawns, colliders, riders, placed, carried, skaters, struck] {
            group.set(slot, false);
        }
        awake.insert(slot);
    }

    #[inline]
    pub fn set_position(
        &mut self,
        slot: usize,
        position: Vec3,
        context: &Context,
        index: &mut Index,
    ) {
        self.wake(slot);
        index.displace(slot);
        position.write_to_slice(&mut self.table.places[slot]);
        if self.table.is_body(slot) {
            self.table.unseat(slot);
            self.table.edit_body(slot, &context.without_decks(), 0.0, |body| {
                body.position = context.physics.confine(body.position, body.radius);
                body.step = V2::zero();
                if body.footing == footing::AIRBORNE {
                    body.footing = footing::GROUND;
                }
            });
        }
    }

    #[inline]
    pub fn set_velocity(&mut self, slot: usize, velocity: Vec3, context: &Context) {
        self.wake(slot);
        if !self.table.is_body(slot) {
            let motion = &mut self.table.motions[slot];
            return (motion.slide, motion.rise) = (velocity.truncate().into(), velocity.z);
        }
        // Looking for a deck sorts them all, which a still body that is being spawned has no need of.
        let may_be_on_deck = self.table.platform(slot).is_some() || velocity != Vec3::ZERO;
        let context = &if may_be_on_deck { *context } else { context.without_decks() };
        self.table.edit_body(slot, context, 0.0, |body| {
            body.slide = context.physics.slide_for(velocity.truncate().into());
            if body.footing == footing::AIRBORNE
                || (velocity.z > 0.0 && body.footing != footing::FLYING)
            {
                (body.footing, body.rise) =
                    (footing::AIRBORNE, velocity.z.within(-BODY_SPEED, BODY_SPEED));
            }
        });
    }

    /// Adds to the slide of a body that is on ice. The push is in cells a second for a mass of 1.
    pub fn push(&mut self, slot: usize, push: V2, physics: &Physics) {
        if self.table.motions[slot].footing == footing::ICE {
            let gain = (push * self.table.motions[slot].inverse_mass).capped(BODY_SPEED);
            let V2 { x, y } = physics.slide_for(self.table.slide(slot, physics) + gain);
            self.table.motions[slot].slide = [x, y];
            self.wake(slot);
        }
    }

    /// Amends where the latest tick left a body.
    pub fn correct(&mut self, slot: usize, to: V2, context: &Context, index: &mut Index) {
        let to = context.physics.confine(to, self.table.places[slot][3]);
        self.table.shift(slot, to, context);
        self.table.unseat(slot);
        self.table.groups[slot / SHARD].lagging.insert(slot);
        self.wake(slot);
        index.displace(slot);
    }

    /// Makes a body a pawn or ceases to. Either way it stops what it was doing.
    pub fn set_pawn(&mut self, slot: usize, is_pawn: bool) {
        self.intents[slot] = Intent::standing(self.intents[slot].yaw);
        let motion = &mut self.table.motions[slot];
        motion.footing = motion.footing.at_most(footing::AIRBORNE);
        self.table.groups[slot / SHARD].pawns.set(slot, is_pawn);
        self.set_separation(slot, true);
        self.wake(slot);
    }

    /// Sets whether a body that is meant to collide does.
    pub fn set_separation(&mut self, slot: usize, is_on: bool) {
        let collides =
            is_on && self.table.profile(slot).body.collides && !self.table.is_carried(slot);
        if self.table.groups[slot / SHARD].colliders.contains(slot) != collides {
            self.table.groups[slot / SHARD].colliders.set(slot, collides);
            self.wake(slot);
        }
    }

    #[inline]
    pub fn wake(&mut self, slot: usize) {
        self.table.groups[slot / SHARD].awake.insert(slot);
    }

    /// Wakes the bodies that reach into a box, where the ground has changed.
    pub fn wake_within(&mut self, low: V2, high: V2) {
        let Table { places, groups, .. } = &mut self.table;
        for (groups, places) in groups.iter_mut().zip(places.chunks(SHARD)) {
            for slot in (groups.bodies - groups.awake).iter() {
                let [x, y, _, radius] = places[slot];
                let is_near = x + radius >= low.x
                    && x - radius <= high.x
                    && y + radius >= low.y
                    && y - radius <= high.y;
                groups.awake.set(slot, is_near);
            }
        }
    }
}
