//! Tiers of detail thin decisions, and nothing else.

use enfilade::UnitEventKind::{Custom, Waypoint};
use enfilade::{
    Body, Controller, Feature, Footing, Lod, Order, Pawn, Surface, Target, Tier, Unit, UnitId,
    Vec2, Vec3, World, WorldBuilder, vec2,
};

use crate::support::*;

/// Counts its decisions, and reports its tag when its clock passes 6,000 ticks. With a tag of 1 it
/// also sets an alarm for then.
struct Timer;

impl Controller for Timer {
    type State = (u32, f32);

    fn name(&self) -> &str {
        "timer"
    }

    fn constructed(&self, pawn: &mut Pawn, _: &mut Self::State) {
        pawn.wake_in(6000 * pawn.tag() as u32);
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut Self::State)>) {
        for (mut pawn, (decisions, ticks)) in pawns {
            let before = *ticks;
            (*decisions, *ticks) = (*decisions + 1, before + pawn.elapsed() * pawn.tick_rate());
            if before < 6000.0 && *ticks >= 6000.0 {
                pawn.report(Custom(pawn.tag() as u32));
            }
        }
    }
}

/// With an observer at the origin.
fn observed(builder: WorldBuilder, lod: Lod) -> World {
    let mut world = builder.lod(lod).controller(Timer).build().unwrap();
    world.set_observers(&[Target::Point(Vec3::ZERO)]).unwrap();
    world
}

/// Beyond 10 cells, pawns decide at this period.
fn far_at(period: u32) -> Lod {
    Lod::new([Tier::beyond(0.0).period(1), Tier::beyond(10.0).period(period)])
}

fn timer_at(world: &World, x: f32) -> Unit {
    body_at(x, 0.0).radius(0.0).controller(world.controller("timer").unwrap())
}

fn add_timer(world: &mut World, x: f32) -> UnitId {
    world.add(timer_at(world, x))
}

fn decisions<const N: usize>(world: &mut World, pawns: [UnitId; N], ticks: u32) -> [u32; N] {
    let count = |world: &World, pawn| world.controller_state::<Timer>(pawn).unwrap().0;
    let before = pawns.map(|pawn| count(world, pawn));
    world.run(ticks);
    std::array::from_fn(|index| count(world, pawns[index]) - before[index])
}

#[test]
fn the_nearest_tier_decides_16_times_a_second_and_each_further_half_as_often() {
    for tick_rate in [32, 64] {
        let mut world = observed(builder().tick_rate(tick_rate as f32), Lod::default());
        let pawns = [31.0, 33.0, -65.0, 97.0, 129.0].map(|x| add_timer(&mut world, x));
        world.step();
        assert_eq!(decisions(&mut world, pawns, tick_rate), [16, 8, 4, 2, 1]);
        assert_eq!(world.tier_counts(), [1; 5]);
    }
}

#[test]
fn the_nearest_observer_counts_and_with_none_all_are_nearest() {
    let mut world = observed(builder(), Lod::default());
    let pawns = [5.0, 500.0].map(|x| add_timer(&mut world, x));
    let scout = world.add(Unit::at(Vec3::X * 460.0));
    let tiers_with = |world: &mut World, observers: &[Target]| {
        world.set_observers(observers).unwrap();
        world.run(SECOND);
        pawns.map(|pawn| world.status(pawn).tier)
    };
    assert_eq!(tiers_with(&mut world, &[Target::Point(Vec3::ZERO), scout.into()]), [0, 1]);
    assert_eq!(tiers_with(&mut world, &[]), [0, 0]);
    assert_eq!(tiers_with(&mut world, &[scout.into()]), [4, 1]);
    world.remove_unit(scout).unwrap();
    world.step();
    assert_eq!(world.tier_counts(), [2, 0, 0, 0, 0]);
}

#[test]
fn a_pawn_moves_out_only_well_past_the_border() {
    let mut world = observed(builder(), Lod::default());
    let pawn = add_timer(&mut world, 0.0);
    for (x, tier) in [(35.0, 0), (35.5, 1), (32.1, 1), (31.9, 0), (200.0, 4), (66.0, 2)] {
        world.move_unit(pawn, Vec3::X * x).unwrap();
        world.step();
        assert_eq!(world.status(pawn).tier, tier, "at {x}");
    }
}

#[test]
fn the_nearest_get_the_places_in_capped_tiers() {
    for seed in 0..20 {
        let tiers = [Tier::beyond(0.0).cap(10), Tier::beyond(500.0).cap(20), Tier::beyond(900.0)];
        let (mut world, mut random) =
            (observed(builder(), Lod::new(tiers).hysteresis(0.0)), Random::new(seed));
        for _ in 0..60 {
            add_timer(&mut world, random.between(0.0, 400.0));
        }
        for observer in [0.0, 400.0, 150.0] {
            world.set_observers(&[Target::Point(Vec3::X * observer)]).unwrap();
            for _ in 0..8 * SECOND {
                world.step();
                assert!(world.tier_counts()[0] <= 10 && world.tier_counts()[1] <= 20);
            }
            let mut units = world.all();
            units.sort_by_key(|unit| (unit.position.x - observer).abs().to_bits());
            let tiers: Vec<_> = units.iter().map(|unit| unit.tier).collect();
            assert!(tiers.is_sorted(), "seed {seed}, from {observer}: {tiers:?}");
            assert_eq!(world.tier_counts(), [10, 20, 30]);
        }
    }
}

