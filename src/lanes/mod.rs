//! The lane type that kernels are written over, and its back ends.
//!
//! Only operations that IEEE 754 fixes to the bit are offered, so a kernel gives the same result
//! on every back end and CPU. There is no fused multiply-add, no approximate reciprocal and no sum
//! across lanes.
//!
//! Everything that takes lanes is `#[inline(always)]`: a function that is not inlined into its
//! [`kernel!`] entry point is compiled without AVX2 or AVX-512.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
mod column;
mod dispatch;
mod float_mode;
mod frame;
mod gather;
mod packing;
mod plane;
pub(crate) mod portable;
mod prefetch;
mod queue;
mod scalar;
mod serial;
#[cfg(test)]
mod tests;
mod traits;
mod trig;
mod vector;

pub(crate) use column::{At, Column2, Column3, FrameColumns, each_at, each_at_up_to};
pub use dispatch::Simd;
pub(crate) use dispatch::{Backend, kernel};
pub use float_mode::DefaultFloatMode;
#[cfg(test)]
pub(crate) use float_mode::in_hostile_mode;
pub(crate) use frame::Frame;
pub(crate) use gather::{Indices, gather_runs};
pub(crate) use packing::{first_lanes, lanes_of, lowest_lanes};
pub(crate) use plane::V2;
pub(crate) use prefetch::Prefetch;
pub(crate) use queue::Queue;
pub(crate) use traits::{BLOCK, Column, Ints, Lanes, Mask};
pub(crate) use trig::{atan2, cos, sin, wrap};
pub(crate) use vector::V3;
