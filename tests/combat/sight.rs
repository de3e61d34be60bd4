//! What teams see.

use crate::support::*;

fn spotter(x: f32, y: f32, sight: f32) -> Unit {
    body_at(x, y).team(0).sight(sight)
}

#[test]
fn what_a_team_sees_is_what_traces_find() {
    let (mut agreed, mut hidden, mut all) = (0, 0, 0);
    for seed in 0..12 {
        let terrain = Hills::new(200.0).height(9.0).wavelength(24.0).seed(seed).generate().unwrap();
        let (mut world, random) = (world_on(terrain.clone()), &mut Random::new(seed));
        let (place, sight) = (random.point(50.0).round(), random.pick(&[7.5, 14.0, 40.0]));
        let viewer = world.add(spotter(place.x, place.y, sight));
        world.step();
        let (eye, mut fog) =
            (world.position(viewer).unwrap() + Vec3::Z, vec![Visibility::Visible; 201 * 201]);
        world.read_fog(0, Vec2::splat(-100.0), 201, &mut fog).unwrap();
        for (index, &known) in fog.iter().enumerate() {
            let point = vec2((index % 201) as f32, (index / 201) as f32) - 100.0;
            if point.distance(place) > sight + 0.01 {
                assert_eq!(known, Visibility::Unexplored);
            } else if point.distance(place) < sight - 0.01 {
                let is_clear = |height| {
                    world
                        .trace(Trace::ray(eye, point.extend(terrain.height_at(point) + height)))
                        .unwrap()
                        .is_none()
                };
                let is_seen = known == Visibility::Visible;
                assert!(
                    if is_seen { is_clear(1.6) } else { !is_clear(0.02) },
                    "{seed} {place} {point}"
                );
                assert_eq!(world.visibility(0, point + 0.4).unwrap(), known);
                (agreed, hidden, all) = (
                    agreed + u32::from(is_seen == is_clear(0.5)),
                    hidden + u32::from(!is_seen),
                    all + 1,
                );
            }
        }
    }
    assert!(agreed * 100 > all * 98 && hidden * 4 > all, "{agreed} and {hidden} of {all}");
}

#[test]
fn ridges_and_solids_hide_what_is_behind_them_but_not_from_fliers_nor_fliers() {
    for is_solid in [false, true] {
        let mut world = world_on(if is_solid { field() } else { ridge() });
        let wall = is_solid
            .then(|| world.add_solid(Solid::cuboid(east(10.3), vec3(0.2, 60.0, 8.0))).unwrap());
        world.add(spotter(0.0, 0.0, 25.0));
        world.add(
            ai_at(0.0, 3.0).body(Body::new().fly_speed(1.0)).altitude(2.0).team(2).sight(25.0),
        );
        let units = [east(4.0), east(18.0), vec3(18.0, 0.0, 3.0), east(-27.0)]
            .map(|place| world.add(foe(place)));
        world.step();
        let seen = |world: &World, team| units.map(|unit| world.sees(team, unit).unwrap());
        assert_eq!(
            [0, 2, 3].map(|team| seen(&world, team)),
            [[true, false, true, false], [true, true, true, false], [true; 4]]
        );
        if let Some(wall) = wall {
            world.remove_solid(wall).unwrap();
            world.step();
            assert_eq!(seen(&world, 0), [true, true, true, false]);
        }
    }
}

#[test]
fn a_spotter_serves_its_teams_guns_and_its_allies() {
    for team in [0, 2] {
        let mut world = world();
        world.add_armed(gunner().sight(5.0), Weapon::instant().range(30.0).period(0.0));
        let target = world.add(foe(east(20.0)));
        assert_eq!(world.log(SECOND).shots, []);
        let spotter = world.add(spotter(17.0, 3.0, 5.0).team(team));
        if team == 2 {
            assert_eq!(world.log(SECOND).shots, []);
            world.set_alliances(&[&[0, 2]]).unwrap();
        }
        assert_eq!(world.log(SECOND).fired_at().last(), Some(&target));
        world.remove_unit(spotter).unwrap();
        assert_eq!(world.log(SECOND).shots, []);
        assert_eq!(
            [0.0, 20.0, 40.0].map(|x| world.visibility(0, vec2(x, 0.0)).unwrap()),
            [Visibility::Visible, Visibility::Explored, Visibility::Unexplored]
        );
    }
}

