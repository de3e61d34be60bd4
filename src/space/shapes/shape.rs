//! Boxes, spheres and capsules as one shape: all that is within a radius of a box.
//!
//! A sphere that sweeps against such a shape is a ray against the same box with a greater radius.

use std::array::from_fn;
use std::ops::Range;

use glam::Vec3;

use super::aabb::rounding_error;
use super::gap::{HULL_POINTS, is_clear_of_rectangle};
use super::sweep::Span;
use super::{Aabb, Contact, Gap, Sweep};
use crate::lanes::{Frame, Lanes, V2, V3, cos, sin};
use crate::model::solid::Form;

/// A box, its core, with a rounded skin. A capsule's core is a line and a sphere's is a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    centre: V3,
    axes: [V3; 3],
    half: Vec3,
    skin: f32,
}

impl Shape {
    /// `half` is along the frame's forward, left and up.
    #[inline]
    pub fn cuboid(centre: V3, half: V3, frame: Frame) -> Self {
        Self { centre, axes: [frame.forward, frame.left(), frame.up], half: half.into(), skin: 0.0 }
    }

    #[inline]
    pub fn sphere(centre: V3, radius: f32) -> Self {
        Self { skin: radius, ..Self::cuboid(centre, V3::zero(), Frame::EAST) }
    }

    pub fn capsule(from: V3, to: V3, radius: f32) -> Self {
        let half = (to - from) * 0.5;
        let frame = Frame::EAST.turned_upright_to(half.direction_or(V3::X));
        Self { skin: radius, ..Self::cuboid(from + half, V3::X * half.length(), frame) }
    }

    pub fn of(form: Form) -> Self {
        match form {
            Form::Box { centre, size, yaw, pitch, roll } => {
                let [yaw, pitch, roll] = [yaw, pitch, roll].map(|degrees| degrees / 360.0);
                let level = V3::new(cos(yaw), sin(yaw), 0.0).normalized();
                let forward = (level * cos(pitch) + V3::Z * sin(pitch)).normalized();
                let up = V3::Z * cos(pitch) - level * sin(pitch);
                Self::cuboid(centre.into(), (size * 0.5).into(), Frame { forward, up }.rolled(roll))
            }
            Form::Sphere { centre, radius } => Self::sphere(centre.into(), radius),
            Form::Capsule { ends: [from, to], radius } => {
                Self::capsule(from.into(), to.into(), radius)
            }
        }
    }

    /// A box around it, with a little room for rounding.
    pub fn bounds(&self) -> Aabb {
        let [x, y, z] = from_fn(|axis| Vec3::from(self.axes[axis]).abs() * self.half[axis]);
        let half = x + y + z + self.skin;
        let room = rounding_error(self.centre) + rounding_error(half.into());
        Aabb::around(self.centre, (half + room).into())
    }

    /// The centre and the radius of a ball around it.
    pub fn ball(&self) -> (V3, f32) {
        (self.centre, V3::from(self.half).length() + self.skin)
    }

    /// The heights of its lowest and its highest point.
    #[inline]
    pub fn heights(&self) -> Range<f32> {
        let [x, y, z] = from_fn(|axis| self.axes[axis].z.abs() * self.half[axis]);
        let half = x + y + z + self.skin;
        self.centre.z - half..self.centre.z + half
    }

    /// The gap from its outline, as seen from above.
    #[inline]
    pub fn gap(&self, point: V2) -> Gap {
        self.gap_within(f32::MIN..f32::MAX, point).expect("all of a shape has an outline")
    }

    /// Whether all of a line is this far from its outline, which must be more than 0. `None` unless it is level.
    #[inline]
    pub fn is_level_and_clear_of(&self, ends: [V2; 2], distance: f32) -> Option<bool> {
        let (along, across) = (self.axes[0].plane(), self.axes[1].plane());
        let ends = ends
            .map(|end| end - self.centre.plane())
            .map(|end| V2::new(end.dot(along), end.dot(across)));
        self.is_level().then(|| {
            is_clear_of_rectangle(V2::new(self.half.x, self.half.y), ends, distance + self.skin)
        })
    }

