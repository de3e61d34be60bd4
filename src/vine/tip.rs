//! How the growing end of a vine finds its next point.
//!
//! It feels with spheres, not rays. A ray from above a face can never see round its edge, but a
//! sphere catches on the edge, with a normal that leads round it.

use glam::Vec3;

use crate::lanes::{Frame, Lanes, V3, cos, sin};
use crate::model::limits::COORDINATE;
use crate::model::trace::{Hit, Trace};
use crate::model::vine::{FAN_TRACES, Vine, VineStop};
use crate::store::{KeyedRng, state};

/// How far the fan is bent toward the surface at each try, in turns.
const BENDS: [f32; 3] = [0.0, 40.0 / 360.0, 80.0 / 360.0];
/// Two normals make a corner if their dot product is under this, which is about 35 degrees.
const CORNER: f32 = 0.82;
/// The halvings that find the least bend at which the chosen trace still strikes.
const REFINEMENTS: u32 = 10;
/// The most surfaces that a tip turns to in a corner before it gives up.
const MOST_PIVOTS: u32 = 4;
/// The steps from one draw of the wanted bearing to the next.
const STEPS_IN_A_SWAY: f32 = 5.0;
/// The furthest that the wanted bearing strays, in turns. Under a quarter, a vine cannot circle.
const WIDEST_SWAY: f32 = 0.2;

state! {
    copy
    #[derive(Debug, Default)]
    pub(super) struct Tip {
        pub point: V3,
        pub normal: V3,
        /// The direction of growth, along the surface.
        pub heading: V3,
        /// The sum of its turns to the left, in turns.
        pub bearing: f32,
        /// The length grown, in steps.
        pub steps: f32,
    }
}

impl Tip {
    /// Finds the first point.
    pub fn root(vine: &Vine, trace: &impl Fn(&Trace) -> Option<Hit>) -> Result<Self, VineStop> {
        let (start, direction) = (V3::from(vine.start), V3::from(vine.direction).normalized());
        let hit = trace(&feeler(vine, start, start + direction * vine.reach).radius(vine.offset));
        let (point, normal) = perch(vine, hit.ok_or(VineStop::NothingInReach)?);
        if trace(&feeler(vine, point, point)).is_some() {
            return Err(VineStop::Wedged);
        }
        let along = [direction, V3::Z].map(|toward| toward.across(normal));
        let heading =
            along.into_iter().find(|along| along.length() > 0.02).unwrap_or(V3::X.across(normal));
        Self { point, normal, heading: heading.normalized(), bearing: 0.0, steps: 0.0 }.in_world()
    }

    /// Finds the next point. The line to it is clear.
    pub fn next(
        mut self,
        vine: &Vine,
        trace: &impl Fn(&Trace) -> Option<Hit>,
    ) -> Result<Self, VineStop> {
        for _ in 0..MOST_PIVOTS {
            let (turn, hit) = self.feel(vine, trace).ok_or(VineStop::NothingInReach)?;
            let ((point, normal), heading) = (perch(vine, hit), self.turned(turn));
            // The heading tips over as the normal does, as if the surface were unfolded.
            let tipped = Frame { forward: self.normal, up: heading }.turned_to(normal).up;
            (self.normal, self.heading) = (normal, tipped.across(normal).normalized());
            self.bearing += turn;
            // With no room ahead it stays where it is, and tries again along the new surface.
            let stride = point - self.point;
            if stride.dot(heading) > vine.offset / 4.0
                && trace(&feeler(vine, self.point, point)).is_none()
            {
                let steps = self.steps + stride.length() / vine.step;
                return Self { point, steps, ..self }.in_world();
            }
        }
        Err(VineStop::Wedged)
    }

    /// Bends the fan until some of it strikes, and gives the hit that the seed likes best.
    fn feel(&self, vine: &Vine, trace: &impl Fn(&Trace) -> Option<Hit>) -> Option<(f32, Hit)> {
        let reach = |turn: f32, bend: f32| {
            let direction = self.turned(turn) * cos(bend) - self.normal * sin(bend);
            trace(&feeler(vine, self.point, self.point + direction * vine.step))
        };
        let (gaps, wanted) =
            ((vine.fan_traces - 1) as f32, self.wanted_bearing(vine) - self.bearing);
        let pitch = vine.fan / 360.0 / gaps.at_least(1.0);
        let mut fan: [f32; FAN_TRACES as usize] =
            std::array::from_fn(|i| (i as f32 - gaps / 2.0) * pitch);
        // In order of liking, the first trace that strikes spares the rest.
        let fan = &mut fan[..vine.fan_traces as usize];
        fan.sort_unstable_by(|a, b| {
            (a - wanted).abs().total_cmp(&(b - wanted).abs()).then(a.total_cmp(b))
        });

        let mut too_little = 0.0;
        for mut bend in BENDS {
            // Unbent, only a corner counts. Each hollow in the ground would jerk the vine aside.
            let counts = |hit: &Hit| bend > 0.0 || self.normal.dot(hit.normal.into()) < CORNER;
            let strike = |&turn: &f32| Some((turn, reach(turn, bend).filter(counts)?));
            let Some((turn, mut hit)) = fan.iter().find_map(strike) else {
                too_little = bend;
                continue;
            };
            // The least bend reaches furthest: a whole step, or just over an edge.
            for _ in 0..if bend > 0.0 { REFINEMENTS } else { 0 } {
                let between = (too_little + bend) / 2.0;
                match reach(turn, between) {
                    Some(further) => (bend, hit) = (between, further),
                    None => too_little = between,
                }
            }
            return Some((turn, hit));
        }
        None
    }

    /// Smooth noise along the vine. Drawing each turn by itself would zigzag, and drift in circles.
    fn wanted_bearing(&self, vine: &Vine) -> f32 {
        let sways = (self.steps + 1.0) / STEPS_IN_A_SWAY;
        let (whole, rest) = (sways as u32, sways.fract());
        let draw = |sway| match sway {
            0 => 0.0,
            _ => KeyedRng::new(vine.seed, 0).unit(0_u32, sway) * 2.0 - 1.0,
        };
        let noise =
            draw(whole) + (draw(whole + 1) - draw(whole)) * rest * rest * (3.0 - 2.0 * rest);
        noise * (vine.fan / 360.0).at_most(WIDEST_SWAY)
    }

    fn turned(&self, turn: f32) -> V3 {
        self.heading * cos(turn) + self.normal.cross(self.heading) * sin(turn)
    }

    fn in_world(self) -> Result<Self, VineStop> {
        let inside = Vec3::from(self.point).abs().cmple(Vec3::splat(COORDINATE)).all();
        inside.then_some(self).ok_or(VineStop::OutOfWorld)
    }
}

/// A sphere thin enough to start clear of the surface. Platforms would move from under a vine.
fn feeler(vine: &Vine, from: V3, to: V3) -> Trace {
    Trace::ray(from.into(), to.into()).radius(vine.offset / 2.0).platforms(false)
}

/// The point over a hit, and the normal.
fn perch(vine: &Vine, hit: Hit) -> (V3, V3) {
    ((hit.point + hit.normal * vine.offset).into(), hit.normal.into())
}
