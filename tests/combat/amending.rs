//! The host's retargeting and removing of missiles.

use crate::support::*;

#[test]
fn a_missile_takes_any_kind_of_target_for_any_other_at_any_time() {
    for (ticks, old, new) in
        [0, 4].into_iter().flat_map(|ticks| (0..16).map(move |n| (ticks, n / 4, n % 4)))
    {
        let mut world = world();
        let mut target = |kind, at: Vec3| -> Target {
            match kind {
                0 => at.into(),
                1 => world.add(Unit::at(at).tag(at.x as u64 + 1)).into(),
                2 => {
                    let path = Path::through([at, at + Vec3::X]).build().unwrap();
                    world.add_platform(Platform::on(path).size(Vec3::splat(0.002))).unwrap().into()
                }
                _ => world.shoot(world.shot("Still", at, east(99.0))).into(),
            }
        };
        let turn = east(0.5 * ticks as f32);
        let (old, new) = (target(old, east(9.0)), target(new, turn + Vec3::Y * 6.0));
        let missile = world.shoot(world.shot("Dart", Vec3::ZERO, old).damage(1.0));
        world.run(ticks);
        world.retarget(missile, new).unwrap();
        assert_eq!(world.missile(missile).unwrap().target, new);
        let log = world.log(SECOND);
        let arrival = log.ending(missile, Outcome::Arrived);
        assert_at(arrival.position, turn + Vec3::Y * (6.0 - REACH), 0.01);
        assert_eq!(
            (arrival.target, arrival.target_tag),
            (new, new.unit().map_or(0, |_| turn.x as u64 + 1))
        );
        assert_eq!(log.amounts(), Vec::from_iter(new.unit().map(|unit| (unit, 1.0))));
        assert_eq!(world.missile_count(), usize::from(old.missile().is_some()));
    }
}

#[test]
fn an_arc_keeps_its_goal_once_it_has_begun() {
    for (ticks, outcome, end) in
        [(0, Outcome::Arrived, Vec3::Y * 8.0), (1, Outcome::Landed, east(8.0))]
    {
        let mut world = world();
        let missile = world.shoot(world.shot("Lob", Vec3::ZERO, east(8.0)).impact_range(0.0));
        world.run(ticks);
        world.retarget(missile, Vec3::Y * 8.0).unwrap();
        assert_at(world.finish().ending(missile, outcome).position, end, 1.0e-3);
    }
}

#[test]
fn a_removed_missile_is_gone_at_once_and_is_reported_by_the_next_tick() {
    for ticks in [0, 4] {
        let mut world = world();
        let shot = |world: &World, z: f32| {
            let attachments = Attachments::new().launch_offset(Vec3::Z * z);
            world.shot("Dart", Vec3::ZERO, east(9.0)).attachments(attachments)
        };
        let [first, removed, last] = [1.0, 2.0, 3.0].map(|z| world.shoot(shot(&world, z)));
        let mut log = world.log(ticks);
        world.remove_missiles(&[removed, removed]).unwrap();
        assert_eq!((world.missile(removed), world.missile_count()), (None, 2));
        log.step(&mut world);
        let ending = log.ending(removed, Outcome::Removed);
        assert_eq!(
            (ending.position, ending.seconds),
            (east(0.5 * ticks as f32), ticks as f32 / 32.0)
        );
        assert_eq!(log.of_kind(EventKind::Launched).len(), 3);
        assert_eq!((world.stats().launched, world.stats().removed), (3, 1));

        let mut poses = Vec::new();
        world.read_missile_poses(0.0, &mut poses);
        assert_eq!(poses.iter().map(|pose| pose.id).collect::<Vec<_>>(), [first, last]);
        assert_near(poses[1].position.z, 3.0 * poses[0].position.z, 1.0e-4);
        assert_eq!(world.finish().events.len(), 2);
    }
}

#[test]
fn point_defence_takes_up_a_threat_whose_hunter_is_called_off() {
    for is_removed in [false, true] {
        let mut world = world();
        let threat = world.shoot_with(
            world.shot("Still", east(5.0), Vec3::ZERO),
            Munition::new().interceptable(true),
        );
        let hunter = world.shoot(world.shot("Still", east(9.0), threat));
        world.add_armed(foe(Vec3::ZERO), world.weapon("Dart").point_defence(true));
        assert_eq!(world.log(SECOND).events.len(), 2);
        match is_removed {
            true => world.remove_missile(hunter).unwrap(),
            false => world.retarget(hunter, Vec3::ZERO).unwrap(),
        }
        world.log(SECOND).ending(threat, Outcome::Intercepted);
    }
}
