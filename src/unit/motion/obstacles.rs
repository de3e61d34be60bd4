//! Collide and slide: one body's step along walls, cliffs, shores and the world's bounds.

use super::floor::{Floor, Limits};
use crate::lanes::{Lanes, V2};
use crate::model::{Footing, Ice, Surface};
use crate::space::{Surfaces, Terrain};
use crate::unit::physics::Context;
use crate::unit::table::FootingCode;

/// A step is taken in up to this many pieces, each too short to pass through anything.
const PIECES: f32 = 256.0;
/// The least and the greatest radius that walls see, and how far a body that is walled in is taken
/// to get it out, all in the terrain's cells.
const THINNEST: f32 = 1.0 / 16.0;
const FATTEST: f32 = 12.0;
const RESCUE: i32 = 32;

pub(super) struct BlockedBody {
    pub position: V2,
    pub feet: f32,
    pub radius: f32,
    pub slide: V2,
    pub footing: FootingCode,
    pub swims: bool,
    pub restitution: f32,
    pub limits: Limits<f32>,
}

/// Gives where the step ends, and the slide after any bounces.
#[inline(never)]
pub(super) fn get_past(mut body: BlockedBody, step: V2, context: &Context) -> (V2, V2) {
    let (slide, room) = (body.slide, context.physics.room_for(body.radius));
    match context.terrain.filter(|_| !body.footing.is(Footing::Flying)) {
        Some(terrain) => body.cross(terrain, step, room, context),
        None => body.position = body.confine(body.position + step, room),
    }
    // Classic ice has its own rule for the edge of the map.
    (body.position, if matches!(context.physics.ice, Ice::Classic(_)) { slide } else { body.slide })
}

impl BlockedBody {
    fn cross(&mut self, terrain: &Terrain, step: V2, room: (V2, V2), context: &Context) {
        let cells = terrain.surfaces();
        if Floor::at(self.position, &self.limits, context).deck.is_some() {
            // A deck may pass over walls. All that they do is keep its riders from getting off.
            let next = self.confine(self.position + step, room);
            let floor = Floor::at(next, &self.limits, context);
            let is_barred = floor.clearance < 0.0 || (floor.steep && floor.height > self.feet);
            self.position = if is_barred { self.position } else { next };
            return;
        }
        let radius = self.radius.within(THINNEST * cells.size, FATTEST * cells.size);
        if cells.at(self.position.into()) == Surface::Blocked {
            let opening = nearest_opening(cells, self.position);
            self.position = self.confine(opening.unwrap_or(self.position), room);
            return;
        }
        let minds_relief = terrain.steepest() > self.limits.slope
            || (!self.swims && terrain.water_level().is_some());
        let mut stride = 0.9 * radius;
        if minds_relief {
            stride = stride.at_most(terrain.spacing() / 2.0);
        }
        let pieces = ((step.length() / stride) as u32 + 1).min(PIECES as u32);
        let piece = (step * (1.0 / pieces as f32)).capped(stride);
        for _ in 0..pieces {
            let piece = if minds_relief { self.along_relief(context, piece) } else { piece };
            let next = self.confine(self.position + piece, room);
            let next = self.clear_of_walls(cells, next, radius);
            self.position = self.confine(next, room);
            if minds_relief && self.footing.is_supported() {
                self.feet = Floor::at(self.position, &self.limits, context).height;
            }
        }
    }

    /// The piece, or its part along the foot of a cliff or the edge of deep water, or nothing.
    fn along_relief(&mut self, context: &Context, piece: V2) -> V2 {
        let Some(normal) = self.barrier(context, piece) else { return piece };
        self.bounce(normal);
        // Leaning away keeps it from catching where the contour curves.
        let along = piece - normal * piece.dot(normal).at_most(0.0);
        let leaning = along + normal * (0.2 * along.length());
        let is_open = |piece: &V2| self.barrier(context, *piece).is_none();
        [along, leaning].into_iter().find(is_open).unwrap_or_default()
    }

