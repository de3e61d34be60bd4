//! Adding, removing and changing single units between the stages of a tick.

use glam::Vec3;

use super::index::Index;
use super::physics::{Context, Physics};
use super::table::{FootingCode, Intent, Units};
use crate::lanes::{Lanes, V2};
use crate::model::limits::{BODY_SPEED, ENTITIES};
use crate::model::{Alliances, Body, Drive, Error, Footing, Result, Unit};
use crate::space::Targets;
use crate::store::SHARD;

const FULL: Error = Error::Full { what: "units", limit: ENTITIES };

impl Units {
    /// Refuses a number of spawns for which there are no slots.
    pub fn check_room(&self, count: usize) -> Result<()> {
        let fits =
            count <= ENTITIES - self.intents.len() || count <= ENTITIES - self.table.slots.taken();
        if fits { Ok(()) } else { Err(FULL) }
    }

    /// Adds a checked unit, with no controller yet, and gives its slot.
    pub fn spawn(&mut self, unit: &Unit, context: &Context, index: &mut Index) -> Result<usize> {
        let (slot, _) = self.table.slots.claim(ENTITIES).ok_or(FULL)?;
        self.insert(slot, unit);
        self.set_position(slot, unit.position, context, index);
        self.set_velocity(slot, unit.velocity, context);
        let table = &mut self.table;
        if let Some(hover) = unit.hover.filter(|_| !table.is_body(slot)) {
            let ground = context.terrain.map(|terrain| terrain.height_at(unit.position.truncate()));
            table.positions[slot][2] = ground.unwrap_or(0.0) + hover;
        }
        if let Some(altitude) = unit.altitude {
            let ground =
                context.terrain.map_or(0.0, |terrain| terrain.height_at(unit.position.truncate()));
            table.positions[slot][2] =
                ground.at_least(context.water_level()) + altitude + table.profile(slot).hover();
            table.motions[slot].footing = FootingCode::of(Footing::Airborne);
        }
        table.groups[slot / SHARD].skaters.set(slot, table.motions[slot].footing.is(Footing::Ice));
        table.targets.introduce(slot, table.positions[slot]);
        Ok(slot)
    }

    pub fn remove(&mut self, slot: usize) {
        let table = &mut self.table;
        table.slots.release(slot);
        table.profiles.release(table.motions[slot].profile);
        table.positions[slot] = Targets::row(table.position(slot).into(), None);
        table.groups[slot / SHARD].remove(slot);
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
        position.write_to_slice(&mut self.table.positions[slot]);
        if self.table.is_body(slot) {
            self.table.unseat(slot);
            self.table.edit_body(slot, &context.without_decks(), 0.0, |body| {
                body.position = context.physics.confine(body.position, body.radius);
                body.step = V2::zero();
                if body.footing.is(Footing::Airborne) {
                    body.footing = FootingCode::of(Footing::Ground);
                }
            });
        }
        index.displace(slot, &self.table);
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
        let ride = self.table.platform(slot).map(|_| self.table.rides[slot]);
        let stood_on = ride.filter(|_| self.table.motions[slot].footing.is_supported());
        self.table.edit_body(slot, context, 0.0, |body| {
            body.slide = context.physics.slide_for(velocity.truncate().into());
            if body.footing.is(Footing::Airborne)
                || (velocity.z > 0.0 && !body.footing.is(Footing::Flying))
            {
                body.footing = FootingCode::of(Footing::Airborne);
                body.slide = context.physics.momentum_for(velocity.truncate().into());
                body.rise = velocity.z.within(-BODY_SPEED, BODY_SPEED);
            }
        });
        // A rider's velocity is given relative to its deck.
        let travel = stood_on.and_then(|ride| Some(ride.travel(&ride.deck(context)?)));
        let motion = &mut self.table.motions[slot];
        if let Some(travel) = travel.filter(|_| motion.footing.is(Footing::Airborne)) {
            motion.throw(travel * context.physics.tick_rate, context.physics);
        }
    }

