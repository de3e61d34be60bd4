//! Commands as data, and launches. Like every change from outside, each checks all that it is given
//! before it acts.

use super::World;
use crate::model::limits::{COORDINATE, check_vector};
use crate::model::{Agent, Applied, Command, Error, Launch, MissileId, Result, Target};
use crate::script::Script;

impl World {
    /// Does what a command says.
    ///
    /// # Errors
    ///
    /// As for the method of the same name.
    pub fn apply(&mut self, command: &Command) -> Result<Applied> {
        match *command {
            Command::Spawn(unit) => return self.spawn(unit).map(Applied::Unit),
            Command::Launch(launch) => return self.launch(launch).map(Applied::Missile),
            Command::AddSolid(solid) => return self.add_solid(solid).map(Applied::Solid),
            Command::AddPlatform(ref platform) => {
                return self.add_platform(platform.clone()).map(Applied::Platform);
            }
            Command::AddVine(vine) => return self.add_vine(vine).map(Applied::Vine),
            Command::AddTrigger(ref trigger) => {
                return self.add_trigger(trigger.clone()).map(Applied::Trigger);
            }
            Command::RemoveUnit(unit) => self.remove_unit(unit)?,
            Command::MoveUnit(unit, position) => self.move_unit(unit, position)?,
            Command::SetVelocity(unit, velocity) => self.set_velocity(unit, velocity)?,
            Command::SetController(unit, controller) => self.set_controller(unit, controller)?,
            Command::Order(pawn, ref order) => self.order(pawn, order)?,
            Command::Deliver(pawn, ref packet) => self.deliver(pawn, packet)?,
            Command::Wake(pawn) => self.wake(pawn)?,
            Command::SetObservers(ref observers) => self.set_observers(observers)?,
            Command::Paint(ref region, surface) => self.paint(region, surface)?,
            Command::SetWaterLevel(level) => self.set_water_level(level)?,
            Command::RemoveSolid(solid) => self.remove_solid(solid)?,
            Command::RemovePlatform(platform) => self.remove_platform(platform)?,
            Command::SetActive(platform, active) => self.set_active(platform, active)?,
            Command::SetFrozen(platform, frozen) => self.set_frozen(platform, frozen)?,
            Command::RemoveVine(vine) => self.remove_vine(vine)?,
            Command::RemoveTrigger(trigger) => self.remove_trigger(trigger)?,
            Command::Fire(trigger, by) => self.fire(trigger, by)?,
            Command::SetNodes(ref name, ref nodes) => self.set_nodes(name, nodes)?,
            Command::AddScript(ref name, ref text) => {
                self.add_script(Script::compile(name, text)?)?
            }
            Command::AddAgent(ref agent) => self.add_agent(Agent::clone(agent))?,
            Command::SetAgent(pawn, ref agent) => self.set_agent(pawn, agent.as_deref())?,
            Command::Play(pawn, ref clip, channel, alpha) => {
                self.play(pawn, clip, channel, alpha)?
            }
            Command::SetInput(pawn, ref input, is_set) => self.set_input(pawn, input, is_set)?,
        }
        Ok(Applied::Done)
    }

    /// Fires a missile. It makes its first move in the next tick.
    ///
    /// # Errors
    ///
    /// If the mover or the target does not exist, a number is out of range, or the world is full.
    #[inline]
    pub fn launch(&mut self, launch: Launch) -> Result<MissileId> {
        self.check_launch(&launch)?;
        self.state.missiles.check_room(1)?;
        Ok(self.book(&launch))
    }

    /// Fires all of the missiles and appends their ids to `ids`, or fires none.
    ///
    /// # Errors
    ///
    /// As for [`Self::launch`].
    pub fn launch_all(&mut self, launches: &[Launch], ids: &mut Vec<MissileId>) -> Result<()> {
        self.state.missiles.check_room(launches.len())?;
        launches.iter().try_for_each(|launch| self.check_launch(launch))?;
        ids.extend(launches.iter().map(|launch| self.book(launch)));
        Ok(())
    }

    #[inline]
    fn book(&mut self, launch: &Launch) -> MissileId {
        self.record(|| Command::Launch(*launch));
        self.state.follow(launch.target);
        self.state.missiles.launch(launch, &self.state.rules.plans, self.state.tick)
    }

    #[inline]
    fn check_launch(&self, launch: &Launch) -> Result<()> {
        let movers = self.movers().len();
        if launch.mover.index() >= movers {
            let expected = format_args!("one of this world's {movers} movers");
            return Err(Error::invalid("the mover's id", launch.mover.index(), expected));
        }
        self.check_target("the target point", launch.target)?;
        launch.check()
    }

    /// `what` names it if it is a point.
    #[inline]
    pub(super) fn check_target(&self, what: &'static str, target: Target) -> Result<()> {
        match target {
            Target::Point(point) => check_vector(what, point, COORDINATE),
            Target::Unit(unit) => self.state.units.table.slot(unit).map(drop),
            Target::Platform(platform) => self.check_platform(platform),
        }
    }
}
