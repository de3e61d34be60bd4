//! Finding the commands that would fail or do nothing, before the run.
//!
//! The real [`Director`] performs every step in the order of their ticks, on a real world that is never
//! stepped and has a stand-in or two for each group and set. So the cost follows the length of the file,
//! and not its counts or its ticks.

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

use super::causes::{Cause, Member};
use super::census::{Census, STAND_INS};
use super::director::Director;
use super::fault::{self, Blame};
use super::traces::{Traces, affects_later_checks};
use crate::scenario::commands::{Need, Step, action_key};
use crate::scenario::read::{Location, SceneryIndex, Units};
use crate::scenario::scene::Scene;
use crate::scenario::scripting::LocatedScript;
use crate::{
    Agent, Checkpoint, Command, ControllerId, Error, NameKind, Result, Sensor, Trigger, World,
};

/// The orders of the `scripted` controller that a script's `behave` can give.
const BEHAVIOURS: [&str; 7] = ["walk", "run", "crouch", "jump", "fly", "use", "halt"];

/// `world` must be empty, and have the scene's controllers and movers.
pub(crate) fn dry_run(
    scene: &Arc<Scene>,
    world: World,
    folder: &Path,
    root: Location<'_>,
) -> Result<()> {
    let director =
        Director { census: Some(Census::new(scene)), ..Director::new(Arc::clone(scene)) };
    let scripts = root.key("scripts").items(&scene.scripts);
    let notes = Notes {
        scripts: scripts.map(|(script, loc)| LocatedScript { script, folder, loc }).collect(),
        groups: vec![GroupNotes::default(); scene.groups.len()],
    };
    DryRun { scene, root, world, director, notes }.run()
}

struct DryRun<'a> {
    scene: &'a Scene,
    root: Location<'a>,
    world: World,
    director: Director,
    notes: Notes<'a>,
}

/// What checking needs to know, and the world does not tell.
#[derive(Clone)]
struct Notes<'a> {
    /// The present version of each.
    scripts: Vec<LocatedScript<'a>>,
    groups: Vec<GroupNotes<'a>>,
}

#[derive(Clone, Default)]
struct GroupNotes<'a> {
    /// The script that it was last told to run.
    script: Option<usize>,
    /// A trigger's `set_weapon`, which is taken to have happened as soon as the group has units.
    arming: Option<&'a Step>,
    /// Whether it lost an agent along with its controller. Files that go on to animate it are accepted.
    lost_agent: bool,
}

impl<'a> DryRun<'a> {
    fn run(mut self) -> Result<()> {
        let (scene, root) = (self.scene, self.root);
        self.director.set_up(&mut self.world).map_err(|fault| fault.locate(root, root))?;
        self.director.census.iter_mut().for_each(|census| census.is_setting_up = false);
        self.grow_vines()?;
        scene.first_groups.iter().try_for_each(|&group| self.note_spawn(group))?;

        // A trigger passes if there is any time at which its actions could be done.
        self.assume_firings()?;
        let mut doubtful: Vec<_> = (0..scene.triggers.len()).collect();
        let mut verdict = self.try_triggers(&mut doubtful);
        for (step, table) in scene.timed_steps(root) {
            self.perform(step, table, None)?;
            verdict = self.try_triggers(&mut doubtful);
        }
        verdict?;
        let units = self.director.census.iter().try_for_each(Census::check_units);
        units.map_err(|fault| fault.locate(root, root))
    }