#[test]
fn the_fog_of_units_that_have_moved_is_that_of_units_put_where_they_stopped() {
    let terrain = Hills::new(200.0).height(6.0).wavelength(30.0).generate().unwrap();
    let (mut world, random) =
        (builder().terrain(terrain.clone()).threads(2).build().unwrap(), &mut Random::new(1));
    let units =
        Vec::from_iter((0..300).map(|_| {
            spotter(0.0, 0.0, random.pick(&[3.0, 6.0])).body(Body::new().collides(false))
        }));
    let ids = Vec::from_iter(units.iter().map(|&unit| world.add(unit)));
    for _ in 0..40 {
        ids.iter().for_each(|&id| world.move_unit(id, random.point(95.0).extend(-9.0)).unwrap());
        world.step();
    }
    world.run(SECOND);
    let mut fresh = world_on(terrain);
    units
        .iter()
        .zip(ids)
        .for_each(|(unit, id)| _ = fresh.add(unit.position(world.position(id).unwrap())));
    fresh.step();
    let [found, expected] = [world, fresh].map(|world| {
        let mut fog = vec![Visibility::Visible; 201 * 201];
        world.read_fog(0, Vec2::splat(-100.0), 201, &mut fog).unwrap();
        fog
    });
    assert!(
        found.iter().zip(&expected).all(|(&found, &expected)| (found == Visibility::Visible)
            == (expected == Visibility::Visible))
    );
    assert!(found.iter().filter(|&&known| known == Visibility::Explored).count() > 10_000);
}

#[test]
fn a_throng_on_the_move_sees_nearly_what_it_would_standing_and_rolls_back() {
    let terrain = Hills::new(900.0).height(14.0).generate().unwrap();
    let (mut world, random) =
        (builder().terrain(terrain.clone()).threads(2).build().unwrap(), &mut Random::new(2));
    for _ in 0..1100 {
        let place = random.point(420.0);
        world.add(
            gunner()
                .position(place.extend(0.0))
                .hover(0.0)
                .sight(14.0)
                .velocity((random.direction() * 4.0).extend(0.0)),
        );
    }
    world.run(SECOND);
    let (checkpoint, save) = (world.checkpoint(), world.save().unwrap());
    let mut loaded = World::builder().threads(1).load(&save).unwrap();
    world.run(20);
    world.restore(&checkpoint);
    [&mut world, &mut loaded].into_iter().for_each(|world| world.run(SECOND));
    assert_eq!(world.state_hash(), loaded.state_hash());

    let mut still = world_on(terrain);
    world.all().iter().for_each(|unit| _ = still.add(gunner().position(unit.position).sight(14.0)));
    still.step();
    let [found, expected] = [world, still].map(|world| {
        let mut fog = vec![Visibility::Visible; 901 * 901];
        world.read_fog(0, Vec2::splat(-450.0), 901, &mut fog).unwrap();
        Vec::from_iter(fog.into_iter().map(|known| known == Visibility::Visible))
    });
    let wrong = found.iter().zip(&expected).filter(|(found, expected)| found != expected).count();
    let seen = expected.iter().filter(|&&is_seen| is_seen).count();
    assert!(wrong * 7 < seen, "{wrong} of {seen}");
}

#[test]
fn wrong_questions_are_refused() {
    let (world, mut fog) = (world(), [Visibility::Visible; 6]);
    for (team, x, columns) in [(24, 0.0, 3), (0, f32::NAN, 3), (0, 0.0, 0), (0, 0.0, 4)] {
        assert!(world.read_fog(team, vec2(x, 0.0), columns, &mut fog).is_err());
    }
}
