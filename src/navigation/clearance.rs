//! Where one size of body fits, and which lines it can walk.

use smallvec::SmallVec;

use std::borrow::Cow;
use std::sync::Arc;

use super::obstacles::Obstacles;
use super::piece::{Piece, Surroundings, is_clear_of};
use crate::lanes::{Lanes, V2};
use crate::model::Surface;
use crate::space::{Bounds, Surfaces, Terrain};

/// The share of its radius by which a body may graze. A moving one is allowed twice that.
pub(super) const GRAZE: f32 = 0.001;
/// A line is tested against solids in stretches of this many cells, so that few are near each.
const STRETCH: f32 = 24.0;

/// A world's terrain, with its bounds.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub terrain: &'a Terrain,
    pub bounds: Bounds,
}

#[derive(Clone)]
pub(crate) struct Clearance<'a> {
    pub(super) ground: Ground<'a>,
    pub(super) obstacles: Cow<'a, Arc<Obstacles>>,
    pub radius: f32,
    slack: f32,
}

impl<'a> Clearance<'a> {
    pub(super) fn new(ground: Ground<'a>, obstacles: Cow<'a, Arc<Obstacles>>, radius: f32) -> Self {
        let (low, high) = ground.terrain.surfaces().extent();
        let rounding = (low.abs() + high.abs()).max_element() * 1.2e-7;
        Self { ground, obstacles, radius, slack: (GRAZE * radius + rounding).at_most(radius / 8.0) }
    }

