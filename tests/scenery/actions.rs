//! What triggers do, and in which order.

use crate::support::TriggerEventKind::{Fired, LoopCut, Overrun, Refused};
use crate::support::*;

fn firing(name: &str, others: &[&str]) -> Trigger {
    others.iter().fold(manual(name), |trigger, &other| trigger.then(Action::Fire(other.into())))
}

/// Fires a trigger by hand, and gives what happened to which.
fn cascade(world: &mut World, name: &str) -> Vec<(TriggerId, TriggerEventKind)> {
    world.fire(world.trigger(name).unwrap(), None).unwrap();
    trigger_events(world).iter().map(|event| (event.trigger, event.kind)).collect()
}

#[test]
fn actions_activate_freeze_and_toggle_platforms() {
    let mut world = world();
    let lift = world.add_platform(ferry(Vec3::ZERO)).unwrap();
    let belt = world.add_platform(ferry(Vec3::ZERO).kind(PlatformKind::Freezing)).unwrap();
    for (name, on) in [("on", true), ("off", false)] {
        let switch = manual(name).then(Command::SetActive(lift, on));
        world.add_trigger(switch.then(Command::SetFrozen(belt, on))).unwrap();
    }
    world
        .add_trigger(manual("flip").then(Action::Toggle(lift)).then(Action::Toggle(belt)))
        .unwrap();
    for (name, on) in [("on", true), ("flip", false), ("flip", true), ("off", false)] {
        cascade(&mut world, name);
        let [lift, belt] = [lift, belt].map(|platform| world.platform(platform).unwrap());
        assert_eq!([lift.active, belt.frozen], [on; 2], "{name}");
    }
}

#[test]
fn a_launch_goes_at_the_cause_or_else_at_its_own_target_just_as_the_hosts_would() {
    let (mut world, place) = (world(), 9.0 * Vec3::Y);
    let intruder = world.spawn(Unit::at(6.0 * Vec3::X)).unwrap();
    let gun = manual("gun").then(Action::LaunchAtCause(rocket(&world, Vec3::ZERO, place)));
    world.add_trigger(gun).unwrap();
    let alarm = world.add_trigger(firing("alarm", &["gun"])).unwrap();
    for (by, target) in [(Some(intruder), Target::from(intruder)), (None, place.into())] {
        world.fire(alarm, by).unwrap();
        world.step();
        world.launch(rocket(&world, Vec3::ZERO, target)).unwrap();
        let [own, hosts] = land_all(&mut world)[..] else { panic!("not two endings") };
        assert_eq!(
            (own.target.unit(), own.position, own.seconds),
            (by, hosts.position, hosts.seconds)
        );
    }
}

#[test]
fn a_cascade_runs_depth_first_and_before_the_sensors() {
    let mut world = world();
    let timer = world.add_trigger(Trigger::new("timer", Sensor::After(0.0))).unwrap();
    let [d, c, b, a] =
        [manual("d"), firing("c", &["d"]), firing("b", &["d"]), firing("a", &["b", "c"])]
            .map(|trigger| world.add_trigger(trigger).unwrap());
    assert_eq!(cascade(&mut world, "a"), [a, b, d, c, d, timer].map(|trigger| (trigger, Fired)));
}

#[test]
fn a_loop_is_cut_and_reported_and_the_rest_goes_on() {
    let mut world = world();
    let a = world.add_trigger(firing("a", &["b", "c"])).unwrap();
    let b = world.add_trigger(firing("b", &["b"]).then(Command::Fire(a, None))).unwrap();
    let c = world.add_trigger(manual("c")).unwrap();
    for _ in 0..2 {
        let expected = [(a, Fired), (b, Fired), (b, LoopCut), (a, LoopCut), (c, Fired)];
        assert_eq!(cascade(&mut world, "a"), expected);
        assert_eq!(fired(&mut world), []);
    }
}

