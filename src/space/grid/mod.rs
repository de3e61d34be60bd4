//! A spatial hash grid of circles with opaque ids.
//!
//! A cell's bucket is linear in its column and row. So the cells of a row are neighbours in memory,
//! and the cells around a circle are always the same three runs of buckets away.
//! Far cells may share a bucket; the test of distance tells them apart.
//!
//! Circles of very different sizes go to different levels, each with cells to fit.
//! The layout never shows in an answer, only in its order.

mod build;
mod layout;
mod pairs;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use build::Intake;
use bytemuck::{Pod, Zeroable};
use layout::Layout;
pub(crate) use pairs::Overlaps;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Circle {
    pub x: f32,
    pub y: f32,
    pub radius: f32,
    pub id: u32,
}

/// Circles sorted by bucket.
#[derive(Debug, Default)]
pub(crate) struct Grid {
    layout: Layout,
    /// Where each bucket's circles start, and where the last one's end.
    starts: Vec<u32>,
    /// The same for each band, which is a run of buckets that one task sorts.
    band_starts: Vec<u32>,
    /// These have some to spare at the end, so that lanes can load from anywhere.
    xs: Vec<f32>,
    ys: Vec<f32>,
    radii: Vec<f32>,
    ids: Vec<u32>,
    len: usize,
}

impl Grid {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.layout.levels.clear();
    }
}
