//! Actions for the unit that set a trigger off, and the cases of sensors and timers.

use enfilade::{Scenario, Simulation, StageEvent, Target, Vec3, World};

use crate::{assert_near, events, positions, scenario, start, units};

const RATES: [&str; 4] = ["20", "32", "144", "33.333333"];

fn case(name: &str) -> Scenario {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/cases/motion");
    Scenario::load(format!("{folder}/{name}.toml")).unwrap()
}

fn firings(scenario: &Scenario, rate: &str, seconds: f64) -> usize {
    let mut run = start(&scenario.clone().set("tick_rate", rate).unwrap());
    let tick = |_| {
        run.step().unwrap();
        run.stage_events().iter().filter(|event| matches!(event, StageEvent::Trigger(_))).count()
    };
    (0..(seconds * rate.parse::<f64>().unwrap()).ceil() as u32).map(tick).sum()
}

#[test]
fn every_puck_trips_the_wire() {
    assert_eq!(RATES.map(|rate| firings(&case("tripwire"), rate, 1.0)), [40; 4]);
}

#[test]
fn a_tenth_of_a_second_comes_1000_times_in_100() {
    assert_eq!(RATES.map(|rate| firings(&case("every_drift"), rate, 100.0)), [1000; 4]);
}

#[test]
fn a_timer_that_adds_itself_does_not_drift() {
    let chain = scenario(
        "commands = [{ tick = 0, add_trigger = 'again' }]
        triggers = [{ name = 'again', on.after = 0.11, actions = [{ add_trigger = 'again' }] }]",
    );
    assert_eq!(RATES.map(|rate| firings(&chain, rate, 100.0)), [909; 4]);
}

