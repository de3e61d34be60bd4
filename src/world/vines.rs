//! Adding, growing and reading vines.

use glam::Vec3;

use super::{Stage, State, World, stage};
use crate::lanes::DefaultFloatMode;
use crate::model::{Command, Error, Path, Result, StageEvent, Vine, VineId};
use crate::space::trace::trace_fixtures;

impl World {
    /// Adds a vine. It takes root in the next tick.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, or the world has 65,536 vines.
    pub fn add_vine(&mut self, vine: Vine) -> Result<VineId> {
        let _mode = DefaultFloatMode::enter();
        vine.check()?;
        let id = self.state.stage.vines.add(vine)?;
        self.record(|| Command::AddVine(vine));
        Ok(id)
    }

    /// Removes a vine. Paths that were made from it stay as they are.
    ///
    /// # Errors
    ///
    /// If it does not exist.
    pub fn remove_vine(&mut self, vine: VineId) -> Result<()> {
        _ = self.state.stage.vines.remove(vine).ok_or(Error::NoSuchVine(vine))?;
        self.record(|| Command::RemoveVine(vine));
        Ok(())
    }

    /// The points that a vine has grown, in cells, from its root. It is `None` if it was removed.
    pub fn vine_points(&self, id: VineId) -> Option<&[Vec3]> {
        self.state.stage.vines.get(id).map(|plant| plant.points.as_slice())
    }

    /// Every vine with the points that it has grown, in id order.
    pub fn vines(&self) -> impl Iterator<Item = (VineId, &[Vec3])> {
        self.state.stage.vines.iter().map(|(id, plant)| (id, plant.points.as_slice()))
    }

    /// The spline through the points that a vine has grown so far, for a platform to travel.
    ///
    /// # Errors
    ///
    /// If it does not exist, or has no point.
    pub fn vine_path(&self, vine: VineId) -> Result<Path> {
        let points = self.vine_points(vine).ok_or(Error::NoSuchVine(vine))?;
        Path::through(points.iter().copied()).spline(true).build()
    }

    #[inline(never)]
    pub(super) fn grow_vines(&mut self) {
        let (tick_rate, scratch) = (self.tick_rate(), &mut self.scratch.stage);
        let State { terrain, stage: Stage { solids, vines, .. }, .. } = &mut self.state;
        let events = &mut scratch.vine_events;
        vines.step(tick_rate, |trace| trace_fixtures(trace, terrain.as_ref(), solids), events);
        stage::report(events, StageEvent::Vine, self.settings.events, &mut scratch.events);
    }
}
