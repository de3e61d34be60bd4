//! Agents, and what pawns play.

use crate::animation::Rig;
use crate::model::animation::CHANNELS;
use crate::model::limits::check_number;
use crate::model::{Agent, Animation, Error, Result, UnitId};
use crate::world::change::{Change, of};
use crate::world::engine::Engine;
use crate::world::entry::World;
use crate::world::state::State;

impl World {
    /// Adds an agent. If there is one of its name, that is reloaded: its pawns keep the clips and the
    /// inputs that it still has, and their controllers hear that the agent is ready.
    ///
    /// # Errors
    ///
    /// If a number is out of range, it names a clip or a part that it lacks, or there are 1,024.
    pub fn add_agent(&mut self, agent: Agent) -> Result<()> {
        self.submit(of::AddAgent { agent: &agent.into() })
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
        let agent = &agent.map(Into::into);
        self.submit_all(pawns.iter().map(|pawn| of::SetAgent { pawn, agent }), drop)
    }

    /// A pawn's agent, whose clips its [`Animation`] refers to.
    pub fn agent(&self, pawn: UnitId) -> Option<&Agent> {
        self.peek().state.controllers.shared.animations.agent_of(self.peek().pawn_slot(pawn).ok()?)
    }

    /// Has a pawn play a clip once on a channel from 1 to 4, with a weight from 0 to 1.
    ///
    /// # Errors
    ///
    /// If the pawn does not exist or has no agent, that has no such clip, or a number is out of range.
    pub fn play(&mut self, pawn: UnitId, clip: &str, channel: u8, alpha: f32) -> Result<()> {
        self.submit(of::Play { pawn: &pawn, clip: &clip.into(), channel: &channel, alpha: &alpha })
    }

    /// Sets or clears an input of a pawn's agent.
    ///
    /// # Errors
    ///
    /// If the pawn does not exist or has no agent, or that has no such input.
    pub fn set_input(&mut self, pawn: UnitId, input: &str, is_set: bool) -> Result<()> {
        self.submit(of::SetInput { pawn: &pawn, input: &input.into(), is_set: &is_set })
    }

    /// What a pawn plays now, unless it has no agent or its tier drops animation.
    pub fn animation(&self, pawn: UnitId) -> Option<Animation> {
        self.read(|engine| {
            let State { controllers, rules, tick, .. } = &engine.state;
            controllers.animation(engine.pawn_slot(pawn).ok()?, &rules.registry, *tick)
        })
    }

    /// Replaces the contents of `out` with every pawn's [`Self::animation`], in id order.
    pub fn read_animations(&self, out: &mut Vec<(UnitId, Animation)>) {
        self.read(|engine| {
            let (state, tick) = (&engine.state, self.tick());
            out.clear();
            out.extend(state.controllers.shared.animations.slots().filter_map(|slot| {
                Some((
                    state.units.table.id(slot),
                    state.controllers.animation(slot, &state.rules.registry, tick)?,
                ))
            }));
        })
    }
}

impl Change for of::AddAgent<'_> {
    type Made = ();

    fn check(self, _: &Engine) -> Result<()> {
        Ok(())
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.with_controllers(|controllers, context, parts| {
            controllers.load_agent(Agent::clone(self.agent), context, parts.scratch)
        })
    }
}

impl Change for of::SetAgent<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine.agent_index(self.agent)?;
        engine.pawn_slot(*self.pawn).map(drop)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        let index = engine.agent_index(self.agent)?;
        engine.with_controllers(|controllers, context, parts| {
            controllers.set_agent(self.pawn.0.slot(), index, context, parts.scratch)
        });
        Ok(())
    }
}

impl Change for of::Play<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine.animated_pawn(*self.pawn)?;
        check_number("a channel", (*self.channel).into(), 1.0, CHANNELS.into())?;
        check_number("a clip's alpha", *self.alpha, 0.0, 1.0)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        let ((slot, agent, rig), tick) = (engine.animated_pawn(*self.pawn)?, engine.state.tick);
        let unknown = || Error::unknown("clip", self.clip, agent.clips.keys().map(String::as_str));
        let (clip, controllers) =
            (rig.clip(self.clip).ok_or_else(unknown)?, &mut engine.state.controllers);
        controllers
            .shared
            .animations
            .edit(slot, |animator, rig| animator.play(rig, clip, *self.channel, *self.alpha, tick));
        controllers.wake(slot);
        Ok(())
    }
}

impl Change for of::SetInput<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine.animated_pawn(*self.pawn).map(drop)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        let ((slot, agent, rig), tick) = (engine.animated_pawn(*self.pawn)?, engine.state.tick);
        let unknown =
            || Error::unknown("input", self.input, agent.inputs.keys().map(String::as_str));
        let (input, controllers) =
            (rig.input(self.input).ok_or_else(unknown)?, &mut engine.state.controllers);
        controllers
            .shared
            .animations
            .edit(slot, |animator, rig| animator.set_input(rig, input, *self.is_set, tick));
        controllers.wake(slot);
        Ok(())
    }
}

impl Engine {
    fn agent_index(&self, name: &Option<String>) -> Result<Option<u16>> {
        let animations = &self.state.controllers.shared.animations;
        name.as_deref().map(|name| animations.agent(name).map(|(index, _)| index)).transpose()
    }

    fn animated_pawn(&self, pawn: UnitId) -> Result<(usize, &Agent, &Rig)> {
        let (slot, animations) = (self.pawn_slot(pawn)?, &self.state.controllers.shared.animations);
        let loaded = animations.agent_of(slot).zip(animations.rig_of(slot));
        loaded
            .map(|(agent, rig)| (slot, agent, rig))
            .ok_or_else(|| Error::unit_lacks(pawn, "agent"))
    }
}
