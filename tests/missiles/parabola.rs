//! The fixed arc that is travelled at any speed.

use enfilade::{ArcAccelerations, ArcStretches, Arrival, Outcome, Phase, Vec3, vec3};
use glam::DVec3;

use crate::support::*;

fn jump(phase: Phase, goal: Vec3) -> Shot {
    // With no arrival test a vertical jump is not over as it starts.
    Shot::new([phase.arrival(Arrival::Never)]).at(goal)
}

/// An arc from the origin as a fine polyline: each point, and the length up to it.
struct Arc(Vec<(f64, DVec3)>);

impl Arc {
    fn new(goal: Vec3, height: f32) -> Self {
        let (goal, top) = (goal.as_dvec3(), f64::from(goal.z.max(0.0) + height));
        // The bulge for which `goal.z * t + bulge * t * (1 - t)` peaks at `top`.
        let bulge = 2.0 * top - goal.z + 2.0 * (top * (top - goal.z)).sqrt();
        let mut points = vec![(0.0, DVec3::ZERO)];
        for t in (1..=50_000).map(|step| f64::from(step) / 50_000.0) {
            let (length, last) = points[points.len() - 1];
            let point = goal * t + DVec3::Z * bulge * t * (1.0 - t);
            points.push((length + last.distance(point), point));
        }
        Self(points)
    }

    fn length(&self) -> f32 {
        self.0[self.0.len() - 1].0 as f32
    }

    fn length_to_apex(&self) -> f32 {
        self.0.iter().max_by(|one, other| one.1.z.total_cmp(&other.1.z)).unwrap().0 as f32
    }

    fn point_at(&self, length: f32) -> Vec3 {
        let index = self.0.partition_point(|point| point.0 < f64::from(length));
        self.0[index.min(self.0.len() - 1)].1.as_vec3()
    }
}

#[test]
fn speed_is_measured_along_the_arc_and_never_changes_its_shape() {
    let uneven = [(vec3(6.0, 8.0, 4.0), 3.0), (vec3(-9.0, 0.0, -5.0), 1.0), (east(10.0), 0.0)];
    let steep = [(east(0.5), 12.0), (vec3(0.0, 0.0, 5.0), 2.0), (Vec3::ZERO, 3.0)];
    for (goal, height) in uneven.into_iter().chain(steep) {
        let arc = Arc::new(goal, height);
        for speed in [4.0, 19.0] {
            let flight = jump(Phase::parabola().speed(speed).arc_height(height), goal).fly();
            for status in &flight.path {
                assert_at(status.position, arc.point_at(speed * status.seconds), 0.03);
            }
            let end = flight.assert_ends(Outcome::Landed);
            assert_at(end.position, goal, 1.0e-4);
            assert_near(end.seconds * speed, arc.length(), 0.03);
        }
    }
}

#[test]
fn the_height_has_a_range() {
    let salvo = jump(Phase::parabola().speed(8.0).arc_height((2.0, 3.0)), east(10.0)).salvo();
    assert_fills(salvo.iter().map(|flight| flight.greatest(|status| status.position.z)), 2.0, 5.0);
}

#[test]
fn each_of_five_stretches_has_its_own_acceleration() {
    let goal = vec3(20.0, 0.0, 2.0);
    let phase = Phase::parabola()
        .speed(6.0)
        .arc_height(5.0)
        .arc_stretches(ArcStretches { launch: 2.0, before_apex: 3.0, after_apex: 1.0, land: 4.0 })
        .arc_accelerations(ArcAccelerations {
            launch: 9.0,
            ascent: 2.0,
            apex: -5.0,
            descent: 6.0,
            land: -3.0,
        });
    let (flight, arc) = (jump(phase, goal).fly(), Arc::new(goal, 5.0));
    let apex = arc.length_to_apex();
    let ends = [(2.0, 9.0), (apex - 3.0, 2.0), (apex + 1.0, -5.0), (arc.length() - 4.0, 6.0)];
    let (mut speed, mut along) = (6.0, 0.0);
    for tick in 1..flight.ticks() {
        speed += TICK * ends.iter().find(|end| along < end.0).map_or(-3.0, |end| end.1);
        along += speed * TICK;
        assert_near(flight.speed(tick), speed, 0.02);
    }
    assert_near(along, arc.length(), speed * TICK);
}

#[test]
fn the_nose_follows_the_arc_unless_it_is_upright() {
    let phase = Phase::parabola().speed(8.0).arc_height(4.0);
    let fly = |upright| jump(phase.clone().arc_upright(upright), vec3(0.0, 9.0, 0.0)).fly();
    let (following, upright) = (fly(false), fly(true));
    for tick in 1..following.ticks() {
        assert_at(following.path[tick].forward, following.course(tick), 1.0e-3);
        assert_at(upright.path[tick].forward, Vec3::Y, 1.0e-5);
    }
}
