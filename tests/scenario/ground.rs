//! Surfaces, water, gravity, ice and bodies.

use enfilade::{
    Body, ClassicIce, Footing, Ice, PhysicalIce, Region, Surface, Terrain, Unit, World,
};
use enfilade::{Scenario, Simulation, vec2, vec3};

use crate::{events, positions, scenario, start, units};

fn surfaces<const N: usize>(simulation: &Simulation, points: [[f32; 2]; N]) -> [&'static str; N] {
    points.map(|point| simulation.world().terrain().unwrap().surface_at(point.into()).name())
}

#[test]
fn regions_are_painted_in_order_and_stretch_with_the_scale() {
    let painted = scenario(
        "terrain.flat.size = 40
        terrain.surfaces = [
            { ice.rectangle = { centre = [5, 0], size = [20, 10] } },
            { blocked.disc = { radius = 3 } },
            { ground.polygon = [[0, 0], [9, 0], [0, 9]] },
        ]",
    );
    let points = [[14.5, -4.5], [15.5, 0.0], [-1.0, -1.0], [1.0, 1.0], [-4.5, 4.5]];
    let expected = ["ice", "ground", "blocked", "ground", "ice"];
    assert_eq!(surfaces(&start(&painted), points), expected);
    let far = points.map(|point| point.map(|coordinate| 3.0 * coordinate));
    assert_eq!(surfaces(&start(&painted.scale(9.0).unwrap()), far), expected);
}

#[test]
fn a_mask_is_found_beside_the_scenario_and_lies_under_the_regions() {
    let folder = tempfile::tempdir().unwrap();
    let file = std::fs::File::create(folder.path().join("mask.png")).unwrap();
    png::Encoder::new(file, 1, 2).write_header().unwrap().write_image_data(&[0, 255]).unwrap();
    let text = "version = 1
        terrain = { flat.size = 20, mask = 'mask.png', surfaces = [{ ice.disc.radius = 2 }] }";
    std::fs::write(folder.path().join("scene.toml"), text).unwrap();
    let simulation = start(&Scenario::load(folder.path().join("scene.toml")).unwrap());
    let found = surfaces(&simulation, [[0.0, 5.0], [0.0, 1.0], [0.0, -5.0]]);
    assert_eq!(found, ["blocked", "ice", "ground"]);
}

#[test]
fn gravity_ice_and_bodies_are_the_librarys() {
    let models: [(_, Ice); 2] = [
        ("physical.friction = 2", PhysicalIce::new().friction(2.0).into()),
        (
            "classic.decelerations = [1, 0.5, 0]",
            ClassicIce::new().decelerations([1.0, 0.5, 0.0]).into(),
        ),
    ];
    for (model, ice) in models {
        let mut simulation = start(&scenario(&format!(
            "gravity = 20
            ice.{model}
            terrain = {{ flat.size = 40, surfaces = [{{ ice.disc.radius = 15 }}] }}
            units = [
                {{ name = 'a', place.point = [0, 0, 0], velocity = [5, 0, 0], facing = 30, body = {{}} }},
                {{ name = 'b', place.point = [0, 5, 9], body.mass = 3 }},
            ]"
        )));
        let mut terrain = Terrain::flat(40.0).unwrap();
        terrain.paint(&Region::Disc(vec2(0.0, 0.0), 15.0), Surface::Ice).unwrap();
        let mut world = World::builder().terrain(terrain).gravity(20.0).ice(ice).build().unwrap();
        let slider = Unit::at(vec3(0.0, 0.0, 0.0)).velocity(vec3(5.0, 0.0, 0.0)).facing(30.0);
        let faller = Unit::at(vec3(0.0, 5.0, 9.0)).body(Body::new().mass(3.0));
        let ids = [slider.body(Body::new()), faller].map(|unit| world.spawn(unit).unwrap());
        (0..20).for_each(|_| _ = (world.step(), simulation.step().unwrap()));
        let found = ["a", "b"].map(|group| units(&simulation, group)[0]);
        assert_eq!(found, ids.map(|id| world.unit(id).unwrap()));
        assert!(found[0].position.x > 1.0 && found[1].position.z < 6.0);
    }
}

