//! The tables of scripts, their nodes, and animation agents.

mod agent;
mod node;
mod script;

pub(super) use agent::check_agent;
pub(super) use node::{NodeSet, NodeTable};
pub(super) use script::{LocatedScript, ScriptTable, load_script};
