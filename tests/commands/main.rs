//! Seeded random runs of every command.
//!
//! One world records, and now and then strays from a checkpoint and comes back. Its twin has another
//! back end and more threads, gets the commands as bytes, and now and then is saved and loaded.

#![allow(clippy::disallowed_methods, reason = "reference values need not have the same bits")]

mod draw;
#[allow(dead_code, reason = "the tests of the ground use the rest")]
#[path = "../ground/support.rs"]
mod ground;
mod ledger;

use std::collections::BTreeSet;

use draw::{Draw, Known};
use enfilade::*;
use ground::{Random, Shorthand, ai_at, builder};
use ledger::{Ledger, check_state, missiles};

/// Each kind of command that was accepted, each that was refused, and each kind of event.
type Coverage = BTreeSet<String>;

/// What a host knows of its world, and has to roll back with it.
#[derive(Clone, Default)]
struct Host {
    known: Known,
    ledger: Ledger,
}

impl Host {
    fn command(&mut self, world: &mut World, random: &mut Random) -> (Command, Result<Applied>) {
        let command = Draw { random, known: &self.known, world }.command();
        let before = world.state_hash();
        let result = world.apply(&command);
        match result {
            Ok(applied) => self.known.note(applied),
            Err(_) => assert_eq!(world.state_hash(), before, "refused, yet did: {command:?}"),
        }
        (command, result)
    }

    /// Plays some ticks that are then undone.
    fn stray(&self, world: &mut World, random: &mut Random, checkpoint: &mut Checkpoint) {
        world.checkpoint_into(checkpoint);
        let mut host = self.clone();
        for _ in 0..random.below(6) {
            (0..6).for_each(|_| _ = host.command(world, random));
            host.ledger.step(world);
        }
        (0..random.below(3)).for_each(|_| _ = host.command(world, random));
        world.restore(checkpoint);
    }
}

/// `crowd` is how many armed pawns and missiles it starts with.
fn first_world(seed: u64, crowd: usize, random: &mut Random) -> World {
    let mut terrain = Hills::new(256.0).height(3.0).seed(seed).generate().unwrap();
    terrain.paint(&Region::Disc(Vec2::ZERO, 9.0), Surface::Ice).unwrap();
    let ice = if seed % 3 == 2 { ClassicIce::new().into() } else { Ice::default() };
    let mut movers = builtin_movers();
    movers.insert(Mover::builder("Lob").phase(Phase::ballistic().speed(16.0)).build().unwrap());
    let rules = builder().seed(seed).movers(movers).longest_flight(5.0);
    let mut world = rules.terrain(terrain).ice(ice).build().unwrap();
    let rocket = world.mover("Rocket").unwrap();
    let shell = Munition::new().hits_units(Teams::Enemies).splash(Splash::new([(1.0, 1.0)]));
    let shell = world.add_munition(shell.interceptable(true)).unwrap();
    let weapon = world.add_weapon(Weapon::new([rocket]).munition(shell).damage(1.0)).unwrap();
    for index in 0..crowd {
        let (at, to) = (random.point(120.0), random.point(120.0));
        let pawn = ai_at(at.x, at.y).team(index as u8 % 2).health(4.0).weapon(weapon);
        world.add_with(pawn, Order::flock());
        world.launch(Launch::new(rocket, at.extend(9.0), to.extend(0.0))).unwrap();
    }
    world
}

fn assert_same_tick(one: &World, other: &World) {
    assert_eq!(one.events(), other.events());
    assert_eq!(one.damage(), other.damage());
    assert_eq!(one.unit_events(), other.unit_events());
    assert_eq!(one.stage_events(), other.stage_events());
    assert_eq!(one.packets(), other.packets());
    assert_same_state(one, other);
}

fn assert_same_state(one: &World, other: &World) {
    if one.state_hash() != other.state_hash() {
        panic!("at tick {}: {:?}", one.tick(), diff(&one.save().unwrap(), &other.save().unwrap()));
    }
    assert!(one.all() == other.all() && missiles(one) == missiles(other), "at tick {}", one.tick());
}

fn run(seed: u64, crowd: usize, ticks: u64, coverage: &mut Coverage) {
    println!("seed {seed}");
    let (mut random, mut host) = (Random::new(seed), Host::default());
    let mut world = first_world(seed, crowd, &mut random);
    let other = || builder().simd([Simd::Scalar, Simd::Portable][seed as usize % 2]).threads(3);
    let (mut twin, mut checkpoint) = (other().build().unwrap(), world.checkpoint());
    twin.restore(&checkpoint);
    world.start_recording(7);
    let mut history = Vec::new();
    while world.tick() < ticks {
        for _ in 0..random.below(12) {
            let (command, result) = host.command(&mut world, &mut random);
            let sent = postcard::from_bytes(&postcard::to_allocvec(&command).unwrap()).unwrap();
            assert_eq!(twin.apply(&sent), result);
            let name = format!("{command:?}").split('(').next().unwrap().to_owned();
            coverage
                .insert(format!("{name} {}", if result.is_ok() { "accepted" } else { "refused" }));
            match random.below(100) {
                0 | 1 => host.stray(&mut world, &mut random, &mut checkpoint),
                2 | 3 => twin = other().load(&twin.save().unwrap()).unwrap(),
                _ => continue,
            }
            assert_same_state(&world, &twin);
        }
        check_state(&world);
        host.ledger.step(&mut world);
        twin.step();
        assert_same_tick(&world, &twin);
        coverage.extend(world.events().iter().map(|event| event.kind.name().into()));
        coverage.extend(world.unit_events().iter().map(|event| event.kind.name().into()));
        history.push((world.events().to_vec(), world.state_hash()));
    }

    let replay = Replay::from_bytes(&world.replay().unwrap().to_bytes()).unwrap();
    let mut playback = replay.play(other()).unwrap();
    for (events, hash) in &history {
        assert_eq!(playback.step().unwrap(), events);
        assert_eq!(playback.world().state_hash(), *hash);
    }
    let tick = random.below(history.len());
    playback.seek(tick as u64 + 1).unwrap();
    assert_eq!(playback.world().state_hash(), history[tick].1);
}

/// The names of the variants, which serde lists when it refuses another.
fn kinds_of_command() -> Vec<String> {
    let message = serde_json::from_str::<Command>(r#""?""#).unwrap_err().to_string();
    message.split('`').skip(3).step_by(2).map(String::from).collect()
}

#[test]
fn every_command_keeps_the_invariants_through_rollbacks_saves_and_a_replay() {
    let mut coverage = Coverage::new();
    (0..12).for_each(|seed| run(seed, 0, 400, &mut coverage));
    let kinds = kinds_of_command();
    assert!(kinds.iter().any(|kind| kind == "Spawn"), "{kinds:?}");
    let commands =
        kinds.iter().flat_map(|kind| [format!("{kind} accepted"), format!("{kind} refused")]);
    let events = "pierced turned_back arrived landed expired hit intercepted docked removed died";
    let wanted = commands.chain(events.split(' ').map(String::from));
    let missing: Vec<_> = wanted.filter(|case| !coverage.contains(case)).collect();
    assert!(missing.is_empty(), "never seen: {missing:?}");
}

#[test]
fn they_do_so_in_a_world_that_is_large_enough_for_threads() {
    run(100, 9000, 40, &mut Coverage::new());
}
