//! Performing a dry run's steps on its stand-ins, and the checks that each step calls for.

use std::mem::replace;
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

use super::causes::{Cause, Member};
use super::census::{Census, STAND_INS};
use super::director::Director;
use super::doubts::Doubt;
use super::fault;
use crate::scenario::commands::{Need, Step, action_key};
use crate::scenario::read::{Location, SceneryIndex, Units};
use crate::scenario::scene::Scene;
use crate::scenario::scripting::LocatedScript;
use crate::{Agent, Command, ControllerId, Error, NameKind, Order, Result, World};

/// The orders of the `scripted` controller that a script's `behave` can give.
const BEHAVIOURS: [&str; 7] = ["walk", "run", "crouch", "jump", "fly", "use", "halt"];

pub(super) struct DryRun<'a> {
    pub scene: &'a Scene,
    pub root: Location<'a>,
    pub world: World,
    pub director: Director,
    pub notes: Notes<'a>,
    /// Counts the ticks that have commands, and the trials of triggers.
    pub occasion: u64,
    /// The group that last suited an action for the cause.
    pub last_cause: Option<usize>,
}

/// What checking needs to know, and the world does not tell.
#[derive(Clone)]
pub(super) struct Notes<'a> {
    /// The present version of each.
    scripts: Vec<LocatedScript<'a>>,
    pub groups: Vec<GroupNotes<'a>>,
}

#[derive(Clone, Default)]
pub(super) struct GroupNotes<'a> {
    /// The script that it was last told to run.
    script: Option<usize>,
    /// A trigger's `set_weapon`, which is taken to have happened as soon as the group has units.
    pub arming: Option<&'a Step>,
    /// Whether it lost an agent along with its controller. Files that go on to animate it are accepted.
    lost_agent: bool,
    /// The occasion of its latest queued order.
    queued_on: u64,
}

impl<'a> DryRun<'a> {
    pub fn new(scene: &'a Arc<Scene>, world: World, folder: &'a Path, root: Location<'a>) -> Self {
        let director =
            Director { census: Some(Census::new(scene)), ..Director::new(Arc::clone(scene)) };
        let scripts = root.key("scripts").items(&scene.scripts);
        let notes = Notes {
            scripts: scripts.map(|(script, loc)| LocatedScript { script, folder, loc }).collect(),
            groups: vec![GroupNotes::default(); scene.groups.len()],
        };
        Self { scene, root, world, director, notes, occasion: 0, last_cause: None }
    }

    /// The newest unit of the group `causes` stands in for the cause.
    pub fn perform(
        &mut self,
        step: &'a Step,
        table: Location<'a>,
        causes: Option<usize>,
    ) -> Result<(), Doubt> {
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
            return pawns.map_err(|fault| Doubt::of(*fault, table, self.root));
        }
        if let (Step::Order(_, order), Some(group)) = (step, subject)
            && order.is_queued()
        {
            self.finish_orders(group)?;
        }
        match self.director.perform(step, ("command", 0), cause, &mut self.world) {
            // With no ticks, old versions of scripts pile up as they never would.
            Err(fault) if !matches!(fault.cause, fault::Cause::Refused(Error::Full { .. })) => {
                Err(Doubt::of(*fault, table, self.root))
            }
            _ => Ok(self.note_step(step, table, subject)?),
        }
    }

    /// With no ticks a queue would only fill, so a pawn is taken to be through it by a later tick or firing.
    fn finish_orders(&mut self, group: usize) -> Result<()> {
        if replace(&mut self.notes.groups[group].queued_on, self.occasion) == self.occasion {
            return Ok(());
        }
        let is_ai = |&unit: &_| {
            self.world.unit(unit).is_some_and(|it| it.controller == Some(ControllerId::AI))
        };
        let pawns =
            Vec::from_iter(self.director.members.units[group].iter().copied().filter(is_ai));
        self.world.order_all(&pawns, &Order::halt())
    }

    fn note_step(
        &mut self,
        step: &'a Step,
        table: Location<'a>,
        subject: Option<usize>,
    ) -> Result<()> {
        match (step, subject.zip(step.unit_command().map(|(_, command)| command))) {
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

    pub fn note_spawn(&mut self, index: usize) -> Result<()> {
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

    pub fn arm(&mut self, group: usize) -> Result<()> {
        let has_units = !self.director.members.units[group].is_empty();
        let arming = self.notes.groups[group].arming.take_if(|_| has_units);
        Ok(arming.map_or(Ok(()), |step| self.perform(step, self.root, Some(group)))?)
    }

    /// Gives a stand-in to each set of platforms on vines, since those can come at any tick.
    pub fn grow_vines(&mut self) -> Result<()> {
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
