//! Sensors follow units through a tick.

use crate::support::*;

/// Triggers for entering and leaving a region. That for leaving has the lower id.
fn gates(world: &mut World, region: &Region) -> [TriggerId; 2] {
    let leave = world.add_trigger(Trigger::new("out", Sensor::Leave(region.clone()))).unwrap();
    [world.add_trigger(Trigger::new("in", Sensor::Enter(region.clone()))).unwrap(), leave]
}

fn firings(world: &mut World, seconds: f32) -> Vec<TriggerId> {
    let ticks = (seconds * world.tick_rate()).round() as u32;
    (0..ticks).flat_map(|_| fired(world)).map(|(trigger, _)| trigger).collect()
}

/// A U whose arms cross the X axis from 1 to 2 and from 3 to 4.
fn horseshoe() -> Region {
    let corners = [[1, 1], [1, -2], [4, -2], [4, 1], [3, 1], [3, -1], [2, -1], [2, 1]];
    Region::Polygon(corners.map(|[x, y]| vec2(x as f32, y as f32)).into())
}

#[test]
fn a_unit_enters_and_then_leaves_all_that_it_crosses() {
    let regions = [
        (Region::Disc(vec2(5.03, 0.0), 0.01), 1),
        (rectangle([5.0, -9.0], [5.01, 9.0]), 1),
        (rectangle([5.0, -9.0], [5.0, 9.0]), 1),
        (horseshoe(), 2),
        (rectangle([2.0, 0.001], [9.0, 9.0]), 0),
    ];
    let sphere = Unit::at(Vec3::ZERO);
    for rate in RATES {
        for speed in [16.0, 90.0, 1000.0] {
            for ((region, times), walks) in regions.iter().flat_map(|it| [(it, false), (it, true)])
            {
                let mut world = world_at(rate);
                let gates = gates(&mut world, region);
                if walks {
                    let walker = ai_at(0.0, 0.0).body(Body::new().walk_speed(speed));
                    world.add_with(walker, Order::go_to(vec2(500.0, 0.0)));
                } else {
                    world.add(sphere.velocity(speed * Vec3::X));
                }
                assert_eq!(firings(&mut world, 1.0), gates.repeat(*times), "{rate} {speed}");
            }
        }
    }
}

#[test]
fn one_that_leaves_and_comes_back_within_a_tick_does_both() {
    let mut world = world();
    let [enter, leave] = gates(&mut world, &horseshoe());
    let unit = world.add(Unit::at(1.5 * Vec3::X));
    assert_eq!(fired(&mut world), [(enter, Some(unit))]);
    world.set_velocity(unit, 64.0 * Vec3::X).unwrap();
    assert_eq!(fired(&mut world), [(leave, Some(unit)), (enter, Some(unit))]);
    assert_eq!(world.is_occupied(enter), Ok(true));
}

#[test]
fn being_put_somewhere_crosses_nothing_but_the_move_from_there_does() {
    for gap in [0.5, 50.0] {
        let mut world = world();
        let [enter, leave] = gates(&mut world, &rectangle([-0.01, -9.0], [0.01, 9.0]));
        let units = [Unit::at(-gap * Vec3::X).velocity(Vec3::Y), body_at(-gap, 4.0)];
        let units = units.map(|unit| world.add(unit));
        for side in [1.0, -1.0, 1.0] {
            units.iter().for_each(|&unit| {
                let to = world.status(unit).position.with_x(side * gap);
                world.move_unit(unit, to).unwrap();
            });
            assert_eq!(firings(&mut world, 0.1), []);
        }
        world.move_unit(units[0], -0.1 * Vec3::X).unwrap();
        world.set_velocity(units[0], 32.0 * Vec3::X).unwrap();
        assert_eq!(firings(&mut world, 0.1), [enter, leave]);
    }
}

/// Walks east, and comes round from the west.
struct Wraps;

impl Controller for Wraps {
    type State = ();

    fn name(&self) -> &str {
        "wraps"
    }

    fn constructed(&self, pawn: &mut Pawn, (): &mut ()) {
        pawn.head(Vec2::X, 32.0);
    }

    fn after_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut ())>) {
        for (mut pawn, ()) in pawns.filter(|(pawn, ())| pawn.position().x > 7.5) {
            pawn.set_position(Vec2::ZERO);
        }
    }
}