    /// The gap from the outline of the part of its core that is between two heights, if any is.
    #[inline]
    pub fn gap_between(&self, slab: Range<f32>, point: V2) -> Option<Gap> {
        let heights = self.heights();
        if heights.end <= slab.start || heights.start >= slab.end {
            return None;
        }
        self.gap_within(slab, point)
    }

    /// As [`Self::gap_between`], for a slab that its heights reach.
    #[inline(always)]
    fn gap_within(&self, slab: Range<f32>, point: V2) -> Option<Gap> {
        let offset = point - self.centre.plane();
        let gap = if self.is_level() {
            let (along, across) = (self.axes[0].plane(), self.axes[1].plane());
            let local = V2::new(offset.dot(along), offset.dot(across));
            let gap = Gap::from_rectangle(V2::new(self.half.x, self.half.y), local);
            Gap { normal: along * gap.normal.x + across * gap.normal.y, ..gap }
        } else {
            self.gap_from_edges(slab.start - self.centre.z..slab.end - self.centre.z, offset)?
        };
        Some(gap.less(self.skin))
    }

    /// Clips each edge to a slab. What is left of the box is the hull of their ends.
    #[inline(never)]
    fn gap_from_edges(&self, slab: Range<f32>, offset: V2) -> Option<Gap> {
        let (mut points, mut len) = ([V2::zero(); HULL_POINTS], 0);
        let halves: [V3; 3] = from_fn(|axis| self.axes[axis] * self.half[axis]);
        for axis in 0..3 {
            let [along, a, b] = from_fn(|turn| halves[(axis + turn) % 3]);
            let along = if along.z < 0.0 { -along } else { along };
            for middle in [a + b, a - b, b - a, -a - b] {
                if middle.z + along.z >= slab.start && middle.z - along.z <= slab.end {
                    for height in [slab.start, slab.end] {
                        let share = ((height - middle.z) / along.z.nonzero()).within(-1.0, 1.0);
                        points[len] =
                            V2::new(middle.x + along.x * share, middle.y + along.y * share);
                        len += 1;
                    }
                }
            }
        }
        Gap::from_hull(&mut points[..len], offset)
    }

    /// The height of its lowest point over a disc, if it is over or under any of it.
    pub fn underside(&self, centre: V2, radius: f32) -> Option<f32> {
        let Range { start: mut clear, end: mut met } = self.heights();
        if self.gap(centre).distance >= radius {
            return None;
        }
        for _ in 0..if self.is_level() { 0 } else { 20 } {
            let height = (clear + met) / 2.0;
            let gap = self.gap_between(f32::MIN..height, centre);
            *if gap.is_some_and(|gap| gap.distance < radius) { &mut met } else { &mut clear } =
                height;
        }
        Some(clear)
    }

    #[inline]
    fn is_level(&self) -> bool {
        self.axes[0].z == 0.0 && self.axes[1].z == 0.0
    }

    /// Where a sweep first touches it.
    pub fn sweep(&self, sweep: &Sweep) -> Option<Contact> {
        let (start, direction) =
            (self.to_local(sweep.from - self.centre), self.to_local(sweep.direction));
        let radius = self.skin + sweep.radius;
        let slabs = slabs(start, direction, self.half + radius);
        let span = slabs.into_iter().fold(sweep.span(), Span::and);
        if span.is_empty() {
            return None;
        }
        let depths = self.half - start.abs();
        let in_core = depths.cmpgt(Vec3::ZERO).all();
        if in_core || V3::from(start - self.nearest(start)).length_squared() < radius * radius {
            let face = greatest(-depths);
            return Some(self.contact(0.0, start, radius, (face, start[face])));
        }
        let face = greatest(slabs.map(|slab| slab.enter).into());
        let distance = if radius > 0.0 {
            self.first_within(radius, start, direction, span)?
        } else {
            // Otherwise it starts on the surface, and leaves it or slides along it.
            let enters = slabs[face].enter >= 0.0 && slabs.iter().all(|slab| slab.exit > 0.0);
            enters.then_some(span.enter)?
        };
        Some(self.contact(distance, start + direction * distance, radius, (face, -direction[face])))
    }

