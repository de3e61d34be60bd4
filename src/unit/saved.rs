//! Units in a save.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::profile::NO_HOVER;
use super::riding::Ride;
use super::rows::{Groups, Intent, Motion, Place, footing};
use super::{Table, Units};
use crate::model::limits::{
    BODY_SPEED, COORDINATE, ENTITIES, FAR_OFF, MAGNITUDE, check_number, check_vector,
};
use crate::model::{
    Body, Footing, Handle, PlatformId, Result, Team, Unit, UnitId, ensure, in_record, malformed,
};
use crate::space::{SavedGuest, Targets};
use crate::store::{SHARD, SavedSlots, SlotSet, Slots};

/// A sphere that goes further in a tick than the world is wide can bounce to far outside it.
const OUTERMOST: f32 = 4.0 * MAGNITUDE;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedUnits {
    /// Each once, in the order of their first use.
    builds: Vec<Build>,
    units: SavedSlots<SavedUnit>,
    /// In slot order. Missiles still see where a removed unit was.
    remains: Vec<Remains>,
    #[serde(rename = "guests")]
    extras: SavedSlots<SavedGuest>,
}

/// What units of one sort share. A sphere has the default body, and the mass is each unit's own.
#[derive(Serialize, Deserialize)]
struct Build {
    hover: Option<f32>,
    body: Body,
}

/// Its rows in the target table as the latest tick began and ended, unless they are its place now.
type Sightings = [Option<Place>; 2];

#[derive(Serialize, Deserialize)]
struct SavedUnit {
    id: UnitId,
    position: Vec3,
    radius: f32,
    health: Option<f32>,
    team: Option<u8>,
    tag: u64,
    build: usize,
    /// From here on, as in [`Motion`]. It is 0 for a sphere.
    inverse_mass: f32,
    slide: Vec2,
    step: Vec2,
    rise: f32,
    footing: Footing,
    /// As in [`Intent`].
    aim: Vec2,
    speed: f32,
    within: f32,
    yaw: f32,
    yaw_before: f32,
    lift: f32,
    concession: f32,
    /// Its platform, and where it is on the deck.
    ride: Option<(PlatformId, Vec2)>,
    /// As in [`Groups`].
    collides: bool,
    awake: bool,
    placed: bool,
    carried: bool,
    skates: bool,
    struck: bool,
    sightings: Sightings,
}

#[derive(Serialize, Deserialize)]
struct Remains {
    position: Vec3,
    awake: bool,
    sightings: Sightings,
}

impl Units {
    pub fn save(&self) -> SavedUnits {
        let table = &self.table;
        let (mut builds, mut indices) = (Vec::new(), HashMap::new());
        let units = table.slots.save(|id| {
            let build = *indices.entry(table.motions[id.slot()].profile).or_insert_with(|| {
                let profile = table.profile(id.slot());
                let hover = Some(profile.limits[2]).filter(|&hover| hover != NO_HOVER);
                builds.push(Build { hover, body: profile.body.mass(1.0) });
                builds.len() - 1
            });
            self.save_unit(id, build)
        });
        let vacant = (0..table.places.len()).filter(|&slot| !table.slots.is_live(slot));
        let remains = vacant.map(|slot| Remains {
            position: table.position(slot),
            awake: table.groups[slot / SHARD].awake.contains(slot),
            sightings: table.sightings(slot),
        });
        SavedUnits {
            builds,
            units,
            remains: remains.collect(),
            extras: table.targets.save_extras(),
        }
    }

    fn save_unit(&self, id: Handle, build: usize) -> SavedUnit {
        let (table, slot) = (&self.table, id.slot());
        let Motion { slide, step, rise, inverse_mass, footing: _, profile: _ } =
            table.motions[slot];
        let Intent { aim, speed, within, yaw, yaw_before, lift, concession } = self.intents[slot];
        #[rustfmt::skip]
        let Groups {
            spheres: _, bodies: _, pawns: _, riders: _, lagging: _,
            colliders, awake, placed, carried, skaters, struck,
        } = &table.groups[slot / SHARD];
        SavedUnit {
            id: UnitId(id),
            position: table.position(slot),
            radius: table.places[slot][3],
            health: table.health(slot),
            team: table.teams[slot].number(),
            tag: table.tags[slot],
            build,
            inverse_mass,
            slide: slide.into(),
            step: step.into(),
            rise,
            footing: table.footing(slot),
            aim: aim.into(),
            speed,
            within,
            yaw,
            yaw_before,
            lift,
            concession,
            ride: table.platform(slot).map(|platform| (platform, table.rides[slot].local.into())),
            collides: colliders.contains(slot),
            awake: awake.contains(slot),
            placed: placed.contains(slot),
            carried: carried.contains(slot),
            skates: skaters.contains(slot),
            struck: struck.contains(slot),
            sightings: table.sightings(slot),
        }
    }

