//! A grid of heights, a surface for each cell, and a water level.

use std::sync::{Arc, OnceLock};

use glam::Vec2;

use super::ceiling::Ceiling;
use super::steepness::Steepness;
use super::{Surfaces, Walls};
use crate::lanes::{DefaultFloatMode, Indices, Ints, Lanes, Mask, Prefetch, V2, gather_runs};
use crate::model::limits::{
    COORDINATE, TERRAIN_SIDE, TERRAIN_SQUARE, check_number, fits_a_terrain,
};
use crate::model::{Error, Region, Result, Surface};
use crate::space::shapes::Shape;
use crate::store::{Digest, state};

state! {
    /// The ground: heights on a square grid, joined bilinearly. Past its edges the edge heights go on.
    ///
    /// Each cell has a [`Surface`], and there may be water up to a level. Clones share the heights.
    ///
    /// ```
    /// use enfilade::{Terrain, vec2};
    ///
    /// let ramp = Terrain::from_heights(2, 2, vec![0.0, 4.0, 0.0, 4.0])?.placed(vec2(0.0, 0.0), 10.0)?;
    /// assert_eq!(ramp.height_at(vec2(2.5, 0.0)), 1.0);
    /// # Ok::<(), enfilade::Error>(())
    /// ```
    #[derive(Debug)]
    pub struct Terrain {
        pub(super) heights: Arc<Vec<f32>> => derived,
        heights_digest: u64,
        ceiling: Arc<Ceiling> => derived,
        /// It is made when a body first needs it.
        steepness: Arc<OnceLock<Steepness>> => derived,
        columns: usize,
        pub(in crate::space) origin: Vec2,
        spacing: f32,
        samples_per_cell: f32 => derived,
        /// The last column and row.
        pub(super) last: Vec2,
        pub(super) surfaces: Surfaces,
        walls: Walls => derived,
        water: Option<f32>,
    }
}

/// The ground at a point.
pub(crate) struct Relief<L> {
    pub height: L,
    /// The rise for each cell along X and along Y.
    pub slope: V2<L>,
}

impl Terrain {
    /// Makes terrain from heights in cells, row by row: X grows along a row and Y from one row to
    /// the next. The first is at the origin, and they are one cell apart.
    ///
    /// # Errors
    ///
    /// If a side is not from 2 to 32,769 samples, there are more than 8,193 by 8,193, the count is wrong, or a
    /// height is not within 65,536 cells of 0.
    pub fn from_heights(columns: usize, rows: usize, heights: Vec<f32>) -> Result<Self> {
        let _mode = DefaultFloatMode::enter();
        Self::check_size(columns, rows)?;
        if heights.len() != columns * rows {
            let expected = format_args!("{} for {columns} by {rows}", columns * rows);
            return Err(Error::invalid("the number of heights", heights.len(), expected));
        }
        for &height in &heights {
            check_number("a terrain height", height, -COORDINATE, COORDINATE)?;
        }
        let extent = Vec2::new((columns - 1) as f32, (rows - 1) as f32);
        let mut digest = Digest::new(b"heights ");
        digest.add_bytes(bytemuck::cast_slice(&heights));
        Ok(Self {
            heights_digest: digest.finish(),
            surfaces: Surfaces::new(Vec2::ZERO, extent, 1.0),
            walls: Walls::default(),
            water: None,
            steepness: Arc::default(),
            ceiling: Arc::new(Ceiling::new(columns, &heights)),
            heights: Arc::new(heights),
            columns,
            origin: Vec2::ZERO,
            spacing: 1.0,
            samples_per_cell: 1.0,
            last: extent,
        })
    }

    /// Level ground at height 0, on a square of at least this many cells a side, centred on the
    /// origin.
    ///
    /// # Errors
    ///
    /// If the size is not from 1 to 131,072 cells.
    pub fn flat(size: f32) -> Result<Self> {
        DefaultFloatMode::run(|| {
            check_number("the terrain's size", size, 1.0, 2.0 * COORDINATE)?;
            let half = (size / 2.0).ceil();
            Self::from_heights(3, 3, vec![0.0; 9])?.placed(Vec2::splat(-half), half)
        })
    }

