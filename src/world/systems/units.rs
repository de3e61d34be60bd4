//! Adding, moving, finding and reading units.

use std::cell::Cell;

use glam::{Vec2, Vec3};

use crate::lanes::{Backend, Lanes, V2, V3, wrap};
use crate::model::limits::{
    COORDINATE, MAGNITUDE, WEAPONS, check_number, check_point, check_vector,
};
use crate::model::{
    Body, ControllerId, Error, Result, Speeds, Unit, UnitEvent, UnitId, UnitPose, UnitStatus,
};
use crate::store::SHARD;
use crate::unit::{Context, Index, QueryScratch, Table, Units};
use crate::world::change::{Batch, Change, of};
use crate::world::engine::Engine;
use crate::world::entry::World;
use crate::world::state::State;

impl World {
    /// Adds a unit.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, its controller or a weapon is not this world's, it is a building
    /// and the world has no terrain, or the world is full.
    pub fn spawn(&mut self, unit: Unit) -> Result<UnitId> {
        self.submit(of::Spawn { unit: &unit })
    }

    /// Adds all of the units and appends their ids to `ids`, or adds none.
    ///
    /// # Errors
    ///
    /// As for [`Self::spawn`].
    pub fn spawn_all(&mut self, units: &[Unit], ids: &mut Vec<UnitId>) -> Result<()> {
        self.submit_all(units.iter().map(|unit| of::Spawn { unit }), |id| ids.push(id))
    }

    /// Removes a unit. Missiles that were fired at it do as their [munitions](crate::WhenLost) say.
    ///
    /// # Errors
    ///
    /// If it does not exist.
    pub fn remove_unit(&mut self, unit: UnitId) -> Result<()> {
        self.remove_units(&[unit])
    }

    /// Removes all of the units, or none. One that is listed twice is removed once.
    ///
    /// # Errors
    ///
    /// If one does not exist.
    pub fn remove_units(&mut self, units: &[UnitId]) -> Result<()> {
        self.submit_all(units.iter().map(|unit| of::RemoveUnit { unit }), drop)
    }

    /// Puts a unit somewhere else. Missiles see it sweep there, in a line, during the next tick.
    /// A body that is near or below the ground is put on it, and one that is higher falls.
    ///
    /// # Errors
    ///
    /// If it does not exist, or the position is not within 65,536 cells.
    pub fn move_unit(&mut self, unit: UnitId, position: Vec3) -> Result<()> {
        self.move_units(&[(unit, position)])
    }

    /// Moves all of the units, or none. A host that owns its units calls this before each tick.
    ///
    /// # Errors
    ///
    /// As for [`Self::move_unit`].
    pub fn move_units(&mut self, moves: &[(UnitId, Vec3)]) -> Result<()> {
        self.submit_all(moves.iter().map(|(unit, position)| of::MoveUnit { unit, position }), drop)
    }

    /// Sets a sphere's drift or a body's slide, as [`Unit::velocity`](Unit#structfield.velocity) does.
    ///
    /// # Errors
    ///
    /// If it does not exist, or the velocity is not within a million cells a second.
    pub fn set_velocity(&mut self, unit: UnitId, velocity: Vec3) -> Result<()> {
        self.set_velocities(&[(unit, velocity)])
    }

    /// Sets the velocity of all of the units, or of none.
    ///
    /// # Errors
    ///
    /// As for [`Self::set_velocity`].
    pub fn set_velocities(&mut self, velocities: &[(UnitId, Vec3)]) -> Result<()> {
        self.submit_all(
            velocities.iter().map(|(unit, velocity)| of::SetVelocity { unit, velocity }),
            drop,
        )
    }

    /// Changes some of a body's speeds, as a slowing spell or an upgrade does. A pawn keeps its order.
    ///
    /// # Errors
    ///
    /// If it does not exist or has no body, or a number is out of the range that a [`Body`] allows.
    pub fn set_speeds(&mut self, unit: UnitId, speeds: Speeds) -> Result<()> {
        self.submit(of::SetSpeeds { unit: &unit, speeds: &speeds })
    }

    /// A unit's body, if it exists and has one.
    pub fn body(&self, unit: UnitId) -> Option<Body> {
        let table = &self.peek().state.units.table;
        let slot = table.find(unit).filter(|&slot| table.is_body(slot))?;
        Some(table.profile(slot).body.mass(table.mass(slot)))
    }