#[test]
fn a_tier_drops_separation_and_packets_on_the_way() {
    let far = Tier::beyond(20.0).drops(Feature::Separation).drops(Feature::Packets);
    for (x, is_near) in [(0.0, true), (50.0, false)] {
        let mut world = observed(builder(), Lod::new([Tier::beyond(0.0), far.clone()]));
        let obstacle = world.add(body_at(x + 2.0, 0.0));
        let unit = ai_at(x, 0.0).body(Body::new().packet_interval(0.25));
        let pawn = world.add_with(unit, Order::go_to(Vec2::X * (x + 4.0)));
        let (mut packets, mut nearest) = (0, f32::MAX);
        for _ in 0..5 * SECOND {
            world.step();
            packets += world.packets().len();
            nearest = nearest.min(world.place(pawn).distance(world.place(obstacle)));
        }
        assert!(if is_near { nearest > 0.95 } else { nearest == 0.0 }, "{nearest}");
        assert!(if is_near { packets > 8 } else { packets == 1 }, "{packets}");
    }
}

#[test]
fn decisions_are_spread_evenly_even_after_removals() {
    let mut world = observed(builder(), far_at(16));
    let pawns: Vec<_> = (0..1600).map(|index| add_timer(&mut world, 20.0 + index as f32)).collect();
    let busiest_tick = |world: &mut World| {
        world.run(32);
        let count = |_| {
            let before = world.stats().decisions;
            world.step();
            world.stats().decisions - before
        };
        (0..16).map(count).max().unwrap()
    };
    assert_eq!(busiest_tick(&mut world), 100);
    // Those that are left had a quarter of the turns.
    let removed: Vec<_> = pawns.chunks(16).flat_map(|chunk| &chunk[4..]).copied().collect();
    world.remove_units(&removed).unwrap();
    assert!((25..=26).contains(&busiest_tick(&mut world)));
}

#[test]
fn any_command_wakes_a_far_pawn_for_one_decision() {
    let commands: [fn(&mut World, UnitId) -> enfilade::Result<()>; 4] = [
        |world, pawn| world.wake(pawn),
        |world, pawn| world.move_unit(pawn, Vec3::X * 60.0),
        |world, pawn| world.set_velocity(pawn, Vec3::X),
        |world, pawn| world.deliver(pawn, &enfilade::Packet::new(pawn, 0, Vec3::ZERO)),
    ];
    let mut world = observed(builder(), far_at(4096));
    let pawn = add_timer(&mut world, 50.0);
    world.step();
    for command in commands {
        assert_eq!(decisions(&mut world, [pawn], 9), [0]);
        command(&mut world, pawn).unwrap();
        assert_eq!(decisions(&mut world, [pawn], 1), [1]);
    }
}

#[test]
fn a_6000_tick_timer_fires_within_a_period_and_an_alarm_on_time() {
    for period in [1, 2, 7, 32, 100, 4096] {
        let mut world = observed(builder(), far_at(period));
        // As many pawns as turns take every offset.
        for index in 0..period + 8 {
            world.add(timer_at(&world, 20.0 + index as f32).tag((index >= period).into()));
        }
        let mut fired = 0;
        for tick in 0..6000 + period {
            world.step();
            for event in world.unit_events() {
                assert!(if event.kind == Custom(1) { tick == 6000 } else { tick >= 6000 });
                fired += 1;
            }
        }
        assert_eq!(fired, period + 8);
    }
}

#[test]
fn a_far_pawn_covers_the_same_ground_and_turns_at_the_same_waypoints() {
    let square = [vec2(23.0, 0.0), vec2(23.0, 2.7), vec2(20.0, 2.7), vec2(20.0, 0.0)];
    let unit = ai_at(20.0, 0.0).body(Body::new().collides(false));
    for (period, pause) in [(2, 0.0), (7, 0.3), (32, 0.0), (100, 0.3), (333, 0.0)] {
        let (mut near, mut far) = (empty_world(), observed(builder(), far_at(period)));
        let order = Order::patrol(square).amount(pause);
        let (model, mut waypoints) = (near.add_with(unit, order.clone()), 0);
        for _ in 0..period {
            far.add_with(unit, order.clone());
        }
        for _ in 0..20 * SECOND {
            let events = kinds(near.watch(model, 1));
            waypoints += events.iter().filter(|kind| matches!(kind, Waypoint(_))).count();
            far.step();
            assert_eq!(far.unit_events().len(), events.len() * period as usize);
            let model = near.status(model);
            for unit in far.all() {
                assert_eq!(
                    (unit.position, unit.facing, unit.tier),
                    (model.position, model.facing, 1)
                );
            }
        }
        assert!(waypoints > 10);
    }
}

#[test]
fn a_far_pawn_falls_as_soon_as_the_ice_melts() {
    let lake = flooded(painted(field(), &everywhere(), Surface::Ice), 5.0);
    let mut world = observed(builder().terrain(lake), far_at(40));
    for index in 0..41 {
        add_timer(&mut world, if index == 0 { 0.0 } else { 20.0 + index as f32 });
    }
    world.run(50);
    world.paint(&everywhere(), Surface::Ground).unwrap();
    for (ticks, footing) in [(1, Footing::Airborne), (SECOND / 2, Footing::Swimming)] {
        world.run(ticks);
        assert!(world.all().iter().all(|unit| unit.footing == footing));
    }
    assert!(world.all().iter().all(|unit| unit.position.z == 4.0));
}
