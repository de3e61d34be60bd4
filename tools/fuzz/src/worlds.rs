//! Making worlds, and looking them over.

use enfilade::{EventMask, World, WorldBuilder};

use crate::pacer::Pacer;

/// How long whatever loads is run.
pub const TICKS: u64 = 12;

/// It has the controller that the fixtures need.
pub fn builder() -> WorldBuilder {
    World::builder().threads(1).event_mask(EventMask::ALL).controller(Pacer)
}

/// Reads all that a host would draw or react to.
pub fn assert_finite(world: &World) {
    let (mut units, mut missiles, mut poses, mut platforms, mut animations) = Default::default();
    world.read_units(&mut units);
    world.read_missiles(&mut missiles);
    world.read_missile_poses(0.3, &mut poses);
    world.read_platform_poses(0.3, &mut platforms);
    world.read_animations(&mut animations);
    let vines: Vec<_> = world.vines().collect();
    let state = (units, missiles, poses, platforms, animations, vines, world.state_hash());
    let text = format!("{state:?} {:?} {:?}", world.events(), world.damage());
    let mut words = text.split([' ', ',', '(', ')', '[', ']', '-']);
    assert!(!words.any(|word| word == "NaN" || word == "inf"), "{text}");
}
