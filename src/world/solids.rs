//! Adding, removing and reading solids.

use super::World;
use crate::lanes::DefaultFloatMode;
use crate::model::{Command, Error, Result, Solid, SolidId};

impl World {
    /// Adds a solid. Traces meet it at once.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, or the world has 1,048,576 solids.
    pub fn add_solid(&mut self, solid: Solid) -> Result<SolidId> {
        let _mode = DefaultFloatMode::enter();
        solid.check()?;
        let id = self.state.stage.solids.add(solid)?;
        self.record(|| Command::AddSolid(solid));
        Ok(id)
    }

    /// Adds all of the solids and appends their ids to `ids`, or adds none.
    ///
    /// # Errors
    ///
    /// As for [`Self::add_solid`].
    pub fn add_solids(&mut self, solids: &[Solid], ids: &mut Vec<SolidId>) -> Result<()> {
        let _mode = DefaultFloatMode::enter();
        self.state.stage.solids.check_room(solids.len())?;
        solids.iter().try_for_each(Solid::check)?;
        solids.iter().try_for_each(|&solid| self.add_solid(solid).map(|id| ids.push(id)))
    }

    /// Removes a solid. What vines have grown over it stays.
    ///
    /// # Errors
    ///
    /// If it does not exist.
    pub fn remove_solid(&mut self, solid: SolidId) -> Result<()> {
        let _mode = DefaultFloatMode::enter();
        _ = self.state.stage.solids.remove(solid).ok_or(Error::NoSuchSolid(solid))?;
        self.record(|| Command::RemoveSolid(solid));
        Ok(())
    }

    /// A solid as it was added, or `None` if it was removed.
    pub fn solid(&self, id: SolidId) -> Option<Solid> {
        self.state.stage.solids.get(id)
    }

    /// Replaces the contents of `out` with every solid, in id order.
    pub fn read_solids(&self, out: &mut Vec<(SolidId, Solid)>) {
        out.clear();
        out.extend(self.state.stage.solids.iter());
    }
}
