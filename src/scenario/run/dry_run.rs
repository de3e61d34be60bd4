//! Finding the commands that would fail or do nothing, before the run.
//!
//! The real [`Director`] performs every step in the order of their ticks, on a real world that is never
//! stepped and has a stand-in or two for each group and set. So the cost follows the length of the file,
//! and not its counts or its ticks.

use std::mem::replace;
use std::path::Path;
use std::sync::Arc;

use super::census::Census;
use super::director::Director;
use super::doubts::{Doubt, Doubts};
use super::fault::{Blame, Missing};
use super::stand_ins::{DryRun, Notes};
use super::traces::{Traces, affects_later_checks};
use crate::scenario::commands::Step;
use crate::scenario::read::{Location, SceneryIndex, Units};
use crate::scenario::scene::Scene;
use crate::{Checkpoint, Command, Result, World};

/// `world` must be empty, and have the scene's controllers and movers.
pub(crate) fn dry_run(
    scene: &Arc<Scene>,
    world: World,
    folder: &Path,
    root: Location<'_>,
) -> Result<()> {
    DryRun::new(scene, world, folder, root).run()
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
        let mut doubts = Doubts::default();
        self.try_triggers((0..scene.triggers.len()).collect(), &mut doubts);
        let mut tick = 0;
        for ((step, table), timed) in scene.timed_steps(root).zip(&scene.commands) {
            self.occasion += u64::from(replace(&mut tick, timed.tick) != timed.tick);
            self.perform(step, table, None)?;
            self.try_triggers(doubts.take_helped_by(step), &mut doubts);
        }
        doubts.in_order().into_iter().try_for_each(|trigger| self.try_trigger(trigger))?;
        let units = self.director.census.iter().try_for_each(Census::check_units);
        units.map_err(|fault| fault.locate(root, root))
    }

    /// Takes all that a trigger could spawn, add or arm as being so, so that commands can rely on it.
    fn assume_firings(&mut self) -> Result<()> {
        let (scene, root) = (self.scene, self.root);
        let steps_of = |one| scene.trigger_steps(one, root).map(move |step| (one, step));
        let mut spawned = vec![false; scene.groups.len()];
        for (trigger, (step, table)) in (0..scene.triggers.len()).flat_map(steps_of) {
            match *step {
                // What its sensor names may come later, and is checked when the step is tried.
                Step::AddScenery(SceneryIndex::Trigger(index)) => {
                    self.director
                        .census
                        .iter_mut()
                        .for_each(|census| census.triggers[index] = true);
                }
                // More stand-ins would only make the world slower to copy.
                Step::Spawn(group) if replace(&mut spawned[group], true) => {
                    let layout = &scene.groups[group].layout;
                    self.director.census.iter_mut().for_each(|census| census.spawn(group, layout));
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
                    groups
                        .into_iter()
                        .for_each(|group| self.notes.groups[group].arming = Some(step));
                }
            }
        }
        (0..scene.groups.len()).try_for_each(|group| self.arm(group))
    }

    /// Adds to `doubts` those of some triggers whose actions could not be done now.
    ///
    /// Undoing a trial costs as much as the scene is large. So it waits until the trial could make a later one
    /// pass, or may have made one fail.
    fn try_triggers(&mut self, triggers: Vec<usize>, doubts: &mut Doubts) {
        let (mut before, mut traces) = (None, Traces::default());
        for trigger in triggers {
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
            if let Err(doubt) = tried {
                doubts.add(trigger, doubt.missing);
            }
        }
        if traces.is_any() {
            self.undo(&before, &mut traces);
        }
    }

    fn try_trigger(&mut self, trigger: usize) -> Result<(), Doubt> {
        self.occasion += 1;
        let mut steps = self.scene.trigger_steps(trigger, self.root);
        let mut tried = steps.try_for_each(|(step, table)| self.try_action(trigger, step, table));
        if let Err(Doubt { missing: Some(missing @ Missing::Group(_)), .. }) = &mut tried
            && self.scene.triggers[trigger].steps.iter().any(Step::needs_cause)
        {
            *missing = Missing::AnyGroup;
        }
        tried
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
    fn try_action(
        &mut self,
        trigger: usize,
        step: &'a Step,
        table: Location<'a>,
    ) -> Result<(), Doubt> {
        if !step.needs_cause() {
            return self.perform(step, table, None);
        }
        // The group that suited last is likely to again, which spares a pass over them all.
        let likely = self
            .last_cause
            .filter(|&group| !affects_later_checks(step) && self.scene.notices(trigger, group));
        if likely.is_some_and(|group| self.try_for_cause(step, table, group).is_ok()) {
            return Ok(());
        }
        let mut first: Option<Doubt> = None;
        for group in self.scene.groups_noticed_by(trigger) {
            if first.is_some() && self.director.members.units[group].is_empty() {
                continue;
            }
            let Err(doubt) = self.try_for_cause(step, table, group) else {
                self.last_cause = Some(group);
                return Ok(());
            };
            let missing = doubt.missing;
            let first = first.get_or_insert(doubt);
            // Groups may fail for unlike reasons, and then any command may help.
            if !matches!(missing, Some(Missing::Group(_))) {
                first.missing = None;
            }
        }
        first.map_or(Ok(()), Err)
    }

    fn try_for_cause(
        &mut self,
        step: &'a Step,
        table: Location<'a>,
        group: usize,
    ) -> Result<(), Doubt> {
        let present = self.director.require_units(group, Blame::Action);
        present.map_err(|fault| Doubt::of(*fault, table, self.root))?;
        self.perform(step, table, Some(group))
    }
}
