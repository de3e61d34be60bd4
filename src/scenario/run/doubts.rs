//! The triggers whose actions a dry run could not do yet, and when to try each again.

use std::collections::{BTreeMap, BTreeSet};

use super::fault::{Fault, Missing};
use super::traces::affects_later_checks;
use crate::Error;
use crate::scenario::commands::Step;
use crate::scenario::read::{Location, Units};

/// Why a step could not be done.
pub(super) struct Doubt {
    pub error: Error,
    pub missing: Option<Missing>,
}

impl Doubt {
    /// `table` is the step's.
    pub fn of(fault: Fault, table: Location<'_>, root: Location<'_>) -> Self {
        Self { missing: fault.missing, error: fault.locate(table, root) }
    }
}

impl From<Error> for Doubt {
    fn from(error: Error) -> Self {
        Self { error, missing: None }
    }
}

impl From<Doubt> for Error {
    fn from(doubt: Doubt) -> Self {
        doubt.error
    }
}

/// Triggers, by what they wait for. Any command may help one that has `None`.
#[derive(Default)]
pub(super) struct Doubts(BTreeMap<Option<Missing>, Vec<usize>>);

impl Doubts {
    pub fn add(&mut self, trigger: usize, missing: Option<Missing>) {
        self.0.entry(missing).or_default().push(trigger);
    }

    /// Takes out those that a timed command may have helped.
    pub fn take_helped_by(&mut self, step: &Step) -> Vec<usize> {
        let mut helped = self.0.remove(&None).unwrap_or_default();
        let mut supply = |missing| helped.extend(self.0.remove(&Some(missing)).unwrap_or_default());
        match (step, step.subject()) {
            (&Step::AddScenery(scenery), _) => supply(Missing::Scenery(scenery)),
            (&Step::Spawn(group), _) | (_, Some(Units::Group(group)))
                if affects_later_checks(step) =>
            {
                supply(Missing::Group(group));
                supply(Missing::AnyGroup);
            }
            _ => {}
        }
        helped
    }

    /// All of them, as they are written.
    pub fn in_order(self) -> BTreeSet<usize> {
        self.0.into_values().flatten().collect()
    }
}
