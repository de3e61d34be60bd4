//! Munitions, weapons, launchers that fight, and the commands of combat.

use enfilade::{
    EventKind, Munition, Outcome, Pattern, Simulation, Splash, Target, Teams, Weapon, WhenLost,
};

use crate::{assert_near, events, launches, positions, scenario, start, units};

/// A red gunner, a near blue and a far blue. The gun fires every 8 ticks.
const DUEL: &str = "
    weapons = [{ name = 'gun', movers = ['Dart'], period = 0.25, damage = 4 }]
    units = [
        { name = 'red', place.point = [0, 0, 0], team = 0, weapon = 'gun' },
        { name = 'near', place.point = [3, 0, 0], team = 1, health = 100 },
        { name = 'far', place.point = [0, 5, 0], team = 1, health = 100 },
    ]";

/// Four missiles that would fly for 100 ticks.
const FLIGHT: &str = "[[launchers]]
    name = 'flight'
    from.point = [0, 0, 0]
    at.point = [100, 0, 0]
    salvo = 4";

fn health(simulation: &Simulation, group: &str) -> Option<f32> {
    units(simulation, group)[0].health
}

fn outcomes(simulation: &mut Simulation, ticks: u64) -> Vec<(u64, Outcome)> {
    let ending = |(tick, event): (_, enfilade::Event)| match event.kind {
        EventKind::Ended(outcome) => Some((tick, outcome)),
        _ => None,
    };
    events(simulation, ticks).into_iter().filter_map(ending).collect()
}

#[test]
fn every_key_of_a_munition_and_a_weapon_reaches_the_world() {
    let simulation = start(&scenario(
        "[[munitions]]
        name = 'plain'
        [[munitions]]
        name = 'full'
        radius = 0.5
        hits_terrain = true
        hits_solids = true
        hits_platforms = true
        hits_units = 'allies'
        pierce = 3
        splash = { rings = [[1, 1], [2, 0.5]], push = 4, teams = 'all' }
        leads = true
        when_lost.retarget = 7
        interceptable = true
        return_mover = 'Bolt'
        [[weapons]]
        name = 'plain'
        movers = ['Dart']
        [[weapons]]
        name = 'full'
        movers = ['Dart', 'Bolt']
        beyond = [{ distance = 5, movers = ['Bolt'] }]
        pattern = 'bounce'
        range = 12
        period = 2
        period_variance = 0.5
        salvo = 3
        salvo_gap = 0.25
        damage = 9
        munition = 'full'
        point_defence = true",
    ));
    let world = simulation.world();
    let [dart, bolt] = ["Dart", "Bolt"].map(|name| world.mover(name).unwrap());
    let full =
        Munition::new().radius(0.5).hits_terrain(true).hits_solids(true).hits_platforms(true);
    let full =
        full.hits_units(Teams::Allies).pierce(3).leads(true).interceptable(true).return_mover(bolt);
    let full = full.splash(Splash::new([(1.0, 1.0), (2.0, 0.5)]).push(4.0).teams(Teams::All));
    let (ids, munitions): (Vec<_>, Vec<_>) = world.munitions().unzip();
    assert_eq!(munitions, [&Munition::new(), &full.when_lost(WhenLost::Retarget(7.0))]);

    let full = Weapon::new([dart, bolt]).beyond(5.0, [bolt]).pattern(Pattern::Bounce).range(12.0);
    let full = full.period(2.0).period_variance(0.5).salvo(3, 0.25).damage(9.0).munition(ids[1]);
    let weapons: Vec<_> = world.weapons().map(|(_, weapon)| weapon).collect();
    assert_eq!(weapons, [&Weapon::new([dart]), &full.point_defence(true)]);
}

#[test]
fn commands_change_whom_a_group_fights() {
    // Shots leave after ticks 0, 8, 16 and 24, and the last has arrived by tick 32.
    let healths = |command: &str| {
        let mut run = start(&scenario(&format!("{DUEL}\ncommands = [{command}]")));
        events(&mut run, 32);
        [health(&run, "near"), health(&run, "far")].map(|health| health.unwrap_or(-1.0))
    };
    assert_eq!(healths(""), [84.0, 100.0]);
    assert_eq!(healths("{ tick = 12, attack = { group = 'red', target = 'far' } }"), [92.0, 92.0]);
    assert_eq!(healths("{ tick = 12, set_team = { group = 'near', to = 0 } }"), [92.0, 92.0]);
    assert_eq!(healths("{ tick = 12, set_team.group = 'red' }"), [84.0, 100.0]);
    assert_eq!(healths("{ tick = 12, set_weapon.group = 'red' }"), [92.0, 100.0]);
    assert_eq!(healths("{ tick = 14, set_health = { group = 'near', to = 50 } }"), [42.0, 100.0]);
    assert_eq!(healths("{ tick = 14, set_health.group = 'near' }"), [-1.0, 100.0]);
}