    /// Refuses a size beyond the limit, for readers to call before they take any memory.
    pub(crate) fn check_size(columns: usize, rows: usize) -> Result<()> {
        if columns.min(rows) >= 2 && fits_a_terrain(columns, rows) {
            return Ok(());
        }
        Err(Error::invalid(
            "the terrain's size",
            format_args!("{columns} by {rows} samples"),
            format_args!(
                "2 to {TERRAIN_SIDE} a side, and no more than {TERRAIN_SQUARE} by {TERRAIN_SQUARE} in all"
            ),
        ))
    }

    /// Puts the first sample at `origin`, and the samples `spacing` cells apart. Surfaces that are
    /// already painted move and stretch with them.
    ///
    /// # Errors
    ///
    /// If a corner would not be within 65,536 cells, or the spacing is not from 0.001 to 65,536.
    pub fn placed(mut self, origin: Vec2, spacing: f32) -> Result<Self> {
        DefaultFloatMode::run(|| {
            for coordinate in origin.to_array() {
                check_number("the terrain's origin", coordinate, -COORDINATE, COORDINATE)?;
            }
            check_number("the terrain's spacing", spacing, 0.001, COORDINATE)?;
            for coordinate in (origin + self.last * spacing).to_array() {
                check_number("the terrain's far corner", coordinate, -COORDINATE, COORDINATE)?;
            }
            self.clear_walls();
            let surfaces = if self.surfaces.is_painted() {
                self.surfaces.placed(origin, spacing / self.spacing)
            } else {
                Surfaces::new(origin, self.last * spacing, spacing)
            };
            let (samples_per_cell, steepness) = (1.0 / spacing, Arc::default());
            Ok(Self { origin, spacing, samples_per_cell, steepness, surfaces, ..self })
        })
    }

    /// Floods the ground up to a height in cells, or with `None` drains it.
    ///
    /// # Errors
    ///
    /// If the level is not within 65,536 cells of 0.
    pub fn set_water_level(&mut self, level: Option<f32>) -> Result<()> {
        let _mode = DefaultFloatMode::enter();
        Self::check_water_level(level)?;
        self.water = level;
        Ok(())
    }

    pub(crate) fn check_water_level(level: Option<f32>) -> Result<()> {
        check_number("the water level", level.unwrap_or(0.0), -COORDINATE, COORDINATE)
    }

    /// Gives a surface to each cell whose middle is in a region.
    ///
    /// # Errors
    ///
    /// If the region is malformed, or not within 65,536 cells.
    pub fn paint(&mut self, region: &Region, surface: Surface) -> Result<()> {
        let _mode = DefaultFloatMode::enter();
        region.check()?;
        self.surfaces.paint(region, surface);
        Ok(())
    }

    /// Stretches a picture of surfaces over the whole terrain. It is laid out as heights are.
    ///
    /// # Errors
    ///
    /// If it is empty, or does not have `columns` times `rows` surfaces.
    pub fn paint_mask(&mut self, columns: usize, rows: usize, mask: &[Surface]) -> Result<()> {
        if mask.is_empty() || columns.checked_mul(rows) != Some(mask.len()) {
            let expected = format_args!("{columns} times {rows}, and at least 1");
            return Err(Error::invalid("the number of surfaces", mask.len(), expected));
        }
        self.surfaces.paint_all(columns, mask);
        Ok(())
    }

    /// The height of the water in cells, if there is any.
    #[inline]
    pub fn water_level(&self) -> Option<f32> {
        self.water
    }

    /// The surface of the cell that a point is in. Past the edges, the edge's surfaces go on.
    #[inline]
    pub fn surface_at(&self, point: Vec2) -> Surface {
        DefaultFloatMode::run(|| self.surfaces.at(point))
    }

    #[inline(always)]
    pub(crate) fn surfaces(&self) -> &Surfaces {
        &self.surfaces
    }

    /// Whether the cell that a point is in is painted `Blocked`, or is touched by one of its world's
    /// solids that [block](crate::Solid#structfield.blocks).
    #[inline]
    pub fn is_blocked(&self, point: Vec2) -> bool {
        DefaultFloatMode::run(|| self.surfaces.patch(point.x, point.y).clearance < 0.0)
    }

    #[inline(always)]
    pub(crate) fn walls(&self) -> &Walls {
        &self.walls
    }

    /// Each has its solid's slot.
    pub(crate) fn add_walls(&mut self, walls: impl Iterator<Item = (u32, Shape)>) {
        self.walls.add(walls, &mut self.surfaces);
    }

    pub(crate) fn remove_wall(&mut self, slot: u32) {
        self.walls.remove(slot, &mut self.surfaces);
    }

