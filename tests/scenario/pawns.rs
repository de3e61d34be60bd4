//! Controllers, orders, mirrors, observers and tiers.

use std::collections::HashSet;

use enfilade::{
    Controller, EventMask, Footing, Gait, Order, Pawn, Refusal, RunSettings, Scenario, Simulation,
    Target, UnitEventKind, UnitId, Vec2, Vec3, vec2,
};

use crate::{assert_near, events, positions, scenario, start, units};

/// Keeps the orders that it is given, and refuses `mutiny`.
struct Clerk;

impl Controller for Clerk {
    type State = Vec<Order>;

    fn name(&self) -> &str {
        "clerk"
    }

    fn behave(&self, _: &mut Pawn, kept: &mut Vec<Order>, order: &Order) -> Result<(), Refusal> {
        kept.push(order.clone());
        if order.name == "mutiny" { Err(Refusal::Unknown(&[])) } else { Ok(()) }
    }
}

/// Pawns on a ring of radius 50, with these orders, beside a pair of posts.
fn clerks(count: u32, orders: &str) -> Scenario {
    let text = format!(
        "[[units]]
        name = 'clerks'
        count = {count}
        place.ring.radius = 50
        controller = 'clerk'
        orders = [{orders}]
        [[units]]
        name = 'posts'
        place.points = [[0, 0, 0], [1, 0, 0]]"
    );
    scenario(&text).controller(Clerk)
}

fn heard(simulation: &Simulation) -> Vec<Vec<Order>> {
    let kept = |&id| simulation.world().controller_state::<Clerk>(id).unwrap().clone();
    simulation.group("clerks").unwrap().iter().map(kept).collect()
}

#[test]
fn each_order_reads_as_the_librarys() {
    let post = start(&clerks(1, "")).group("posts").unwrap()[0];
    let (a, b) = (vec2(1.0, 2.0), vec2(3.0, 4.0));
    let cases = [
        ("{ go_to = { to.point = [1, 2], within = 3 } }", Order::go_to(a).amount(3.0)),
        ("{ patrol.through.points = [[1, 2], [3, 4]] }", Order::patrol([a, b])),
        ("{ pattern = { moves = [[1, 2]], pause = 1 } }", Order::pattern([a]).amount(1.0)),
        ("{ chase = { group = 'posts', gap = 2 } }", Order::chase(post).amount(2.0)),
        ("{ intercept.group = 'posts' }", Order::intercept(post)),
        ("{ evade = { group = 'posts', distance = 5 } }", Order::evade(post).amount(5.0)),
        ("{ flock = { range = 2, home.point = [1, 2] } }", Order::flock().amount(2.0).points([a])),
        ("{ flock.leaders = 'posts' }", Order::flock().unit(post)),
        ("{ move = [1, 2] }", Order::move_along(a)),
        ("{ turn = -90 }", Order::turn(-90.0)),
        ("{ faster = 1 }", Order::faster().amount(1.0)),
        ("{ slower = 1 }", Order::slower().amount(1.0)),
        ("{ fly = 4 }", Order::fly(4.0)),
        ("'walk'", Order::walk()),
        ("'Run'", Order::run()),
        ("'crouch'", Order::crouch()),
        ("'jump'", Order::jump()),
        ("'use'", Order::use_nearby()),
        ("'halt'", Order::halt()),
        (
            "{ custom = { name = 'dig', at.point = [3, 4], group = 'posts', amount = -1 } }",
            Order::named("dig").points([b]).unit(post).amount(-1.0),
        ),
    ];
    let (texts, expected): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    assert_eq!(heard(&start(&clerks(1, &texts.join(","))))[0], expected);
}

#[test]
fn each_pawn_gets_a_subject_in_turn_and_never_itself() {
    let simulation = start(&clerks(3, "{ chase.group = 'posts' }, { evade.group = 'clerks' }"));
    let [posts, clerks] = ["posts", "clerks"].map(|name| simulation.group(name).unwrap());
    let subjects = |order: usize| -> Vec<UnitId> {
        heard(&simulation).iter().map(|orders| orders[order].unit.unwrap()).collect()
    };
    assert_eq!(subjects(0), [posts[0], posts[1], posts[0]]);
    assert_eq!(subjects(1), [clerks[1], clerks[2], clerks[0]]);
}

