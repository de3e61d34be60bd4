//! The constants that kernels gather.

use crate::lanes::Lanes;

/// A phase's constants for its driver's kernel, which alone knows what they mean.
pub(crate) type DriverRow = [[f32; 4]; 3];

/// The constants of a phase that kernels gather each tick. One fills a cache line.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct PhaseRow {
    pub driver: DriverRow,
    pub clearance: [f32; 4],
}

/// A yes or a no in a row. Rows hold only floats, so that one gather fetches a phase's choices with
/// its numbers, where a table of integers would take a second.
#[derive(Clone, Copy)]
pub(crate) struct RowFlag<L>(pub L);

impl RowFlag<f32> {
    pub fn encode(is_set: bool) -> f32 {
        f32::from(u8::from(is_set))
    }
}

impl<L: Lanes> RowFlag<L> {
    #[inline(always)]
    pub fn is_set(self) -> L::Mask {
        self.0.is_gt(L::zero())
    }
}