#[test]
fn a_controller_s_teleport_crosses_nothing() {
    for x in [3.4, 7.4] {
        let mut world = builder().controller(Wraps).build().unwrap();
        let gates = gates(&mut world, &rectangle([x, -1.0], [x + 0.1, 1.0]));
        world.add(body_at(0.0, 0.0).controller(world.controller("wraps").unwrap()));
        assert_eq!(firings(&mut world, 1.0), gates.repeat(4));
    }
}

#[test]
fn a_rider_crosses_with_its_deck() {
    for rate in RATES {
        let mut world = world_at(rate);
        let gates = gates(&mut world, &rectangle([7.3, -9.0], [7.31, 9.0]));
        world.add_platform(deck([Vec3::Z, vec3(40.0, 0.0, 1.0)]).speed(60.0).active(true)).unwrap();
        world.add(Unit::at(Vec3::Z).radius(0.5).body(Body::new()));
        assert_eq!(firings(&mut world, 1.0), gates);
    }
}

#[test]
fn a_patrol_touches_a_region_at_its_turning_point() {
    for rate in RATES {
        let mut world = world_at(rate);
        let gates = gates(&mut world, &Region::Disc(vec2(3.1, 0.0), 0.001));
        let walker = ai_at(0.0, 0.0).body(Body::new().walk_speed(6.0));
        world.add_with(walker, Order::patrol([vec2(3.1, 0.0), Vec2::ZERO]));
        assert_eq!(firings(&mut world, 10.3), gates.repeat(10), "{rate}");
    }
}

#[test]
fn the_first_across_a_line_wins_at_any_tick_rate() {
    for rate in RATES {
        let mut world = world_at(rate);
        let line = Sensor::Enter(rectangle([5.1, -9.0], [5.2, 9.0]));
        let line = world.add_trigger(Trigger::new("line", line).once(true)).unwrap();
        let runner = |x: f32| Unit::at(x * Vec3::X).velocity(16.0 * Vec3::X);
        let [_, winner, _] = [0.0, 0.002, 0.001].map(|x| world.add(runner(x)));
        assert_eq!(Vec::from_iter((0..99).flat_map(|_| fired(&mut world))), [(line, Some(winner))]);
    }
}

#[test]
fn walking_along_an_edge_does_not_flicker() {
    let corners = [vec2(0.0, 0.0), vec2(8.0, 0.0), vec2(8.0, 8.0)];
    for (&from, &to) in corners.iter().flat_map(|from| corners.iter().map(move |to| (from, to))) {
        let mut world = world();
        gates(&mut world, &Region::Polygon(corners.into()));
        let step = (to - from) / 4.0;
        world.add(Unit::at((from + step).extend(0.0)).velocity(step.extend(0.0)));
        world.step();
        assert_eq!(firings(&mut world, 2.0), []);
    }
}

/// By the winding of the angles, which is odd inside.
fn is_inside(corners: &[Vec2], point: Vec2) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let angle: f32 = edges.map(|(&a, &b)| (a - point).angle_to(b - point)).sum();
    (angle / std::f32::consts::TAU).round() as i32 % 2 != 0
}

#[test]
fn random_moves_cross_random_polygons_as_a_plain_count_of_edges_says() {
    let mut crossed = 0;
    for seed in 0..12 {
        let mut draws = Draws::new(seed);
        let mut world = world_at(RATES[seed as usize % 4]);
        let mut polygon = |index: usize| {
            let centre = draws.point(20.0);
            let corners = [(); 7].map(|()| (centre + draws.point(4.0)).truncate());
            let region = Region::Polygon(corners.into());
            let sensors = [Sensor::Leave(region.clone()), Sensor::Enter(region)];
            let mut named = sensors.into_iter().zip(["out", "in"]);
            let gates = [(); 2].map(|()| {
                let (sensor, name) = named.next().unwrap();
                world.add_trigger(Trigger::new(format!("{name} {index}"), sensor)).unwrap()
            });
            (corners, gates)
        };
        let polygons: Vec<_> = (0..40).map(&mut polygon).collect();
        let units: Vec<_> = (0..60).map(|_| world.add(Unit::at(draws.point(20.0)))).collect();
        world.step();
        for _ in 0..4 {
            let starts: Vec<_> = units.iter().map(|&unit| world.place(unit)).collect();
            for &unit in &units {
                let speed = draws.pick(&[0.0, 10.0, 40.0, 400.0]);
                world.set_velocity(unit, draws.point(speed).with_z(0.0)).unwrap();
            }
            let all = fired(&mut world);
            for ((&unit, &from), (corners, gates)) in
                units.iter().zip(&starts).flat_map(|it| polygons.iter().map(move |one| (it, one)))
            {
                let to = world.place(unit);
                let side = |a: Vec2, b: Vec2, point: Vec2| {
                    (b.as_dvec2() - a.as_dvec2()).perp_dot(point.as_dvec2() - a.as_dvec2()) > 0.0
                };
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                let count = edges.filter(|&(&a, &b)| {
                    side(a, b, from) != side(a, b, to) && side(from, to, a) != side(from, to, b)
                });
                let first = usize::from(!is_inside(corners, from));
                let expected = Vec::from_iter((0..count.count()).map(|n| gates[(first + n) % 2]));
                let own = all.iter().filter(|it| it.1 == Some(unit) && gates.contains(&it.0));
                assert_eq!(Vec::from_iter(own.map(|it| it.0)), expected, "seed {seed}");
                crossed += expected.len();
            }
        }
    }
    assert!(crossed > 2000, "{crossed}");
}

