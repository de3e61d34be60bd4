//! Seeded random movers over random ground keep above it, keep to their speed, and end alike at
//! any tick rate.
//!
//! `SCENES=100000 cargo test --test missiles invariants` hunts for longer.

use std::ops::Range;

use enfilade::{
    Arrival, Blend, Hills, Outcome, Outro, Overlay, Phase, Terrain, Unit, Vec3, vec2, vec3,
};
use fastrand::Rng;

use crate::support::*;

/// How far under the ground rounding may put a point, in cells.
const DEEPEST: f32 = 1.0e-3;

fn seeds() -> Range<u64> {
    0..std::env::var("SCENES").map_or(200, |count| count.parse().unwrap())
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn terrain(rng: &mut Rng) -> Terrain {
    let (x, height) = (between(rng, -6.0, 6.0), between(rng, 1.0, 7.0));
    let hills = Hills::new(48.0).height(height).wavelength(between(rng, 6.0, 48.0));
    let hills = hills.seed(rng.u64(..));
    match rng.u8(..5) {
        0 => cliff(x, height),
        1 => ridge(x, height, between(rng, 0.05, 1.0)),
        2 => hills.generate_with(|_, height| 2.0 * (0.5 * height).round()).unwrap(),
        _ => hills.generate().unwrap(),
    }
}

fn above(terrain: &Terrain, rng: &mut Rng, x: f32) -> Vec3 {
    let point = vec2(x + between(rng, -3.0, 3.0), between(rng, -8.0, 8.0));
    point.extend(terrain.height_at(point) + between(rng, -0.5, 2.0).max(0.0))
}

/// A phase that is no faster than `speed`. All but the last end within a second.
fn phase(rng: &mut Rng, speed: f32, is_last: bool) -> Phase {
    let direction = vec3(between(rng, -1.0, 1.0), -rng.f32(), between(rng, -1.0, 1.0));
    let driver = rng.u8(if is_last { 0..2 } else { 0..4 });
    let phase = match driver {
        0 => Phase::guidance().turn_rate(Phase::INSTANT),
        1 => Phase::parabola().arc_height(between(rng, 0.0, 4.0)),
        2 => Phase::guidance().turn_rate(between(rng, 90.0, 720.0)),
        _ => Phase::throw().throw_direction(direction),
    };
    let phase = phase.speed(speed * between(rng, 0.5, 1.0)).max_speed(speed);
    let phase = phase.acceleration(between(rng, -20.0, 40.0).max(0.0));
    let phase = phase.clearance(between(rng, -1.0, 1.5).max(0.0));
    let phase = phase.clearance_lookahead(between(rng, -2.0, 4.0).max(0.0));
    let phase = phase.clearance_acceleration(between(rng, -50.0, 150.0).max(0.0));
    let phase = phase.overlay_scales([rng.f32(), 0.5 * rng.f32()]);
    if is_last {
        return phase.arrival([Arrival::Flat, Arrival::Spatial][rng.usize(..2)]);
    }
    let (mark, length) = (between(rng, 0.5, 8.0), between(rng, -3.0, 3.0).max(0.0));
    // One that may not head for its target could just reach a mark near it at one rate, and not at another.
    let from = if driver >= 2 || rng.bool() { mark } else { -mark - length };
    let phase =
        phase.outro(Outro::blend(from, from + length)).timeout(0.25 * f32::from(rng.u8(1..5)));
    let phase =
        phase.blend([Blend::Linear, Blend::Logarithmic, Blend::Exponential][rng.usize(..3)]);
    phase.arrival([Arrival::Never, Arrival::Spatial][rng.usize(..2)])
}

struct Scene {
    shot: Shot,
    terrain: Terrain,
    speed: f32,
}

impl Scene {
    /// Its overlays are mild enough never to slow the core to its limit, past which they add speed.
    fn new(rng: &mut Rng) -> Self {
        let (terrain, count) = (terrain(rng), rng.usize(1..=4));
        let speed = [8.0, 20.0, 60.0, 200.0][rng.usize(..4)];
        let mut shot = Shot::new((1..=count).map(|index| phase(rng, speed, index == count)));
        for _ in 0..rng.usize(..5).saturating_sub(2) {
            shot = shot.overlay(match rng.u8(..3) {
                0 => {
                    Overlay::wave((5.0, 5.0)).wavelength_change(0.5).axis(vec3(1.0, 0.0, rng.f32()))
                }
                1 => Overlay::orbit(between(rng, 5.0, 10.0)),
                _ => Overlay::revolver(between(rng, 0.0, 90.0)),
            });
        }
        let (from, to) = (above(&terrain, rng, -10.0), above(&terrain, rng, 10.0));
        let shot = shot.from(from).at_unit(Unit::at(to).radius(0.5 * rng.f32()));
        Self { shot: shot.terrain(&terrain).world(|it| it.longest_flight(30.0)), terrain, speed }
    }
}

#[test]
fn no_flight_goes_under_the_ground_or_over_its_speed_whatever_happens_to_its_target() {
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let Scene { shot, terrain, speed } = Scene::new(&mut rng);
        let rate = TICK_RATES[rng.usize(..3)];
        let (world, unit, launch) = shot.tick_rate(rate).prepare();
        let [moved_at, lost_at, sent_at] =
            [(); 3].map(|()| rng.u64(1..(60.0 * rate / speed) as u64));
        let elsewhere = [0.0, 5.0].map(|x| above(&terrain, &mut rng, x));
        let (mut poses, mut lowest_pose) = (Vec::new(), 0.0_f32);
        let flight = Flight::record(world, launch, |world| {
            for fraction in [0.1, 0.4, 0.7, 1.0] {
                world.read_missile_poses(fraction, &mut poses);
                for point in poses.iter().map(|pose| pose.position) {
                    lowest_pose = lowest_pose.min(point.z - terrain.height_at(point.truncate()));
                }
            }
            let (tick, is_flying) = (world.tick(), world.missile_count() > 0);
            if tick == lost_at {
                world.remove_unit(unit.unwrap()).unwrap();
            } else if tick == moved_at && tick < lost_at {
                world.move_unit(unit.unwrap(), elsewhere[0]).unwrap();
            } else if tick == sent_at && is_flying {
                world.retarget(poses[0].id, elsewhere[1]).unwrap();
            }
        });
        let lowest = least_height(&flight, &terrain).min(lowest_pose);
        assert!(lowest > -DEEPEST, "seed {seed}: {lowest} under the ground");
        let core: Vec<_> = flight.path.iter().map(|status| status.core_position).collect();
        let longest = longest_step(&flight.points()).max(longest_step(&core)) * rate / speed;
        assert!(longest <= 1.5, "seed {seed}: {longest} times its speed");
    }
}

/// Marks and turns are noticed a tick late, and a missile that is then heading away must come back.
/// So the times agree within a fifth, and eight ticks of the slowest rate.
#[test]
fn a_flight_arrives_at_every_tick_rate_and_at_nearly_the_same_time() {
    for seed in seeds() {
        let Scene { shot, .. } = Scene::new(&mut Rng::with_seed(seed));
        let ends = TICK_RATES.map(|rate| *shot.clone().tick_rate(rate).fly().end());
        let outcomes = ends.map(|end| end.kind.outcome());
        assert_eq!(outcomes, [Some(Outcome::Arrived); 3], "seed {seed}");
        let (least, greatest) = extremes(ends.map(|end| end.seconds));
        assert!(greatest <= 1.2 * least + 8.0 / 20.0, "seed {seed}: {least} to {greatest} s");
    }
}
