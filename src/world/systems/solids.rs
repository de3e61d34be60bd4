//! Adding, removing and reading solids.

use glam::Vec2;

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
        self.peek().state.scenery.solids.get(id)
    }

    /// Replaces the contents of `out` with every solid, in id order.
    pub fn read_solids(&self, out: &mut Vec<(SolidId, Solid)>) {
        out.clear();
        out.extend(self.peek().state.scenery.solids.iter());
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
        let id = engine.state.scenery.solids.add(*self.solid)?;
        if self.solid.blocks {
            let shape = Shape::of(self.solid.form);
            engine.change_ground(area_under(&shape), true, |terrain| {
                terrain.add_walls([(id.0.slot() as u32, shape)].into_iter());
                Ok(())
            })?;
        }
        Ok(id)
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
            .map(drop)
            .ok_or(Error::NoSuchSolid(*self.solid))
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        let removed = engine.state.scenery.solids.remove(*self.solid);
        let Some(wall) = removed.filter(|solid| solid.blocks) else { return Ok(()) };
        engine.change_ground(area_under(&Shape::of(wall.form)), false, |terrain| {
            terrain.remove_wall(self.solid.0.slot() as u32);
            Ok(())
        })
    }
}

fn area_under(shape: &Shape) -> [Vec2; 2] {
    let Aabb { low, high } = shape.bounds();
    [low, high].map(|corner| Vec2::new(corner.x, corner.y))
}
