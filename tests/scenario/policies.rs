//! Observations, actions, and the networks that lead from the one to the other.

use std::path::Path;

use enfilade::{
    Controller, Lod, Order, Policy, PolicyLayer, Replay, Simd, Stance, Target, Tier, Unit, UnitId,
    UnitTypes, Vec2, World, WorldBuilder, builtin_movers, vec2, vec3,
};
use safetensors::Dtype;
use safetensors::tensor::TensorView;

use super::*;

fn random_layers(widths: &[usize]) -> Vec<PolicyLayer> {
    let mut random = fastrand::Rng::with_seed(3);
    let mut numbers = |count| Vec::from_iter((0..count).map(|_| 0.4 * random.f32() - 0.2));
    widths
        .windows(2)
        .map(|it| PolicyLayer { weights: numbers(it[0] * it[1]), biases: numbers(it[1]) })
        .collect()
}

/// One that takes no notice of what it observes.
fn blind(scores: &[(usize, f32)]) -> Policy {
    let mut biases = vec![-1000.0; Policy::ACTIONS];
    scores.iter().for_each(|&(action, score)| biases[action] = score);
    Policy::new(vec![PolicyLayer { weights: vec![0.0; 18 * 128], biases }]).unwrap()
}

fn file_of(tensors: &[(&str, Dtype, &[usize], &[u8])]) -> Vec<u8> {
    let view = |&(name, dtype, shape, bytes): &(_, _, &[usize], _)| {
        (name, TensorView::new(dtype, shape.into(), bytes).unwrap())
    };
    safetensors::serialize(tensors.iter().map(view), None).unwrap()
}

/// With 10 as the last layer's number, which text would sort before the 2 of the one before it.
fn write_policy(path: &Path) -> Vec<PolicyLayer> {
    let layers = random_layers(&[128, 40, 18]);
    let wide = Vec::from_iter(layers[1].biases.iter().map(|&it| f64::from(it)));
    let bytes = file_of(&[
        ("net.2.weight", Dtype::F32, &[40, 128], bytemuck::cast_slice(&layers[0].weights)),
        ("net.2.bias", Dtype::F32, &[40], bytemuck::cast_slice(&layers[0].biases)),
        ("net.10.weight", Dtype::F32, &[18, 40], bytemuck::cast_slice(&layers[1].weights)),
        ("net.10.bias", Dtype::F64, &[18], bytemuck::cast_slice(&wide)),
    ]);
    std::fs::write(path, bytes).unwrap();
    layers
}

fn field(builder: WorldBuilder) -> (World, Unit) {
    let mut world = builder.movers(builtin_movers()).build().unwrap();
    let rifleman = UnitTypes::builtin(&mut world).unwrap().get("rifleman").unwrap();
    (world, rifleman)
}

fn run(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| _ = world.step());
}

fn place(world: &World, unit: UnitId) -> Vec2 {
    world.position(unit).unwrap().truncate()
}

#[test]
fn scores_are_those_of_plain_loops() {
    let (layers, mut random) = (random_layers(&[128, 37, 512, 1, 18]), fastrand::Rng::with_seed(1));
    let policy = Policy::new(layers.clone()).unwrap();
    for _ in 0..20 {
        let observation = std::array::from_fn(|_| f32::from(random.i8(-2..3)) * random.f32());
        let (mut inputs, mut outputs) = (observation.to_vec(), Vec::new());
        for PolicyLayer { weights, biases } in &layers {
            let sum = |(row, &bias): (&[f32], _)| {
                row.iter().zip(&inputs).fold(bias, |sum, (w, x)| sum + w * x)
            };
            outputs = weights.chunks(inputs.len()).zip(biases).map(sum).collect();
            inputs = outputs.iter().map(|&it| if it > 0.0 { it } else { 0.0 }).collect();
        }
        assert_eq!(policy.scores(&observation)[..], outputs);
    }
}

