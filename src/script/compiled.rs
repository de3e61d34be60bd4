//! A compiled script, as hosts see it.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::program::{DIAGNOSTICS, Mention, NameKind, Program};
use super::{compile, flow, line};
use crate::lanes::DefaultFloatMode;
use crate::model::{Diagnostic, Error, Result};

/// A compiled script. Clones share it, and it serialises as its name and its text.
///
/// A line holds a label or a command. `#`, `;` or `//` starts a comment, and a name with spaces
/// goes in double quotes. Keywords and labels may be in any letter case.
///
/// ```text
/// ontrigger Alarm gotolabel Chase
/// :Patrol
/// gotoactor Gate
/// sleep 2
/// gotoactor "North tower"
/// gotolabel Patrol
///
/// :Chase
/// gotoactor intruder run
/// attack Dart
/// sleep 1
/// if sees intruder gotolabel Chase
/// gotolabel Patrol
/// ```
#[derive(Clone, Debug)]
pub struct Script(pub(super) Arc<Program>);

impl Script {
    /// Compiles a text. Messages call it `name`.
    ///
    /// # Errors
    ///
    /// [`Error::File`], with up to 20 faults, or if the text is over 1 MB or 10,000 lines.
    pub fn compile(name: &str, text: &str) -> Result<Self> {
        let _mode = DefaultFloatMode::enter();
        compile::compile(name, text).map(|program| Self(Arc::new(program)))
    }

    /// The name that it was compiled under.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The text that it was compiled from.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// A hash of the words on each line. Line endings, spacing and comments do not change it.
    pub fn hash(&self) -> u64 {
        self.0.hash
    }

    /// Up to 20 commands that are never reached and loops that never wait.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        flow::warnings(&self.0)
    }

    /// The nodes that it names, in the order of their first use.
    pub fn nodes(&self) -> impl Iterator<Item = &str> {
        self.names(NameKind::Node)
    }

    /// The names of one kind that it uses, in the order of their first use.
    pub fn names(&self, kind: NameKind) -> impl Iterator<Item = &str> {
        self.mentions(kind).iter().map(|mention| &*mention.name)
    }

    /// The names of one kind that it uses. A [`Host`](super::Host) is given indices into this list.
    pub(crate) fn mentions(&self, kind: NameKind) -> &[Mention] {
        &self.0.mentions[kind as usize]
    }

    /// The event of each `ontrigger` line.
    pub(crate) fn handled_events(&self) -> impl Iterator<Item = &str> {
        self.0.handlers.iter().map(|handler| self.0.event_of(handler))
    }

    /// Refuses the names of these kinds that it uses and that are not listed.
    ///
    /// # Errors
    ///
    /// [`Error::File`], with the lines of up to 20.
    pub fn check_names(&self, known: &[(NameKind, Vec<&str>)]) -> Result<()> {
        let mut diagnostics = Vec::new();
        for (kind, names) in known {
            let sorted: BTreeSet<_> = names.iter().copied().collect();
            let missing = self.mentions(*kind).iter().filter(|used| !sorted.contains(&*used.name));
            diagnostics.extend(missing.take(DIAGNOSTICS).map(|Mention { name, position }| {
                self.0.diagnostic(position, line::unknown(kind.noun(), name, names.iter().copied()))
            }));
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.line);
        diagnostics.truncate(DIAGNOSTICS);
        if diagnostics.is_empty() { Ok(()) } else { Err(Error::File { diagnostics }) }
    }
}

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name() && self.text() == other.text()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Script", deny_unknown_fields)]
struct Source<Text> {
    name: Text,
    text: Text,
}

impl Serialize for Script {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Source { name: self.name(), text: self.text() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Script {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Source::<String> { name, text } = Source::deserialize(deserializer)?;
        Self::compile(&name, &text).map_err(de::Error::custom)
    }
}
