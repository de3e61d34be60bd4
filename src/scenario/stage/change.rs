//! What commands and triggers do to the stage, and how it is done.

use std::sync::Arc;

use super::{NodeSet, load_script};
use crate::model::{Agent, Result, Surface, VineId};
use crate::scenario::members::{Party, set_of};
use crate::scenario::state::State;
use crate::script::Script;
use crate::world::World;

/// Tables are known by their indices. A group comes first where there is one.
#[derive(Debug)]
pub(in crate::scenario) enum Change {
    Add(Piece),
    Remove(Piece),
    Switch(usize, Switch),
    /// A trigger, and the group whose first unit sets it off.
    Fire(usize, Option<usize>),
    SetNodes(usize, Box<NodeSet>),
    ReplaceScript(usize, Script),
    ReloadAgent(usize, Box<Agent>),
    SetAgent(usize, Option<usize>),
    Play {
        group: usize,
        clip: String,
        channel: u8,
        alpha: f32,
    },
    SetInput {
        group: usize,
        input: String,
        is_set: bool,
    },
}

/// A table that can be added and removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::scenario) enum Piece {
    Solids(usize),
    Platforms(usize),
    Vines(usize),
    Trigger(usize),
}

#[derive(Clone, Copy, Debug)]
pub(in crate::scenario) enum Switch {
    Active(bool),
    Frozen(bool),
    Toggle,
}

impl State {
    /// What is gone, or has no such clip or input by now, is left out.
    pub(in crate::scenario) fn change_stage(
        &mut self,
        change: &Change,
        world: &mut World,
    ) -> Result<()> {
        let (stage, members) = (&self.scene.stage, &self.members);
        match *change {
            Change::Add(piece) => self.add(piece, world),
            Change::Remove(piece) => self.remove(piece, world),
            Change::Switch(set, switch) => {
                stage.platforms[set].switch(switch, &members.platforms[set], world)
            }
            Change::Fire(trigger, by) => {
                let by = by.and_then(|group| members.first_unit(group, world));
                let trigger = world.trigger(&stage.triggers[trigger].template.name);
                trigger.map_or(Ok(()), |trigger| world.fire(trigger, by))
            }
            Change::SetNodes(index, ref nodes) => {
                self.nodes[index] = nodes.party();
                nodes.publish(members, world)
            }
            Change::ReplaceScript(_, ref script) => load_script(script, world),
            Change::ReloadAgent(_, ref agent) => world.add_agent(Agent::clone(agent)),
            Change::SetAgent(group, agent) => {
                let name = agent.map(|agent| &*stage.agents[agent].name);
                members.units[group].iter().try_for_each(|&id| {
                    let is_pawn = world.unit(id).is_some_and(|unit| unit.controller.is_some());
                    if is_pawn { world.set_agent(id, name) } else { Ok(()) }
                })
            }
            Change::Play { group, ref clip, channel, alpha } => {
                members.units[group].iter().try_for_each(|&id| {
                    let has_it =
                        world.agent(id).is_some_and(|agent| agent.clips.contains_key(clip));
                    if has_it { world.play(id, clip, channel, alpha) } else { Ok(()) }
                })
            }
            Change::SetInput { group, ref input, is_set } => {
                members.units[group].iter().try_for_each(|&id| {
                    let has_it =
                        world.agent(id).is_some_and(|agent| agent.inputs.contains_key(input));
                    if has_it { world.set_input(id, input, is_set) } else { Ok(()) }
                })
            }
        }
    }

    pub(in crate::scenario) fn add(&mut self, piece: Piece, world: &mut World) -> Result<()> {
        let (stage, members) = (&self.scene.stage, &mut self.members);
        match piece {
            Piece::Solids(set) => stage.solids[set].add(&mut members.solids[set], world),
            Piece::Vines(set) => stage.vines[set].add(&mut members.vines[set], world),
            Piece::Platforms(set) => {
                stage.platforms[set].add(&mut members.platforms[set], world)?;
                self.follow_newcomers(Party::Platforms(set), world)
            }
            Piece::Trigger(index) => {
                // A world has one trigger of a name, so adding it again starts it afresh.
                self.remove(piece, world)?;
                if let Some(id) = self.scene.stage.triggers[index].add(&self.members, world)? {
                    let triggers = &mut self.members.triggers;
                    triggers.retain(|&(_, other)| other != index);
                    triggers
                        .insert(triggers.partition_point(|&(other, _)| other < id), (id, index));
                }
                Ok(())
            }
        }
    }

    /// A removal fails only if the host has done it already, which is as good.
    fn remove(&mut self, piece: Piece, world: &mut World) -> Result<()> {
        let (stage, members) = (&self.scene.stage, &mut self.members);
        match piece {
            Piece::Platforms(set) => {
                members.platforms[set].drain(..).for_each(|id| _ = world.remove_platform(id));
            }
            Piece::Vines(set) => {
                members.vines[set].drain(..).for_each(|id| _ = world.remove_vine(id))
            }
            Piece::Trigger(index) => {
                let own = members.triggers.iter().filter(|&&(_, other)| other == index);
                own.for_each(|&(id, _)| _ = world.remove_trigger(id));
            }
            Piece::Solids(set) => {
                stage.solids[set].paint_under(&members.solids[set], Surface::Ground, world)?;
                members.solids[set].drain(..).for_each(|id| _ = world.remove_solid(id));
                // Other walls may have shared some of those cells.
                for (set, ids) in stage.solids.iter().zip(&members.solids) {
                    set.paint_under(ids, Surface::Blocked, world)?;
                }
            }
        }
        Ok(())
    }

    /// Gives a vine that has stopped the platforms that were waiting for it.
    pub(in crate::scenario) fn mount(&mut self, vine: VineId, world: &mut World) -> Result<()> {
        let Some(vines) = set_of(&self.members.vines, vine) else { return Ok(()) };
        for (index, set) in Arc::clone(&self.scene).stage.platforms.iter().enumerate() {
            if set.vines() == Some(vines) {
                set.mount(vine, &mut self.members.platforms[index], world)?;
                self.follow_newcomers(Party::Platforms(index), world)?;
            }
        }
        Ok(())
    }
}
