//! The agents of a world, and what each pawn that has one is playing.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::animation::{Animator, Rig};
use crate::control::schedule::PawnRow;
use crate::model::limits::AGENTS;
use crate::model::{Activity, Agent, Animation, Error, Footing, Gait, Result, ensure};
use crate::store::{Bits, Definition, Digest, Hashed, SHARD, SlotSet, Union, Workers, state};
use crate::unit::{Intent, Physics, Table};

/// A pawn that makes this share of its speed is not held back.
const FULL_STRIDE: f32 = 0.95;

state! {
    #[derive(Debug)]
    struct LoadedAgent {
        agent: Definition<Agent>,
        rig: Rig => derived,
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PawnAnimation {
    agent: u16,
    activity: Activity,
    /// The tick at which its landing is over.
    landed: u64,
    pub animator: Animator,
}

state! {
    /// One shard's pawns that have an agent.
    #[derive(Debug, Default)]
    struct AnimatedShard {
        members: SlotSet,
        /// Those whose activity may change although they do not move.
        unsettled: SlotSet,
        /// In slot order, with no gaps.
        animations: Vec<PawnAnimation> => serialised,
    }
}

state! {
    #[derive(Debug, Default)]
    pub(crate) struct Animations {
        agents: Arc<Vec<LoadedAgent>>,
        shards: Vec<AnimatedShard> => by(digest_shards),
    }
}

impl Animations {
    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.agents.iter().map(|loaded| &*loaded.agent)
    }

    pub fn agent(&self, name: &str) -> Result<(u16, &Agent)> {
        let found = (0..).zip(self.agents()).find(|(_, agent)| agent.name == name);
        found.ok_or_else(|| Error::unknown("agent", name, self.agents().map(|agent| &*agent.name)))
    }

    /// Adds an agent or reloads the one of its name, and gives the slots of the pawns that have it.
    pub fn load(&mut self, agent: Agent, tick_rate: f32, tick: u64) -> Result<Vec<usize>> {
        let known = self.agent(&agent.name).ok().map(|(index, _)| index);
        let new = LoadedAgent { rig: Rig::new(&agent, tick_rate)?, agent: Definition::new(agent) };
        let Some(index) = known else {
            if self.agents.len() == AGENTS {
                return Err(Error::Full { what: "agents", limit: AGENTS });
            }
            Arc::make_mut(&mut self.agents).push(new);
            return Ok(Vec::new());
        };
        let (old, mut slots) =
            (&mut Arc::make_mut(&mut self.agents)[usize::from(index)], Vec::new());
        for (first, animated) in (0..).step_by(SHARD).zip(&mut self.shards) {
            let animations = animated.members.iter().zip(&mut animated.animations);
            for (slot, animation) in animations.filter(|(_, animation)| animation.agent == index) {
                animation.animator.carry_over(&old.rig, &new.rig, tick);
                slots.push(first + slot);
            }
        }
        *old = new;
        Ok(slots)
    }

    pub fn set_agent(&mut self, slot: usize, agent: Option<u16>, tick: u64) {
        if agent.is_some() {
            self.shards
                .resize_with(self.shards.len().max(slot / SHARD + 1), AnimatedShard::default);
        }
        let Some(animated) = self.shards.get_mut(slot / SHARD) else { return };
        if animated.members.contains(slot) {
            animated.animations.remove(animated.members.rank(slot));
        }
        animated.members.set(slot, agent.is_some());
        animated.unsettled.set(slot, agent.is_some());
        if let Some(agent) = agent {
            let mut animation = PawnAnimation { agent, ..PawnAnimation::default() };
            animation.animator.set_motion(
                &self.agents[usize::from(agent)].rig,
                Activity::Idle,
                0.0,
                tick,
            );
            animated.animations.insert(animated.members.rank(slot), animation);
        }
    }

    /// Adds a saved animation, whose slot is past all others.
    pub fn load_next(
        &mut self,
        slot: usize,
        animation: PawnAnimation,
        is_unsettled: bool,
    ) -> Result<()> {
        ensure(usize::from(animation.agent) < self.agents.len(), "its agent is missing")?;
        animation.animator.check()?;
        self.shards.resize_with(slot / SHARD + 1, AnimatedShard::default);
        let animated = &mut self.shards[slot / SHARD];
        animated.members.insert(slot);
        animated.unsettled.set(slot, is_unsettled);
        animated.animations.push(animation);
        Ok(())
    }

    pub fn of(&self, slot: usize) -> Option<(&PawnAnimation, &Rig)> {
        let animated =
            self.shards.get(slot / SHARD).filter(|animated| animated.members.contains(slot))?;
        let animation = &animated.animations[animated.members.rank(slot)];
        Some((animation, &self.agents[usize::from(animation.agent)].rig))
    }

    pub fn agent_of(&self, slot: usize) -> Option<&Agent> {
        self.of(slot).map(|(animation, _)| &*self.agents[usize::from(animation.agent)].agent)
    }

    pub fn rig_of(&self, slot: usize) -> Option<&Rig> {
        self.of(slot).map(|(_, rig)| rig)
    }

    pub fn at(&self, slot: usize, tick: u64) -> Option<Animation> {
        self.of(slot).map(|(animation, rig)| animation.animator.at(rig, tick))
    }

    /// Does nothing to a pawn with no agent.
    pub fn edit(&mut self, slot: usize, edit: impl FnOnce(&mut Animator, &Rig)) {
        if let Some(animated) =
            self.shards.get_mut(slot / SHARD).filter(|animated| animated.members.contains(slot))
        {
            let animation = &mut animated.animations[animated.members.rank(slot)];
            edit(&mut animation.animator, &self.agents[usize::from(animation.agent)].rig);
        }
    }

    /// Each shard, with what it needs to follow its pawns' motion.
    pub fn tasks(
        &mut self,
    ) -> impl DoubleEndedIterator<Item = AnimationTask<'_>> + ExactSizeIterator + Send {
        let agents = self.agents.as_slice();
        self.shards.iter_mut().enumerate().map(move |(shard, animated)| AnimationTask {
            shard,
            animated,
            agents,
        })
    }

    /// Has a pawn's activity looked at in this tick, whether or not it moves.
    pub fn mark_unsettled(&mut self, slot: usize) {
        if let Some(animated) = self.shards.get_mut(slot / SHARD) {
            animated.unsettled.set(slot, animated.members.contains(slot));
        }
    }

    /// The slot must be that of a pawn with an agent.
    pub fn is_unsettled(&self, slot: usize) -> bool {
        self.shards[slot / SHARD].unsettled.contains(slot)
    }

    /// The slots of the pawns that have an agent.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        let shards = (0..).step_by(SHARD).zip(&self.shards);
        shards.flat_map(|(first, animated)| animated.members.iter().map(move |slot| first + slot))
    }

    pub fn shrink_to_fit(&mut self) {
        while self.shards.pop_if(|animated| animated.animations.is_empty()).is_some() {}
        self.shards.iter_mut().for_each(|animated| animated.animations.shrink_to_fit());
        self.shards.shrink_to_fit();
    }

    fn digest_shards(&self, digest: &mut Digest, workers: &Workers) {
        for (index, animated) in self.shards.iter().enumerate() {
            if !animated.animations.is_empty() {
                digest.add(index as u64);
                animated.digest(digest, workers);
            }
        }
    }
}

