//! A heightmap's settings, and the mapping from its samples to heights.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use glam::Vec2;

use super::png;
use super::raw::{self, ByteOrder};
use super::samples::{Samples, Size};
use super::tiles::TileEncoding;
use crate::formats::input::unreadable;
use crate::lanes::DefaultFloatMode;
use crate::model::limits::{COORDINATE, check_number};
use crate::model::{Diagnostic, Result};
use crate::space::Terrain;

/// How to read an image as [`Terrain`].
///
/// The image is an 8- or 16-bit grey PNG, raw 16-bit samples in a file named `.r16` or `.raw`, or
/// an elevation tile. Unless flipped, it is seen from above: X grows to the right, and the first
/// row has the greatest Y.
///
/// ```no_run
/// use enfilade::{Heightmap, vec2};
///
/// let valley = Heightmap::new(0.0, 12.0).placed(vec2(-64.0, -64.0), 0.5).load("valley.png")?;
/// let from_unity = Heightmap::new(0.0, 600.0).flip_y(true).load("terrain.raw")?;
/// let alps = Heightmap::terrain_rgb(30.0).load("2138-1447.png")?;
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Heightmap {
    encoding: Encoding,
    size: Option<Size>,
    byte_order: Option<ByteOrder>,
    flip_x: bool,
    flip_y: bool,
    origin: Vec2,
    spacing: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Encoding {
    Grey { black: f32, white: f32 },
    Tile { encoding: TileEncoding, metres_per_cell: f32 },
}

impl Heightmap {
    /// A grey image or a raw file, with the heights of black and of white in cells.
    pub fn new(black: f32, white: f32) -> Self {
        Self::of(Encoding::Grey { black, white })
    }

    /// A PNG in Mapbox's Terrain-RGB, whose colours are metres above the sea. Sea level is at a
    /// height of 0, and so is a pixel that is wholly transparent.
    pub fn terrain_rgb(metres_per_cell: f32) -> Self {
        Self::of(Encoding::Tile { encoding: TileEncoding::TerrainRgb, metres_per_cell })
    }

    /// As [`Self::terrain_rgb`], for Mapzen's Terrarium tiles.
    pub fn terrarium(metres_per_cell: f32) -> Self {
        Self::of(Encoding::Tile { encoding: TileEncoding::Terrarium, metres_per_cell })
    }

    fn of(encoding: Encoding) -> Self {
        Self {
            encoding,
            size: None,
            byte_order: None,
            flip_x: false,
            flip_y: false,
            origin: Vec2::ZERO,
            spacing: 1.0,
        }
    }

    /// Sets the size in samples, which a raw file needs unless it is square. A PNG must match it.
    pub fn samples(self, columns: usize, rows: usize) -> Self {
        Self { size: Some((columns, rows)), ..self }
    }

    /// Says that a raw file is big-endian, which Unity and Photoshop call "Mac".
    pub fn big_endian(self) -> Self {
        Self { byte_order: Some(ByteOrder::Big), ..self }
    }

    /// Says that a raw file is little-endian. That is the default, but a file that would be far
    /// smoother as big-endian is then refused only if it is mere noise as little-endian.
    pub fn little_endian(self) -> Self {
        Self { byte_order: Some(ByteOrder::Little), ..self }
    }

    /// Sets whether the first column has the greatest X.
    pub fn flip_x(self, flip_x: bool) -> Self {
        Self { flip_x, ..self }
    }

    /// Sets whether the first row has the least Y, as in Unity's raw files.
    pub fn flip_y(self, flip_y: bool) -> Self {
        Self { flip_y, ..self }
    }

    /// Puts the sample of least X and Y at `origin`, and the samples `spacing` cells apart. By
    /// default they start at 0, 0 and are one cell apart.
    pub fn placed(self, origin: Vec2, spacing: f32) -> Self {
        Self { origin, spacing, ..self }
    }

    /// Reads a file.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) if it cannot be read, is cut short, is not of the given
    /// encoding or size, is far smoother in the other byte order, or is not of a size that
    /// [`Terrain::from_heights`] takes. [`Error::InvalidValue`](crate::Error::InvalidValue) if a height, the origin or the
    /// spacing is beyond what [`Terrain`] takes.
    pub fn load(self, path: impl AsRef<Path>) -> Result<Terrain> {
        self.load_path(path.as_ref())
    }

    fn load_path(&self, path: &Path) -> Result<Terrain> {
        let _mode = DefaultFloatMode::enter();
        match self.encoding {
            Encoding::Grey { black, white } => {
                check_number("the height of black", black, -COORDINATE, COORDINATE)?;
                check_number("the height of white", white, -COORDINATE, COORDINATE)?;
            }
            Encoding::Tile { metres_per_cell, .. } => {
                check_number("the metres in a cell", metres_per_cell, 0.001, 1.0e6)?;
            }
        }
        let unreadable = |error| unreadable(path, error);
        let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
        let is_named = |wanted| path.extension().is_some_and(|e| e.eq_ignore_ascii_case(wanted));
        let heights = if file.fill_buf().map_err(unreadable)?.starts_with(png::SIGNATURE) {
            self.read_png(file)
        } else if is_named("r16") || is_named("raw") {
            let bytes = file.get_ref().metadata().map_err(unreadable)?.len();
            self.read_raw(file, bytes)
        } else {
            Err("the file is not a PNG; raw 16-bit samples need a name that ends in `.r16`".into())
        };
        let Samples { size: (columns, rows), mut values } =
            heights.map_err(|problem| Diagnostic::of_file(path.display(), problem))?;

        // Terrain starts at the least Y. Reversing all the samples flips both axes.
        let reverses_rows = !self.flip_y;
        if reverses_rows {
            values.reverse();
        }
        if reverses_rows != self.flip_x {
            values.chunks_exact_mut(columns).for_each(<[f32]>::reverse);
        }
        Terrain::from_heights(columns, rows, values)?.placed(self.origin, self.spacing)
    }

    fn read_png(&self, file: BufReader<File>) -> Result<Samples<f32>, String> {
        if self.byte_order.is_some() {
            return Err("a PNG has a byte order of its own; leave out `byte_order`".into());
        }
        let picture = png::decode_heightmap(file, self.size)?;
        match self.encoding {
            Encoding::Grey { black, white } => Ok(between(black, white, picture.greys()?)),
            Encoding::Tile { encoding, metres_per_cell } => {
                encoding.heights(&picture, metres_per_cell)
            }
        }
    }

    fn read_raw(&self, file: BufReader<File>, bytes: u64) -> Result<Samples<f32>, String> {
        let Encoding::Grey { black, white } = self.encoding else {
            return Err("an elevation tile is a PNG; for a raw file, leave out `encoding`".into());
        };
        Ok(between(black, white, raw::read(file, bytes, self.size, self.byte_order)?))
    }
}

/// Interpolates in `f64`, so that black and white come out exact.
fn between(black: f32, white: f32, greys: Samples<u16>) -> Samples<f32> {
    let height = |&grey: &u16| {
        let whiteness = f64::from(grey) / f64::from(u16::MAX);
        (f64::from(black) * (1.0 - whiteness) + f64::from(white) * whiteness) as f32
    };
    Samples { size: greys.size, values: greys.values.iter().map(height).collect() }
}
