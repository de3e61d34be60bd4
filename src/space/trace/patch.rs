//! Rays and spheres against one bilinear square of the ground.

use glam::{BVec2, Vec2};

use crate::lanes::{Lanes, V3};
use crate::space::shapes::{Contact, Shape, Span, Sweep};

/// A piece that is within this many cells of a plane counts as that plane, to a sphere.
pub(super) const FLAT_ENOUGH: f32 = 0.0005;
/// Each halving of a piece's sides takes it four times nearer to a plane.
const MOST_HALVINGS: u32 = 8;

/// A rectangular piece of a bilinear surface.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub low: Vec2,
    pub high: Vec2,
    /// A point of the surface, and the rise for each cell along X and Y there.
    pub anchor: V3,
    pub slope: Vec2,
    /// How fast the slope along either axis changes along the other.
    pub twist: f32,
}

impl Patch {
    /// The stretch of a sweep on which it is over the rectangle.
    pub fn span_over(&self, sweep: &Sweep) -> Span {
        self.span_near(sweep.from, sweep.direction, sweep.radius).and(sweep.span())
    }

    /// Where a ray goes under the surface. Along a line, a bilinear height is a quadratic.
    pub fn ray(&self, ray: &Sweep, span: Span) -> Option<Contact> {
        let (start, along) = (ray.at(span.enter), ray.direction);
        let (ground, slope) = self.ground(flat(start));
        let a = -self.twist * along.x * along.y;
        let b = along.z - slope.x * along.x - slope.y * along.y;
        let c = start.z - ground.z;
        let discriminant = b * b - 4.0 * a * c;
        // Starting under the surface counts, so no ray can slip between two squares. Each form of
        // the falling root is used where it does not cancel.
        let further = match discriminant.sqrt() {
            _ if c < 0.0 => 0.0,
            _ if discriminant < 0.0 || span.exit == span.enter => return None,
            root if b < 0.0 => 2.0 * c / (root - b),
            root if a < 0.0 => (b + root) / (-2.0 * a),
            _ => return None,
        };
        let distance = span.enter + further;
        (distance <= span.exit).then(|| self.contact(distance, ray.at(distance)))
    }

    /// Offers each place where a sphere may first touch the surface. The north and the east edge
    /// are left to the next squares.
    pub fn sphere(&self, search: &mut Search) {
        self.cross(self.low, search);
        self.face(MOST_HALVINGS, search);
    }

    /// The two lines along the axes through a point. They are straight, so this is exact.
    fn cross(&self, through: Vec2, search: &mut Search) {
        for axis in [BVec2::new(true, false), BVec2::new(false, true)] {
            let end = |corner| self.ground(Vec2::select(axis, corner, through)).0;
            search.offer(Shape::capsule(end(self.low), end(self.high), 0.0).sweep(&search.sweep));
        }
    }

    /// A sphere that touches away from the edges has its centre on the normal there. That rules
    /// out all but a few quarters at each halving, until they are as good as flat.
    fn face(&self, halvings: u32, search: &mut Search) {
        let (sweep, half) = (search.sweep, (self.high - self.low) * 0.5);
        let (middle, slope) = self.ground(self.low + half);
        let normal = normal(slope);
        let warp = (self.twist * half.x * half.y).abs() * normal.z;
        let is_flat = warp <= FLAT_ENOUGH || halvings == 0;
        let (warp, lean) =
            if is_flat { (0.0, 0.0) } else { (warp, self.twist.abs() * (half.x + half.y)) };

        let (height, climb) = ((sweep.from - middle).dot(normal), sweep.direction.dot(normal));
        let (foot, drift) = (sweep.from - normal * height, sweep.direction - normal * climb);
        let span = Span::between(height, climb, -warp, sweep.radius + warp)
            .and(self.span_near(foot, drift, sweep.radius * lean + warp))
            .and(sweep.span());
        if span.is_empty() || search.is_over(span.enter) {
            return;
        }
        if is_flat {
            if climb < 0.0 || height < sweep.radius {
                search.offer(Some(self.contact(span.enter, foot + drift * span.enter)));
            }
            return;
        }
        self.cross(flat(middle), search);
        for (east, north) in [(false, false), (true, false), (false, true), (true, true)] {
            // The quarter that the sweep comes from goes first, which may spare the rest.
            let upper = BVec2::new(east, north) ^ flat(sweep.direction).cmplt(Vec2::ZERO);
            let low = Vec2::select(upper, flat(middle), self.low);
            let high = Vec2::select(upper, self.high, flat(middle));
            Self { low, high, ..*self }.face(halvings - 1, search);
        }
    }

    fn span_near(&self, start: V3, rate: V3, margin: f32) -> Span {
        let (low, high) = (self.low - margin, self.high + margin);
        Span::between(start.x, rate.x, low.x, high.x)
            .and(Span::between(start.y, rate.y, low.y, high.y))
    }

    fn contact(&self, distance: f32, near: V3) -> Contact {
        let (point, slope) = self.ground(flat(near));
        Contact { distance, point, normal: normal(slope) }
    }

    /// The point of the surface and its slope, as near to a place as the rectangle allows.
    fn ground(&self, at: Vec2) -> (V3, Vec2) {
        let (x, y) = (at.x.within(self.low.x, self.high.x), at.y.within(self.low.y, self.high.y));
        let (east, north) = (x - self.anchor.x, y - self.anchor.y);
        let slope = self.slope + Vec2::new(north, east) * self.twist;
        (V3::new(x, y, self.anchor.z + slope.x * east + self.slope.y * north), slope)
    }
}

/// A sweep that is cut short at the nearest contact so far.
pub(super) struct Search {
    pub sweep: Sweep,
    pub nearest: Option<Contact>,
}

impl Search {
    /// Whether nothing at this distance could be an improvement.
    pub fn is_over(&self, distance: f32) -> bool {
        self.nearest.is_some_and(|nearest| nearest.distance <= distance)
    }

    pub fn offer(&mut self, contact: Option<Contact>) {
        if let Some(contact) = contact.filter(|contact| !self.is_over(contact.distance)) {
            (self.sweep.length, self.nearest) = (contact.distance, Some(contact));
        }
    }
}

pub(super) fn flat(vector: V3) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

fn normal(slope: Vec2) -> V3 {
    V3::new(-slope.x, -slope.y, 1.0).normalized()
}
