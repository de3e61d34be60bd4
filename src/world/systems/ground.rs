//! Reading and changing the ground during a run.

use glam::Vec2;

use crate::lanes::V2;
use crate::model::limits::FAR_OFF;
use crate::model::{Error, Region, Result, Surface};
use crate::navigation::Maps;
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
    /// put in the nearest open cell on its own side of the walls that were there.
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
        let ((low, high), is_wall) = (self.region.extent(), *self.surface == Surface::Blocked);
        engine.change_ground([low, high], is_wall, |terrain| {
            terrain.paint(self.region, *self.surface)
        })
    }
}

impl Change for of::SetWaterLevel<'_> {
    type Made = ();

    fn check(self, _: &Engine) -> Result<()> {
        Terrain::check_water_level(*self.level)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        // Water changes which bodies share a map.
        engine.state.controllers.shared.journeys.maps = Maps::default();
        engine.change_ground([Vec2::MIN, Vec2::MAX], false, |terrain| {
            terrain.set_water_level(*self.level)
        })
    }
}

impl Engine {
    /// Makes a change to the terrain within an area, and tells the bodies and the routes there.
    pub fn change_ground(
        &mut self,
        [low, high]: [Vec2; 2],
        adds_a_wall: bool,
        change: impl FnOnce(&mut Terrain) -> Result<()>,
    ) -> Result<()> {
        let terrain = self.need_terrain()?;
        let (margin, (first, last)) = (terrain.surfaces().size, terrain.surfaces().extent());
        // What is painted at an edge of the terrain goes on past it.
        let low = Vec2::select((low - margin).cmple(first), Vec2::splat(-FAR_OFF), low - margin);
        let high = Vec2::select((high + margin).cmpge(last), Vec2::splat(FAR_OFF), high + margin);
        let (low, high) = self.state.rules.physics.bounds.clip(low, high);
        let mut near =
            self.units_near(((low + high) / 2.0).into(), V2::from(high - low).length() / 2.0);
        self.state.units.wake_within(&mut near, low.into(), high.into());
        let survey = adds_a_wall
            .then(|| self.state.units.survey(&near, [low, high], self.state.terrain.as_ref()?));

        let State { rules, terrain, units, controllers, scenery, .. } = &mut self.state;
        if let Some(terrain) = terrain {
            change(terrain)?;
            controllers.shared.journeys.ground_changed(
                terrain,
                [low, high],
                &self.settings.workers,
            );
        }
        if let Some(survey) = survey.flatten() {
            let context =
                rules.for_units(terrain, scenery, &self.scratch.scenery.decks, &self.settings);
            units.find_refuges(&survey, &context);
        }
        Ok(())
    }

    /// The slots of the units of which any part is within a range of a point.
    pub fn units_near(&self, centre: V2, range: f32) -> Vec<u32> {
        let (table, mut slots) = (&self.state.units.table, Vec::new());
        self.scratch.units.index.touching(table, centre, range, self.settings.backend, &mut slots);
        slots
    }

    pub fn need_terrain(&self) -> Result<&Terrain> {
        let lack = || Error::Lacks { owner: "the world".into(), what: "terrain" };
        self.state.terrain.as_ref().ok_or_else(lack)
    }
}
