//! Range queries find what brute force finds, whatever has happened since the grid was built.

use enfilade::{
    Controller, Pawn, PhysicalIce, Unit, UnitId, UnitStatus, Vec2, Vec3, World, vec2, vec3,
};

use crate::support::*;

/// In id order.
fn within(units: &[UnitStatus], centre: Vec2, range: f32) -> Vec<&UnitStatus> {
    let is_near =
        |unit: &&UnitStatus| unit.position.truncate().distance_squared(centre) <= range * range;
    units.iter().filter(is_near).collect()
}

fn nearest<'a>(units: impl Iterator<Item = &'a UnitStatus>, centre: Vec2) -> Option<UnitId> {
    let distance = |unit: &UnitStatus| unit.position.truncate().distance_squared(centre);
    units.min_by(|one, other| distance(one).total_cmp(&distance(other))).map(|unit| unit.id)
}

/// Often on a border of any cell whose size is a power of two.
fn place(random: &mut Random) -> Vec2 {
    let point = random.point(24.0) - 12.0;
    random.pick(&[point, point, point, (point / 4.0).round() * 4.0, point * 900.0])
}

fn any_unit(random: &mut Random) -> Unit {
    let (Vec2 { x, y }, velocity) = (place(random), random.point(9.0).extend(0.0));
    let unit = random.pick(&[body_at(x, y), Unit::at(vec3(x, y, 3.0))]);
    unit.radius(random.pick(&[0.0, 0.5, 0.5, 0.5, 5.0]))
        .velocity(random.pick(&[Vec3::ZERO, Vec3::ZERO, velocity]))
        .tag(random.below(3) as u64)
}

fn add_501_in_one_cell(world: &mut World, random: &mut Random) {
    for _ in 0..501 {
        world.add(Unit::at((random.point(0.1) - 7.3).extend(0.0)).radius(RADIUS));
    }
}

fn disturb(world: &mut World, random: &mut Random, units: &[UnitId]) {
    let unit = random.pick(units);
    match random.below(4) {
        0 => _ = world.add(any_unit(random)),
        1 => world.remove_unit(unit).unwrap(),
        2 => world.move_unit(unit, place(random).extend(0.0)).unwrap(),
        _ => world.set_velocity(unit, random.point(12.0).extend(0.0)).unwrap(),
    }
}

#[test]
fn the_hosts_queries_agree_with_brute_force() {
    let (mut found, mut matches, mut sleepers) = (Vec::new(), 0, 0);
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let mut world = match seed % 3 {
            0 => rink(PhysicalIce::new().friction(8.0)).build().unwrap(),
            1 => rink(enfilade::ClassicIce::new()).build().unwrap(),
            _ => empty_world(),
        };
        for _ in 0..150 {
            world.add(any_unit(&mut random));
        }
        if seed % 2 == 0 {
            add_501_in_one_cell(&mut world, &mut random);
        }
        let mut checkpoint = world.checkpoint();
        for round in 0..300 {
            let ids: Vec<_> = world.all().iter().map(|unit| unit.id).collect();
            match random.below(20) {
                0 => checkpoint = world.checkpoint(),
                1 => world.restore(&checkpoint),
                2..8 => world.run(random.pick(&[1, 1, 1, 12])),
                _ => disturb(&mut world, &mut random, &ids),
            }
            let units = world.all();
            sleepers += units.iter().filter(|unit| unit.asleep).count();
            for range in [0.0, 0.7, 4.0, 15.0, f32::INFINITY] {
                let centres = [place(&mut random), random.pick(&units).position.truncate()];
                let centre = random.pick(&centres).clamp(Vec2::splat(-6.0e4), Vec2::splat(6.0e4));
                let (expected, case) = (within(&units, centre, range), (seed, round, range));
                world.units_within(centre, range, &mut found).unwrap();
                assert!(found.iter().eq(expected.iter().map(|unit| &unit.id)), "{case:?}");
                assert_eq!(
                    world.nearest_unit(centre, range, |id| world.status(id).tag == 1).unwrap(),
                    nearest(expected.into_iter().filter(|unit| unit.tag == 1), centre),
                    "{case:?}"
                );
                matches += if range < 5.0 { found.len() } else { 0 };
            }
        }
    }
    assert!(matches > 10_000 && sleepers > 10_000, "{matches} matches, {sleepers} sleepers");
}

#[test]
fn a_range_includes_its_edge_and_the_lower_id_wins_a_tie() {
    let (mut world, mut found) = (empty_world(), Vec::new());
    let units = [4.0, -4.0].map(|x| world.add(Unit::at(vec3(x, 3.0, 50.0))));
    world.units_within(Vec2::ZERO, 5.0, &mut found).unwrap();
    assert_eq!(found, units);
    assert_eq!(world.nearest_unit(Vec2::ZERO, 5.0, |_| true), Ok(Some(units[0])));
    assert_eq!(world.nearest_unit(Vec2::ZERO, 4.99, |_| true), Ok(None));
}

/// Notes its neighbours, and the nearest whose tag is 1, in every tick.
struct Lookout;

const SIGHT: f32 = 6.0;

impl Controller for Lookout {
    type State = (Vec<UnitId>, Option<UnitId>);

    fn name(&self) -> &str {
        "lookout"
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut Self::State)>) {
        for (mut pawn, (neighbours, nearest)) in pawns {
            neighbours.clear();
            pawn.for_each_neighbour(SIGHT, |other| neighbours.push(other.id()));
            *nearest = pawn.nearest(SIGHT, |other| other.tag() == 1).map(|other| other.id());
            pawn.head(vec2(pawn.random(0), pawn.random(1)) - 0.5, 6.0);
            pawn.wake_in(1);
        }
    }
}

#[test]
fn a_pawns_queries_agree_with_brute_force() {
    let (mut world, mut random) = (builder().controller(Lookout).build().unwrap(), Random::new(20));
    let kind = world.controller("lookout").unwrap();
    let lookouts: Vec<_> = (0..30)
        .map(|_| random.point(12.0) - 8.0)
        .collect::<Vec<_>>()
        .into_iter()
        .map(|at| world.add(body_at(at.x, at.y).controller(kind).tag(1)))
        .collect();
    for _ in 0..150 {
        world.add(any_unit(&mut random));
    }
    add_501_in_one_cell(&mut world, &mut random);
    let (checkpoint, mut seen) = (world.checkpoint(), 0);
    for tick in 0..200 {
        if tick == 120 {
            world.restore(&checkpoint);
        }
        let others: Vec<_> = world.all()[lookouts.len()..].iter().map(|unit| unit.id).collect();
        disturb(&mut world, &mut random, &others);
        let units = world.all();
        world.step();
        for own in &units[..lookouts.len()] {
            let centre = own.position.truncate();
            let mut expected = within(&units, centre, SIGHT);
            expected.retain(|unit| unit.id != own.id);
            let (neighbours, closest) = world.controller_state::<Lookout>(own.id).unwrap();
            assert!(neighbours.iter().eq(expected.iter().map(|unit| &unit.id)), "tick {tick}");
            assert_eq!(*closest, nearest(expected.into_iter().filter(|u| u.tag == 1), centre));
            seen += neighbours.len();
        }
    }
    assert!(seen > 100_000, "{seen}");
}
