//! The agents of a world, and what each pawn that has one is playing.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::outbox::Request;
use super::{Pawn, Seat};
use crate::animation::{Animator, Rig};
use crate::model::limits::AGENTS;
use crate::model::{Activity, Agent, Animation, Error, Footing, Gait, Result, ensure};
use crate::store::{Digest, SHARD, SlotSet, clone_reusing_buffers};
use crate::unit::{Intent, Physics, Table};

/// A pawn that makes this share of its speed is not held back.
const FULL_STRIDE: f32 = 0.95;

#[derive(Clone, Debug)]
struct Loaded {
    agent: Agent,
    rig: Rig,
    digest: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Performer {
    agent: u16,
    activity: Activity,
    /// The tick at which its landing is over.
    landed: u64,
    pub animator: Animator,
}

/// One shard's pawns that have an agent.
#[derive(Debug, Default)]
pub(super) struct Troupe {
    pub members: SlotSet,
    /// Those whose activity may change although they do not move.
    pub unsettled: SlotSet,
    /// In slot order, with no gaps.
    performers: Vec<Performer>,
}

clone_reusing_buffers!(Troupe { members, unsettled, performers });

#[derive(Debug, Default)]
pub(crate) struct Animations {
    agents: Arc<Vec<Loaded>>,
    pub(super) troupes: Vec<Troupe>,
}

clone_reusing_buffers!(Animations { agents, troupes });

impl Animations {
    pub(super) fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.agents.iter().map(|loaded| &loaded.agent)
    }

    pub fn agent(&self, name: &str) -> Result<(u16, &Agent)> {
        let found = (0..).zip(self.agents()).find(|(_, agent)| agent.name == name);
        found.ok_or_else(|| Error::unknown("agent", name, self.agents().map(|agent| &*agent.name)))
    }

    /// Adds an agent or reloads the one of its name, and gives the slots of the pawns that have it.
    pub(super) fn load(&mut self, agent: Agent, tick_rate: f32, tick: u64) -> Result<Vec<usize>> {
        let mut digest = Digest::new(b"agent   ");
        digest.add_serialised(&agent);
        let known = self.agent(&agent.name).ok().map(|(index, _)| index);
        let new = Loaded { rig: Rig::new(&agent, tick_rate)?, agent, digest: digest.finish() };
        let Some(index) = known else {
            if self.agents.len() == AGENTS {
                return Err(Error::Full { what: "agents", limit: AGENTS });
            }
            Arc::make_mut(&mut self.agents).push(new);
            return Ok(Vec::new());
        };
        let (old, mut slots) =
            (&mut Arc::make_mut(&mut self.agents)[usize::from(index)], Vec::new());
        for (first, troupe) in (0..).step_by(SHARD).zip(&mut self.troupes) {
            let performers = troupe.members.iter().zip(&mut troupe.performers);
            for (slot, performer) in performers.filter(|(_, performer)| performer.agent == index) {
                performer.animator.carry_over(&old.rig, &new.rig, tick);
                slots.push(first + slot);
            }
        }
        *old = new;
        Ok(slots)
    }

    pub(super) fn set_agent(&mut self, slot: usize, agent: Option<u16>, tick: u64) {
        if agent.is_some() {
            self.troupes.resize_with(self.troupes.len().max(slot / SHARD + 1), Troupe::default);
        }
        let Some(troupe) = self.troupes.get_mut(slot / SHARD) else { return };
        if troupe.members.contains(slot) {
            troupe.performers.remove(troupe.members.rank(slot));
        }
        troupe.members.set(slot, agent.is_some());
        troupe.unsettled.set(slot, agent.is_some());
        if let Some(agent) = agent {
            let mut performer = Performer { agent, ..Performer::default() };
            performer.animator.set_motion(
                &self.agents[usize::from(agent)].rig,
                Activity::Idle,
                0.0,
                tick,
            );
            troupe.performers.insert(troupe.members.rank(slot), performer);
        }
    }

    /// Adds a saved performer, whose slot is past all others.
    pub(super) fn load_next(
        &mut self,
        slot: usize,
        performer: Performer,
        is_unsettled: bool,
    ) -> Result<()> {
        ensure(usize::from(performer.agent) < self.agents.len(), "its agent is missing")?;
        performer.animator.check()?;
        self.troupes.resize_with(slot / SHARD + 1, Troupe::default);
        let troupe = &mut self.troupes[slot / SHARD];
        troupe.members.insert(slot);
        troupe.unsettled.set(slot, is_unsettled);
        troupe.performers.push(performer);
        Ok(())
    }

    pub(super) fn of(&self, slot: usize) -> Option<(&Performer, &Rig)> {
        let troupe =
            self.troupes.get(slot / SHARD).filter(|troupe| troupe.members.contains(slot))?;
        let performer = &troupe.performers[troupe.members.rank(slot)];
        Some((performer, &self.agents[usize::from(performer.agent)].rig))
    }

    pub fn agent_of(&self, slot: usize) -> Option<&Agent> {
        self.of(slot).map(|(performer, _)| &self.agents[usize::from(performer.agent)].agent)
    }

