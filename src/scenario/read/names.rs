//! Resolving the names by which a scenario's tables refer to each other.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::location::Location;
use crate::Result;
use crate::formats::{expected_one_of, quoted};

/// Things that move, and that missiles, nodes, sensors and observers can follow. It holds the index
/// of their table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Selector {
    Group(usize),
    Platforms(usize),
    /// A launcher's, which only missiles can follow.
    Missiles(usize),
    /// As [`Units::Cause`]. Nothing keeps it beyond its step.
    Cause,
}

/// What the name of a group stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Units {
    Group(usize),
    /// In a trigger's action: the unit that set it off.
    Cause,
}

impl From<Units> for Selector {
    fn from(units: Units) -> Self {
        match units {
            Units::Group(group) => Self::Group(group),
            Units::Cause => Self::Cause,
        }
    }
}

/// The index of a table of scenery, which commands can add and remove.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SceneryIndex {
    Solids(usize),
    Platforms(usize),
    Vines(usize),
    Trigger(usize),
}

impl SceneryIndex {
    /// The key of its list at the top of the file, and its index in that.
    pub fn table(self) -> (&'static str, usize) {
        match self {
            Self::Solids(set) => ("solids", set),
            Self::Platforms(set) => ("platforms", set),
            Self::Vines(set) => ("vines", set),
            Self::Trigger(trigger) => ("triggers", trigger),
        }
    }
}

/// The names of each list of tables.
#[derive(Clone, Default)]
pub(crate) struct Symbols<'a> {
    /// Whether they are for the actions of a trigger that a unit can set off.
    pub has_cause: bool,
    pub groups: Names<'a>,
    pub launchers: Names<'a>,
    pub solids: Names<'a>,
    pub platforms: Names<'a>,
    pub vines: Names<'a>,
    pub triggers: Names<'a>,
    pub nodes: Names<'a>,
    pub scripts: Names<'a>,
    pub agents: Names<'a>,
}

impl Symbols<'_> {
    /// A group that is itself called `cause` keeps its name.
    pub fn units(&self, name: &str, loc: Location<'_>) -> Result<Units> {
        if name != "cause" || self.groups.contains(name) {
            self.groups.find(name, loc).map(Units::Group)
        } else if self.has_cause {
            Ok(Units::Cause)
        } else {
            Err(loc.fault(
                "there is no `cause` here: it is the unit that sets off a trigger, and no unit sets \
                 off a timer or a timed command",
            ))
        }
    }

    pub fn optional_units(&self, name: Option<&str>, loc: Location<'_>) -> Result<Option<Units>> {
        name.map(|name| self.units(name, loc)).transpose()
    }
}

/// The names of a list's items, each of which has its own.
#[derive(Clone, Default)]
pub(crate) struct Names<'a> {
    what: &'static str,
    indices: IndexSet<&'a str>,
}

impl<'a> Names<'a> {
    /// `list` is that of the tables.
    pub fn new(what: &'static str, names: Vec<&'a str>, list: Location<'_>) -> Result<Self> {
        let mut indices = IndexSet::new();
        for (&name, table) in list.items(&names) {
            if !indices.insert(name) {
                let article = if what.starts_with('a') { "an" } else { "a" };
                let name = quoted(name);
                return Err(table
                    .key("name")
                    .fault(format_args!("there is already {article} {what} {name}")));
            }
        }
        Ok(Self { what, indices })
    }

    pub fn all(&self) -> impl Iterator<Item = &'a str> {
        self.indices.iter().copied()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.indices.contains(name)
    }

    pub fn name(&self, index: usize) -> &'a str {
        self.indices[index]
    }

    pub fn find(&self, name: &str, loc: Location<'_>) -> Result<usize> {
        self.indices.get_index_of(name).ok_or_else(|| {
            let known: Vec<_> = self.all().collect();
            let expected = if known.is_empty() {
                "the scenario has none".into()
            } else {
                expected_one_of(name, &known)
            };
            loc.fault(format_args!("there is no {} {}; {expected}", self.what, quoted(name)))
        })
    }

    pub fn find_optional(&self, name: Option<&str>, loc: Location<'_>) -> Result<Option<usize>> {
        name.map(|name| self.find(name, loc)).transpose()
    }
}
