//! The names that a run gives its entities, for the records and the viewer.

use std::collections::HashMap;

use enfilade::{Mover, MoverId, Movers, PlatformId, Simulation, TriggerId, UnitId, VineId, World};

/// The index of each unit's group. It lasts from tick to tick.
#[derive(Default)]
pub struct GroupIndex(HashMap<UnitId, usize>);

/// Looks up one tick's names. The default knows none, and without a scenario only movers have any.
#[derive(Default)]
pub struct Names<'a> {
    movers: Option<&'a Movers>,
    simulation: Option<&'a Simulation>,
    group_index: Option<&'a GroupIndex>,
    groups: Vec<&'a str>,
}

impl<'a> Names<'a> {
    /// Brings `index` up to date.
    pub fn new(
        world: &'a World,
        simulation: Option<&'a Simulation>,
        index: &'a mut GroupIndex,
    ) -> Self {
        let groups = simulation.map(|simulation| index.update(simulation)).unwrap_or_default();
        Self { movers: Some(world.movers()), simulation, group_index: Some(index), groups }
    }

    pub fn mover(&self, mover: MoverId) -> Option<&'a str> {
        self.movers?.get(mover).map(Mover::name)
    }

    pub fn group(&self, unit: UnitId) -> Option<&'a str> {
        self.group_index?.0.get(&unit).map(|&index| self.groups[index])
    }

    /// The launcher of a missile with this tag.
    pub fn launcher(&self, tag: u64) -> Option<&'a str> {
        self.simulation?.launcher_name(tag)
    }

    pub fn platform_set(&self, platform: PlatformId) -> Option<&'a str> {
        self.simulation?.platform_name(platform)
    }

    pub fn vine_set(&self, vine: VineId) -> Option<&'a str> {
        self.simulation?.vine_name(vine)
    }

    pub fn trigger(&self, trigger: TriggerId) -> Option<&'a str> {
        self.simulation?.trigger_name(trigger)
    }
}

impl GroupIndex {
    /// Adds new members, and those that died in this tick. Gives the groups' names.
    fn update<'a>(&mut self, simulation: &'a Simulation) -> Vec<&'a str> {
        if self.0.len() > 2 * simulation.world().unit_count() {
            // Most entries are of dead units, so it is rebuilt.
            self.0.clear();
        }
        // A group grows at its end, so most ticks need one look-up for each.
        for (index, (_, members)) in simulation.groups().enumerate() {
            for &unit in members.iter().rev() {
                if self.0.insert(unit, index).is_some() {
                    break;
                }
            }
        }
        let names: Vec<_> = simulation.groups().map(|(name, _)| name).collect();
        self.0.extend(simulation.fallen().filter_map(|(group, unit)| {
            Some((unit, names.iter().position(|&name| name == group)?))
        }));
        names
    }
}
