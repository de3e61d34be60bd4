//! Channels, inputs, and what controllers hear of agents.

use crate::support::*;

const LEGS: usize = 0;
const ARMS: usize = 1;

/// Holds the input `greet`, reports each time that its agent is ready, and otherwise rests.
struct Greeter;

impl Controller for Greeter {
    type State = ();

    fn name(&self) -> &str {
        "greeter"
    }

    fn agent_ready(&self, pawn: &mut Pawn, (): &mut ()) {
        let input = pawn.input("greet");
        pawn.report(UnitEventKind::Custom(input.is_some().into()));
        input.into_iter().for_each(|input| pawn.set_input(input, true));
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut ())>) {
        pawns.for_each(|(mut pawn, ())| pawn.rest());
    }
}

#[test]
fn a_pawn_punches_while_it_runs_and_a_higher_channel_covers_by_its_alpha() {
    let mut world = world();
    let pawn = world.add_with(player_at(0.0, 0.0), Order::run());
    make_boxer(&mut world, pawn);
    world.play(pawn, "punch", 1, 1.0).unwrap();
    let after = |world: &mut World, ticks| {
        world.run(ticks);
        let now = world.animation(pawn).unwrap();
        assert_eq!(now.activity, Activity::Run);
        [LEGS, ARMS].map(|part| [0, 1, 2].map(|layer| now.weights(part).nth(layer).unwrap()))
    };
    assert_eq!(after(&mut world, 4), [[1.0, 0.0, 0.0], [0.5, 0.5, 0.0]]);
    assert_eq!(after(&mut world, 8), [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    world.set_input(pawn, "greet", true).unwrap();
    assert_eq!(after(&mut world, 4), [[0.5, 0.0, 0.5], [0.0, 0.5, 0.5]]);
    assert_eq!(after(&mut world, 12), [[0.5, 0.0, 0.5], [0.25, 0.25, 0.5]]);
    assert_eq!(after(&mut world, 99), [[0.5, 0.0, 0.5]; 2]);
    world.set_input(pawn, "greet", false).unwrap();
    assert_eq!(after(&mut world, 1), [[1.0, 0.0, 0.0]; 2]);
}

#[test]
fn a_controller_hears_of_its_agent_on_attaching_swapping_and_reloading() {
    let mut world = builder().controller(Greeter).build().unwrap();
    let greeter = world.controller("greeter").unwrap();
    let pawn = world.add(body_at(0.0, 0.0).controller(greeter));
    let heard = |world: &mut World| {
        let events = kinds(world.watch(pawn, 2));
        (events, world.animation(pawn).and_then(|now| now.channel(2)).map(|on| on.clip))
    };
    let ready = |has_input| vec![UnitEventKind::Custom(has_input)];
    assert_eq!(heard(&mut world), (vec![], None));
    make_boxer(&mut world, pawn);
    assert_eq!(heard(&mut world), (ready(1), Some(2)));
    world.set_controller(pawn, Some(ControllerId::AI)).unwrap();
    assert_eq!(heard(&mut world), (vec![], Some(2)));
    world.set_controller(pawn, Some(greeter)).unwrap();
    assert_eq!(heard(&mut world), (ready(1), Some(2)));
    world.add_agent(boxer().clip("bow", Clip::new(1.0))).unwrap();
    assert_eq!(heard(&mut world), (ready(1), Some(3)));
    world.add_agent(Agent::new("other")).unwrap();
    assert_eq!(heard(&mut world), (vec![], Some(3)));
    world.add_agent(Agent::new("boxer")).unwrap();
    assert_eq!(heard(&mut world), (ready(0), None));
    world.set_agent(pawn, None).unwrap();
    assert_eq!((heard(&mut world), world.agent(pawn)), ((vec![], None), None));
}

#[test]
fn a_pawn_that_rests_decides_only_when_it_is_woken() {
    let mut world = builder().controller(Greeter).build().unwrap();
    let pawn = world.add(body_at(0.0, 0.0).controller(world.controller("greeter").unwrap()));
    for decisions in 1..4 {
        world.run(SECOND + 1);
        assert_eq!(world.stats().decisions, decisions);
        world.wake(pawn).unwrap();
    }
}

#[test]
fn a_removed_pawn_leaves_its_agent_to_nobody() {
    let mut world = world();
    let [first, second] = [0.0, 3.0].map(|x| world.add(player_at(x, 0.0)));
    [first, second].into_iter().for_each(|pawn| make_boxer(&mut world, pawn));
    world.play(second, "punch", 3, 1.0).unwrap();
    world.remove_unit(first).unwrap();
    world.step();
    let successor = world.add(player_at(0.0, 0.0));
    assert_eq!([first, successor].map(|pawn| world.animation(pawn)), [None; 2]);
    assert_eq!(world.animation(second).unwrap().channel(3).map(|on| on.clip), Some(1));
}
