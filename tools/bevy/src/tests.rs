use std::time::Duration;

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use enfilade::{Body, ControllerId, Damage, Drive, Event, Launch, Order, Path, RunSettings};
use enfilade::{Scenario, Simulation, Strike, UnitEvent, UnitId, vec2, vec3};

use crate::*;

/// An app whose frames last so many milliseconds. Bevy's first frame takes no time, so that is run here.
fn app(simulation: impl Into<Simulation>, milliseconds: u64) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, EnfiladePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(milliseconds)))
        .insert_resource(Sim::new(simulation))
        .update();
    app
}

/// Its ticks last 100 ms.
fn slow_world() -> enfilade::World {
    enfilade::World::builder().tick_rate(10.0).movers(enfilade::builtin_movers()).build().unwrap()
}

fn run(app: &mut App, frames: usize) {
    (0..frames).for_each(|_| app.update());
}

fn sim(app: &mut App) -> &mut Sim {
    app.world_mut().resource_mut::<Sim>().into_inner()
}

fn entity(app: &App, unit: UnitId) -> Option<Entity> {
    app.world().resource::<Entities>().unit(unit)
}

fn transform(app: &App, entity: Option<Entity>) -> Transform {
    *app.world().get(entity.unwrap()).unwrap()
}

#[track_caller]
fn assert_near(found: impl Into<Vec3>, expected: [f32; 3]) {
    let found = found.into();
    assert!(found.abs_diff_eq(expected.into(), 1.0e-3), "{found}");
}

#[derive(Resource, Debug, PartialEq)]
struct Seen<T: Send + Sync + 'static>(Vec<(u64, T)>);

fn collect<T: Clone + Send + Sync + 'static>(app: &mut App) {
    let system = |mut reports: MessageReader<Report<T>>, mut seen: ResMut<Seen<T>>| {
        seen.0.extend(reports.read().map(|report| (report.tick, report.event.clone())));
    };
    app.insert_resource(Seen::<T>(Vec::new())).add_systems(Update, system);
}

#[test]
fn any_frame_rate_gives_the_hash_and_the_events_of_a_plain_loop() {
    let start = || Scenario::builtin("squads").unwrap().start(&RunSettings::new()).unwrap();
    let mut plain = start();
    let (mut events, mut damage) = (Seen(Vec::new()), Seen(Vec::new()));
    let (mut unit_events, mut strikes) = (Seen(Vec::new()), Seen(Vec::new()));
    for tick in 1..=480 {
        events.0.extend(plain.step().unwrap().iter().map(|&it| (tick, it)));
        damage.0.extend(plain.world().damage().iter().map(|&it| (tick, it)));
        unit_events.0.extend(plain.world().unit_events().iter().map(|&it| (tick, it)));
        strikes.0.extend(plain.world().strikes().iter().map(|&it| (tick, it)));
    }
    assert!(!events.0.is_empty() && !strikes.0.is_empty());
    for milliseconds in [12, 200] {
        let mut app = app(start(), milliseconds);
        [collect::<Event>, collect::<Damage>, collect::<UnitEvent>, collect::<Strike>]
            .iter()
            .for_each(|add| add(&mut app));
        run(&mut app, 15_000 / milliseconds as usize);
        assert_eq!(sim(&mut app).world().state_hash(), plain.world().state_hash());
        let world = app.world_mut();
        assert_eq!(world.resource::<Seen<Event>>(), &events);
        assert_eq!(world.resource::<Seen<Damage>>(), &damage);
        assert_eq!(world.resource::<Seen<UnitEvent>>(), &unit_events);
        assert_eq!(world.resource::<Seen<Strike>>(), &strikes);
        assert_eq!(world.query::<&Unit>().iter(world).count(), plain.world().unit_count());
    }
}

