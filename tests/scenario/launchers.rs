//! Launchers and timed commands.

use enfilade::{Attachments, EventKind, Launch, Scenario, Vec3, vec3};

use crate::{assert_near, events, launches, positions, scenario, start};

const ENDS: &str = "from.point = [0, 0, 0]\nat.point = [10, 0, 0]";

fn gun(before: &str, keys: &str) -> Scenario {
    scenario(&format!("{before}\n[[launchers]]\nname = 'gun'\n{keys}"))
}

fn launch_ticks(before: &str, keys: &str) -> Vec<u64> {
    let mut simulation = start(&gun(before, &format!("{ENDS}\n{keys}")));
    launches(&mut simulation, 12).iter().map(|(tick, _)| *tick).collect()
}

#[test]
fn salvos_follow_their_schedule() {
    assert_eq!(launch_ticks("", ""), [0]);
    assert_eq!(launch_ticks("warm_up = 4", "salvo = 2"), [0, 0]);
    assert_eq!(launch_ticks("warm_up = 4", "start = 3"), [3]);
    assert_eq!(launch_ticks("", "every = 5\nsalvo = 2"), [0, 0, 5, 5, 10, 10]);
    assert_eq!(launch_ticks("warm_up = 4", "every = 5"), [1, 6, 11]);
    assert_eq!(launch_ticks("", "every = 3\nstart = 2\nstop = 8"), [2, 5]);
    let commands =
        "warm_up = 4\ncommands = [{ tick = 7, launch = 'gun' }, { tick = 2, launch = 'gun' }]";
    assert_eq!(launch_ticks(commands, ""), [2, 7]);
}

#[test]
fn a_number_kept_ramps_up_and_is_replaced() {
    assert_eq!(launch_ticks("", "keep = 2"), [0, 0, 10, 10]);
    assert_eq!(launch_ticks("", "keep = 6\nramp = 3\nstop = 11"), [0, 0, 1, 1, 2, 2, 10, 10]);
}

#[test]
fn each_launcher_keeps_its_own_number_whatever_else_flies() {
    let other = "[[launchers]]\nname = 'other'\nfrom.around_target = [1, 30]\nat.point = [0, 0, 0]\nkeep = 70";
    let mut simulation = start(&gun(other, &format!("{ENDS}\nkeep = 30")));
    let dart = simulation.world().mover("Dart").unwrap();
    let mut in_air = Vec::new();
    for _ in 0..50 {
        simulation.world_mut().launch(Launch::new(dart, Vec3::ZERO, Vec3::X * 3.0)).unwrap();
        let mut events = simulation.step().unwrap().to_vec();
        events.retain(|event| matches!(event.kind, EventKind::Ended(_)));
        simulation.world().read_missiles(&mut in_air);
        let tags = || in_air.iter().map(|m| m.tag).chain(events.iter().map(|e| e.tag));
        let count =
            |name| tags().filter(|&tag| simulation.launcher_name(tag) == Some(name)).count();
        assert_eq!((count("gun"), count("other")), (30, 70));
    }
}

#[test]
fn groups_fire_in_turn_and_are_aimed_at_evenly() {
    let groups = "units = [
        { name = 'a', place.points = [[0, 1, 0], [0, 2, 0]] },
        { name = 'b', count = 4, place.ring.radius = 9 },
    ]";
    let keys = "from.group = 'a'\nat.group = 'b'\nsalvo = 2000\nmovers = ['Dart', 'Bolt']";
    let mut simulation = start(&gun(groups, keys));
    let launches: Vec<_> = launches(&mut simulation, 1).into_iter().map(|(_, e)| e).collect();
    let shooters = simulation.group("a").unwrap();
    for (index, launch) in launches.iter().enumerate() {
        assert_eq!(
            (launch.launcher, launch.position.y),
            (Some(shooters[index % 2]), (1 + index % 2) as f32)
        );
    }
    for mover in ["Dart", "Bolt"].map(|name| simulation.world().mover(name).unwrap()) {
        for &target in simulation.group("b").unwrap() {
            let count = launches
                .iter()
                .filter(|e| (e.mover, e.target.unit()) == (mover, Some(target)))
                .count();
            assert!((200..300).contains(&count), "{count}");
        }
    }
}

#[test]
fn heights_are_above_the_ground_and_the_impact_range_counts() {
    let ground = "terrain.grid.heights = [[2, 2], [2, 2]]";
    let keys = format!("{ENDS}\nfrom_height = 3\nat_height = 3\nimpact_range = 2.5");
    let events = events(&mut start(&gun(ground, &keys)), 12);
    assert_near(&[events[0].1.position, events[1].1.position], &[[0., 0., 5.], [7.5, 0., 5.]]);
}