#[test]
fn sight_catches_a_unit_that_passes_its_range_or_a_doorway_within_a_tick() {
    for rate in RATES {
        for (range, doorway, times) in
            [(2.01, None, 1), (1.99, None, 0), (9.0, Some(0.2), 1), (9.0, Some(-0.1), 0)]
        {
            for watcher_moves in [false, true] {
                let mut world = world_at(rate);
                let runner = Unit::at(vec3(-12.3, 2.0, 1.0)).velocity(100.0 * Vec3::X);
                let mut units = [Unit::at(Vec3::Z), runner].map(|unit| world.add(unit));
                units.rotate_left(watcher_moves.into());
                for (side, half) in
                    [-1.0, 1.0].into_iter().filter_map(|side| Some((side, doorway?)))
                {
                    let centre = vec3(side * (10.0 + half), 1.0, 1.0);
                    world.add_solid(Solid::cuboid(centre, vec3(20.0, 0.1, 9.0))).unwrap();
                }
                world
                    .add_trigger(Trigger::new("eye", Sensor::Sight(units[0].into(), range)))
                    .unwrap();
                assert_eq!(firings(&mut world, 0.5).len(), times, "{rate} {range} {doorway:?}");
            }
        }
    }
}

#[test]
fn an_action_can_name_the_unit_that_set_it_off() {
    let mut world = world();
    let guard = world.add(ai_at(0.0, 30.0));
    let lava = Trigger::new("lava", Sensor::Enter(rectangle([5.1, -9.0], [5.2, 9.0])))
        .then(Command::MoveUnit(UnitId::CAUSE, -Vec3::X))
        .then(Command::SetVelocity(UnitId::CAUSE, Vec3::ZERO))
        .then(Command::Order(guard, Order::chase(UnitId::CAUSE)));
    let lava = world.add_trigger(lava).unwrap();
    let [hero, other] = [16.0, 1.0].map(|x| world.add(Unit::at(Vec3::ZERO).velocity(x * Vec3::X)));
    assert_eq!(firings(&mut world, 2.0), [lava]);
    assert_eq!([hero, other].map(|unit| world.place(unit)), [-Vec2::X, 2.0 * Vec2::X]);
    assert!(world.place(guard).y < 29.0 && world.place(guard).x < 0.0);
}

#[test]
fn an_action_for_the_cause_is_refused_where_there_is_none() {
    use TriggerEventKind::{Fired, Refused};
    let mut world = world();
    let remove = Command::RemoveUnit(UnitId::CAUSE);
    let error = world.add_trigger(Trigger::new("clock", Sensor::Every(1.0)).then(remove.clone()));
    assert!(error.unwrap_err().to_string().contains("no unit sets a timer off"));
    let clock = world.add_trigger(Trigger::new("clock", Sensor::After(9.0))).unwrap();
    assert!(world.set_actions(clock, &[remove.clone().into()]).is_err());
    assert_eq!(world.apply(&remove), Err(Error::NoSuchUnit(UnitId::CAUSE)));

    let inner = world.add_trigger(manual("inner").then(remove.clone()).then(remove)).unwrap();
    let outer = manual("outer").then(Command::Fire(inner, Some(UnitId::CAUSE)));
    let (outer, unit) = (world.add_trigger(outer).unwrap(), world.add(Unit::at(Vec3::ZERO)));
    for (by, expected) in
        [(None, &[Fired, Refused(0)][..]), (Some(unit), &[Fired, Fired, Refused(1)])]
    {
        world.fire(outer, by).unwrap();
        assert_eq!(Vec::from_iter(trigger_events(&mut world).iter().map(|it| it.kind)), expected);
    }
    assert!(!world.has_unit(unit));
}
