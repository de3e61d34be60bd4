//! Checking is a dry run on a few stand-ins.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use enfilade::{Controller, Order, Pawn, Refusal};

use crate::errors::refused;
use crate::scenario;

const PAWN: &str = "[[units]]\nname = 'a'\nplace.point = [0, 0, 0]\ncontroller = 'ai'";
const GUN: &str = "weapons = [{ name = 'gun', movers = ['Dart'] }]";

#[track_caller]
fn accepted(text: &str) {
    scenario(text).check().unwrap();
}

/// Counts the orders that it is given.
struct Counter(Arc<AtomicUsize>);

impl Controller for Counter {
    type State = ();

    fn name(&self) -> &str {
        "counter"
    }

    fn behave(&self, _: &mut Pawn, (): &mut (), _: &Order) -> Result<(), Refusal> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }
}

#[test]
fn its_work_does_not_depend_on_counts_or_ticks() {
    let orders = |count: u32, tick: u32| {
        let orders = Arc::new(AtomicUsize::new(0));
        let text = format!(
            "units = [{{ name = 'a', count = {count}, place.disc.radius = 9, controller = 'counter', orders = ['run'] }}]
            solids = [{{ name = 'rocks', count = {}, shape.sphere.radius = 1, place.disc.radius = 9 }}]
            launchers = [{{ name = 'gun', salvo = {count}, from.group = 'a', at.point = [0, 0, 0] }}]
            commands = [{{ tick = {tick}, spawn = 'a' }}, {{ tick = {tick}, spawn = 'a' }},
                {{ tick = {tick}, launch = 'gun' }}, {{ tick = {tick}, order = {{ group = 'a', to = 'halt' }} }}]",
            count / 8
        );
        scenario(&text).controller(Counter(orders.clone())).check().unwrap();
        orders.load(Ordering::Relaxed)
    };
    // Two spawns of two stand-ins, and a host's controller is not asked about timed orders.
    assert_eq!([orders(0, 0), orders(1, 1), orders(8_000_000, u32::MAX)], [4; 3]);
}

#[test]
fn limits_are_judged_by_the_real_counts() {
    let watch = |count, commands| {
        format!("observers = [{{ group = 'a' }}]\n{PAWN}\ncount = {count}\n{commands}")
    };
    let (spawn, remove) =
        ("[[commands]]\ntick = 1\nspawn = 'a'", "[[commands]]\ntick = 1\nremove = 'a'");
    accepted(&watch(128, [spawn; 2].join("\n")));
    accepted(&watch(256, [spawn, remove, spawn].join("\n")));
    refused(&watch(86, [spawn; 3].join("\n")), "observers is 258");

    let list = |item: fn(u32) -> String| (0..256).map(item).collect::<String>();
    let units = list(|n| format!("{{ name = 'g{n}', place.point = [0, 0, 0] }},"));
    accepted(&format!(
        "units = [{units}]\nobservers = [{}]",
        list(|n| format!("{{ group = 'g{n}' }},"))
    ));

    refused(
        "vines = [{ name = 'ivy', count = 257, place.disc.radius = 9 }]
        platforms = [{ name = 'bugs', path.vines = 'ivy' }]\nobservers = [{ platforms = 'bugs' }]",
        "observers is 257",
    );
    refused(
        &format!(
            "nodes = [{{ name = 'n', place.group = 'a' }}]\n{PAWN}\ncount = 40000\n{spawn}\n{spawn}"
        ),
        "nodes of one name is 80000",
    );
    refused(
        "units = [{ name = 'a', count = 65537, place.disc.radius = 9 }]
        nodes = [{ name = 'n', place.group = 'a' }]",
        "nodes of one name is 65537",
    );
}

#[test]
fn an_order_is_tried_on_each_controller_that_a_group_has() {
    let at_1 = |action| format!("[[commands]]\ntick = 1\n{action}");
    let (spawn, swap) =
        (at_1("spawn = 'a'"), at_1("set_controller = { group = 'a', to = 'player' }"));
    let mixed = format!("{PAWN}\n{spawn}\n{swap}\n{spawn}\n{spawn}\n[[commands]]\ntick = 2");
    accepted(&format!("{mixed}\norder = {{ group = 'a', to = 'run' }}"));
    refused(&format!("{mixed}\norder = {{ group = 'a', to.turn = 9 }}"), "the `ai` controller");
    refused(
        &format!("{mixed}\norder = {{ group = 'a', to.chase.group = 'a' }}"),
        "the `player` controller",
    );
}

