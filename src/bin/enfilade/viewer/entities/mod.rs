//! What is recorded of each kind of entity. The viewer finds columns by these names, and shows
//! those that it has no other use for when an entity is selected.

mod columns;
mod missiles;
mod platforms;
mod scenery;
mod strikes;
mod triggers;
mod units;

use enfilade::World;

use self::columns::locate;
use self::missiles::Missiles;
use self::platforms::Platforms;
use self::scenery::{Solids, Vines};
use self::strikes::Strikes;
use self::triggers::Triggers;
use self::units::Units;
use super::table::Table;
use crate::names::Names;

pub struct Entities {
    units: Units,
    missiles: Missiles,
    strikes: Strikes,
    platforms: Platforms,
    solids: Solids,
    vines: Vines,
    triggers: Triggers,
    observers: Table,
    /// Observers have no ids, so each is known by its index in the list and the tick since which
    /// that index has been filled. These are the ticks.
    observed_since: Vec<u64>,
}

impl Entities {
    pub fn new(budget: usize) -> Self {
        Self {
            units: Units::new(budget),
            missiles: Missiles::new(budget),
            strikes: Strikes::new(budget),
            platforms: Platforms::new(budget),
            solids: Solids::new(budget),
            vines: Vines::new(budget),
            triggers: Triggers::new(budget),
            observers: Table::new("observers", &[], budget),
            observed_since: Vec::new(),
        }
    }

    pub fn tables(&mut self) -> [&mut Table; 8] {
        [
            &mut self.units.table,
            &mut self.missiles.table,
            &mut self.platforms.table,
            &mut self.solids.table,
            &mut self.vines.table,
            &mut self.triggers.table,
            &mut self.observers,
            &mut self.strikes.table,
        ]
    }

    pub fn record(&mut self, world: &World, tick: u64, names: &Names<'_>) {
        self.units.record(world, tick, names);
        self.missiles.record(world, tick, names);
        self.strikes.record(world, tick);
        self.platforms.record(world, tick, names);
        self.solids.record(world, tick);
        self.vines.record(world, tick, names);
        self.triggers.record(world, tick);
        self.record_observers(world, tick);
    }

    fn record_observers(&mut self, world: &World, tick: u64) {
        let points: Vec<_> = world.observers().iter().filter_map(|&it| locate(it, world)).collect();
        self.observed_since.resize(points.len(), tick);
        for (index, (position, since)) in (0..).zip(points.into_iter().zip(&self.observed_since)) {
            // An observer's height has no effect, and a scenario leaves a point's at 0.
            let ground = world.terrain().map(|terrain| terrain.height_at(position.truncate()));
            let height = ground.filter(|&ground| ground > position.z).unwrap_or(position.z);
            self.observers.push(index << 32 | (since + 1), tick, position.with_z(height), &[]);
        }
    }
}
