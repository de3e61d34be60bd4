//! The ground, as a grid of heights.

use std::sync::Arc;

use glam::Vec2;

use super::ceiling::{Ceiling, TILE};
use crate::lanes::{DefaultFloatMode, Lanes};
use crate::model::limits::{COORDINATE, TERRAIN_SIDE, check_number};
use crate::model::{Error, Result};

/// The ground: heights on a square grid, joined bilinearly. Past its edges the edge heights go on.
///
/// Clones share the heights.
///
/// ```
/// use enfilade::{Terrain, vec2};
///
/// let ramp = Terrain::from_heights(2, 2, vec![0.0, 4.0, 0.0, 4.0])?.placed(vec2(0.0, 0.0), 10.0)?;
/// assert_eq!(ramp.height_at(vec2(2.5, 0.0)), 1.0);
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Terrain {
    heights: Arc<Vec<f32>>,
    ceiling: Arc<Ceiling>,
    columns: usize,
    rows: usize,
    origin: Vec2,
    spacing: f32,
    samples_per_cell: f32,
}

impl Terrain {
    /// Makes terrain from heights in cells, row by row: X grows along a row and Y from one row to
    /// the next. The first is at the origin, and they are one cell apart.
    ///
    /// # Errors
    ///
    /// If a side is not from 2 to 8,193 samples, the count is wrong, or a height is not within
    /// 65,536 cells of 0.
    pub fn from_heights(columns: usize, rows: usize, heights: Vec<f32>) -> Result<Self> {
        Self::check_size(columns, rows)?;
        if heights.len() != columns * rows {
            let expected = format_args!("{} for {columns} by {rows}", columns * rows);
            return Err(Error::invalid("the number of heights", heights.len(), expected));
        }
        for &height in &heights {
            check_number("a terrain height", height, -COORDINATE, COORDINATE)?;
        }
        let _mode = DefaultFloatMode::enter();
        Ok(Self {
            ceiling: Arc::new(Ceiling::new(columns, &heights)),
            heights: Arc::new(heights),
            columns,
            rows,
            origin: Vec2::ZERO,
            spacing: 1.0,
            samples_per_cell: 1.0,
        })
    }

    /// Refuses a size beyond the limit, for readers to call before they take any memory.
    pub(crate) fn check_size(columns: usize, rows: usize) -> Result<()> {
        if [columns, rows].iter().all(|side| (2..=TERRAIN_SIDE).contains(side)) {
            return Ok(());
        }
        Err(Error::invalid(
            "the terrain's size",
            format_args!("{columns} by {rows} samples"),
            format_args!("2 to {TERRAIN_SIDE} a side"),
        ))
    }

    /// Puts the first sample at `origin`, and the samples `spacing` cells apart.
    ///
    /// # Errors
    ///
    /// If the origin is not within 65,536 cells, or the spacing is not from 0.001 to 65,536.
    pub fn placed(self, origin: Vec2, spacing: f32) -> Result<Self> {
        for coordinate in origin.to_array() {
            check_number("the terrain's origin", coordinate, -COORDINATE, COORDINATE)?;
        }
        check_number("the terrain's spacing", spacing, 0.001, COORDINATE)?;
        let _mode = DefaultFloatMode::enter();
        Ok(Self { origin, spacing, samples_per_cell: 1.0 / spacing, ..self })
    }

    /// The corners with the least and the greatest coordinates, in cells.
    pub fn extent(&self) -> (Vec2, Vec2) {
        let last = Vec2::new((self.columns - 1) as f32, (self.rows - 1) as f32);
        (self.origin, self.origin + last * self.spacing)
    }

    /// The height of the ground at a point, in cells.
    #[inline]
    pub fn height_at(&self, point: Vec2) -> f32 {
        self.height(point.x, point.y)
    }

    #[inline(always)]
    pub(crate) fn height<L: Lanes>(&self, x: L, y: L) -> L {
        let (x, y) = self.to_grid(x, y);
        let (west, columns) = x.at_most(L::splat((self.columns - 2) as f32)).whole();
        let (south, rows) = y.at_most(L::splat((self.rows - 2) as f32)).whole();
        let (heights, stride) = (self.heights.as_slice(), self.columns);
        let [south_west, south_east, north_west, north_east] = L::from_rows(
            #[inline(always)]
            |lane| {
                let corner = rows[lane] as usize * stride + columns[lane] as usize;
                let square = &heights[corner..corner + stride + 2];
                [square[0], square[1], square[stride], square[stride + 1]]
            },
        );
        let southern = south_west + (south_east - south_west) * (x - west);
        let northern = north_west + (north_east - north_west) * (x - west);
        southern + (northern - southern) * (y - south)
    }

    /// A height that no ground within `radius` cells of the point exceeds. It is far cheaper than
    /// [`Self::height`].
    #[inline(always)]
    pub(crate) fn ceiling<L: Lanes>(&self, x: L, y: L, radius: L) -> L {
        let (x, y) = self.to_grid(x, y);
        self.ceiling.above(x, y, radius.is_le(L::splat(TILE as f32 * self.spacing)))
    }

    #[inline(always)]
    fn to_grid<L: Lanes>(&self, x: L, y: L) -> (L, L) {
        let x = (x - self.origin.x) * self.samples_per_cell;
        let y = (y - self.origin.y) * self.samples_per_cell;
        (
            x.within(L::zero(), L::splat((self.columns - 1) as f32)),
            y.within(L::zero(), L::splat((self.rows - 1) as f32)),
        )
    }
}
