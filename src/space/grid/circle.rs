//! What a grid holds.

use bytemuck::{Pod, Zeroable};

use crate::lanes::{At, BLOCK, Lanes};

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Circle {
    pub x: f32,
    pub y: f32,
    pub radius: f32,
    pub id: u32,
}

/// Eight circles, in lanes.
#[inline(always)]
pub(super) fn load<L: Lanes>(at: At<L>, circles: &[Circle; BLOCK]) -> [L; 3] {
    let [x, y, radius, _] = at.gather_with(
        #[inline(always)]
        |lane| bytemuck::must_cast(circles[lane]),
    );
    [x, y, radius]
}

/// Which lanes' circles overlap or touch another. It does not matter which of two is in the lanes.
#[inline(always)]
pub(super) fn touch<L: Lanes>([x, y, radius]: [L; 3], other: &Circle) -> L::Mask {
    let (east, north, reach) = (x - other.x, y - other.y, radius + other.radius);
    (east * east + north * north).is_le(reach * reach)
}