    /// How many units there are.
    pub fn unit_count(&self) -> usize {
        self.peek().state.units.len()
    }

    /// A unit as it is now, or `None` if it was removed.
    #[inline]
    pub fn unit(&self, id: UnitId) -> Option<UnitStatus> {
        self.read(|engine| engine.state.units.table.find(id).map(|slot| engine.unit_status(slot)))
    }

    /// Whether a unit has been added and not removed.
    #[inline(always)]
    pub fn has_unit(&self, id: UnitId) -> bool {
        self.peek().state.units.table.find(id).is_some()
    }

    /// Where a unit is, or `None` if it was removed. It touches less memory than [`Self::unit`].
    #[inline(always)]
    pub fn position(&self, id: UnitId) -> Option<Vec3> {
        let table = &self.peek().state.units.table;
        table.find(id).map(|slot| table.position(slot))
    }

    /// Replaces the contents of `out` with every unit, in id order.
    pub fn read_units(&self, out: &mut Vec<UnitStatus>) {
        self.read(|engine| {
            out.clear();
            out.extend(engine.state.units.table.slots.iter().map(|slot| engine.unit_status(slot)));
        })
    }

    /// Replaces the contents of `out` with the units to draw, in id order, at a fraction of the way
    /// through the latest tick. The fraction is clamped from 0 to 1.
    pub fn read_unit_poses(&self, fraction: f32, out: &mut Vec<UnitPose>) {
        self.read(|engine| {
            let (Units { table, intents, .. }, fraction) =
                (&engine.state.units, fraction.within(0.0, 1.0));
            out.clear();
            out.extend(table.slots.iter().map(|slot| {
                let (intent, now) = (&intents[slot], V3::from(table.position(slot)));
                let yaw = intent.yaw - wrap(intent.yaw - intent.yaw_before) * (1.0 - fraction);
                UnitPose {
                    id: table.id(slot),
                    position: now.lerp(table.position_before(slot), 1.0 - fraction).into(),
                    yaw: wrap(yaw + table.profile(slot).body.yaw_offset / 360.0) * 360.0,
                    bank: engine.state.units.bank(slot, &engine.state.rules.physics),
                    turrets: engine.state.combat.arms.turrets(slot, fraction),
                    tag: table.tags[slot],
                }
            }));
        })
    }

    /// The latest tick's events of units: those from before its motion, those of footing, and those
    /// from after it, each in id order, then deaths in the order of time, then shots, and then the deaths that those caused at once. Any that orders gave rise to since the tick before come first.
    pub fn unit_events(&self) -> &[UnitEvent] {
        &self.peek().scratch.unit_events
    }

    /// Replaces the contents of `out` with the units whose centres are within `range` cells of a
    /// point in the ground plane, in id order.
    ///
    /// # Errors
    ///
    /// If the point is not within 65,536 cells, or the range is negative or NaN.
    pub fn units_within(&self, centre: Vec2, range: f32, out: &mut Vec<UnitId>) -> Result<()> {
        self.read(|engine| engine.find_units(centre, range, Index::within, out))
    }

    /// As [`Self::units_within`], for the units of which any part is within the range.
    ///
    /// # Errors
    ///
    /// As for [`Self::units_within`].
    pub fn units_touching(&self, centre: Vec2, range: f32, out: &mut Vec<UnitId>) -> Result<()> {
        self.read(|engine| engine.find_units(centre, range, Index::touching, out))
    }

    /// The unit whose centre is nearest to a point in the ground plane, of those that are within
    /// `range` cells and are `wanted`. The lower id wins a tie. The range may be infinite.
    ///
    /// # Errors
    ///
    /// As for [`Self::units_within`].
    pub fn nearest_unit(
        &self,
        centre: Vec2,
        range: f32,
        mut wanted: impl FnMut(UnitId) -> bool,
    ) -> Result<Option<UnitId>> {
        self.read(|engine| {
            let table = &engine.state.units.table;
            let (area, index) =
                ((centre.into(), check_query(centre, range)?), &engine.scratch.units.index);
            let is_wanted = &mut |slot| wanted(table.id(slot));
            let nearest = with_query_scratch(|scratch| {
                index.nearest(table, area, engine.settings.backend, scratch, is_wanted)
            });
            Ok(nearest.map(|slot| table.id(slot)))
        })
    }
}