    /// Adds to the slide of a body that is on ice. The push is in cells a second for a mass of 1.
    pub fn push(&mut self, slot: usize, push: V2, physics: &Physics) {
        if self.table.motions[slot].footing.is(Footing::Ice) {
            let gain = (push * self.table.motions[slot].inverse_mass).capped(BODY_SPEED);
            let V2 { x, y } = physics.slide_for(self.table.slide(slot, physics) + gain);
            self.table.motions[slot].slide = [x, y];
            self.wake(slot);
        }
    }

    /// Amends where the latest tick left a body.
    pub fn correct(&mut self, slot: usize, to: V2, context: &Context, index: &mut Index) {
        let to = context.physics.confine(to, self.table.radius(slot));
        self.table.shift(slot, to, context);
        self.table.unseat(slot);
        self.table.groups[slot / SHARD].lagging.insert(slot);
        self.wake(slot);
        index.displace(slot, &self.table);
    }

    /// Makes a body a pawn or ceases to. Either way it stops what it was doing.
    pub fn set_pawn(&mut self, slot: usize, is_pawn: bool) {
        self.intents[slot] = Intent::standing(self.intents[slot].yaw);
        (self.helms[slot], self.table.conducts[slot]) = Default::default();
        let motion = &mut self.table.motions[slot];
        motion.footing = motion.footing.unpowered();
        self.table.groups[slot / SHARD].pawns.set(slot, is_pawn);
        self.set_separation(slot, true);
        self.wake(slot);
    }

    /// Gives a body other constants. Its mass stays.
    pub fn set_body(&mut self, slot: usize, body: Body) {
        let table = &mut self.table;
        let (hover, old) = (table.profile(slot).hover_height(), table.motions[slot].profile);
        table.motions[slot].profile = table.profiles.acquire(hover, Some(body));
        table.profiles.release(old);
        if body.fly_speed == 0.0 {
            self.intents[slot].fly(0.0);
        }
        self.wake(slot);
    }

    /// Has a pawn that was spawned in the air fly on.
    pub fn start_flying(&mut self, slot: usize, altitude: f32) {
        if self.intents[slot].fly(altitude) {
            self.table.motions[slot].footing = FootingCode::of(Footing::Flying);
        }
    }

    pub fn set_team(&mut self, slot: usize, team: Option<u8>) {
        self.table.teams[slot] = self.table.alliances.team(team);
    }

    pub fn set_alliances(&mut self, alliances: Alliances) {
        self.table.alliances = alliances;
        self.table.teams.iter_mut().for_each(|team| *team = alliances.team(team.number()));
    }

    /// Whether a unit is free to turn on the spot.
    #[inline]
    pub fn is_standing(&self, slot: usize) -> bool {
        let (intent, body) = (&self.intents[slot], &self.table.profile(slot).body);
        intent.speed == 0.0
            && !intent.has_goal()
            && !(intent.flies() && body.drive == Drive::Winged)
    }

    /// Turns a unit that is standing, as a part of the latest tick.
    pub fn set_yaw(&mut self, slot: usize, yaw: f32) {
        let intent = &mut self.intents[slot];
        (intent.yaw, intent.aim) = (yaw, [0.0; 2]);
        // Only a pawn's motion brings its earlier yaw up to date.
        if self.table.groups[slot / SHARD].pawns.contains(slot) {
            self.wake(slot);
        } else {
            intent.yaw_before = yaw;
        }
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

    /// Of some units, keeps and wakes the bodies that reach into a box, where the ground has changed.
    pub fn wake_within(&mut self, slots: &mut Vec<u32>, low: V2, high: V2) {
        slots.retain(|&slot| {
            let [x, y, _, radius] = self.table.positions[slot as usize];
            let is_near = x + radius >= low.x
                && x - radius <= high.x
                && y + radius >= low.y
                && y - radius <= high.y;
            is_near && self.table.is_body(slot as usize)
        });
        slots.iter().for_each(|&slot| self.wake(slot as usize));
    }
}
