//! The scenarios of `fixtures/cases/armies`, each of which begins with its right result.

use crate::support::*;

struct Case {
    /// Its units at the start and at the end.
    before: Vec<UnitStatus>,
    after: Vec<UnitStatus>,
    events: Vec<(u64, UnitEvent)>,
}

impl Case {
    fn run(name: &str, keys: &[(&str, &str)], mut check: impl FnMut(&World)) -> Self {
        let scenario = Scenario::load(format!("fixtures/cases/armies/{name}.toml")).unwrap();
        let scenario = keys.iter().fold(scenario, |it, (key, value)| it.set(key, value).unwrap());
        let mut simulation =
            scenario.start(&RunSettings::new().threads(1).event_mask(EventMask::ALL)).unwrap();
        let (before, mut events) = (simulation.world().all(), Vec::new());
        while simulation.tick() < simulation.last_tick() {
            simulation.step().unwrap();
            let world = simulation.world();
            events.extend(world.unit_events().iter().map(|&event| (world.tick(), event)));
            check(world);
        }
        Self { before, after: simulation.world().all(), events }
    }

    fn to_tick(name: &str, tick: u32) -> Self {
        Self::run(name, &[("ticks", &tick.to_string())], |_| ())
    }

    fn count(&self, kind: UnitEventKind) -> usize {
        self.events.iter().filter(|(_, event)| event.kind == kind).count()
    }

    fn moves(&self) -> impl Iterator<Item = f32> {
        self.before
            .iter()
            .zip(&self.after)
            .map(|(before, after)| before.position.distance(after.position))
    }

    #[track_caller]
    fn assert_arrivals(&self, count: usize) {
        assert_eq!((self.count(Arrived), self.count(Unreachable)), (count, 0));
    }
}

#[test]
fn five_hundred_settle_round_a_point() {
    let (mut latest, mut reversals) = (vec![Vec3::ZERO; 500], 0);
    let case = Case::run("blob", &[], |world| {
        for (latest, unit) in latest.iter_mut().zip(world.all()) {
            reversals +=
                usize::from(std::mem::replace(latest, unit.velocity).dot(unit.velocity) < 0.0);
        }
    });
    case.assert_arrivals(500);
    let offsets = case.after.iter().map(|unit| unit.position.truncate() - vec2(40.0, 0.0));
    assert!(offsets.clone().all(|offset| offset.length() < 16.0));
    assert_at(offsets.sum::<Vec2>() / 500.0, Vec2::ZERO, 2.0);
    assert!(case.after.iter().all(|unit| unit.asleep));
    assert!(reversals < 500 * 60 / 2, "{reversals}");
}

#[test]
fn a_chaser_matches_its_quarry_s_pace() {
    Case::run("chase_stutter", &[], |world| {
        if world.tick() > 96 {
            assert_near(world.all()[1].velocity.length(), 2.0, 0.05);
        }
    });
}

#[test]
fn a_chaser_goes_round_a_wall() {
    Case::run("chase_wall", &[], |_| ()).assert_arrivals(1);
}

#[test]
fn a_pawn_that_is_sent_to_a_building_stops_within_its_reach() {
    let case = Case::run("click_building", &[("ticks", "400")], |_| ());
    case.assert_arrivals(1);
    assert_near(case.after[0].position.truncate().distance(vec2(30.0, 0.0)), 8.0, 0.07);
}

#[test]
fn nobody_is_pushed_off_a_land_bridge() {
    let case = Case::run("cliff_fall", &[], |world| {
        assert!(world.all().iter().all(|unit| unit.position.z > 7.9))
    });
    case.assert_arrivals(200);
}

#[test]
fn a_long_way_round_the_largest_terrain_is_found() {
    let case = Case::to_tick("far", 64);
    assert!(case.after[0].position.y.abs() > 3.5 && case.events.is_empty(), "{:?}", case.after);
}

#[test]
fn five_hundred_with_a_goal_each_pass_a_gate() {
    assert!(Case::to_tick("formation_wait", 8).moves().all(|cells| cells > 0.1));
    Case::to_tick("formation_wait", 5760).assert_arrivals(500);
}

#[test]
fn allies_pass_each_other_in_a_corridor() {
    Case::to_tick("head_on", 60 * SECOND).assert_arrivals(40);
}

#[test]
fn a_far_pawn_keeps_the_time_of_a_near_one() {
    let near = Case::run("lod_wall", &[], |_| ());
    let far = Case::run("lod_wall", &[("observers", "[{point=[0,1000]}]")], |_| ());
    assert_eq!((near.events.len(), near.after[0].tier, far.after[0].tier), (3, 0, 4));
    assert_eq!(near.events, far.events);
}

#[test]
fn a_walker_goes_round_parked_units() {
    Case::to_tick("parked_units", 25 * SECOND).assert_arrivals(1);
}

#[test]
fn clicking_again_does_not_hold_a_selection_up() {
    let ground = |case: Case| case.moves().sum::<f32>();
    let one_click = r#"[{ tick = 0, order = { group = "army", to.go_to.to.point = [60, 0] } }]"#;
    let once = ground(Case::run("reclick", &[("commands", one_click)], |_| ()));
    assert!(once > 20.0 * 18.0 && ground(Case::run("reclick", &[], |_| ())) > 0.9 * once);
}

#[test]
fn a_lone_pawn_sets_off_round_a_wall_at_once() {
    let unit = Case::to_tick("route_wait", 2).after[0];
    assert!(unit.velocity.y.abs() > 1.4, "{unit:?}");
}

#[test]
fn hopeless_goals_starve_nobody() {
    let case = Case::to_tick("starve", 400);
    assert!(
        case.events
            .iter()
            .any(|(_, event)| (event.unit, event.kind) == (case.after[20].id, Arrived))
    );
}

#[test]
fn a_door_that_is_a_little_wider_than_a_body_is_passed() {
    Case::run("tight_door", &[], |_| ()).assert_arrivals(1);
}

#[test]
fn everybody_gets_through_the_crossroads() {
    let settings = RunSettings::new().threads(1).event_mask(EventMask::ALL);
    let mut simulation = Scenario::builtin("crossroads").unwrap().start(&settings).unwrap();
    for _ in 0..simulation.last_tick() {
        simulation.step().unwrap();
        assert!(simulation.world().unit_events().iter().all(|event| event.kind != Unreachable));
    }
    let is_busy = |unit: &&UnitStatus| unit.goal.is_some() && unit.footing != Footing::Flying;
    assert_eq!(simulation.world().all().iter().find(is_busy), None);
}
