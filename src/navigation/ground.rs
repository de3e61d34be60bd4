//! Which cells a kind of pawn can cross.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::cell::{Area, Cell, MOVES};
use super::work::{self, Work};
use crate::lanes::Lanes;
use crate::space::{Surfaces, Terrain};

/// The surfaces know clearances up to this many cells.
const WIDEST_MARGIN: f32 = 14.0;
/// The longest line that is looked along without a search, in cells.
const LONGEST_LINE: u16 = 256;

/// What decides where a pawn can go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Passage {
    pub radius: f32,
    /// The steepest slope that it crosses, as a rise for each cell.
    pub slope: f32,
    /// The deepest water that it walks through.
    pub wading: f32,
    /// Whether it crosses deeper water, whatever the slope of the bed.
    pub swims: bool,
    /// The least and the greatest corner of the world, whose sides are walls too.
    pub bounds: [Vec2; 2],
}

impl Passage {
    /// Whether the pawn can walk straight from one point to another. On terrain that can hinder
    /// it, a line of over 256 cells is never taken to be clear.
    pub fn is_clear(self, terrain: &Terrain, from: Vec2, to: Vec2) -> bool {
        let ground = Ground::new(terrain, self);
        let room = ground.surfaces.patch(from.x, from.y).clearance;
        if !ground.relief_matters && room >= from.distance(to) + self.radius {
            return true;
        }
        let (from, to) = (Cell::of(ground.surfaces, from), Cell::of(ground.surfaces, to));
        from.moves_to(to) <= LONGEST_LINE && ground.sees(from, to, &mut Work::default())
    }

    /// Whether a wall, a cliff or deep water may keep the pawn off a point.
    pub fn is_cramped(self, terrain: &Terrain, point: Vec2) -> bool {
        let mut ground = Ground::new(terrain, self);
        ground.margin += 1;
        let room = ground.room(ground.cell_under(point), &mut Work::default());
        room.is_none_or(|room| room < self.radius)
    }

    /// Whether two kinds of pawn find the same cells open.
    pub(super) fn is_like(self, other: Self, surfaces: &Surfaces) -> bool {
        Self { radius: other.radius, ..self } == other
            && self.margin(surfaces) == other.margin(surfaces)
    }

    /// The cells that must lie between a wall and a cell, for the pawn to fit at its middle.
    pub(super) fn margin(self, surfaces: &Surfaces) -> i16 {
        (self.radius / surfaces.size - 0.5).ceil().within(0.0, WIDEST_MARGIN) as i16
    }
}

/// A terrain as one kind of pawn finds it.
pub(super) struct Ground<'a> {
    pub terrain: &'a Terrain,
    pub surfaces: &'a Surfaces,
    passage: Passage,
    margin: i16,
    /// An open cell has more clearance than this.
    tight: f32,
    relief_matters: bool,
}

impl<'a> Ground<'a> {
    pub fn new(terrain: &'a Terrain, passage: Passage) -> Self {
        let surfaces = terrain.surfaces();
        let may_drown = terrain.water_level().is_some() && !passage.swims;
        Self {
            terrain,
            surfaces,
            passage,
            margin: passage.margin(surfaces),
            tight: (f32::from(passage.margin(surfaces)) - 0.5) * surfaces.size,
            relief_matters: may_drown || terrain.steepest() > passage.slope,
        }
    }

    #[inline]
    pub fn is_open(&self, cell: Cell, work: &mut Work) -> bool {
        self.room(cell, work).is_some_and(|room| room > self.tight)
    }