#[test]
fn trying_a_trigger_leaves_no_trace() {
    let trigger =
        |name, action| format!("[[triggers]]\nname = '{name}'\nactions = [{{ {action} }}]");
    let (remove, wake) = (trigger("x", "remove = 'a'"), trigger("y", "wake = 'a'"));
    accepted(&format!("{PAWN}\n{remove}\n{wake}\n[[commands]]\ntick = 1\nwake = 'a'"));
    let swap = trigger("x", "set_controller = { group = 'a', to = 'player' }");
    let turn = trigger("y", "order = { group = 'a', to.turn = 9 }");
    refused(&format!("{PAWN}\n{swap}\n{turn}"), "the `ai` controller");
}

#[test]
fn trying_triggers_on_other_groups_copies_the_world_once() {
    static COPIES: AtomicUsize = AtomicUsize::new(0);

    #[derive(Default, serde::Serialize, serde::Deserialize)]
    struct Counted;

    impl Clone for Counted {
        fn clone(&self) -> Self {
            COPIES.fetch_add(1, Ordering::Relaxed);
            Self
        }
    }

    struct Witness;

    impl Controller for Witness {
        type State = Counted;

        fn name(&self) -> &str {
            "witness"
        }
    }

    let copies = |count: usize| {
        let list = |item: fn(usize) -> String| (0..count).map(item).collect::<String>();
        let text = format!(
            "units = [{{ name = 'w', place.point = [0, 0, 0], controller = 'witness' }}, {}]\ntriggers = [{}]",
            list(|n| format!("{{ name = 'g{n}', place.point = [0, 0, 0], controller = 'ai' }},")),
            list(|n| format!(
                "{{ name = 't{n}', actions = [{{ spawn = 'g{n}' }}, {{ wake = 'g{n}' }}, {{ remove = 'g{n}' }}] }},"
            )),
        );
        scenario(&text).controller(Witness).check().unwrap();
        COPIES.swap(0, Ordering::Relaxed)
    };
    let few = copies(2);
    assert!(few > 0);
    assert_eq!(copies(200), few);
}

#[test]
fn commands_can_rely_on_what_triggers_and_vines_may_bring() {
    accepted(&format!(
        "{GUN}\ntriggers = [{{ name = 'x', actions = [{{ set_weapon = {{ group = 'a', to = 'gun' }} }}] }}]
        commands = [{{ tick = 1, spawn = 'a' }}, {{ tick = 2, attack.group = 'a' }}]\n{PAWN}"
    ));
    accepted(&format!(
        "triggers = [{{ name = 'x', actions = [{{ add_trigger = 'y' }}] }},
            {{ name = 'y', on.sight = {{ at.group = 'a', range = 9 }} }}]
        commands = [{{ tick = 1, fire = 'y' }}, {{ tick = 2, spawn = 'a' }}]\n{PAWN}"
    ));
    accepted(
        "vines = [{ name = 'ivy', place.point = [0, 0, 0] }]
        platforms = [{ name = 'bugs', path.vines = 'ivy' }]
        commands = [{ tick = 1, remove_platforms = 'bugs' }, { tick = 2, toggle = 'bugs' },
            { tick = 3, add_vines = 'ivy' }]",
    );
}

#[test]
fn a_clip_for_pawns_that_lost_their_agent_with_their_controller_is_accepted() {
    accepted(&format!(
        "agents = [{{ name = 'man', clips.wave.length = 1 }}]
        commands = [{{ tick = 1, set_controller.group = 'a' }}, {{ tick = 2, set_controller = {{ group = 'a', to = 'ai' }} }},
            {{ tick = 3, play = {{ group = 'a', clip = 'wave' }} }}]\n{PAWN}\nagent = 'man'"
    ));
}

