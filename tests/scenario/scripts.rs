//! Scripts, their nodes, and agents.

use std::fs;

use enfilade::{Error, Scenario};

use crate::errors::refused;
use crate::{assert_near, events, positions, scenario, start, units};

const GUARD: &str = "terrain.flat.size = 20
    nodes = [{ name = 'post', place.points = [[1, 0, 0], [9, 0, 0]] }]
    units = [{ name = 'guard', place.point = [0, 0, 0], script = 's', agent = 'man' }]
    agents = [{ name = 'man', clips.wave.length = 9, inputs.glad = { clip = 'wave', channel = 3 } }]";

fn guard(script: &str, commands: &str) -> String {
    format!("{GUARD}\nscripts = [{{ name = 's', text = {script} }}]\ncommands = [{commands}]")
}

#[test]
fn a_script_goes_to_the_nearest_node_and_can_be_replaced() {
    let commands = "{ tick = 32, set_nodes = { name = 'post', place.point = [0, 2, 0] } },
        { tick = 32, replace_script = { name = 's', text = 'gotoactor post run' } }";
    let mut run = start(&scenario(&guard("'gotoactor post'", commands)));
    events(&mut run, 32);
    assert_near(&positions(&run, "guard"), &[[1.0, 0.0, 0.0]]);
    events(&mut run, 32);
    assert_near(&positions(&run, "guard"), &[[0.0, 2.0, 0.0]]);
}

#[test]
fn commands_play_clips_set_inputs_and_reload_agents() {
    let commands = "{ tick = 0, play = { group = 'guard', clip = 'wave', channel = 2, alpha = 0.5 } },
        { tick = 0, set_input = { group = 'guard', input = 'glad', to = true } },
        { tick = 4, reload_agent = { name = 'man', clips.bow.length = 1 } },
        { tick = 4, play = { group = 'guard', clip = 'bow' } }, { tick = 8, set_agent.group = 'guard' }";
    let mut run = start(&scenario(&guard("'end'", commands)));
    let pawn = units(&run, "guard")[0].id;
    let alphas = [(); 3].map(|()| {
        events(&mut run, 4);
        run.world().animation(pawn).map(|now| {
            [1, 2, 3, 4].map(|channel| now.channel(channel)).map(|on| on.map_or(0.0, |on| on.alpha))
        })
    });
    assert_eq!(alphas, [Some([0.0, 0.5, 1.0, 0.0]), Some([1.0, 0.0, 0.0, 0.0]), None]);
}

#[test]
fn a_script_can_name_a_trigger_that_comes_later() {
    let text = guard(r#""sleep 0.25\ntrigger bell""#, "{ tick = 2, add_trigger = 'bell' }");
    let mut run = start(&scenario(&format!("{text}\ntriggers = [{{ name = 'bell' }}]")));
    assert!(run.world().trigger("bell").is_err());
    let firings = (0..16).map(|_| run.step().map(drop).map(|()| run.stage_events().len()).unwrap());
    assert_eq!(firings.sum::<usize>(), 1);
}

#[test]
fn a_fault_in_any_kind_of_string_is_shown_where_it_is_written() {
    for (script, line, message) in [
        ("'''\nsleep 1\n\ngotoactor psot\n'''", 9, "did you mean `post`?"),
        ("\"\"\"sleep \\\n  1 # \\u00e9 \\\"\nplayanim psot\"\"\"", 8, "clip `psot`"),
        (r#""sleep 1\r\nbehave psot""#, 6, "behave command `psot`"),
        ("'attack psot'", 6, "mover `psot`"),
        ("'trigger psot'", 6, "trigger `psot`"),
        ("'gotolabel psot'", 6, "label `psot`"),
    ] {
        let Err(Error::File { diagnostics, .. }) = scenario(&guard(script, "")).check() else {
            panic!("accepted {script}");
        };
        let found = &diagnostics[0];
        assert_eq!((found.line, &found.excerpt[found.highlight.clone()]), (Some(line), "psot"));
        assert!(found.file == "scene.toml" && found.message.contains(message), "{found}");
    }
}

#[test]
fn a_file_is_relative_to_the_scenario_and_has_its_own_lines() {
    let folder = tempfile::tempdir().unwrap();
    let [scene, script] = ["scene.toml", "s.script"].map(|name| folder.path().join(name));
    let text = format!("version = 1\n{GUARD}\nscripts = [{{ name = 's', file = 's.script' }}]");
    fs::write(&scene, text).unwrap();
    fs::write(&script, "sleep 1\r\nplayanim wav").unwrap();
    let error = Scenario::load(&scene).unwrap().check().unwrap_err().to_string();
    assert!(error.starts_with(&format!("{}:2:10:", script.display())), "{error}");
}

#[test]
fn dead_commands_and_events_that_nothing_signals_are_warnings() {
    let text = guard("'''\nontrigger alarm gotolabel A\n:A\nend\nsleep 1'''", "");
    let lines = |text: &str| {
        Vec::from_iter(
            scenario(text).check().unwrap().warnings().iter().map(|one| one.line.unwrap()),
        )
    };
    assert_eq!(lines(&text), [10, 7]);
    assert_eq!(lines(&format!("{text}\ntriggers = [{{ name = 'alarm' }}]")), [10]);
}

#[test]
fn commands_are_judged_by_the_script_and_the_agent_of_their_tick() {
    let command = |action, expected| {
        refused(&guard("'end'", &format!("{{ tick = 1, {action} }}")), expected);
    };
    command("play = { group = 'guard', clip = 'wav' }", "did you mean `wave`?");
    command("play = { group = 'guard', clip = 'wave', channel = 5 }", "from 1 to 4");
    command("set_input = { group = 'guard', input = 'glee', to = true }", "input `glee`");
    command("replace_script = { name = 's', text = 'playanim wav' }", "did you mean `wave`?");
    command("replace_script.name = 's'", "exactly one of `text` and `file`");
    command("order = { group = 'guard', to.script = 't' }", "there is no script `t`");
    command("reload_agent.name = 'men'", "did you mean `man`?");
    let taken = "{ tick = 1, set_agent.group = 'guard' }, { tick = 2, play = { group = 'guard', clip = 'wave' } }";
    refused(&guard("'end'", taken), "has no agent at that tick");
}
