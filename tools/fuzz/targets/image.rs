//! Heightmaps, as PNG or raw, and masks. In a build for fuzzing, `png` ignores checksums.

#![no_main]

use enfilade::{Body, Heightmap, Terrain, Unit, Vec3};
use fuzz::{TICKS, assert_finite, builder, scratch_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = scratch_file("r16", bytes);
    let heights = Heightmap::new(-3.0, 12.0).load(&path);
    let mut terrain = heights.or_else(|_| Terrain::flat(8.0)).unwrap();
    if terrain.paint_image(&path).is_err() && bytes.starts_with(b"\x89PNG") {
        return;
    }
    let mut world = builder().terrain(terrain).build().unwrap();
    world.spawn(Unit::at(Vec3::ONE).radius(0.5).velocity(Vec3::X).body(Body::new())).unwrap();
    (0..TICKS).for_each(|_| _ = world.step());
    assert_finite(&world);
});
