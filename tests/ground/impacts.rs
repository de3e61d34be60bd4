//! Many impacts in one tick, against closed forms and a plain event-driven model.

use enfilade::{
    Body, Order, PhysicalIce, Region, Simd, Surface, Unit, Vec2, Vec3, World, WorldBuilder, vec2,
};
use glam::DVec2;

use crate::support::*;

const RATES: [u32; 3] = [20, 32, 144];

#[derive(Clone, Copy, Debug)]
struct Disc {
    place: DVec2,
    velocity: DVec2,
    radius: f32,
    mass: f32,
    restitution: f32,
}

fn disc(place: Vec2, velocity: Vec2) -> Disc {
    let (place, velocity) = (place.as_dvec2(), velocity.as_dvec2());
    Disc { place, velocity, radius: RADIUS, mass: 1.0, restitution: 1.0 }
}

/// With no losses, and no cap within reach.
fn perfect_rink(rate: u32) -> WorldBuilder {
    rink(PhysicalIce::new().friction(0.0).drag(0.0).top_speed(1000.0)).tick_rate(rate as f32)
}

fn boxed(rink: WorldBuilder, half_side: f32) -> WorldBuilder {
    rink.bounds(Vec3::splat(-half_side), Vec3::splat(half_side))
}

fn with(rink: WorldBuilder, discs: &[Disc]) -> World {
    let mut world = rink.build().unwrap();
    for disc in discs {
        let body = Body::new().mass(disc.mass).restitution(disc.restitution);
        let unit = Unit::at(disc.place.as_vec2().extend(0.0)).radius(disc.radius).body(body);
        world.add(unit.velocity(disc.velocity.as_vec2().extend(0.0)));
    }
    world
}

fn momentum_and_energy(world: &World, discs: &[Disc]) -> (DVec2, f64) {
    world.all().iter().zip(discs).fold(Default::default(), |(momentum, energy), (unit, disc)| {
        let (velocity, mass) = (unit.slide.as_dvec2(), f64::from(disc.mass));
        (momentum + velocity * mass, energy + mass * velocity.length_squared() / 2.0)
    })
}

/// Tests every pair for the next impact, over and over. Gives how many there were.
fn model(discs: &mut [Disc], mut seconds: f64) -> u64 {
    let wait = |one: &Disc, other: &Disc| {
        let (offset, velocity) = (one.place - other.place, one.velocity - other.velocity);
        let gap = offset.length_squared() - f64::from(one.radius + other.radius).powi(2);
        let closing = -offset.dot(velocity);
        let discriminant = closing * closing - velocity.length_squared() * gap;
        (closing > 1.0e-9 && discriminant > 0.0).then(|| gap / (closing + discriminant.sqrt()))
    };
    for impacts in 0.. {
        let pairs = (0..discs.len()).flat_map(|one| (0..one).map(move |other| [one, other]));
        let waits = pairs.filter_map(|pair| Some((wait(&discs[pair[0]], &discs[pair[1]])?, pair)));
        let next = waits.filter(|next| next.0 < seconds).min_by(|a, b| a.0.total_cmp(&b.0));
        let elapsed = next.map_or(seconds, |next| next.0);
        discs.iter_mut().for_each(|disc| disc.place += disc.velocity * elapsed);
        seconds -= elapsed;
        let Some((_, pair)) = next else { return impacts };
        let [one, other] = discs.get_disjoint_mut(pair).unwrap();
        let normal = (one.place - other.place).normalize();
        let bounce = 1.0 + f64::from(one.restitution.min(other.restitution));
        let change = normal * (other.velocity - one.velocity).dot(normal) * bounce;
        let share = f64::from(other.mass) / (f64::from(one.mass) + f64::from(other.mass));
        one.velocity += change * share;
        other.velocity -= change * (1.0 - share);
    }
    unreachable!()
}

