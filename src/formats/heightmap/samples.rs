//! The grid of numbers that each image format is decoded to.

use crate::space::Terrain;

/// Columns, then rows.
pub(super) type Size = (usize, usize);

/// An image's samples, in the file's order.
pub(super) struct Samples<T> {
    pub size: Size,
    pub values: Vec<T>,
}

/// Refuses a size that terrain cannot have, before any memory is taken for it.
pub(super) fn check_size((columns, rows): Size) -> Result<(), String> {
    Terrain::check_size(columns, rows).map_err(|error| error.to_string())
}
