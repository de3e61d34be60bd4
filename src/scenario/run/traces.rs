//! What a dry run's trials of triggers have left in its world, and not yet undone.

use std::collections::BTreeSet;

use crate::Command;
use crate::scenario::commands::Step;
use crate::scenario::read::Units;

#[derive(Default)]
pub(super) struct Traces {
    is_any: bool,
    /// The groups whose units may take steps that they could not before, and whether any group's may.
    groups: BTreeSet<usize>,
    is_everywhere: bool,
}

impl Traces {
    pub fn is_any(&self) -> bool {
        self.is_any
    }

    pub fn note(&mut self, step: &Step) {
        if !affects_later_checks(step) {
            return;
        }
        self.is_any = true;
        match (step, step.subject()) {
            (Step::Despawn(_), _) => {}
            (&Step::Spawn(group), _) | (_, Some(Units::Group(group))) => {
                _ = self.groups.insert(group)
            }
            _ => self.is_everywhere |= step.subject().is_some() || concerns_scripts(step),
        }
    }

    /// Whether a step might pass only because of them. What any trigger spawns or adds counts as there anyway.
    pub fn may_help(&self, step: &Step) -> bool {
        let is_any_group = self.is_everywhere || !self.groups.is_empty();
        match step.subject() {
            Some(Units::Group(group)) => self.is_everywhere || self.groups.contains(&group),
            Some(Units::Cause) => is_any_group,
            None if matches!(step, Step::Spawn(_)) => self.is_everywhere,
            None => is_any_group && concerns_scripts(step),
        }
    }
}

/// Such a step is checked against every group.
fn concerns_scripts(step: &Step) -> bool {
    matches!(step, Step::ReplaceScript(..) | Step::Apply(Command::AddAgent(_)))
}

/// Whether trying a trigger with this step must be undone.
pub(super) fn affects_later_checks(step: &Step) -> bool {
    match step {
        Step::Apply(command) => matches!(command, Command::AddAgent(_)),
        Step::ForUnits(..) => step.unit_command().is_some_and(|(_, command)| match command {
            Command::SetController(..)
            | Command::SetAgent(..)
            | Command::SetWeapon(..)
            | Command::Arm(..) => true,
            // Taking flight away has `fly` refused.
            Command::SetSpeeds(_, speeds) => speeds.fly_speed == Some(0.0),
            _ => false,
        }),
        Step::Order(_, order) => order.script.is_some(),
        Step::ForPlatforms(..)
        | Step::Launch(_)
        | Step::LaunchAtCause(_)
        | Step::Retarget(..)
        | Step::RemoveMissiles(_)
        | Step::Move(..)
        | Step::Board(..)
        | Step::Attack(..)
        | Step::Fire(..)
        | Step::Signal(_) => false,
        _ => true,
    }
}
