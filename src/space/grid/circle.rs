//! What a grid holds.

use bytemuck::{Pod, Zeroable};

use crate::lanes::{Lanes, Mask, V2};

/// How many circles are tested at once. The runs of a row are seldom longer, so sixteen lanes would
/// be half empty.
pub(super) const GROUP: usize = 8;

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

/// The circles of a group from `first` on, in lanes.
#[inline(always)]
pub(super) fn load<L: Lanes>(circles: &[Circle; GROUP], first: usize) -> [L; 3] {
    let [x, y, radius, _] = L::from_rows(
        #[inline(always)]
        |lane| bytemuck::must_cast(circles[first + lane]),
    );
    [x, y, radius]
}

/// A bit for each circle of a group that passes a test.
#[inline(always)]
pub(super) fn test_group<L: Lanes>(
    circles: &[Circle; GROUP],
    test: impl Fn([L; 3]) -> L::Mask,
) -> u16 {
    let mut bits = 0;
    for first in (0..GROUP).step_by(L::WIDTH) {
        bits |= test(load(circles, first)).bits() << first;
    }
    bits
}

/// Which lanes' circles overlap or touch another. It does not matter which of two is in the lanes.
#[inline(always)]
pub(super) fn touch<L: Lanes>([x, y, radius]: [L; 3], other: &Circle) -> L::Mask {
    let (east, north, reach) = (x - other.x, y - other.y, radius + other.radius);
    (east * east + north * north).is_le(reach * reach)
}
