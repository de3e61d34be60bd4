//! The tables of the stage: solids, platforms, vines, triggers, nodes, scripts and agents.

mod agent;
mod change;
mod node;
mod path;
mod platform;
mod script;
mod solid;
mod spread;
mod trigger;
mod vine;

pub(super) use self::agent::check_agent;
pub(super) use self::change::{Change, Piece, Switch};
pub(super) use self::node::{NodeSet, NodeTable};
pub(super) use self::path::MarkerTable;
pub(super) use self::platform::{PlatformSet, PlatformTable};
pub(super) use self::script::{ScriptTable, Written, load_script};
pub(super) use self::solid::{SolidSet, SolidTable};
pub(super) use self::trigger::{TriggerPlan, TriggerTable};
pub(super) use self::vine::{VineSet, VineTable};
use crate::model::Agent;
use crate::script::Script;

/// Each list is in the order written.
#[derive(Debug)]
pub(super) struct Stage {
    pub solids: Vec<SolidSet>,
    pub platforms: Vec<PlatformSet>,
    pub vines: Vec<VineSet>,
    pub triggers: Vec<TriggerPlan>,
    pub nodes: Vec<NodeSet>,
    pub scripts: Vec<Script>,
    pub agents: Vec<Agent>,
    /// What no command adds, with the triggers last.
    pub first_pieces: Vec<Piece>,
}

impl Stage {
    /// What units may stand on or among, and then the triggers, which may name units.
    pub fn first_pieces(&self) -> (&[Piece], &[Piece]) {
        let pieces = &self.first_pieces;
        pieces.split_at(pieces.partition_point(|piece| !matches!(piece, Piece::Trigger(_))))
    }

    /// Whether the scenario must see the stage's events, whether or not the host does.
    pub fn needs_events(&self) -> bool {
        !self.triggers.is_empty() || self.platforms.iter().any(|set| set.vines().is_some())
    }
}