    /// The normal of the cliff or the shore that a piece would cross.
    fn barrier(&self, context: &Context, piece: V2) -> Option<V2> {
        let point = self.position + piece;
        let floor = Floor::at(point, &self.limits, context);
        if floor.steep && floor.height > self.feet {
            return Some(-floor.slope.direction());
        }
        let is_too_deep = floor.deep && !self.swims && self.footing.is(Footing::Ground);
        context
            .terrain
            .filter(|_| is_too_deep)
            .map(|terrain| terrain.relief(point.x, point.y).slope.direction())
    }

    fn confine(&mut self, point: V2, (low, high): (V2, V2)) -> V2 {
        let inside = V2::new(point.x.within(low.x, high.x), point.y.within(low.y, high.y));
        if inside != point {
            self.bounce(V2::new(inside.x - point.x, 0.0).direction());
            self.bounce(V2::new(0.0, inside.y - point.y).direction());
        }
        inside
    }

    /// Pushes a point out of the walls, the nearest first. If they leave it no room, as at a gap
    /// that is too narrow, the body stays where it is.
    fn clear_of_walls(&mut self, cells: &Surfaces, mut point: V2, radius: f32) -> V2 {
        // Far from the origin a position cannot be set as finely.
        let allowance = 0.002 * radius + (point.x.abs() + point.y.abs()) * 1.2e-7;
        for _ in 0..4 {
            let Some((away, distance)) = nearest_wall(cells, point, radius - allowance) else {
                return point;
            };
            self.bounce(away);
            point = point + away * (radius - distance);
        }
        // One that is already squeezed may go where it is no more so.
        let room = |point| nearest_wall(cells, point, radius).map_or(radius, |wall| wall.1);
        let is_no_worse =
            room(point) > 0.0 && room(point) >= room(self.position).at_most(radius - allowance);
        if is_no_worse { point } else { self.position }
    }

    fn bounce(&mut self, normal: V2) {
        let approach = self.slide.dot(normal).at_most(0.0);
        self.slide = self.slide - normal * (approach * (1.0 + self.restitution));
    }
}

/// The direction from the nearest blocked cell that is within `reach`, and its distance.
fn nearest_wall(cells: &Surfaces, point: V2, reach: f32) -> Option<(V2, f32)> {
    if cells.patch(point.x, point.y).clearance > reach {
        return None;
    }
    let (west, south) = cells.cell_of(glam::Vec2::from(point) - reach);
    let (east, north) = cells.cell_of(glam::Vec2::from(point) + reach);
    let (mut nearest, mut least) = (None, reach.at_least(0.0) * reach);
    for row in south..=north {
        for column in (west..=east).filter(|&column| cells.get(column, row) == Surface::Blocked) {
            let (low, high) = (cells.corner_of(column, row), cells.corner_of(column + 1, row + 1));
            let away =
                point - V2::new(point.x.within(low.x, high.x), point.y.within(low.y, high.y));
            if away.length_squared() < least {
                (nearest, least) = (Some(away), away.length_squared());
            }
        }
    }
    nearest.map(|away| (away.direction(), least.sqrt()))
}

/// The middle of a near cell that is not blocked.
#[cold]
fn nearest_opening(cells: &Surfaces, point: V2) -> Option<V2> {
    let (column, row) = cells.cell_of(point.into());
    (1..=RESCUE).find_map(|ring| {
        let sides =
            (-ring..=ring).flat_map(|at| [(at, -ring), (at, ring), (-ring, at), (ring, at)]);
        sides
            .map(|(east, north)| (column + east, row + north))
            .filter(|&(column, row)| cells.get(column, row) != Surface::Blocked)
            .map(|(column, row)| V2::from(cells.corner_of(column, row) + cells.size / 2.0))
            .min_by(|a, b| (*a - point).length_squared().total_cmp(&(*b - point).length_squared()))
    })
}