    /// Takes all that a trigger could spawn, add or arm as being so, so that commands can rely on it.
    fn assume_firings(&mut self) -> Result<()> {
        let (scene, root) = (self.scene, self.root);
        let steps_of = |one| scene.trigger_steps(one, root).map(move |step| (one, step));
        for (trigger, (step, table)) in (0..scene.triggers.len()).flat_map(steps_of) {
            match *step {
                // What its sensor names may come later, and is checked when the step is tried.
                Step::AddScenery(added @ SceneryIndex::Trigger(index)) => {
                    self.director.remove_scenery(added, &mut self.world)?;
                    let bare =
                        Trigger::new(scene.triggers[index].template.name.clone(), Sensor::None);
                    self.director.members.note_trigger(index, self.world.add_trigger(bare)?);
                }
                Step::Spawn(_) | Step::AddScenery(_) => self.perform(step, table, None)?,
                _ => {
                    let groups = match step.unit_command() {
                        Some((
                            Units::Group(group),
                            Command::SetWeapon(_, Some(_)) | Command::Arm(..),
                        )) => vec![group],
                        Some((Units::Cause, Command::SetWeapon(_, Some(_)) | Command::Arm(..))) => {
                            scene.groups_noticed_by(trigger).collect()
                        }
                        _ => continue,
                    };
                    for group in groups {
                        self.notes.groups[group].arming = Some(step);
                        self.arm(group)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Keeps those of some triggers whose actions could not be done now, and gives the first's fault.
    ///
    /// Undoing a trial costs as much as the scene is large. So it waits until the trial could make a later one
    /// pass, or may have made one fail.
    fn try_triggers(&mut self, doubtful: &mut Vec<usize>) -> Result<()> {
        let (mut first_fault, mut before, mut traces) = (None, None, Traces::default());
        doubtful.retain(|&trigger| {
            let steps = &self.scene.triggers[trigger].steps;
            if before.is_none() && steps.iter().any(affects_later_checks) {
                before = Some((self.world.checkpoint(), self.director.clone(), self.notes.clone()));
            }
            if steps.iter().any(|step| traces.may_help(step)) {
                self.undo(&before, &mut traces);
            }
            let mut tried = self.try_trigger(trigger);
            if tried.is_err() && traces.is_any() {
                self.undo(&before, &mut traces);
                tried = self.try_trigger(trigger);
            }
            steps.iter().for_each(|step| traces.note(step));
            tried.map_err(|error| _ = first_fault.get_or_insert(error)).is_err()
        });
        if traces.is_any() {
            self.undo(&before, &mut traces);
        }
        first_fault.map_or(Ok(()), Err)
    }

    fn try_trigger(&mut self, trigger: usize) -> Result<()> {
        let mut steps = self.scene.trigger_steps(trigger, self.root);
        steps.try_for_each(|(step, table)| self.try_action(trigger, step, table))
    }

    fn undo(&mut self, before: &Option<(Checkpoint, Director, Notes<'a>)>, traces: &mut Traces) {
        *traces = Traces::default();
        if let Some((world, director, notes)) = before {
            self.world.restore(world);
            self.director.clone_from(director);
            self.notes.clone_from(notes);
        }
    }

    /// An action for the cause passes if it suits any group that could set its trigger off. If none
    /// could, it is for the host's units.
    fn try_action(&mut self, trigger: usize, step: &'a Step, table: Location<'a>) -> Result<()> {
        if !step.needs_cause() {
            return self.perform(step, table, None);
        }
        let mut first_fault = None;
        for group in self.scene.groups_noticed_by(trigger) {
            let present = self.director.require_units(group, Blame::Action);
            let present = present.map_err(|fault| fault.locate(table, self.root));
            match present.and_then(|()| self.perform(step, table, Some(group))) {
                Ok(()) => return Ok(()),
                Err(fault) => _ = first_fault.get_or_insert(fault),
            }
        }
        first_fault.map_or(Ok(()), Err)
    }

    /// The newest unit of the group `causes` stands in for the cause.
    fn perform(
        &mut self,
        step: &'a Step,
        table: Location<'a>,
        causes: Option<usize>,
    ) -> Result<()> {
        let cause = causes.and_then(|group| {
            let member = Some(Member { group, number: 0, count: 1 });
            Some(Cause { unit: *self.director.members.units[group].last()?, member })
        });
        let subject = step.subject().and_then(|units| match units {
            Units::Group(group) => Some(group),
            Units::Cause => causes,
        });
        let command = subject.zip(step.unit_command().map(|(_, command)| command));
        if let Some((group, Command::SetController(_, None))) = command {
            self.notes.groups[group].lost_agent |= self.agent(group).is_some();
        }
        if let (Step::ForUnits(_, Need::Clip(_) | Need::Input(_), _), Some(group)) = (step, subject)
            && self.notes.groups[group].lost_agent
            && self.agent(group).is_none()
        {
            let pawns = self.director.require_need(group, &Need::Controller, &self.world);
            return pawns.map_err(|fault| fault.locate(table, self.root));
        }
        match self.director.perform(step, ("command", 0), cause, &mut self.world) {
            // With no ticks, firings that are asked for pile up as they never would.
            Err(fault) if !matches!(fault.cause, fault::Cause::Refused(Error::Full { .. })) => {
                return Err(fault.locate(table, self.root));
            }
            _ => {}
        }
        match (step, command) {
            (&Step::Spawn(group), _) => self.note_spawn(group),
            (&Step::Despawn(Units::Group(group)), _) => {
                self.notes.groups[group] = GroupNotes::default();
                Ok(())
            }
            (Step::Order(_, order), _) => {
                subject.map_or(Ok(()), |group| self.check_script(group, order.script))
            }
            (Step::RemoveScenery(SceneryIndex::Platforms(_)), _) => self.grow_vines(),
            (&Step::ReplaceScript(index, ref script), _) => {
                let loc = action_key(table);
                self.notes.scripts[index] =
                    LocatedScript { script, loc, ..self.notes.scripts[index] };
                self.check_scripts()
            }
            (Step::Apply(Command::AddAgent(_)), _) => self.check_scripts(),
            (_, Some((group, Command::SetAgent(..)))) => {
                self.notes.groups[group].lost_agent = false;
                self.check_script(group, None)
            }
            (_, Some((group, Command::SetController(..)))) => {
                self.notes.groups[group].script = None;
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn note_spawn(&mut self, index: usize) -> Result<()> {
        // The oldest unit has had every command since its spawn, and the newest none. Those between
        // would only make each later step slower.
        let units = &mut self.director.members.units[index];
        if units.len() > STAND_INS as usize {
            self.world.remove_units(&Vec::from_iter(units.drain(1..units.len() - 1)))?;
        }
        self.arm(index)?;
        let group = &self.scene.groups[index];
        self.notes.groups[index].script = group.script;
        self.notes.groups[index].lost_agent = false;
        self.check_script(index, None)?;
        group.orders.iter().try_for_each(|order| self.check_script(index, order.script))
    }

    fn arm(&mut self, group: usize) -> Result<()> {
        let has_units = !self.director.members.units[group].is_empty();
        let arming = self.notes.groups[group].arming.take_if(|_| has_units);
        arming.map_or(Ok(()), |step| self.perform(step, self.root, Some(group)))
    }

    /// Gives a stand-in to each set of platforms on vines, since those can come at any tick.
    fn grow_vines(&mut self) -> Result<()> {
        let sets = self.scene.platforms.iter().zip(&mut self.director.members.platforms);
        for (index, (set, ids)) in sets.enumerate().filter(|(_, (_, ids))| ids.is_empty()) {
            let mounted = set.mount(&[Vec3::ZERO, Vec3::X], ids, &mut self.world);
            self.root.key("platforms").item(index).blame(mounted)?;
        }
        Ok(())
    }

    /// That of a group's newest unit.
    fn agent(&self, group: usize) -> Option<&Agent> {
        self.world.agent(*self.director.members.units[group].last()?)
    }

    fn check_scripts(&mut self) -> Result<()> {
        (0..self.scene.groups.len()).try_for_each(|group| self.check_script(group, None))
    }

    /// Checks the names that only a group's controller and agent give a meaning, in a script that it has
    /// just started, or else in the one that it runs.
    fn check_script(&mut self, group: usize, started: Option<usize>) -> Result<()> {
        let running = &mut self.notes.groups[group].script;
        *running = started.or(*running);
        let Some(script) = running.map(|script| self.notes.scripts[script]) else { return Ok(()) };
        let controller = |&unit| self.world.unit(unit).and_then(|unit| unit.controller);
        let mut controllers = self.director.members.units[group].iter().map(controller);
        if controllers.all(|controller| controller == Some(ControllerId::SCRIPTED)) {
            script.check_names(
                NameKind::Behaviour,
                |name| BEHAVIOURS.contains(&name),
                BEHAVIOURS,
            )?;
        }
        let Some(Agent { clips, .. }) = self.agent(group) else { return Ok(()) };
        script.check_names(
            NameKind::Clip,
            |name| clips.contains_key(name),
            clips.keys().map(String::as_str),
        )
    }
}
