//! What a grid holds.

use bytemuck::{Pod, Zeroable};

use crate::lanes::{At, BLOCK, Lanes, V2};

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Circle {
    pub x: f32,
    pub y: f32,
    pub radius: f32,
    pub id: u32,
}

impl Circle {
    #[inline(always)]
    pub fn touches(&self, other: &Self) -> bool {
        touch([self.x, self.y, self.radius], other)
    }

    #[inline(always)]
    pub fn contains(&self, other: &Self) -> bool {
        V2::new(other.x - self.x, other.y - self.y).length() + other.radius <= self.radius
    }

    /// A circle round both, which is the least if they are of one size. It has this one's id.
    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        let half = V2::new(other.x - self.x, other.y - self.y) * 0.5;
        let radius = half.length() + self.radius.at_least(other.radius);
        Self { x: self.x + half.x, y: self.y + half.y, radius, ..self }
    }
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