#[test]
fn transforms_are_interpolated_with_y_up() {
    let mut world = slow_world();
    let drone =
        enfilade::Unit::at(vec3(1.0, 0.0, 5.0)).velocity(vec3(0.0, 10.0, 0.0)).facing(180.0);
    let drone = world.spawn(drone).unwrap();
    let shaft = Path::through([vec3(0.0, 0.0, 0.0), vec3(0.0, 0.0, 9.0)]).build().unwrap();
    let lift = world.add_platform(enfilade::Platform::on(shaft).speed(10.0).active(true)).unwrap();
    let mut app = app(world, 25);
    let drone = entity(&app, drone);
    app.world_mut().get_mut::<Transform>(drone.unwrap()).unwrap().scale = Vec3::splat(2.0);
    run(&mut app, 4);
    for quarter in [0.25, 0.5, 0.75, 1.0, 1.25] {
        app.update();
        assert_near(transform(&app, drone).translation, [1.0, 5.0, -quarter]);
        let lift = transform(&app, app.world().resource::<Entities>().platform(lift));
        assert_near(lift.translation, [0.0, quarter, 0.0]);
        assert_near(lift.forward(), [1.0, 0.0, 0.0]);
    }
    assert_near(transform(&app, drone).forward(), [-1.0, 0.0, 0.0]);
    assert_near(transform(&app, drone).scale, [2.0; 3]);
    assert_eq!(from_y_up(to_y_up(vec3(1.0, 2.0, 3.0))), vec3(1.0, 2.0, 3.0));
}

#[test]
fn a_plane_that_turns_left_dips_its_left_wing() {
    let mut world = slow_world();
    let body = Body::new().drive(Drive::Winged).fly_speed(6.0);
    let plane = enfilade::Unit::at(vec3(0.0, 0.0, 0.0)).body(body).controller(ControllerId::AI);
    let plane = world.spawn(plane.altitude(4.0)).unwrap();
    world.order(plane, &Order::go_to(vec2(-10.0, 10.0))).unwrap();
    let mut app = app(world, 100);
    run(&mut app, 5);
    let plane = transform(&app, entity(&app, plane));
    assert!(plane.forward().z < -0.1 && plane.left().y < -0.1, "{plane:?}");
}

#[test]
fn missiles_come_in_bulk_and_point_along_their_flight() {
    let mut world = slow_world();
    let launch =
        Launch::new(world.mover("Rocket").unwrap(), vec3(0.0, 0.0, 3.0), vec3(0.0, 90.0, 3.0));
    world.launch_all(&[launch.tag(7); 100], &mut Vec::new()).unwrap();
    let mut app = app(world, 50);
    run(&mut app, 7);
    let mut poses = Vec::new();
    sim(&mut app).world().read_missile_poses(0.5, &mut poses);
    let Missiles(missiles) = app.world().resource();
    assert_eq!((missiles.len(), missiles[99].tag), (100, 7));
    assert_eq!(missiles[99].transform.translation, to_y_up(poses[99].position));
    assert!(missiles[99].transform.forward().z < -0.9);
}

#[test]
fn entities_come_and_go_with_their_units() {
    let mut app = app(slow_world(), 100);
    let spawn = |app: &mut App, tag| {
        sim(app).world_mut().spawn(enfilade::Unit::at(vec3(0.0, 0.0, 0.0)).tag(tag)).unwrap()
    };
    let tags = |app: &mut App| {
        app.update();
        let world = app.world_mut();
        let mut tags = Vec::from_iter(world.query::<&Unit>().iter(world).map(|unit| unit.tag));
        tags.sort();
        tags
    };
    let (first, second) = (spawn(&mut app, 1), spawn(&mut app, 2));
    let checkpoint = sim(&mut app).checkpoint();
    spawn(&mut app, 3);
    assert_eq!(tags(&mut app), [1, 2, 3]);
    let kept = entity(&app, second);
    sim(&mut app).world_mut().remove_unit(first).unwrap();
    assert_eq!((tags(&mut app), entity(&app, first)), (vec![2, 3], None));

    sim(&mut app).restore(&checkpoint);
    spawn(&mut app, 4);
    assert_eq!((tags(&mut app), entity(&app, second)), (vec![1, 2, 4], kept));
    app.world_mut().despawn(kept.unwrap());
    assert_eq!(tags(&mut app), [1, 2, 4]);
    app.world_mut().remove_resource::<Sim>();
    assert_eq!(tags(&mut app), [0_u64; 0]);
}
