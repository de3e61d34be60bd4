//! The named points, units and platforms that scripts refer to.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::model::limits::NODES;
use crate::model::{Error, Result, Target};
use crate::store::{Digest, state};

/// Up to this many nodes of a name are always scanned.
const FEW: usize = 32;

/// The nodes of one name.
#[derive(Clone, Debug, Default)]
pub(crate) struct NodeSet {
    pub targets: Arc<[Target]>,
    /// Which of the scratch's trees is for it, if it has ever had enough nodes to need one.
    pub tree: Option<usize>,
    hash: u64,
}

state! {
    #[derive(Debug, Default)]
    pub(crate) struct Nodes {
        sets: BTreeMap<String, NodeSet> => derived,
        /// The sum of the sets' hashes.
        hash: u64,
        trees: usize => derived,
    }
}

impl Nodes {
    pub fn set(&mut self, name: &str, targets: &[Target]) -> Result<()> {
        if targets.len() > NODES || (self.sets.len() == NODES && !self.sets.contains_key(name)) {
            return Err(Error::Full {
                what: "names of nodes, and as many nodes of a name",
                limit: NODES,
            });
        }
        let mut digest = Digest::new(b"nodes   ");
        digest.add_serialised(&(name, targets));
        let set = self.sets.entry(name.into()).or_default();
        self.hash = self.hash.wrapping_sub(set.hash).wrapping_add(digest.finish());
        (set.targets, set.hash) = (targets.into(), digest.finish());
        if targets.len() > FEW && set.tree.is_none() {
            set.tree = Some(self.trees);
            self.trees += 1;
        }
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<&NodeSet> {
        self.sets.get(name)
    }

    /// In order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[Target])> {
        self.sets.iter().map(|(name, set)| (&**name, &*set.targets))
    }

    /// How many of the sets have a tree.
    pub fn trees(&self) -> usize {
        self.trees
    }
}
