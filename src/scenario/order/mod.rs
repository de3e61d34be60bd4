//! Orders for a whole group, of which each pawn gets a version of its own.

mod table;

use std::sync::Arc;

use glam::{Vec2, Vec3};

pub(super) use self::table::OrderTable;
use super::draw::Chance;
use super::footprint::Footprint;
use super::place::{Shape, within_limits};
use crate::model::{Order, Result, UnitId, Varied};
use crate::world::World;

#[derive(Debug)]
pub(super) struct GroupOrder {
    /// All that is the same for every pawn.
    shared: Order,
    route: Route,
    /// The group from which each pawn gets the order's unit.
    pub about: Option<usize>,
    /// The script that it starts.
    pub script: Option<usize>,
}

/// How a pawn comes by its points.
#[derive(Debug)]
enum Route {
    Shared,
    Spots { shape: Shape, count: u32 },
    Nearby { radius: f32, count: u32 },
    Varied { turned: bool, stretch: Varied },
}

impl GroupOrder {
    /// The event that it tells scripts of.
    pub fn signal(&self) -> Option<&str> {
        self.shared.text.as_deref().filter(|_| self.shared.name == "signal")
    }

    fn point_count(&self) -> usize {
        match self.route {
            Route::Spots { count, .. } | Route::Nearby { count, .. } => count as usize,
            Route::Shared | Route::Varied { .. } => self.shared.points.len(),
        }
    }

    /// How many points each pawn holds that no other shares.
    pub fn own_points(&self) -> usize {
        if matches!(self.route, Route::Shared) { 0 } else { self.point_count() }
    }

    /// Orders each of `members` that is still a pawn. Each comes with its index in a layout of `count`.
    ///
    /// They get the `subjects` in turn, as the order's unit. None gets itself, and one for which
    /// there is no other is left out.
    pub fn give(
        &self,
        (members, count): (impl Iterator<Item = (UnitId, u32)>, u32),
        subjects: &[UnitId],
        footprint: &Footprint,
        chance: &mut Chance,
        world: &mut World,
    ) -> Result<()> {
        let mut order = self.shared.clone();
        let subjects: Vec<_> =
            subjects.iter().copied().filter(|&unit| world.position(unit).is_some()).collect();
        for (id, index) in members {
            let Some(pawn) = world.unit(id).filter(|unit| unit.controller.is_some()) else {
                continue;
            };
            if self.about.is_some() {
                order.unit = subject_for(id, index as usize, &subjects);
                if order.unit.is_none() {
                    continue;
                }
            }
            order.points = self.points(pawn.position, (index, count), footprint, chance, world);
            world.order(id, &order)?;
        }
        Ok(())
    }

    fn points(
        &self,
        position: Vec3,
        (index, members): (u32, u32),
        footprint: &Footprint,
        chance: &mut Chance,
        world: &World,
    ) -> Arc<[Vec2]> {
        let mut spots = |shape: &Shape, count: u32| {
            // A pawn's spots are far apart in the layout, so a ring gives it a polygon to go round.
            let numbers = (0..count).map(|stop| stop * members + index);
            let spot = |number| footprint.spot(shape, number, count * members, chance, world);
            numbers.map(spot).map(Vec3::truncate).collect()
        };
        match self.route {
            Route::Shared => Arc::clone(&self.shared.points),
            Route::Spots { ref shape, count } => spots(shape, count),
            Route::Nearby { radius, count } => {
                spots(&Shape::Disc(position, Vec2::splat(radius)), count)
            }
            Route::Varied { turned, stretch } => {
                let mut draw = chance.draw();
                let turn = if turned { draw.direction() } else { Vec2::X };
                let turn = turn * (stretch.base + stretch.range * draw.fraction(23));
                let varied = |&step| within_limits(turn.rotate(step).extend(0.0)).truncate();
                self.shared.points.iter().map(varied).collect()
            }
        }
    }
}

/// The subject whose turn it is, or the next if that is the unit itself.
pub(super) fn subject_for(unit: UnitId, index: usize, subjects: &[UnitId]) -> Option<UnitId> {
    let turn = |next: usize| Some(subjects[(index + next).checked_rem(subjects.len())?]);
    (0..2).filter_map(turn).find(|&subject| subject != unit)
}