    /// Whether a [sweep](Cell::sweep) meets only open cells. Where only walls matter, it strides
    /// down the middle by their clearance, and sweeps just the part that passes close to one.
    pub fn sees(&self, from: Cell, to: Cell, work: &mut Work) -> bool {
        if self.relief_matters || self.on_terrain(to) != to {
            return from.sweep(to, |cell| self.is_open(cell, work));
        }
        let (mut along, mut narrows) = (0, 0..0);
        while along <= from.moves_to(to).into() {
            let room = self.room(from.partway(to, along), work);
            let Some(room) = room.filter(|&room| room > self.tight) else { return false };
            // Every cell within this many moves is open too.
            let spare = u32::from(((room - self.tight) / self.surfaces.size) as u16);
            if spare < 2 {
                narrows = if narrows.is_empty() { along } else { narrows.start }..along + 1;
            }
            along += spare.max(2) - 1;
        }
        from.sweep_part(to, narrows, |cell| self.is_open(cell, work))
    }

    /// Whether the line from a point to the middle of a cell enters only open cells. Unlike
    /// [`Self::sees`], this stays true as a pawn walks along the line.
    pub fn is_open_along(&self, from: Vec2, to: Cell, work: &mut Work) -> bool {
        let (mut cell, line) = (Cell::of(self.surfaces, from), to.middle(self.surfaces) - from);
        let (east, north) = cell.heading(to);
        let ahead = Vec2::new(east.into(), north.into()) * (0.5 * self.surfaces.size) - from;
        while cell != to {
            let corner = cell.middle(self.surfaces) + ahead;
            let meets_side_first = (corner.x * line.y).abs() < (corner.y * line.x).abs();
            let goes_across = cell.y == to.y || (cell.x != to.x && meets_side_first);
            cell = cell.moved(if goes_across { (east, 0) } else { (0, north) });
            if !self.is_open(cell, work) {
                return false;
            }
        }
        true
    }

    /// The cell that a point is in, or the nearest one if it is past the edges.
    pub fn cell_under(&self, point: Vec2) -> Cell {
        self.on_terrain(Cell::of(self.surfaces, point))
    }

    /// The open cell by which a pawn at a point joins a route. A wide pawn can stand nearer to a
    /// wall than any open cell, so this backs away from walls until it finds one.
    pub fn footing(&self, point: Vec2, work: &mut Work) -> Option<Cell> {
        let point = self.terrain.walls().step_clear(point.into(), self.surfaces)?.into();
        let mut cell = self.cell_under(point);
        let mut room = self.room(cell, work).unwrap_or(f32::MIN);
        while room <= self.tight {
            let is_wall = |step| {
                let Cell { x, y } = cell.moved(step);
                !self.surfaces.is_open(x.into(), y.into())
            };
            let gap = |cell: Cell| cell.middle(self.surfaces).distance_squared(point);
            (cell, room) = MOVES
                .into_iter()
                .filter(|&(x, y)| x == 0 || y == 0 || !(is_wall((x, 0)) || is_wall((0, y))))
                .filter_map(|step| Some((cell.moved(step), self.room(cell.moved(step), work)?)))
                .filter(|&(_, next_room)| next_room > room)
                .min_by(|a, b| gap(a.0).total_cmp(&gap(b.0)))?;
        }
        Some(cell)
    }

    /// The end of the routes to a point, unless no pawn of this kind could be there.
    pub fn goal(&self, point: Vec2, work: &mut Work) -> Option<Goal> {
        let beside = self.terrain.walls().step_clear(point.into(), self.surfaces)?;
        self.room(self.cell_under(beside.into()), work)?;
        let (cell, footing) = (Cell::of(self.surfaces, point), self.footing(point, work)?);
        let approach = Area::between(cell, footing);
        Some(Goal { point, footing, approach, is_on_footing: cell == footing })
    }

    fn on_terrain(&self, cell: Cell) -> Cell {
        let (columns, rows) = (self.surfaces.columns as i16, self.surfaces.rows as i16);
        Cell { x: cell.x.clamp(0, columns - 1), y: cell.y.clamp(0, rows - 1) }
    }