impl Change for of::Spawn<'_> {
    type Made = UnitId;

    fn check(self, engine: &Engine) -> Result<()> {
        self.unit.check()?;
        self.unit
            .all_weapons()
            .try_for_each(|weapon| engine.state.combat.definitions.check_weapon(Some(weapon)))?;
        engine.site(self.unit)?;
        self.unit.controller.map_or(Ok(()), |kind| engine.state.rules.registry.check(kind))
    }

    fn make(self, engine: &mut Engine) -> Result<UnitId> {
        let site = engine.site(self.unit)?;
        let unit = site.as_ref().map_or(self.unit, |(unit, _)| unit);
        let slot = engine.with_units(|units, context, index| units.spawn(unit, context, index))?;
        let (id, team) = (engine.state.units.table.id(slot), engine.state.units.table.teams[slot]);
        let solid = site.as_ref().map(|&(_, solid)| engine.raise(id, solid)).transpose()?;
        engine.state.combat.add(id, unit, team, solid);
        unit.controller.into_iter().for_each(|kind| engine.attach(slot, kind));
        unit.altitude
            .into_iter()
            .for_each(|altitude| engine.state.units.start_flying(slot, altitude));
        Ok(id)
    }

    fn check_batch(batch: impl Batch<Self>, engine: &Engine) -> Result<()> {
        engine.state.units.check_room(batch.len())?;
        engine
            .state
            .scenery
            .solids
            .check_room(batch.filter(|it| it.unit.footprint.is_some()).count())
    }
}

impl Change for of::RemoveUnit<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine.check_unit_exists(*self.unit)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.retire(self.unit.0.slot());
        Ok(())
    }

    fn is_redundant(self, engine: &Engine) -> bool {
        self.check(engine).is_err()
    }
}

impl Change for of::MoveUnit<'_> {
    type Made = ();

    #[inline]
    fn check(self, engine: &Engine) -> Result<()> {
        engine.check_unit_exists(*self.unit)?;
        check_vector("a unit's position", *self.position, COORDINATE)?;
        engine.new_site(self.unit.0.slot(), *self.position).map(drop)
    }

    #[inline]
    fn make(self, engine: &mut Engine) -> Result<()> {
        let slot = self.unit.0.slot();
        let mut position = *self.position;
        if let Some((unit, solid)) = engine.new_site(slot, position)? {
            // A host that moves all of its units in every tick must not have its buildings put up anew.
            position = unit.position;
            if position != engine.state.units.table.position(slot) {
                engine.rebuild(slot, solid)?;
            }
        }
        engine
            .with_units(|units, context, index| units.set_position(slot, position, context, index));
        engine.wake_if_pawn(slot);
        Ok(())
    }
}

impl Change for of::SetVelocity<'_> {
    type Made = ();

    #[inline]
    fn check(self, engine: &Engine) -> Result<()> {
        engine.check_unit_exists(*self.unit)?;
        if *self.velocity != Vec3::ZERO {
            engine.check_is_no_building("a unit that is given a velocity", *self.unit)?;
        }
        check_vector("a unit's velocity", *self.velocity, MAGNITUDE)
    }

    #[inline]
    fn make(self, engine: &mut Engine) -> Result<()> {
        let slot = self.unit.0.slot();
        engine.with_units(|units, context, _| units.set_velocity(slot, *self.velocity, context));
        engine.wake_if_pawn(slot);
        Ok(())
    }
}

impl Change for of::SetSpeeds<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        let table = &engine.state.units.table;
        if !table.is_body(table.slot(*self.unit)?) {
            return Err(Error::unit_lacks(*self.unit, "body"));
        }
        self.speeds.validate()
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        let (slot, State { units, controllers, .. }) = (self.unit.0.slot(), &mut engine.state);
        let old = units.table.profile(slot).body;
        let new = self.speeds.applied_to(old);
        units.set_body(slot, new);
        if controllers.pawn(slot, &units.table).is_some() {
            controllers.rescale_speed(slot, [old, new], &mut units.intents[slot]);
        }
        Ok(())
    }
}

impl Engine {
    #[inline(always)]
    pub fn check_unit_exists(&self, unit: UnitId) -> Result<()> {
        self.state.units.table.slot(unit).map(drop)
    }

