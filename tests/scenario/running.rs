//! Whole scenes: run settings, checkpoints and the stress scene.

use enfilade::{EventKind, EventMask, Hills, RunSettings, Scenario, Simd, Stress, builtin_movers};

use crate::{events, launches, start, units};

fn small_storm() -> Scenario {
    Scenario::builtin("missile-storm").unwrap().scale(0.02).unwrap()
}

#[test]
fn of_the_settings_only_the_seed_changes_the_hash() {
    let hash = |settings: RunSettings| {
        let mut simulation = small_storm().start(&settings).unwrap();
        events(&mut simulation, 30);
        simulation.world().state_hash()
    };
    let plain = RunSettings::new;
    let expected = hash(plain());
    for settings in [
        plain().event_mask(EventMask::NONE).threads(1),
        plain().event_mask(EventMask::ALL).timing(true),
        plain().simd(Simd::Scalar).seed(0),
    ] {
        assert_eq!(hash(settings), expected);
    }
    assert_ne!(hash(plain().seed(1)), expected);
}

#[test]
fn endings_that_only_a_launcher_needs_are_not_reported() {
    let settings = RunSettings::new().event_mask(EventMask::LAUNCHES);
    let mut simulation = small_storm().start(&settings).unwrap();
    let events = events(&mut simulation, 10);
    assert!(events.len() > 100 && events.iter().all(|(_, e)| e.kind == EventKind::Launched));
    assert!(simulation.world().stats().arrived > 100);
}

#[test]
fn a_restored_simulation_repeats_itself() {
    let ambush = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/scenes/ambush.toml");
    for scenario in [small_storm(), Scenario::load(ambush).unwrap()] {
        let mut simulation = start(&scenario);
        let mut checkpoint = simulation.checkpoint();
        for _ in 0..4 {
            simulation.checkpoint_into(&mut checkpoint);
            let first = (events(&mut simulation, 36), simulation.world().state_hash());
            simulation.restore(&checkpoint);
            assert!(!first.0.is_empty());
            assert_eq!((events(&mut simulation, 36), simulation.world().state_hash()), first);
        }
    }
}

#[test]
fn the_storm_launches_every_built_in_mover() {
    let mut simulation = start(&small_storm());
    let mut movers: Vec<_> = launches(&mut simulation, 20).iter().map(|(_, e)| e.mover).collect();
    movers.sort();
    movers.dedup();
    assert_eq!(movers.len(), builtin_movers().len());
}

#[test]
fn stress_is_steady_from_its_first_tick() {
    let mut simulation = start(&Stress::new(4000).scenario().unwrap());
    assert_eq!((simulation.tick(), simulation.world().stats().ticks), (0, 0));
    let per_tick = [(); 40].map(|()| launches(&mut simulation, 1).len());
    let mean = per_tick.iter().sum::<usize>() / 40;
    assert!(per_tick.iter().all(|count| count.abs_diff(mean) < mean / 3), "{per_tick:?}");
    let stats = simulation.world().stats();
    assert_eq!((stats.missile_steps, stats.unit_steps), (40 * 4000, 40 * 4096));
    assert!(units(&simulation, "targets").iter().all(|unit| unit.velocity.length() > 0.99));
}

#[test]
fn stress_launches_above_the_ground_at_the_range_on_average() {
    let hills = Hills::new(100.0).generate().unwrap();
    let mut simulation =
        start(&Stress::new(4000).range(30.0).terrain(hills.clone()).scenario().unwrap());
    let mut distances = Vec::new();
    for _ in 0..20 {
        for (_, launch) in launches(&mut simulation, 1) {
            let target = simulation.world().unit(launch.target.unit().unwrap()).unwrap().position;
            for point in [launch.position, target] {
                assert!((point.z - hills.height_at(point.truncate()) - 1.0).abs() < 1e-4);
            }
            distances.push(launch.position.truncate().distance(target.truncate()));
        }
    }
    let mean = distances.iter().sum::<f32>() / distances.len() as f32;
    assert!((mean - 30.0).abs() < 1.0, "{mean}");
    assert!(distances.iter().all(|distance| (14.8..45.2).contains(distance)));
}
