//! Why a call was refused.

use std::fmt;

use super::name::{NAME_BYTES, nearest_name};
use super::{Diagnostic, MissileId, PlatformId, SaveFault, SolidId, TriggerId, UnitId, VineId};

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. A refused call leaves the world as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is not finite, or is out of range.
    #[error("{what} is {found}; expected {expected}")]
    #[non_exhaustive]
    InvalidValue {
        /// The argument's name.
        what: &'static str,
        /// What was given.
        found: String,
        /// What would be accepted.
        expected: String,
    },
    /// A mover's definition cannot be flown.
    #[error("mover `{mover}`: {problem}")]
    #[non_exhaustive]
    InvalidMover {
        /// The mover's name.
        mover: String,
        /// What is wrong, and where.
        problem: String,
    },
    /// No mover, kind of controller or the like has this name.
    #[error("there is no {what} `{name}`{}", suggestion(.nearest))]
    #[non_exhaustive]
    UnknownName {
        /// What was looked for.
        what: &'static str,
        /// The name that was asked for.
        name: String,
        /// The most similar name, if one is close.
        nearest: Option<String>,
    },
    /// A pawn's controller did not take an order.
    #[error("the `{controller}` controller refused the order `{order}`: {reason}")]
    #[non_exhaustive]
    OrderRefused {
        /// The name of the controller's kind.
        controller: String,
        /// The order's name.
        order: String,
        /// Why.
        reason: String,
    },
    /// The call needs something that the unit or the world does not have, such as a body.
    #[error("{owner} has no {what}")]
    #[non_exhaustive]
    Lacks {
        /// The unit or the world.
        owner: String,
        /// What it lacks.
        what: &'static str,
    },
    /// A file cannot be read, or is wrong.
    #[error("{}", one_to_a_line(.diagnostics))]
    #[non_exhaustive]
    File {
        /// What is wrong, and where. There is at least one.
        diagnostics: Vec<Diagnostic>,
    },
    /// The unit was removed, or never belonged to this world.
    #[error("unit {0} does not exist")]
    NoSuchUnit(UnitId),
    /// The missile has ended, or never belonged to this world.
    #[error("missile {0} does not exist")]
    NoSuchMissile(MissileId),
    /// The solid was removed, or never belonged to this world.
    #[error("solid {0} does not exist")]
    NoSuchSolid(SolidId),
    /// The platform was removed, or never belonged to this world.
    #[error("platform {0} does not exist")]
    NoSuchPlatform(PlatformId),
    /// The vine was removed, or never belonged to this world.
    #[error("vine {0} does not exist")]
    NoSuchVine(VineId),
    /// The trigger was removed, or never belonged to this world.
    #[error("trigger {0} does not exist")]
    NoSuchTrigger(TriggerId),
    /// The world holds as many of these as it can.
    #[error("a world holds at most {limit} {what}")]
    #[non_exhaustive]
    Full {
        /// The kind of entity.
        what: &'static str,
        /// How many fit.
        limit: usize,
    },
    /// A save or a replay cannot be read.
    #[error(transparent)]
    Save(#[from] SaveFault),

    /// A world cannot be saved, since a custom controller's state would not come back as it is.
    #[error("the world cannot be saved: {0}")]
    Unsavable(String),

    /// Playing a replay did not give what was recorded.
    #[error("the replay diverges at tick {tick}: {reason}")]
    #[non_exhaustive]
    Diverged {
        /// How many ticks were complete when it showed.
        tick: u64,
        /// The hashes that differ, or why a command was refused.
        reason: String,
    },

    /// The machine cannot do what was asked, such as run AVX2.
    #[error("{0}")]
    Unsupported(String),
}

impl Error {
    /// An [`Self::InvalidValue`].
    #[cold]
    pub fn invalid(
        what: &'static str,
        found: impl fmt::Display,
        expected: impl fmt::Display,
    ) -> Self {
        Self::InvalidValue { what, found: found.to_string(), expected: expected.to_string() }
    }

    /// An [`Self::UnknownName`], which suggests the nearest of the known names.
    #[cold]
    pub fn unknown<'a>(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let _mode = crate::lanes::DefaultFloatMode::enter();
        Self::UnknownName {
            what,
            // No longer name could be known, and the message repeats it.
            name: name.chars().take(NAME_BYTES + 1).collect(),
            nearest: nearest_name(name, known).map(Into::into),
        }
    }

    #[cold]
    pub(crate) fn already_carried(unit: UnitId) -> Self {
        Self::invalid("the cargo", format_args!("unit {unit}"), "one that no other missile carries")
    }

    #[cold]
    pub(crate) fn unit_lacks(unit: UnitId, what: &'static str) -> Self {
        Self::Lacks { owner: format!("unit {unit}"), what }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::File { diagnostics: vec![diagnostic] }
    }
}

fn one_to_a_line(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n")
}

fn suggestion(nearest: &Option<String>) -> String {
    nearest.as_ref().map_or_else(String::new, |name| format!("; did you mean `{name}`?"))
}
