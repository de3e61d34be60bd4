//! What each command and condition of a script does to a pawn.

use crate::support::*;
use UnitEventKind::{Arrived, LostTarget, Refused, ScriptEnded, Unreachable, Used, Waypoint};

#[test]
fn gotoactor_walks_or_runs_to_the_nearest_node_of_a_name() {
    let mut world = world();
    world.set_nodes("Post", &[vec3(-9.0, 0.0, 0.0).into(), vec3(4.0, 0.0, 0.0).into()]).unwrap();
    set_node(&mut world, "North tower", vec3(4.0, 8.0, 0.0));
    let pawn =
        perform(&mut world, "gotoactor Post\ngotoactor \"North tower\" run\nend\nbehave use");
    let events = world.watch(pawn, 5 * SECOND);
    assert_eq!(events, [(65, Waypoint(0)), (129, Waypoint(1)), (129, ScriptEnded)]);
    assert_eq!(world.place(pawn), vec2(4.0, 8.0));
}

#[test]
fn gotoactor_goes_round_a_wall_and_on_past_what_it_cannot_reach() {
    let wall = rectangle([2.0, -4.0], [4.0, 4.0]);
    let mut world = world_on(painted(field(), &wall, Surface::Blocked));
    set_node(&mut world, "Inside", vec3(3.0, 0.0, 0.0));
    set_node(&mut world, "Beyond", vec3(7.0, 0.0, 0.0));
    let pawn = perform(&mut world, "gotoactor Inside\ngotoactor Beyond");
    assert_eq!(kinds(world.watch(pawn, 9 * SECOND)), [Unreachable, Waypoint(1), ScriptEnded]);
    assert_at(world.place(pawn), vec2(7.0, 0.0), 1.0e-6);
}

#[test]
fn gotoactor_follows_a_unit_or_a_platform_and_reports_a_loss() {
    let mut world = world();
    let cart = world.add(Unit::at(vec3(4.0, 0.0, 0.0)).radius(1.0).velocity(Vec3::Y));
    let ferry = world.add_platform(ferry(vec3(-4.0, 0.0, 3.0)).active(true)).unwrap();
    set_node(&mut world, "Cart", cart);
    set_node(&mut world, "Ferry", ferry);
    let pawn = perform(&mut world, ":Top\ngotoactor Cart\ngotoactor Ferry\ngotolabel Top");
    let run_until = |world: &mut World, kind| {
        for _ in 0..9 * SECOND {
            let nodes = [world.position(cart), world.platform(ferry).map(|ferry| ferry.position)];
            world.step();
            if let [event] = world.unit_events() {
                assert_eq!((event.unit, event.kind), (pawn, kind));
                return nodes
                    .map(|node| (node.unwrap_or_default() - event.position).truncate().length());
            }
        }
        panic!("no {kind:?}");
    };
    // It stops within a quarter of a cell of touching. The ferry moves before pawns decide.
    assert_near(run_until(&mut world, Waypoint(0))[0], 1.625, 0.125);
    assert_near(run_until(&mut world, Waypoint(1))[1], 0.625, 0.125 + 1.0 / 32.0);
    world.remove_unit(cart).unwrap();
    run_until(&mut world, LostTarget);
}

#[test]
fn trigger_fires_as_the_pawn_and_attack_launches_at_a_node() {
    let mut world = world();
    let bell = world.add_trigger(manual("Bell")).unwrap();
    let dummy = world.add(Unit::at(vec3(8.0, 0.0, 0.0)));
    set_node(&mut world, "Dummy", dummy);
    let pawn = perform(&mut world, "trigger Bell\nattack Rocket Dummy\nattack Rocket");
    assert_eq!(fired(&mut world), [(bell, Some(pawn))]);
    let endings = land_all(&mut world);
    assert_eq!(endings.iter().map(|event| event.target.unit()).collect::<Vec<_>>(), [Some(dummy)]);
}

/// A scripted controller that reports the `note` orders that it gets.
struct Clerk;

impl Controller for Clerk {
    type State = ScriptState;

