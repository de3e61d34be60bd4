//! Commands as data. Like every change from outside, each checks all that it is given before it acts.

use super::World;
use crate::model::{Agent, Applied, Command, Result};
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
            Command::AddMunition(ref munition) => {
                return self.add_munition(munition.clone()).map(Applied::Munition);
            }
            Command::AddWeapon(ref weapon) => {
                return self.add_weapon(weapon.clone()).map(Applied::Weapon);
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
            Command::Retarget(missile, target) => self.retarget(missile, target)?,
            Command::RemoveMissile(missile) => self.remove_missile(missile)?,
            Command::SetTeam(unit, team) => self.set_team(unit, team)?,
            Command::SetHealth(unit, health) => self.set_health(unit, health)?,
            Command::SetWeapon(unit, weapon) => self.set_weapon(unit, weapon)?,
            Command::Attack(unit, target) => self.attack(unit, target)?,
        }
        Ok(Applied::Done)
    }
}
