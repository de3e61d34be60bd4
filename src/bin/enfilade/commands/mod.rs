//! One module for each command.

pub mod check;
pub mod completions;
pub mod convert;
pub mod diff;
pub mod fight;
pub mod fly;
pub mod new;
pub mod replay;
pub mod run;
pub mod stress;
pub mod sweep;
pub mod tune;
pub mod units;
