//! How many real entities the few stand-ins of a dry run stand for.

use super::fault::{Blame, Cause, StepResult};
use crate::limits::{ENTITIES, SOLIDS, VINES};
use crate::scenario::read::{SceneryIndex, Selector};
use crate::scenario::scene::Scene;
use crate::scenario::units::Layout;

/// The units that a dry run spawns at a time: two, so that one can be ordered to chase the other.
pub(crate) const STAND_INS: u32 = 2;

#[derive(Clone, Default)]
pub(crate) struct Census {
    pub is_setting_up: bool,
    /// By group, its units, and those of its latest spawn.
    pub groups: Vec<u64>,
    pub latest_spawns: Vec<u64>,
    /// By set. One on vines has a platform for each vine that was added.
    pub platforms: Vec<u64>,
    /// By trigger, whether it is on the stage. The world has none, since each undoing of a trial would copy them all.
    pub triggers: Vec<bool>,
    /// Over all spawns and additions.
    pub total_units: u64,
    pub total_solids: u64,
    pub total_platforms: u64,
    pub total_vines: u64,
}

impl Census {
    pub fn new(scene: &Scene) -> Self {
        Self {
            is_setting_up: true,
            groups: vec![0; scene.groups.len()],
            latest_spawns: vec![0; scene.groups.len()],
            platforms: vec![0; scene.platforms.len()],
            triggers: vec![false; scene.triggers.len()],
            ..Self::default()
        }
    }

    pub fn size_of(&self, selector: Selector) -> u64 {
        match selector {
            Selector::Group(group) => self.groups[group],
            Selector::Platforms(set) => self.platforms[set],
            Selector::Missiles(_) => 0,
            Selector::Cause => 1,
        }
    }

    pub fn spawn(&mut self, group: usize, layout: &Layout) {
        let count = match *layout {
            Layout::Shape(_, count) | Layout::Decks(_, count) => count.into(),
            Layout::Mirror(ref mirror) => self.groups[mirror.source],
        };
        // Beyond the limit the scene is refused anyway, and mirrors of mirrors could overflow.
        self.groups[group] = (self.groups[group] + count).min(ENTITIES as u64);
        self.latest_spawns[group] = count;
        self.total_units += count;
    }

    pub fn check_units(&self) -> StepResult {
        check_limit("the number of units in all", self.total_units, ENTITIES, Blame::Top("units"))
    }

    pub fn add(&mut self, scenery: SceneryIndex, count: u32, scene: &Scene) -> StepResult {
        let (count, platforms) = (u64::from(count), &mut self.platforms);
        let mut add_platforms = |set: usize| platforms[set] += count;
        let (total, what, limit) = match scenery {
            SceneryIndex::Solids(_) => (&mut self.total_solids, "the number of solids", SOLIDS),
            SceneryIndex::Platforms(set) if scene.platforms[set].vines().is_none() => {
                add_platforms(set);
                (&mut self.total_platforms, "the number of platforms", ENTITIES)
            }
            SceneryIndex::Vines(vines) => {
                let sets = scene.platforms.iter().enumerate();
                sets.filter(|(_, set)| set.vines() == Some(vines))
                    .for_each(|(set, _)| add_platforms(set));
                (&mut self.total_vines, "the number of vines", VINES)
            }
            SceneryIndex::Platforms(_) | SceneryIndex::Trigger(_) => return Ok(()),
        };
        *total += count;
        check_limit(what, *total, limit, Blame::Action)
    }
}

pub(crate) fn check_limit(
    what: &'static str,
    count: u64,
    limit: usize,
    blame: Blame,
) -> StepResult {
    if count <= limit as u64 {
        Ok(())
    } else {
        Err(blame.fault(Cause::TooMany(what, count, limit)))
    }
}
