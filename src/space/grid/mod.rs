//! A spatial hash grid of circles with opaque ids.
//!
//! A cell's bucket is linear in its column and row. So the cells of a row are neighbours in memory,
//! and the cells around a circle are always the same three runs of buckets away.
//! Far cells may share a bucket; the test of distance tells them apart.
//!
//! Circles of very different sizes go to different levels, each with cells to fit.
//! A few circles get no level, and are all tested. The layout never shows in an answer, only in its order.
//!
//! No size of cell suits circles that are piled up, so their searches fall back on a k-d tree.

mod build;
mod circle;
mod layout;
pub(crate) mod meter;
mod outward;
mod pairs;
mod search;
mod sort;
mod stroke;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use build::Intake;
pub(crate) use circle::Circle;
pub(crate) use pairs::Overlaps;
pub(crate) use search::Grid;
pub(crate) use sort::SortScratch;
pub(crate) use stroke::{BATCH, Strokes};
pub(crate) use tree::{CircleTree, LazyTree, NearestScratch};
