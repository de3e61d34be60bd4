//! What is recorded of each kind of entity. The viewer finds columns by these names, and shows
//! those that it has no other use for when an entity is selected.

mod missiles;
mod platforms;
mod scenery;
mod triggers;
mod units;

use std::sync::LazyLock;

use enfilade::{Target, Vec3, World};

use self::missiles::Missiles;
use self::platforms::Platforms;
use self::scenery::{Solids, Vines};
use self::triggers::Triggers;
use self::units::Units;
use super::Backstory;
use super::coding::STEPS_PER_CELL;
use super::table::Value::{self, Name, Number};
use super::table::{Heading, NAME, Table};
use super::track::halves;

const STEPS_PER_AXIS: f32 = 1024.0;
/// The headings of anything that is drawn as a box: its axes, and its size along them.
const BOX: [Heading; 9] = [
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
/// The headings of what something aims at: the name of its table, and the halves of its id.
const TARGET: [Heading; 3] =
    [("target kind", NAME), ("target slot", 1.0), ("target generation", 1.0)];

pub struct Subjects {
    units: Units,
    missiles: Missiles,
    platforms: Platforms,
    solids: Solids,
    vines: Vines,
    triggers: Triggers,
    observers: Table,
    /// Observers have no ids, so each is known by its place in the list and the tick since which
    /// that place has been filled. These are the ticks.
    observed_since: Vec<u64>,
}

impl Subjects {
    pub fn new(budget: usize) -> Self {
        Self {
            units: Units::new(budget),
            missiles: Missiles::new(budget),
            platforms: Platforms::new(budget),
            solids: Solids::new(budget),
            vines: Vines::new(budget),
            triggers: Triggers::new(budget),
            observers: Table::new("observers", &[], budget),
            observed_since: Vec::new(),
        }
    }

    pub fn tables(&mut self) -> [&mut Table; 7] {
        [
            &mut self.units.table,
            &mut self.missiles.table,
            &mut self.platforms.table,
            &mut self.solids.table,
            &mut self.vines.table,
            &mut self.triggers.table,
            &mut self.observers,
        ]
    }

    pub fn record(&mut self, world: &World, tick: u64, story: &dyn Backstory) {
        self.units.record(world, tick, story);
        self.missiles.record(world, tick, story);
        self.platforms.record(world, tick, story);
        self.solids.record(world, tick);
        self.vines.record(world, tick, story);
        self.triggers.record(world, tick);
        self.record_observers(world, tick);
    }

    fn record_observers(&mut self, world: &World, tick: u64) {
        let places: Vec<_> = world.observers().iter().filter_map(|&it| locate(it, world)).collect();
        self.observed_since.resize(places.len(), tick);
        for (index, (position, since)) in (0..).zip(places.into_iter().zip(&self.observed_since)) {
            // Its height counts for nothing, and a scenario leaves a point's at 0.
            let ground = world.terrain().map(|terrain| terrain.height_at(position.truncate()));
            let height = ground.filter(|&ground| ground > position.z).unwrap_or(position.z);
            self.observers.push(index << 32 | (since + 1), tick, position.with_z(height), &[]);
        }
    }
}

fn locate(target: Target, world: &World) -> Option<Vec3> {
    match target {
        Target::Point(point) => Some(point),
        Target::Unit(unit) => world.position(unit),
        Target::Platform(platform) => world.platform(platform).map(|status| status.position),
        _ => None,
    }
}

fn named(name: &str) -> Value<'_> {
    Name(Some(name))
}

/// A number that sorts entities into classes, as a name does.
fn numeral(number: Option<u8>) -> Value<'static> {
    static NUMERALS: LazyLock<Vec<String>> =
        LazyLock::new(|| (0..=u8::MAX).map(|number| number.to_string()).collect());
    Name(number.map(|number| NUMERALS[usize::from(number)].as_str()))
}

/// The values for [`TARGET`].
fn target_row(target: Option<Target>) -> [Value<'static>; 3] {
    let (table, id) = match target {
        Some(Target::Unit(unit)) => (Some("units"), unit.to_bits()),
        Some(Target::Platform(platform)) => (Some("platforms"), platform.to_bits()),
        Some(Target::Missile(missile)) => (Some("missiles"), missile.to_bits()),
        _ => (None, 0),
    };
    let [slot, generation] = halves(id);
    [Name(table), Number(slot as f32), Number(generation as f32)]
}

/// The values for [`BOX`], and then some more.
fn box_row<'a>(axes_and_size: [Vec3; 3], more: &[Value<'a>]) -> Vec<Value<'a>> {
    let numbers = axes_and_size.into_iter().flat_map(|vector| vector.to_array());
    numbers.map(Number).chain(more.iter().copied()).collect()
}
