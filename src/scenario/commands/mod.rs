//! Timed commands and triggers.

mod step;
mod table;
mod trigger;

pub(super) use step::{Need, Step};
pub(super) use table::{CommandTable, action_key, check_alliances};
pub(super) use trigger::{TriggerTable, TriggerTemplate};
