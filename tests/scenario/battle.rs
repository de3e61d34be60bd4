//! The scene `battle`, and the long field that it is fought on.

use std::collections::BTreeSet;

use enfilade::{Footing, Scenario, Surface, Vec2, builtin_movers};

use crate::{assert_near, events, positions, scenario, start};

const LONG: &str = "scale_along = 'x'
    [terrain]
    hills = { size = 30, depth = 50, basins = [{ size = [10, 20], drop = 2, shore = 8 }] }
    surfaces = [{ ice.ellipse.size = [10, 20] }, { blocked.disc = { centre = [0, 20], radius = 2 } }]
    [[units]]
    name = 'ring'
    place.ring = { centre = [1, 1, 0], radius = 2 }
    count = 1";

#[test]
fn a_scale_along_one_axis_leaves_the_other_alone() {
    let run = start(&scenario(LONG).scale(4.0).unwrap());
    let expected = [[12.0, 1.0, 0.0], [4.0, 3.0, 0.0], [-4.0, 1.0, 0.0], [4.0, -1.0, 0.0]];
    assert_near(&positions(&run, "ring"), &expected);
    let ground = run.world().terrain().unwrap();
    assert_eq!(ground.extent(), (Vec2::new(-60.0, -25.0), Vec2::new(60.0, 25.0)));
    for (x, y, surface) in [
        (19.5, 0.5, Surface::Ice),
        (20.5, 0.5, Surface::Ground),
        (0.5, 9.5, Surface::Ice),
        (0.5, 10.5, Surface::Ground),
        (15.5, 7.5, Surface::Ground),
        (7.5, 20.5, Surface::Blocked),
        (0.5, 22.5, Surface::Ground),
    ] {
        assert_eq!(ground.surface_at(Vec2::new(x, y)), surface, "at {x}, {y}");
    }
}

#[test]
fn a_basin_is_a_bowl_from_whose_rim_the_hills_rise() {
    let dug = start(&scenario(LONG));
    let plain = start(&scenario(LONG).set("terrain.hills.basins", "").unwrap());
    let [dug, plain] = [&dug, &plain]
        .map(|run| move |x, y| run.world().terrain().unwrap().height_at(Vec2::new(x, y)));
    assert_eq!(
        [dug(0.0, 0.0), dug(0.0, 5.0), dug(5.0, 0.0), dug(0.0, -10.0)],
        [-2.0, -1.5, 0.0, 0.0]
    );
    for (x, y, share) in [(9.0, 0.0, 0.5), (0.0, 14.0, 0.5), (14.0, 0.0, 1.0), (0.0, -19.0, 1.0)] {
        assert!(plain(x, y) > 0.1 && (dug(x, y) - share * plain(x, y)).abs() < 1e-4, "at {x}, {y}");
    }
}

#[test]
fn the_battle_holds_five_missiles_to_a_unit_for_a_minute() {
    for scale in [0.01, 0.05] {
        let mut run = start(&Scenario::builtin("battle").unwrap().scale(scale).unwrap());
        assert_eq!(run.world().unit_count() as f64, (10_000.0 * scale).round());
        events(&mut run, 96);
        for _ in 0..6 {
            run.reset_stats();
            (0..320).for_each(|_| _ = run.step().unwrap());
            let stats = run.world().stats();
            let mean = |steps| steps as f64 / 320.0 / scale;
            assert!((40_000.0..60_000.0).contains(&mean(stats.missile_steps)), "{stats:?}");
            assert!((9_500.0..=10_000.0).contains(&mean(stats.unit_steps)), "{stats:?}");
        }
        let members: usize = run.groups().map(|(_, units)| units.len()).sum();
        assert_eq!(members, run.world().unit_count());
    }
}

#[test]
fn the_battle_has_all_that_it_is_there_to_show() {
    let mut run = start(&Scenario::builtin("battle").unwrap().scale(0.1).unwrap());
    let (mut seen, mut movers, mut units) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    for _ in 0..320 {
        for event in run.step().unwrap() {
            seen.insert(event.kind.name());
            movers.insert(event.mover);
        }
        run.world().read_units(&mut units);
        for unit in &units {
            let slides = unit.footing == Footing::Ice && unit.slide.length() > 0.5;
            seen.extend(slides.then_some("sliding"));
            seen.extend(unit.carried.then_some("carried"));
            seen.extend(unit.platform.map(|_| "riding"));
        }
    }
    let expected = "carried docked hit intercepted pierced riding sliding turned_back";
    assert!(expected.split(' ').all(|what| seen.contains(what)), "{seen:?}");
    assert_eq!(movers.len(), builtin_movers().len());
    let tiers_in_use = run.world().tier_counts().iter().filter(|&&pawns| pawns > 0).count();
    assert!(run.world().stats().deaths > 0 && tiers_in_use > 2);
}
