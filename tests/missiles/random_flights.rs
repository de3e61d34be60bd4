//! Any valid mover, fired at anything, stays finite and ends exactly once.
//!
//! `PROPTEST_CASES=100000 cargo test --test missiles random_flights` hunts for longer.

use std::fmt::Debug;

use enfilade::{
    ArcAccelerations, ArcStretches, Arrival, Attachments, Axes, Band, Blend, Driver,
    FlightRotation, Hills, LaunchRotation, Outro, Overlay, Phase, Polarity, ThrowFacing, Tracking,
    TurnType, Unit, Varied, Vec3,
};
use proptest::array::{uniform2, uniform3, uniform4, uniform5};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::{Flight, Shot, assert_near};

const COORDINATE_LIMIT: f32 = 65_536.0;
const MAGNITUDE_LIMIT: f32 = 1.0e6;

fn one_of<T: Clone + Debug + 'static, const N: usize>(values: [T; N]) -> BoxedStrategy<T> {
    select(values.to_vec()).boxed()
}

/// Mostly up to `usual`, but often zero, next to nothing, or at the limit.
fn up_to(usual: f32, limit: f32) -> BoxedStrategy<f32> {
    let edges = one_of([0.0, 0.0, 1.0e-40, 1.0e-20, 1.0e-6, 1.0e-3, usual, limit]);
    prop_oneof![6 => 0.0..usual, 3 => edges, 1 => 0.0..limit].boxed()
}

fn amount(usual: f32) -> BoxedStrategy<f32> {
    up_to(usual, MAGNITUDE_LIMIT)
}

fn signed(size: BoxedStrategy<f32>) -> BoxedStrategy<f32> {
    (size, one_of([1.0, -1.0])).prop_map(|(size, sign)| size * sign).boxed()
}

fn varied(base: BoxedStrategy<f32>) -> BoxedStrategy<Varied> {
    let range = prop_oneof![Just(0.0), amount(3.0)];
    (base, range).prop_map(Varied::from).boxed()
}

fn vector(usual: f32, limit: f32) -> BoxedStrategy<Vec3> {
    uniform3(signed(up_to(usual, limit))).prop_map(Vec3::from).boxed()
}

fn direction() -> BoxedStrategy<Vec3> {
    let axes = one_of([Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z]);
    let long_enough = |v: Vec3| if v.abs().max_element() < 1.0e-5 { Vec3::Z } else { v };
    prop_oneof![axes, vector(1.0, MAGNITUDE_LIMIT).prop_map(long_enough)].boxed()
}

fn axes(axis: BoxedStrategy<f32>) -> impl Strategy<Value = Axes> {
    uniform3(varied(axis)).prop_map(|[yaw, pitch, roll]| Axes::new(yaw, pitch, roll))
}

fn outro(size: BoxedStrategy<f32>) -> impl Strategy<Value = Outro> {
    let mark = varied(signed(size));
    (mark.clone(), option::of(mark))
        .prop_map(|(from, to)| to.map_or(Outro::at(from), |to| Outro::blend(from, to)))
}

fn band() -> impl Strategy<Value = Band> {
    (uniform4(signed(up_to(90.0, 360.0))), any::<bool>()).prop_map(|(mut angles, has_gap)| {
        angles.sort_by(f32::total_cmp);
        let band = Band::between(angles[0], angles[3]);
        if has_gap { band.except(angles[1], angles[2]) } else { band }
    })
}

/// Calls each setter, or not, with a value from its strategy.
macro_rules! with_any {
    ($start:expr; $($setter:ident: $values:expr,)*) => {{
        let built = $start.boxed();
        $(let built = (built, option::of($values))
            .prop_map(|(built, value)| match value {
                Some(value) => built.$setter(value),
                None => built,
            })
            .boxed();)*
        built
    }};
}

fn phase() -> BoxedStrategy<Phase> {
    use {FlightRotation as F, LaunchRotation as L, ThrowFacing as T};
    with_any! { Just(Phase::new());
        driver: one_of([Driver::Guidance, Driver::Ballistic, Driver::Parabola, Driver::Throw]),
        speed: varied(amount(40.0)),
        acceleration: varied(signed(amount(40.0))),
        min_speed: amount(10.0),
        max_speed: amount(60.0),
        gravity: signed(amount(30.0)),
        outro: outro(amount(8.0)),
        timeout: amount(2.0).prop_map(|seconds| seconds.max(1.0e-30)),
        blend: one_of([Blend::Linear, Blend::Logarithmic, Blend::Exponential]),
        arrival: one_of([Arrival::Adaptive, Arrival::Flat, Arrival::Spatial, Arrival::Never]),
        overlay_scales: vec(varied(signed(amount(3.0))), 0..=2),
        turn_rate: axes(prop_oneof![3 => amount(720.0), 1 => Just(Phase::INSTANT)].boxed()),
        turn_acceleration: axes(signed(amount(720.0))),
        turn_type: one_of([TurnType::Default, TurnType::RevertToUp, TurnType::Optimal]),
        powerslide_angle: up_to(90.0, 360.0),
        powerslide_deceleration: amount(40.0),
        flight_time: varied(amount(2.0)),
        outro_altitude: outro(up_to(1.0, 1.0)),
        reaim: any::<bool>(),
        arc_height: varied(amount(5.0)),
        arc_stretches: uniform4(amount(4.0)).prop_map(|[launch, before_apex, after_apex, land]| {
            ArcStretches { launch, before_apex, after_apex, land }
        }),
        arc_accelerations: uniform5(signed(amount(40.0))).prop_map(
            |[launch, ascent, apex, descent, land]| {
                ArcAccelerations { launch, ascent, apex, descent, land }
            }
        ),
        arc_upright: any::<bool>(),
        throw_direction: direction(),
        throw_yaw: band(),
        throw_pitch: band(),
        throw_facing: one_of([
            T::None, T::LauncherForward, T::LookAtTarget, T::LookAtTarget2d, T::ThrowForward,
            T::Vectored,
        ]),
        throw_forward: direction(),
        ignores_terrain: any::<bool>(),
        clearance: amount(2.0),
        clearance_lookahead: amount(5.0),
        clearance_acceleration: amount(100.0),
        clearance_near_target: any::<bool>(),
        tracking: one_of([Tracking::Hookless, Tracking::Linear, Tracking::Actual]),
        launch_rotation: one_of([L::None, L::LaunchToTarget, L::LaunchToTarget2d, L::Supplied]),
        flight_rotation: one_of([
            F::None, F::Docking, F::LookAtTarget, F::LookAtTarget2d, F::Upright, F::ZeroRoll,
        ]),
    }
}

