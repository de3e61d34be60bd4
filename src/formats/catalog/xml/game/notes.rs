//! What a unit's tables leave out.

use indexmap::{IndexMap, IndexSet};

/// The most names that are listed under one heading.
const LISTED: usize = 16;

/// Names under headings, each once.
#[derive(Clone, Default)]
pub(super) struct Notes(IndexMap<&'static str, IndexSet<String>>);

impl Notes {
    pub fn add(&mut self, heading: &'static str, name: impl Into<String>) {
        let names = self.0.entry(heading).or_default();
        if names.len() <= LISTED {
            names.insert(name.into());
        }
    }

    pub fn extend(&mut self, other: &Self) {
        for (heading, names) in &other.0 {
            names.iter().for_each(|name| self.add(heading, name));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// One for each heading.
    pub fn lines(&self) -> Vec<String> {
        let line = |(heading, names): (&&str, &IndexSet<String>)| {
            let listed = Vec::from_iter(names.iter().take(LISTED).map(String::as_str)).join(", ");
            format!("{heading}: {listed}{}", if names.len() > LISTED { " and more" } else { "" })
        };
        self.0.iter().map(line).collect()
    }
}
