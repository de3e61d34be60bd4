//! Walking on classic ice, however it is ordered, and what stops a slide there.

use enfilade::{
    Body, ClassicIce, ControllerId, Lod, Order, Script, Surface, Target, Terrain, Tier, Unit,
    UnitEventKind, Vec2, Vec3, World, WorldBuilder, vec2,
};

use crate::support::*;

fn classic_rink(rate: u32) -> WorldBuilder {
    rink(ClassicIce::new()).tick_rate(rate as f32)
}

#[test]
fn an_ordered_unit_keeps_pace_with_the_keyboard() {
    let run = run_case("ai_on_ice", &[], |world| {
        let units = world.all();
        assert_near(units[0].velocity.x, units[1].velocity.x, 0.01);
    });
    assert_near(run.world().all()[0].velocity.x, 16.45, 0.01);
}

#[test]
fn every_kind_of_walk_gains_speed_alike_in_every_tier() {
    for (rate, period) in [(20, 1), (32, 1), (32, 16), (144, 5)] {
        let lod = Lod::new([Tier::beyond(0.0).period(period)]);
        let terrain = painted(Terrain::flat(512.0).unwrap(), &everywhere(), Surface::Ice);
        let mut world = classic_rink(rate).terrain(terrain).lod(lod).build().unwrap();
        world.set_observers(&[Target::Point(Vec3::ZERO)]).unwrap();
        // Routes go by the middles of cells.
        let end = |lane: f32| vec2(250.0, 3.0 * lane + 0.5);
        let quarry = world.add(Unit::at(end(4.0).extend(0.0)));
        world.set_nodes("end", &[end(5.0).extend(0.0).into()]).unwrap();
        world.add_script(Script::compile("go", "gotoactor end").unwrap()).unwrap();
        let walks = [
            (ControllerId::PLAYER, Order::move_along(Vec2::X)),
            (ControllerId::AI, Order::go_to(end(1.0))),
            (ControllerId::AI, Order::patrol([end(2.0), Vec2::ZERO])),
            (ControllerId::AI, Order::pattern([Vec2::X * 300.0])),
            (ControllerId::AI, Order::chase(quarry)),
            (ControllerId::SCRIPTED, Order::script("go")),
        ];
        let mut pawns = Vec::new();
        for (lane, (controller, order)) in walks.into_iter().enumerate() {
            let pawn = body_at(-60.0, end(lane as f32).y).controller(controller);
            pawns.push(world.add_with(pawn, order));
        }
        // Each is held to the keyboard from the tick in which it sets out.
        let mut speeds = vec![Vec::new(); pawns.len()];
        for _ in 0..3 * rate {
            world.step();
            for (speeds, &pawn) in speeds.iter_mut().zip(&pawns) {
                let velocity = world.status(pawn).velocity.truncate();
                if velocity != Vec2::ZERO || !speeds.is_empty() {
                    speeds.push(velocity);
                }
            }
        }
        for own in &speeds {
            assert!(own.len() >= 2 * rate as usize);
            own.iter().zip(&speeds[0]).for_each(|(&own, &keyboard)| assert_at(own, keyboard, 0.01));
        }
        let slide = world.status(pawns[0]).slide.x * 128.0 / rate as f32;
        // Each tick adds a sixth of a walk at 2 cells a second, and takes 0.2 off.
        let gained = (2.0 * 128.0 / rate as f32 / 6.0 - 0.2) * 3.0 * rate as f32;
        assert!(
            (slide - gained.min(49.8)).abs() < 0.25,
            "{slide} units a tick at {rate} ticks a second"
        );
    }
}

