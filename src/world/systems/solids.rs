//! Adding, removing and reading solids.

use glam::Vec2;

use crate::lanes::V2;
use crate::model::{Error, Result, Solid, SolidId};
use crate::space::shapes::{Aabb, Shape};
use crate::world::change::{Batch, Change, of};
use crate::world::engine::Engine;
use crate::world::entry::World;

impl World {
    /// Adds a solid. Traces meet it at once. If it blocks, bodies meet it as they do a wall that is
    /// [painted](Self::paint).
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, the world has 1,048,576 solids, or it blocks and the
    /// world has no terrain.
    pub fn add_solid(&mut self, solid: Solid) -> Result<SolidId> {
        self.submit(of::AddSolid { solid: &solid })
    }

    /// Adds all of the solids and appends their ids to `ids`, or adds none.
    ///
    /// # Errors
    ///
    /// As for [`Self::add_solid`].
    pub fn add_solids(&mut self, solids: &[Solid], ids: &mut Vec<SolidId>) -> Result<()> {
        self.submit_all(solids.iter().map(|solid| of::AddSolid { solid }), |id| ids.push(id))
    }

    /// Removes a solid. What vines have grown over it stays, and so does the paint under it.
    ///
    /// # Errors
    ///
    /// If it does not exist.
    pub fn remove_solid(&mut self, solid: SolidId) -> Result<()> {
        self.submit(of::RemoveSolid { solid: &solid })
    }

    /// A solid as it was added, or `None` if it was removed.
    pub fn solid(&self, id: SolidId) -> Option<Solid> {
        self.peek().state.scenery.solids.get(id).filter(|solid| solid.owner.is_none())
    }

    /// Replaces the contents of `out` with every solid, in id order. Buildings' boxes are not among them.
    pub fn read_solids(&self, out: &mut Vec<(SolidId, Solid)>) {
        out.clear();
        out.extend(
            self.peek().state.scenery.solids.iter().filter(|(_, solid)| solid.owner.is_none()),
        );
    }
}

impl Change for of::AddSolid<'_> {
    type Made = SolidId;

    fn check(self, engine: &Engine) -> Result<()> {
        if self.solid.blocks {
            engine.need_terrain()?;
        }
        self.solid.check()
    }

    fn make(self, engine: &mut Engine) -> Result<SolidId> {
        engine.add_solid(Solid { owner: None, ..*self.solid })
    }

    fn check_batch(batch: impl Batch<Self>, engine: &Engine) -> Result<()> {
        engine.state.scenery.solids.check_room(batch.len())
    }
}

impl Change for of::RemoveSolid<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine
            .state
            .scenery
            .solids
            .get(*self.solid)
            .filter(|solid| solid.owner.is_none())
            .map(drop)
            .ok_or(Error::NoSuchSolid(*self.solid))
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.remove_solid(*self.solid);
        Ok(())
    }
}

impl Engine {
    /// It must have been checked.
    pub fn add_solid(&mut self, solid: Solid) -> Result<SolidId> {
        let (id, shape) = (self.state.scenery.solids.add(solid)?, Shape::of(solid.form));
        self.state.combat.fog.note_solid(area_under(&shape).map(V2::from));
        if solid.blocks {
            self.change_ground(area_under(&shape), true, |terrain| {
                terrain.add_walls([(id.0.slot() as u32, shape)].into_iter());
                Ok(())
            })?;
        }
        Ok(id)
    }

    pub fn remove_solid(&mut self, id: SolidId) {
        let Some(solid) = self.state.scenery.solids.remove(id) else { return };
        let area = area_under(&Shape::of(solid.form));
        self.state.combat.fog.note_solid(area.map(V2::from));
        if solid.blocks {
            let changed = self.change_ground(area, false, |terrain| {
                terrain.remove_wall(id.0.slot() as u32);
                Ok(())
            });
            changed.expect("a solid that blocks stands on terrain");
        }
    }
}

fn area_under(shape: &Shape) -> [Vec2; 2] {
    let Aabb { low, high } = shape.bounds();
    [low, high].map(|corner| Vec2::new(corner.x, corner.y))
}