#[test]
fn commands_paint_flood_and_drain() {
    let mut simulation = start(&scenario(
        "terrain = { flat.size = 20, water_level = 0.25 }
        units = [{ name = 'a', place.point = [0, 0, 0], body = {} }]
        commands = [
            { tick = 1, set_water_level = 3 },
            { tick = 40, set_water_level = 'None' },
            { tick = 120, paint.ice.disc.radius = 4 },
        ]",
    ));
    let found = [1, 39, 80, 2].map(|ticks| {
        events(&mut simulation, ticks);
        (simulation.world().terrain().unwrap().water_level(), units(&simulation, "a")[0].footing)
    });
    let wet = [(Some(0.25), Footing::Ground), (Some(3.0), Footing::Swimming)];
    assert_eq!(found, [wet[0], wet[1], (None, Footing::Ground), (None, Footing::Ice)]);
}

#[test]
fn random_places_keep_bodies_out_of_walls_and_waders_out_of_the_deep() {
    let simulation = start(&scenario(
        "[terrain]
        grid = { heights = [[-10, -10], [10, 10]], origin = [-20, -20], spacing = 40 }
        water_level = 0
        surfaces = [{ blocked.rectangle = { centre = [-10, 0], size = [20, 40] } }]
        [[units]]
        name = 'waders'
        count = 300
        place.rectangle.size = [40, 40]
        radius = 0.5
        facing = 'random'
        body.swim_speed = 0",
    ));
    assert!(positions(&simulation, "waders").iter().all(|spot| spot.x >= 0.5 && spot.y >= -2.0));
    let leftward = units(&simulation, "waders").iter().filter(|unit| unit.facing > 0.0).count();
    assert!((110..190).contains(&leftward), "{leftward}");
}

#[test]
fn a_place_that_is_all_wall_still_spawns() {
    let simulation = start(&scenario(
        "terrain = { flat.size = 40, surfaces = [{ blocked.disc.radius = 6 }] }
        units = [{ name = 'a', count = 20, place.disc.radius = 2, body = {} }]",
    ));
    assert_eq!(simulation.world().unit_count(), 20);
}

#[test]
fn fresh_drifts_come_by_turns() {
    let mut simulation = start(&scenario(
        "units = [{ name = 'a', count = 12, place.disc.radius = 9, drift = 2, drift_every = 4 }]",
    ));
    simulation.step().unwrap();
    for _ in 0..8 {
        let before = units(&simulation, "a");
        simulation.step().unwrap();
        let after = units(&simulation, "a");
        assert_eq!(before.iter().zip(&after).filter(|(a, b)| a.velocity != b.velocity).count(), 3);
        assert!(after.iter().all(|unit| (unit.velocity.length() - 2.0).abs() < 1e-3));
    }
}

#[test]
fn the_rink_holds_its_discs_and_they_keep_colliding() {
    let mut simulation = start(&Scenario::builtin("ice-rink").unwrap().scale(0.04).unwrap());
    let energy = |simulation: &Simulation| -> f32 {
        units(simulation, "discs").iter().map(|disc| disc.slide.length_squared()).sum()
    };
    let at_first = energy(&simulation);
    let contacts = [(); 4].map(|()| {
        simulation.reset_stats();
        events(&mut simulation, 500);
        assert!((energy(&simulation) / at_first - 1.0).abs() < 1.0e-3);
        simulation.world().stats().contacts
    });
    assert!(contacts.iter().all(|&count| count > 5000.max(contacts[0] * 4 / 5)), "{contacts:?}");
    assert!(units(&simulation, "discs").iter().all(|disc| disc.footing == Footing::Ice));

    let terrain = simulation.world().terrain().unwrap();
    let cells = (-30..30).flat_map(|x| (-30..30).map(move |y| vec2(x as f32, y as f32) + 0.5));
    let ice = cells.filter(|&cell| terrain.surface_at(cell) == Surface::Ice).count();
    let covered = 400.0 * std::f32::consts::PI * 0.25 / ice as f32;
    assert!((0.19..0.21).contains(&covered), "{covered}");
}
