//! When a moving ball first touches a moving convex thing, by bisection in double precision.

use glam::DVec3;

use crate::support::*;

/// A missile's move, which takes the first `span` of a tick.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub from: Vec3,
    pub to: Vec3,
    pub span: f32,
    pub radius: f32,
}

/// The shares of a move from which a touch may be reported, and by which it must be.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub opens: f64,
    pub closes: Option<f64>,
}

/// All within `radius` of an upright box, which makes it a box, a ball or a level capsule.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub struck: Struck,
    /// Its centre at each end of the tick.
    pub centres: [Vec3; 2],
    pub half_size: Vec3,
    pub radius: f32,
}

impl Obstacle {
    /// From a point to its surface, at a fraction of the tick.
    pub fn gap(&self, point: DVec3, fraction: f64) -> f64 {
        let centre = self.centres[0].as_dvec3().lerp(self.centres[1].as_dvec3(), fraction);
        let beyond = (point - centre).abs() - self.half_size.as_dvec3();
        beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0) - f64::from(self.radius)
    }

    pub fn window(&self, Move { from, to, span, radius }: Move) -> Option<Window> {
        let gap = |share: f64| {
            let point = from.as_dvec3().lerp(to.as_dvec3(), share);
            self.gap(point, share * f64::from(span)) - f64::from(radius)
        };
        let [before, after] = self.centres;
        let slack = rounding(&[from, to, before, after, Vec3::splat(radius + self.radius)]);
        if gap(0.0) > f64::from(from.distance(to) + before.distance(after)) + slack {
            return None;
        }
        // The gap is convex, so it falls to one least value.
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..50 {
            let third = (high - low) / 3.0;
            if gap(low + third) < gap(high - third) { high -= third } else { low += third }
        }
        let first_within = |level: f64| {
            let (mut outside, mut inside) = (0.0, if gap(0.0) <= level { 0.0 } else { high });
            for _ in 0..40 {
                let middle = 0.5 * (outside + inside);
                *(if gap(middle) <= level { &mut inside } else { &mut outside }) = middle;
            }
            (gap(inside) <= level).then_some(inside)
        };
        Some(Window { opens: first_within(slack)?, closes: first_within(-slack) })
    }
}

/// The terrain is not convex, so this asks traces, which have their own test against brute force.
pub fn ground_window(world: &World, Move { from, to, radius, .. }: Move) -> Option<Window> {
    let slack = Vec3::Z * (4.0 * rounding(&[from, to]) as f32 + 2.0e-3);
    let share = |lift: Vec3| {
        let trace =
            Trace::ray(from + lift, to + lift).radius(radius).solids(false).platforms(false);
        world
            .trace(trace)
            .unwrap()
            .map(|hit| f64::from(hit.distance / from.distance(to).max(1.0e-9)))
    };
    Some(Window { opens: share(-slack)?, closes: share(slack) })
}
