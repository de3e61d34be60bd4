//! Changes to what all pawns share: scripts, nodes and agents.

use std::sync::Arc;

use super::controllers::{Context, Controllers, Scratch};
use super::registry::Registry;
use crate::control::pawn::Request;
use crate::model::{Agent, Animation, Result, Target};
use crate::script::Script;
use crate::store::SHARD;
use crate::unit::Table;

impl Controllers {
    pub(super) fn apply_request(&mut self, slot: usize, request: Request, context: &mut Context) {
        let (animations, tick) = (&mut self.shared.animations, context.tick);
        match request {
            Request::Listen(listens) => self.shards[slot / SHARD].listeners.set(slot, listens),
            Request::Input(input, is_set) => {
                animations.edit(slot, |animator, rig| animator.set_input(rig, input, is_set, tick))
            }
            Request::Play { clip, channel, alpha, delay } => animations
                .edit(slot, |animator, rig| {
                    animator.play_late(rig, clip, channel, alpha, (tick, delay))
                }),
        }
    }

    pub fn set_nodes(&mut self, name: &str, targets: &[Target]) -> Result<()> {
        Arc::make_mut(&mut self.shared.nodes).set(name, targets)
    }

    pub fn add_script(&mut self, script: Script, table: &Table) -> Result<()> {
        if Arc::make_mut(&mut self.shared.library).add(script)? {
            // Which pawns run it is known only to their controllers.
            for (shard, groups) in self.shards.iter_mut().zip(&table.groups) {
                shard.woken.add(&groups.pawns);
            }
        }
        Ok(())
    }

    pub fn load_agent(
        &mut self,
        agent: Agent,
        context: &mut Context,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let slots =
            self.shared.animations.load(agent, context.physical.physics.tick_rate, context.tick)?;
        slots.into_iter().for_each(|slot| self.announce_agent(slot, context, scratch));
        Ok(())
    }

    pub fn set_agent(
        &mut self,
        slot: usize,
        agent: Option<u16>,
        context: &mut Context,
        scratch: &mut Scratch,
    ) {
        self.shared.animations.set_agent(slot, agent, context.tick);
        self.announce_agent(slot, context, scratch);
    }

    /// Tells a pawn's controller of its agent, if it has one.
    pub(super) fn announce_agent(
        &mut self,
        slot: usize,
        context: &mut Context,
        scratch: &mut Scratch,
    ) {
        if self.shared.animations.of(slot).is_some() {
            self.notify(slot, context, scratch, |states, rank, pawn| {
                states.agent_ready(rank, pawn)
            });
        }
    }

    pub fn animation(&self, slot: usize, registry: &Registry, tick: u64) -> Option<Animation> {
        let tier = self.shards[slot / SHARD].rows[slot % SHARD].tier;
        self.shared
            .animations
            .at(slot, tick)
            .filter(|_| registry.tiers.0[usize::from(tier)].has_animation)
    }
}