    #[inline(always)]
    pub(super) fn cells(&self) -> &'a Surfaces {
        self.ground.terrain.surfaces()
    }

    /// The side of one of the terrain's cells.
    #[inline(always)]
    pub fn cell(&self) -> f32 {
        self.cells().size
    }

    /// Whether nothing but the bounds is in anyone's way.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.obstacles.is_empty() && self.ground.terrain.walls().is_empty()
    }

    /// A point in the terrain's cells, from its origin.
    #[inline(always)]
    pub(super) fn to_cells(&self, point: V2) -> V2 {
        (point - self.cells().origin.into()) * (1.0 / self.cell())
    }

    /// Whether the body can walk straight between two points that are in bounds.
    #[inline]
    pub fn sees(&self, from: V2, to: V2) -> bool {
        self.sees_as(from, to, self.grazing_radius())
    }

    /// The same for a body of another radius.
    pub fn sees_as(&self, from: V2, to: V2, radius: f32) -> bool {
        self.misses_cells(from, to, radius) && self.misses_solids(from, to, radius)
    }

    /// The radius for which [`Self::sees`] tests.
    #[inline]
    pub(super) fn grazing_radius(&self) -> f32 {
        self.radius - self.slack
    }

    #[inline]
    pub(super) fn misses_cells(&self, from: V2, to: V2, radius: f32) -> bool {
        !self.obstacles.meet(self.to_cells(from), self.to_cells(to), radius / self.cell())
    }

    /// As [`Self::sees`], from where a body is. It may be a little too near to something.
    pub fn sees_from(&self, place: V2, to: V2) -> bool {
        self.sees(place, to)
            || self.eased(place).is_some_and(|from| from != place && self.sees(from, to))
    }

    /// The nearest place where it fits, on the same side of everything as a point.
    pub fn eased(&self, point: V2) -> Option<V2> {
        if self.sees(point, point) && self.bounds_near(point, self.grazing_radius()).count() == 0 {
            return Some(point);
        }
        let limit = 1.5 * self.radius;
        let around = self.around(point, limit);
        let is_outside = |piece: &Piece| piece.gap(point).distance >= 0.0;
        around.pieces.iter().all(is_outside).then(|| around.fit(point, limit))?
    }

    /// Appends a leg's end, after the points by which the body slides round what it would graze. Only a link
    /// between nodes in a tight place needs any.
    pub(super) fn bend(&self, [from, to]: [V2; 2], out: &mut Vec<V2>) {
        let (middle, length) = ((from + to) * 0.5, (to - from).length());
        let may_graze = (0.25 * self.radius..3.0 * self.cell()).contains(&length);
        let grazes = may_graze && !self.sees_as(from, to, 0.99 * self.radius - self.slack);
        let pushed =
            grazes.then(|| self.around(middle, length).fit(middle, 0.6 * length)).flatten();
        let is_nearer =
            |point: &V2| [from, to].iter().all(|&end| (*point - end).length() < 0.9 * length);
        match pushed.filter(is_nearer) {
            Some(point) => {
                [[from, point], [point, to]].into_iter().for_each(|leg| self.bend(leg, out))
            }
            None => out.push(to),
        }
    }

    /// Whether a line crosses a painted wall or a solid. Cliffs and water do not count.
    pub(super) fn crosses_a_wall(&self, from: V2, to: V2) -> bool {
        let steps = (((to - from).length() * 4.0 / self.cell()) as u32).clamp(1, 256);
        let is_wall = |step: u32| {
            let point = from + (to - from) * (step as f32 / steps as f32);
            self.cells().at(point.into()) == Surface::Blocked
        };
        (0..=steps).any(is_wall) || !self.misses_solids(from, to, self.slack)
    }

    fn misses_solids(&self, from: V2, to: V2, radius: f32) -> bool {
        let walls = self.ground.terrain.walls();
        walls.is_empty()
            || stretches(from, to).all(|ends| {
                let ((middle, reach), mut misses) = (box_round(ends, radius), true);
                if self.room_at(middle) <= reach.length() {
                    walls.near(middle, reach, |_, shape| {
                        misses = misses && is_clear_of(shape, ends, radius);
                    });
                }
                misses
            })
    }

    /// No solid is nearer to a point than this. One may graze a cell without covering it.
    #[inline]
    fn room_at(&self, point: V2) -> f32 {
        let room = self.cells().patch(point.x, point.y).clearance;
        self.ground.terrain.with_overhang(room, point) - 0.1 * self.cell()
    }

    /// The sides of the bounds that are within `reach` of a point.
    pub(super) fn bounds_near(&self, point: V2, reach: f32) -> impl Iterator<Item = Piece> {
        let Bounds { low, high } = self.ground.bounds;
        let (low, high, east) = (V2::new(low.x, low.y), V2::new(high.x, high.y), V2::new(1.0, 0.0));
        [(low, east), (low, east.left()), (high, -east), (high, -east.left())]
            .into_iter()
            .map(|(point, normal)| Piece::Bound { point, normal })
            .filter(move |side| side.gap(point).distance < reach)
    }

    /// The solids within `reach` of a point along either axis, and perhaps more. Their order is fixed.
    pub(super) fn solids_near(&self, point: V2, reach: f32) -> impl Iterator<Item = Piece> {
        let mut solids = SmallVec::<[_; 8]>::new();
        let walls = self.ground.terrain.walls();
        walls.near(point, V2::new(reach, reach), |slot, &shape| solids.push((slot, shape)));
        solids.sort_unstable_by_key(|&(slot, _)| slot);
        solids.into_iter().map(|(_, shape)| Piece::Solid(shape))
    }

    /// All that the body could touch from within `range` of a point.
    pub(super) fn around(&self, point: V2, range: f32) -> Surroundings {
        let (reach, size, middle) = (range + self.radius, self.cell(), self.to_cells(point));
        let span =
            |at: f32| ((at - reach / size).floor() as i32, (at + reach / size).floor() as i32);
        let ((west, east), (south, north)) = (span(middle.x), span(middle.y));
        let mut pieces = SmallVec::<[Piece; 16]>::from_iter(self.bounds_near(point, reach));
        for (row, first) in
            (south..=north).flat_map(|row| (west..=east).step_by(127).map(move |it| (row, it)))
        {
            let mut bits =
                self.obstacles.window(row, first) & !(u128::MAX << (east - first + 1).min(127));
            while bits != 0 {
                let start = bits.trailing_zeros();
                let len = (bits >> start).trailing_ones();
                bits &= u128::MAX << (start + len);
                let half = V2::new(len as f32, 1.0) * (size / 2.0);
                let middle = V2::from(self.cells().corner_of(first + start as i32, row)) + half;
                pieces.push(Piece::Cells { middle, half });
            }
        }
        pieces.extend(self.solids_near(point, reach));
        pieces.retain(|piece| piece.gap(point).distance < reach);
        Surroundings { pieces, radius: self.radius, slack: self.slack }
    }
}

/// The ends of each stretch of a line.
#[inline]
pub(super) fn stretches(from: V2, to: V2) -> impl Iterator<Item = [V2; 2]> {
    let count = (((to - from).length() / STRETCH) as u32 + 1).min(1024);
    let part = (to - from) * (1.0 / count as f32);
    (0..count)
        .map(move |stretch| from + part * stretch as f32)
        .map(move |start| [start, start + part])
}

/// The middle and the half size of the box round a disc that slides along a line.
#[inline]
pub(super) fn box_round([from, to]: [V2; 2], radius: f32) -> (V2, V2) {
    let half = (to - from) * 0.5;
    (from + half, V2::new(half.x.abs() + radius, half.y.abs() + radius))
}