    /// For a copy of a world's terrain, whose solids stay behind.
    pub(crate) fn clear_walls(&mut self) {
        self.walls.clear(&mut self.surfaces);
    }

    /// Lowers the clearances of points to allow for any walls past the terrain's edge.
    #[inline(always)]
    pub(crate) fn with_overhang<L: Lanes>(&self, clearance: L, V2 { x, y }: V2<L>) -> L {
        if !self.walls.overhang() {
            return clearance;
        }
        let (low, high) = self.surfaces.extent();
        let to_edge = (x - low.x).at_most(-x + high.x).at_most((y - low.y).at_most(-y + high.y));
        clearance.at_most(to_edge.at_least(L::zero()))
    }

    /// A hash of the surfaces, which costs nothing to read. A renderer can tell from it when to read
    /// them again.
    pub fn surface_hash(&self) -> u64 {
        self.surfaces.digest()
    }

    /// The cells between samples.
    pub fn spacing(&self) -> f32 {
        self.spacing
    }

    /// The height of all of the ground, if it is level.
    #[inline(always)]
    pub(crate) fn level(&self) -> Option<f32> {
        (self.ceiling.greatest_rise() == 0.0).then(|| self.heights[0])
    }

    /// The heights row by row, and how many are in a row.
    pub(crate) fn samples(&self) -> (&[f32], usize) {
        (&self.heights, self.columns)
    }

    /// No slope is steeper than this, as a rise for each cell.
    #[inline(always)]
    pub(crate) fn steepest(&self) -> f32 {
        self.ceiling.greatest_rise() * self.samples_per_cell
    }

    /// No slope within `reach` of a point, along either axis, is steeper than this.
    #[inline(always)]
    pub(crate) fn steepest_near<L: Lanes>(&self, x: L, y: L, reach: L) -> L {
        let make = || Steepness::new(self.columns, &self.heights, self.spacing);
        let (steepness, (x, y)) = (self.steepness.get_or_init(make), self.to_grid(x, y));
        let (_, columns) = x.at_most(L::splat(self.last.x - 1.0)).whole();
        let (_, rows) = y.at_most(L::splat(self.last.y - 1.0)).whole();
        let reach =
            (reach * self.samples_per_cell).within(L::zero(), L::splat(TERRAIN_SIDE as f32));
        let (_, squares) = reach.whole();
        Steepness::slope(steepness.codes::<L>(columns, rows, squares.plus(1)), self.steepest())
    }

    /// Which lanes' ground, of these slopes, is steeper than a limit for more than a step's height.
    #[inline(always)]
    pub(crate) fn is_steep<L: Lanes>(
        &self,
        point: V2<L>,
        slope: V2<L>,
        [limit, step]: [L; 2],
    ) -> L::Mask {
        let sheer = slope.length_squared().is_gt(limit * limit);
        if !sheer.any() {
            return sheer;
        }
        // An even slope at the limit rises two steps across this span, and a low ledge one.
        let along = slope.direction() * (step / limit).at_least(L::splat(self.spacing / 16.0));
        let (above, below) = (point + along, point - along);
        sheer & (self.height(above.x, above.y) - self.height(below.x, below.y)).is_gt(step)
    }

    /// The corners with the least and the greatest coordinates, in cells.
    pub fn extent(&self) -> (Vec2, Vec2) {
        DefaultFloatMode::run(|| (self.origin, self.origin + self.last * self.spacing))
    }

    /// The height of the ground at a point, in cells.
    #[inline]
    pub fn height_at(&self, point: Vec2) -> f32 {
        DefaultFloatMode::run(|| self.height(point.x, point.y))
    }

    #[inline(always)]
    pub(crate) fn height<L: Lanes>(&self, x: L, y: L) -> L {
        self.relief(x, y).height
    }

    /// As [`Self::height`], for the `wanted` lanes. The others all look at one place, which stays in
    /// cache.
    #[inline(always)]
    pub(crate) fn height_for<L: Lanes>(&self, wanted: L::Mask, x: L, y: L) -> L {
        self.height(wanted.select(x, L::zero()), wanted.select(y, L::zero()))
    }

