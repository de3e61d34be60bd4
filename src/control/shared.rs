//! What all pawns draw on: scripts, ways and agents.

use std::sync::Arc;

use super::animations::Animations;
use super::library::Library;
use super::outbox::Request;
use super::routes::Routes;
use super::{Context, Controllers, Roster, Scratch};
use crate::model::{Agent, Animation, Order, Result};
use crate::script::Script;
use crate::store::{Digest, SHARD, clone_reusing_buffers};
use crate::unit::Table;

/// Controllers read it side by side, and ask for changes through their outboxes.
#[derive(Debug, Default)]
pub(crate) struct Shared {
    pub library: Arc<Library>,
    pub routes: Routes,
    pub animations: Animations,
}

clone_reusing_buffers!(Shared { library, routes, animations });

impl Shared {
    pub(super) fn digest(&self, digest: &mut Digest) {
        digest.add_words(&[self.library.hash(), self.animations.hash()]);
        self.routes.digest(digest);
    }
}

impl Controllers {
    pub(super) fn grant(&mut self, slot: usize, request: Request, context: &Context) {
        let (Shared { routes, animations, .. }, tick) = (&mut self.shared, context.tick);
        match request {
            Request::Ask(goal, may_share) => routes.ask(slot, goal, may_share),
            Request::Rejoin => routes.rejoin(slot, &context.units.table, context.physical.terrain),
            Request::Release => routes.release(slot),
            Request::Listen(listens) => self.shards[slot / SHARD].listeners.set(slot, listens),
            Request::Input(input, is_set) => {
                animations.edit(slot, |animator, rig| animator.set_input(rig, input, is_set, tick))
            }
            Request::Play { clip, channel, alpha } => animations
                .edit(slot, |animator, rig| animator.play(rig, clip, channel, alpha, tick)),
        }
    }

    pub fn library_mut(&mut self) -> &mut Library {
        Arc::make_mut(&mut self.shared.library)
    }

    pub fn add_script(&mut self, script: Script, table: &Table) -> Result<()> {
        if self.library_mut().add_script(script)? {
            // Which pawns run it is known only to their controllers.
            for (shard, groups) in self.shards.iter_mut().zip(&table.groups) {
                shard.woken = shard.woken | groups.pawns;
            }
        }
        Ok(())
    }

    /// Gives an order to each pawn that listens for signals.
    pub fn broadcast(&mut self, order: &Order, context: &mut Context, scratch: &mut Scratch) {
        for shard in 0..self.shards.len() {
            for slot in { self.shards[shard].listeners }.iter() {
                // A kind that wraps the scripted one is free to turn signals down.
                _ = self.call(
                    shard * SHARD + slot,
                    false,
                    context,
                    scratch,
                    |states, rank, pawn| states.behave(rank, pawn, order, false),
                );
            }
        }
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

    /// Has a pawn's activity looked at in this tick, whether or not it moves.
    pub(super) fn unsettle(&mut self, slot: usize) {
        if let Some(troupe) = self.shared.animations.troupes.get_mut(slot / SHARD) {
            troupe.unsettled.set(slot, troupe.members.contains(slot));
        }
    }

    pub fn animation(&self, slot: usize, roster: &Roster, tick: u64) -> Option<Animation> {
        let tier = self.shards[slot / SHARD].seats[slot % SHARD].tier;
        self.shared
            .animations
            .at(slot, tick)
            .filter(|_| roster.tiers.0[usize::from(tier)].has_animation)
    }

    /// The slots of the pawns that have an agent.
    pub fn performers(&self) -> impl Iterator<Item = usize> {
        let troupes = (0..).step_by(SHARD).zip(&self.shared.animations.troupes);
        troupes.flat_map(|(first, troupe)| troupe.members.iter().map(move |slot| first + slot))
    }
}
