//! The determinism contract, tested on every built-in scene and every benchmark's workload.
//!
//! These are unit tests because they reach behind the API, to shuffle pools, drop scratch and
//! change the floating-point mode.

mod host;
#[path = "../benches/missiles/workloads.rs"]
mod workloads;

use crate::lanes::Backend;
use crate::{
    Damage, Event, EventMask, Packet, RunSettings, Scenario, Simd, Simulation, StageEvent,
    StateHash, UnitEvent,
};

const TICKS: u64 = 48;

fn scaled(name: &'static str, scale: f64) -> (&'static str, Scenario) {
    (name, Scenario::builtin(name).unwrap().scale(scale).unwrap())
}

/// A scene of each built-in kind, scaled to this share of its size.
fn built_in(scale: f64) -> impl Iterator<Item = (&'static str, Scenario)> {
    Scenario::builtin_names().map(move |name| scaled(name, scale))
}

/// Everything that can happen to bodies, on each model of ice.
fn thaws() -> [(&'static str, Scenario); 2] {
    let thaw = Scenario::parse("thaw", include_str!("../fixtures/scenes/thaw.toml")).unwrap();
    [("thaw", thaw.clone()), ("classic thaw", thaw.set("ice.classic", "{}").unwrap())]
}

/// Everything that a scenario can do to the scenery.
fn pageant() -> Scenario {
    Scenario::parse("pageant", include_str!("../fixtures/scenes/pageant.toml")).unwrap()
}

/// Every feature of combat.
fn skirmish() -> Scenario {
    Scenario::parse("skirmish", include_str!("../fixtures/scenes/skirmish.toml")).unwrap()
}

/// Just enough platforms and triggers to wake seven threads.
fn thronged_scenery() -> Scenario {
    let sensor = |index| {
        let x = index % 40 - 20;
        format!(
            "[[triggers]]\nname = '{index}'\non.enter.disc = {{ centre = [{x}, 0], radius = 2 }}\n"
        )
    };
    let text = "version = 1
        ticks = 6
        [[platforms]]
        name = 'shuttles'
        kind = 'freezing'
        count = 57401
        place.grid.size = [900, 900]
        path.points = [[0, 0, 0], [1, 0, 1], [2, 0, 0]]
        start = 'random'
        [[units]]
        name = 'balls'
        count = 29
        place.disc.radius = 5
        drift = 20\n";
    Scenario::parse("throng", &(0..1801).map(sensor).fold(text.to_owned(), |all, one| all + &one))
        .unwrap()
}

/// Small scenes, in which no count fills a whole number of vectors.
fn small_scenes() -> Vec<(&'static str, Scenario)> {
    let few_targets = |scenario: Scenario| scenario.set("units.targets.count", "29").unwrap();
    let workloads = workloads::workloads(203).unwrap().into_iter();
    let workloads = workloads.map(|(name, stress)| (name, few_targets(stress.scenario().unwrap())));
    let upheaval =
        Scenario::parse("upheaval", include_str!("../fixtures/scenes/upheaval.toml")).unwrap();
    let ambush = Scenario::parse("ambush", include_str!("../fixtures/scenes/ambush.toml")).unwrap();
    let fixtures = [("upheaval", upheaval), ("ambush", ambush), ("pageant", pageant())]
        .into_iter()
        .chain([("skirmish", skirmish())])
        .chain(thaws());
    workloads.chain(built_in(0.0173)).chain(fixtures).collect()
}

fn start(scenario: &Scenario, settings: RunSettings) -> Simulation {
    scenario.start(&settings.event_mask(EventMask::ALL)).unwrap()
}

fn reference() -> RunSettings {
    RunSettings::new().simd(Simd::Scalar).threads(1)
}

/// All that a host can see of a tick.
#[derive(PartialEq)]
struct Outcome {
    events: Vec<Event>,
    unit_events: Vec<UnitEvent>,
    stage_events: Vec<StageEvent>,
    damage: Vec<Damage>,
    packets: Vec<Packet>,
    hash: StateHash,
}

fn step(simulation: &mut Simulation) -> Outcome {
    let (events, world) = (simulation.step().unwrap().to_vec(), simulation.world());
    let (unit_events, packets) = (world.unit_events().to_vec(), world.packets().to_vec());
    let (stage_events, damage) = (simulation.stage_events().to_vec(), world.damage().to_vec());
    Outcome { events, unit_events, stage_events, damage, packets, hash: world.state_hash() }
}

/// Steps a plain run beside others that `meddle` may disturb before each tick.
fn assert_same(
    name: &str,
    scenario: &Scenario,
    others: &[RunSettings],
    meddle: impl Fn(&mut Simulation),
) {
    let (mut expected, mut stage_events) = (start(scenario, reference()), 0);
    let mut runs: Vec<_> = others.iter().map(|other| start(scenario, other.clone())).collect();
    for tick in 0..expected.last_tick().min(TICKS) {
        let expected = step(&mut expected);
        stage_events += expected.stage_events.len() as u64;
        for (run, settings) in runs.iter_mut().zip(others) {
            meddle(run);
            assert!(step(run) == expected, "{name} differs in tick {tick} with {settings:?}");
        }
    }
    let stats = expected.world().stats();
    let work = stats.missile_steps + stats.contacts + stats.decisions + stage_events;
    assert!(work > 0, "{name} did nothing");
}

#[test]
fn the_thaws_have_all_that_they_are_there_to_test() {
    for (name, scenario) in thaws() {
        let mut run = start(&scenario, reference());
        let (mut seen, mut asleep_before) = (std::collections::BTreeSet::new(), None);
        for _ in 0..TICKS {
            let Outcome { events, unit_events, packets, .. } = step(&mut run);
            seen.extend(events.iter().map(|event| event.kind.name()));
            seen.extend(packets.first().map(|_| "packet"));
            seen.extend(unit_events.iter().map(|event| match event.kind {
                crate::UnitEventKind::Footing { to, .. } => to.name(),
                kind => kind.name(),
            }));
            let sleepers = run.group("sleepers").unwrap().iter();
            let asleep = sleepers.filter(|&&unit| run.world().unit(unit).unwrap().asleep).count();
            // After this tick the water rises, which wakes them all.
            if run.tick() <= 14 && asleep_before.is_some_and(|before| asleep < before) {
                seen.insert("struck awake");
            }
            asleep_before = Some(asleep);
        }
        let expected = ["launched", "packet", "waypoint", "lost_target"];
        // Nothing sleeps on classic ice.
        assert!(seen.contains("struck awake") || name == "classic thaw");
        let footings = ["ground", "ice", "slipping", "swimming", "airborne", "flying"];
        assert!(
            expected.iter().chain(&footings).all(|what| seen.contains(what)),
            "{name}: {seen:?}"
        );
    }
}

#[test]
fn the_pageant_has_all_that_it_is_there_to_test() {
    let (mut run, mut seen) = (start(&pageant(), reference()), std::collections::BTreeSet::new());
    for _ in 0..TICKS {
        let names = step(&mut run).stage_events.into_iter().filter_map(|event| match event {
            StageEvent::Platform(event) => run.platform_name(event.platform),
            StageEvent::Vine(event) => run.vine_name(event.vine),
            StageEvent::Trigger(event) => run.trigger_name(event.trigger),
        });
        seen.extend(names.map(str::to_owned));
    }
    let expected = "beads clock crane eye in ivy lever lifts out relay";
    assert_eq!(Vec::from_iter(seen).join(" "), expected);
}

#[test]
fn the_skirmish_has_all_that_it_is_there_to_test() {
    use crate::{Struck, Target};

    let (mut run, mut seen) = (start(&skirmish(), reference()), std::collections::BTreeSet::new());
    let (mut first_targets, mut units) = (std::collections::BTreeMap::new(), Vec::new());
    let first_reds = run.group("reds").unwrap().to_vec();
    for _ in 0..TICKS {
        let Outcome { events, unit_events, damage, .. } = step(&mut run);
        for event in events {
            seen.insert(event.kind.name());
            seen.extend(event.struck.map(Struck::name));
            match (*first_targets.entry(event.missile).or_insert(event.target), event.target) {
                (Target::Point(_), Target::Unit(_)) => seen.extend(["redirected"]),
                (Target::Unit(old), Target::Unit(new)) if old != new => {
                    seen.extend((event.launcher != Some(new)).then_some("retargeted"));
                }
                (Target::Missile(_), _) => seen.extend(event.launcher.map(|_| "point_defence")),
                _ => {}
            }
        }
        seen.extend(unit_events.iter().map(|event| event.kind.name()));
        seen.extend(damage.iter().filter(|blow| !blow.direct).map(|_| "splash"));
        seen.extend(damage.iter().filter(|blow| blow.push.length() > 0.0).map(|_| "push"));
        run.world().read_units(&mut units);
        seen.extend(units.iter().filter(|unit| unit.carried).map(|_| "carried"));
        let is_reinforced = run.group("reds").unwrap().iter().any(|red| !first_reds.contains(red));
        seen.extend(is_reinforced.then_some("wave"));
    }
    let expected = "carried died docked hit intercepted pierced platform point_defence push \
                    redirected removed retargeted solid splash terrain turned_back unit wave";
    let missing: Vec<_> = expected.split(' ').filter(|what| !seen.contains(what)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn every_back_end_gives_the_same_bits_at_any_thread_count() {
    let available =
        [Simd::Portable, Simd::Avx2, Simd::Avx512].into_iter().filter(|simd| simd.is_available());
    let back_ends = available.map(|simd| reference().simd(simd));
    let back_ends: Vec<_> =
        back_ends.chain([2, 7].map(|threads| RunSettings::new().threads(threads))).collect();
    for (name, scenario) in small_scenes() {
        assert_same(name, &scenario, &back_ends, |_| {});
    }
    for missiles in [1, 7, 9, 17] {
        assert_same("a few", &crate::Stress::new(missiles).scenario().unwrap(), &back_ends, |_| {});
    }
}

#[test]
fn sixteen_lanes_give_the_same_bits_on_any_machine() {
    for (name, scenario) in small_scenes() {
        let widen = |run: &mut Simulation| run.world_mut().set_backend(Backend::Portable16);
        assert_same(name, &scenario, &[reference()], widen);
    }
}

#[test]
fn a_headless_world_has_the_same_events_and_hashes() {
    for (name, scenario) in small_scenes() {
        assert_same(name, &scenario, &[RunSettings::new().headless(true)], |_| {});
    }
}

#[test]
fn scenes_that_wake_seven_threads_give_the_same_bits() {
    // One for each system: missiles, bodies with their controllers, the stage, and combat.
    let [(_, thaw), _] = thaws();
    let thaw = thaw.scale(126.0).unwrap().set("ticks", "42").unwrap();
    let storm = scaled("missile-storm", 0.6001).1.set("ticks", "16").unwrap();
    let battle = scaled("battle", 0.7501).1.set("ticks", "64").unwrap();
    for (name, scenario) in
        [("storm", storm), ("thaw", thaw), ("throng", thronged_scenery()), ("battle", battle)]
    {
        let [mut expected, mut others @ ..] =
            [1, 2, 7].map(|threads| start(&scenario, RunSettings::new().threads(threads)));
        for tick in 0..expected.last_tick() {
            let expected = step(&mut expected);
            for run in &mut others {
                assert!(step(run) == expected, "{name} differs in tick {tick}");
            }
        }
    }
}

#[test]
fn the_order_of_the_pools_never_shows() {
    for (name, scenario) in small_scenes().into_iter().chain([scaled("missile-storm", 0.1)]) {
        assert_same(name, &scenario, &[RunSettings::new()], |run| {
            let seed = run.tick();
            run.world_mut().shuffle_pools(seed);
        });
    }
}

#[test]
fn rolling_back_on_every_tick_with_no_scratch_repeats_exactly() {
    const ROLLBACK: usize = 3;
    for (name, scenario) in small_scenes() {
        assert_same(name, &scenario, &[RunSettings::new()], |run| {
            let checkpoint = run.checkpoint();
            let first = [(); ROLLBACK].map(|()| step(run));
            run.restore(&checkpoint);
            run.world_mut().drop_scratch();
            assert!([(); ROLLBACK].map(|()| step(run)) == first, "{name} did not repeat");
            run.restore(&checkpoint);
        });
    }
}

fn reloaded(run: &Simulation) -> Simulation {
    let builder = crate::World::builder().event_mask(EventMask::ALL);
    Simulation::load(&run.save().unwrap(), builder).unwrap()
}

#[test]
fn a_run_that_is_saved_and_loaded_again_and_again_goes_on_the_same() {
    for (name, scenario) in small_scenes() {
        // Every tick would take long, so each scene starts its threes at another.
        assert_same(name, &scenario, &[RunSettings::new()], |run| {
            if (run.tick() as usize + name.len()).is_multiple_of(3) {
                *run = reloaded(run);
            }
        });
    }
}

#[test]
fn a_loaded_run_and_a_replay_do_not_drift_in_hundreds_of_ticks() {
    let fixtures = [("pageant", pageant())].into_iter().chain(thaws());
    for (name, scenario) in built_in(0.0173).chain(fixtures) {
        let mut expected = start(&scenario, RunSettings::new());
        expected.world_mut().start_recording(16);
        let mut runs = Vec::new();
        for tick in 0..320 {
            runs.extend([13, 90].contains(&tick).then(|| reloaded(&expected)));
            let expected = step(&mut expected);
            assert!(
                runs.iter_mut().all(|run| step(run) == expected),
                "{name} differs in tick {tick}"
            );
        }
        let save = expected.save().unwrap();
        assert!(runs.iter().all(|run| run.save().unwrap() == save), "{name}");
        let mut playback = expected.replay().unwrap().play(crate::World::builder()).unwrap();
        assert_eq!(playback.seek(320), Ok(()), "{name}");
    }
}

#[test]
fn a_save_shows_neither_threads_nor_back_end_nor_the_order_of_pools() {
    for (name, scenario) in small_scenes() {
        let [first, second] =
            [(reference(), 1), (RunSettings::new().threads(2), 2)].map(|(settings, seed)| {
                let mut run = start(&scenario, settings);
                (0..20).for_each(|_| _ = run.step().unwrap());
                run.world_mut().shuffle_pools(seed);
                run.save().unwrap()
            });
        assert!(first == second, "{name}: {:?}", crate::diff(&first, &second));
    }
}

#[test]
fn reading_the_world_and_masking_events_change_nothing() {
    for (name, scenario) in small_scenes() {
        let mut plain = start(&scenario, reference());
        let mut watched =
            scenario.start(&reference().event_mask(EventMask::NONE).timing(true)).unwrap();
        for _ in 0..TICKS {
            watched.world().read_missile_poses(0.3, &mut Vec::new());
            watched.world().read_missiles(&mut Vec::new());
            watched.world().read_unit_poses(0.3, &mut Vec::new());
            watched.world().units_within(crate::Vec2::ZERO, 9.0, &mut Vec::new()).unwrap();
            watched.world().read_platform_poses(0.3, &mut Vec::new());
            watched.world().read_animations(&mut Vec::new());
            let unreported = Outcome {
                events: vec![],
                unit_events: vec![],
                stage_events: vec![],
                damage: vec![],
                ..step(&mut plain)
            };
            assert!(step(&mut watched) == unreported, "{name}");
        }
    }
}

/// These only guard against drift between machines and versions. What is right is tested elsewhere,
/// and a commit that changes one says why. After a release it also raises `RULES_VERSION`.
#[test]
fn hashes_have_not_drifted() {
    let golden = [
        ("missile-storm", "00dd3054bedf666f"),
        ("upheaval", "afd5c637ac9b541a"),
        ("ice-rink", "2f416037ce151b19"),
        ("crowd", "5cae96fac2ab9c4f"),
        ("crossroads", "092174271c31efba"),
        ("platforms", "1e7d6b299c67bb1b"),
        ("patrol", "4894bf073a884f51"),
        ("battle", "6d7b30414bd5378a"),
        ("skirmish", "2add42bd9bdc2885"),
        ("vines", "1d22322aa410f554"),
    ];
    let scenes = small_scenes();
    let found = golden.map(|(name, _)| {
        let (_, scenario) = scenes.iter().find(|(scene, _)| *scene == name).unwrap();
        let mut run = start(scenario, RunSettings::new());
        (0..200).for_each(|_| _ = run.step().unwrap());
        (name, run.world().state_hash().to_string())
    });
    assert_eq!(found, golden.map(|(name, hash)| (name, hash.to_owned())));
}