/// Holds a world to the model after a quarter of a second, and gives the model's count of impacts.
#[track_caller]
fn assert_modelled(discs: &[Disc], tolerance: f32) -> u64 {
    let mut expected = discs.to_vec();
    let impacts = model(&mut expected, 0.25);
    for rate in RATES {
        let mut world = with(perfect_rink(rate), discs);
        world.run(rate / 4);
        for (unit, disc) in world.all().iter().zip(&expected) {
            let errors = [
                unit.slide.distance(disc.velocity.as_vec2()),
                unit.position.truncate().distance(disc.place.as_vec2()),
            ];
            assert!(errors.iter().all(|&error| error <= tolerance), "{rate} Hz: {unit:?} {disc:?}");
        }
    }
    impacts
}

#[test]
fn two_that_strike_a_third_at_once_both_rebound() {
    let units = run_case("sandwich", &[], |_| ()).world().all();
    let slides: Vec<_> = units.iter().map(|unit| unit.slide).collect();
    assert_eq!(slides, [Vec2::X * -6.0, Vec2::ZERO, Vec2::X * 6.0]);
    assert!(units[1].asleep);

    for (mass, restitution) in [(1.0, 1.0), (0.1, 1.0), (7.0, 1.0), (1.0, 0.6), (0.3, 0.9)] {
        let row = [(-2.0, 6.0), (0.0, 0.0), (2.001, -6.0)];
        let mut row = row.map(|(x, speed)| disc(Vec2::X * x, Vec2::X * speed));
        row[1] = Disc { mass, restitution, ..row[1] };
        assert!(assert_modelled(&row, 1.0e-3) >= 2);
    }
}

#[test]
fn a_lone_impact_is_exact_at_any_angle_mass_and_restitution() {
    let mut random = Random::new(1);
    for _ in 0..100 {
        let (way, drift) = (random.direction(), random.point(5.0));
        let pair = [0, 1].map(|_| Disc {
            radius: random.pick(&[0.05, 0.5, 2.0]),
            mass: random.pick(&[0.01, 1.0, 3.0, 1000.0]),
            restitution: random.pick(&[0.0, 0.3, 0.9, 1.0, 1.0]),
            ..disc(Vec2::ZERO, drift)
        });
        let ([one, mut other], speed) = (pair, random.pick(&[0.5, 6.0, 40.0]));
        let normal = Vec2::from_angle(random.between(-1.2, 1.2)).rotate(way);
        let place = normal * (one.radius + other.radius) + way * speed * random.between(0.0, 0.2);
        (other.place, other.velocity) = (place.as_dvec2(), (drift - way * speed).as_dvec2());
        assert_eq!(assert_modelled(&[one, other], 2.0e-4 * speed.max(2.0)), 1);
    }
}

#[test]
fn a_newtons_cradle_sends_out_as_many_as_came_in() {
    for (balls, strikers) in [(5, 1), (5, 2), (5, 3), (100, 1), (40, 7)] {
        for (gap, rate) in [0.0, 0.001, 0.03].into_iter().flat_map(|gap| RATES.map(|r| (gap, r))) {
            let ball = |index: usize| {
                let (lead, speed) = if index < strikers { (-0.7, 6.0) } else { (0.0, 0.0) };
                disc(Vec2::X * (index as f32 * (1.0 + gap) + lead - 50.0), Vec2::X * speed)
            };
            let row: Vec<_> = (0..balls).map(ball).collect();
            let mut world = with(perfect_rink(rate), &row);
            world.run(rate);
            for (index, unit) in world.all().iter().enumerate() {
                // Equal balls swap speeds, so each ends where another would have, but for their widths.
                let twin = (index + strikers) % balls;
                let place = row[twin].place + row[twin].velocity;
                let place = place.as_vec2() + Vec2::X * (index as f32 - twin as f32);
                assert_at(unit.slide, row[twin].velocity.as_vec2(), 1.0e-4);
                assert_at(unit.position.truncate(), place, 0.005);
            }
        }
    }
}

/// A cue ball, and a triangle of balls that are up to `gap` from their places.
fn rack(rows: usize, gap: f32, speed: f32, random: &mut Random) -> Vec<Disc> {
    let mut balls = vec![disc(vec2(-1.5, random.between(-0.2, 0.2)), Vec2::X * speed)];
    for (row, place) in (0..rows).flat_map(|row| (0..=row).map(move |place| (row, place))) {
        let at = vec2(row as f32 * 0.75_f32.sqrt(), place as f32 - row as f32 / 2.0);
        balls.push(disc(at * (1.0 + 3.0 * gap) + random.point(gap), Vec2::ZERO));
    }
    balls
}

