//! What is asked of a file of movers and units in either format.

use enfilade::{Catalog, Launch, Unit, UnitTypes, Vec3, vec3};

use crate::{TICKS, assert_finite, builder, scratch_file};

/// The movers that load must convert to TOML and back unchanged, and fly.
pub fn load_and_fly(extension: &str, bytes: &[u8]) {
    let Ok(catalog) = Catalog::load([scratch_file(extension, bytes)]) else { return };
    for diagnostic in catalog.errors().iter().chain(catalog.warnings()) {
        assert!(diagnostic.excerpt.get(diagnostic.highlight.clone()).is_some(), "{diagnostic:?}");
    }
    let movers = catalog.movers();
    let converted = Catalog::parse([("converted.toml", &*movers.to_toml())]).unwrap();
    assert!(converted.movers().iter().eq(movers.iter()), "{:?}", converted.errors());

    let mut world = builder().tick_rate(8.0).movers(movers.clone()).build().unwrap();
    let target = world.spawn(Unit::at(vec3(6.0, 2.0, 0.0)).velocity(Vec3::Y)).unwrap();
    for (mover, _) in movers.iter() {
        world.launch(Launch::new(mover, Vec3::Z, target)).unwrap();
    }
    for _ in 0..3 {
        (0..TICKS / 3).for_each(|_| _ = world.step());
        assert_finite(&world);
    }
    fight(&catalog);
}

/// The unit types that load must convert to TOML and back unchanged, and fight.
fn fight(catalog: &Catalog) {
    let Ok(report) = catalog.unit_types() else { return };
    let converted = Catalog::parse([("converted.toml", &*catalog.to_toml().unwrap())]).unwrap();
    let mut types = converted.unit_types().unwrap().types;
    types.retain(|it| {
        !it.name.starts_with("replaced-") || report.types.iter().any(|old| old.name == it.name)
    });
    assert_eq!(types, report.types);

    let mut world = builder().tick_rate(8.0).movers(catalog.movers().clone()).build().unwrap();
    let names = report.types.iter().take(8).map(|kind| &*kind.name);
    let Ok(types) = UnitTypes::new(catalog, names, &mut world) else { return };
    for (index, (_, unit)) in (0..).zip(types.iter().chain(types.iter())) {
        // A building needs terrain.
        _ = world.spawn(unit.position(Vec3::X * f32::from(index)).team(index % 2));
    }
    (0..TICKS).for_each(|_| _ = world.step());
    assert_finite(&world);
}