    #[inline(always)]
    pub fn with_units<T>(&mut self, work: impl FnOnce(&mut Units, &Context, &mut Index) -> T) -> T {
        let (State { rules, terrain, units, scenery, .. }, scratch) =
            (&mut self.state, &mut self.scratch);
        let context = rules.for_units(terrain, scenery, &scratch.scenery.decks, &self.settings);
        work(units, &context, &mut scratch.units.index)
    }

    #[inline(always)]
    pub fn wake_if_pawn(&mut self, slot: usize) {
        if self.state.controllers.pawn(slot, &self.state.units.table).is_some() {
            self.state.controllers.wake(slot);
        }
    }

    pub fn retire(&mut self, slot: usize) {
        self.detach(slot, false);
        let solid = self.state.combat.remove(self.state.units.table.id(slot));
        self.state.units.remove(slot);
        solid.into_iter().for_each(|solid| self.remove_solid(solid));
    }

    #[inline]
    fn unit_status(&self, slot: usize) -> UnitStatus {
        let (table, physics) = (&self.state.units.table, &self.state.rules.physics);
        let pawn = self.state.controllers.pawn(slot, table);
        let (combat, mut weapon, mut targets, mut reloads) =
            (&self.state.combat, None, [None; WEAPONS], [0.0; WEAPONS]);
        for (place, status) in self.weapon_statuses(slot).enumerate() {
            (weapon, targets[place], reloads[place]) =
                (weapon.or(Some(status.weapon)), status.target, status.reload);
        }
        let defence = combat.defences.rows.get(slot);
        let errand = |_| self.state.controllers.errand(slot, &self.state.units.intents[slot]);
        let (order, goal) = pawn.map(errand).unwrap_or_default();
        UnitStatus {
            id: table.id(slot),
            position: table.position(slot),
            velocity: table.velocity(slot, physics),
            slide: table.slide(slot, physics).into(),
            radius: table.radius(slot),
            facing: self.state.units.intents[slot].yaw * 360.0,
            footing: table.footing(slot),
            platform: table.platform(slot),
            asleep: !table.groups[slot / SHARD].awake.contains(slot),
            controller: pawn.map(|pawn| ControllerId(pawn.kind)),
            gait: pawn.map(|pawn| pawn.gait).unwrap_or_default(),
            tier: pawn.map_or(0, |pawn| pawn.tier),
            order,
            goal: goal.map(Vec2::from),
            team: table.teams[slot].number(),
            health: table.health(slot),
            shield: defence.shield.map(|_| defence.points),
            stance: combat.arms.aim(slot).stance,
            weapon,
            target: targets.into_iter().flatten().next(),
            targets,
            reloads,
            carried: table.is_carried(slot),
            tag: table.tags[slot],
        }
    }

    fn find_units(
        &self,
        centre: Vec2,
        range: f32,
        query: fn(&Index, &Table, V2, f32, Backend, &mut Vec<u32>),
        out: &mut Vec<UnitId>,
    ) -> Result<()> {
        let table = &self.state.units.table;
        let range = check_query(centre, range)?;
        with_scratch(|slots| {
            query(
                &self.scratch.units.index,
                table,
                centre.into(),
                range,
                self.settings.backend,
                slots,
            );
            out.clear();
            out.extend(slots.iter().map(|&slot| table.id(slot as usize)));
        });
        Ok(())
    }
}

/// Gives a range whose square is finite, and that is as good as the one asked for.
fn check_query(centre: Vec2, range: f32) -> Result<f32> {
    check_point("a query's centre", centre)?;
    check_number("a query's range", range, 0.0, f32::INFINITY)?;
    Ok(range.at_most(1.0e12))
}

/// Lends buffers that last, so that queries from any number of threads allocate nothing.
pub(super) fn with_query_scratch<T>(work: impl FnOnce(&mut QueryScratch) -> T) -> T {
    thread_local!(static SCRATCH: Cell<QueryScratch> = Cell::default());
    let mut scratch = SCRATCH.take();
    let result = work(&mut scratch);
    SCRATCH.set(scratch);
    result
}

pub(super) fn with_scratch<T>(work: impl FnOnce(&mut Vec<u32>) -> T) -> T {
    with_query_scratch(|scratch| work(&mut scratch.slots))
}