    /// Where a ray comes within a radius of the core. Between crossings of the core's six planes,
    /// the square of its distance from the core is one quadratic.
    fn first_within(&self, radius: f32, start: Vec3, direction: Vec3, span: Span) -> Option<f32> {
        let slabs = slabs(start, direction, self.half);
        let mut enter = span.enter;
        loop {
            let (at, mut exit) = (start + direction * enter, span.exit);
            let (mut gap, mut rate) = (Vec3::ZERO, Vec3::ZERO);
            for (axis, slab) in slabs.into_iter().enumerate() {
                let before = enter < slab.enter;
                if enter < slab.exit {
                    exit = exit.at_most(if before { slab.enter } else { slab.exit });
                }
                if before || enter >= slab.exit {
                    let side = match direction[axis] {
                        0.0 => at[axis],
                        ahead if before => -ahead,
                        ahead => ahead,
                    };
                    gap[axis] = at[axis] - self.half[axis].times_sign_of(side);
                    rate[axis] = direction[axis];
                }
            }
            match closing(gap.into(), rate.into(), radius) {
                Some(further) if enter + further <= exit => return Some(enter + further),
                _ if exit >= span.exit => return None,
                _ => enter = exit,
            }
        }
    }

    /// Where a centre on or in the core gives no normal, the face on this axis and side does.
    fn contact(&self, distance: f32, centre: Vec3, radius: f32, face: (usize, f32)) -> Contact {
        let mut core = self.nearest(centre);
        let away = V3::from(centre - core);
        let normal = if radius > 0.0 && away.length_squared() > 1.0e-12 {
            self.to_world(away.normalized().into())
        } else {
            let (axis, side) = face;
            core[axis] = self.half[axis].times_sign_of(side);
            self.axes[axis] * 1.0_f32.times_sign_of(side)
        };
        Contact { distance, point: self.centre + self.to_world(core) + normal * self.skin, normal }
    }

    fn nearest(&self, local: Vec3) -> Vec3 {
        from_fn(|axis| local[axis].within(-self.half[axis], self.half[axis])).into()
    }

    fn to_local(self, vector: V3) -> Vec3 {
        self.axes.map(|axis| axis.dot(vector)).into()
    }

    fn to_world(self, local: Vec3) -> V3 {
        self.axes[0] * local.x + self.axes[1] * local.y + self.axes[2] * local.z
    }
}

fn slabs(start: Vec3, direction: Vec3, half: Vec3) -> [Span; 3] {
    from_fn(|axis| Span::between(start[axis], direction[axis], -half[axis], half[axis]))
}

/// The axis of the greatest component. Ties go to the last, so that in doubt the way out is up.
fn greatest(vector: Vec3) -> usize {
    let axis = usize::from(vector.y >= vector.x);
    if vector.z >= vector[axis] { 2 } else { axis }
}

/// How soon a gap that changes at a steady rate is down to a radius.
fn closing(gap: V3, rate: V3, radius: f32) -> Option<f32> {
    let speed_squared = rate.length_squared().nonzero();
    let closest = -gap.dot(rate) / speed_squared;
    // Unlike the discriminant, this keeps its precision when the gap dwarfs the radius.
    let spare = radius * radius - (gap + rate * closest).length_squared();
    (spare > 0.0 && closest >= 0.0)
        .then(|| (closest - (spare / speed_squared).sqrt()).at_least(0.0))
}