#[test]
fn a_trigger_can_arm_a_group_for_a_later_attack() {
    let mut run = start(&scenario(&format!(
        "{DUEL}
        commands = [{{ tick = 9, attack = {{ group = 'far', target = 'near' }} }}]
        [[triggers]]
        name = 'arm'
        on.after = 0.25
        actions = [{{ set_weapon = {{ group = 'far', to = 'gun' }} }}]"
    )));
    events(&mut run, 24);
    assert_eq!(units(&run, "far")[0].target, Some(run.group("near").unwrap()[0]));
}

#[test]
fn a_launcher_has_a_munition_damage_and_a_team() {
    let mut run = start(&scenario(
        "munitions = [{ name = 'slug', hits_units = 'enemies' }]
        units = [
            { name = 'ally', place.point = [2, 0, 0], radius = 0.5, team = 3, health = 10 },
            { name = 'enemy', place.point = [4, 0, 0], radius = 0.5, team = 4, health = 10 },
        ]
        [[launchers]]
        name = 'gun'
        from.point = [0, 0, 0]
        at.point = [9, 0, 0]
        munition = 'slug'
        damage = 3
        team = 3",
    ));
    assert_eq!(outcomes(&mut run, 12), [(3, Outcome::Hit)]);
    assert_eq!([health(&run, "ally"), health(&run, "enemy")], [Some(10.0), Some(7.0)]);
}

#[test]
fn a_jump_carries_each_unit_by_the_offset_and_none_twice_at_once() {
    let mut run = start(&scenario(
        "units = [{ name = 'frogs', place.points = [[0, 0, 0], [0, 5, 0]] }]
        [[launchers]]
        name = 'hop'
        from.group = 'frogs'
        carries = true
        at.offset = [6, 0, 0]
        impact_range = 0
        salvo = 3
        every = 1
        stop = 4",
    ));
    assert_eq!(launches(&mut run, 10).len(), 2);
    assert_near(&positions(&run, "frogs"), &[[6.0, 0.0, 0.0], [6.0, 5.0, 0.0]]);
}

#[test]
fn a_launcher_fires_at_anothers_missiles_while_there_are_any() {
    let mut run = start(&scenario(&format!(
        "{FLIGHT}
        [[launchers]]
        name = 'flak'
        from.point = [20, 0, 0]
        at.missiles = 'flight'
        impact_range = 1
        every = 12"
    )));
    // Only its first shot meets them head on. Later ones chase at the same speed.
    let first = launches(&mut run, 1);
    assert!(first[..4].iter().any(|(_, one)| first[4].1.target == Target::Missile(one.missile)));
    assert_eq!(
        outcomes(&mut run, 11).iter().filter(|(_, it)| *it == Outcome::Intercepted).count(),
        1
    );
    events(&mut run, 100);
    assert_eq!(launches(&mut run, 50), []);
}

#[test]
fn commands_retarget_and_remove_one_launchers_missiles() {
    let other = FLIGHT.replace("flight", "other").replace('4', "1");
    let run = |action: &str| {
        let command = format!("[[commands]]\ntick = 5\n{action}");
        let post = "units = [{ name = 'post', place.point = [19.5, 0, 0] }]";
        outcomes(&mut start(&scenario(&format!("{post}\n{FLIGHT}\n{other}\n{command}"))), 30)
    };
    assert_eq!(run("remove_missiles = 'flight'"), [(5, Outcome::Removed); 4]);
    for (at, tick) in
        [("group = 'post'", 19), ("point = [9.5, 0, 0]", 9), ("offset = [2.5, 0, 0]", 7)]
    {
        let command = format!("retarget = {{ launcher = 'flight', at.{at} }}");
        assert_eq!(run(&command), [(tick, Outcome::Arrived); 4], "{at}");
    }
}
