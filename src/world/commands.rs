//! Every way to change a world from outside. Each checks all that it is given before it acts.

use glam::Vec3;

use super::World;
use crate::lanes::DefaultFloatMode;
use crate::model::limits::{COORDINATE, MAGNITUDE, check_vector};
use crate::model::{Applied, Command, Error, Launch, MissileId, Result, Target, Unit, UnitId};
use crate::unit::Units;

impl World {
    /// Does what a command says.
    ///
    /// # Errors
    ///
    /// As for the method of the same name.
    pub fn apply(&mut self, command: &Command) -> Result<Applied> {
        match *command {
            Command::Spawn(unit) => return self.spawn(unit).map(Applied::Unit),
            Command::Launch(launch) => return self.launch(launch).map(Applied::Missile),
            Command::RemoveUnit(unit) => self.remove_unit(unit)?,
            Command::MoveUnit(unit, position) => self.move_unit(unit, position)?,
            Command::SetVelocity(unit, velocity) => self.set_velocity(unit, velocity)?,
        }
        Ok(Applied::Done)
    }

    /// Adds a unit.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, or the world is full.
    pub fn spawn(&mut self, unit: Unit) -> Result<UnitId> {
        let _mode = DefaultFloatMode::enter();
        unit.check()?;
        let state = &mut self.state;
        state.units.spawn(unit, state.rules.terrain.as_ref(), &mut state.targets)
    }

    /// Adds all of the units and appends their ids to `ids`, or adds none.
    ///
    /// # Errors
    ///
    /// As for [`Self::spawn`].
    pub fn spawn_all(&mut self, units: &[Unit], ids: &mut Vec<UnitId>) -> Result<()> {
        let _mode = DefaultFloatMode::enter();
        self.state.units.check_room(units.len())?;
        units.iter().try_for_each(Unit::check)?;
        units.iter().try_for_each(|&unit| self.spawn(unit).map(|id| ids.push(id)))
    }

    /// Removes a unit. Missiles that were fired at it fly on to its last position.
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
        units.iter().try_for_each(|&unit| self.state.units.check(unit))?;
        units.iter().for_each(|&unit| self.state.units.remove(unit));
        Ok(())
    }

    /// Puts a unit somewhere else. Missiles see it sweep there, in a line, during the next tick.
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
        self.set_vectors(moves, "a unit's position", COORDINATE, Units::set_position)
    }

    /// Sets a unit's drift, in cells a second.
    ///
    /// # Errors
    ///
    /// If it does not exist, or the velocity is not within a million cells a second.
    pub fn set_velocity(&mut self, unit: UnitId, velocity: Vec3) -> Result<()> {
        self.set_velocities(&[(unit, velocity)])
    }

    /// Sets the drift of all of the units, or of none.
    ///
    /// # Errors
    ///
    /// As for [`Self::set_velocity`].
    pub fn set_velocities(&mut self, velocities: &[(UnitId, Vec3)]) -> Result<()> {
        self.set_vectors(velocities, "a unit's velocity", MAGNITUDE, Units::set_velocity)
    }

    fn set_vectors(
        &mut self,
        values: &[(UnitId, Vec3)],
        what: &'static str,
        limit: f32,
        set: impl Fn(&mut Units, UnitId, Vec3),
    ) -> Result<()> {
        for &(unit, value) in values {
            self.state.units.check(unit)?;
            check_vector(what, value, limit)?;
        }
        for &(unit, value) in values {
            set(&mut self.state.units, unit, value);
        }
        Ok(())
    }

    /// Fires a missile. It makes its first move in the next tick.
    ///
    /// # Errors
    ///
    /// If the mover or the target does not exist, a number is out of range, or the world is full.
    #[inline]
    pub fn launch(&mut self, launch: Launch) -> Result<MissileId> {
        self.check_launch(&launch)?;
        self.state.missiles.check_room(1)?;
        Ok(self.state.missiles.launch(&launch, &self.state.rules.plans, self.state.tick))
    }

    /// Fires all of the missiles and appends their ids to `ids`, or fires none.
    ///
    /// # Errors
    ///
    /// As for [`Self::launch`].
    pub fn launch_all(&mut self, launches: &[Launch], ids: &mut Vec<MissileId>) -> Result<()> {
        self.state.missiles.check_room(launches.len())?;
        launches.iter().try_for_each(|launch| self.check_launch(launch))?;
        let state = &mut self.state;
        let launch = |launch| state.missiles.launch(launch, &state.rules.plans, state.tick);
        ids.extend(launches.iter().map(launch));
        Ok(())
    }

    #[inline]
    fn check_launch(&self, launch: &Launch) -> Result<()> {
        let movers = self.movers().len();
        if launch.mover.index() >= movers {
            let expected = format_args!("one of this world's {movers} movers");
            return Err(Error::invalid("the mover's id", launch.mover.index(), expected));
        }
        if let Target::Unit(unit) = launch.target {
            self.state.units.check(unit)?;
        }
        launch.check()
    }
}
