//! Classic ice, against its known figures and a plain model of its four steps.

use enfilade::{Body, ClassicIce, Order, UnitId, Vec2, Vec3, World, vec2};

use crate::support::*;

/// In cells, from the origin to each edge of the map.
const REACH: f32 = 4.0;

#[derive(Clone, Copy, Default)]
struct Skater {
    /// In the game's units, as are the others.
    position: Vec2,
    velocity: Vec2,
    walk: Vec2,
    is_hit: bool,
}

/// Gives the number of collisions.
fn model_tick(skaters: &mut [Skater], ice: &ClassicIce) -> u64 {
    let (edge, mut collisions) = (REACH * ice.units_per_cell, 0);
    let inside = |at: Vec2| at.clamp(Vec2::splat(-edge), Vec2::splat(edge));
    let before: Vec<_> = skaters.iter().map(|skater| skater.position).collect();
    skaters.iter_mut().for_each(|skater| skater.position = inside(skater.position + skater.walk));
    for own in 0..skaters.len() {
        skaters[own].is_hit = false;
        let ahead = skaters[own].position + skaters[own].velocity;
        for other in (0..skaters.len()).filter(|&other| other != own) {
            let is_near = skaters[other].position.distance(ahead) <= ice.collision_range;
            if is_near && !skaters[own].is_hit && !skaters[other].is_hit {
                let taken =
                    (skaters[own].velocity + skaters[other].velocity) * ice.collision_factor;
                (skaters[other].velocity, skaters[other].is_hit) = (taken, true);
                (skaters[own].velocity, skaters[own].is_hit) = (-taken, true);
                collisions += 1;
            }
        }
        let Skater { position, velocity, .. } = &mut skaters[own];
        let walked = *position - before[own];
        for axis in 0..2 {
            if (position[axis] + velocity[axis]).abs() <= edge {
                position[axis] += velocity[axis];
            } else {
                velocity[axis] = 0.0;
            }
            let speed = velocity[axis] + walked[axis] / ice.walk_divisor;
            let speed = speed.clamp(-ice.speed_cap, ice.speed_cap);
            let lesser = ice.decelerations.into_iter().filter(|&step| step < speed.abs());
            velocity[axis] = speed - lesser.fold(0.0, f32::max).copysign(speed);
        }
    }
    collisions
}

/// A world that is set and read in the game's units. At 32 Hz the conversions are exact.
struct Map {
    world: World,
    scale: f32,
}

impl Map {
    fn new(ice: ClassicIce) -> Self {
        let world = rink(ice).bounds(Vec3::splat(-REACH), Vec3::splat(REACH)).build().unwrap();
        Self { world, scale: ice.units_per_cell }
    }

    fn add(&mut self, Skater { position, velocity, walk, .. }: Skater) -> UnitId {
        let (at, to_cells_a_second) = (position / self.scale, SECOND as f32 / self.scale);
        let body = Body::new().walk_speed(walk.length() * to_cells_a_second);
        let unit = player_at(at.x, at.y).velocity((velocity * to_cells_a_second).extend(0.0));
        self.world.add_with(unit.body(body), Order::move_along(walk))
    }

    fn slider(&mut self, position: [f32; 2], velocity: [f32; 2]) -> UnitId {
        self.add(Skater {
            position: position.into(),
            velocity: velocity.into(),
            ..Skater::default()
        })
    }

    fn position(&self, unit: UnitId) -> Vec2 {
        self.world.place(unit) * self.scale
    }

    fn velocity(&self, unit: UnitId) -> Vec2 {
        self.world.status(unit).slide * self.scale / SECOND as f32
    }
}

#[test]
fn a_slide_of_10_moves_10_and_leaves_9_8_at_the_games_tick_rate() {
    let mut world = rink(ClassicIce::new()).tick_rate(1.0 / 0.03).build().unwrap();
    let unit = world.add(body_at(0.0, 0.0).velocity(Vec3::X * 10.0 / 128.0 / 0.03));
    world.step();
    assert_near(world.place(unit).x * 128.0, 10.0, 1.0e-4);
    assert_near(world.status(unit).slide.x * 128.0 * 0.03, 9.8, 1.0e-4);
}