/// Of three heroes that walk east, only the last comes to the lava.
fn lava(actions: &str) -> Scenario {
    scenario(&format!(
        "weapons = [{{ name = 'bow', movers = ['Dart'], range = 99 }}]
        nodes = [{{ name = 'alarm', place.point = [-9, 20, 0] }}]
        scripts = [{{ name = 'scout', text = \":A\\nsleep 0\\nif near alarm 1 gotolabel A\\ngotoactor alarm\" }}]
        platforms = [{{ name = 'rafts', path.points = [[50, 0, 1], [60, 0, 1]] }}]
        launchers = [{{ name = 'gun', from.point = [0, 900, 0], at.point = [0, 0, 0] }}]
        [[units]]\nname = 'guards'\nplace.point = [0, 30, 0]\ncontroller = 'ai'\nweapon = 'bow'
        [[units]]\nname = 'heroes'\ncount = 3\nplace.line = {{ from = [0, -4, 0], to = [0, 4, 0] }}
        controller = 'ai'\nbody.walk_speed = 4\norders = [{{ pattern.moves = [[99, 0]] }}]\ntag = 1
        [[units]]\nname = 'scouts'\nplace.point = [-9, 20, 0]\nscript = 'scout'
        [[triggers]]\nname = 'lava'\non.enter.disc = {{ centre = [3.95, 4], radius = 0.01 }}
        only_tag = 1\nactions = [{actions}]"
    ))
}

fn after_a_second(actions: &str) -> Simulation {
    let mut run = start(&lava(actions));
    events(&mut run, 32);
    run
}

#[test]
fn one_hero_goes_back_to_its_own_start() {
    for (to, spot) in [
        ("point = [-9, 0, 0]", [-9.0, 0.0, 0.0]),
        ("line = { from = [0, -4, 0], to = [0, 4, 0] }", [0.0, 4.0, 0.0]),
        ("platforms = 'rafts'", [50.0, 0.0, 1.0]),
    ] {
        let run = after_a_second(&format!("{{ move = {{ group = 'cause', to.{to} }} }}"));
        assert_near(&positions(&run, "heroes"), &[[4.0, -4.0, 0.0], [4.0, 0.0, 0.0], spot]);
    }
}

#[test]
fn a_cause_that_is_removed_leaves_its_group_and_takes_no_more_actions() {
    let run = after_a_second("{ remove = 'cause' }, { set_health = { group = 'cause', to = 1 } }");
    assert_near(&positions(&run, "heroes"), &[[4.0, -4.0, 0.0], [4.0, 0.0, 0.0]]);
    assert_eq!(Vec::from_iter(run.fallen().map(|(group, _)| group)), ["heroes"]);
}

#[test]
fn commands_for_a_group_apply_to_the_cause_alone() {
    let mut run = after_a_second(
        "{ order = { group = 'cause', to = 'halt' } }, { set_team = { group = 'cause', to = 2 } },
        { set_weapon = { group = 'cause', to = 'bow' } }, { attack = { group = 'cause', target = 'guards' } }",
    );
    events(&mut run, 32);
    assert_near(&positions(&run, "heroes"), &[[8.0, -4.0, 0.0], [8.0, 0.0, 0.0], [4.0, 4.0, 0.0]]);
    let found = Vec::from_iter(units(&run, "heroes").iter().map(|hero| (hero.team, hero.target)));
    assert_eq!(found, [(None, None), (None, None), (Some(2), Some(units(&run, "guards")[0].id))]);
}

#[test]
fn the_cause_can_be_what_an_action_is_about() {
    let mut run = start(&lava(
        "{ order = { group = 'guards', to.chase.group = 'cause' } },
        { attack = { group = 'guards', target = 'cause' } },
        { retarget = { launcher = 'gun', at.group = 'cause' } },
        { set_nodes = { name = 'alarm', place.group = 'cause' } },
        { set_observers = [{ group = 'cause' }] }",
    ));
    let shell = events(&mut run, 32)[0].1.missile;
    let mut run = Simulation::load(&run.save().unwrap(), World::builder()).unwrap();
    let hero = units(&run, "heroes")[2].id;
    assert_eq!(run.world().observers(), [Target::Unit(hero)]);
    assert_eq!(run.world().missile(shell).unwrap().target, Target::Unit(hero));
    assert_eq!(units(&run, "scouts")[0].position.y, 20.0);
    events(&mut run, 16);
    assert!(units(&run, "scouts")[0].position.y < 19.9);
    let guard = units(&run, "guards")[0];
    assert!(guard.target == Some(hero) && guard.position.distance(30.0 * Vec3::Y) > 0.5);
}

#[test]
fn a_cause_that_cannot_take_an_action_is_passed_over() {
    let mut run = start(&scenario(
        "units = [{ name = 'ball', place.point = [0, 0, 0] },
            { name = 'player', place.point = [1, 0, 0], controller = 'player' },
            { name = 'bot', place.point = [2, 0, 0], controller = 'ai' }]
        [[triggers]]\nname = 'pad'\non.enter.disc.radius = 9
        actions = [{ order = { group = 'cause', to.go_to.to.point = [2, 1] } }]",
    ));
    events(&mut run, 64);
    assert_near(&positions(&run, "player"), &[[1.0, 0.0, 0.0]]);
    assert_near(&positions(&run, "bot"), &[[2.0, 1.0, 0.0]]);
}

#[test]
fn a_group_that_is_called_cause_keeps_its_name() {
    let mut run = start(&scenario(
        "units = [{ name = 'cause', count = 2, place.point = [0, 0, 0] }]
        triggers = [{ name = 'end', on.after = 0, actions = [{ remove = 'cause' }] }]",
    ));
    events(&mut run, 1);
    assert_eq!(run.world().unit_count(), 0);
}

#[test]
fn a_cause_is_refused_where_there_is_none_or_none_would_suit() {
    let refusal = |scenario: Scenario| scenario.start(&Default::default()).unwrap_err().to_string();
    for text in [
        "commands = [{ tick = 0, remove = 'cause' }]",
        "triggers = [{ name = 'a', on.every = 1, actions = [{ wake = 'cause' }] }]",
        "observers = [{ group = 'cause' }]",
    ] {
        assert!(refusal(scenario(text)).contains("there is no `cause` here"), "{text}");
    }
    for (action, problem) in [
        ("{ attack.group = 'cause' }", "has no weapon"),
        ("{ order = { group = 'cause', to.turn = 90 } }", "turn"),
        ("{ spawn = 'cause' }", "there is no group"),
    ] {
        let refusal = refusal(lava(action));
        assert!(refusal.contains(problem), "{refusal}");
    }
}
