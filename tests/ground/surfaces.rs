//! Painting surfaces, and what the bodies on them feel.

use enfilade::{Footing, Region, Surface, Vec2, Vec3, vec2, vec3};

use crate::support::*;

fn contains(region: &Region, point: Vec2) -> bool {
    match region {
        Region::Rectangle(low, high) => point.cmpge(*low).all() && point.cmplt(*high).all(),
        Region::Disc(centre, radius) => point.distance(*centre) < *radius,
        Region::Polygon(corners) => {
            // The winding number has the parity of the crossings, and is found another way.
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let bearing = |corner: &Vec2| (*corner - point).as_dvec2();
            let angle: f64 = edges.map(|(from, to)| bearing(from).angle_to(bearing(to))).sum();
            (angle / std::f64::consts::TAU).round() as i32 % 2 != 0
        }
        _ => unreachable!(),
    }
}

#[test]
fn a_cell_has_the_surface_of_the_last_shape_over_its_middle() {
    let (mut random, mut terrain, mut strokes) = (Random::new(1), field(), Vec::new());
    for stroke in 0..30 {
        let corner = random.point(70.0);
        let region = match stroke % 3 {
            0 => Region::Rectangle(corner, corner + random.point(40.0).abs()),
            1 => Region::Disc(corner, random.between(0.0, 30.0)),
            _ => Region::Polygon((0..7).map(|_| corner + random.point(40.0)).collect()),
        };
        let surface = random.pick(&[Surface::Ground, Surface::Ice, Surface::Blocked]);
        terrain.paint(&region, surface).unwrap();
        strokes.push((region, surface));
    }
    for cell in 0..128 * 128 {
        let middle = vec2((cell % 128) as f32, (cell / 128) as f32) - 63.5;
        let last = strokes.iter().rfind(|(region, _)| contains(region, middle));
        let expected = last.map_or(Surface::Ground, |stroke| stroke.1);
        assert_eq!(terrain.surface_at(middle + random.point(0.49)), expected, "at {middle}");
    }
}

#[test]
fn footing_follows_from_the_place_and_not_from_the_way_there() {
    let terrain = painted(field(), &Region::Disc(vec2(-3.0, 0.0), 6.0), Surface::Ice);
    let terrain = painted(terrain, &Region::Disc(vec2(3.0, 0.0), 6.0), Surface::Ice);
    let mut world = world_on(painted(terrain, &Region::Disc(Vec2::ZERO, 2.0), Surface::Ground));
    let (mut random, pawn, mut ticks_on_ice) = (Random::new(2), world.add(player_at(0.0, 0.0)), 0);
    for tick in 0..3000 {
        if tick % 100 == 0 {
            world.move_unit(pawn, random.point(8.0).extend(0.0)).unwrap();
            world.tell(pawn, enfilade::Order::move_along(random.direction()));
        }
        world.step();
        let is_ice = world.terrain().unwrap().surface_at(world.place(pawn)) == Surface::Ice;
        assert_eq!(world.status(pawn).footing, if is_ice { Footing::Ice } else { Footing::Ground });
        ticks_on_ice += u32::from(is_ice);
    }
    assert!((300..2700).contains(&ticks_on_ice), "{ticks_on_ice}");
}

#[test]
fn a_sleeper_feels_paint_in_the_next_tick_even_past_the_edge() {
    let mut world = world_on(field());
    let [inside, outside] = [0.0, 500.0].map(|x| world.add(body_at(x, 0.0)));
    world.run(4);
    assert!(world.status(inside).asleep && world.status(outside).asleep);
    world.paint(&rectangle([-64.0; 2], [64.0; 2]), Surface::Ice).unwrap();
    world.step();
    assert_eq!([inside, outside].map(|unit| world.status(unit).footing), [Footing::Ice; 2]);
}

#[test]
fn a_body_that_is_walled_in_is_put_outside() {
    let mut world = world_on(field());
    let unit = world.add(body_at(0.5, 0.5));
    world.run(4);
    world.paint(&rectangle([-9.0, -9.0], [3.0, 9.0]), Surface::Blocked).unwrap();
    world.step();
    assert_at(world.place(unit), vec2(3.5, 0.5), 0.01);
}

#[test]
fn ice_rises_with_the_water() {
    let mut world = world_on(flooded(painted(field(), &everywhere(), Surface::Ice), 2.0));
    let unit = world.add(body_at(0.0, 0.0));
    world.run(4);
    assert_eq!(world.position(unit), Some(vec3(0.0, 0.0, 2.0)));
    world.set_water_level(Some(5.0)).unwrap();
    world.step();
    assert_eq!(world.position(unit), Some(vec3(0.0, 0.0, 5.0)));
}

#[test]
fn rollback_undoes_paint_and_water_and_replays_them_alike() {
    let mut world = world_on(field());
    let unit = world.add(body_at(0.0, 0.0));
    let (checkpoint, before) = (world.checkpoint(), world.state_hash());
    let mut endings = Vec::new();
    for _ in 0..2 {
        world.paint(&Region::Disc(vec2(40.0, 40.0), 3.0), Surface::Blocked).unwrap();
        assert_ne!(world.state_hash(), before);
        world.paint(&Region::Disc(Vec2::ZERO, 9.0), Surface::Ice).unwrap();
        world.set_water_level(Some(0.2)).unwrap();
        world.set_velocity(unit, Vec3::X * 4.0).unwrap();
        assert!(world.second_of(unit).x > 2.0);
        endings.push(world.state_hash());

        world.restore(&checkpoint);
        let terrain = world.terrain().unwrap();
        assert_eq!(
            (terrain.surface_at(Vec2::ZERO), terrain.water_level()),
            (Surface::Ground, None)
        );
        assert_eq!(world.state_hash(), before);
    }
    assert_eq!(endings[0], endings[1]);
}
