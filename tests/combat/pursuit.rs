//! Leading a target, and losing one.

use crate::support::*;

fn chase(mover: &str, velocity: Vec3, munition: Munition) -> (Log, MissileId) {
    let mut world = builder().longest_flight(4.0).build().unwrap();
    let unit = world.add(Unit::at(east(20.0)).velocity(velocity));
    let missile = world.shoot_with(world.shot(mover, Vec3::ZERO, unit), munition);
    (world.finish(), missile)
}

#[test]
fn guidance_that_leads_flies_straight_to_the_meeting() {
    for velocity in [vec3(0.0, 6.0, 0.0), vec3(5.0, -3.0, 2.0), vec3(-20.0, 9.0, 0.0)] {
        // The least time at which |gap + velocity t| = 16 t.
        let (a, b) = (velocity.length_squared() - 256.0, 20.0 * velocity.x);
        let meeting = (-b - (b * b - 400.0 * a).sqrt()) / a;
        let (log, missile) = chase("Dart", velocity, Munition::new().leads(true));
        let (arrival, share) = (log.ending(missile, Outcome::Arrived), 1.0 - REACH / 20.0);
        assert_near(arrival.seconds, meeting * share, 1.0e-3);
        assert_at(arrival.position, (east(20.0) + velocity * meeting) * share, 0.02);
    }
}

#[test]
fn guidance_that_does_not_lead_takes_the_time_of_the_pursuit_curve() {
    let (log, missile) = chase("Dart", Vec3::Y * 6.0, Munition::new());
    assert_near(log.ending(missile, Outcome::Arrived).seconds, 20.0 * 16.0 / (256.0 - 36.0), 0.03);
}

#[test]
fn a_target_that_cannot_be_met_is_still_followed() {
    let (log, missile) = chase("Dart", east(30.0), Munition::new().leads(true));
    assert_at(log.ending(missile, Outcome::Expired).position, east(64.0), 0.01);
}

#[test]
fn an_arc_that_leads_comes_down_on_a_target_that_would_have_left() {
    for mover in ["Lob", "Shell", "Arch"] {
        for velocity in [vec3(0.0, 4.0, 0.0), vec3(4.0, 1.0, 0.0), vec3(-4.0, -2.0, 0.0)] {
            let (log, missile) = chase(mover, velocity, Munition::new());
            assert_at(log.ending(missile, Outcome::Landed).position, east(20.0), 1.0e-3);
            let (log, missile) = chase(mover, velocity, Munition::new().leads(true));
            let arrival = log.ending(missile, Outcome::Arrived);
            assert_at(arrival.position, east(20.0) + velocity * arrival.seconds, REACH + 1.0e-3);
        }
    }
}

/// A missile that is 2 cells along when its target, 10 cells off, is removed, dies or ends.
fn for_each_loss(when_lost: WhenLost, trial: impl Fn(World, MissileId, Target)) {
    for way in 0..4 {
        let mut world = world();
        let target: Target = match way {
            0 | 1 => world.add(foe(east(10.0)).health(1.0)).into(),
            2 => {
                let path = Path::through([0.0, 1.0].map(|y| vec3(10.0, y, 0.125))).build().unwrap();
                world.add_platform(Platform::on(path)).unwrap().into()
            }
            _ => world.shoot(world.shot("Still", east(10.0), Vec3::ZERO)).into(),
        };
        let shot = world.shot("Dart", Vec3::ZERO, target).damage(1.0);
        let missile = world.shoot_with(shot, Munition::new().when_lost(when_lost));
        world.run(3);
        if way == 1 {
            world.shoot(world.shot("Fast", east(12.0), target).damage(1.0));
        }
        world.step();
        match target {
            Target::Unit(unit) if way == 0 => world.remove_unit(unit).unwrap(),
            Target::Platform(platform) => world.remove_platform(platform).unwrap(),
            Target::Missile(missile) => world.remove_missile(missile).unwrap(),
            _ => assert_eq!(world.unit_count(), 0),
        }
        trial(world, missile, target);
    }
}

#[test]
fn it_flies_on_to_the_last_position_and_harms_no_newcomer() {
    for when_lost in [WhenLost::FlyOn, WhenLost::Retarget(1.0)] {
        for_each_loss(when_lost, |mut world, missile, _| {
            world.step();
            world.add(foe(east(10.0)));
            let log = world.finish();
            let arrival = log.ending(missile, Outcome::Arrived);
            assert_at(arrival.position, east(10.0 - REACH), 1.0e-3);
            assert_eq!((arrival.target, log.damage), (east(10.0).into(), vec![]));
        });
    }
}

#[test]
fn it_expires_as_the_next_tick_begins() {
    for_each_loss(WhenLost::Expire, |mut world, missile, _| {
        let ending = world.log(1).ending(missile, Outcome::Expired);
        assert_eq!((ending.position, ending.fraction, ending.seconds), (east(2.0), 0.0, 0.125));
    });
}

#[test]
fn it_retargets_after_one_more_tick() {
    for_each_loss(WhenLost::Retarget(5.0), |mut world, missile, lost| {
        world.add(foe(vec3(2.5, 1.0, 0.0)).team(0));
        let unit = world.add(foe(vec3(2.5, 5.25, 0.0)).tag(7));
        let threat = world.shot("Still", vec3(2.5, -4.0, 0.0), Vec3::ZERO).team(1);
        let threat = world.shoot_with(threat, Munition::new().interceptable(true));
        let log = world.log(SECOND);
        let arrival = log.ending(missile, Outcome::Arrived);
        if lost.missile().is_some() {
            log.ending(threat, Outcome::Intercepted);
        } else {
            assert_at(arrival.position, vec3(2.5, 4.75 - REACH, 0.0), 1.0e-3);
            assert_eq!((arrival.target, arrival.target_tag), (unit.into(), 7));
            assert_eq!(log.amounts(), [(unit, 1.0)]);
        }
    });
}
