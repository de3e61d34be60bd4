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
mod outward;
mod pairs;
mod search;
mod stroke;
#[cfg(test)]
mod tests;

pub(crate) use build::{Bench, Intake};
use bytemuck::{Pod, Zeroable};
use layout::Layout;
pub(crate) use pairs::Overlaps;
pub(crate) use stroke::{BATCH, Strokes};

use crate::lanes::{At, BLOCK, Lanes};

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
    /// There are some to spare at the end, so that lanes can load from anywhere.
    circles: Vec<Circle>,
    len: usize,
}

impl Grid {
    /// One whose cells are this much wider than they need be, for searches that are wide themselves.
    pub fn with_margin(margin: f32) -> Self {
        Self { layout: Layout::with_margin(margin), ..Self::default() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.layout.levels.clear();
    }
}

/// Eight circles, in lanes.
#[inline(always)]
fn load<L: Lanes>(at: At<L>, circles: &[Circle; BLOCK]) -> [L; 3] {
    let [x, y, radius, _] = at.gather_with(
        #[inline(always)]
        |lane| bytemuck::must_cast(circles[lane]),
    );
    [x, y, radius]
}

/// Which lanes' circles overlap or touch another. It does not matter which of two is in the lanes.
#[inline(always)]
fn touch<L: Lanes>([x, y, radius]: [L; 3], other: &Circle) -> L::Mask {
    let (east, north, reach) = (x - other.x, y - other.y, radius + other.radius);
    (east * east + north * north).is_le(reach * reach)
}
