//! Adding, moving, finding and reading units.

use glam::{Vec2, Vec3};

use super::World;
use crate::lanes::{Backend, DefaultFloatMode, Lanes, V2, V3, wrap};
use crate::model::limits::{COORDINATE, MAGNITUDE, check_number, check_point, check_vector};
use crate::model::{Command, ControllerId, Result, Unit, UnitEvent, UnitId, UnitPose, UnitStatus};
use crate::store::SHARD;
use crate::unit::{Context, Index, Table, Units};

impl World {
    /// Adds a unit.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, its controller or its weapon is not this world's, or the
    /// world is full.
    pub fn spawn(&mut self, unit: Unit) -> Result<UnitId> {
        let _mode = DefaultFloatMode::enter();
        self.check_unit(&unit)?;
        let (state, index) = (&mut self.state, &mut self.scratch.units.index);
        let context = state.rules.for_units(
            &state.terrain,
            &state.stage,
            &self.scratch.stage.decks,
            &self.settings,
        );
        let slot = state.units.spawn(&unit, &context, index)?;
        unit.weapon.into_iter().for_each(|weapon| state.combat.gunners.arm(slot, weapon));
        if let Some(kind) = unit.controller {
            self.attach(slot, kind);
        }
        self.record(|| Command::Spawn(unit));
        Ok(self.state.units.table.id(slot))
    }

    /// Adds all of the units and appends their ids to `ids`, or adds none.
    ///
    /// # Errors
    ///
    /// As for [`Self::spawn`].
    pub fn spawn_all(&mut self, units: &[Unit], ids: &mut Vec<UnitId>) -> Result<()> {
        let _mode = DefaultFloatMode::enter();
        self.state.units.check_room(units.len())?;
        units.iter().try_for_each(|unit| self.check_unit(unit))?;
        units.iter().try_for_each(|&unit| self.spawn(unit).map(|id| ids.push(id)))
    }

    fn check_unit(&self, unit: &Unit) -> Result<()> {
        unit.check()?;
        self.state.combat.arsenal.check_weapon(unit.weapon)?;
        unit.controller.map_or(Ok(()), |kind| self.state.rules.roster.check(kind))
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
        self.check_units(units)?;
        for &unit in units {
            if let Some(slot) = self.state.units.table.find(unit) {
                self.retire(slot);
                self.record(|| Command::RemoveUnit(unit));
            }
        }
        Ok(())
    }

    pub(super) fn retire(&mut self, slot: usize) {
        self.detach(slot, false);
        self.state.combat.gunners.disarm(slot);
        self.state.units.remove(slot);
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
        self.set_vectors(moves, "a unit's position", COORDINATE, Units::set_position)?;
        self.record_all(moves.iter().map(|&(unit, position)| Command::MoveUnit(unit, position)));
        Ok(())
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
        self.set_vectors(
            velocities,
            "a unit's velocity",
            MAGNITUDE,
            |units, slot, velocity, context, _| {
                units.set_velocity(slot, velocity, context);
            },
        )?;
        self.record_all(
            velocities.iter().map(|&(unit, velocity)| Command::SetVelocity(unit, velocity)),
        );
        Ok(())
    }

    fn set_vectors(
        &mut self,
        values: &[(UnitId, Vec3)],
        what: &'static str,
        limit: f32,
        set: impl Fn(&mut Units, usize, Vec3, &Context, &mut Index),
    ) -> Result<()> {
        let (_mode, state) = (DefaultFloatMode::enter(), &mut self.state);
        for &(unit, value) in values {
            state.units.table.slot(unit)?;
            check_vector(what, value, limit)?;
        }
        let context = state.rules.for_units(
            &state.terrain,
            &state.stage,
            &self.scratch.stage.decks,
            &self.settings,
        );
        for (slot, value) in values.iter().map(|&(unit, value)| (unit.0.slot(), value)) {
            set(&mut state.units, slot, value, &context, &mut self.scratch.units.index);
            if state.controllers.seat(slot, &state.units.table).is_some() {
                state.controllers.wake(slot);
            }
        }
        Ok(())
    }

    /// How many units there are.
    pub fn unit_count(&self) -> usize {
        self.state.units.len()
    }

    /// A unit as it is now, or `None` if it was removed.
    #[inline]
    pub fn unit(&self, id: UnitId) -> Option<UnitStatus> {
        self.state.units.table.find(id).map(|slot| self.unit_status(slot))
    }

    #[inline(always)]
    pub(crate) fn has_unit(&self, id: UnitId) -> bool {
        self.state.units.table.find(id).is_some()
    }

    /// Where a unit is, or `None` if it was removed. It touches less memory than [`Self::unit`].
    #[inline(always)]
    pub fn position(&self, id: UnitId) -> Option<Vec3> {
        self.state.units.table.find(id).map(|slot| self.state.units.table.position(slot))
    }

