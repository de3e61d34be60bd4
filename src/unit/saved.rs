//! Units in a save.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::table::{
    Conduct, FootingCode, Groups, Helm, Intent, Motion, PositionRow, Refuge, Ride, Table, Units,
};
use crate::model::limits::{
    BODY_SPEED, COORDINATE, ENTITIES, FAR_OFF, MAGNITUDE, check_number, check_vector,
};
use crate::model::{
    Alliances, Body, Footing, Handle, PlatformId, Result, Team, Unit, UnitId, ensure, in_record,
    malformed,
};
use crate::space::{SavedExtraTarget, Targets};
use crate::store::{SHARD, SavedSlots, SlotSet, Slots};

/// A sphere that goes further in a tick than the world is wide can bounce to far outside it.
const OUTERMOST: f32 = 4.0 * MAGNITUDE;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedUnits {
    /// Each once, in the order of their first use.
    builds: Vec<Build>,
    units: SavedSlots<SavedUnit>,
    /// The units whose slots wait to be recycled, in order: missiles still see where they were.
    remains: Vec<Remains>,
    #[serde(rename = "guests")]
    extras: SavedSlots<SavedExtraTarget>,
    #[serde(default)]
    refuges: Vec<(UnitId, Refuge)>,
    #[serde(default)]
    alliances: Alliances,
}

/// What units of one sort share. A sphere has the default body, and the mass is each unit's own.
#[derive(Serialize, Deserialize)]
struct Build {
    hover: Option<f32>,
    body: Body,
}

/// Its rows in the target table as the latest tick began and ended, unless they are its own row now.
type Sightings = [Option<PositionRow>; 2];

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
    #[serde(default)]
    helm: Helm,
    #[serde(default)]
    conduct: Conduct,
    /// Its platform, and where it is on the deck.
    ride: Option<(PlatformId, Vec2)>,
    /// As in [`Groups`].
    collides: bool,
    awake: bool,
    placed: bool,
    #[serde(default)]
    pinned: bool,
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

impl SavedUnits {
    /// Format 1 has remains for the free slots too, which nothing reads.
    pub fn migrate_from_format_1(&mut self) {
        let SavedSlots { released, free, .. } = &self.units;
        if self.remains.len() == released.len() + free.len() {
            let mut vacant: Vec<_> = released.iter().map(|id| (id.slot(), true)).collect();
            vacant.extend(free.iter().map(|id| (id.slot(), false)));
            vacant.sort_unstable();
            let mut vacant = vacant.into_iter();
            self.remains.retain(|_| vacant.next().is_some_and(|(_, is_released)| is_released));
        }
    }
}

impl Units {
    pub fn save(&self) -> SavedUnits {
        let table = &self.table;
        let (mut builds, mut indices) = (Vec::new(), HashMap::new());
        let units = table.slots.save(|id| {
            let build = *indices.entry(table.motions[id.slot()].profile).or_insert_with(|| {
                let profile = table.profile(id.slot());
                builds.push(Build { hover: profile.hover_height(), body: profile.body.mass(1.0) });
                builds.len() - 1
            });
            self.save_unit(id, build)
        });
        let remains = table.slots.released().map(|slot| Remains {
            position: table.position(slot),
            awake: table.groups[slot / SHARD].awake.contains(slot),
            sightings: table.sightings(slot),
        });
        SavedUnits {
            builds,
            units,
            remains: remains.collect(),
            extras: table.targets.save_extras(),
            refuges: self.refuges.iter().map(|(&unit, &refuge)| (unit, refuge)).collect(),
            alliances: table.alliances,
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
            colliders, awake, placed, pinned, carried, skaters, struck,
        } = &table.groups[slot / SHARD];
        SavedUnit {
            id: UnitId(id),
            position: table.position(slot),
            radius: table.radius(slot),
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
            helm: self.helms[slot],
            conduct: table.conducts[slot],
            ride: table.platform(slot).map(|platform| (platform, table.rides[slot].local.into())),
            collides: colliders.contains(slot),
            awake: awake.contains(slot),
            placed: placed.contains(slot),
            pinned: pinned.contains(slot),
            carried: carried.contains(slot),
            skates: skaters.contains(slot),
            struck: struck.contains(slot),
            sightings: table.sightings(slot),
        }
    }

