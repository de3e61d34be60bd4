//! Searches among packed crowds must cost about the same for each searcher, however many there are.

use crate::lanes::{cos, sin};
use crate::space::BroadPhase;
use crate::{RunSettings, Scenario, Unit, Vec3, Weapon, World, builtin_movers};

/// A search that met the whole crowd would take 16,000 tests. One that is linear takes some dozens,
/// after as many again for each member to find that the grid will not do and to build the tree.
fn assert_linear(ticks: u32, text: &str) {
    const COUNT: usize = 16_000;
    let text = format!("version=1\n{}", text.replace("COUNT", &COUNT.to_string()));
    let scenario = Scenario::parse("crowd", &text).unwrap();
    let mut simulation = scenario.start(&RunSettings::new().threads(1)).unwrap();
    BroadPhase::take_work();
    let work = (0..ticks).map(|_| simulation.step().map(|_| BroadPhase::take_work()).unwrap());
    let most = work.max().unwrap();
    assert!((COUNT / 2..400 * COUNT).contains(&most), "{most} tests in a tick of {text}");
}

const POINT: &str = "place.point=[0,0,0]";
const PATCH: &str = "place.rectangle.size=[0.5,0.5]";

#[test]
fn packed_armies_find_their_targets_in_linear_time() {
    for (place, range) in [(POINT, 12), (PATCH, 12), (PATCH, 7), (PATCH, 1000)] {
        assert_linear(
            2,
            &format!(
                r#"
                weapons = [{{ name="w", movers=["Bolt"], range={range} }}]
                units = [
                    {{ name="a", count=COUNT, {place}, team=0, weapon="w" }},
                    {{ name="b", count=COUNT, place.point=[8,0,0], team=1, weapon="w" }},
                ]"#
            ),
        );
    }
}

#[test]
fn a_patch_inside_a_ring_of_enemies_finds_nearly_the_nearest_in_linear_time() {
    const COUNT: usize = 16_000;
    let mut world = World::builder().movers(builtin_movers()).threads(1).build().unwrap();
    let weapon = world.add_weapon(Weapon::new([world.mover("Bolt").unwrap()]).range(12.0)).unwrap();
    let spoke = |index: usize| {
        let turns = index as f32 / COUNT as f32;
        Vec3::new(cos(turns), sin(turns), 0.0)
    };
    for index in 0..COUNT {
        world.spawn(Unit::at(spoke(index) * 8.0).team(1)).unwrap();
        world.spawn(Unit::at(spoke(index) * 0.25).team(0).weapon(weapon)).unwrap();
    }
    BroadPhase::take_work();
    world.step();
    let (work, mut fired) = (BroadPhase::take_work(), Vec::new());
    world.read_missiles(&mut fired);
    assert!(fired.len() == COUNT && work < 400 * COUNT, "{work} tests");
    for missile in fired {
        let [from, to] = [missile.launcher, missile.target.unit()]
            .map(|unit| world.unit(unit.unwrap()).unwrap().position);
        assert!(from.distance(to) < 7.75 + 8.75 / 64.0, "{from} fired at {to}");
    }
}

#[test]
fn point_defence_finds_packed_missiles_in_linear_time() {
    assert_linear(
        8,
        r#"
        munitions = [{ name="m", interceptable=true, when_lost.retarget=50 }]
        weapons = [{ name="w", range=300, point_defence=true, movers=["Bolt"] }]
        units = [{ name="a", count=COUNT, place.rectangle.size=[200,200], team=0, weapon="w" }]
        [[launchers]]
        name="l"
        team=1
        movers=["Rocket"]
        munition="m"
        from.point=[200,0,0]
        at.group="a"
        keep=COUNT"#,
    );
}

#[test]
fn hits_splashes_and_retargeting_in_a_pile_take_linear_time() {
    let munitions =
        [r#"hits_units="enemies", pierce=2"#, "splash={rings=[[4,1]]}", "when_lost.retarget=50"];
    for (munition, place) in munitions.into_iter().flat_map(|one| [(one, POINT), (one, PATCH)]) {
        assert_linear(
            8,
            &format!(
                r#"
                munitions = [{{ name="m", {munition} }}]
                units = [{{ name="a", count=COUNT, {place}, team=1, health=1 }}]
                [[launchers]]
                name="l"
                team=0
                movers=["Bolt"]
                munition="m"
                damage=1
                from.around_target=[1,4]
                at.group="a"
                salvo=COUNT"#
            ),
        );
    }
}
