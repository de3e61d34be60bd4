//! The director's work before the first tick, and before and after each.

use std::sync::Arc;

use super::causes::Cause;
use super::census::Census;
use super::director::Director;
use super::fault::{Blame, StepResult};
use super::groups::Recipients;
use crate::scenario::combat::Launcher;
use crate::scenario::commands::Step;
use crate::scenario::read::{SceneryIndex, Units};
use crate::scenario::scripting::{NodeSet, load_script};
use crate::scenario::units::policy_name;
use crate::{Command, DeferredAction, Event, World};

impl Director {
    /// Puts into an empty world all that is there from the start.
    pub fn set_up(&mut self, world: &mut World) -> StepResult {
        let scene = Arc::clone(&self.scene);
        for (munition, table) in &scene.arsenal.munitions {
            // Only a world counts what comes of clusters of clusters.
            let table = table.map(|table| Blame::Table(("munitions", table), "cluster"));
            table
                .unwrap_or(Blame::Top("munitions"))
                .instead(world.add_munition(munition.clone()))?;
        }
        if !scene.alliances.is_empty() {
            world.apply(&Command::SetAlliances(scene.alliances.clone()))?;
        }
        scene.arsenal.weapons.iter().try_for_each(|one| world.add_weapon(one.clone()).map(drop))?;
        // Units can stand on scenery. Triggers, nodes, scripts and orders each name what is before them.
        let is_solid = |scenery: &_| !matches!(scenery, SceneryIndex::Trigger(_));
        let (sets, triggers) =
            scene.first_scenery.split_at(scene.first_scenery.partition_point(is_solid));
        for &set in sets {
            Blame::Table(set.table(), "count").instead(self.add_scenery(set, world))?;
        }
        for &group in &scene.first_groups {
            let key = if scene.groups[group].mirror().is_some() { "mirror" } else { "place" };
            Blame::Table(("units", group), key).instead(self.spawn(group, world))?;
            self.census.iter().try_for_each(Census::check_units)?;
        }
        for &trigger in triggers {
            Blame::Table(trigger.table(), "name").instead(self.add_scenery(trigger, world))?;
        }
        self.nodes = scene.nodes.iter().map(NodeSet::selector).collect();
        Blame::Top("nodes").instead(self.check_followers())?;
        for nodes in &scene.nodes {
            nodes.publish(&self.members, self.most_listed(), world)?;
        }
        scene.scripts.iter().try_for_each(|script| load_script(script, world))?;
        scene.agents.iter().try_for_each(|agent| world.add_agent(agent.clone()))?;
        for (index, policy) in scene.policies.iter().enumerate() {
            world.add_policy(&policy_name(index), policy)?;
        }
        for &group in &scene.first_groups {
            self.give_first_orders(group, Recipients::Spawned(0), world)?;
        }
        Blame::Top("observers").instead(self.set_observers(&scene.observers, world))
    }

    #[inline(never)]
    pub fn issue_commands(&mut self, world: &mut World) -> StepResult {
        for index in 0..self.scene.groups.len() {
            let (scene, group) = (&self.scene, &self.scene.groups[index]);
            group.steer(&self.members.units[index], &self.members.numberings[index], world)?;
            if let Some(mirror) = group.mirror() {
                mirror.deliver(&mut self.queues[index], world)?;
            }
            if group.waves.as_ref().is_some_and(|waves| waves.is_due(world.tick(), scene.warm_up)) {
                self.reinforce(index, world)?;
            }
        }
        // The worlds of a batch share their scene, so their threads would contend for its count in every tick.
        if !self.scene.commands_before(world.tick()).is_empty() {
            let scene = Arc::clone(&self.scene);
            for (serial, command) in scene.commands_before(world.tick()).iter().enumerate() {
                self.perform(&command.step, ("command", serial), None, world)?;
            }
        }
        for (launcher, state) in self.scene.launchers.iter().zip(&mut self.launchers) {
            launcher.fire(
                launcher.due(world.tick(), state),
                None,
                state,
                &mut self.members,
                world,
            )?;
        }
        Ok(())
    }

    /// Takes in the endings and the packets of the tick that has just been run.
    #[inline(never)]
    pub fn take_results(&mut self, endings: &[Event], world: &World) {
        for run in endings.chunk_by(|one, next| one.tag == next.tag) {
            if let Some(state) = self.launchers.get_mut(Launcher::index_of(run[0].tag)) {
                state.in_air = state.in_air.saturating_sub(run.len() as u32);
            }
        }
        self.members.forget_ended_missiles(world);
        for (group, queue) in self.scene.groups.iter().zip(&mut self.queues) {
            if let Some(mirror) = group.mirror() {
                mirror.collect(queue, world);
            }
        }
    }

    /// Does the actions that the cascade of the tick that has just been run has deferred. Gives whether
    /// any removed its cause, which is then still listed in its group.
    #[inline(never)]
    pub fn perform_deferred(&mut self, world: &mut World) -> StepResult<bool> {
        let (causes, mut has_removed) = (self.find_causes(world), false);
        let (scene, mut serial) = (Arc::clone(&self.scene), 0);
        let (mut previous, mut steps) = (None::<DeferredAction>, &[][..]);
        for index in 0..world.deferred_actions().len() {
            let action = world.deferred_actions()[index];
            // A trigger that starts afresh finishes the firing that is under way, and drops later ones.
            let before = previous.replace(action);
            if before
                .is_none_or(|before| before.trigger != action.trigger || before.key >= action.key)
            {
                let trigger = self.members.trigger_index(action.trigger);
                steps = trigger.map_or(&[][..], |trigger| &scene.triggers[trigger].steps);
            }
            let Some(step) = steps.get(action.key as usize) else { continue };
            let cause = action.by.map(|unit| {
                let found = causes.binary_search_by_key(&unit, |cause| cause.unit);
                found.map_or(Cause { unit, member: None }, |index| causes[index])
            });
            match *step {
                Step::AddScenery(SceneryIndex::Trigger(added)) => {
                    self.add_trigger(added, action.ago, world)?
                }
                _ => self.perform(step, ("trigger", serial), cause, world)?,
            }
            has_removed |= matches!(step, Step::Despawn(Units::Cause));
            serial += 1;
        }
        Ok(has_removed)
    }
}