    fn name(&self) -> &str {
        "clerk"
    }

    fn behave(
        &self,
        pawn: &mut Pawn,
        state: &mut ScriptState,
        order: &Order,
    ) -> Result<(), Refusal> {
        if order.name != "note" {
            return ScriptedController::default().behave(pawn, state, order);
        }
        let number = order.amount.or(order.points.first().map(|point| point.x));
        pawn.report(UnitEventKind::Custom(
            number.map_or(order.unit.iter().len() as u32, |n| n as u32),
        ));
        Ok(())
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut ScriptState)>) {
        ScriptedController::default().before_motion(pawns);
    }
}

#[test]
fn behave_gives_an_order_with_its_argument_and_an_unknown_one_is_reported() {
    let mut world = builder().controller(Clerk).build().unwrap();
    let friend = world.add(Unit::at(Vec3::Y));
    set_node(&mut world, "Friend", friend);
    set_node(&mut world, "Post", 9.0 * Vec3::X);
    let notes = "behave note\nbehave note 7\nbehave note Post\nbehave note Friend";
    load(&mut world, &format!("{notes}\nbehave dance\nbehave use\nbehave jump\nsleep 9"));
    let clerk = body_at(0.0, 0.0).controller(world.controller("clerk").unwrap());
    let clerk = world.add_with(clerk, Order::script("main"));
    let events = kinds(world.watch(clerk, 4));
    assert_eq!(events[..4], [0, 7, 9, 1].map(UnitEventKind::Custom));
    assert_eq!(events[4..], [Refused, Used]);
    assert_eq!(world.status(clerk).footing, Footing::Airborne);
}

#[test]
fn each_condition_and_its_negation_branches() {
    let cases = [
        ("near Post 5", true),
        ("near Post 4.9", false),
        ("sees Post", true),
        ("sees Hidden", false),
        ("exists Post", true),
        ("exists Gone", false),
        ("exists intruder", false),
        ("occupied Here", true),
        ("occupied There", false),
        ("chance 1", true),
        ("chance 0", false),
    ];
    for ((condition, holds), not) in cases.into_iter().flat_map(|case| [(case, ""), (case, "not")])
    {
        let mut world = world_on(field());
        set_node(&mut world, "Post", vec3(3.0, 4.0, 0.0));
        set_node(&mut world, "Hidden", vec3(-6.0, 0.0, 0.0));
        world.add_solid(Solid::sphere(vec3(-3.0, 0.0, 0.0), 1.0)).unwrap();
        let gone = world.add(Unit::at(Vec3::Y));
        set_node(&mut world, "Gone", gone);
        world.remove_unit(gone).unwrap();
        for (name, x) in [("Here", 0.0), ("There", 9.0)] {
            let plate = Sensor::Enter(Region::Disc(vec2(x, 0.0), 1.0));
            world.add_trigger(Trigger::new(name, plate)).unwrap();
        }
        let text = format!("sleep 0\nif {not} {condition} gotolabel Yes\nend\n:Yes\nbehave use");
        let pawn = perform(&mut world, &text);
        let has_branched = kinds(world.watch(pawn, 3)).contains(&Used);
        assert_eq!(has_branched, holds == not.is_empty(), "{not} {condition}");
    }
}

#[test]
fn a_chance_follows_the_seed_and_the_pawn_and_not_the_tier() {
    let winners = |seed, tier| {
        let mut world = builder().seed(seed).build().unwrap();
        observe_from_tier(&mut world, tier);
        load(&mut world, "if chance 0.25 gotolabel Won\nsleep 9\n:Won");
        (0..1000).for_each(|index| _ = actor(&mut world, 2.0 * index as f32, 0.0));
        world.step();
        world.unit_events().iter().map(|event| event.unit).collect::<Vec<_>>()
    };
    assert!((210..290).contains(&winners(1, 0).len()));
    assert_eq!(winners(1, 0), winners(1, 4));
    assert_ne!(winners(1, 0), winners(2, 0));
}

