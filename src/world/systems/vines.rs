//! Adding, growing and reading vines.

use glam::Vec3;

use crate::model::{Error, Path, Result, StageEvent, Vine, VineId};
use crate::space::trace_fixtures;
use crate::world::change::{Change, of};
use crate::world::engine::{Engine, report_scenery};
use crate::world::entry::World;
use crate::world::state::{Scenery, State};

impl World {
    /// Adds a vine. It takes root in the next tick.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, or the world has 65,536 vines.
    pub fn add_vine(&mut self, vine: Vine) -> Result<VineId> {
        self.submit(of::AddVine { vine: &vine })
    }

    /// Removes a vine. Paths that were made from it stay as they are.
    ///
    /// # Errors
    ///
    /// If it does not exist.
    pub fn remove_vine(&mut self, vine: VineId) -> Result<()> {
        self.submit(of::RemoveVine { vine: &vine })
    }

    /// The points that a vine has grown, in cells, from its root. It is `None` if it was removed.
    pub fn vine_points(&self, id: VineId) -> Option<&[Vec3]> {
        self.peek().state.scenery.vines.get(id).map(|plant| plant.points.as_slice())
    }

    /// Every vine with the points that it has grown, in id order.
    pub fn vines(&self) -> impl Iterator<Item = (VineId, &[Vec3])> {
        self.peek().state.scenery.vines.iter().map(|(id, plant)| (id, plant.points.as_slice()))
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
}

impl Change for of::AddVine<'_> {
    type Made = VineId;

    fn check(self, _: &Engine) -> Result<()> {
        self.vine.check()
    }

    fn make(self, engine: &mut Engine) -> Result<VineId> {
        engine.state.scenery.vines.add(*self.vine)
    }
}

impl Change for of::RemoveVine<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine.state.scenery.vines.get(*self.vine).map(drop).ok_or(Error::NoSuchVine(*self.vine))
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.scenery.vines.remove(*self.vine);
        Ok(())
    }
}

impl Engine {
    #[inline(never)]
    pub fn grow_vines(&mut self) {
        let (tick_rate, scratch) = (self.tick_rate(), &mut self.scratch.scenery);
        let State { terrain, scenery: Scenery { solids, vines, .. }, .. } = &mut self.state;
        let events = &mut scratch.vine_events;
        let (terrain, workers) = (terrain.as_ref(), &self.settings.workers);
        vines.step(tick_rate, |trace| trace_fixtures(trace, terrain, solids), events, workers);
        report_scenery(events, StageEvent::Vine, self.settings.events, &mut scratch.events);
    }
}
