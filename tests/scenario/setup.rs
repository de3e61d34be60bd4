//! The world's rules, terrain, movers and units.

use std::fs;

use enfilade::{EventKind, Hills, Outcome, Scenario, Vec3, vec2, vec3};

use crate::{assert_near, events, launches, positions, scenario, start, units};

const SHOT: &str = "[[launchers]]\nname = 'gun'\nfrom.point = [0, 0, 0]\nat.point = [10, 0, 0]";

fn laid_out(keys: &str) -> Vec<Vec3> {
    positions(&start(&scenario(&format!("[[units]]\nname = 'a'\n{keys}"))), "a")
}

#[test]
fn the_top_keys_set_the_worlds_rules() {
    let simulation = start(&scenario("seed = 9\nticks = 12\ntick_rate = 20"));
    let world = simulation.world();
    assert_eq!((world.seed(), simulation.last_tick(), world.tick_rate()), (9, 12, 20.0));

    let ending = |keys: &str| {
        let (tick, event) = events(&mut start(&scenario(&format!("{keys}\n{SHOT}"))), 20)[1];
        (tick, event.kind)
    };
    let expired = EventKind::Ended(Outcome::Expired);
    assert_eq!(ending(""), (9, EventKind::Ended(Outcome::Arrived)));
    assert_eq!(ending("longest_flight = 0.125"), (3, expired));
    assert_eq!(ending("bounds = { low = [-1, -1, -1], high = [5.5, 1, 1] }"), (5, expired));
}

#[test]
fn ordered_shapes_put_each_unit_in_its_place() {
    assert_near(&laid_out("count = 2\nplace.point = [1, 2, 3]"), &[[1., 2., 3.]; 2]);
    assert_near(&laid_out("place.points = [[1, 0, 0], [0, 2, 0]]"), &[[1., 0., 0.], [0., 2., 0.]]);
    assert_near(
        &laid_out("count = 3\nplace.line = { from = [0, 0, 0], to = [4, 0, 2] }"),
        &[[0., 0., 0.], [2., 0., 1.], [4., 0., 2.]],
    );
    assert_near(
        &laid_out("count = 4\nplace.ring = { centre = [1, 0, 5], radius = 2 }"),
        &[[3., 0., 5.], [1., 2., 5.], [-1., 0., 5.], [1., -2., 5.]],
    );
    assert_near(
        &laid_out("count = 5\nplace.grid = { size = [6, 4] }"),
        &[[-2., -1., 0.], [0., -1., 0.], [2., -1., 0.], [-2., 1., 0.], [0., 1., 0.]],
    );
    assert_near(&laid_out("count = 2\nplace.grid = { size = [0, 0] }"), &[[0.; 3]; 2]);
}

#[test]
fn random_shapes_are_filled_evenly() {
    let disc = laid_out("count = 4000\nplace.disc = { centre = [50, 0, 0], radius = 10 }");
    let within = |radius| disc.iter().filter(|p| p.distance(vec3(50., 0., 0.)) <= radius).count();
    assert_eq!(within(10.001), 4000);
    assert!((900..1100).contains(&within(5.0)), "{}", within(5.0));

    let oblong = laid_out("count = 4000\nplace.rectangle = { size = [20, 4] }");
    assert!(oblong.iter().all(|p| p.x.abs() <= 10.0 && p.y.abs() <= 2.0));
    let corner = oblong.iter().filter(|p| p.x > 5.0 && p.y < 0.0).count();
    assert!((430..570).contains(&corner), "{corner}");
}

#[test]
fn a_group_gives_its_units_their_properties() {
    let simulation = start(&scenario(
        "[[units]]
        name = 'a'
        count = 500
        place.point = [0, 0, 0]
        radius = 0.75
        hover = 2
        tag = 7
        velocity = [10, 0, 0]
        drift = { base = 1, range = 2 }",
    ));
    let units = units(&simulation, "a");
    assert!(units.iter().all(|unit| (unit.radius, unit.position.z, unit.tag) == (0.75, 2.0, 7)));
    let drifts: Vec<_> = units.iter().map(|unit| unit.velocity - vec3(10., 0., 0.)).collect();
    assert!(drifts.iter().all(|drift| (0.999..3.001).contains(&drift.length())));
    let mean_speed = drifts.iter().map(|drift| drift.length()).sum::<f32>() / 500.0;
    assert!((mean_speed - 2.0).abs() < 0.1 && drifts.iter().sum::<Vec3>().length() < 120.0);
}

