//! Adding and removing sets of solids, platforms and vines, and triggers.

use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;

use super::director::Director;
use super::fault::{Blame, StepResult};
use crate::scenario::members::set_of;
use crate::scenario::read::{SceneryIndex, Selector};
use crate::{Result, StageEvent, VineEventKind, World};

impl Director {
    pub fn add_scenery(&mut self, scenery: SceneryIndex, world: &mut World) -> StepResult {
        let (scene, members) = (&self.scene, &mut self.members);
        // In a dry run a set has one stand-in, however often it is added.
        let mut quota = |count: u32, is_empty: bool| match &mut self.census {
            Some(census) => census.add(scenery, count, scene).map(|()| is_empty.into()),
            None => Ok(count),
        };
        match scenery {
            SceneryIndex::Solids(set) => {
                let (set, ids) = (&scene.solids[set], &mut members.solids[set]);
                Ok(set.add(quota(set.count(), ids.is_empty())?, ids, world)?)
            }
            SceneryIndex::Vines(set) => {
                let (set, ids) = (&scene.vines[set], &mut members.vines[set]);
                set.add(quota(set.count(), ids.is_empty())?, ids, world)?;
                self.check_followers()
            }
            SceneryIndex::Platforms(index) => {
                let (set, ids) = (&scene.platforms[index], &mut members.platforms[index]);
                set.add(quota(set.count(), ids.is_empty())?, ids, world)?;
                self.follow_newcomers(Selector::Platforms(index), world)
            }
            SceneryIndex::Trigger(index) => self.add_trigger(index, Duration::ZERO, world),
        }
    }

    /// A world has one trigger of a name, so adding it again starts it afresh.
    pub fn add_trigger(&mut self, index: usize, ago: Duration, world: &mut World) -> StepResult {
        let (trigger, blame) =
            (&self.scene.triggers[index], |key| Blame::Table(("triggers", index), key));
        match trigger.anchor {
            Some(Selector::Group(group)) => self.require_units(group, blame("on"))?,
            Some(Selector::Platforms(set)) => {
                self.require_scenery(SceneryIndex::Platforms(set), blame("on"))?;
            }
            Some(Selector::Missiles(_) | Selector::Cause) | None => {}
        }
        trigger
            .only_group
            .map(|group| self.require_units(group, blame("only_unit")))
            .transpose()?;
        self.remove_scenery(SceneryIndex::Trigger(index), world)?;
        if let Some(trigger) = self.scene.triggers[index].resolve(ago, &self.members, world) {
            let id = world.add_trigger(trigger)?;
            match &mut self.census {
                Some(census) => {
                    world.remove_trigger(id)?;
                    census.triggers[index] = true;
                }
                None => self.members.note_trigger(index, id),
            }
        }
        Ok(())
    }

    /// A removal fails only if the host has done it already, which is as good.
    pub fn remove_scenery(&mut self, scenery: SceneryIndex, world: &mut World) -> Result<()> {
        let (scene, members) = (&self.scene, &mut self.members);
        match scenery {
            SceneryIndex::Platforms(set) => {
                take(&mut members.platforms[set])
                    .into_iter()
                    .for_each(|id| _ = world.remove_platform(id));
                // The vines that were growing still get theirs.
                if let (Some(census), None) = (&mut self.census, scene.platforms[set].vines()) {
                    census.platforms[set] = 0;
                }
            }
            SceneryIndex::Vines(set) => {
                take(&mut members.vines[set]).into_iter().for_each(|id| _ = world.remove_vine(id));
            }
            SceneryIndex::Trigger(index) => {
                members.latest_triggers[index]
                    .into_iter()
                    .for_each(|id| _ = world.remove_trigger(id));
                self.census.iter_mut().for_each(|census| census.triggers[index] = false);
            }
            SceneryIndex::Solids(set) => {
                take(&mut members.solids[set])
                    .into_iter()
                    .for_each(|id| _ = world.remove_solid(id));
            }
        }
        Ok(())
    }

    /// Gives the vines that stopped in the latest tick the platforms that were waiting for them.
    pub fn mount_platforms(&mut self, world: &mut World) -> StepResult {
        let (scene, mut grown) = (Arc::clone(&self.scene), Vec::new());
        // No command changes the events of a tick that is over.
        for index in 0..world.stage_events().len() {
            let StageEvent::Vine(event) = world.stage_events()[index] else { continue };
            let VineEventKind::Stopped(_) = event.kind else { continue };
            let Some(vines) = set_of(&self.members.vines, event.vine) else { continue };
            let points: Vec<Vec3> = world.vine_points(event.vine).unwrap_or_default().into();
            for (index, set) in scene.platforms.iter().enumerate() {
                if set.vines() == Some(vines) {
                    set.mount(&points, &mut self.members.platforms[index], world)?;
                    grown.push(Selector::Platforms(index));
                }
            }
        }
        grown.sort_unstable();
        grown.dedup();
        grown.into_iter().try_for_each(|set| self.follow_newcomers(set, world))
    }
}