#[test]
fn a_cascade_that_doubles_at_each_link_cannot_hang_a_tick() {
    let mut world = world();
    for link in 0..60 {
        let next = (link + 1).to_string();
        world.add_trigger(firing(&link.to_string(), &[&next, &next])).unwrap();
    }
    let last = world.add_trigger(manual("60")).unwrap();
    let events = cascade(&mut world, "0");
    assert_eq!(events.iter().position(|&(_, kind)| kind != Fired), Some(events.len() - 1));
    assert_eq!(events[events.len() - 1].1, Overrun);
    assert_eq!(cascade(&mut world, "59")[1..], [(last, Fired); 2]);
}

#[test]
fn a_refused_action_is_reported_and_a_trigger_that_removes_itself_finishes() {
    let mut world = world();
    let itself = world.checkpoint();
    let id = world.add_trigger(manual("any")).unwrap();
    world.restore(&itself);
    let trigger = firing("fuse", &["nobody"])
        .then(Command::RemoveTrigger(id))
        .then(Command::Spawn(Unit::at(Vec3::NAN)))
        .then(Command::Spawn(Unit::at(Vec3::X)));
    assert_eq!(world.add_trigger(trigger), Ok(id));
    assert_eq!(cascade(&mut world, "fuse"), [(id, Fired), (id, Refused(0)), (id, Refused(2))]);
    assert!(world.unit_count() == 1 && world.trigger("fuse").is_err());
}

#[test]
fn signals_are_state_for_one_tick() {
    let hashes = |fire: bool| {
        let mut world = world();
        let unit = world.spawn(Unit::at(Vec3::ZERO)).unwrap();
        let bell = world.add_trigger(manual("bell").then(Action::Signal("ring".into()))).unwrap();
        world.fire(bell, fire.then_some(unit)).unwrap();
        [(); 2].map(|()| {
            world.step();
            world.state_hash()
        })
    };
    let (by_unit, by_none) = (hashes(true), hashes(false));
    assert_ne!(by_unit[0], by_none[0]);
    assert_eq!(by_unit[1], by_none[1]);
}

#[test]
fn deferred_actions_are_listed_in_the_order_of_the_firings() {
    let mut world = world();
    let unit = world.spawn(Unit::at(Vec3::ZERO)).unwrap();
    let outer = firing("outer", &["inner"]).then(Action::Defer(7)).then(Action::Defer(3));
    let outer = world.add_trigger(outer).unwrap();
    let inner = world.add_trigger(manual("inner").then(Action::Defer(5))).unwrap();
    world.set_event_mask(enfilade::EventMask::NONE);
    world.fire(outer, Some(unit)).unwrap();
    world.step();
    let listed = world.deferred_actions().iter().map(|one| (one.trigger, one.key, one.by));
    assert!(listed.eq([(outer, 7), (outer, 3), (inner, 5)].map(|(id, key)| (id, key, Some(unit)))));
    world.step();
    assert_eq!(world.deferred_actions(), []);
}

#[test]
fn deferred_actions_have_a_limit_in_a_tick() {
    let mut world = world();
    let long = (0..256).map(Action::Defer).fold(manual("long"), Trigger::then);
    let long = world.add_trigger(long).unwrap();
    (0..4097).for_each(|_| world.fire(long, None).unwrap());
    assert_eq!(trigger_events(&mut world).last().unwrap().kind, Overrun);
    assert_eq!(world.deferred_actions().len(), 1 << 20);
}

#[test]
fn new_actions_leave_a_trigger_spent() {
    let mut world = world();
    let [spent, fresh] =
        ["spent", "fresh"].map(|name| world.add_trigger(manual(name).once(true)).unwrap());
    cascade(&mut world, "spent");
    let hash = world.state_hash();
    for (id, count) in [(spent, 0), (fresh, 1)] {
        world.set_actions(id, &[Action::Defer(1)]).unwrap();
        assert_ne!(world.state_hash(), hash);
        world.fire(id, None).unwrap();
        world.step();
        assert_eq!(world.deferred_actions().len(), count);
    }
    let nest = |inner, _| Action::Apply(Command::SetActions(fresh, vec![inner]));
    assert!(world.set_actions(fresh, &[(0..8).fold(Action::Defer(0), nest)]).is_err());
}