    /// Replaces the contents of `out` with every unit, in id order.
    pub fn read_units(&self, out: &mut Vec<UnitStatus>) {
        out.clear();
        out.extend(self.state.units.table.slots.iter().map(|slot| self.unit_status(slot)));
    }

    #[inline]
    fn unit_status(&self, slot: usize) -> UnitStatus {
        let (table, physics) = (&self.state.units.table, &self.state.rules.physics);
        let seat = self.state.controllers.seat(slot, table);
        let gunner = self.state.combat.gunners.get(slot);
        UnitStatus {
            id: table.id(slot),
            position: table.position(slot),
            velocity: table.velocity(slot, physics),
            slide: table.slide(slot, physics).into(),
            radius: table.places[slot][3],
            facing: self.state.units.intents[slot].yaw * 360.0,
            footing: table.footing(slot),
            platform: table.platform(slot),
            asleep: !table.groups[slot / SHARD].awake.contains(slot),
            controller: seat.map(|seat| ControllerId(seat.kind)),
            gait: seat.map(|seat| seat.gait).unwrap_or_default(),
            tier: seat.map_or(0, |seat| seat.tier),
            team: table.teams[slot].number(),
            health: table.health(slot),
            weapon: gunner.and_then(|gunner| gunner.weapon),
            target: gunner
                .and_then(|gunner| gunner.target.filter(|&unit| table.find(unit).is_some())),
            carried: table.is_carried(slot),
            tag: table.tags[slot],
        }
    }

    /// Replaces the contents of `out` with the units to draw, in id order, at a fraction of the way
    /// through the latest tick. The fraction is clamped from 0 to 1.
    pub fn read_unit_poses(&self, fraction: f32, out: &mut Vec<UnitPose>) {
        let (Units { table, intents }, fraction) = (&self.state.units, fraction.within(0.0, 1.0));
        out.clear();
        out.extend(table.slots.iter().map(|slot| {
            let (intent, now) = (&intents[slot], V3::from(table.position(slot)));
            let yaw = intent.yaw - wrap(intent.yaw - intent.yaw_before) * (1.0 - fraction);
            UnitPose {
                id: table.id(slot),
                position: now.lerp(table.position_before(slot), 1.0 - fraction).into(),
                yaw: wrap(yaw + table.profile(slot).body.yaw_offset / 360.0) * 360.0,
                tag: table.tags[slot],
            }
        }));
    }

    /// The latest tick's events of units: those from before its motion, those of footing, and those
    /// from after it, each in id order, and then deaths in the order of time. Any that orders gave rise to since the tick before come first.
    pub fn unit_events(&self) -> &[UnitEvent] {
        &self.scratch.unit_events
    }

    /// Replaces the contents of `out` with the units whose centres are within `range` cells of a
    /// point in the ground plane, in id order.
    ///
    /// # Errors
    ///
    /// If the point is not within 65,536 cells, or the range is negative or NaN.
    pub fn units_within(&self, centre: Vec2, range: f32, out: &mut Vec<UnitId>) -> Result<()> {
        self.find_units(centre, range, Index::within, out)
    }

    /// As [`Self::units_within`], for the units of which any part is within the range.
    ///
    /// # Errors
    ///
    /// As for [`Self::units_within`].
    pub fn units_touching(&self, centre: Vec2, range: f32, out: &mut Vec<UnitId>) -> Result<()> {
        self.find_units(centre, range, Index::touching, out)
    }

    fn find_units(
        &self,
        centre: Vec2,
        range: f32,
        query: fn(&Index, &Table, V2, f32, Backend, &mut Vec<u32>),
        out: &mut Vec<UnitId>,
    ) -> Result<()> {
        let (_mode, table) = (DefaultFloatMode::enter(), &self.state.units.table);
        let range = check_query(centre, range)?;
        with_room(|slots| {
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
        let (_mode, table) = (DefaultFloatMode::enter(), &self.state.units.table);
        let (area, index) =
            ((centre.into(), check_query(centre, range)?), &self.scratch.units.index);
        let is_wanted = |slot| wanted(table.id(slot));
        let nearest =
            with_room(|room| index.nearest(table, area, self.settings.backend, room, is_wanted));
        Ok(nearest.map(|slot| table.id(slot)))
    }
}

/// Gives a range whose square is finite, and that is as good as the one asked for.
fn check_query(centre: Vec2, range: f32) -> Result<f32> {
    check_point("a query's centre", centre)?;
    check_number("a query's range", range, 0.0, f32::INFINITY)?;
    Ok(range.at_most(1.0e12))
}

/// Lends a list that lasts, so that queries from any number of threads allocate nothing.
pub(super) fn with_room<T>(work: impl FnOnce(&mut Vec<u32>) -> T) -> T {
    thread_local!(static ROOM: std::cell::Cell<Vec<u32>> = const { std::cell::Cell::new(Vec::new()) });
    let mut room = ROOM.take();
    let result = work(&mut room);
    ROOM.set(room);
    result
}