#[test]
fn a_break_shot_follows_the_order_of_time() {
    let mut random = Random::new(2);
    for (gap, restitution) in [(0.001, 1.0), (0.01, 1.0), (0.01, 0.95), (0.03, 0.8)] {
        for speed in [8.0, 30.0] {
            let mut balls = rack(5, gap, speed, &mut random);
            balls.iter_mut().for_each(|ball| ball.restitution = restitution);
            assert!(assert_modelled(&balls, 0.002 * speed) > 8);
        }
    }
}

#[test]
fn a_rack_with_no_gaps_keeps_momentum_and_energy() {
    for rate in RATES {
        let balls = rack(20, 0.0, 30.0, &mut Random::new(3));
        let mut world = with(perfect_rink(rate), &balls);
        world.run(rate);
        let (momentum, energy) = momentum_and_energy(&world, &balls);
        assert!(momentum.distance(DVec2::X * 30.0) < 1.0e-3 && (energy - 450.0).abs() < 0.01);
        assert!(closest_pair(&world.all()) > 0.99);
    }
}

#[test]
fn a_light_disc_between_a_heavy_one_and_a_fixed_one_counts_out_pi() {
    for rate in RATES {
        let row = [(-2.0, 4.0, 1.0), (0.0, 0.0, 0.01), (2.0, 0.0, 1.0e9)];
        let row = row.map(|(x, v, mass)| Disc { mass, ..disc(Vec2::X * x, Vec2::X * v) });
        let mut world = with(perfect_rink(rate), &row);
        world.run(10 * rate);
        assert_eq!(world.stats().contacts, 31);
    }
}

#[test]
fn small_fast_discs_in_a_row_keep_their_order() {
    let mut random = Random::new(4);
    for case in 0..60 {
        let (rate, restitution) = (random.pick(&RATES), random.pick(&[0.0, 0.6, 1.0]));
        let row = (0..12).map(|index| Disc {
            radius: 0.05,
            mass: random.pick(&[1.0, 1.0, 5.0]),
            restitution,
            ..disc(Vec2::X * 0.2 * index as f32, Vec2::X * random.between(-40.0, 40.0))
        });
        let mut world = with(perfect_rink(rate), &row.collect::<Vec<_>>());
        for _ in 0..rate / 2 {
            world.step();
            let places: Vec<_> = world.all().iter().map(|unit| unit.position.x).collect();
            assert!(places.is_sorted(), "case {case}: {places:?}");
        }
    }
}

#[test]
fn the_elastic_gas_keeps_its_energy() {
    for count in [49, 196] {
        let expected = 36.0 * count as f32;
        let run = run_case("elastic_gas", &[("units.g.count", &count.to_string())], |world| {
            let energy = world.all().iter().map(|unit| unit.slide.length_squared()).sum();
            assert_near(energy, expected, 2.0e-5 * expected);
        });
        assert!(run.world().stats().contacts > 10 * count);
    }
}

/// Discs of mixed sizes and masses on a square grid of this pitch, with room for the largest.
fn gas(side: usize, pitch: f32, radii: &[f32], random: &mut Random) -> Vec<Disc> {
    let place =
        |index| vec2((index % side) as f32, (index / side) as f32) - (side - 1) as f32 / 2.0;
    let disc = |index| Disc {
        radius: random.pick(radii),
        mass: random.pick(&[0.1, 1.0, 1.0, 8.0]),
        ..disc(place(index) * pitch, random.point(5.0))
    };
    (0..side * side).map(disc).collect()
}

#[test]
fn gases_of_any_density_keep_their_energy_among_walls_and_bounds() {
    let mut random = Random::new(5);
    for (pitch, radii) in [(3.0, &[0.1, 0.5, 1.4][..]), (1.3, &[0.3, 0.6]), (1.0, &[0.5])] {
        for rate in RATES {
            let discs = gas(10, pitch, radii, &mut random);
            let mut world = with(boxed(perfect_rink(rate), 5.0 * pitch + 1.0), &discs);
            let pillar = Region::Disc(Vec2::splat(5.0 * pitch + 1.0), 1.0);
            world.paint(&pillar, Surface::Blocked).unwrap();
            let (_, energy) = momentum_and_energy(&world, &discs);
            for _ in 0..3 * rate {
                world.step();
                let kept = momentum_and_energy(&world, &discs).1 / energy;
                assert!((kept - 1.0).abs() < 2.0e-5, "{kept} at {pitch} and {rate} Hz");
            }
            assert!(world.stats().contacts > 300);
        }
    }
}

