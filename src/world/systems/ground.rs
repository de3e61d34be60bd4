//! Reading and changing the ground during a run.

use glam::Vec2;

use crate::model::{Error, Region, Result, Surface};
use crate::space::Terrain;
use crate::world::change::{Change, of};
use crate::world::engine::Engine;
use crate::world::entry::World;
use crate::world::state::State;

impl World {
    /// The ground as it is now, if there is one.
    #[inline]
    pub fn terrain(&self) -> Option<&Terrain> {
        self.peek().state.terrain.as_ref()
    }

    /// As [`Terrain::paint`]. The bodies there feel it in the next tick, and one that is walled in is
    /// put in the nearest open cell.
    ///
    /// # Errors
    ///
    /// If the world has no terrain, or the region is malformed.
    pub fn paint(&mut self, region: &Region, surface: Surface) -> Result<()> {
        self.submit(of::Paint { region, surface: &surface })
    }

    /// As [`Terrain::set_water_level`]. Ice that lies on the water goes up or down with it.
    ///
    /// # Errors
    ///
    /// If the world has no terrain, or the level is not within 65,536 cells.
    pub fn set_water_level(&mut self, level: Option<f32>) -> Result<()> {
        self.submit(of::SetWaterLevel { level: &level })
    }
}

impl Change for of::Paint<'_> {
    type Made = ();

    fn check(self, _: &Engine) -> Result<()> {
        self.region.check()
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        let terrain = engine.terrain_mut()?;
        terrain.paint(self.region, *self.surface)?;
        // What is painted at an edge of the terrain goes on past it.
        let (margin, (first, last), (low, high)) =
            (terrain.surfaces().size, terrain.extent(), self.region.extent());
        let low = Vec2::select((low - margin).cmple(first), Vec2::MIN, low - margin);
        let high = Vec2::select((high + margin).cmpge(last), Vec2::MAX, high + margin);
        engine.ground_changed(low, high);
        Ok(())
    }
}

impl Change for of::SetWaterLevel<'_> {
    type Made = ();

    fn check(self, _: &Engine) -> Result<()> {
        Ok(())
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.terrain_mut()?.set_water_level(*self.level)?;
        engine.ground_changed(Vec2::MIN, Vec2::MAX);
        Ok(())
    }
}

impl Engine {
    fn ground_changed(&mut self, low: Vec2, high: Vec2) {
        let State { terrain, units, controllers, .. } = &mut self.state;
        units.wake_within(low.into(), high.into());
        terrain.iter().for_each(|terrain| {
            controllers.shared.routes.navigator.terrain_changed(terrain, low, high)
        });
    }

    fn terrain_mut(&mut self) -> Result<&mut Terrain> {
        let lack = || Error::Lacks { owner: "the world".into(), what: "terrain" };
        self.state.terrain.as_mut().ok_or_else(lack)
    }
}
