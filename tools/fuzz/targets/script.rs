//! Scripts, run by pawns in a world that has every node they name.

#![no_main]

use enfilade::{ControllerId, Order, Script, Sensor, Trigger, Unit, Vec3, builtin_movers, vec3};
use fuzz::{TICKS, assert_finite, builder, scratch_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(script) = Script::load(scratch_file("script", bytes)) else { return };
    for warning in script.warnings() {
        assert!(warning.excerpt.get(warning.highlight.clone()).is_some(), "{warning:?}");
    }

    let mut world = builder().tick_rate(2.0).movers(builtin_movers()).build().unwrap();
    let thief = world.spawn(Unit::at(Vec3::Y)).unwrap();
    for (index, name) in script.nodes().enumerate() {
        world.set_nodes(name, &[vec3(index as f32, 0.0, 0.0).into(), thief.into()]).unwrap();
    }
    let alarm = world.add_trigger(Trigger::new("alarm", Sensor::None)).unwrap();
    let order = Order::script(script.name());
    if world.add_script(script).is_err() {
        return;
    }
    let guard = Unit::at(Vec3::ZERO).radius(0.5).controller(ControllerId::SCRIPTED);
    let guard = world.spawn(guard).unwrap();
    world.order(guard, &order).unwrap();
    for _ in 0..2 {
        (0..TICKS).for_each(|_| _ = world.step());
        world.fire(alarm, Some(thief)).unwrap();
    }
    assert_finite(&world);
});