#[test]
fn an_observation_has_the_manuals_numbers_and_no_hidden_enemy() {
    let (mut world, rifleman) = field(World::builder());
    let mut spawn = |team, x, y| {
        world.spawn(rifleman.team(team).stance(Stance::HoldFire).position(vec3(x, y, 0.0))).unwrap()
    };
    let [own, _, hidden, _] =
        [spawn(0, 8.0, 0.0), spawn(1, 8.0, 4.0), spawn(1, -8.0, 0.0), spawn(0, 12.0, 0.0)];
    run(&mut world, 2);
    let mut expected = [[0.0; 8]; 16];
    expected[0] = [1.0, 0.25, 0.0, 0.0, 0.5, 0.375, 0.0, 0.0];
    expected[1] = [1.0, 0.0, 0.25, 0.2, 0.5, 0.375, 0.0, 0.0];
    expected[9] = [1.0, 0.25, 0.0, 0.2, 0.5, 0.375, 0.0, 0.0];
    let found = world.observe(own).unwrap();
    assert!(
        found.iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-6),
        "{found:?}"
    );

    // An ally's sight serves it too.
    world.spawn(rifleman.team(0).position(vec3(-16.0, 0.0, 0.0))).unwrap();
    run(&mut world, 2);
    assert_eq!(world.observe(own).unwrap()[16..19], [1.0, -1.0, 0.0]);
    world.remove_unit(hidden).unwrap();
    assert_eq!(world.observe(hidden), None);
}

#[test]
fn its_rows_are_the_nearest_that_a_search_of_all_units_finds() {
    let ((mut world, rifleman), mut random) =
        (field(World::builder()), fastrand::Rng::with_seed(2));
    for index in 0..240 {
        let at = vec3(random.f32(), random.f32(), 0.0) * 90.0;
        let team = [0, 0, 0, 0, 0, 1, 1, 2][index % 8];
        world.spawn(rifleman.team(team).sight(4.0).stance(Stance::HoldFire).position(at)).unwrap();
    }
    run(&mut world, 16);
    let mut units = Vec::new();
    world.read_units(&mut units);
    for own in &units {
        let offset = |other: &UnitStatus| (other.position - own.position).truncate();
        let mut near = Vec::from_iter(
            units.iter().filter(|it| it.id != own.id && offset(it).length() <= 32.0),
        );
        near.sort_by(|a, b| offset(a).length_squared().total_cmp(&offset(b).length_squared()));
        near.retain(|it| world.sees(own.team.unwrap(), it.id).unwrap());
        let found = world.observe(own.id).unwrap();
        for (rows, is_ally) in [(&found[8..72], false), (&found[72..], true)] {
            let mut others = near.iter().filter(|it| (it.team == own.team) == is_ally);
            for row in rows.chunks(8) {
                let expected = others.next().map_or(Vec2::ZERO, |it| offset(it) / 16.0);
                assert_eq!(vec2(row[1], row[2]), expected);
            }
        }
    }
}

#[test]
fn an_action_sets_a_task_and_its_queue_aside_until_action_0() {
    for action in 2..10_u8 {
        let (mut world, rifleman) = field(World::builder());
        let pawn = world.spawn(rifleman.team(0)).unwrap();
        world.order(pawn, &Order::go_to(vec2(0.0, 6.0))).unwrap();
        world.order(pawn, &Order::go_to(vec2(3.0, 6.0)).queued()).unwrap();
        world.order(pawn, &Order::act(action)).unwrap();
        run(&mut world, 32);
        let expected = 3.0 * enfilade::direction_at(45.0 * f32::from(action - 2));
        assert!(place(&world, pawn).distance(expected) < 1e-3, "{action}");
        world.order(pawn, &Order::act(1)).unwrap();
        run(&mut world, 32);
        assert!(place(&world, pawn).distance(expected) < 1e-3, "{action}");
        // With no enemy to attack, these are all alike.
        world.order(pawn, &Order::act(if action == 2 { 0 } else { action + 8 })).unwrap();
        run(&mut world, 160);
        assert!(place(&world, pawn).distance(vec2(3.0, 6.0)) < 1e-3, "{action}");
    }
}

