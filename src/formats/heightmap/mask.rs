//! Surfaces from a picture.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::png;
use super::samples::Size;
use crate::formats::input::unreadable;
use crate::lanes::DefaultFloatMode;
use crate::model::limits::{TERRAIN_SIDE, TERRAIN_SQUARE, fits_a_terrain};
use crate::model::{Diagnostic, Result, Surface};
use crate::space::Terrain;

impl Terrain {
    /// Stretches a PNG of any colour type over the whole terrain, as its surfaces. The top row has
    /// the greatest Y.
    ///
    /// Paint white for ground, blue or cyan for ice, and black for walls. Exactly: a pixel that is
    /// more than half transparent is ground. Any other is ice if its blue exceeds its red by 64 in
    /// 255 or more, else blocked if red, green and blue are all under 128, and else ground.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) if it cannot be read, is not a PNG, or has more
    /// pixels than a terrain may have samples.
    pub fn paint_image(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let _mode = DefaultFloatMode::enter();
        let path = path.as_ref();
        let unreadable = |error| unreadable(path, error);
        let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
        let picture = if file.fill_buf().map_err(unreadable)?.starts_with(png::SIGNATURE) {
            png::decode(file, &check_size)
        } else {
            Err("the file is not a PNG".into())
        };
        let picture = picture.map_err(|problem| Diagnostic::of_file(path.display(), problem))?;
        let (columns, rows) = picture.size;
        let mut mask: Vec<_> = picture.pixels().rev().map(surface_of).collect();
        // Reversing the pixels flipped both axes, and only Y is to be flipped.
        mask.chunks_exact_mut(columns).for_each(<[Surface]>::reverse);
        self.paint_mask(columns, rows, &mask)
    }
}

fn check_size((columns, rows): Size) -> Result<(), String> {
    if fits_a_terrain(columns, rows) {
        return Ok(());
    }
    Err(format!(
        "the image is {columns} by {rows} pixels; expected at most {TERRAIN_SIDE} a side, and no more than \
         {TERRAIN_SQUARE} by {TERRAIN_SQUARE} in all"
    ))
}

/// The bands are wide, and no blend of two of the colours is the third, so that any palette and
/// soft edges read as they look.
fn surface_of(pixel: [u16; 4]) -> Surface {
    let [red, green, blue, alpha] = pixel.map(|channel| channel >> 8);
    if alpha < 128 {
        Surface::Ground
    } else if blue >= red + 64 {
        Surface::Ice
    } else if red.max(green).max(blue) < 128 {
        Surface::Blocked
    } else {
        Surface::Ground
    }
}
