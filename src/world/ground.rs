//! Reading and changing the ground during a run.

use glam::Vec2;

use super::{State, World};
use crate::model::{Command, Error, Region, Result, Surface};
use crate::space::Terrain;

impl World {
    /// The ground as it is now, if there is one.
    #[inline]
    pub fn terrain(&self) -> Option<&Terrain> {
        self.state.terrain.as_ref()
    }

    /// As [`Terrain::paint`]. The bodies there feel it in the next tick, and one that is walled in is
    /// put in the nearest open cell.
    ///
    /// # Errors
    ///
    /// If the world has no terrain, or the region is malformed.
    pub fn paint(&mut self, region: &Region, surface: Surface) -> Result<()> {
        let terrain = self.terrain_mut()?;
        terrain.paint(region, surface)?;
        // What is painted at an edge of the terrain goes on past it.
        let (margin, (first, last), (low, high)) =
            (terrain.surfaces().size, terrain.extent(), region.extent());
        let low = Vec2::select((low - margin).cmple(first), Vec2::MIN, low - margin);
        let high = Vec2::select((high + margin).cmpge(last), Vec2::MAX, high + margin);
        self.ground_changed(low, high);
        self.record(|| Command::Paint(region.clone(), surface));
        Ok(())
    }

    /// As [`Terrain::set_water_level`]. Ice that lies on the water goes up or down with it.
    ///
    /// # Errors
    ///
    /// If the world has no terrain, or the level is not within 65,536 cells.
    pub fn set_water_level(&mut self, level: Option<f32>) -> Result<()> {
        self.terrain_mut()?.set_water_level(level)?;
        self.ground_changed(Vec2::MIN, Vec2::MAX);
        self.record(|| Command::SetWaterLevel(level));
        Ok(())
    }

    fn ground_changed(&mut self, low: Vec2, high: Vec2) {
        let State { terrain, units, controllers, .. } = &mut self.state;
        units.wake_within(low.into(), high.into());
        terrain.iter().for_each(|terrain| {
            controllers.shared.ways.navigator.terrain_changed(terrain, low, high)
        });
    }

    fn terrain_mut(&mut self) -> Result<&mut Terrain> {
        let lack = || Error::Lacks { owner: "the world".into(), what: "terrain" };
        self.state.terrain.as_mut().ok_or_else(lack)
    }
}