    /// None of them is a pawn yet.
    pub fn load(saved: &SavedUnits) -> Result<Self> {
        let SavedUnits { builds, units: roll, remains, extras } = saved;
        let slots = in_record("units", Slots::load(roll, ENTITIES, |unit| unit.id.0))?;
        let used = roll.slots_used();
        ensure(remains.len() == used - roll.live.len(), "the removed units do not add up")?;
        for Build { hover, body } in builds {
            in_record(
                "a build",
                Unit { hover: *hover, ..Unit::at(Vec3::ZERO).body(*body) }.check(),
            )?;
        }
        // Having every row of the target table published again is always right.
        let groups = Groups { lagging: SlotSet([u64::MAX; _]), ..Groups::default() };
        let table = Table {
            slots,
            places: vec![Place::default(); used],
            motions: vec![Motion::default(); used],
            tags: vec![0; used],
            teams: vec![Team::NEUTRAL; used],
            healths: vec![f32::INFINITY; used],
            rides: Vec::new(),
            groups: vec![groups; used.div_ceil(SHARD)],
            profiles: Default::default(),
            targets: Targets::default(),
        };
        let mut units = Self { table, intents: vec![Intent::standing(0.0); used] };
        let (mut live, mut remains, mut rows) =
            (roll.live.iter().peekable(), remains.iter(), Vec::with_capacity(used));
        for slot in 0..used {
            if let Some(unit) = live.next_if(|unit| unit.id.0.slot() == slot) {
                let loaded = unit.check().and_then(|()| units.load_unit(unit, builds));
                let seen = loaded.and_then(|()| units.table.rows_of(slot, unit.sightings));
                rows.push(in_record(format_args!("unit {}", unit.id), seen)?);
            } else if let Some(&Remains { position, awake, sightings }) = remains.next() {
                units.table.places[slot] = Targets::row(position.into(), None);
                // One that is still shown as being there must be published as gone.
                ensure(awake || sightings[1].is_none(), "a removed unit is still a target")?;
                units.table.groups[slot / SHARD].awake.set(slot, awake);
                rows.push(in_record("a removed unit", units.table.rows_of(slot, sightings))?);
            }
        }
        units.table.targets = Targets::load(extras, &rows)?;
        Ok(units)
    }

    fn load_unit(&mut self, unit: &SavedUnit, builds: &[Build]) -> Result<()> {
        let &SavedUnit {
            inverse_mass, rise, speed, within, yaw, yaw_before, lift, concession, ..
        } = unit;
        let (table, slot, is_body) = (&mut self.table, unit.id.0.slot(), inverse_mass > 0.0);
        let &Build { hover, body } =
            builds.get(unit.build).ok_or_else(|| malformed("its build is missing"))?;
        let profile = table
            .profiles
            .acquire(&Unit { hover, ..Unit::at(Vec3::ZERO) }, is_body.then_some(body));
        let (slide, step, footing) =
            (unit.slide.into(), unit.step.into(), footing::encode(unit.footing));
        table.places[slot] = Targets::row(unit.position.into(), Some(unit.radius));
        table.motions[slot] = Motion { slide, step, rise, inverse_mass, footing, profile };
        table.tags[slot] = unit.tag;
        table.teams[slot] = Team::new(unit.team);
        table.healths[slot] = unit.health.unwrap_or(f32::INFINITY);
        self.intents[slot] =
            Intent { aim: unit.aim.into(), speed, within, yaw, yaw_before, lift, concession };
        if let Some((platform, local)) = unit.ride {
            table.rides.resize(table.places.len(), Ride::default());
            table.rides[slot] = Ride { platform: Some(platform), local: local.into() };
        }
        let groups = &mut table.groups[slot / SHARD];
        for (group, is_member) in [
            (&mut groups.spheres, !is_body),
            (&mut groups.bodies, is_body),
            (&mut groups.riders, unit.ride.is_some()),
            (&mut groups.colliders, unit.collides),
            (&mut groups.awake, unit.awake),
            (&mut groups.placed, unit.placed),
            (&mut groups.carried, unit.carried),
            (&mut groups.skaters, unit.skates),
            (&mut groups.struck, unit.struck),
        ] {
            group.set(slot, is_member);
        }
        Ok(())
    }
}

impl Table {
    fn sightings(&self, slot: usize) -> Sightings {
        let is_elsewhere =
            |row: &Place| row.map(f32::to_bits) != self.places[slot].map(f32::to_bits);
        self.targets.moves().map(|rows| Some(rows[slot]).filter(is_elsewhere))
    }

    /// Checks the slot's place too.
    fn rows_of(&self, slot: usize, sightings: Sightings) -> Result<[Place; 2]> {
        let rows = sightings.map(|row| row.unwrap_or(self.places[slot]));
        for row in rows.into_iter().chain([self.places[slot]]) {
            Targets::check_row(row)?;
            check_vector("its position", Vec3::new(row[0], row[1], 0.0), OUTERMOST)?;
        }
        Ok(rows)
    }
}

impl SavedUnit {
    fn check(&self) -> Result<()> {
        Team::check(self.team)?;
        Unit::check_health(self.health)?;
        let local = self.ride.map_or(Vec2::ZERO, |(_, local)| local);
        check_vector("its slide", self.slide.extend(self.rise), FAR_OFF)?;
        [self.step, self.aim, local].into_iter().try_for_each(|vector| {
            check_vector("its step, its aim or its place on a deck", vector.extend(0.0), FAR_OFF)
        })?;
        check_number("its radius", self.radius, 0.0, COORDINATE)?;
        check_number("its speed", self.speed, 0.0, BODY_SPEED)?;
        check_number("its distance to stop at", self.within, Intent::ARRIVED, OUTERMOST)?;
        check_vector("its yaw", Vec3::new(self.yaw, self.yaw_before, 0.0), 1.0)?;
        check_number("its lift", self.lift, -BODY_SPEED, COORDINATE)?;
        check_number("its concession", self.concession, 0.0, FAR_OFF)?;
        if self.inverse_mass == 0.0 {
            let is_physical = self.collides
                || self.skates
                || self.ride.is_some()
                || self.footing != Footing::Flying;
            return ensure(!is_physical, "it is a sphere that acts as a body");
        }
        // A body's mass is from a thousandth to a billion, give or take the rounding.
        check_number("its inverse mass", self.inverse_mass, 0.9e-9, 1.1e3)
    }
}