fn overlay() -> BoxedStrategy<Overlay> {
    let kinds = prop_oneof![
        varied(amount(8.0)).prop_map(Overlay::wave),
        varied(amount(8.0)).prop_map(Overlay::orbit),
        varied(signed(amount(720.0))).prop_map(Overlay::revolver),
    ];
    with_any! { kinds;
        axis: direction(),
        polarity: one_of([Polarity::Negative, Polarity::Random]),
        wavelength_change: up_to(1.0, 1.0),
        max_speed: varied(amount(720.0)),
        acceleration: varied(amount(720.0)),
    }
}

fn attachments() -> BoxedStrategy<Attachments> {
    with_any! { Just(Attachments::new());
        launch_offset: vector(1.0, COORDINATE_LIMIT),
        impact_offset: vector(1.0, COORDINATE_LIMIT),
        launch_forward: direction(),
        impact_forward: direction(),
    }
}

prop_compose! {
    fn shot()(
        phases in vec(phase(), 1..=5),
        overlays in vec(overlay(), 0..=2),
        [from, gap] in uniform2(vector(15.0, COORDINATE_LIMIT)),
        unit in option::of((option::of(vector(10.0, MAGNITUDE_LIMIT)), up_to(1.0, 100.0))),
        hills in option::of(up_to(8.0, 1000.0)),
        tick_rate in one_of([32.0, 32.0, 32.0, 1.0, 22.4, 1000.0]),
    ) -> Shot {
        let limit = Vec3::splat(COORDINATE_LIMIT);
        let target = (from + gap).clamp(-limit, limit);
        let shot = overlays.into_iter().fold(Shot::new(phases), Shot::overlay).from(from);
        let shot = match unit {
            Some((drift, radius)) => {
                shot.at_unit(Unit::at(target).velocity(drift.unwrap_or_default()).radius(radius))
            }
            None => shot.at(target),
        };
        shot.world(|world| {
            let world = world.tick_rate(tick_rate).longest_flight(150.0 / tick_rate);
            match hills {
                Some(height) => world.terrain(Hills::new(16.0).height(height).generate().unwrap()),
                None => world,
            }
        })
    }
}

#[track_caller]
fn assert_sound(position: Vec3, forward: Vec3, up: Vec3) {
    assert!(position.is_finite(), "{position}");
    assert_near(forward.length(), 1.0, 1.0e-3);
    assert_near(up.length(), 1.0, 1.0e-3);
    assert_near(forward.dot(up), 0.0, 1.0e-3);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20_000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_flight_stays_finite_and_ends_exactly_once(
        shot in with_any! { shot(); forward: direction(), impact_range: up_to(0.5, 100.0), },
        attachments in attachments(),
        removed_at in option::of(1..30_u64),
    ) {
        let (world, unit, launch) = shot.prepare();
        let mut poses = Vec::new();
        let launches = [launch, launch, launch.attachments(attachments)];
        let flights = Flight::record_all(world, &launches, |world| {
            for fraction in [0.0, 0.5, 1.0] {
                world.read_missile_poses(fraction, &mut poses);
                poses.iter().for_each(|pose| assert_sound(pose.position, pose.forward, pose.up));
            }
            // Loading verifies the hash, and must take every number that a flight can come to.
if [1, 12].contains(&world.tick()) {
                enfilade::World::builder().load(&world.save().unwrap()).unwrap();
            }
            if let Some(unit) = unit.filter(|_| removed_at == Some(world.tick())) {
                world.remove_unit(unit).unwrap();
            }
        });
        for flight in flights {
            prop_assert!(flight.ticks() <= 150);
            for status in &flight.path {
                assert_sound(status.position, status.forward, status.up);
                prop_assert!(status.velocity.is_finite() && status.flown.is_finite());
            }
            for event in &flight.events {
                prop_assert!(event.position.is_finite() && (0.0..=1.0).contains(&event.fraction));
            }
        }
    }
}