#[test]
fn every_file_that_it_would_read_is_listed_once() {
    let text = "catalogs = ['a.xml', 'sub\\b.toml']
        terrain = { image = { file = 'ground.png', white = 1 }, mask = 'mask.png' }
        scripts = [{ name = 's', file = 's.script' }, { name = 't', file = 's.script' }]
        commands = [{ tick = 1, replace_script = { name = 's', file = 'timed.script' } }]
        triggers = [{ name = 'x', actions = [{ replace_script = { name = 's', file = 'fired.script' } }] }]";
    let mut files = scenario(text).set("catalogs.0", "c.xml").unwrap().files().unwrap();
    files.sort();
    let expected = [
        "c.xml",
        "fired.script",
        "ground.png",
        "mask.png",
        "s.script",
        "sub/b.toml",
        "timed.script",
    ];
    assert_eq!(files, expected.map(std::path::PathBuf::from));
}

#[test]
fn queued_orders_fill_a_queue_only_within_one_tick() {
    const QUEUE: &str = "order = { group = 'a', to.queue.go_to.to.point = [9, 9] }";
    let list = |item: fn(u32) -> String| (0..300).map(item).collect::<String>();
    let spread = list(|n| format!("{{ tick = {}, {QUEUE} }},", 100 * n));
    accepted(&format!("commands = [{spread}]\n{PAWN}"));
    let triggers = list(|n| format!("{{ name = 't{n}', actions = [{{ {QUEUE} }}] }},"));
    accepted(&format!("triggers = [{triggers}]\n{PAWN}"));
    // The pawn is busy with the first, and 256 wait.
    let at_once = format!("[[commands]]\ntick = 5\n{QUEUE}\n").repeat(258);
    refused(&format!("{PAWN}\n{}", at_once.trim_end()), "room in its queue");
}

#[test]
fn a_trigger_that_grounds_a_group_does_not_stop_others_from_flying_it() {
    accepted(&format!(
        "triggers = [{{ name = 'x', actions = [{{ set_speeds = {{ group = 'a', to.fly_speed = 0 }} }}] }}]
        commands = [{{ tick = 1, order = {{ group = 'a', to.fly = 3 }} }}]\n{PAWN}\nbody.fly_speed = 2"
    ));
}

#[test]
fn a_trigger_passes_if_its_actions_could_be_done_between_any_two_commands() {
    let scene = |action: &str, commands: &[&str]| {
        let timed = |(tick, command)| format!("{{ tick = {tick}, {command} }},");
        format!(
            "{GUN}\nagents = [{{ name = 'man', clips.wave.length = 1 }}]
            commands = [{} {{ tick = 9, remove = 'a' }}, {{ tick = 9, remove_trigger = 'y' }}]
            units = [{{ name = 'rock', place.point = [5, 0, 0] }}, {{ name = 'a', place.point = [0, 0, 0], body = {{}} }}]
            triggers = [{{ name = 'x', on.enter.disc.radius = 1, actions = [{{ {action} }}] }}, {{ name = 'y' }}]",
commands.iter().enumerate().map(timed).collect::<String>()
        )
    };
    let (spawn, ai) = ("spawn = 'a'", "set_controller = { group = 'a', to = 'ai' }");
    let cases: [(&str, &[&str]); 7] = [
        ("wake = 'a'", &[spawn, ai]),
        ("wake = 'cause'", &[spawn, ai]),
        ("attack.group = 'a'", &[spawn, "set_weapon = { group = 'a', to = 'gun' }"]),
        (
            "play = { group = 'a', clip = 'wave' }",
            &[spawn, ai, "set_agent = { group = 'a', to = 'man' }"],
        ),
        (
            "order = { group = 'a', to.fly = 3 }",
            &[spawn, ai, "set_speeds = { group = 'a', to.fly_speed = 2 }"],
        ),
        (
            "order = { group = 'cause', to.fly = 3 }",
            &[spawn, ai, "set_speeds = { group = 'a', to.fly_speed = 2 }"],
        ),
        (
            "order = { group = 'a', to.turn = 9 }",
            &[spawn, ai, "set_controller = { group = 'a', to = 'player' }"],
        ),
    ];
    for (action, commands) in cases {
        accepted(&scene(action, commands));
        refused(&scene(action, &commands[..commands.len() - 1]), "at that tick");
    }
    accepted(&scene("fire = 'y'", &["add_trigger = 'y'"]));
    refused(
        &scene("remove_trigger = 'y' }, { fire = 'y'", &["add_trigger = 'y'"]),
        "not on the stage",
    );
}
