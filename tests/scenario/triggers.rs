//! How a scenario's triggers use the world's.

use enfilade::{Action, EventMask, RunSettings, Simulation, World};

use crate::{assert_near, events, launches, positions, scenario, start};

const GUN: &str = "launchers = [{ name = 'gun', from.point = [0, 90, 0], at.point = [0, 0, 0] }]";
const THREE: &str = "units = [{ name = 'three', count = 3, place.point = [0, 0, 0] }]";

#[test]
fn the_world_s_trigger_has_an_action_for_each_that_is_written() {
    let run = start(&scenario(&format!(
        "{GUN}\ntriggers = [{{ name = 'a', actions = [{{ launch = 'gun' }}, {{ signal = 'x' }}, {{ fire = 'a' }}] }}]"
    )));
    let (_, trigger) = run.world().triggers().next().unwrap();
    assert_eq!(
        trigger.actions,
        [Action::Signal("x".into()), Action::Fire("a".into()), Action::Defer(0)]
    );
}

#[test]
fn actions_follow_the_cascade_in_the_order_of_the_firings_whatever_the_mask() {
    let scenario = scenario(&format!(
        "{THREE}\n[[triggers]]\nname = 'outer'\non.after = 0
        actions = [{{ fire = 'inner' }}, {{ move = {{ group = 'three', to.point = [1, 0, 0] }} }}]
        [[triggers]]\nname = 'inner'
        actions = [{{ move = {{ group = 'three', to.point = [2, 0, 0] }} }}]"
    ));
    let mut run = scenario.start(&RunSettings::new().event_mask(EventMask::NONE)).unwrap();
    events(&mut run, 1);
    assert_near(&positions(&run, "three"), &[[2.0, 0.0, 0.0]; 3]);
}

#[test]
fn a_removed_trigger_finishes_the_tick_and_a_restarted_one_only_its_firing() {
    let shots = |action| {
        let mut run = start(&scenario(&format!(
            "{GUN}\n{THREE}\ncommands = [{{ tick = 0, add_trigger = 'plate' }}]
            [[triggers]]\nname = 'plate'\non.enter.disc.radius = 1
            actions = [{{ {action} = 'plate' }}, {{ launch_at_cause = 'gun' }}]"
        )));
        launches(&mut run, 2).len()
    };
    assert_eq!([shots("remove_trigger"), shots("add_trigger")], [3, 1]);
}

#[test]
fn a_save_holds_nothing_of_what_has_come_and_gone() {
    let text = "ticks = 9
        units = [{ name = 'many', count = 50, place.disc.radius = 9, body.packet_interval = 1, controller = 'ai' },
            { name = 'ghosts', mirror.group = 'many' }]
        commands = [{ tick = 0, remove = 'many' }, { tick = 0, remove = 'ghosts' }]";
    let state = |count| {
        let mut run = start(&scenario(text).set("units.many.count", count).unwrap());
        events(&mut run, 1);
        let save = run.save().unwrap();
        assert!(Simulation::load(&save, World::builder()).is_ok());
        #[derive(serde::Deserialize)]
        struct Mirrors {
            relays: Vec<serde_json::Value>,
        }
        World::builder().load_with::<Mirrors>(&save).unwrap().attachment.unwrap().relays
    };
    assert_eq!(state("50"), state("0"));
}
