use glam::Vec3;

use crate::lanes::{Backend, Simd};
use crate::model::{Body, Ice, Unit};
use crate::space::Bounds;
use crate::store::{Stopwatch, Workers};
use crate::unit::{Context, Physics, Scratch, Units};

#[test]
fn sleepers_sit_apart_and_are_not_sorted_again() {
    let bounds = Bounds::new(Vec3::splat(-999.0), Vec3::splat(999.0)).unwrap();
    let (physics, backend) =
        (&Physics::new(32.0, bounds, 9.8, Ice::default()), Backend::new(Simd::Auto).unwrap());
    let context = Context { physics, terrain: None, decks: None, backend, reports_footing: false };
    let (mut units, mut scratch) = (Units::default(), Scratch::default());
    for index in 0..100 {
        // The first is still falling when the test ends.
        let place = Vec3::new(2.0 * index as f32, 0.0, if index == 0 { 900.0 } else { 0.0 });
        units
            .spawn(&Unit::at(place).radius(0.5).body(Body::new()), &context, &mut scratch.index)
            .unwrap();
    }
    for tick in 0..40 {
        units.begin_tick(&context, &mut scratch);
        units.step(&context, &mut scratch, &Workers::new(1), &mut Stopwatch::start(false));
        let grids = scratch.index.grids(&units.table, backend);
        // Only waste leads to another sort.
        assert!(tick < 3 || (grids.moving.len(), grids.resting.len(), grids.waste) == (1, 99, 0));
    }
}
