//! The scripts of a world, and the nodes that they name.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::limits::{NODES, SCRIPTS};
use crate::model::{Error, Result, Target};
use crate::script::{NameKind, Script};
use crate::store::Digest;

#[derive(Clone, Debug, Default)]
pub(crate) struct Library {
    /// Each with the version that replaced it. A pawn catches up when it next runs, so old ones stay.
    pub(super) versions: Vec<(Script, Option<u32>)>,
    latest: BTreeMap<String, u32>,
    pub(super) nodes: BTreeMap<String, Vec<Target>>,
    events: BTreeSet<String>,
    /// Of every change so far.
    pub(super) history: u64,
}

impl Library {
    /// Gives whether it replaced one.
    pub(super) fn add_script(&mut self, script: Script) -> Result<bool> {
        if self.versions.len() == SCRIPTS {
            return Err(Error::Full { what: "versions of scripts", limit: SCRIPTS });
        }
        let index = self.versions.len() as u32;
        let replaced = self.latest.insert(script.name().into(), index);
        replaced.into_iter().for_each(|old| self.versions[old as usize].1 = Some(index));
        self.record(&(script.name(), script.hash()));
        self.events.extend(script.mentions(NameKind::Event).iter().map(|event| event.name.clone()));
        self.versions.push((script, None));
        Ok(replaced.is_some())
    }

    pub fn set_nodes(&mut self, name: &str, places: &[Target]) -> Result<()> {
        if places.len() > NODES || (self.nodes.len() == NODES && !self.nodes.contains_key(name)) {
            return Err(Error::Full {
                what: "names of nodes, and as many nodes of a name",
                limit: NODES,
            });
        }
        self.nodes.insert(name.into(), places.into());
        self.record(&(name, places));
        Ok(())
    }

    fn record(&mut self, change: &impl serde::Serialize) {
        let mut digest = Digest::new(b"library ");
        digest.add_serialised(&(self.history, change));
        self.history = digest.finish();
    }

    pub(super) fn find(&self, name: &str) -> Option<u32> {
        self.latest.get(name).copied()
    }

    /// A version of a script, and the one that replaced it.
    pub(super) fn version(&self, index: u32) -> Option<&(Script, Option<u32>)> {
        self.versions.get(index as usize)
    }

    pub(super) fn nodes(&self, name: &str) -> &[Target] {
        self.nodes.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether any script ever had an `ontrigger` line for an event.
    pub fn has_listener(&self, event: &str) -> bool {
        self.events.contains(event)
    }

    pub fn node_names(&self) -> impl Iterator<Item = &str> {
        self.nodes.keys().map(String::as_str)
    }

    pub(super) fn hash(&self) -> u64 {
        self.history
    }
}
