//! Solids, platforms, vines and triggers.

use enfilade::{Form, Scenario, Simulation, Target, Vec3, vec2, vec3};

use crate::{assert_near, events, launches, positions, scenario, start, units};

const LIFTS: &str = "[[platforms]]\nname = 'lifts'\npath.points = [[0, 0, 1], [0, 0, 3]]
    place.points = [[-5, 0, 0], [5, 0, 0]]\nspeed = 32\ndelay = 0";

fn decks(simulation: &Simulation) -> Vec<Vec3> {
    let ids = simulation.platform_sets().flat_map(|(_, ids)| ids);
    ids.map(|&id| simulation.world().platform(id).unwrap().position).collect()
}

#[test]
fn a_wall_rests_on_the_ground_and_blocks_its_cells_until_it_is_removed() {
    let mut run = start(&scenario(
        "terrain.grid = { heights = [[2, 2], [2, 2]], origin = [-10, -10], spacing = 20 }
        commands = [{ tick = 1, remove_solids = 'wall' }]
        [[solids]]\nname = 'wall'\nshape.box.size = [8, 2, 3]\nplace.point = [0, 0, 40]
        yaw = 90\non_ground = true\nblocks = true
        [[solids]]\nname = 'log'\nshape.capsule = { span = [8, 0, 0], radius = 1 }
        place.point = [0, 0, 0]\nblocks = true",
    ));
    let blocked = |run: &Simulation| {
        let points = [vec2(0.5, 3.5), vec2(0.5, 0.5), vec2(4.5, 0.5), vec2(1.5, 3.5)];
        points.map(|point| run.world().terrain().unwrap().is_blocked(point))
    };
    let mut solids = Vec::new();
    run.world().read_solids(&mut solids);
    assert!(
        matches!(solids[0].1.form, Form::Box { centre, .. } if centre.distance(vec3(0.0, 0.0, 3.5)) < 1e-3)
    );
    assert_eq!(blocked(&run), [true, true, true, false]);
    events(&mut run, 2);
    assert_eq!(blocked(&run), [false, true, true, false]);
}

#[test]
fn riders_are_shared_among_the_decks_and_go_up_with_them() {
    let mut run = start(&scenario(&format!(
        "terrain.flat.size = 20\ncommands = [{{ tick = 1, activate = 'lifts' }}]\n{LIFTS}
        [[units]]\nname = 'riders'\nplace.platforms = 'lifts'\ncount = 3\nbody = {{}}"
    )));
    events(&mut run, 8);
    assert_near(
        &positions(&run, "riders"),
        &[[-5.0, -0.5, 3.0], [5.0, 0.0, 3.0], [-5.0, 0.5, 3.0]],
    );
}

#[test]
fn markers_go_by_number_and_a_scale_stretches_them() {
    let text = "platforms = [{ name = 'ferry', path = 'markers', switched = true }]
        markers = [{ platforms = 'ferry', number = 10, point = [4, 0, 1] },
            { platforms = 'ferry', number = 9, point = [1, 0, 1] }]";
    assert_near(&decks(&start(&scenario(text).scale(4.0).unwrap())), &[[8.0, 0.0, 1.0]]);
}

#[test]
fn launchers_and_observers_follow_platforms() {
    let mut run = start(&scenario(&format!(
        "observers = [{{ platforms = 'lifts' }}]\n{LIFTS}
        [[launchers]]\nname = 'gun'\nfrom.point = [0, 0, 1]\nat.platforms = 'lifts'\nsalvo = 16"
    )));
    assert!(matches!(run.world().observers(), [Target::Platform(_), Target::Platform(_)]));
    assert!(events(&mut run, 12).iter().all(|(_, event)| event.target.platform().is_some()));
    assert_near(&decks(&run), &[[-5.0, 0.0, 3.0], [5.0, 0.0, 3.0]]);
}

#[test]
fn a_vine_gets_its_platform_once_it_has_grown() {
    let mut run = start(&scenario(
        "terrain.flat.size = 20
        vines = [{ name = 'ivy', place.point = [1, 2, 5], max_points = 4, rate = 32 }]
        platforms = [{ name = 'bug', path.vines = 'ivy', offset = [0, 0, 1] }]",
    ));
    events(&mut run, 3);
    assert_eq!(decks(&run), []);
    events(&mut run, 1);
    assert_near(&decks(&run), &[[1.0, 2.0, 1.1]]);
}

#[test]
fn a_trigger_does_commands_and_fires_others_for_the_same_unit() {
    let mut run = start(&scenario(&format!(
        "units = [{{ name = 'ball', place.point = [-4, 9, 0], velocity = [32, 0, 0] }},
            {{ name = 'late', place.point = [0, 0, 0] }}]
        launchers = [{{ name = 'gun', from.point = [0, 90, 0], at.point = [0, 0, 0] }}]
        triggers = [
            {{ name = 'plate', on.enter.disc = {{ centre = [0, 9], radius = 0.5 }}, actions = [{{ fire = 'relay' }}] }},
            {{ name = 'relay', actions = [{{ launch_at_cause = 'gun' }}, {{ spawn = 'late' }}, {{ toggle = 'lifts' }}] }},
        ]\n{LIFTS}"
    )));
    let shots: Vec<_> =
        launches(&mut run, 12).iter().map(|(tick, shot)| (*tick, shot.target.unit())).collect();
    assert_eq!(shots, [(4, Some(units(&run, "ball")[0].id))]);
    assert_eq!(units(&run, "late").len(), 1);
    assert_near(&decks(&run), &[[-5.0, 0.0, 3.0], [5.0, 0.0, 3.0]]);
}

#[test]
fn what_a_command_adds_is_there_only_until_another_removes_it() {
    let mut run = start(&scenario(&format!(
        "triggers = [{{ name = 'bell' }}]
        commands = [{{ tick = 1, add_platforms = 'lifts' }}, {{ tick = 1, add_trigger = 'bell' }},
            {{ tick = 2, fire = 'bell' }}, {{ tick = 3, remove_platforms = 'lifts' }},
            {{ tick = 3, remove_trigger = 'bell' }}]\n{LIFTS}"
    )));
    let seen = [(); 4].map(|()| {
        run.step().unwrap();
        (
            run.world().platform_count(),
            run.world().trigger("bell").is_ok(),
            run.stage_events().len(),
        )
    });
    assert_eq!(seen, [(0, false, 0), (2, true, 0), (2, true, 1), (0, false, 0)]);
}

#[test]
fn the_built_in_riders_stay_aboard() {
    let mut run = start(&Scenario::builtin("platforms").unwrap().scale(0.02).unwrap());
    events(&mut run, 320);
    for group in ["crates", "passengers", "tourists"] {
        assert!(units(&run, group).iter().all(|unit| unit.platform.is_some()), "{group}");
    }
}
