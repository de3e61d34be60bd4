//! What every change to a world has in common: it is checked, then made, and it is a [`Command`].

use std::iter;

use super::engine::Engine;
use crate::model::{Applied, Command, Result, with_commands};

/// A change as the command that a replay holds for it.
pub(super) trait Recorded {
    fn command(self) -> Command;
}

/// What one kind of command checks and does. Each is beside its method of `World`, in `systems`.
pub(super) trait Change: Recorded + Copy {
    /// The id of what it adds, or nothing.
    type Made;

    fn check(self, engine: &Engine) -> Result<()>;

    /// Follows a [`Self::check`] that passed. If it fails even so, it must have changed nothing.
    fn make(self, engine: &mut Engine) -> Result<Self::Made>;

    /// Checks what a batch needs as a whole, such as room for all of it.
    #[inline(always)]
    fn check_batch(_: impl Batch<Self>, _: &Engine) -> Result<()> {
        Ok(())
    }

    /// Finds whether [`Self::make`] would fail, where only trying can tell, and leaves no trace.
    #[inline(always)]
    fn try_out(self, _: &mut Engine) -> Result<()> {
        Ok(())
    }

    /// Whether an earlier change of its batch has left it nothing to do.
    #[inline(always)]
    fn is_redundant(self, _: &Engine) -> bool {
        false
    }
}

/// Changes of one kind, which are made all together or not at all.
pub(super) trait Batch<C>: ExactSizeIterator<Item = C> + Clone {}

impl<C, I: ExactSizeIterator<Item = C> + Clone> Batch<C> for I {}

impl Engine {
    /// Checks all of the changes and then makes them, telling `made` of each.
    #[inline]
    pub fn change_all<C: Change>(
        &mut self,
        changes: impl Batch<C>,
        mut made: impl FnMut(C, C::Made),
    ) -> Result<()> {
        changes.clone().try_for_each(|change| change.check(self))?;
        C::check_batch(changes.clone(), self)?;
        // If the first fails, nothing has been done yet, so it needs no trial.
        changes.clone().skip(1).try_for_each(|change| change.try_out(self))?;
        for change in changes {
            if !change.is_redundant(self) {
                made(change, change.make(self)?);
            }
        }
        Ok(())
    }

    pub fn apply(&mut self, command: &Command) -> Result<Applied> {
        self.change(command)
    }

    #[inline]
    pub fn change<C: Change>(&mut self, change: C) -> Result<C::Made> {
        change.check(self)?;
        C::check_batch(iter::once(change), self)?;
        change.make(self)
    }
}

/// Gives each command a struct that borrows its arguments, so that a method which is given them
/// copies nothing unless it is recorded, and dispatches a [`Command`] to those.
macro_rules! changes {
    ($($(#[$doc:meta])* $name:ident($($arg:ident: $type:ty),*) $(-> $made:ident)?;)*) => {
        pub(super) mod of {
            use super::{Command, Recorded};
            use crate::model::arguments::*;

            $(
                #[derive(Clone, Copy)]
                pub(in crate::world) struct $name<'a> { $(pub $arg: &'a $type),* }

                impl Recorded for $name<'_> {
                    fn command(self) -> Command {
                        Command::$name($(Clone::clone(self.$arg)),*)
                    }
                }
            )*
        }

        impl Change for &Command {
            type Made = Applied;

            fn check(self, _: &Engine) -> Result<()> {
                Ok(())
            }

            fn make(self, engine: &mut Engine) -> Result<Applied> {
                match self {$(
                    Command::$name($($arg),*) => {
                        engine.change(of::$name { $($arg),* }).map(changes!(@applied $($made)?))
                    }
                )*}
            }
        }
    };
    (@applied $made:ident) => { Applied::$made };
    (@applied) => { |()| Applied::Done };
}

with_commands!(changes);

impl Recorded for &Command {
    fn command(self) -> Command {
        self.clone()
    }
}
