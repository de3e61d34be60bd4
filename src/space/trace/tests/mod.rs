//! Traces against closed forms, brute force, and distances worked out afresh in `f64`.

mod ground;
mod solids;

use glam::{DVec3, Vec3};

use crate::lanes::V3;
use crate::model::trace::{Hit, Trace};
use crate::store::KeyedRng;

/// One trial's random numbers.
struct Draws(KeyedRng, u32);

impl Draws {
    fn new(trial: u64) -> Self {
        Self(KeyedRng::new(7, trial), 0)
    }

    fn unit(&mut self) -> f32 {
        self.1 += 1;
        self.0.unit(0_u32, self.1)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.unit() * choices.len() as f32) as usize]
    }

    /// Some components are whole, which brings out ties, seams and parallel lines.
    fn vector(&mut self, limit: f32) -> Vec3 {
        let vector = [(); 3].map(|()| (self.unit() * 2.0 - 1.0) * limit);
        vector.map(|x| self.pick(&[x, x, x, x.round(), 0.0])).into()
    }

    fn extreme(&mut self) -> Vec3 {
        [(); 3].map(|()| self.pick(&[-65_536.0, -1.0, 0.0, 1.0e-40, 1.0e-7, 3.0, 65_536.0])).into()
    }
}

/// Marches along a trace. `gap` is how far a centre is from touching, and negative inside.
fn assert_matches(
    trace: &Trace,
    hit: Option<Hit>,
    steps: u32,
    within: f64,
    gap: impl Fn(DVec3) -> f64,
) {
    let (from, line) = (trace.from.as_dvec3(), (trace.to - trace.from).as_dvec3());
    let travelled = hit.map_or(line.length(), |hit| hit.distance.into());
    let at = |share: f64| from + line.normalize_or_zero() * travelled * share;
    if let Some(hit) = hit {
        assert_sound(trace, hit);
        assert!(gap(at(1.0)) < within, "short by {}: {trace:?} {hit:?}", gap(at(1.0)));
        if hit.distance == 0.0 {
            return;
        }
        let centre = (hit.point + hit.normal * trace.radius).as_dvec3();
        let slack = 10.0 * within * (1.0 + f64::from(trace.radius));
        assert!(centre.distance(at(1.0)) < slack, "askew from {}: {trace:?} {hit:?}", at(1.0));
    }
    for step in 0..=steps {
        let gap = gap(at(f64::from(step) / f64::from(steps)));
        assert!(gap > -within, "{gap} inside at step {step}: {trace:?} {hit:?}");
    }
}

fn assert_sound(trace: &Trace, hit: Hit) {
    let length = V3::from(trace.to - trace.from).length();
    let in_range = (0.0..=length).contains(&hit.distance);
    assert!(in_range && hit.point.is_finite() && hit.normal.is_normalized(), "{trace:?} {hit:?}");
}

#[track_caller]
fn assert_hit(hit: Option<Hit>, distance: f32, point: Vec3, normal: Vec3) {
    let hit = hit.unwrap();
    let placed = (hit.distance - distance).abs() < 1.0e-4 && hit.point.abs_diff_eq(point, 1.0e-4);
    assert!(placed && hit.normal.abs_diff_eq(normal.normalize(), 1.0e-4), "{hit:?}");
}
