//! Platforms in a world: commands, missiles, uses and observers.

use crate::support::*;

fn is_active(world: &World, platform: PlatformId) -> bool {
    world.platform(platform).unwrap().active
}

#[test]
fn an_activated_platform_shakes_for_its_delay_and_then_travels() {
    let (mut world, mut poses) = (world(), Vec::new());
    let platform = world.add_platform(ferry(Vec3::ZERO).speed(8.0)).unwrap();
    world.set_active(platform, true).unwrap();
    world.advance(0.5).unwrap();
    world.read_platform_poses(1.0, &mut poses);
    let status = world.platform(platform).unwrap();
    assert_eq!((status.position, status.available), (Vec3::ZERO, false));
    assert_eq!((poses[0].0, poses[0].1.position.abs()), (platform, 0.05 * Vec3::Y));

    world.advance(1.0).unwrap();
    let [StageEvent::Platform(event)] = world.stage_events() else { panic!("not one event") };
    assert_eq!((event.platform, event.kind), (platform, PlatformEventKind::Departed));
    world.set_frozen(platform, true).unwrap();
    world.advance(1.0).unwrap();
    assert_eq!(world.platform(platform).unwrap().position, 4.0 * Vec3::Y);
}

#[test]
fn a_missile_follows_a_platform_and_its_events_name_it() {
    let mut world = builder().event_mask(EventMask::ALL).build().unwrap();
    let platform = ferry(20.0 * Vec3::X).kind(PlatformKind::Freezing).speed(4.0);
    let platform = world.add_platform(platform).unwrap();
    let missile = world.launch(rocket(&world, Vec3::ZERO, platform)).unwrap();
    assert_eq!(world.missile(missile).unwrap().target.platform(), Some(platform));
    let mut events = world.step().to_vec();
    // The units' rows of the target table grow while the missile flies.
    world.spawn_all(&[Unit::at(Vec3::ZERO); 100], &mut Vec::new()).unwrap();
    events.extend(land_all(&mut world));

    assert!(events.iter().all(|one| one.target == platform.into()));
    let (ending, status) = (events[1], world.platform(platform).unwrap());
    assert_eq!(ending.kind, EventKind::Ended(Outcome::Arrived));
    assert!(status.frozen && status.position.y > 4.0);
    assert!(ending.position.distance(status.position) < 0.5, "{ending:?} {status:?}");
}

#[test]
fn an_arrival_sets_off_only_a_platform_that_is_available_whatever_the_mask() {
    let mut world = builder().event_mask(EventMask::NONE).build().unwrap();
    let heeding = world.add_platform(ferry(4.0 * Vec3::X)).unwrap();
    let deaf = world.add_platform(ferry(4.0 * Vec3::X).on_missile(false)).unwrap();
    let volley = |world: &mut World| {
        let launches = [heeding, deaf].map(|platform| rocket(world, Vec3::ZERO, platform));
        world.launch_all(&launches, &mut Vec::new()).unwrap();
        assert_eq!(land_all(world), []);
        [heeding, deaf].map(|platform| is_active(world, platform))
    };
    assert_eq!(volley(&mut world), [true, false]);
    assert_eq!(volley(&mut world), [true, false], "it is still held");
    world.advance(1.0).unwrap();
    assert_eq!(world.stage_events(), []);
    assert_eq!(volley(&mut world), [false, false]);
}

#[test]
fn missiles_fly_on_to_where_a_removed_platform_was_and_spare_its_successor() {
    for ticks_before_removal in [0, 3] {
        let mut world = world();
        let old = world.add_platform(ferry(20.0 * Vec3::X)).unwrap();
        world.launch(rocket(&world, Vec3::ZERO, old)).unwrap();
        (0..ticks_before_removal).for_each(|_| _ = world.step());
        world.remove_platform(old).unwrap();
        world.advance(0.1).unwrap();
        let new = world.add_platform(ferry(-4.0 * Vec3::X).delay(0.0)).unwrap();
        world.launch(rocket(&world, Vec3::ZERO, new)).unwrap();

        let endings = land_all(&mut world);
        assert!(
            matches!(endings[1].target, Target::Point(at) if at.distance(20.0 * Vec3::X) < 0.5)
        );
        assert!(endings[1].position.distance(20.0 * Vec3::X) < 0.5, "{endings:?}");
        assert!(is_active(&world, new));
    }
}

#[test]
fn a_use_sets_off_the_nearest_platform_in_reach_that_heeds_it() {
    let mut world = builder().event_mask(EventMask::NONE).build().unwrap();
    let platforms = [ferry(2.4 * Vec3::X), ferry(-2.0 * Vec3::X), ferry(Vec3::ZERO).on_use(false)];
    let mut ids = Vec::new();
    world.add_platforms(&platforms, &mut ids).unwrap();
    let user = world.spawn(pawn(Vec3::ZERO)).unwrap();
    let mut use_at = |x: f32| {
        world.move_unit(user, x * Vec3::X).unwrap();
        world.order(user, &Order::use_nearby()).unwrap();
        world.step();
        ids.iter().map(|&platform| is_active(&world, platform)).collect::<Vec<_>>()
    };
    assert_eq!(use_at(5.0), [false, false, false]);
    assert_eq!(use_at(0.0), [false, true, false]);
    assert_eq!(use_at(4.8), [true, true, false]);
}

#[test]
fn a_missile_that_arrives_at_a_pawn_wakes_it() {
    let lod = Lod::new([Tier::beyond(0.0).period(4096)]);
    let mut world = builder().lod(lod).event_mask(EventMask::NONE).build().unwrap();
    let sleeper = world.spawn(pawn(8.0 * Vec3::X)).unwrap();
    world.advance(0.25).unwrap();
    world.reset_stats();
    world.launch(rocket(&world, Vec3::ZERO, sleeper)).unwrap();
    land_all(&mut world);
    assert_eq!(world.stats().decisions, 0);
    world.step();
    assert_eq!(world.stats().decisions, 1);
}

#[test]
fn a_platform_can_observe() {
    let mut world = world();
    let path = Path::through([200.0 * Vec3::X, Vec3::ZERO]).build().unwrap();
    let platform = world.add_platform(Platform::on(path).speed(400.0)).unwrap();
    let watched = world.spawn(pawn(Vec3::ZERO)).unwrap();
    world.set_observers(&[platform.into()]).unwrap();
    let tier_later = |world: &mut World| {
        (0..128).for_each(|_| _ = world.step());
        world.unit(watched).unwrap().tier
    };
    assert_eq!(tier_later(&mut world), 4);
    world.set_active(platform, true).unwrap();
    assert_eq!(tier_later(&mut world), 0);
    world.set_observers(&[platform.into(), (200.0 * Vec3::X).into()]).unwrap();
    assert_eq!(tier_later(&mut world), 0);
    world.remove_platform(platform).unwrap();
    assert_eq!(tier_later(&mut world), 4);
}
