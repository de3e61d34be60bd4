//! What a script is compiled to.

use std::collections::BTreeMap;

use super::line::{SourcePosition, lines};
use crate::model::Diagnostic;

/// The most errors, or warnings, that are reported of one script.
pub(super) const DIAGNOSTICS: usize = 20;

/// What a name in a script stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum NameKind {
    /// A point or a unit.
    Node,
    /// A trigger that is fired, or asked about.
    Trigger,
    /// What `ontrigger` listens for.
    Event,
    /// A clip of the pawn's agent.
    Clip,
    /// A mover that it attacks with.
    Mover,
    /// A behave command.
    Behaviour,
}

impl NameKind {
    pub(super) fn noun(self) -> &'static str {
        ["node", "trigger", "event", "clip", "mover", "behave command"][self as usize]
    }
}

/// A name, and where it is first used.
#[derive(Debug)]
pub(crate) struct Mention {
    pub name: String,
    pub position: SourcePosition,
}

/// A node as it is written.
#[derive(Clone, Copy, Debug)]
pub(super) enum Subject {
    Named(usize),
    /// The unit behind the last signal that had one.
    Intruder,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Condition {
    Near(Subject, f32),
    Sees(Subject),
    Exists(Subject),
    Occupied(usize),
    Chance(f32),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operand {
    None,
    Number(f32),
    Node(Subject),
}

/// Names are indices into the mentions, and `to` is the index of a command.
#[derive(Clone, Copy, Debug)]
pub(super) enum Command {
    Jump { to: usize },
    Branch { condition: Condition, when: bool, to: usize },
    Arm { handler: usize },
    Disarm { event: usize },
    Walk { node: Subject, run: bool },
    Sleep { seconds: f64 },
    Play { clip: usize, channel: u8 },
    Finish { channel: Option<u8> },
    Fire { trigger: usize },
    Behave { behaviour: usize, operand: Operand },
    Attack { mover: usize, node: Subject },
    End,
}

/// An `ontrigger` line.
#[derive(Debug)]
pub(super) struct Handler {
    pub event: usize,
    pub label: String,
    pub to: usize,
}

#[derive(Debug, Default)]
pub(super) struct Program {
    pub name: String,
    pub text: String,
    pub hash: u64,
    pub commands: Vec<Command>,
    /// The keyword of each command.
    pub positions: Vec<SourcePosition>,
    /// The command after each label, by the label in lower case.
    pub labels: BTreeMap<String, usize>,
    pub handlers: Vec<Handler>,
    pub mentions: [Vec<Mention>; 6],
}

impl Program {
    /// A bit for each handler of an event.
    pub fn handlers_of(&self, event: usize) -> u64 {
        let handlers = self.handlers.iter().enumerate();
        handlers.map(|(index, handler)| u64::from(handler.event == event) << index).sum()
    }

    pub fn event_of(&self, handler: &Handler) -> &str {
        &self.mentions[NameKind::Event as usize][handler.event].name
    }

    pub fn diagnostic(&self, position: &SourcePosition, message: String) -> Diagnostic {
        /// The characters that are quoted on each side of a position's start.
        const EXCERPT: usize = 200;
        let line = lines(&self.text).nth(position.line - 1).unwrap_or_default();
        let (before, after) = line.split_at(position.bytes.start);
        let first = before.char_indices().nth_back(EXCERPT).map_or(0, |(at, _)| at);
        let shown = after.char_indices().nth(EXCERPT).map_or(after.len(), |(at, _)| at);
        let start = before.len() - first;
        Diagnostic {
            line: Some(position.line),
            column: Some(before.chars().count() + 1),
            excerpt: line[first..before.len() + shown].into(),
            highlight: start..start + position.bytes.len().min(shown),
            ..Diagnostic::of_file(&self.name, message)
        }
    }
}