#[test]
fn goals_vary_and_only_places_stretch_with_the_scale() {
    let orders = "{ go_to.to.spots.of.ring.radius = 10 },
        { patrol.through.nearby = { radius = 3, count = 4 } },
        { pattern = { moves = [[1, 0], [0, 1]], turned = true, stretch = { base = 2, range = 1 } } },
        { go_to.to.point = [1, 2] }";
    let simulation = start(&clerks(10, orders).scale(4.0).unwrap());
    let mut first_moves = HashSet::new();
    for (orders, place) in heard(&simulation).iter().zip(positions(&simulation, "clerks")) {
        let place = place.truncate();
        assert!(orders[0].points[0].abs_diff_eq(place / 5.0, 1e-3));
        assert_eq!(orders[1].points.iter().filter(|stop| stop.distance(place) <= 3.0).count(), 4);
        let [along, across]: [Vec2; 2] = (*orders[2].points).try_into().unwrap();
        assert!((2.0..3.0).contains(&along.length()) && across.abs_diff_eq(along.perp(), 1e-5));
        first_moves.insert((along.x > 0.0, along.y > 0.0, along.length() > 2.5));
        assert_eq!(*orders[3].points, [vec2(2.0, 4.0)]);
    }
    assert!(first_moves.len() >= 7, "{first_moves:?}");
}

#[test]
fn a_later_spawn_orders_only_its_own_units() {
    let twice = "[{ tick = 0, spawn = 'clerks' }, { tick = 1, spawn = 'clerks' }]";
    let mut simulation = start(&clerks(1, "'run'").set("commands", twice).unwrap());
    events(&mut simulation, 2);
    assert_eq!(heard(&simulation), [[Order::run()], [Order::run()]]);
}

#[test]
fn a_hosts_controller_refuses_first_orders_at_the_start_and_commands_when_due() {
    let error = clerks(1, "{ custom.name = 'mutiny' }").check().unwrap_err().to_string();
    assert!(error.starts_with("scene.toml:7") && error.contains("`mutiny`"), "{error}");
    let command = "[{ tick = 1, order = { group = 'clerks', to.custom.name = 'mutiny' } }]";
    let mut simulation = start(&clerks(1, "").set("commands", command).unwrap());
    simulation.step().unwrap();
    assert!(simulation.step().unwrap_err().to_string().contains("refused the order `mutiny`"));
}

#[test]
fn commands_attach_order_and_detach() {
    let mut simulation = start(&scenario(
        "units = [{ name = 'a', place.point = [0, 0, 0], body = {} }]
        commands = [
            { tick = 1, set_controller = { group = 'a', to = 'ai' } },
            { tick = 1, order = { group = 'a', to = 'run' } },
            { tick = 1, order = { group = 'a', to.go_to.to.point = [3, 0] } },
            { tick = 60, set_controller.group = 'a' },
        ]",
    ));
    events(&mut simulation, 60);
    assert_near(&positions(&simulation, "a"), &[[3.0, 0.0, 0.0]]);
    assert_eq!(units(&simulation, "a")[0].gait, Gait::Run);
    events(&mut simulation, 1);
    assert_eq!(units(&simulation, "a")[0].controller, None);
}

#[test]
fn waking_has_every_pawn_decide_at_once() {
    let mut simulation = start(&scenario(
        "lod.tiers = [{ distance = 0, period = 100 }]
        units = [{ name = 'a', count = 100, place.ring.radius = 50, controller = 'ai' }]
        commands = [{ tick = 5, wake = 'a' }]",
    ));
    let decisions = [4, 1, 1].map(|ticks| {
        simulation.reset_stats();
        events(&mut simulation, ticks);
        simulation.world().stats().decisions
    });
    assert_eq!(decisions[1..], [1, 100]);
}