/// Every option of a launch, against the same launches made by hand.
#[test]
fn a_launcher_fires_what_the_host_would() {
    let mover = "[[movers]]
        name = 'Odd'
        overlays = [
            { kind = 'wave', wavelength = 4, polarity = 'alternate_attacks' },
            { kind = 'orbit', wavelength = 3, polarity = 'alternate_missiles' },
        ]
        [[movers.phases]]
        driver = 'guidance'
        speed = { base = 5, range = 5 }
        turn_rate = 90
        overlay_scales = [1, 1]
        launch_rotation = 'supplied'
        flight_rotation = 'docking'";
    let keys = "movers = ['Odd']\nsalvo = 2\nevery = 1\nstop = 2\nkey = 40\nattack = 3\nforward = [0, 1, 1]
        attachments = { launch_offset = [0, 0, 1], launch_forward = [0, -1, 0], impact_offset = [0, 2, 0], impact_forward = [0, 0, 1] }";
    let mut scripted = start(&gun(mover, &format!("{ENDS}\n{keys}")));
    let mut by_hand = start(&scenario(mover));
    let attachments = Attachments::new().launch_offset(Vec3::Z).launch_forward(-Vec3::Y);
    let launch = Launch::new(by_hand.world().mover("Odd").unwrap(), Vec3::ZERO, vec3(10., 0., 0.))
        .forward(vec3(0., 1., 1.))
        .attachments(attachments.impact_offset(Vec3::Y * 2.0).impact_forward(Vec3::Z));
    for tick in 0..30_u32 {
        for index in (0..2).filter(|_| tick < 2) {
            let key = u64::from(40 + 2 * tick + index);
            by_hand.world_mut().launch(launch.key(key).attack(3 + tick, index)).unwrap();
        }
        let [found, expected] = [&mut scripted, &mut by_hand].map(|simulation| {
            let mut poses = Vec::new();
            simulation.step().unwrap();
            simulation.world().read_missile_poses(1.0, &mut poses);
            poses.iter().map(|pose| (pose.position, pose.forward)).collect::<Vec<_>>()
        });
        assert!(found.len() >= 2 && found == expected, "tick {tick}: {found:?} {expected:?}");
    }
}

#[test]
fn commands_spawn_move_steer_and_remove_a_group() {
    let script = "units = [{ name = 'a', count = 2, place.point = [1, 0, 0] }]
        commands = [
            { tick = 1, spawn = 'a' },
            { tick = 2, move = { group = 'a', to.line = { from = [0, 5, 0], to = [0, 6, 0] } } },
            { tick = 3, set_velocity = { group = 'a', to = [0, 0, 32] } },
            { tick = 4, spawn = 'a' },
            { tick = 5, remove = 'a' },
        ]";
    let mut simulation = start(&gun(script, "from.point = [90, 0, 0]\nat.group = 'a'\nevery = 1"));
    let expected: [&[[f32; 3]]; 6] = [
        &[],
        &[[1., 0., 0.]; 2],
        &[[0., 5., 0.], [0., 6., 0.]],
        &[[0., 5., 1.], [0., 6., 1.]],
        &[[0., 5., 2.], [0., 6., 2.], [1., 0., 0.], [1., 0., 0.]],
        &[],
    ];
    for expected in expected {
        let fired = launches(&mut simulation, 1).len();
        assert_near(&positions(&simulation, "a"), expected);
        assert_eq!(
            (simulation.world().unit_count(), fired),
            (expected.len(), expected.len().min(1))
        );
    }
}

#[test]
fn units_that_the_host_removes_are_passed_over() {
    let script = "units = [{ name = 'a', count = 2, place.point = [1, 0, 0], turn_back_every = 1 }]
        commands = [{ tick = 2, remove = 'a' }]";
    let mut simulation = start(&gun(script, "from.group = 'a'\nat.point = [9, 0, 0]\nsalvo = 2"));
    let &[gone, left] = simulation.group("a").unwrap() else { panic!("there are two") };
    simulation.world_mut().remove_unit(gone).unwrap();
    let shooters: Vec<_> = launches(&mut simulation, 3).iter().map(|(_, e)| e.launcher).collect();
    assert_eq!((shooters, simulation.world().unit_count()), (vec![Some(left)], 0));
}
