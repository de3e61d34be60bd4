//! A set of movers, by name.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Mover;
use crate::model::limits::check_index;
use crate::model::{Error, MoverId, Result};

/// Movers with distinct names, in the order in which they were first added.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Movers {
    movers: Vec<Mover>,
    ids: BTreeMap<String, MoverId>,
    /// Why each mover that a file names could not be read, to tell whoever asks for it.
    broken: BTreeMap<String, String>,
}

impl Movers {
    #[inline]
    pub(crate) fn check(&self, id: MoverId) -> Result<()> {
        check_index("the mover's id", id.index(), self.len())
    }

    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a mover, in place of any with the same name.
    pub fn insert(&mut self, mover: Mover) -> MoverId {
        self.broken.remove(mover.name());
        let next = MoverId(self.movers.len() as u32);
        let id = *self.ids.entry(mover.name().to_owned()).or_insert(next);
        match self.movers.get_mut(id.index()) {
            Some(earlier) => *earlier = mover,
            None => self.movers.push(mover),
        }
        id
    }

    /// Records why a mover that is not in the set could not be read.
    pub(crate) fn insert_broken(&mut self, name: String, problem: String) {
        self.broken.insert(name, problem);
    }

    /// Takes over another set's mover of a name, or why that could not be read, if it has either.
    pub(crate) fn copy_from(&mut self, other: &Self, name: &str) {
        self.extend(other.id_of(name).and_then(|id| other.get(id)).cloned());
        self.broken.extend(other.broken.get(name).map(|problem| (name.into(), problem.clone())));
    }

    /// Whether it has a mover of this name, sound or broken.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        self.ids.contains_key(name) || self.broken.contains_key(name)
    }

    /// As [`Self::id`], with no search for a name that is like it.
    pub(crate) fn id_of(&self, name: &str) -> Option<MoverId> {
        self.ids.get(name).copied()
    }

    /// Finds a mover by its exact name.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidMover`] if its file had it wrong, and otherwise [`Error::UnknownName`].
    pub fn id(&self, name: &str) -> Result<MoverId> {
        self.ids.get(name).copied().ok_or_else(|| match self.broken.get(name) {
            Some(problem) => Error::InvalidMover { mover: name.into(), problem: problem.clone() },
            None => Error::unknown("mover", name, self.ids.keys().map(String::as_str)),
        })
    }

    /// The mover with this id.
    pub fn get(&self, id: MoverId) -> Option<&Mover> {
        self.movers.get(id.index())
    }

    /// Every mover, in id order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (MoverId, &Mover)> {
        self.movers.iter().enumerate().map(|(index, mover)| (MoverId(index as u32), mover))
    }

    /// How many movers there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.movers.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.movers.is_empty()
    }
}

/// A list of the movers in id order. Why others were broken is not kept.
impl Serialize for Movers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.movers.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Movers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<Mover>::deserialize(deserializer).map(Self::from_iter)
    }
}

impl Extend<Mover> for Movers {
    fn extend<I: IntoIterator<Item = Mover>>(&mut self, movers: I) {
        for mover in movers {
            self.insert(mover);
        }
    }
}

impl FromIterator<Mover> for Movers {
    fn from_iter<I: IntoIterator<Item = Mover>>(movers: I) -> Self {
        let mut set = Self::new();
        set.extend(movers);
        set
    }
}

impl<const N: usize> From<[Mover; N]> for Movers {
    fn from(movers: [Mover; N]) -> Self {
        movers.into_iter().collect()
    }
}
