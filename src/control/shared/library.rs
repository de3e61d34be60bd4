//! The scripts and the policies of a world.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::limits::{POLICIES, SCRIPTS, check_name};
use crate::model::{Error, Policy, Result};
use crate::script::{NameKind, Script};
use crate::store::{Definition, Digest, Hashed, Workers, state};

state! {
    #[derive(Debug, Default)]
    pub(crate) struct Library {
        /// Each with the version that replaced it. A pawn catches up when it next runs, so old ones stay.
        versions: Vec<(Script, Option<u32>)> => derived,
        /// Of every version's name and words, in order.
        hash: u64,
        latest: BTreeMap<String, u32> => derived,
        events: BTreeSet<String> => derived,
        policies: Vec<(String, Definition<Policy>)> => by(digest_policies),
    }
}

impl Library {
    /// Gives whether it replaced one.
    pub fn add(&mut self, script: Script) -> Result<bool> {
        if self.versions.len() == SCRIPTS {
            return Err(Error::Full { what: "versions of scripts", limit: SCRIPTS });
        }
        let index = self.versions.len() as u32;
        let replaced = self.latest.insert(script.name().into(), index);
        replaced.into_iter().for_each(|old| self.versions[old as usize].1 = Some(index));
        let mut digest = Digest::new(b"library ");
        digest.add_serialised(&(self.hash, script.name(), script.hash()));
        self.hash = digest.finish();
        self.events.extend(script.names(NameKind::Event).map(String::from));
        self.versions.push((script, None));
        Ok(replaced.is_some())
    }

    /// Every version, the oldest first.
    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.versions.iter().map(|(script, _)| script)
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.latest.get(name).copied()
    }

    /// A version of a script, and the one that replaced it.
    pub fn version(&self, index: u32) -> Option<&(Script, Option<u32>)> {
        self.versions.get(index as usize)
    }

    /// The latest version of a script.
    pub fn latest(&self, index: u32) -> Option<&Script> {
        match self.version(index)? {
            (script, None) => Some(script),
            (script, Some(_)) => Some(&self.version(self.find(script.name())?)?.0),
        }
    }

    /// Whether any script ever had an `ontrigger` line for an event.
    pub fn has_listener(&self, event: &str) -> bool {
        self.events.contains(event)
    }
}

impl Library {
    /// One that it replaces leaves it its index, so the pawns that had that go on with this.
    pub fn add_policy(&mut self, name: &str, policy: Policy) -> Result<()> {
        check_name("the length of a policy's name", name)?;
        let entry = (name.into(), Definition::new(policy));
        match self.find_policy(name) {
            Some(index) => self.policies[index as usize] = entry,
            None if self.policies.len() < POLICIES => self.policies.push(entry),
            None => return Err(Error::Full { what: "policies", limit: POLICIES }),
        }
        Ok(())
    }

    /// By index.
    pub fn policies(&self) -> impl Iterator<Item = (&str, &Policy)> {
        self.policies.iter().map(|(name, policy)| (name.as_str(), &**policy))
    }

    pub fn find_policy(&self, name: &str) -> Option<u32> {
        self.policies().position(|(known, _)| known == name).map(|index| index as u32)
    }

    pub fn policy(&self, index: u32) -> Option<&Policy> {
        self.policies.get(index as usize).map(|(_, policy)| &**policy)
    }

    fn digest_policies(&self, digest: &mut Digest, workers: &Workers) {
        for (name, policy) in &self.policies {
            name.digest(digest, workers);
            policy.digest(digest, workers);
        }
    }
}