#[test]
fn units_that_turn_back_stay_near_their_place() {
    let mut simulation = start(&scenario(
        "[[units]]\nname = 'a'\ncount = 2\nplace.point = [0, 0, 0]\nvelocity = [32, 0, 0]\nturn_back_every = 3",
    ));
    let track = [(); 7].map(|()| {
        simulation.step().unwrap();
        positions(&simulation, "a").iter().map(|p| p.x as i32).collect::<Vec<_>>()
    });
    assert_eq!(track, [[1, 1], [2, 2], [3, 1], [2, 0], [1, -1], [0, 0], [1, 1]]);
}

#[test]
fn terrain_comes_from_heights_or_hills() {
    let grid =
        scenario("[terrain.grid]\nheights = [[0, 4], [8, 8]]\norigin = [10, 0]\nspacing = 2");
    assert_eq!(start(&grid).world().terrain().unwrap().height_at(vec2(11.0, 0.0)), 2.0);

    let simulation =
        start(&scenario("terrain.hills = { size = 40, height = 9, wavelength = 11, seed = 3 }"));
    let found = simulation.world().terrain().unwrap();
    let expected = Hills::new(40.0).height(9.0).wavelength(11.0).seed(3).generate().unwrap();
    assert_eq!(found.extent(), expected.extent());
    assert_eq!(found.height_at(vec2(3.0, -7.0)), expected.height_at(vec2(3.0, -7.0)));
}

#[test]
fn heightmaps_and_catalogs_are_found_beside_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let samples = [0, 0, 0, 0, 0, u16::MAX].map(u16::to_le_bytes);
    fs::write(folder.path().join("map.r16"), samples.as_flattened()).unwrap();
    let xml = r#"<Catalog><CMoverMissile id="Own" parent="MissileDefault"/></Catalog>"#;
    fs::write(folder.path().join("own.xml"), xml).unwrap();
    let image =
        "file = 'map.r16', black = -1, white = 5, samples = [3, 2], origin = [4, 0], spacing = 2";
    let text = format!(
        "version = 1\ncatalogs = ['own.xml']\nterrain.image = {{ {image} }}\n{SHOT}\nsalvo = 20"
    );
    fs::write(folder.path().join("scene.toml"), text).unwrap();

    let mut simulation = start(&Scenario::load(folder.path().join("scene.toml")).unwrap());
    let height = |x, y| simulation.world().terrain().unwrap().height_at(vec2(x, y));
    assert_eq!([height(8.0, 0.0), height(7.0, 0.0), height(8.0, 2.0)], [5.0, 2.0, -1.0]);
    let own = simulation.world().mover("Own").unwrap();
    let movers: Vec<_> = launches(&mut simulation, 1).iter().map(|(_, e)| e.mover).collect();
    assert_eq!(movers, [own; 20]);
}

#[test]
fn scaling_multiplies_counts_and_area() {
    let scenario = scenario(
        "terrain.hills.size = 20
        [[units]]
        name = 'a'
        place.ring = { centre = [1, 0, 3], radius = 2 }
        [[launchers]]
        name = 'gun'
        from.around_target = [5, 5]
        at.point = [7, 0, 1]
        salvo = 3",
    );
    let mut simulation = start(&scenario.clone().scale(2.0).unwrap().scale(2.0).unwrap());
    assert_eq!(simulation.world().terrain().unwrap().extent().1, vec2(20.0, 20.0));
    assert_near(
        &positions(&simulation, "a"),
        &[[6., 0., 3.], [2., 4., 3.], [-2., 0., 3.], [2., -4., 3.]],
    );
    let launches = launches(&mut simulation, 1);
    assert_eq!(launches.len(), 12);
    assert!(
        launches.iter().all(|(_, e)| (e.position.distance(vec3(14., 0., 1.)) - 5.0).abs() < 1e-3)
    );
    assert_eq!(start(&scenario.scale(0.001).unwrap()).world().unit_count(), 1);
}

#[test]
fn overrides_change_add_and_remove_keys() {
    let overrides = [
        ("ticks", ""),
        ("seed", "5"),
        ("terrain.grid.heights", "[[3, 3], [3, 3]]"),
        ("launchers.gun.at.point.0", "20"),
        ("launchers.0.name", "cannon"),
        ("movers.Dart.phases.0.speed", "64"),
        ("movers.Dart.phases.0.ignores_terrain", "true"),
    ];
    let written = scenario(&format!("ticks = 3\n{SHOT}"));
    let changed = overrides.iter().fold(written, |s, (key, value)| s.set(key, value).unwrap());
    let mut simulation = start(&changed);
    assert_eq!((simulation.last_tick(), simulation.world().seed()), (320, 5));
    assert_eq!(simulation.world().terrain().unwrap().height_at(vec2(0.0, 0.0)), 3.0);
    let (tick, ending) = events(&mut simulation, 20)[1];
    assert_eq!((tick, simulation.launcher_name(ending.tag)), (9, Some("cannon")));
    assert_near(&[ending.position], &[[19.9, 0.0, 0.0]]);
}
