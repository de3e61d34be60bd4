//! Parsed TOML, in which every key and value knows its span.

use std::collections::HashMap;

use crate::formats::text::Span;

/// A table with more keys than this gets a hash index.
const SCANNED_KEYS: usize = 16;

/// A [`Span`] in half the memory. The limit on a file's size keeps it within 32 bits.
#[derive(Clone, Copy, Default)]
pub(super) struct ShortSpan(u32, u32);

impl ShortSpan {
    pub fn new(span: Span) -> Self {
        Self(span.start as u32, span.end as u32)
    }

    pub fn get(self) -> Span {
        self.0 as usize..self.1 as usize
    }

    pub fn through(self, last: Self) -> Self {
        Self(self.0, last.1)
    }
}

#[derive(Clone)]
pub(super) struct Value {
    pub span: ShortSpan,
    pub data: Data,
}

#[derive(Clone)]
pub(super) enum Data {
    Text(Box<str>),
    Flag(bool),
    Signed(i64),
    /// An integer beyond `i64`, as a seed may be.
    Unsigned(u64),
    Float(f64),
    /// A number that none of the above can hold. It is an error only once it is read.
    TooLarge,
    /// No key takes a date, so its value is not kept.
    Date,
    List(Vec<Value>, Origin),
    Table(Table),
}

/// How a table or a list was written, which decides what may add to it later.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// As a value, in braces or brackets.
    Inline,
    /// By its own `[header]` or `[[header]]`.
    Header,
    /// As a parent in another table's header.
    Implicit,
    /// As a parent in a dotted key.
    Dotted,
}

#[derive(Clone)]
pub(super) struct Key {
    pub name: Box<str>,
    pub span: ShortSpan,
}

/// Entries in the order written.
#[derive(Clone)]
pub(super) struct Table {
    pub origin: Origin,
    entries: Vec<(Key, Value)>,
    #[expect(clippy::box_collection, reason = "few tables have one, and it would double a value")]
    index: Option<Box<HashMap<Box<str>, usize>>>,
}

impl Value {
    pub fn table(origin: Origin, span: ShortSpan) -> Self {
        Self { span, data: Data::Table(Table { origin, entries: Vec::new(), index: None }) }
    }

    pub fn as_table(&self) -> Option<&Table> {
        if let Data::Table(table) = &self.data { Some(table) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        if let Data::List(items, _) = &self.data { Some(items) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }
}

impl Table {
    pub fn entries(&self) -> &[(Key, Value)] {
        &self.entries
    }

    pub fn get(&self, name: &str) -> Option<&(Key, Value)> {
        self.position(name).map(|at| &self.entries[at])
    }

    /// The key's value, which is `new` if the key was not there, and whether that is so.
    pub fn get_or_insert(&mut self, key: &Key, new: Value) -> (&mut Value, bool) {
        if let Some(at) = self.position(&key.name) {
            return (&mut self.entries[at].1, false);
        }
        let at = self.entries.len();
        push(&mut self.entries, (key.clone(), new));
        match &mut self.index {
            Some(index) => _ = index.insert(key.name.clone(), at),
            None => self.build_index(),
        }
        (&mut self.entries[at].1, true)
    }

    /// Says whether the key was there.
    pub fn remove(&mut self, name: &str) -> bool {
        let Some(at) = self.position(name) else { return false };
        self.entries.remove(at);
        if let Some(index) = &mut self.index {
            index.remove(name);
            index.values_mut().filter(|later| **later > at).for_each(|later| *later -= 1);
        }
        true
    }

    fn position(&self, name: &str) -> Option<usize> {
        match &self.index {
            Some(index) => index.get(name).copied(),
            None => self.entries.iter().position(|(key, _)| *key.name == *name),
        }
    }

    fn build_index(&mut self) {
        let names = self.entries.iter().map(|(key, _)| key.name.clone());
        self.index = (names.len() > SCANNED_KEYS).then(|| Box::new(names.zip(0..).collect()));
    }
}

/// A `Vec` starts with room for four, and most nested tables and lists hold one.
pub(super) fn push<T>(items: &mut Vec<T>, item: T) {
    items.reserve_exact(usize::from(items.is_empty()));
    items.push(item);
}