    /// None of them is a pawn yet.
    pub fn load(saved: &SavedUnits) -> Result<Self> {
        let SavedUnits {
            builds,
            units: SavedSlots { live, released, .. },
            remains,
            extras,
            refuges,
            alliances,
        } = saved;
        ensure(alliances.is_sound(), "its alliances do not add up")?;
        let slots = in_record("units", Slots::load(&saved.units, ENTITIES, |unit| unit.id.0))?;
        let used = slots.in_use();
        ensure(remains.len() == released.len(), "the removed units do not add up")?;
        for Build { hover, body } in builds {
            in_record(
                "a build",
                Unit { hover: *hover, ..Unit::at(Vec3::ZERO).body(*body) }.check(),
            )?;
        }
        let mut units = Self::default();
        (units.table.slots, units.table.alliances) = (slots, *alliances);
        for &(unit, refuge) in refuges {
            let check = |point: Vec2| check_vector("a refuge", point.extend(0.0), OUTERMOST);
            check(refuge.from).and(check(refuge.to))?;
            units.refuges.insert(unit, refuge);
        }
        let (mut live, mut remains) = (live.iter().peekable(), remains.iter());
        let mut rows = Vec::with_capacity(used);
        for slot in 0..used {
            if let Some(unit) = live.next_if(|unit| unit.id.0.slot() == slot) {
                let loaded = unit.check().and_then(|()| units.load_unit(unit, builds));
                let seen = loaded.and_then(|()| units.table.rows_of(slot, unit.sightings));
                rows.push(in_record(format_args!("unit {}", unit.id), seen)?);
                continue;
            }
            units.extend_to(slot + 1);
            let record = units.table.slots.is_taken(slot).then(|| remains.next()).flatten();
            let Some(&Remains { position, awake, sightings }) = record else {
                rows.push([units.table.positions[slot]; 2]);
                continue;
            };
            units.table.positions[slot] = Targets::row(position.into(), None);
            // One that is still shown as being there must be published as gone.
            ensure(awake || sightings[1].is_none(), "a removed unit is still a target")?;
            units.table.groups[slot / SHARD].awake.set(slot, awake);
            rows.push(in_record("a removed unit", units.table.rows_of(slot, sightings))?);
        }
        // Having every row of the target table published again is always right.
        units.table.groups.iter_mut().for_each(|groups| groups.lagging = SlotSet::ALL);
        units.table.targets = Targets::load(extras, &rows)?;
        Ok(units)
    }

    fn load_unit(&mut self, unit: &SavedUnit, builds: &[Build]) -> Result<()> {
        let &SavedUnit {
            inverse_mass, rise, speed, within, yaw, yaw_before, lift, concession, ..
        } = unit;
        let &SavedUnit { radius, health, team, tag, .. } = unit;
        let &Build { hover, body } =
            builds.get(unit.build).ok_or_else(|| malformed("its build is missing"))?;
        let (slot, body) = (unit.id.0.slot(), (inverse_mass > 0.0).then_some(body));
        self.insert(
            slot,
            &Unit { radius, health, team, tag, hover, body, ..Unit::at(unit.position) },
        );
        let table = &mut self.table;
        let (slide, step, footing) =
            (unit.slide.into(), unit.step.into(), FootingCode::of(unit.footing));
        let profile = table.motions[slot].profile;
        table.motions[slot] = Motion { slide, step, rise, inverse_mass, footing, profile };
        self.intents[slot] =
            Intent { aim: unit.aim.into(), speed, within, yaw, yaw_before, lift, concession };
        (self.helms[slot], table.conducts[slot]) = (unit.helm, unit.conduct);
        if let Some((platform, local)) = unit.ride {
            table.rides.resize(table.positions.len(), Ride::default());
            table.rides[slot] = Ride { platform: Some(platform), local: local.into() };
        }
        let groups = &mut table.groups[slot / SHARD];
        for (group, is_member) in [
            (&mut groups.riders, unit.ride.is_some()),
            (&mut groups.colliders, unit.collides),
            (&mut groups.awake, unit.awake),
            (&mut groups.placed, unit.placed),
            (&mut groups.pinned, unit.pinned),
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
            |row: &PositionRow| row.map(f32::to_bits) != self.positions[slot].map(f32::to_bits);
        self.targets.moves().map(|rows| Some(rows[slot]).filter(is_elsewhere))
    }

    /// Checks the slot's own row too.
    fn rows_of(&self, slot: usize, sightings: Sightings) -> Result<[PositionRow; 2]> {
        let rows = sightings.map(|row| row.unwrap_or(self.positions[slot]));
        for row in rows.into_iter().chain([self.positions[slot]]) {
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
            check_vector("its step, its aim or its position on a deck", vector.extend(0.0), FAR_OFF)
        })?;
        check_number("its radius", self.radius, 0.0, COORDINATE)?;
        check_number("its speed", self.speed, 0.0, BODY_SPEED)?;
        check_number("its distance to stop at", self.within, Intent::ARRIVED, OUTERMOST)?;
        check_vector("its yaw", Vec3::new(self.yaw, self.yaw_before, 0.0), 1.0)?;
        check_number("its lift", self.lift, -BODY_SPEED, COORDINATE)?;
        check_number("its concession", self.concession, 0.0, FAR_OFF)?;
        let Helm { swerve, velocity, beyond, .. } = self.helm;
        check_vector("its swerve", Vec2::from(swerve).extend(0.0), 1.0)?;
        check_vector("its drive's velocity", Vec2::from(velocity).extend(0.0), 2.0 * BODY_SPEED)?;
        check_number("its room to stop in", beyond, 0.0, FAR_OFF)?;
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