    /// A cell's clearance, unless it is off the terrain or out of bounds, blocked, too steep or too deep.
    #[inline]
    fn room(&self, cell: Cell, work: &mut Work) -> Option<f32> {
        work.spent += if self.relief_matters { work::RELIEF } else { work::SURFACE };
        let middle = cell.middle(self.surfaces);
        let patch = self.surfaces.patch(middle.x, middle.y);
        let [low, high] = self.passage.bounds;
        let (along_x, along_y) = (
            (middle.x - low.x).at_most(high.x - middle.x),
            (middle.y - low.y).at_most(high.y - middle.y),
        );
        let to_bounds = along_x.at_most(along_y) - self.surfaces.size / 2.0;
        let bears = self.on_terrain(cell) == cell
            && to_bounds > -self.surfaces.size
            && patch.clearance >= 0.0
            && (!self.relief_matters || self.relief_allows(middle, patch.ice));
        let room = bears.then_some(patch.clearance.at_most(to_bounds))?;
        let is_wide = self.relief_matters && self.margin > 0;
        Some(if is_wide { room.at_most(self.relief_clearance(cell, work)) } else { room })
    }

    /// The room between a cell and any deep water, or any cliff that rises from its side, up to the margin.
    fn relief_clearance(&self, cell: Cell, work: &mut Work) -> f32 {
        let (terrain, size, centre) =
            (self.terrain, self.surfaces.size, cell.middle(self.surfaces));
        let reach = (f32::from(self.margin) + 0.5) * size;
        let steepest = terrain.steepest_near(centre.x, centre.y, reach);
        let shallows = terrain.water_level().filter(|_| !self.passage.swims);
        let shallows = shallows.map_or(f32::MIN, |level| level - self.passage.wading);
        let lowest = terrain.height(centre.x, centre.y) - 1.5 * reach * steepest;
        if steepest <= self.passage.slope && lowest >= shallows {
            return f32::MAX;
        }
        let mut hinders = |step: (i16, i16)| {
            work.spent += work::RELIEF;
            let middle = cell.moved(step).middle(self.surfaces);
            let is_ice = self.surfaces.patch(middle.x, middle.y).ice;
            !self.relief_allows(middle, is_ice) && {
                let relief = terrain.relief(middle.x, middle.y);
                let slope = Vec2::from(relief.slope);
                slope.dot(middle - centre) > 0.0 || relief.height - slope.length() * size < shallows
            }
        };
        let ring = (1..=self.margin).find(|&ring| {
            let sides = |at: i16| [(at, -ring), (-at, ring), (-ring, -at), (ring, at)];
            (-ring..ring).flat_map(sides).any(&mut hinders)
        });
        ring.map_or(f32::MAX, |ring| f32::from(ring - 1) * size)
    }

    /// A bilinear square is steepest and deepest at its corners.
    fn relief_allows(&self, middle: Vec2, is_ice: bool) -> bool {
        // Just inside them, so as not to meet the slope of the next square.
        let reach = 0.49 * self.surfaces.size;
        let Passage { slope, wading, swims, .. } = self.passage;
        [(-reach, -reach), (reach, -reach), (-reach, reach), (reach, reach)].iter().all(|(x, y)| {
            let relief = self.terrain.relief(middle.x + x, middle.y + y);
            match self.terrain.water_level().map(|level| level - relief.height) {
                Some(depth) if is_ice && depth > 0.0 => true,
                Some(depth) if depth > wading => swims,
                _ => Vec2::from(relief.slope).length_squared() <= slope * slope,
            }
        })
    }
}

/// Where a route ends.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Goal {
    pub point: Vec2,
    /// The open cell that searches start from.
    pub footing: Cell,
    /// From these cells a pawn walks straight to the point, though they may not be open.
    pub approach: Area,
    pub is_on_footing: bool,
}

impl Goal {
    /// Whether a pawn is to walk straight to it. A thin wall may share a cell with them both.
    #[inline]
    pub fn is_at_hand(&self, terrain: &Terrain, position: Vec2) -> bool {
        self.approach.contains(Cell::of(terrain.surfaces(), position))
            && (self.is_on_footing || !terrain.walls().cross(position.into(), self.point.into()))
    }
}
