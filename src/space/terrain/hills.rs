//! A seeded generator of rolling terrain.

use glam::Vec2;

use super::Terrain;
use crate::lanes::DefaultFloatMode;
use crate::model::Result;
use crate::model::limits::{COORDINATE, TERRAIN_SIDE, check_number};
use crate::store::KeyedRng;

/// Each layer of noise: how many of its bumps fit in a wavelength, and its share of the height.
const OCTAVES: [(f32, f32); 3] = [(2.0, 0.70), (4.3, 0.22), (9.1, 0.08)];

/// Describes rolling hills on a rectangle centred on the origin, with a sample to each cell.
///
/// The height at a point does not depend on the size, so a larger map extends a smaller one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Hills {
    size: f32,
    depth: f32,
    height: f32,
    wavelength: f32,
    seed: u64,
}

impl Hills {
    /// Hills on a square of at least this many cells a side.
    pub fn new(size: f32) -> Self {
        Self { size, depth: size, height: 6.0, wavelength: 48.0, seed: 0 }
    }

    /// Sets another length along Y, in cells.
    pub fn depth(self, depth: f32) -> Self {
        Self { depth, ..self }
    }

    /// Sets the height that no hill exceeds, in cells above 0. The default is 6.
    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Sets the usual distance from one hilltop to the next, in cells. The default is 48.
    pub fn wavelength(self, wavelength: f32) -> Self {
        Self { wavelength, ..self }
    }

    /// Picks another landscape. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes the terrain.
    ///
    /// # Errors
    ///
    /// If a side is not from 1 to 32,768 cells, the area is over 8,192 by 8,192, or the height or the wavelength is
    /// out of range.
    pub fn generate(self) -> Result<Terrain> {
        self.generate_with(|_, height| height)
    }

    /// `reshape` is given each sample's place and height, and gives the height that it is to have.
    ///
    /// # Errors
    ///
    /// As for [`Self::generate`], and if a height is out of range.
    pub fn generate_with(self, reshape: impl Fn(Vec2, f32) -> f32) -> Result<Terrain> {
        let _mode = DefaultFloatMode::enter();
        for side in [self.size, self.depth] {
            check_number("the hills' size", side, 1.0, (TERRAIN_SIDE - 1) as f32)?;
        }
        check_number("the hills' height", self.height, 0.0, COORDINATE)?;
        check_number("the hills' wavelength", self.wavelength, 1.0, COORDINATE)?;
        let half = (Vec2::new(self.size, self.depth) / 2.0).ceil();
        let [columns, rows] = half.to_array().map(|half| 2 * half as usize + 1);
        Terrain::check_size(columns, rows)?;
        let mut heights = vec![0.0; columns * rows];
        for (row, heights) in heights.chunks_exact_mut(columns).enumerate() {
            let start = Vec2::new(0.0, row as f32) - half;
            for octave in 0..OCTAVES.len() {
                self.add_octave(octave, start, heights);
            }
            for (column, height) in heights.iter_mut().enumerate() {
                *height = reshape(start + Vec2::X * column as f32, *height);
            }
        }
        Terrain::from_heights(columns, rows, heights)?.placed(-half, 1.0)
    }

    /// Adds value noise to a row of heights that starts at `start`.
    fn add_octave(&self, octave: usize, start: Vec2, heights: &mut [f32]) {
        let (bumps, share) = OCTAVES[octave];
        let frequency = bumps / self.wavelength;
        let (south, northward) = lattice(start.y * frequency);
        let along_column = |column: i32| {
            let knot = |row: i32| {
                let key = u64::from(column as u32) << 32 | u64::from(row as u32);
                KeyedRng::new(self.seed, key).unit(octave as u32, 0)
            };
            knot(south) + (knot(south + 1) - knot(south)) * northward
        };
        // Many samples lie between the same two knots, which are the costly part.
        let mut span = (i32::MIN, 0.0, 0.0);
        for (column, height) in heights.iter_mut().enumerate() {
            let (west, eastward) = lattice((start.x + column as f32) * frequency);
            if span.0 != west {
                span = (west, along_column(west), along_column(west + 1));
            }
            *height += (span.1 + (span.2 - span.1) * eastward) * share * self.height;
        }
    }
}

/// The knot at or before a coordinate, and the eased share of the way to the next.
fn lattice(coordinate: f32) -> (i32, f32) {
    let knot = coordinate.floor();
    let rest = coordinate - knot;
    (knot as i32, rest * rest * (3.0 - 2.0 * rest))
}
