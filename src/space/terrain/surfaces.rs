//! The surface of each cell of a terrain, and how far each is from a wall.

use std::ops::Range;

use glam::Vec2;

use super::cells::Cells;
use crate::lanes::{Indices, Lanes, Mask};
use crate::model::limits::fits_a_terrain;
use crate::model::{Region, Surface};
use crate::store::{mix, state};

/// Clearance is counted up to this many cells.
const FAR: u8 = 15;
/// A cell's byte is its clearance and these flags: that it is painted as ice, that it is painted as
/// blocked, and that a solid which blocks touches it. Either of the last two makes its clearance 0.
const ICE: u8 = 16;
const BLOCKED: u8 = 32;
const COVERED: u8 = 64;

state! {
    /// Square cells that cover a terrain. Past its edges the edge cells go on.
    #[derive(Debug)]
    pub(crate) struct Surfaces {
        pub origin: Vec2,
        /// The side of a cell.
        pub size: f32,
        pub columns: usize,
        pub rows: usize,
        per_length: f32 => derived,
        /// The last column and row.
        last: Vec2 => derived,
        /// Empty until it is first painted.
        cells: Cells => derived,
        /// A sum over the cells that are not ground, so that hashing a world need not visit them.
        digest: u64,
    }
}

/// What lanes see of their cells.
pub(crate) struct Patch<L: Lanes> {
    pub ice: L::Mask,
    /// No cell that is blocked or covered is nearer than this. It is negative on one.
    pub clearance: L,
}

impl Surfaces {
    /// All ground, in cells of length 1. They are smaller where the heights are closer than that,
    /// and larger if there would be too many.
    pub fn new(origin: Vec2, extent: Vec2, spacing: f32) -> Self {
        let mut size = spacing.at_most(1.0);
        // The allowance keeps rounding from adding a sliver of a cell.
        let count = |length: f32, size: f32| ((length / size - 0.01).ceil() as usize).max(1);
        while !fits_a_terrain(count(extent.x, size) + 1, count(extent.y, size) + 1) {
            size *= 2.0;
        }
        Self::blank(origin, size, count(extent.x, size), count(extent.y, size))
    }

    pub fn blank(origin: Vec2, size: f32, columns: usize, rows: usize) -> Self {
        Self {
            origin,
            size,
            columns,
            rows,
            per_length: 1.0 / size,
            last: Vec2::new((columns - 1) as f32, (rows - 1) as f32),
            cells: Cells::default(),
            digest: 0,
        }
    }

    /// The same cells, moved and stretched.
    pub fn placed(self, origin: Vec2, stretch: f32) -> Self {
        let size = self.size * stretch;
        Self { origin, size, per_length: 1.0 / size, ..self }
    }

    pub fn is_painted(&self) -> bool {
        !self.cells.is_empty()
    }

    pub fn bytes(&self) -> usize {
        if self.is_painted() { self.columns * self.rows } else { 0 }
    }

    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// The column and the row of the cell that a point is in, which may be past the edges.
    #[inline]
    pub fn cell_of(&self, point: Vec2) -> (i32, i32) {
        let cell = ((point - self.origin) * self.per_length).floor();
        (cell.x as i32, cell.y as i32)
    }

    /// The corner of a cell with the least coordinates.
    #[inline]
    pub fn corner_of(&self, column: i32, row: i32) -> Vec2 {
        self.origin + Vec2::new(column as f32, row as f32) * self.size
    }

    /// The least and the greatest corner of all the cells.
    #[inline(always)]
    pub fn extent(&self) -> (Vec2, Vec2) {
        (self.origin, self.corner_of(self.columns as i32, self.rows as i32))
    }

    /// What a cell is painted as.
    #[inline]
    pub fn get(&self, column: i32, row: i32) -> Surface {
        decode(self.byte(column, row))
    }

    /// A bit for each of 64 cells along a row that is painted as blocked. The first must exist.
    pub fn blocked_bits(&self, row: usize, first: usize) -> u64 {
        let (mut bytes, len) = ([0; 64], (self.columns - first).min(64));
        if self.is_painted() {
            self.cells.read(first, row, &mut bytes[..len]);
            let last = bytes[len - 1];
            bytes[len..].fill(last);
        }
        // The product gathers one bit of each of eight bytes.
        bytes.as_chunks::<8>().0.iter().rev().fold(0, |bits, &eight| {
            let flags = (u64::from_le_bytes(eight) / u64::from(BLOCKED)) & 0x0101_0101_0101_0101;
            bits << 8 | flags.wrapping_mul(0x0102_0408_1020_4080) >> 56
        })
    }

    /// Whether a solid that blocks touches the cell of a point.
    #[inline]
    pub fn is_covered(&self, point: Vec2) -> bool {
        let (column, row) = self.cell_of(point);
        self.byte(column, row) & COVERED > 0
    }

