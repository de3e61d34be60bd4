//! Policies in safetensors files.

#![no_main]

use enfilade::{Order, Policy, Unit, Vec3};
use fuzz::{TICKS, assert_finite, builder};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(policy) = Policy::from_safetensors("policy", bytes) else { return };
    assert!(policy.scores(&[1.0; Policy::INPUTS]).iter().all(|score| score.is_finite()));
    let mut world = builder().build().unwrap();
    world.add_policy("policy", &policy).unwrap();
    let pawn =
        world.spawn(Unit::at(Vec3::ONE).controller(world.controller("policy").unwrap())).unwrap();
    world.order(pawn, &Order::policy("policy")).unwrap();
    (0..TICKS).for_each(|_| _ = world.step());
    assert_finite(&world);
});
