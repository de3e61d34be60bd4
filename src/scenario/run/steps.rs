//! Turning a step into the library's commands, for the members that there are now.

use super::causes::Cause;
use super::director::Director;
use super::fault::{Blame, StepResult};
use super::groups::{Occasion, Recipients};
use crate::scenario::commands::{Need, Step};
use crate::scenario::layout::{Rng, stream};
use crate::scenario::read::{SceneryIndex, Selector, Units};
use crate::scenario::scripting::load_script;
use crate::scenario::units::{Spots, subject_for};
use crate::{Command, PlatformId, PlatformKind, Result, UnitId, World};

impl Director {
    /// `cause` is the unit that set off the step's trigger. A real run passes over what is gone.
    pub fn perform(
        &mut self,
        step: &Step,
        occasion: Occasion,
        cause: Option<Cause>,
        world: &mut World,
    ) -> StepResult {
        let cause = cause.filter(|cause| world.has_unit(cause.unit));
        if cause.is_none() && step.needs_cause() {
            return Ok(());
        }
        self.members.cause = cause.map(|cause| cause.unit);
        match *step {
            Step::ForUnits(Units::Cause, ..)
            | Step::Despawn(Units::Cause)
            | Step::Move(Units::Cause, _)
            | Step::Board(Units::Cause, _)
            | Step::Order(Units::Cause, _)
            | Step::Attack(Units::Cause, _) => {
                cause
                    .map(|cause| self.perform_for_cause(step, occasion, cause, world))
                    .transpose()?;
            }
            Step::Apply(ref command) => _ = world.apply(command)?,
            Step::ForUnits(Units::Group(group), ref need, ref command) => {
                self.require_need(group, need, world)?;
                for &unit in self.members.survivors(group, world) {
                    if need.is_met(unit, world) {
                        world.apply(&command(unit))?;
                    }
                }
            }
            Step::ForPlatforms(set, command) => self.for_platforms(set, command, world)?,
            Step::Launch(launcher) => self.launch(launcher, None, world)?,
            Step::LaunchAtCause(launcher) => self.launch(launcher, self.members.cause, world)?,
            Step::Retarget(launcher, ref aim) => {
                self.members.forget_ended_missiles(world);
                let who = stream("retarget", occasion.0).wrapping_add(occasion.1 as u64);
                let mut rng = Rng::new(world.seed(), who, world.tick());
                aim.redirect(&self.members.missiles[launcher], &mut rng, &self.members, world)?;
            }
            Step::RemoveMissiles(launcher) => {
                self.members.forget_ended_missiles(world);
                world.remove_missiles(&std::mem::take(&mut self.members.missiles[launcher]))?;
            }
            Step::Spawn(group) => {
                let first = self.members.units[group].len();
                self.spawn(group, world)?;
                self.give_first_orders(group, Recipients::Spawned(first), world)?;
            }
            Step::Despawn(Units::Group(group)) => self.despawn(group, world)?,
            Step::Move(Units::Group(group), ref shape) => {
                let units = self.members.survivors(group, world);
                self.scene.groups[group].lay_out(Spots::Shape(shape), units, world)?;
            }
            Step::Board(Units::Group(group), set) => self.board(group, set, world)?,
            Step::Order(Units::Group(group), ref order) => {
                self.require_need(group, &Need::Controller, world)?;
                let given = self.give(order, (group, Recipients::All), occasion, world);
                Blame::Argument("to").instead(given)?;
            }
            Step::Attack(Units::Group(group), targets) => self.attack(group, targets, world)?,
            Step::AddScenery(scenery) => {
                let grows = matches!(scenery, SceneryIndex::Platforms(set) if self.scene.platforms[set].vines().is_some());
                let problem = || "those platforms come as their vines stop growing".into();
                self.require(!grows, Blame::Action, problem)?;
                self.add_scenery(scenery, world)?;
            }
            Step::RemoveScenery(scenery) => {
                self.require_scenery(scenery, Blame::Action)?;
                self.remove_scenery(scenery, world)?;
            }
            Step::SetObservers(ref observers) => self.set_observers(observers, world)?,
            Step::SetNodes(index, ref nodes) => {
                self.nodes[index] = nodes.selector().filter(|&it| it != Selector::Cause);
                self.check_followers()?;
                nodes.publish(&self.members, self.most_listed(), world)?;
            }
            Step::ReplaceScript(_, ref script) => load_script(script, world)?,
            Step::Fire(trigger, by) => {
                self.require_scenery(SceneryIndex::Trigger(trigger), Blame::Action)?;
                by.map(|group| self.require_units(group, Blame::By)).transpose()?;
                if let Ok(trigger) = world.trigger(&self.scene.triggers[trigger].template.name) {
                    world.fire(
                        trigger,
                        by.and_then(|group| self.members.first_unit(group, world)),
                    )?;
                }
            }
            // Only a trigger has this, and the world's cascade does it.
            Step::Signal(_) => {}
        }
        Ok(())
    }

    fn for_platforms(
        &self,
        set: usize,
        command: fn(PlatformId) -> Command,
        world: &mut World,
    ) -> StepResult {
        self.require_scenery(SceneryIndex::Platforms(set), Blame::Action)?;
        let freezes = self.scene.platforms[set].template.kind == PlatformKind::Freezing;
        for &platform in &self.members.platforms[set] {
            let command = command(platform);
            let is_wrong_kind = freezes && matches!(command, Command::SetActive(..));
            let problem = || "`freezing` platforms take `freeze` and `release`".into();
            self.require(!is_wrong_kind, Blame::Action, problem)?;
            if world.platform_definition(platform).is_some() {
                world.apply(&command)?;
            }
        }
        Ok(())
    }

    fn launch(&mut self, index: usize, at: Option<UnitId>, world: &mut World) -> Result<()> {
        let launcher = &self.scene.launchers[index];
        // A dry run has no ticks in which missiles would end, and no check depends on them.
        let count = if self.census.is_some() { 0 } else { launcher.count };
        launcher.fire(count, at, &mut self.launchers[index], &mut self.members, world)
    }

    fn board(&mut self, group: usize, set: usize, world: &mut World) -> StepResult {
        let has_body = self.scene.groups[group].template.body.is_some();
        let problem = || "only a group with a `body` can ride".into();
        self.require(has_body, Blame::Argument("group"), problem)?;
        self.require_scenery(SceneryIndex::Platforms(set), Blame::Argument("to"))?;
        let Self { scene, members, .. } = self;
        let riders = members.survivors(group, world).len() as u32;
        let seats = scene.platforms[set].seats(riders, &members.platforms[set], world);
        Ok(scene.groups[group].lay_out(Spots::Seats(&seats), &members.units[group], world)?)
    }

    fn attack(&mut self, group: usize, targets: Option<Units>, world: &mut World) -> StepResult {
        self.require_need(group, &Need::Weapon, world)?;
        if let Some(Units::Group(targets)) = targets {
            self.members.survivors(targets, world);
        }
        let targets = self.subjects(targets, Blame::Argument("target"))?;
        for (index, &unit) in self.members.units[group].iter().enumerate() {
            if Need::Weapon.is_met(unit, world) {
                world.attack(unit, subject_for(unit, index, targets))?;
            }
        }
        Ok(())
    }
}