#[test]
fn a_trigger_interrupts_a_sleep_and_names_the_intruder_until_it_is_turned_off() {
    let mut world = world();
    observe_from_tier(&mut world, 4);
    let plate = Sensor::Enter(Region::Disc(vec2(6.0, 0.0), 1.0));
    let alarm = world.add_trigger(Trigger::new("Alarm", plate)).unwrap();
    let chase = "offtrigger Alarm\nattack Rocket\ngotoactor intruder run";
    let guard =
        perform(&mut world, &format!("ontrigger Alarm gotolabel Up\nsleep 99\n:Up\n{chase}"));
    world.run(9);
    let thief = world.add(Unit::at(vec3(6.0, 0.0, 0.0)));
    world.run(2);
    assert_eq!((world.missile_count(), world.place(guard)), (1, vec2(0.125, 0.0)));
    assert_eq!(land_all(&mut world)[0].target.unit(), Some(thief));
    assert_eq!(kinds(world.watch(guard, 2 * SECOND)), [Arrived, ScriptEnded]);
    world.fire(alarm, Some(thief)).unwrap();
    assert_eq!(world.watch(guard, 9), []);
}

#[test]
fn a_signal_restarts_a_script_that_has_ended_but_not_one_that_was_halted() {
    let mut world = world();
    let bell = world.add_trigger(manual("Bell").then(Action::Signal("Ring".into()))).unwrap();
    let pawn = perform(&mut world, "ontrigger Ring gotolabel Up\nend\n:Up\nbehave use");
    assert_eq!(kinds(world.watch(pawn, 3)), [ScriptEnded]);
    world.fire(bell, None).unwrap();
    assert_eq!(kinds(world.watch(pawn, 3)), [ScriptEnded, Used]);
    world.tell(pawn, Order::signal("Ring"));
    assert_eq!(kinds(world.watch(pawn, 3)), [ScriptEnded, Used]);
    world.tell(pawn, Order::halt());
    world.fire(bell, None).unwrap();
    assert_eq!(world.watch(pawn, 3), []);
}

#[test]
fn a_ticks_signals_do_what_they_would_do_one_by_one() {
    const NAMES: [&str; 3] = ["A", "B", "C"];
    let mut draws = Draws::new(5);
    for _ in 0..40 {
        let signals = [(); 6].map(|()| (draws.pick(&[0, 1, 2]), draws.pick(&[0, 1, 2, 3, 4])));
        let [broadcast, one_by_one] = [true, false].map(|is_broadcast| {
            let mut world = world();
            let triggers = NAMES.map(|name| world.add_trigger(manual(name)).unwrap());
            let intruders = [1.0, 2.0, 3.0].map(|x| world.add(Unit::at(vec3(x, 9.0, 0.0))));
            // A pawn for each set of the events.
            let pawns = (1..8).map(|set| {
                let lines = (0..3).filter(|event| set >> event & 1 == 1);
                let lines =
                    lines.map(|event| format!("ontrigger {0} gotolabel {0}\n", NAMES[event]));
                let rest = "end\n:A\nsleep 0.1\n:B\nsleep 0.1\n:C\ngotoactor intruder";
                let script = Script::compile(&set.to_string(), &(lines.collect::<String>() + rest));
                world.add_script(script.unwrap()).unwrap();
                let pawn = Unit::at(Vec3::ZERO).controller(ControllerId::SCRIPTED);
                world.add_with(pawn, Order::script(set.to_string()))
            });
            let pawns: Vec<_> = pawns.collect();
            let signals =
                signals.map(|(event, by): (usize, usize)| (event, intruders.get(by).copied()));
            for (event, by) in signals.into_iter().filter(|_| is_broadcast) {
                world.fire(triggers[event], by).unwrap();
            }
            world.step();
            for (event, by) in signals.into_iter().filter(|_| !is_broadcast) {
                let mut order = Order::signal(NAMES[event]);
                order.unit = by;
                world.order_all(&pawns, &order).unwrap();
            }
            world.run(SECOND);
            world.all()
        });
        assert_eq!(broadcast, one_by_one, "{signals:?}");
    }
}