    #[inline]
    fn byte(&self, column: i32, row: i32) -> u8 {
        let column = (column.max(0) as usize).min(self.columns - 1);
        let row = (row.max(0) as usize).min(self.rows - 1);
        if self.is_painted() { self.cells.get(self.cells.index(column, row)) } else { FAR }
    }

    #[inline]
    pub fn at(&self, point: Vec2) -> Surface {
        let (column, row) = self.cell_of(point);
        self.get(column, row)
    }

    #[inline(always)]
    pub fn patch<L: Lanes>(&self, x: L, y: L) -> Patch<L> {
        if !self.is_painted() {
            return Patch { ice: L::no_lanes(), clearance: L::splat(f32::MAX) };
        }
        let indices = self.indices(x, y);
        let index_of = indices.reader();
        let cell = L::from_counts(
            #[inline(always)]
            |lane| (self.cells.get(index_of(lane)) & (ICE | FAR)).into(),
        );
        let ice = cell.is_ge(L::splat(ICE.into()));
        let cells_away = ice.select(cell - f32::from(ICE), cell);
        Patch { ice, clearance: (cells_away - 1.0) * self.size }
    }

    #[inline(always)]
    pub fn prefetch<L: Lanes>(&self, x: L, y: L) {
        if self.is_painted() {
            for index in self.indices(x, y).iter() {
                self.cells.prefetch(index);
            }
        }
    }

    #[inline(always)]
    fn indices<L: Lanes>(&self, x: L, y: L) -> Indices<L> {
        let (x, y) = ((x - self.origin.x) * self.per_length, (y - self.origin.y) * self.per_length);
        let (_, columns) = x.within(L::zero(), L::splat(self.last.x)).whole();
        let (_, rows) = y.within(L::zero(), L::splat(self.last.y)).whole();
        self.cells.indices(columns, rows)
    }

    /// Paints the cells whose middles are in a checked region.
    pub fn paint(&mut self, region: &Region, surface: Surface) {
        let (origin, per_length) = (self.origin, self.per_length);
        let middles = |from: f32, to: f32, origin: f32, count: usize| {
            let first = |at: f32| (((at - origin) * per_length - 0.5).ceil() as usize).min(count);
            first(from)..first(to)
        };
        let (low, high) = region.extent();
        let columns = middles(low.x, high.x, origin.x, self.columns);
        let rows = middles(low.y, high.y, origin.y, self.rows);
        let (mut crossings, mut scratch, mut walls_changed) = (Vec::new(), Vec::new(), false);
        for row in rows.clone() {
            region.crossings(origin.y + (row as f32 + 0.5) * self.size, &mut crossings);
            for &[from, to] in crossings.as_chunks().0 {
                let run = middles(from, to, origin.x, self.columns);
                walls_changed |= self.fill(row, run, &mut scratch, |_| surface);
            }
        }
        if walls_changed {
            self.measure_clearance(columns, rows);
        }
    }

    /// Stretches a picture of surfaces, of this many columns, over all the cells.
    pub fn paint_all(&mut self, picture_columns: usize, picture: &[Surface]) {
        let (columns, rows, picture_rows) =
            (self.columns, self.rows, picture.len() / picture_columns);
        let under =
            |cell: usize, cells: usize, pixels: usize| (2 * cell + 1) * pixels / (2 * cells);
        let mut scratch = Vec::new();
        for row in 0..rows {
            let line = &picture[under(row, rows, picture_rows) * picture_columns..];
            self.fill(row, 0..columns, &mut scratch, |column| {
                line[under(column, columns, picture_columns)]
            });
        }
        self.measure_clearance(0..columns, 0..rows);
    }

    /// Leaves the clearances near those cells to be measured.
    pub(super) fn cover(&mut self, row: usize, run: Range<usize>, is_covered: bool) {
        let mut cells = Vec::new();
        self.read(row, &run, &mut cells);
        for cell in &mut cells {
            *cell =
                with_flags(*cell, *cell & (ICE | BLOCKED) | if is_covered { COVERED } else { 0 });
        }
        self.cells.write(run.start, row, &cells);
    }

    fn read(&mut self, row: usize, run: &Range<usize>, cells: &mut Vec<u8>) {
        if !self.is_painted() {
            self.cells = Cells::filled(self.columns, self.rows, FAR);
        }
        cells.resize(run.len(), 0);
        self.cells.read(run.start, row, cells);
    }

