//! Headings and values that several kinds of entity share.

use std::sync::LazyLock;

use enfilade::{Target, Vec3, World};

use crate::viewer::coding::STEPS_PER_CELL;
use crate::viewer::table::Value::{self, Name, Number};
use crate::viewer::table::{Heading, NAME};
use crate::viewer::track::halves;

const STEPS_PER_AXIS: f32 = 1024.0;
/// The headings of anything that is drawn as a box: its axes, and its size along them.
pub const BOX: [Heading; 9] = [
    ("forward x", STEPS_PER_AXIS),
    ("forward y", STEPS_PER_AXIS),
    ("forward z", STEPS_PER_AXIS),
    ("up x", STEPS_PER_AXIS),
    ("up y", STEPS_PER_AXIS),
    ("up z", STEPS_PER_AXIS),
    ("size x", STEPS_PER_CELL),
    ("size y", STEPS_PER_CELL),
    ("size z", STEPS_PER_CELL),
];
/// The true speed. Drawn positions would not give it, since they are rounded, shaken and offset.
pub const SPEED: Heading = ("speed", 10.0);
/// The headings of what something aims at: the name of its table, and the halves of its id.
pub const TARGET: [Heading; 3] =
    [("target kind", NAME), ("target slot", 1.0), ("target generation", 1.0)];
/// Likewise, of what a unit rides.
pub const PLATFORM: [Heading; 3] =
    [("platform kind", NAME), ("platform slot", 1.0), ("platform generation", 1.0)];

pub fn locate(target: Target, world: &World) -> Option<Vec3> {
    match target {
        Target::Point(point) => Some(point),
        Target::Unit(unit) => world.position(unit),
        Target::Platform(platform) => world.platform(platform).map(|status| status.position),
        Target::Missile(missile) => world.missile(missile).map(|status| status.position),
        _ => None,
    }
}

pub fn named(name: &str) -> Value<'_> {
    Name(Some(name))
}

/// A number that sorts entities into classes, as a name does.
pub fn numeral(number: Option<u8>) -> Value<'static> {
    static NUMERALS: LazyLock<Vec<String>> =
        LazyLock::new(|| (0..=u8::MAX).map(|number| number.to_string()).collect());
    Name(number.map(|number| NUMERALS[usize::from(number)].as_str()))
}

/// The values for [`TARGET`] or [`PLATFORM`].
pub fn reference_row(entity: Option<Target>) -> [Value<'static>; 3] {
    let (table, id) = match entity {
        Some(Target::Unit(unit)) => (Some("units"), unit.to_bits()),
        Some(Target::Platform(platform)) => (Some("platforms"), platform.to_bits()),
        Some(Target::Missile(missile)) => (Some("missiles"), missile.to_bits()),
        _ => (None, 0),
    };
    let [slot, generation] = halves(id);
    [Name(table), Number(slot as f32), Number(generation as f32)]
}

/// The values for [`BOX`], and then some more.
pub fn box_row<'a>(axes_and_size: [Vec3; 3], more: &[Value<'a>]) -> Vec<Value<'a>> {
    let numbers = axes_and_size.into_iter().flat_map(|vector| vector.to_array());
    numbers.map(Number).chain(more.iter().copied()).collect()
}
