//! When scripts run, what they cost, and how they are replaced.

use crate::support::*;
use UnitEventKind::{Refused, ScriptEnded, ScriptLooped, Used, Waypoint};

#[test]
fn sleeps_are_exact_in_every_tier_and_add_up() {
    for tier in 0..5 {
        let mut world = world();
        observe_from_tier(&mut world, tier);
        let pawn = perform(&mut world, ":Top\nsleep 0.3\nbehave use\ngotolabel Top");
        let expected = (1..=100).map(|lap| ((f64::from(lap) * 9.6).round() as u64 + 1, Used));
        assert_eq!(world.watch(pawn, 961), expected.collect::<Vec<_>>());
        assert_eq!(world.status(pawn).tier, tier);
    }
}

#[test]
fn a_script_that_waits_or_has_ended_makes_no_decisions() {
    for text in ["sleep 10", "playanim long\nfinishanim", "ontrigger Bell gotolabel Up\nend\n:Up"] {
        let mut world = world();
        let unheard = world.add_trigger(manual("Gong")).unwrap();
        world.add_agent(Agent::new("slow").clip("long", Clip::new(10.0))).unwrap();
        load(&mut world, text);
        let pawns: Vec<_> =
            (0..50).map(|index| actor(&mut world, index as f32 * 2.0, 0.0)).collect();
        world.set_agents(&pawns, Some("slow")).unwrap();
        world.fire(unheard, None).unwrap();
        world.run(10 * SECOND);
        assert_eq!((world.stats().decisions, world.stats().asleep), (50, 50), "{text}");
        world.run(SECOND);
        assert_eq!(world.stats().decisions, if text.ends_with("Up") { 50 } else { 100 });
    }
}

#[test]
fn a_missile_wakes_a_sleeping_script_without_cutting_its_sleep_short() {
    let mut world = world();
    let pawn = perform(&mut world, "sleep 2");
    world.launch(rocket(&world, 8.0 * Vec3::X, pawn)).unwrap();
    assert_eq!(world.watch(pawn, 3 * SECOND), [(65, ScriptEnded)]);
    assert_eq!(world.stats().decisions, 3);
}

#[test]
fn a_loop_that_never_waits_is_cut_and_reported_and_a_signal_gets_it_out() {
    let mut world = world();
    let pawn = perform(&mut world, "ontrigger Stop gotolabel Out\n:Spin\ngotolabel Spin\n:Out");
    let events = kinds(world.watch(pawn, SECOND));
    assert!(events.len() >= 16 && events.iter().all(|&kind| kind == ScriptLooped(3)), "{events:?}");
    world.tell(pawn, Order::signal("Stop"));
    assert_eq!(kinds(world.watch(pawn, SECOND)), [ScriptEnded]);
}

#[test]
fn a_replacement_takes_over_sleepers_and_walkers_at_their_label() {
    for (tier, wait) in
        [(0, "sleep 99"), (4, "sleep 99"), (0, "gotoactor Far"), (4, "gotoactor Far")]
    {
        let mut world = world();
        observe_from_tier(&mut world, tier);
        set_node(&mut world, "Far", 99.0 * Vec3::X);
        set_node(&mut world, "Home", Vec3::ZERO);
        let text = format!("sleep 0\n:Work\n{wait}");
        let pawn = perform(&mut world, &text);
        world.run(SECOND);
        load(&mut world, &format!("{text} # The same."));
        assert_eq!(world.watch(pawn, SECOND), []);
        load(&mut world, "behave dance\n:Work\nbehave use\ngotoactor Home");
        let events = world.watch(pawn, 4 * SECOND);
        assert_eq!(events[0], (65, Used), "{tier} {wait}");
        assert_eq!(kinds(events), [Used, Waypoint(0), ScriptEnded]);
        load(&mut world, "behave dance\nsleep 9\n:Play");
        assert_eq!(kinds(world.watch(pawn, 2)), [Refused]);
    }
}

#[test]
fn what_a_script_names_and_the_world_lacks_is_refused_by_line() {
    let mut world = world();
    set_node(&mut world, "Gate", Vec3::X);
    let before = world.state_hash();
    let cases = [
        ("sleep 1\n\ngotoactor Gale", 3, "did you mean `Gate`"),
        ("sleep 1\ntrigger Bell", 2, "`Bell`"),
        ("attack Racket Gate", 1, "did you mean `Rocket`"),
        ("# A comment.\nsleep soon", 2, "`soon`"),
        ("end\ngotolabel Nowhere", 2, "`Nowhere`"),
    ];
    for (text, line, message) in cases {
        let error = world.apply(&Command::AddScript("bad".into(), text.into())).unwrap_err();
        let Error::File { diagnostics, .. } = error else { panic!("{error}") };
        assert_eq!((&*diagnostics[0].file, diagnostics[0].line), ("bad", Some(line)));
        assert!(diagnostics[0].message.contains(message), "{}", diagnostics[0]);
    }
    assert_eq!(world.state_hash(), before);
}

#[test]
fn a_script_that_names_several_kinds_of_missing_thing_has_all_reported_in_order() {
    let script = Script::compile("bad", "attack Dart\ntrigger Bell\ngotoactor Gate").unwrap();
    let error = world().add_script(script).unwrap_err();
    let Error::File { diagnostics, .. } = error else { panic!("{error}") };
    assert_eq!(diagnostics.iter().map(|fault| fault.line).collect::<Vec<_>>(), [1, 2, 3].map(Some));
}

#[test]
fn finishanim_keeps_its_time_in_tiers_that_drop_animation() {
    for tier in 0..5 {
        let mut world = world();
        observe_from_tier(&mut world, tier);
        let text =
            "playanim punch\nplayanim wave 2\nfinishanim\nbehave use\nfinishanim 1\nplayanim bow";
        let pawn = perform(&mut world, text);
        make_boxer(&mut world, pawn);
        world.step();
        let clips = world.animation(pawn).map(|now| {
            [1, 2, 3, 4].map(|channel| now.channel(channel)).map(|on| on.map(|on| on.clip))
        });
        assert_eq!(clips, (tier < 3).then_some([Some(1), Some(2), None, None]));
        assert_eq!(world.watch(pawn, 2 * SECOND), [(17, Used), (33, Refused), (33, ScriptEnded)]);
    }
}