#[test]
fn a_gas_follows_the_model_while_rounding_allows() {
    let discs = gas(10, 1.6, &[0.3, 0.7], &mut Random::new(6));
    assert!(assert_modelled(&discs, 0.01) > 30);
}

#[test]
fn an_inelastic_pile_settles_and_sleeps() {
    for (restitution, rate) in [(0.0, 20), (0.0, 144), (0.3, 32), (0.6, 32)] {
        let mut discs = gas(12, 1.2, &[0.4, 0.5], &mut Random::new(7));
        for disc in &mut discs {
            (disc.velocity, disc.restitution) = (-disc.place, restitution);
        }
        let mut world = with(rink(PhysicalIce::new()).tick_rate(rate as f32), &discs);
        let mut energy = f64::INFINITY;
        for _ in 0..30 * rate {
            world.step();
            let now = momentum_and_energy(&world, &discs).1;
            assert!(std::mem::replace(&mut energy, now) >= now);
        }
        let units = world.all();
        assert!(units.iter().all(|unit| unit.asleep), "{restitution} at {rate} Hz");
        assert!(closest_pair(&units) > 0.79);
    }
}

#[test]
fn pawns_that_press_together_on_ice_are_not_crushed() {
    let mut world = rink(PhysicalIce::new()).build().unwrap();
    for disc in gas(12, 1.5, &[RADIUS], &mut Random::new(8)) {
        let place = disc.place.as_vec2();
        world.add_with(player_at(place.x, place.y), Order::move_along(-place));
    }
    for tick in 0..4 * SECOND {
        world.step();
        assert!(closest_pair(&world.all()) > 0.8, "in tick {tick}");
    }
}

#[test]
fn a_puck_bounces_off_a_body_that_is_not_on_ice_as_off_a_wall() {
    let puck = Disc { restitution: 0.5, ..disc(Vec2::X * -3.0, Vec2::X * 8.0) };
    let mut world = with(perfect_rink(SECOND), &[puck, disc(Vec2::X * 0.25, Vec2::ZERO)]);
    world.paint(&rectangle([0.0, -9.0], [9.0, 9.0]), Surface::Ground).unwrap();
    world.run(SECOND);
    let units = world.all();
    assert_eq!((units[0].slide, units[1].position.x), (Vec2::X * -4.0, 0.25));
}

#[test]
fn threads_and_lanes_do_not_show() {
    // Its islands are small, then near to spanning the rink, and then one.
    for pitch in [1.6, 1.3, 1.05] {
        let discs = gas(72, pitch, &[0.3, 0.5], &mut Random::new(9));
        let hashes = [(1, Simd::Auto), (4, Simd::Portable), (3, Simd::Scalar)].map(|(n, simd)| {
            let mut world = with(perfect_rink(SECOND).threads(n).simd(simd), &discs);
            world.run(12);
            (world.state_hash(), world.stats().contacts)
        });
        assert_eq!(hashes, [hashes[0]; 3]);
    }
}

#[test]
fn a_pile_far_off_that_joins_all_islands_does_not_show() {
    let mut random = Random::new(10);
    let mut discs = gas(30, 1.4, &[0.3, 0.6], &mut random);
    let mut alone = with(perfect_rink(SECOND), &discs);
    let pile = gas(30, 1.0, &[RADIUS], &mut random).into_iter();
    discs.extend(pile.map(|disc| Disc { place: disc.place + 200.0, ..disc }));
    let mut beside = with(perfect_rink(SECOND), &discs);
    alone.run(SECOND / 2);
    beside.run(SECOND / 2);
    for (one, other) in alone.all().iter().zip(beside.all()) {
        assert_eq!((one.position, one.slide), (other.position, other.slide));
    }
}
