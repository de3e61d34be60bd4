//! Buildings: units whose boxes are solids.

use glam::{Vec2, Vec3};

use crate::combat::as_building;
use crate::model::{Error, Form, Result, Solid, SolidId, Unit, UnitId};
use crate::world::engine::Engine;

impl Engine {
    /// What to spawn for a checked unit, and any box that it is to own.
    pub fn site(&self, unit: &Unit) -> Result<Option<(Unit, Solid)>> {
        let Some(size) = unit.footprint else { return Ok(None) };
        let (unit, solid) = as_building(unit, size, self.need_terrain()?);
        unit.check().and(solid.check()).map(|()| Some((unit, solid)))
    }

    /// There must be room for another solid.
    pub fn raise(&mut self, owner: UnitId, solid: Solid) -> Result<SolidId> {
        self.add_solid(Solid { owner: Some(owner), ..solid })
    }

    /// Where a unit is to be put, with its box if it is a building.
    pub fn new_site(&self, slot: usize, position: Vec3) -> Result<Option<(Unit, Solid)>> {
        let solid = self
            .state
            .combat
            .traits
            .get(slot)
            .solid
            .and_then(|id| self.state.scenery.solids.get(id));
        let Some(Form::Box { size, yaw, .. }) = solid.map(|solid| solid.form) else {
            return Ok(None);
        };
        let radius = self.state.units.table.radius(slot);
        self.site(
            &Unit::at(position).radius(radius).facing(yaw).footprint(Vec2::new(size.x, size.y)),
        )
    }

    /// Gives a building another box.
    pub fn rebuild(&mut self, slot: usize, solid: Solid) -> Result<()> {
        let mut traits = self.state.combat.traits.get(slot);
        traits.solid.into_iter().for_each(|old| self.remove_solid(old));
        traits.solid = Some(self.raise(self.state.units.table.id(slot), solid)?);
        self.state.combat.set_traits(slot, traits);
        Ok(())
    }

    /// The unit must exist.
    #[inline]
    pub fn check_is_no_building(&self, what: &'static str, unit: UnitId) -> Result<()> {
        match self.state.combat.traits.get(unit.0.slot()).solid {
            Some(_) => {
                Err(Error::invalid(what, format_args!("unit {unit}"), "other than a building"))
            }
            None => Ok(()),
        }
    }
}