    #[inline(always)]
    pub(crate) fn relief<L: Lanes>(&self, x: L, y: L) -> Relief<L> {
        let (unclamped_x, unclamped_y) = self.to_samples(x, y);
        let (x, y) = self.to_grid(x, y);
        let (west, columns) = x.at_most(L::splat(self.last.x - 1.0)).whole();
        let (south, rows) = y.at_most(L::splat(self.last.y - 1.0)).whole();
        let stride = self.columns as u32 as usize;
        let corners = rows.times(stride as u32).wrapping_add(columns);
        let [south_west, south_east, north_west, north_east] = gather_runs::<L, _>(
            corners,
            &self.heights,
            stride + 2,
            #[inline(always)]
            |square| [square[0], square[1], square[stride], square[stride + 1]],
        );
        let southern = south_west + (south_east - south_west) * (x - west);
        let northern = north_west + (north_east - north_west) * (x - west);
        let (southern_rise, northern_rise) = (south_east - south_west, north_east - north_west);
        let eastward = southern_rise + (northern_rise - southern_rise) * (y - south);
        let scale = L::splat(self.samples_per_cell);
        let (in_x, in_y) =
            ((x - unclamped_x).abs().is_le(L::zero()), (y - unclamped_y).abs().is_le(L::zero()));
        Relief {
            height: southern + (northern - southern) * (y - south),
            slope: V2::new(
                in_x.select(eastward * scale, L::zero()),
                in_y.select((northern - southern) * scale, L::zero()),
            ),
        }
    }

    /// Asks for the memory that a body near each point will look at.
    #[inline(always)]
    pub(crate) fn prefetch<L: Lanes>(&self, x: L, y: L) {
        self.surfaces.prefetch(x, y);
        self.prefetch_heights(x, y);
    }

    #[inline(always)]
    pub(crate) fn prefetch_heights<L: Lanes>(&self, x: L, y: L) {
        if self.level().is_none() {
            let (x, y) = self.to_grid(x, y);
            let ((_, columns), (_, rows)) = (x.whole(), y.whole());
            for corner in
                Indices::<L>::new(rows.times(self.columns as u32).wrapping_add(columns)).iter()
            {
                Prefetch::entry(&self.heights, corner).next::<1>();
                Prefetch::entry(&self.heights, corner + self.columns).next::<1>();
            }
        }
    }

    /// Whether it is too large to stay in cache while bodies stream past.
    #[inline(always)]
    pub(crate) fn is_large(&self) -> bool {
        size_of_val(self.heights.as_slice()) + self.surfaces.bytes() > 1 << 16
    }

    #[inline(always)]
    pub(crate) fn highest(&self) -> f32 {
        self.ceiling.highest()
    }

    /// A height and a slope that no ground within `radius` cells of the point exceeds. It is far cheaper than
    /// [`Self::height`].
    #[inline(always)]
    pub(crate) fn highest_and_steepest<L: Lanes>(&self, x: L, y: L, radius: L) -> [L; 2] {
        let [height, rise] = self.extremes(x, y, radius);
        [height, rise * self.samples_per_cell]
    }

    /// Which of the `wanted` lanes may have ground as high as `height` within `radius` of their points.
    #[inline(always)]
    pub(crate) fn may_rise_to<L: Lanes>(
        &self,
        height: L,
        x: L,
        y: L,
        radius: L,
        wanted: L::Mask,
    ) -> L::Mask {
        let [ceiling, rise] = self.extremes(x, y, radius);
        let is_low = wanted & height.is_le(ceiling);
        if !is_low.any() {
            return is_low;
        }
        let run = radius + (x.abs() + y.abs()) * 1.0e-6;
        is_low
            & height
                .is_le(self.height_for(is_low, x, y) + run * rise * (1.01 * self.samples_per_cell))
    }

    #[inline(always)]
    fn extremes<L: Lanes>(&self, x: L, y: L, radius: L) -> [L; 2] {
        let (x, y) = self.to_grid(x, y);
        self.ceiling.around(x, y, radius * self.samples_per_cell)
    }

    #[inline(always)]
    fn to_samples<L: Lanes>(&self, x: L, y: L) -> (L, L) {
        ((x - self.origin.x) * self.samples_per_cell, (y - self.origin.y) * self.samples_per_cell)
    }

    #[inline(always)]
    fn to_grid<L: Lanes>(&self, x: L, y: L) -> (L, L) {
        let (x, y) = self.to_samples(x, y);
        (x.within(L::zero(), L::splat(self.last.x)), y.within(L::zero(), L::splat(self.last.y)))
    }
}