#[test]
fn a_mirror_follows_late_and_aside() {
    let set_off = |delay| {
        let mut simulation = start(&scenario(&format!(
            "[[units]]
            name = 'real'
            place.points = [[0, 0, 0], [0, 3, 0]]
            controller = 'ai'
            body.packet_interval = 0.125
            orders = [{{ go_to.to.spots.of.points = [[4, 0, 0], [-2, 3, 0]] }}]
            [[units]]
            name = 'ghosts'
            mirror = {{ group = 'real', delay = {delay}, offset = [0, 20] }}"
        )));
        assert_near(&positions(&simulation, "ghosts"), &[[0.0, 20.0, 0.0], [0.0, 23.0, 0.0]]);
        let is_still = |_: &u32| {
            simulation.step().unwrap();
            positions(&simulation, "ghosts")[0].x == 0.0
        };
        let ticks_still = (0..150).filter(is_still).count();
        assert_near(&positions(&simulation, "ghosts"), &[[4.0, 20.0, 0.0], [-2.0, 23.0, 0.0]]);
        ticks_still
    };
    assert_eq!(set_off(10), set_off(0) + 10);
}

#[test]
fn observers_follow_commands_and_spawns_and_tiers_follow_the_scale() {
    let watched = scenario(
        "observers = [{ point = [0, 0] }]
        lod.tiers = [{ distance = 0, cap = 3 }, { distance = 10, period = 2 }]
        units = [
            { name = 'a', count = 5, place.ring.radius = 8, controller = 'ai' },
            { name = 'eye', place.point = [100, 0, 0] },
        ]
        commands = [{ tick = 20, set_observers = [{ group = 'eye' }] }, { tick = 21, spawn = 'eye' }]",
    );
    let mut simulation = start(&watched.scale(4.0).unwrap());
    events(&mut simulation, 20);
    assert_eq!(simulation.world().observers(), [Target::Point(Vec3::ZERO)]);
    assert_eq!(simulation.world().tier_counts(), [12, 8]);
    events(&mut simulation, 20);
    assert_eq!(simulation.world().observers(), [Target::Unit(simulation.group("eye").unwrap()[0])]);
    assert_eq!(simulation.world().tier_counts(), [0, 20]);
}

#[test]
fn the_event_mask_covers_units() {
    let text = "units = [{ name = 'a', place.point = [0, 0, 0], controller = 'ai', orders = ['use', 'jump'] }]";
    let reported = |mask| {
        let mut simulation = scenario(text).start(&RunSettings::new().event_mask(mask)).unwrap();
        simulation.step().unwrap();
        let kinds: Vec<_> = simulation.world().unit_events().iter().map(|e| e.kind).collect();
        simulation.set_event_mask(EventMask::NONE);
        for _ in 0..60 {
            simulation.step().unwrap();
            assert_eq!(simulation.world().unit_events(), []);
        }
        kinds
    };
    let jumped = UnitEventKind::Footing { from: Footing::Ground, to: Footing::Airborne };
    assert_eq!(reported(EventMask::default()), [UnitEventKind::Used]);
    assert_eq!(reported(EventMask::FOOTING), [jumped]);
}

#[test]
fn the_crowd_has_about_a_tenth_in_the_nearest_tier_at_any_scale() {
    for scale in [0.3, 1.2] {
        let mut simulation = start(&Scenario::builtin("crowd").unwrap().scale(scale).unwrap());
        events(&mut simulation, 8);
        let share = simulation.world().tier_counts()[0] as f64 / (20_000.0 * scale);
        assert!((0.07..0.13).contains(&share), "{share} at a scale of {scale}");
        let mut all = Vec::new();
        simulation.world().read_units(&mut all);
        for footing in [Footing::Ground, Footing::Ice, Footing::Swimming, Footing::Flying] {
            assert!(all.iter().filter(|unit| unit.footing == footing).count() > 3, "{footing:?}");
        }
    }
}
