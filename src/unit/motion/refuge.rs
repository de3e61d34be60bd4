//! Where bodies go when a wall is put on them: to the nearest cell that they could have walked to.
//!
//! That can only be told while the old walls are known. They move in the next tick, so that a host may
//! paint an area over and cut rooms out of it again.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec2;

use super::floor::{Floor, Limits};
use crate::lanes::{Lanes, V2};
use crate::space::{Surfaces, Terrain};
use crate::unit::physics::Context;
use crate::unit::table::{Refuge, Table, Units};

/// The surfaces know clearances up to this many cells.
const WIDEST_MARGIN: f32 = 14.0;

/// The bodies in an area in which a wall is about to be put, and the cells as they were.
pub(crate) struct Survey {
    /// Each slot, and a point of an open cell on its side of the old walls.
    bodies: Vec<(usize, V2)>,
    cells: Surfaces,
    area: [Vec2; 2],
}

/// What tells apart bodies that find different cells fit: the margin that they need from walls in
/// cells, their limits' bits, and whether they swim.
type Needs = (i32, [u32; 3], bool);

impl Units {
    /// `near` has the slots of all the units that reach into the area. `None` if no body does.
    pub fn survey(&self, near: &[u32], area: [Vec2; 2], terrain: &Terrain) -> Option<Survey> {
        let (table, cells) = (&self.table, terrain.surfaces());
        let is_in_area = |point: Vec2| point.cmpge(area[0]).all() && point.cmple(area[1]).all();
        let bound_there = self.refuges.iter().filter(|(_, refuge)| is_in_area(refuge.to));
        let slots = near.iter().map(|&slot| slot as usize);
        let slots = slots.chain(bound_there.filter_map(|(&id, _)| table.find(id)));
        let bodies = slots.filter(|&slot| table.is_body(slot)).filter_map(|slot| {
            let point = table.point(slot);
            let refuge = self.refuges.get(&table.id(slot)).filter(|it| V2::from(it.from) == point);
            let is_open = |point: &V2| cells.patch(point.x, point.y).clearance >= 0.0;
            let own = terrain.walls().step_clear(point, cells).filter(is_open);
            Some((slot, own.or(refuge.map(|refuge| refuge.to.into()))?))
        });
        let bodies: Vec<_> = bodies.collect();
        (!bodies.is_empty()).then(|| Survey { bodies, cells: cells.clone(), area })
    }

    /// Finds refuges for those of a survey whom the new wall has left no room.
    pub fn find_refuges(&mut self, survey: &Survey, context: &Context) {
        let Some(terrain) = context.terrain else { return };
        let mut by_needs = BTreeMap::<Needs, Vec<(usize, V2)>>::new();
        for &(slot, start) in &survey.bodies {
            let body = self.table.cylinder(slot, context);
            if body.is_stuck() {
                let Limits { slope, step_height, swim_depth, .. } = body.limits;
                let margin =
                    (body.radius / survey.cells.size - 0.5).ceil().within(0.0, WIDEST_MARGIN);
                let limits = [slope, step_height, swim_depth].map(f32::to_bits);
                let swims = self.table.profile(slot).body.swim_speed > 0.0;
                by_needs.entry((margin as i32, limits, swims)).or_default().push((slot, start));
            }
        }
        for ((margin, limits, swims), mut bodies) in by_needs {
            // A cell that is too narrow is better than one across a wall.
            for least in [margin, 0] {
                if bodies.is_empty() {
                    break;
                }
                let nearest =
                    Nearest::new(survey, terrain, margin, (least, limits, swims), context);
                bodies.retain(|&(slot, start)| {
                    let Some(to) = nearest.to(start) else { return true };
                    let (id, from) = (self.table.id(slot), self.table.point(slot).into());
                    self.refuges.insert(id, Refuge { from, to });
                    false
                });
            }
        }
    }

    /// The slots of the bodies that are still stuck, and where each is to be put.
    pub(in crate::unit) fn take_refuges(&mut self, context: &Context) -> Vec<(usize, Vec2)> {
        let (refuges, table) = (std::mem::take(&mut self.refuges), &self.table);
        let due = |(id, Refuge { from, to })| {
            let slot = table.find(id).filter(|&slot| table.is_stuck_at(slot, from, context))?;
            Some((slot, to))
        };
        refuges.into_iter().filter_map(due).collect()
    }
}

