//! The language of scripted controllers: a compiler, and an interpreter that keeps no state.

mod compile;
mod compiled;
mod cursor;
mod flow;
mod host;
mod line;
mod program;
#[cfg(test)]
mod tests;

pub use compiled::Script;
pub(crate) use cursor::{Cursor, Wait};
pub(crate) use host::{Argument, Host, Node};
pub use program::NameKind;
