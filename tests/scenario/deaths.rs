//! What deaths do to groups, and the waves that make up for them.

use enfilade::{Simulation, Target, UnitId, Vec3};

use crate::{assert_near, events, launches, positions, scenario, start, units};

/// Five in a row, at X = 0, 10 and so on.
const ROW: &str = "[[units]]
    name = 'row'
    count = 5
    place.line = { from = [0, 0, 0], to = [40, 0, 0] }
    team = 0
    health = 1";

/// Kills whatever is at these points, in the tick after `start`.
fn bomb(points: &str, start: u32) -> String {
    format!(
        "[[munitions]]
        name = 'bomb'
        splash = {{ rings = [[4, 1]], teams = 'all' }}
        [[launchers]]
        name = 'bomber'
        from.points = {points}
        at.offset = [0, 0, 0]
        munition = 'bomb'
        damage = 1
        start = {start}"
    )
}

fn row(simulation: &Simulation) -> Vec<UnitId> {
    simulation.group("row").unwrap().to_vec()
}

#[test]
fn the_dead_leave_their_group_and_draw_no_fire() {
    let sniper = "[[launchers]]
        name = 'sniper'
        from.group = 'row'
        at.group = 'row'
        salvo = 40
        start = 1";
    let bomb = bomb("[[0, 0, 0], [10, 0, 0], [30, 0, 0]]", 0);
    let mut run = start(&scenario(&format!("{ROW}\n{bomb}\n{sniper}")));
    let all = row(&run);
    run.step().unwrap();
    assert_eq!(row(&run), [all[2], all[4]]);
    assert!(run.fallen().eq([0, 1, 3].map(|index| ("row", all[index]))));
    let shots = launches(&mut run, 1);
    let at = |unit| shots.iter().filter(|(_, shot)| shot.target == Target::Unit(unit)).count();
    assert_eq!((at(all[2]) + at(all[4]), run.fallen().count()), (40, 0));
}

#[test]
fn survivors_keep_their_turns() {
    let text = format!("{ROW}\nvelocity = [0, 1, 0]\nturn_back_every = 3");
    let mut peace = start(&scenario(&text));
    let mut war = start(&scenario(&format!("{text}\n{}", bomb("[[0, 0, 0], [20, 0, 0]]", 4))));
    events(&mut peace, 30);
    events(&mut war, 30);
    let expected = positions(&peace, "row");
    assert_eq!(positions(&war, "row"), [1, 3, 4].map(|index| expected[index]));
}

#[test]
fn a_wave_fills_the_posts_of_the_fallen() {
    let mut run = start(&scenario(&format!(
        "warm_up = 3
        {ROW}
        controller = 'ai'
        orders = [{{ go_to.to.spots.of.line = {{ from = [0, 1, 0], to = [40, 1, 0] }} }}]
        reinforce = {{ every = 8, from.line = {{ from = [0, 3, 0], to = [40, 3, 0] }} }}
        {}",
        bomb("[[10, 0, 0], [40, 0, 0]]", 2)
    )));
    events(&mut run, 8);
    assert_eq!(row(&run).len(), 3);
    events(&mut run, 1);
    let newcomers = &positions(&run, "row")[3..];
    assert_near(
        &[newcomers[0].round(), newcomers[1].round()],
        &[[10.0, 3.0, 0.0], [40.0, 3.0, 0.0]],
    );
    events(&mut run, 64);
    let posts: Vec<_> = positions(&run, "row").into_iter().map(Vec3::round).collect();
    assert_near(&posts, &[0.0, 20.0, 30.0, 10.0, 40.0].map(|x| [x, 1.0, 0.0]));
}

#[test]
fn waves_come_only_between_a_spawn_and_a_removal() {
    let mut run = start(&scenario(&format!(
        "commands = [{{ tick = 5, spawn = 'row' }}, {{ tick = 12, remove = 'row' }}]
        {ROW}
        reinforce.every = 2
        {}",
        bomb("[[0, 0, 0]]", 8)
    )));
    let counts = [(); 16].map(|()| run.step().map(drop).map(|()| row(&run).len()).unwrap());
    assert_eq!(counts, [0, 0, 0, 0, 0, 5, 5, 5, 4, 4, 5, 5, 0, 0, 0, 0]);
}

#[test]
fn riders_are_replaced_in_their_seats_while_there_is_a_deck() {
    let mut run = start(&scenario(&format!(
        "commands = [{{ tick = 6, remove_platforms = 'rafts' }}, {{ tick = 6, launch = 'bomber' }}]
        platforms = [{{ name = 'rafts', place.points = [[0, 0, 1], [20, 0, 1]], path.points = [[0, 0, 0]] }}]
        units = [{{ name = 'row', place.platforms = 'rafts', body = {{}}, health = 1, reinforce.every = 4 }}]
        {}",
        bomb("[[0, 0, 1]]", 0)
    )));
    events(&mut run, 5);
    assert_near(&positions(&run, "row"), &[[20.0, 0.0, 1.0], [0.0, 0.0, 1.0]]);
    assert!(units(&run, "row").iter().all(|rider| rider.platform.is_some()));
    events(&mut run, 12);
    assert_eq!(row(&run).len(), 1);
}

#[test]
fn all_that_names_a_group_outlives_it() {
    let actions = [
        "move = { group = 'row', to.point = [0, 0, 0] }",
        "set_velocity = { group = 'row', to = [1, 0, 0] }",
        "order = { group = 'row', to = 'run' }",
        "order = { group = 'fan', to.chase.group = 'row' }",
        "set_controller = { group = 'row', to = 'ai' }",
        "wake = 'row'",
        "set_observers = [{ group = 'row' }]",
        "set_nodes = { name = 'them', place.group = 'row' }",
        "set_team.group = 'row'",
        "set_health.group = 'row'",
        "attack = { group = 'fan', target = 'row' }",
        "attack = { group = 'row', target = 'fan' }",
        "set_weapon.group = 'row'",
        "retarget = { launcher = 'salute', at.group = 'row' }",
        "add_trigger = 'eye'",
    ];
    let commands = actions.map(|action| format!("[[commands]]\ntick = 6\n{action}")).join("\n");
    let mut run = start(&scenario(&format!(
        "observers = [{{ group = 'row' }}]
        nodes = [{{ name = 'them', place.group = 'row' }}]
        weapons = [{{ name = 'gun', movers = ['Dart'] }}]
        triggers = [{{ name = 'eye', on.sight = {{ at.group = 'row', range = 9 }} }}]
        {ROW}
        controller = 'ai'
        body.packet_interval = 0.01
        weapon = 'gun'
        drift = 1
        drift_every = 2
        orders = [{{ go_to.to.point = [0, 50] }}]
        [[units]]
        name = 'ghosts'
        mirror = {{ group = 'row', delay = 4, offset = [0, 30] }}
        [[units]]
        name = 'fan'
        place.point = [0, -30, 0]
        controller = 'ai'
        weapon = 'gun'
        orders = [{{ chase.group = 'row' }}]
        [[launchers]]
        name = 'salute'
        from.group = 'row'
        at.offset = [0, 0, 9]
        keep = 5
        {}
        {commands}",
        bomb("[[0, 0, 0], [10, 0, 0], [20, 0, 0], [30, 0, 0], [40, 0, 0]]", 3)
    )));
    events(&mut run, 40);
    let world = run.world();
    assert_eq!((world.stats().deaths, world.unit_count(), world.missile_count()), (5, 6, 0));
    assert_eq!(row(&run), []);
}