#[test]
fn walking_8_1_a_tick_gives_1_15_and_then_2_3() {
    let mut map = Map::new(ClassicIce::new());
    let unit = map.add(Skater { walk: vec2(8.1, 0.0), ..Skater::default() });
    for expected in [1.15, 2.3] {
        map.world.step();
        assert_at(map.velocity(unit), vec2(expected, 0.0), 1.0e-4);
    }
}

#[test]
fn one_at_10_that_meets_a_still_one_rebounds_at_7_5() {
    let mut map = Map::new(ClassicIce::new());
    let [striker, struck] = [(0.0, 10.0), (55.0, 0.0)].map(|(x, v)| map.slider([x, 0.0], [v, 0.0]));
    map.world.step();
    assert_eq!([striker, struck].map(|unit| map.position(unit).x), [-7.5, 62.5]);
    assert_eq!([striker, struck].map(|unit| map.velocity(unit).x), [-7.3, 7.3]);
}

#[test]
fn a_struck_unit_strikes_a_third_in_the_same_tick() {
    let mut map = Map::new(ClassicIce::new());
    let units =
        [(0.0, 10.0), (55.0, 0.0), (110.0, 0.0)].map(|(x, v)| map.slider([x, 0.0], [v, 0.0]));
    map.world.step();
    assert_eq!(units.map(|unit| map.position(unit).x), [-7.5, 55.0 - 5.625, 110.0 + 5.625]);
}

#[test]
fn the_edge_and_the_cap_each_act_on_one_axis() {
    let mut map = Map::new(ClassicIce::new());
    let at_edge = map.slider([510.0, 0.0], [10.0, 10.0]);
    let too_fast = map.slider([0.0, 0.0], [80.0, -80.0]);
    map.world.step();
    assert_eq!((map.position(at_edge), map.velocity(at_edge)), (vec2(510.0, 10.0), vec2(0.0, 9.8)));
    assert_eq!(map.velocity(too_fast), vec2(49.8, -49.8));
}

#[test]
fn a_deceleration_counts_only_if_it_is_strictly_less_than_the_speed() {
    for (speed, expected) in [(0.21, 0.01), (0.2, 0.15), (0.05, 0.04), (0.01, 0.01), (-0.2, -0.15)]
    {
        let mut map = Map::new(ClassicIce::new());
        let unit = map.slider([0.0; 2], [speed, 0.0]);
        map.world.step();
        assert_near(map.velocity(unit).x, expected, 1.0e-6);
    }
}

/// Holds a crowd to the model, bit for bit, and gives where it ends.
fn crowd_against_the_model(ice: ClassicIce) -> Vec<Vec2> {
    let (mut map, mut random, mut collisions) = (Map::new(ice), Random::new(3), 0);
    let mut skaters: Vec<_> = (0..40)
        .map(|_| Skater {
            position: random.point(250.0),
            velocity: random.point(45.0),
            walk: random.pick(&[Vec2::ZERO, Vec2::ZERO, Vec2::X, Vec2::NEG_Y, Vec2::NEG_X]) * 8.0,
            is_hit: false,
        })
        .collect();
    let units: Vec<_> = skaters.iter().map(|&skater| map.add(skater)).collect();
    for tick in 0..400 {
        map.world.step();
        collisions += model_tick(&mut skaters, &ice);
        for (&unit, skater) in units.iter().zip(&skaters) {
            // The model's is converted as the world's was, since that can round a subnormal.
            let slide = skater.velocity * (SECOND as f32 / map.scale);
            let found = (map.position(unit), map.world.status(unit).slide);
            assert_eq!(found, (skater.position, slide), "{unit} in tick {tick}");
        }
    }
    assert!(collisions > 200, "{collisions}");
    assert_eq!(map.world.stats().contacts, collisions);
    units.iter().map(|&unit| map.world.place(unit)).collect()
}

#[test]
fn a_crowd_matches_the_model_and_every_constant_has_an_effect() {
    let ice = ClassicIce::new();
    let usual = crowd_against_the_model(ice);
    for changed in [
        ice.units_per_cell(64.0),
        ice.collision_range(70.0),
        ice.collision_factor(0.5),
        ice.walk_divisor(4.0),
        ice.speed_cap(20.0),
        ice.decelerations([0.3, 0.05, 0.01]),
        ice.decelerations([0.2, 0.1, 0.01]),
        ice.decelerations([0.2, 0.05, 0.02]),
    ] {
        assert_ne!(crowd_against_the_model(changed), usual, "{changed:?}");
    }
}
