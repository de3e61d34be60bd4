//! Many worlds in one batch, against each alone.

use enfilade::{Batch, Order, Policy, Region, StateHash, Surface, UnitId, Vec2};

use super::*;

fn alone(scenario: &Scenario, seed: u64, ticks: u32) -> StateHash {
    let mut simulation = scenario.start(&RunSettings::new().seed(seed)).unwrap();
    (0..ticks).for_each(|_| _ = simulation.step().unwrap());
    simulation.world().state_hash()
}

fn squads(worlds: u64) -> (Batch, Vec<UnitId>) {
    let batch =
        Batch::new(&Scenario::builtin("squads").unwrap(), 0..worlds, &RunSettings::new()).unwrap();
    let pawns = batch.simulations()[0].groups().flat_map(|(_, units)| units.to_vec()).collect();
    (batch, pawns)
}

#[test]
fn each_world_of_every_scene_is_as_it_would_be_alone_and_so_is_one_that_is_reset() {
    for name in Scenario::builtin_names() {
        let scenario = Scenario::builtin(name)
            .unwrap()
            .scale(if name == "squads" { 1.0 } else { 0.004 })
            .unwrap();
        let ticks = if name == "squads" { 400 } else { 40 };
        let mut batch =
            Batch::new(&scenario, [7, u64::MAX], &RunSettings::new().threads(2)).unwrap();
        batch.step(ticks).unwrap();
        let expected = [7, u64::MAX].map(|seed| alone(&scenario, seed, ticks));
        assert_eq!(batch.state_hashes(), expected, "{name}");

        batch.reset(&[(1, 7), (0, u64::MAX)]).unwrap();
        assert_eq!(batch.simulations()[0].tick(), 0);
        batch.step(ticks).unwrap();
        assert_eq!(batch.state_hashes(), [expected[1], expected[0]], "{name}");
    }
}

#[test]
fn a_reset_undoes_the_hosts_changes_and_leaves_the_other_worlds() {
    let (mut batch, _) = squads(3);
    let world = batch.simulations_mut()[1].world_mut();
    world.paint(&Region::Disc(Vec2::ZERO, 9.0), Surface::Blocked).unwrap();
    world.start_recording(8);
    batch.step(200).unwrap();
    batch.reset(&[(1, 9)]).unwrap();
    batch.step(200).unwrap();
    let squads = Scenario::builtin("squads").unwrap();
    let expected = [(0, 400), (9, 200), (2, 400)].map(|(seed, ticks)| alone(&squads, seed, ticks));
    assert_eq!(batch.state_hashes(), expected);
    let save = batch.simulations()[1].save().unwrap();
    assert_eq!(
        Simulation::load(&save, enfilade::World::builder()).unwrap().world().state_hash(),
        expected[1]
    );
}

#[test]
fn actions_and_observations_are_those_of_a_world_alone() {
    let (mut batch, pawns) = squads(2);
    let mut single =
        Scenario::builtin("squads").unwrap().start(&RunSettings::new().seed(1)).unwrap();
    let (mut random, mut seen) = (fastrand::Rng::with_seed(1), vec![[1.0; Policy::INPUTS]; 32]);
    for _ in 0..160 {
        let actions = Vec::from_iter((0..32).map(|_| random.u8(..18) * random.u8(..2)));
        batch.act(&pawns, &actions).unwrap();
        for (&pawn, &action) in pawns.iter().zip(&actions[16..]) {
            single.world_mut().order_selection(&[pawn], &Order::act(action)).unwrap();
        }
        batch.step(8).unwrap();
        (0..8).for_each(|_| _ = single.step().unwrap());
        batch.observe(&pawns, &mut seen).unwrap();
        for (&pawn, seen) in pawns.iter().zip(&seen[16..]) {
            assert_eq!(*seen, single.world().observe(pawn).unwrap_or([0.0; Policy::INPUTS]));
        }
    }
    assert!(single.world().unit_count() < 16);
    assert_eq!(batch.state_hashes()[1], single.world().state_hash());
}

#[test]
fn playing_is_as_the_separate_calls() {
    let ((mut played, pawns), (mut called, _)) = (squads(3), squads(3));
    let mut random = fastrand::Rng::with_seed(2);
    let [mut seen, mut expected] = [0.0, 1.0].map(|fill| vec![[fill; Policy::INPUTS]; 48]);
    let last_tick = called.simulations()[0].last_tick();
    for turn in 0..=last_tick / 64 {
        let actions = Vec::from_iter((0..48).map(|_| random.u8(..18) * random.u8(..2)));
        let resets = if turn % 9 == 4 { &[(1, turn)][..] } else { &[] };
        let standings = played.play(&pawns, &actions, 64, resets, &mut seen).unwrap();
        called.act(&pawns, &actions).unwrap();
        called.step(64).unwrap();
        called.reset(resets).unwrap();
        called.observe(&pawns, &mut expected).unwrap();
        assert_eq!(played.state_hashes(), called.state_hashes());
        assert_eq!(seen, expected);
        assert!(standings.iter().map(|one| one.strengths).eq(called.strengths()));
        let is_late = 64 * (turn + 1) >= last_tick;
        assert!(standings.iter().map(|one| one.is_over).eq([is_late, false, is_late]));
    }
}

#[test]
fn wrong_shapes_and_numbers_are_refused_and_change_nothing() {
    let (mut batch, pawns) = squads(2);
    let (before, squads) = (batch.state_hashes(), Scenario::builtin("squads").unwrap());
    let mut seen = [[0.0; Policy::INPUTS]; 2];
    for (result, words) in [
        (
            batch.act(&pawns[..1], &[2]),
            "the number of actions is 1; expected 2 worlds times 1 units",
        ),
        (batch.act(&pawns[..1], &[2, 18]), "an action is 18; expected 0 to 17"),
        (batch.observe(&pawns, &mut []), "the number of observations is 0"),
        (batch.play(&[], &[], 1, &[], &mut []).map(drop), "the number of pawns is 0"),
        (batch.play(&pawns[..1], &[2, 18], 1, &[], &mut seen).map(drop), "an action is 18"),
        (
            batch.play(&pawns[..1], &[2, 2], 1, &[], &mut []).map(drop),
            "the number of observations is 0",
        ),
        (
            batch.play(&pawns[..1], &[2, 2], 1, &[(2, 5)], &mut seen).map(drop),
            "a world's index is 2",
        ),
        (batch.reset(&[(0, 5), (2, 5)]), "a world's index is 2; expected 0 to 1"),
        (batch.reset(&[(0, 5), (0, 6)]), "listed twice"),
        (Batch::new(&squads, [], &RunSettings::new()).map(drop), "the number of seeds is 0"),
        (Batch::new(&squads, 0.., &RunSettings::new()).map(drop), "65536"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.replace(',', "").contains(words), "{message}");
    }
    assert_eq!(batch.state_hashes(), before);
}
