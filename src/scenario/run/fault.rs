//! Why a step could not be done, and which key of the file is to blame.

use crate::scenario::commands::action_key;
use crate::scenario::read::{Location, SceneryIndex};
use crate::{Error, Result};

pub(crate) type StepResult<T = ()> = Result<T, Box<Fault>>;

pub(crate) struct Fault {
    pub blame: Blame,
    pub cause: Cause,
    pub missing: Option<Missing>,
}

/// What a futile step found missing, and a later command may supply.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Missing {
    /// The units of a group, or their controller, weapon or agent.
    Group(usize),
    /// The same, in any group that could set a trigger off.
    AnyGroup,
    Scenery(SceneryIndex),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Blame {
    /// The key of the command's table that says what it does.
    Action,
    /// A key inside that one, if it has it.
    Argument(&'static str),
    /// The command's `by`.
    By,
    /// A key at the top of the file.
    Top(&'static str),
    /// A list at the top of the file, the index of a table in it, and a key of that.
    Table((&'static str, usize), &'static str),
    /// A group, and the index of one of its `orders`.
    FirstOrder(usize, usize),
}

pub(crate) enum Cause {
    Refused(Error),
    /// The step would do nothing. Only a dry run minds.
    Futile(String),
    /// A real run would pass a limit: what is counted, its number, and the limit.
    TooMany(&'static str, u64, usize),
}

impl Blame {
    pub fn fault(self, cause: Cause) -> Box<Fault> {
        Box::new(Fault { blame: self, cause, missing: None })
    }

    /// Takes over the blame for a fault that would be the action's.
    pub fn instead<T>(self, result: Result<T, impl Into<Box<Fault>>>) -> StepResult<T> {
        result.map_err(|fault| match fault.into() {
            fault if fault.blame == Self::Action => Box::new(Fault { blame: self, ..*fault }),
            fault => fault,
        })
    }
}

impl Fault {
    pub fn for_want_of(mut self: Box<Self>, missing: Missing) -> Box<Self> {
        self.missing = Some(missing);
        self
    }

    /// The error at its place in the file. `table` is the command's.
    pub fn locate(self, table: Location<'_>, root: Location<'_>) -> Error {
        let loc = match self.blame {
            Blame::Action => action_key(table),
            Blame::Argument(key) => action_key(table).entry(key),
            Blame::By => table.key("by"),
            Blame::Top(key) => root.key(key),
            Blame::Table((list, index), key) => root.key(list).item(index).key(key),
            Blame::FirstOrder(group, index) => {
                root.key("units").item(group).key("orders").item(index)
            }
        };
        match self.cause {
            Cause::Refused(error) => loc.fault(error),
            Cause::Futile(problem) => loc.fault(problem),
            Cause::TooMany(what, count, limit) => loc.too_many(what, count, limit),
        }
    }
}

impl From<Error> for Box<Fault> {
    fn from(error: Error) -> Self {
        Blame::Action.fault(Cause::Refused(error))
    }
}

impl From<Box<Fault>> for Error {
    fn from(fault: Box<Fault>) -> Self {
        match fault.cause {
            Cause::Refused(error) => error,
            Cause::Futile(_) | Cause::TooMany(..) => unreachable!("only a dry run finds these"),
        }
    }
}