impl Table {
    fn is_stuck_at(&self, slot: usize, point: Vec2, context: &Context) -> bool {
        self.is_body(slot)
            && !self.is_carried(slot)
            && self.point(slot) == point.into()
            && self.cylinder(slot, context).is_stuck()
    }
}

/// For each cell of an area, the nearest fit one to which the old cells lead. It is flooded from all
/// the fit cells at once, so it costs the area however many bodies are in it.
struct Nearest<'a> {
    cells: &'a Surfaces,
    first: (i32, i32),
    columns: i32,
    rows: i32,
    /// Indices in the area, or `u32::MAX`.
    sources: Vec<u32>,
}

impl<'a> Nearest<'a> {
    fn new(
        Survey { cells, area, .. }: &'a Survey,
        terrain: &Terrain,
        margin: i32,
        (least, limits, swims): Needs,
        context: &Context,
    ) -> Self {
        let corner = |point: Vec2, by: i32| {
            let (column, row) = cells.cell_of(point);
            let inside = |at: i32, count: usize| at.saturating_add(by).clamp(0, count as i32 - 1);
            (inside(column, cells.columns), inside(row, cells.rows))
        };
        let (first, last) = (corner(area[0], -2 * margin - 4), corner(area[1], 2 * margin + 4));
        let (columns, rows) = (last.0 - first.0 + 1, last.1 - first.1 + 1);
        let sources = vec![u32::MAX; columns as usize * rows as usize];
        let mut nearest = Self { cells, first, columns, rows, sources };

        let [slope, step_height, swim_depth] = limits.map(f32::from_bits);
        let limits = Limits::new([slope, step_height, 0.0, swim_depth], 0.0);
        let (mut queue, mut was_open) =
            (VecDeque::new(), Vec::with_capacity(nearest.sources.len()));
        for index in 0..nearest.sources.len() as u32 {
            let middle = nearest.middle(index);
            let floor = Floor::at(middle, &limits, &context.without_decks());
            let bears = !floor.steep && (swims || !floor.deep);
            was_open.push(bears && cells.patch(middle.x, middle.y).clearance >= 0.0);
            let radius = (least as f32 + 0.5) * cells.size;
            let is_in_bounds =
                (context.physics.confine(middle, radius) - middle).length() < cells.size / 2.0;
            let clearance = terrain.surfaces().patch(middle.x, middle.y).clearance;
            if bears && is_in_bounds && clearance > radius - cells.size {
                nearest.sources[index as usize] = index;
                queue.push_back(index);
            }
        }
        while let Some(index) = queue.pop_front() {
            let (source, (column, row)) = (nearest.sources[index as usize], nearest.cell(index));
            for (column, row) in
                [(column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)]
            {
                let next = nearest.index(column, row).filter(|&next| was_open[next as usize]);
                if let Some(next) = next.filter(|&next| nearest.is_nearer(source, next)) {
                    nearest.sources[next as usize] = source;
                    queue.push_back(next);
                }
            }
        }
        nearest
    }

    fn to(&self, point: V2) -> Option<Vec2> {
        let (column, row) = self.cells.cell_of(point.into());
        let source = self.sources[self.index(column, row)? as usize];
        (source != u32::MAX).then(|| self.middle(source).into())
    }

    fn is_nearer(&self, source: u32, index: u32) -> bool {
        let (known, (column, row)) = (self.sources[index as usize], self.cell(index));
        let distance = |(x, y): (i32, i32)| (x - column).pow(2) + (y - row).pow(2);
        known == u32::MAX || distance(self.cell(source)) < distance(self.cell(known))
    }

    fn index(&self, column: i32, row: i32) -> Option<u32> {
        let (x, y) = (column - self.first.0, row - self.first.1);
        ((0..self.columns).contains(&x) && (0..self.rows).contains(&y))
            .then(|| (y * self.columns + x) as u32)
    }

    fn cell(&self, index: u32) -> (i32, i32) {
        (self.first.0 + index as i32 % self.columns, self.first.1 + index as i32 / self.columns)
    }

    fn middle(&self, index: u32) -> V2 {
        let (column, row) = self.cell(index);
        (self.cells.corner_of(column, row) + self.cells.size / 2.0).into()
    }
}
