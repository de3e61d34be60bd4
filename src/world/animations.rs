//! Agents, and what pawns play.

use super::World;
use crate::animation::Rig;
use crate::lanes::DefaultFloatMode;
use crate::model::animation::CHANNELS;
use crate::model::limits::check_number;
use crate::model::{Agent, Animation, Command, Error, Result, UnitId};

impl World {
    /// Adds an agent. If there is one of its name, that is reloaded: its pawns keep the clips and the
    /// inputs that it still has, and their controllers hear that the agent is ready.
    ///
    /// # Errors
    ///
    /// If a number is out of range, it names a clip or a part that it lacks, or there are 1,024.
    pub fn add_agent(&mut self, agent: Agent) -> Result<()> {
        let _mode = DefaultFloatMode::enter();
        self.with_controllers(|controllers, context, parts| {
            controllers.load_agent(agent.clone(), context, parts.scratch)
        })?;
        self.record(|| Command::AddAgent(agent.into()));
        Ok(())
    }

    /// Gives a pawn the agent of this name, or with `None` leaves it without. It keeps it when its
    /// controller is swapped.
    ///
    /// # Errors
    ///
    /// If the unit does not exist or has no controller, or there is no such agent.
    pub fn set_agent(&mut self, pawn: UnitId, agent: Option<&str>) -> Result<()> {
        self.set_agents(&[pawn], agent)
    }

    /// Sets the agent of all of the pawns, or of none.
    ///
    /// # Errors
    ///
    /// As for [`Self::set_agent`].
    pub fn set_agents(&mut self, pawns: &[UnitId], agent: Option<&str>) -> Result<()> {
        let (_mode, animations) =
            (DefaultFloatMode::enter(), &self.state.controllers.shared.animations);
        let index = agent.map(|name| animations.agent(name).map(|(index, _)| index)).transpose()?;
        pawns.iter().try_for_each(|&pawn| self.pawn_slot(pawn).map(drop))?;
        self.with_controllers(|controllers, context, parts| {
            pawns.iter().for_each(|pawn| {
                controllers.set_agent(pawn.0.slot(), index, context, parts.scratch)
            });
        });
        self.record_all(pawns.iter().map(|&pawn| Command::SetAgent(pawn, agent.map(Into::into))));
        Ok(())
    }

    /// A pawn's agent, whose clips its [`Animation`] refers to.
    pub fn agent(&self, pawn: UnitId) -> Option<&Agent> {
        self.state.controllers.shared.animations.agent_of(self.pawn_slot(pawn).ok()?)
    }

    /// Has a pawn play a clip once on a channel from 1 to 4, with a weight from 0 to 1.
    ///
    /// # Errors
    ///
    /// If the pawn does not exist or has no agent, that has no such clip, or a number is out of range.
    pub fn play(&mut self, pawn: UnitId, clip: &str, channel: u8, alpha: f32) -> Result<()> {
        let (_mode, (slot, agent, rig), tick) =
            (DefaultFloatMode::enter(), self.performer(pawn)?, self.tick());
        check_number("a channel", channel.into(), 1.0, CHANNELS.into())?;
        check_number("a clip's alpha", alpha, 0.0, 1.0)?;
        let index = rig
            .clip(clip)
            .ok_or_else(|| Error::unknown("clip", clip, agent.clips.keys().map(String::as_str)))?;
        self.state
            .controllers
            .shared
            .animations
            .edit(slot, |animator, rig| animator.play(rig, index, channel, alpha, tick));
        self.state.controllers.wake(slot);
        self.record(|| Command::Play(pawn, clip.into(), channel, alpha));
        Ok(())
    }

    /// Sets or clears an input of a pawn's agent.
    ///
    /// # Errors
    ///
    /// If the pawn does not exist or has no agent, or that has no such input.
    pub fn set_input(&mut self, pawn: UnitId, input: &str, is_set: bool) -> Result<()> {
        let (_mode, (slot, agent, rig), tick) =
            (DefaultFloatMode::enter(), self.performer(pawn)?, self.tick());
        let index = rig.input(input).ok_or_else(|| {
            Error::unknown("input", input, agent.inputs.keys().map(String::as_str))
        })?;
        self.state
            .controllers
            .shared
            .animations
            .edit(slot, |animator, rig| animator.set_input(rig, index, is_set, tick));
        self.state.controllers.wake(slot);
        self.record(|| Command::SetInput(pawn, input.into(), is_set));
        Ok(())
    }

    /// What a pawn plays now, unless it has no agent or its tier drops animation.
    pub fn animation(&self, pawn: UnitId) -> Option<Animation> {
        self.state.controllers.animation(
            self.pawn_slot(pawn).ok()?,
            &self.state.rules.roster,
            self.tick(),
        )
    }

    /// Replaces the contents of `out` with every pawn's [`Self::animation`], in id order.
    pub fn read_animations(&self, out: &mut Vec<(UnitId, Animation)>) {
        let (state, tick) = (&self.state, self.tick());
        out.clear();
        out.extend(state.controllers.performers().filter_map(|slot| {
            Some((
                state.units.table.id(slot),
                state.controllers.animation(slot, &state.rules.roster, tick)?,
            ))
        }));
    }

    fn performer(&self, pawn: UnitId) -> Result<(usize, &Agent, &Rig)> {
        let (slot, animations) = (self.pawn_slot(pawn)?, &self.state.controllers.shared.animations);
        let loaded = animations.agent_of(slot).zip(animations.rig_of(slot));
        loaded
            .map(|(agent, rig)| (slot, agent, rig))
            .ok_or_else(|| Error::unit_lacks(pawn, "agent"))
    }
}
