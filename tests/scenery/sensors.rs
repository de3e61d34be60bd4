//! What sets triggers off.

use crate::support::*;

fn disc() -> Region {
    Region::Disc(Vec2::ZERO, 2.0)
}

#[test]
fn entering_and_leaving_fire_once_for_each_crossing() {
    let corners = [vec2(-2.0, -2.0), vec2(2.0, -2.0), vec2(0.0, 2.0)];
    let regions = [
        (disc(), vec3(1.8, 1.8, 0.0)),
        (Region::Rectangle(vec2(-9.0, -1.0), vec2(1.0, 1.0)), vec3(-4.0, 1.5, 0.0)),
        (Region::Polygon(corners.into()), vec3(1.5, 1.0, 0.0)),
    ];
    for (region, just_outside) in regions {
        let mut world = world();
        let enter = world.add_trigger(Trigger::new("in", Sensor::Enter(region.clone()))).unwrap();
        let leave = world.add_trigger(Trigger::new("out", Sensor::Leave(region))).unwrap();
        let unit = world.spawn(Unit::at(just_outside).radius(1.0)).unwrap();
        assert_eq!((fired(&mut world), world.is_occupied(enter)), (vec![], Ok(false)));
        world.move_unit(unit, 50.0 * Vec3::Z).unwrap();
        assert_eq!(fired(&mut world), [(enter, Some(unit))]);
        assert_eq!((fired(&mut world), world.is_occupied(leave)), (vec![], Ok(true)));
        world.move_unit(unit, just_outside).unwrap();
        assert_eq!(fired(&mut world), [(leave, Some(unit))]);

        let visitor = world.spawn(Unit::at(Vec3::ZERO)).unwrap();
        assert_eq!(fired(&mut world), [(enter, Some(visitor))]);
        world.remove_unit(visitor).unwrap();
        assert_eq!(fired(&mut world), [(leave, Some(visitor))]);
        assert_eq!(world.is_occupied(enter), Ok(false));
    }
}

#[test]
fn a_sensor_can_notice_only_pawns_or_a_tag_or_one_unit() {
    let mut world = world();
    let units = [pawn(Vec3::ZERO), Unit::at(Vec3::X).tag(7), Unit::at(Vec3::Y)];
    let units = units.map(|unit| world.spawn(unit).unwrap());
    let plate = |name| Trigger::new(name, Sensor::Enter(disc()));
    let triggers =
        [plate("a").only_pawns(true), plate("b").only_tag(7), plate("c").only_unit(units[2])];
    let triggers = triggers.map(|trigger| world.add_trigger(trigger).unwrap());
    assert_eq!(fired(&mut world), [0, 1, 2].map(|index| (triggers[index], Some(units[index]))));
}

#[test]
fn a_use_fires_only_within_range_whatever_the_mask() {
    let mut world = builder().event_mask(EventMask::STAGE).build().unwrap();
    let lever = world.add_trigger(Trigger::new("lever", Sensor::Use(Vec3::Z.into(), 2.0))).unwrap();
    let [near, far, _idle] = [1.5, -1.9, 0.0].map(|x| world.spawn(pawn(x * Vec3::X)).unwrap());
    world.order_all(&[near, far], &Order::use_nearby()).unwrap();
    assert_eq!(fired(&mut world), [(lever, Some(near))]);
    assert_eq!(fired(&mut world), []);

    // A use that a trigger orders is not lost between two ticks.
    let order = manual("order").then(Command::Order(near, Order::use_nearby()));
    let order = world.add_trigger(order).unwrap();
    world.fire(order, None).unwrap();
    assert_eq!(fired(&mut world), [(order, None)]);
    assert_eq!(fired(&mut world), [(lever, Some(near))]);
}

#[test]
fn sight_needs_range_and_a_clear_line() {
    for eye_is_a_unit in [false, true] {
        let mut world = builder().terrain(Terrain::flat(64.0).unwrap()).build().unwrap();
        let eye = match eye_is_a_unit {
            true => Target::from(world.spawn(pawn(Vec3::ZERO)).unwrap()),
            false => Target::from(0.5 * Vec3::Z),
        };
        let guard = world.add_trigger(Trigger::new("guard", Sensor::Sight(eye, 10.0))).unwrap();
        let thief = world.spawn(pawn(11.0 * Vec3::X)).unwrap();
        assert_eq!(fired(&mut world), []);

        let wall = world.add_solid(Solid::cuboid(4.0 * Vec3::X, Vec3::splat(3.0))).unwrap();
        world.move_unit(thief, 9.0 * Vec3::X).unwrap();
        assert_eq!(fired(&mut world), []);
        world.remove_solid(wall).unwrap();
        assert_eq!(fired(&mut world), [(guard, Some(thief))]);
        assert_eq!((fired(&mut world), world.is_occupied(guard)), (vec![], Ok(true)));

        let door = ferry(vec3(4.0, 0.0, 2.0)).size(Vec3::splat(2.0)).speed(4.0).active(true);
        world.add_platform(door).unwrap();
        assert_eq!((fired(&mut world), world.is_occupied(guard)), (vec![], Ok(false)));
        assert_eq!((0..16).flat_map(|_| fired(&mut world)).count(), 1);
    }
}

/// The tick counts at which a trigger fires, with a host that fires it in each tick or never.
fn firing_ticks(trigger: Trigger, by_hand: bool) -> Vec<u64> {
    let mut world = builder().tick_rate(10.0).build().unwrap();
    world.step();
    let trigger = world.add_trigger(trigger).unwrap();
    let tick = |_| {
        by_hand.then(|| world.fire(trigger, None).unwrap());
        (!fired(&mut world).is_empty()).then(|| world.tick() - 1)
    };
    (0..10).filter_map(tick).collect()
}

#[test]
fn timers_count_from_when_they_were_added() {
    let ticks = |sensor| firing_ticks(Trigger::new("timer", sensor), false);
    assert_eq!(ticks(Sensor::After(0.3)), [3]);
    assert_eq!(ticks(Sensor::After(0.0)), [1]);
    assert_eq!(ticks(Sensor::Every(0.25)), [3, 5, 8, 10]);
    assert_eq!(ticks(Sensor::Every(0.0)).len(), 10);
    assert_eq!(ticks(Sensor::None).len(), 0);
}

#[test]
fn once_and_a_cool_down_hold_a_trigger_back() {
    assert_eq!(firing_ticks(manual("any"), true).len(), 10);
    assert_eq!(firing_ticks(manual("once").once(true), true), [1]);
    assert_eq!(firing_ticks(manual("slow").cool_down(0.4), true), [1, 5, 9]);
    assert_eq!(
        firing_ticks(Trigger::new("both", Sensor::Every(0.2)).cool_down(0.3), false),
        [2, 6, 10]
    );

    let mut world = world();
    let [first, _] = [Vec3::X, Vec3::Y].map(|at| world.spawn(Unit::at(at)).unwrap());
    let trap = world.add_trigger(Trigger::new("trap", Sensor::Enter(disc())).once(true)).unwrap();
    assert_eq!(fired(&mut world), [(trap, Some(first))]);
}