    /// Gives whether a wall came or went, which leaves the clearances near it wrong.
    fn fill(
        &mut self,
        row: usize,
        run: Range<usize>,
        cells: &mut Vec<u8>,
        surface: impl Fn(usize) -> Surface,
    ) -> bool {
        self.read(row, &run, cells);
        let mut walls_changed = false;
        for (column, cell) in run.clone().zip(cells.iter_mut()) {
            let (index, old, new) = (row * self.columns + column, decode(*cell), surface(column));
            if old == new {
                continue;
            }
            let share = |surface| match surface {
                Surface::Ground => 0,
                _ => mix((index as u64) << 2 | surface as u64),
            };
            self.digest = self.digest.wrapping_sub(share(old)).wrapping_add(share(new));
            walls_changed |= old == Surface::Blocked || new == Surface::Blocked;
            let paint = match new {
                Surface::Ground => 0,
                Surface::Ice => ICE,
                Surface::Blocked => BLOCKED,
            };
            *cell = with_flags(*cell, *cell & COVERED | paint);
        }
        self.cells.write(run.start, row, cells);
        walls_changed
    }

    /// A distance transform, in king's moves, of all that walls in these cells can affect.
    pub(super) fn measure_clearance(&mut self, columns: Range<usize>, rows: Range<usize>) {
        if !self.is_painted() {
            return;
        }
        let widen = |range: &Range<usize>, by: u8, count: usize| {
            range.start.saturating_sub(by.into())..(range.end + usize::from(by)).min(count)
        };
        // It works on a copy of the area, with a border of one cell that it only reads.
        let (outer_columns, outer_rows) =
            (widen(&columns, FAR + 1, self.columns), widen(&rows, FAR + 1, self.rows));
        let within = |range: Range<usize>, outer: &Range<usize>| {
            range.start - outer.start..range.end - outer.start
        };
        let columns = within(widen(&columns, FAR, self.columns), &outer_columns);
        let rows = within(widen(&rows, FAR, self.rows), &outer_rows);
        let (width, height) = (outer_columns.len(), outer_rows.len());
        let mut cells = vec![0; width * height];
        for (row, line) in outer_rows.clone().zip(cells.chunks_mut(width)) {
            self.cells.read(outer_columns.start, row, line);
        }
        for row in rows.clone() {
            let line = cells[row * width..][columns.clone()].iter_mut();
            line.filter(|cell| **cell & FAR > 0).for_each(|cell| *cell |= FAR);
        }
        let mut relax = |row: usize, column: usize| {
            let near = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
            let mut nearest = FAR;
            for row in near(row, height) {
                let around = &cells[row * width..][near(column, width)];
                nearest = around.iter().fold(nearest, |nearest, cell| nearest.min(cell & FAR));
            }
            let cell = &mut cells[row * width + column];
            *cell = *cell & !FAR | (*cell & FAR).min(nearest + 1);
        };
        rows.clone().for_each(|row| columns.clone().for_each(|column| relax(row, column)));
        rows.rev().for_each(|row| columns.clone().rev().for_each(|column| relax(row, column)));
        for (row, line) in outer_rows.zip(cells.chunks(width)) {
            self.cells.write(outer_columns.start, row, line);
        }
    }
}

#[inline]
fn decode(cell: u8) -> Surface {
    match cell & (ICE | BLOCKED) {
        0 => Surface::Ground,
        ICE => Surface::Ice,
        _ => Surface::Blocked,
    }
}

/// A cell with other flags, and a clearance that agrees with them.
fn with_flags(cell: u8, flags: u8) -> u8 {
    flags | if flags & (BLOCKED | COVERED) > 0 { 0 } else { (cell & FAR).max(1) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::KeyedRng;

    #[test]
    fn clearance_and_digest_follow_any_order_of_painting() {
        // The strokes are about a corner at which four tiles meet.
        const SIDE: i32 = 160;
        let blank = Surfaces::new(Vec2::ZERO, Vec2::splat(SIDE as f32), 1.0);
        let cells = || (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE));
        let mut surfaces = blank.clone();
        for stroke in 0..60 {
            let draw = |counter| KeyedRng::new(0, stroke).unit(0_u32, counter);
            let surface = [Surface::Blocked, Surface::Ground, Surface::Ice][stroke as usize % 3];
            let radius = draw(2) * if surface == Surface::Blocked { 2.0 } else { 25.0 };
            surfaces
                .paint(&Region::Disc(Vec2::new(draw(0), draw(1)) * 70.0 + 95.0, radius), surface);

            let walls: Vec<_> =
                cells().filter(|&(x, y)| surfaces.get(x, y) == Surface::Blocked).collect();
            for (x, y) in cells() {
                let moves = walls.iter().map(|wall| (wall.0 - x).abs().max((wall.1 - y).abs()));
                let expected = moves.fold(FAR.into(), i32::min) as f32 - 1.0;
                assert_eq!(surfaces.patch(x as f32 + 0.5, y as f32 + 0.5).clearance, expected);
            }
            let mut copy = blank.clone();
            let picture: Vec<_> = cells().map(|(x, y)| surfaces.get(x, y)).collect();
            copy.paint_all(SIDE as usize, &picture);
            assert_eq!((copy.digest, &copy.cells), (surfaces.digest, &surfaces.cells));
        }
    }
}
