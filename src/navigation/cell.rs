//! Cells of the terrain's surfaces, and the cells that lie between two of them.

use std::ops::Range;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::space::Surfaces;

/// The cost of a move along an axis. 99/70 is the square root of 2 to four places.
pub(super) const STRAIGHT: u32 = 70;
pub(super) const DIAGONAL: u32 = 99;
/// Beyond any terrain, yet near enough that no difference overflows.
const FAR: i32 = 16_000;

/// The eight moves in order round the compass. Each odd one is a diagonal between its neighbours.
pub(super) const MOVES: [(i16, i16); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// A column and a row, which may be past the terrain's edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "(i16, i16)", into = "(i16, i16)")]
pub(super) struct Cell {
    pub x: i16,
    pub y: i16,
}

impl From<Cell> for (i16, i16) {
    fn from(cell: Cell) -> Self {
        (cell.x, cell.y)
    }
}

impl TryFrom<(i16, i16)> for Cell {
    type Error = &'static str;

    fn try_from((x, y): (i16, i16)) -> Result<Self, Self::Error> {
        let is_near = [x, y].into_iter().all(|at| i32::from(at).abs() <= FAR);
        is_near.then_some(Self { x, y }).ok_or("a cell is far beyond any terrain")
    }
}

impl Cell {
    #[inline]
    pub fn of(surfaces: &Surfaces, point: Vec2) -> Self {
        let (x, y) = surfaces.cell_of(point);
        Self { x: x.clamp(-FAR, FAR) as i16, y: y.clamp(-FAR, FAR) as i16 }
    }

    #[inline]
    pub fn middle(self, surfaces: &Surfaces) -> Vec2 {
        surfaces.corner_of(self.x.into(), self.y.into()) + 0.5 * surfaces.size
    }

    #[inline]
    pub fn moved(self, (x, y): (i16, i16)) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }

    /// The move that shrinks the gap to another cell along each axis.
    pub fn heading(self, to: Self) -> (i16, i16) {
        ((to.x - self.x).signum(), (to.y - self.y).signum())
    }

    pub fn moves_to(self, to: Self) -> u16 {
        self.x.abs_diff(to.x).max(self.y.abs_diff(to.y))
    }

    /// The cost of a path to another cell, were nothing in between.
    pub fn least_cost_to(self, to: Self) -> u32 {
        let diagonals = self.x.abs_diff(to.x).min(self.y.abs_diff(to.y));
        STRAIGHT * u32::from(self.moves_to(to)) + (DIAGONAL - STRAIGHT) * u32::from(diagonals)
    }

    pub fn to_bits(self) -> u32 {
        u32::from(self.y as u16) << 16 | u32::from(self.x as u16)
    }

    pub fn from_bits(bits: u32) -> Self {
        Self { x: bits as i16, y: (bits >> 16) as i16 }
    }

    /// Whether all the cells pass that this one's square overlaps as it slides to another. If they
    /// do, any point of the one sees any point of the other.
    pub fn sweep(self, to: Self, passes: impl FnMut(Self) -> bool) -> bool {
        self.sweep_part(to, 0..u32::from(self.moves_to(to)) + 1, passes)
    }

    /// The cell that is nearest to the line to another, this many moves along it. The cells that a
    /// sweep takes in at `n` moves further are within `n + 2` of it.
    pub fn partway(self, to: Self, moves: u32) -> Self {
        let (long, (sign_x, sign_y)) = (u32::from(self.moves_to(to)).max(1), self.heading(to));
        let share = |gap: u16| ((moves * u32::from(gap) + long / 2) / long) as i16;
        self.moved((sign_x * share(self.x.abs_diff(to.x)), sign_y * share(self.y.abs_diff(to.y))))
    }

    /// As [`Self::sweep`], for the cells that are these numbers of moves along the line.
    pub fn sweep_part(
        self,
        to: Self,
        mut part: Range<u32>,
        mut passes: impl FnMut(Self) -> bool,
    ) -> bool {
        let (across, up) = (u32::from(self.x.abs_diff(to.x)), u32::from(self.y.abs_diff(to.y)));
        let (long, short) = (across.max(up), across.min(up));
        let (sign_x, sign_y) = self.heading(to);
        part.all(|along| {
            let first = along.saturating_sub(1) * short / long.max(1);
            let last = ((along + 1).min(long) * short).div_ceil(long.max(1));
            (first..last + 1).all(|aside| {
                let (x, y) = if across >= up { (along, aside) } else { (aside, along) };
                passes(self.moved((sign_x * x as i16, sign_y * y as i16)))
            })
        })
    }
}

/// A rectangle of cells, which includes both its corners.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Area {
    low: Cell,
    high: Cell,
}

impl Area {
    #[inline]
    pub fn between(one: Cell, other: Cell) -> Self {
        Self { low: one, high: one }.including(other)
    }

    #[inline]
    pub fn including(self, cell: Cell) -> Self {
        Self {
            low: Cell { x: self.low.x.min(cell.x), y: self.low.y.min(cell.y) },
            high: Cell { x: self.high.x.max(cell.x), y: self.high.y.max(cell.y) },
        }
    }

    pub fn widened(self, cells: i16) -> Self {
        Self { low: self.low.moved((-cells, -cells)), high: self.high.moved((cells, cells)) }
    }

    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        self.overlaps(Self { low: cell, high: cell })
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.low.x <= other.high.x
            && other.low.x <= self.high.x
            && self.low.y <= other.high.y
            && other.low.y <= self.high.y
    }
}
