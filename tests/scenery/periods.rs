//! Whatever repeats keeps its rate at any tick rate.

use crate::support::*;

/// The seconds that have passed, by the rate that an `f32` stands for.
fn seconds(world: &World) -> f64 {
    let rate = world.tick_rate();
    world.tick() as f64 * if rate.fract() == 0.0 { 1.0 / f64::from(rate) } else { 0.03 }
}

fn periods(time: f64, period: f64) -> usize {
    (time / period + 1.0e-7) as usize
}

#[test]
fn every_has_fired_as_often_as_its_period_fits_in_each_tick_of_an_hour() {
    for rate in RATES {
        for (period, duration) in [(0.1, 3600.0), (0.11, 100.0), (0.004, 20.0), (1.0 / 3.0, 100.0)]
        {
            let (mut world, mut count) = (world_at(rate), 0);
            world.add_trigger(Trigger::new("clock", Sensor::Every(period as f32))).unwrap();
            while seconds(&world) < duration {
                count += fired(&mut world).len();
                assert_eq!(count, periods(seconds(&world), period), "{rate} {period}");
            }
        }
    }
    let mut world = world();
    world.add_trigger(Trigger::new("clock", Sensor::Every(1.0e-30))).unwrap();
    assert_eq!(fired(&mut world).len(), 1024);
}

#[test]
fn a_cool_down_carries_its_remainder_but_saves_nothing_up() {
    for rate in RATES {
        for cool_down in [0.11, 0.013] {
            let (mut world, mut count) = (world_at(rate), 0);
            let trap = world.add_trigger(manual("trap").cool_down(cool_down as f32)).unwrap();
            world.run(100);
            let first = seconds(&world) * 101.0 / 100.0;
            for _ in 0..2000 {
                (0..5).for_each(|_| world.fire(trap, None).unwrap());
                count += fired(&mut world).len();
                assert_eq!(count, 1 + periods(seconds(&world) - first, cool_down), "{rate}");
            }
        }
    }
}

#[test]
fn a_cool_down_lets_the_same_beats_through_at_any_tick_rate() {
    for rate in RATES {
        for (cool_down, period) in [(0.1, 0.1), (0.101, 0.2), (0.3, 0.3)] {
            let (mut world, mut count) = (world_at(rate), 0);
            let clock = Trigger::new("clock", Sensor::Every(0.1)).cool_down(cool_down);
            world.add_trigger(clock).unwrap();
            for _ in 0..2000 {
                count += fired(&mut world).len();
                assert_eq!(count, periods(seconds(&world) - 0.1 + period, period), "{rate}");
            }
        }
    }
}

#[test]
fn a_chain_of_timers_takes_the_sum_of_their_times() {
    for rate in RATES {
        let link = |index: u32| Trigger::new(index.to_string(), Sensor::After(0.11));
        let chain = (1..8).fold(link(0), |next, index| link(index).then(Command::AddTrigger(next)));
        let (mut world, mut count) = (world_at(rate), 0);
        world.add_trigger(chain).unwrap();
        while seconds(&world) < 1.0 {
            count += fired(&mut world).len();
            assert_eq!(count, periods(seconds(&world), 0.11).min(8), "{rate}");
        }
    }
}

const CORNERS: [Vec2; 4] = [vec2(3.3, 0.0), vec2(3.3, 2.17), vec2(3.25, 2.17), vec2(0.0, 0.0)];

/// Where a walk round some corners from the last is after a time, and how many it has reached.
fn on_lap(corners: &[Vec2], speed: f64, pause: f64, time: f64) -> (Vec2, usize) {
    let legs = || corners.iter().cycle().skip(corners.len() - 1).zip(corners);
    let duration = |(from, to): (&Vec2, &Vec2)| from.as_dvec2().distance(to.as_dvec2()) / speed;
    let lap: f64 = legs().map(|leg| duration(leg) + pause).sum();
    let laps = (time / lap).floor();
    let (mut left, mut reached) = (time - laps * lap, laps as usize * corners.len());
    for leg in legs() {
        if left < duration(leg) {
            return (leg.0.lerp(*leg.1, (left.max(0.0) / duration(leg)) as f32), reached);
        }
        (left, reached) = (left - duration(leg) - pause, reached + 1);
        if left < 0.0 {
            return (*leg.1, reached);
        }
    }
    (corners[corners.len() - 1], reached)
}

/// Checks a pawn against [`on_lap`] in each tick, and that no step is too long for its speed.
fn follow(
    world: &mut World,
    pawn: UnitId,
    corners: &[Vec2],
    [speed, pause, duration, slack]: [f64; 4],
) {
    let (step, mut reported) = (speed as f32 / world.tick_rate(), 0);
    while seconds(world) < duration {
        let from = world.place(pawn);
        for kind in kinds(world.watch(pawn, 1)) {
            assert_eq!(kind, UnitEventKind::Waypoint((reported % corners.len()) as u32));
            reported += 1;
        }
        let (place, time) = (world.place(pawn), seconds(world));
        let case = (world.tick_rate(), speed, pause, time);
        let (expected, _) = on_lap(corners, speed, pause, time);
        assert!(place.distance(from) <= step * 1.001, "{case:?}");
        assert!(
            place.distance(expected) <= 2.0e-3 + slack as f32 * step,
            "{case:?} {place} {expected}"
        );
        let tick = 1.0 / f64::from(world.tick_rate());
        let [least, most] = [time - 2.0 * tick, time + tick]
            .map(|time| on_lap(corners, speed, pause, time.max(0.0)).1);
        assert!((least..=most).contains(&reported), "{case:?}");
    }
}

