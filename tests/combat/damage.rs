//! Health, deaths and pushes.

use crate::ground::{everywhere, rink};
use crate::support::*;

#[test]
fn the_blow_that_takes_the_last_health_gets_the_credit_and_the_dead_take_no_more() {
    let mut world = world();
    let unit = world.add(foe(Vec3::ZERO).health(10.0).tag(5));
    // The order of their ids is not that of their arrivals.
    let [_, third, first, second] = [8.0, 6.0, 2.0, 4.0].map(|x| {
        let launcher = world.add(Unit::at(east(x)).tag(x as u64));
        world.shoot(world.shot("Fast", east(x), unit).launcher(launcher).damage(4.0))
    });
    let log = world.log(1);
    let blows: Vec<_> =
        log.damage.iter().map(|it| (it.missile, it.launcher_tag, it.fatal)).collect();
    assert_eq!(blows, [(first, 2, false), (second, 4, false), (third, 6, true)]);
    let deaths: Vec<_> = log.deaths.iter().map(|it| (it.unit, it.tag, it.position)).collect();
    assert_eq!(deaths, [(unit, 5, Vec3::ZERO)]);
    assert_eq!((world.unit(unit), world.unit_count(), world.stats().deaths), (None, 4, 1));
}

#[test]
fn blows_at_one_time_go_by_the_ids_of_their_missiles() {
    let mut world = world();
    let unit = world.add(foe(Vec3::ZERO).health(2.0));
    let piercing = Munition::new().hits_units(Teams::All).pierce(1);
    let first = world.shoot(world.shot("Dart", Vec3::ZERO, unit).damage(1.0));
    let second = world.shoot_with(world.shot("Dart", Vec3::ZERO, east(9.0)).damage(1.0), piercing);
    let blows: Vec<_> = world.log(1).damage.iter().map(|it| (it.missile, it.fatal)).collect();
    assert_eq!(blows, [(first, false), (second, true)]);
}

#[test]
fn deaths_are_in_the_order_of_time() {
    let mut world = world();
    let units = [9.0, 3.0, 6.0].map(|x| world.add(foe(east(x)).health(1.0)));
    for unit in units {
        world.shoot(world.shot("Fast", Vec3::ZERO, unit).damage(1.0));
    }
    let dead: Vec<_> = world.log(1).deaths.iter().map(|death| death.unit).collect();
    assert_eq!(dead, [units[1], units[2], units[0]]);
}

#[test]
fn health_can_be_given_changed_and_taken_away() {
    let mut world = world();
    let unit = world.add(foe(east(2.0)));
    for (health, left) in
        [(None, None), (Some(5.0), Some(2.0)), (Some(3.5), Some(0.5)), (None, None)]
    {
        world.set_health(unit, health).unwrap();
        world.shoot(world.shot("Fast", Vec3::ZERO, unit).damage(3.0));
        assert_eq!(world.log(1).amounts(), [(unit, 3.0)]);
        assert_eq!(world.status(unit).health, left);
    }
}

#[test]
fn a_splash_comes_with_a_landing_or_a_hit_but_not_with_an_expiry_or_a_removal() {
    for outcome in [Outcome::Landed, Outcome::Hit, Outcome::Expired, Outcome::Removed] {
        let mut world = builder().longest_flight(2.0).build().unwrap();
        let bystander = world.add(foe(vec3(1.0, 3.0, 0.0)));
        let runner = world.add(Unit::at(east(4.0)).velocity(east(5.0)));
        world.add_solid(Solid::sphere(east(2.0), 0.25)).unwrap();
        let mover = match outcome {
            Outcome::Landed => "Lob",
            Outcome::Hit => "Dart",
            _ => "Still",
        };
        let munition = Munition::new().hits_solids(true).splash(Splash::new([(9.0, 0.5)]));
        let missile = world.shoot_with(world.shot(mover, Vec3::ZERO, runner).damage(6.0), munition);
        if outcome == Outcome::Removed {
            world.remove_missile(missile).unwrap();
        }
        let log = world.log(3 * SECOND);
        log.ending(missile, outcome);
        assert_eq!(log.amounts(), Vec::from_iter((mover != "Still").then_some((bystander, 3.0))));
    }
}

/// Sets off a blast at the origin, which pushes by 6 within a cell and by 3 within 4.
fn blast(world: &mut World) {
    let splash = Splash::new([(1.0, 1.0), (4.0, 0.5)]).teams(Teams::All).push(6.0);
    let centre = Vec3::Z * 0.5;
    world.shoot_with(world.shot("Dart", centre, centre), Munition::new().splash(splash));
    world.step();
}

#[test]
fn a_push_sends_resting_bodies_sliding_on_either_ice_by_their_masses() {
    let smooth = PhysicalIce::new().friction(0.0).drag(0.0);
    for ice in [Ice::from(smooth), ClassicIce::new().decelerations([0.0; 3]).into()] {
        let movers = world().movers().clone();
        let mut world = rink(ice).movers(movers).build().unwrap();
        let heavy = body_at(0.0, -3.0).body(Body::new().mass(4.0));
        let units = [body_at(1.25, 0.0), player_at(-1.8, 2.4), heavy, body_at(-6.0, 0.0)]
            .map(|it| world.add(it));
        world.run(SECOND);
        assert_eq!(world.status(units[0]).asleep, matches!(ice, Ice::Physical(_)));
        blast(&mut world);
        let starts = units.map(|unit| world.place(unit));
        world.run(SECOND / 2);
        let slides = [vec2(6.0, 0.0), vec2(-1.8, 2.4), vec2(0.0, -0.75), Vec2::ZERO];
        for ((unit, start), slide) in units.into_iter().zip(starts).zip(slides) {
            crate::ground::assert_at(world.status(unit).slide, slide, 1.0e-3);
            crate::ground::assert_at(world.place(unit) - start, 0.5 * slide, 1.0e-2);
        }
    }
}

#[test]
fn a_push_adds_to_a_slide_and_friction_ends_it() {
    let ice = PhysicalIce::new().friction(2.0).drag(0.0);
    let terrain = painted(field(), &everywhere(), Surface::Ice);
    let mut world = builder().terrain(terrain).ice(ice).build().unwrap();
    let unit = world.add(body_at(2.0, 0.0).velocity(east(1.0)));
    blast(&mut world);
    let (start, speed) = (world.place(unit).x, 4.0 - 2.0 / 32.0);
    assert_near(world.status(unit).slide.x, speed, 1.0e-3);
    world.run(3 * SECOND);
    assert_near(world.place(unit).x - start, speed * speed / 4.0, 0.07);
}

#[test]
fn a_push_is_reported_but_moves_nothing_that_is_not_on_ice() {
    let mut world = world_on(field());
    let units = [body_at(2.0, 0.0), Unit::at(vec3(0.0, 2.0, 0.5))].map(|unit| world.add(unit));
    blast(&mut world);
    let pushes: Vec<_> = world.damage().iter().map(|damage| damage.push).collect();
    assert_eq!(pushes, [vec2(3.0, 0.0), vec2(0.0, 3.0)]);
    world.run(SECOND);
    assert_eq!(units.map(|unit| world.place(unit)), [vec2(2.0, 0.0), vec2(0.0, 2.0)]);
}