    pub fn rig_of(&self, slot: usize) -> Option<&Rig> {
        self.of(slot).map(|(_, rig)| rig)
    }

    pub(super) fn at(&self, slot: usize, tick: u64) -> Option<Animation> {
        self.of(slot).map(|(performer, rig)| performer.animator.at(rig, tick))
    }

    /// Does nothing to a pawn with no agent.
    pub fn edit(&mut self, slot: usize, edit: impl FnOnce(&mut Animator, &Rig)) {
        if let Some(troupe) =
            self.troupes.get_mut(slot / SHARD).filter(|troupe| troupe.members.contains(slot))
        {
            let performer = &mut troupe.performers[troupe.members.rank(slot)];
            edit(&mut performer.animator, &self.agents[usize::from(performer.agent)].rig);
        }
    }

    /// Each troupe, with what it needs to follow its pawns' motion.
    pub(super) fn casts(
        &mut self,
    ) -> impl DoubleEndedIterator<Item = Cast<'_>> + ExactSizeIterator + Send {
        let agents = self.agents.as_slice();
        self.troupes.iter_mut().enumerate().map(move |(shard, troupe)| Cast {
            shard,
            troupe,
            agents,
        })
    }

    pub(super) fn hash(&self) -> u64 {
        let mut sum =
            self.agents.iter().fold(0_u64, |sum, loaded| sum.rotate_left(1) ^ loaded.digest);
        for (first, troupe) in (0..).step_by(SHARD).zip(&self.troupes) {
            for (slot, performer) in troupe.members.iter().zip(&troupe.performers) {
                let mut digest = Digest::new(b"animator");
                digest.add_serialised(&(
                    first + slot as u64,
                    performer,
                    troupe.unsettled.contains(slot),
                ));
                sum = sum.wrapping_add(digest.finish());
            }
        }
        sum
    }
}

pub(super) struct Cast<'a> {
    pub shard: usize,
    troupe: &'a mut Troupe,
    agents: &'a [Loaded],
}

/// What a tick has left a shard's pawns doing.
pub(super) struct Motions<'a> {
    pub table: &'a Table,
    pub intents: &'a [Intent],
    pub seats: &'a [Seat],
    /// Those that moved or have just stopped.
    pub changed: SlotSet,
    /// Those that reached their goals.
    pub arrived: SlotSet,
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

impl Cast<'_> {
    #[inline(never)]
    pub fn follow(self, motions: &Motions, is_animated: impl Fn(&Seat) -> bool) {
        let (Troupe { members, unsettled, performers }, tick) = (self.troupe, motions.tick);
        let chosen = *members & (motions.changed | std::mem::take(unsettled));
        if chosen.is_empty() {
            return;
        }
        for (own, performer) in
            members.iter().zip(performers).filter(|&(own, _)| chosen.contains(own))
        {
            let (slot, seat) = (self.shard * SHARD + own, &motions.seats[own]);
            if !is_animated(seat) {
                // Or it would land from a jump of long ago when it is next seen.
                performer.activity = Activity::Idle;
                continue;
            }
            let rig = &self.agents[usize::from(performer.agent)].rig;
            let (footing, velocity) =
                (motions.table.footing(slot), motions.table.velocity(slot, motions.physics));
            if matches!(performer.activity, Activity::Jump | Activity::Fall) {
                performer.landed = tick + rig.landing_ticks();
            }
            let activity = match footing {
                Footing::Flying => Activity::Fly,
                Footing::Swimming => Activity::Swim,
                Footing::Airborne if velocity.z > 0.0 => Activity::Jump,
                Footing::Airborne => Activity::Fall,
                _ if tick < performer.landed => Activity::Land,
                _ if seat.gait == Gait::Crouch => Activity::Crouch,
                _ => Activity::Walk,
            };
            // The short step onto a waypoint must not break the stride.
            let is_pausing = motions.arrived.contains(own);
            if !is_pausing || activity != performer.activity {
                performer.animator.set_motion(rig, activity, motions.stride(slot), tick);
            }
            performer.activity = activity;
            unsettled.set(own, is_pausing || activity == Activity::Land);
        }
    }
}

/// Names an input of a pawn's [`Agent`]. It holds until the agent is next ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputId(u8);

/// Animation. These do nothing for a pawn with no agent.
impl Pawn<'_> {
    /// Binds an input of its agent, as [`agent_ready`](super::Controller::agent_ready) should.
    pub fn input(&self, name: &str) -> Option<InputId> {
        self.snapshot.shared.animations.rig_of(self.slot)?.input(name).map(InputId)
    }

    /// Holds an input's clip on its channel, or lets it fade.
    pub fn set_input(&mut self, input: InputId, is_set: bool) {
        self.request(Request::Input(input.0, is_set));
    }

    /// Plays a clip once on a channel from 1 to 4, with a weight from 0 to 1. Gives whether its agent
    /// has the clip.
    pub fn play(&mut self, clip: &str, channel: u8, alpha: f32) -> bool {
        let clip = self.snapshot.shared.animations.rig_of(self.slot).and_then(|rig| rig.clip(clip));
        clip.map(|clip| self.request(Request::Play { clip, channel, alpha })).is_some()
    }
}