#[test]
fn an_ordered_unit_passes_through_its_goal_however_it_was_sliding() {
    let mut random = Random::new(1);
    for case in 0..120 {
        let (rate, goal) = (random.pick(&[20, 32, 144]), random.point(20.0));
        let mut world = classic_rink(rate).build().unwrap();
        let body = Body::new().walk_speed(random.pick(&[2.0, 4.0, 8.0]));
        let slide = random.point(50.0 / 128.0 * rate as f32).extend(0.0);
        let pawn = world.add_with(ai_at(0.0, 0.0).body(body).velocity(slide), Order::go_to(goal));
        let mut nearest = f32::INFINITY;
        let arrives = (0..20 * rate).any(|_| {
            let from = world.place(pawn);
            let events = kinds(world.watch(pawn, 1));
            let step = world.place(pawn) - from;
            let along = (goal - from).dot(step) / step.length_squared().max(1.0e-12);
            nearest = nearest.min(goal.distance(from + step * along.clamp(0.0, 1.0)));
            events.contains(&UnitEventKind::Arrived)
        });
        assert!(arrives && nearest < 0.06 + body.walk_speed / rate as f32, "{case}: {nearest}");
    }
}

#[test]
fn an_ordered_unit_finds_its_way_round_walls() {
    for rate in [20, 32, 144] {
        let mut world = classic_rink(rate).build().unwrap();
        world.paint(&rectangle([5.0, -70.0], [6.0, 10.0]), Surface::Blocked).unwrap();
        world.paint(&rectangle([12.0, -10.0], [13.0, 70.0]), Surface::Blocked).unwrap();
        let pawn = world.add_with(ai_at(0.0, 0.0), Order::go_to(vec2(20.0, 0.0)));
        let events = kinds(world.watch(pawn, 30 * rate));
        assert!(events.contains(&UnitEventKind::Arrived), "{rate} Hz: {events:?}");
    }
}

#[test]
fn a_remote_pawn_keeps_close_to_its_sender() {
    let [mut home, mut away] = [(); 2].map(|()| classic_rink(SECOND).build().unwrap());
    let course = Order::named("go_to").points([vec2(40.0, 0.0), vec2(40.0, 20.0), Vec2::ZERO]);
    let pawn = home.add_with(ai_at(0.0, 0.0).body(Body::new().packet_interval(0.25)), course);
    let remote = away.add(body_at(0.0, 0.0).controller(ControllerId::REMOTE));
    for _ in 0..25 * SECOND {
        home.step();
        away.step();
        home.packets().iter().for_each(|packet| away.deliver(remote, packet).unwrap());
        assert_at(away.place(remote), home.place(pawn), 3.0);
    }
    assert_at(away.place(remote), home.place(pawn), 0.1);
}

fn walled(ice: ClassicIce) -> World {
    let mut world = rink(ice).build().unwrap();
    world.paint(&rectangle([8.0, -64.0], [9.0, 64.0]), Surface::Blocked).unwrap();
    world
}

#[test]
fn a_wall_takes_the_speed_of_one_axis() {
    let mut world = walled(ClassicIce::new().decelerations([0.0; 3]));
    let unit = world.add(body_at(0.0, 0.0).velocity(vec2(12.0, 5.0).extend(0.0)));
    world.run(SECOND);
    assert_at(world.place(unit), vec2(8.0 - RADIUS, 5.0), 0.01);
    assert_eq!(world.status(unit).slide, vec2(0.0, 5.0));
}

#[test]
fn a_fast_slide_neither_crosses_a_thin_wall_nor_ends_in_it() {
    let (mut world, mut random) = (walled(ClassicIce::new().speed_cap(2000.0)), Random::new(2));
    for _ in 0..200 {
        let (at, body) = (random.point(6.0), Body::new().collides(false));
        let unit = body_at(at.x, at.y).body(body).radius(random.pick(&[0.0, 0.1, 0.5]));
        world.add(unit.velocity(vec2(random.between(5.0, 400.0), at.y).extend(0.0)));
    }
    for _ in 0..2 * SECOND {
        world.step();
        for unit in world.all() {
            assert!(unit.position.x + unit.radius < 8.01, "{unit:?}");
        }
    }
}
