//! Terrain from image files.

mod mask;
mod png;
mod r16;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use glam::Vec2;

use super::input::unreadable;
use crate::model::limits::{COORDINATE, check_number};
use crate::model::{Diagnostic, Error, Result};
use crate::space::Terrain;

/// How to read an image as [`Terrain`].
///
/// The image is an 8- or 16-bit grey PNG, or raw little-endian 16-bit samples in a file named
/// `.r16` or `.raw`. It is seen from above: X grows to the right, and the top row has the
/// greatest Y.
///
/// ```no_run
/// use enfilade::{Heightmap, vec2};
///
/// let terrain = Heightmap::new(0.0, 12.0).placed(vec2(-64.0, -64.0), 0.5).load("valley.png")?;
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Heightmap {
    black: f32,
    white: f32,
    size: Option<Size>,
    origin: Vec2,
    spacing: f32,
}

/// Columns, then rows.
type Size = (usize, usize);

/// An image's samples, from the top row down. White is `u16::MAX`.
struct Image {
    size: Size,
    samples: Vec<u16>,
}

impl Heightmap {
    /// Sets the heights of black and of white, in cells.
    pub fn new(black: f32, white: f32) -> Self {
        Self { black, white, size: None, origin: Vec2::ZERO, spacing: 1.0 }
    }

    /// Sets the size in samples, which a raw file needs unless it is square. A PNG must match it.
    pub fn samples(self, columns: usize, rows: usize) -> Self {
        Self { size: Some((columns, rows)), ..self }
    }

    /// Puts the bottom left sample at `origin`, and the samples `spacing` cells apart. By default
    /// they start at 0, 0 and are one cell apart.
    pub fn placed(self, origin: Vec2, spacing: f32) -> Self {
        Self { origin, spacing, ..self }
    }

    /// Reads a file.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if it cannot be read, is in colour, is cut short, is not of the given size,
    /// or is not from 2 to 8,193 samples a side. [`Error::InvalidValue`] if a height, the origin or
    /// the spacing is beyond what [`Terrain`] takes.
    pub fn load(self, path: impl AsRef<Path>) -> Result<Terrain> {
        check_number("the height of black", self.black, -COORDINATE, COORDINATE)?;
        check_number("the height of white", self.white, -COORDINATE, COORDINATE)?;
        let Image { size: (columns, rows), samples } = self.read(path.as_ref())?;
        let mut heights = Vec::with_capacity(samples.len());
        for row in samples.chunks_exact(columns).rev() {
            heights.extend(row.iter().map(|&sample| self.height(sample)));
        }
        Terrain::from_heights(columns, rows, heights)?.placed(self.origin, self.spacing)
    }

    fn read(&self, path: &Path) -> Result<Image> {
        let unreadable = |error| unreadable(path, error);
        let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
        let is_named = |wanted| path.extension().is_some_and(|e| e.eq_ignore_ascii_case(wanted));
        let image = if file.fill_buf().map_err(unreadable)?.starts_with(png::SIGNATURE) {
            png::read(file, self.size)
        } else if is_named("r16") || is_named("raw") {
            let bytes = file.get_ref().metadata().map_err(unreadable)?.len();
            r16::read(file, bytes, self.size)
        } else {
            Err("the file is not a PNG; raw 16-bit samples need a name that ends in `.r16`".into())
        };
        image.map_err(|problem| Error::from(Diagnostic::of_file(path.display(), problem)))
    }

    /// Worked in `f64`, so that black and white come out exact.
    fn height(&self, sample: u16) -> f32 {
        let whiteness = f64::from(sample) / f64::from(u16::MAX);
        (f64::from(self.black) * (1.0 - whiteness) + f64::from(self.white) * whiteness) as f32
    }
}

/// Refuses a size that terrain cannot have, before any memory is taken for it.
fn check_size((columns, rows): Size) -> Result<(), String> {
    Terrain::check_size(columns, rows).map_err(|error| error.to_string())
}
