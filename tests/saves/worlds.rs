//! A loaded world is the one that was saved.

use enfilade::{
    ControllerId, Error, Order, Region, Simd, Simulation, Surface, Terrain, Unit, Vec2, Vec3,
    World, vec2, vec3,
};

use crate::fault;
use crate::file::File;
use crate::tour::{self, reports, view};

#[test]
fn a_save_between_commands_and_their_tick_looks_and_goes_on_the_same() {
    for tick in 0..30 {
        let mut original = tour::at(tick);
        let save = original.save().unwrap();
        let mut loaded = Simulation::load(&save, tour::builder()).unwrap();
        assert_eq!(view(loaded.world()), view(original.world()), "at {tick}");
        assert!(loaded.save().unwrap() == save, "at {tick}");
        for run in [&mut original, &mut loaded] {
            run.step().unwrap();
        }
        while original.tick() < if tick % 10 == 0 { 300 } else { tick + 8 } {
            let [loaded, original] = [&mut loaded, &mut original].map(|run| {
                let seen = (reports(run.world()), view(run.world()));
                tour::step(run);
                seen
            });
            assert_eq!(loaded, original, "from {tick}");
        }
        assert_eq!(enfilade::diff(&loaded.save().unwrap(), &original.save().unwrap()), Ok(vec![]));
    }
}

#[test]
fn pawns_that_wait_for_routes_keep_their_turns() {
    let mut terrain = Terrain::flat(64.0).unwrap();
    terrain.paint(&Region::Rectangle(vec2(0.0, -20.0), vec2(1.0, 20.0)), Surface::Blocked).unwrap();
    let mut original = World::builder().terrain(terrain).tick_rate(500.0).build().unwrap();
    // More than are given a route in so short a tick, with a goal each.
    let pawns: Vec<_> = (0..600)
        .map(|index| {
            let y = index as f32 / 30.0 - 10.0;
            let pawn =
                original.spawn(Unit::at(vec3(-3.0, y, 0.0)).controller(ControllerId::AI)).unwrap();
            original.order(pawn, &Order::go_to(vec2(3.0, y))).unwrap();
            pawn
        })
        .collect();
    original.step();
    original.remove_unit(pawns[590]).unwrap();
    original.order(pawns[591], &Order::halt()).unwrap();
    let save = original.save().unwrap();
    assert!((100..590).contains(&original.stats().route_waits));
    let mut loaded = World::builder().load(&save).unwrap();
    for _ in 0..200 {
        original.step();
        loaded.step();
        assert_eq!(loaded.state_hash(), original.state_hash());
    }
}

#[test]
fn the_builder_gives_the_settings_and_the_save_gives_the_rules() {
    let run = tour::at(4);
    let builder = tour::builder().seed(99).tick_rate(7.0).threads(3).simd(Simd::Scalar);
    // A simulation's save holds its world's.
    let world = builder.terrain(Terrain::flat(9.0).unwrap()).load(&run.save().unwrap()).unwrap();
    assert_eq!(
        (world.seed(), world.tick_rate(), world.threads(), world.simd()),
        (5, 32.0, 3, Simd::Scalar)
    );
    assert!(world.save().unwrap() == run.world().save().unwrap());

    let refused = tour::builder().threads(0).load(&run.save().unwrap());
    assert!(matches!(refused, Err(Error::InvalidValue { what: "the number of threads", .. })));
}

#[test]
fn a_terrain_that_was_stretched_after_painting_keeps_its_cells() {
    let mut terrain =
        Terrain::from_heights(5, 3, (0..15).map(|at| at as f32 / 7.0).collect()).unwrap();
    terrain.paint(&Region::Rectangle(Vec2::X, vec2(2.0, 1.0)), Surface::Blocked).unwrap();
    let terrain = terrain.placed(vec2(-3.0, 8.0), 7.5).unwrap();
    let save = World::builder().terrain(terrain.clone()).build().unwrap().save().unwrap();
    let loaded = World::builder().load(&save).unwrap();
    for point in (0..1600).map(|at| vec2((at % 40) as f32 - 5.0, (at / 40) as f32)) {
        let read = |terrain: &Terrain| (terrain.height_at(point), terrain.surface_at(point));
        assert_eq!(read(loaded.terrain().unwrap()), read(&terrain));
    }
}

#[test]
fn the_hash_is_checked_unless_the_rules_were_other() {
    let file = File::read(&tour::at(4).save().unwrap()).with("world.rules.seed", 6);
    assert!(fault(tour::builder().load(&file.write())).to_string().contains("hash"));
    assert_eq!(tour::builder().load(&File { rules: 0, ..file }.write()).unwrap().seed(), 6);
}

#[test]
fn the_least_sights_are_saved() {
    for sight in [0.0, -0.0, 1.0e-40, f32::MIN_POSITIVE] {
        let mut world = World::builder().build().unwrap();
        world.spawn(Unit::at(Vec3::ZERO).team(0).sight(sight)).unwrap();
        world.step();
        let loaded = World::builder().load(&world.save().unwrap()).unwrap();
        assert_eq!(loaded.state_hash(), world.state_hash());
    }
}