fn walker(speed: f64) -> Unit {
    ai_at(0.0, 0.0).body(Body::new().walk_speed(speed as f32))
}

#[test]
fn patrols_and_patterns_are_where_their_lengths_and_pauses_put_them() {
    let moves = [0, 1, 2, 3].map(|index| CORNERS[index] - CORNERS[(index + 3) % 4]);
    for rate in RATES {
        for (speed, pause) in [(4.0, 0.0), (4.0, 0.11), (7.0, 0.004), (90.0, 0.0), (90.0, 0.02)] {
            for order in [Order::patrol(CORNERS), Order::pattern(moves)] {
                for tier in [0, 4] {
                    let mut world = builder().tick_rate(rate).terrain(field()).build().unwrap();
                    observe_from_tier(&mut world, tier);
                    let pawn = world.add_with(walker(speed), order.clone().amount(pause as f32));
                    follow(&mut world, pawn, &CORNERS, [speed, pause, 20.0, 0.0]);
                }
            }
        }
    }
}

#[test]
fn a_patrol_is_on_time_after_an_hour() {
    for (rate, pause) in [(144.0, 0.0), (32.0, 0.11)] {
        let (mut world, corners) = (world_at(rate), [vec2(20.0, 0.0), Vec2::ZERO]);
        let pawn = world.add_with(walker(4.0), Order::patrol(corners).amount(pause as f32));
        follow(&mut world, pawn, &corners, [4.0, pause, 3600.0, 0.0]);
    }
}

#[test]
fn a_lap_of_no_length_reports_one_point_a_tick() {
    let mut world = world();
    let pawn = world.add_with(walker(4.0), Order::patrol([Vec2::ZERO]));
    assert!((31..=32).contains(&world.watch(pawn, 32).len()));
}

#[test]
fn a_script_s_round_keeps_time() {
    let corners = [CORNERS[0], CORNERS[1], Vec2::ZERO];
    for rate in RATES {
        // A sleep ends on the nearest tick.
        for (sleep, pause, slack) in [("", 0.0, 0.0), ("sleep 0.11", 0.11, 0.51)] {
            for tier in [0, 4] {
                let mut world = world_at(rate);
                observe_from_tier(&mut world, tier);
                for (name, corner) in ["A", "B", "C"].into_iter().zip(corners) {
                    set_node(&mut world, name, corner.extend(0.0));
                }
                let legs = ["A", "B", "C"].map(|name| format!("gotoactor {name}\n{sleep}\n"));
                load(&mut world, &format!(":Top\n{}gotolabel Top", legs.concat()));
                let actor = walker(4.0).controller(ControllerId::SCRIPTED);
                let pawn = world.add_with(actor, Order::script("main"));
                follow(&mut world, pawn, &corners, [4.0, pause, 200.0, slack]);
            }
        }
    }
}

#[test]
fn a_script_s_sleeps_and_clips_keep_their_rate() {
    for rate in RATES {
        for (wait, period) in
            [("sleep 0.11", 0.11), ("sleep 0.004", 0.004), ("playanim jab\nfinishanim", 0.11)]
        {
            let (mut world, mut count) = (world_at(rate), 0);
            world.add_trigger(manual("beat")).unwrap();
            world.add_agent(Agent::new("boxer").clip("jab", Clip::new(0.11))).unwrap();
            let pawn = perform(&mut world, &format!(":Top\n{wait}\ntrigger beat\ngotolabel Top"));
            world.set_agent(pawn, Some("boxer")).unwrap();
            while seconds(&world) < 100.0 {
                let (now, half) = (seconds(&world), 0.501 / f64::from(rate));
                count += fired(&mut world).len();
                let due = periods(now + 0.99 * half, period)..=periods(now + half, period);
                assert!(due.contains(&count), "{rate} {wait} {now} {count}");
            }
        }
    }
}

#[test]
fn packets_and_animation_cycles_keep_their_rates() {
    for rate in RATES {
        let (mut world, mut packets) = (world_at(rate), 0);
        let sender = walker(4.0).body(Body::new().packet_interval(0.11));
        world.add_with(sender, Order::go_to(vec2(9000.0, 0.0)));
        let idler = world.add(ai_at(0.0, 9.0));
        let agent =
            Agent::new("idler").clip("tap", Clip::new(0.013)).activity(Activity::Idle, "tap");
        world.add_agent(agent).unwrap();
        world.set_agent(idler, Some("idler")).unwrap();
        while seconds(&world) < 100.0 {
            let now = seconds(&world);
            world.step();
            packets += world.packets().len();
            assert_eq!(packets, 1 + periods(now, 0.11), "{rate}");
            let ahead = f64::from(world.animation(idler).unwrap().phase) - seconds(&world) / 0.013;
            assert!((ahead - ahead.round()).abs() < 0.002, "{rate} {now}");
        }
    }
}

#[test]
fn a_vine_keeps_its_rate() {
    for rate in RATES {
        for points_a_second in [9.1, 400.0] {
            let ground = Terrain::flat(256.0).unwrap();
            let mut world = builder().tick_rate(rate).terrain(ground).build().unwrap();
            let vine =
                Vine::new(Vec3::Z, -Vec3::Z).step(0.1).max_points(4096).rate(points_a_second);
            let vine = world.add_vine(vine).unwrap();
            while seconds(&world) < 900.0 / f64::from(points_a_second) {
                let due = 1.0 + seconds(&world) * f64::from(points_a_second);
                world.step();
                let points = world.vine_points(vine).unwrap().len() as f64;
                // The rates are `f32`s.
                assert!((points - due).abs() <= 1.0 + due * 1.0e-6, "{points} for {due} at {rate}");
            }
        }
    }
}