#[test]
fn attacking_a_row_again_and_again_is_as_one_order_to_attack() {
    let healths = |repeats: bool| {
        let (mut world, rifleman) = field(World::builder());
        let swordsman = UnitTypes::builtin(&mut world).unwrap().get("swordsman").unwrap();
        let pawn = world.spawn(swordsman.team(0)).unwrap();
        let dummy = rifleman.team(1).health(900.0).stance(Stance::HoldFire);
        let [near, far] = [-4.0, 6.0].map(|x| world.spawn(dummy.position(Vec3::X * x)).unwrap());
        run(&mut world, 2);
        world.order(pawn, &if repeats { Order::act(11) } else { Order::attack(far) }).unwrap();
        for tick in 0..256 {
            world.step();
            // By now the far one is the nearest.
            if repeats && tick > 80 {
                world.order(pawn, &Order::act(10)).unwrap();
            }
        }
        [near, far].map(|unit| world.unit(unit).unwrap().health.unwrap())
    };
    let [near, far] = healths(true);
    assert!(near == 900.0 && far < 870.0, "{far}");
    assert_eq!([near, far], healths(false));
}

#[test]
fn wrong_actions_are_refused() {
    let (mut world, rifleman) = field(World::builder());
    let pawn = world.spawn(rifleman).unwrap();
    let amounts = [18.0, -1.0, 2.5].map(|it| Order::named("act").amount(it));
    for order in amounts.into_iter().chain([Order::named("act"), Order::act(2).queued()]) {
        assert!(world.order(pawn, &order).is_err(), "{order:?}");
    }
    world.set_controller(pawn, world.controller("policy").ok()).unwrap();
    assert!(
        world.order(pawn, &Order::policy("none")).unwrap_err().to_string().contains("policies")
    );
}

#[test]
fn a_pawn_draws_from_the_softmax_four_times_a_second_or_as_its_tier_decides() {
    let mut lod = Lod::default();
    lod.tiers = vec![Tier::beyond(0.0), Tier::beyond(2000.0).period(32)];
    let (mut world, rifleman) = field(World::builder().lod(lod));
    world.set_observers(&[Target::Point(Vec3::ZERO)]).unwrap();
    // East is three times as likely as west.
    world.add_policy("p", &blind(&[(2, 5.0), (6, 5.0 - 1.0986)])).unwrap();
    let unit = rifleman.controller(world.controller("policy").unwrap());
    let tiers = [0.0, 3000.0].map(|x| {
        Vec::from_iter(
            (0..200).map(|y| world.spawn(unit.position(vec3(x, 2.0 * y as f32, 0.0))).unwrap()),
        )
    });
    world.order_all(&tiers.concat(), &Order::policy("p")).unwrap();
    run(&mut world, 32);
    let goes_east = |world: &World| {
        tiers.each_ref().map(|pawns| {
            Vec::from_iter(pawns.iter().map(|&it| world.unit(it).unwrap().velocity.x > 0.0))
        })
    };
    let (mut east, mut turns) = ([0.0; 2], [0.0; 2]);
    for _ in 0..640 {
        let before = goes_east(&world);
        world.step();
        for (tier, (before, now)) in before.iter().zip(goes_east(&world)).enumerate() {
            east[tier] += now.iter().filter(|&&it| it).count() as f32 / (640.0 * 200.0);
            turns[tier] +=
                now.iter().zip(before).filter(|(a, b)| a != b).count() as f32 / (20.0 * 200.0);
        }
    }
    // Two draws differ three times in eight.
    let choices = turns.map(|it| it / 0.375);
    assert!(east.iter().all(|it| (it - 0.75).abs() < 0.02), "{east:?}");
    assert!((choices[0] - 4.0).abs() < 0.15 && (choices[1] - 1.0).abs() < 0.07, "{choices:?}");
}