pub(crate) struct AnimationTask<'a> {
    pub shard: usize,
    animated: &'a mut AnimatedShard,
    agents: &'a [LoadedAgent],
}

/// What a tick has left a shard's pawns doing.
pub(crate) struct Motions<'a> {
    pub table: &'a Table,
    pub intents: &'a [Intent],
    pub rows: &'a [PawnRow],
    /// Those that moved or have just stopped.
    pub changed: Union<&'a SlotSet, &'a SlotSet>,
    /// Those that reached their goals.
    pub arrived: &'a SlotSet,
    pub physics: &'a Physics,
    /// How many ticks are complete after it.
    pub tick: u64,
}

impl Motions<'_> {
    /// The speed that a pawn's legs go at: the one that it tries for, unless it is held back.
    fn stride(&self, slot: usize) -> f32 {
        let (table, tried) = (self.table, self.intents[slot].speed);
        let made = table.velocity(slot, self.physics).truncate().length();
        // Ice or a deck may cancel its walk, and rounding must not take it below a threshold.
        let is_carried = table.footing(slot) == Footing::Ice || table.platform(slot).is_some();
        if is_carried || made >= FULL_STRIDE * tried { tried } else { made }
    }
}

impl AnimationTask<'_> {
    #[inline(never)]
    pub fn follow(self, motions: &Motions, is_animated: impl Fn(&PawnRow) -> bool) {
        let (AnimatedShard { members, unsettled, animations }, tick) =
            (self.animated, motions.tick);
        if members.and(motions.changed.or(&*unsettled)).is_empty() {
            return;
        }
        let mut chosen = std::mem::take(unsettled);
        chosen.add(motions.changed);
        for (own, animation) in
            members.iter().zip(animations).filter(|&(own, _)| chosen.contains(own))
        {
            let (slot, row) = (self.shard * SHARD + own, &motions.rows[own]);
            if !is_animated(row) {
                // Otherwise it would play the landing of an old jump when it is next animated.
                animation.activity = Activity::Idle;
                continue;
            }
            let rig = &self.agents[usize::from(animation.agent)].rig;
            let (footing, velocity) =
                (motions.table.footing(slot), motions.table.velocity(slot, motions.physics));
            if matches!(animation.activity, Activity::Jump | Activity::Fall) {
                animation.landed = tick + rig.landing_ticks();
            }
            let activity = match footing {
                Footing::Flying => Activity::Fly,
                Footing::Swimming => Activity::Swim,
                Footing::Airborne if velocity.z > 0.0 => Activity::Jump,
                Footing::Airborne => Activity::Fall,
                _ if tick < animation.landed => Activity::Land,
                _ if row.gait == Gait::Crouch => Activity::Crouch,
                _ => Activity::Walk,
            };
            // The short step onto a waypoint must not break the stride.
            let is_pausing = motions.arrived.contains(own);
            if !is_pausing || activity != animation.activity {
                animation.animator.set_motion(rig, activity, motions.stride(slot), tick);
            }
            animation.activity = activity;
            unsettled.set(own, is_pausing || activity == Activity::Land);
        }
    }
}