#[test]
fn a_scenarios_policy_gives_one_hash_on_every_back_end_and_is_kept_in_saves_and_replays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.safetensors");
    assert_eq!(write_policy(&path), Policy::load(&path).unwrap().layers());
    let plain = Scenario::builtin("squads").unwrap();
    let list =
        format!("[{{ team = 0, file = {path:?} }}, {{ groups = ['blue-tank'], file = {path:?} }}]");
    let scenario = plain.clone().set("policies", &list).unwrap();
    assert!(scenario.files().unwrap().contains(&path));
    let finish = |mut simulation: Simulation| {
        while simulation.tick() < 600 {
            simulation.step().unwrap();
        }
        simulation
    };
    let mut first = start(&scenario);
    first.world_mut().start_recording(16);
    events(&mut first, 300);
    let save = first.save().unwrap();
    let first = finish(first);
    let hash = first.world().state_hash();
    assert_ne!(positions(&first, "red-tank"), positions(&finish(start(&plain)), "red-tank"));
    for &simd in Simd::ALL.iter().filter(|it| it.is_available()) {
        assert_eq!(
            finish(scenario.start(&RunSettings::new().simd(simd)).unwrap()).world().state_hash(),
            hash,
            "{simd}"
        );
    }

    drop(folder);
    assert_eq!(
        finish(Simulation::load(&save, World::builder()).unwrap()).world().state_hash(),
        hash
    );
    let replay = Replay::from_bytes(&first.replay().unwrap().to_bytes()).unwrap();
    let mut playback = replay.play(World::builder()).unwrap();
    playback.seek(600).unwrap();
    assert_eq!(playback.world().state_hash(), hash);
}

#[test]
fn the_hash_covers_the_weights() {
    let hashes = [0.0, 1.0].map(|score| {
        let mut world = World::builder().build().unwrap();
        world.add_policy("p", &blind(&[(0, score)])).unwrap();
        world.state_hash()
    });
    assert_ne!(hashes[0], hashes[1]);
}

#[test]
fn a_wrong_file_or_table_is_refused_with_its_cause() {
    let (zeros, nans) = ([0; 4 * 18 * 128], [255; 4 * 18 * 128]);
    let layer = |name| (name, Dtype::F32, &[18, 128][..], &zeros[..]);
    for (bytes, words) in [
        (Vec::new(), "not a safetensors file"),
        (b"PK\x03\x04 a pickle".to_vec(), "not a safetensors file"),
        (file_of(&[]), "layers is 0"),
        (file_of(&[layer("log_std")]), "`log_std` is no layer's"),
        (file_of(&[layer("actor.weight"), layer("critic.weight")]), "which comes first"),
        (file_of(&[layer("0.bias")]), "`0.weight` is missing"),
        (file_of(&[layer("0.weight"), layer("0.bias")]), "expected [18]"),
        (
            file_of(&[("0.weight", Dtype::F32, &[128, 18], &zeros)]),
            "[128, 18]; expected [outputs, 128]",
        ),
        (file_of(&[("0.weight", Dtype::F16, &[36, 128], &zeros)]), "holds F16"),
        (file_of(&[("0.weight", Dtype::F64, &[9, 128], &zeros)]), "outputs is 9; expected 18"),
        (file_of(&[("0.weight", Dtype::F32, &[18, 128], &nans)]), "a weight or a bias is NaN"),
    ] {
        let message = Policy::from_safetensors("p", &bytes).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    for (table, words) in [
        ("file = 'p'", "exactly one of `team` and `groups`"),
        ("file = 'p', team = 5", "no group with the `ai` controller"),
        ("file = 'p', groups = ['red-tnak']", "red-tank"),
        ("file = 'p', groups = ['red-tank', 'red-tank']", "has a policy already"),
        ("file = 'nowhere.safetensors', team = 0", "cannot read the file"),
    ] {
        let scenario =
            Scenario::builtin("squads").unwrap().set("policies", &format!("[{{ {table} }}]"));
        let message = scenario.unwrap().check().unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_host_keeps_its_own_controller_of_that_name() {
    struct Own;
    impl Controller for Own {
        type State = u8;
        fn name(&self) -> &str {
            "policy"
        }
    }
    let mut world = World::builder().controller(Own).build().unwrap();
    let pawn =
        world.spawn(Unit::at(Vec3::ZERO).controller(world.controller("policy").unwrap())).unwrap();
    let loaded = world.builder_with_controllers().load(&world.save().unwrap()).unwrap();
    assert_eq!(loaded.controller_state::<Own>(pawn), Some(&0));
}
