//! Finding the table that a name stands for.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use indexmap::IndexMap;

use crate::formats::{
    BUILTIN_UNITS, Document, Node, Source, TABLE_LISTS, Tables, builtin_units, expected_one_of,
    quoted, write_section,
};
use crate::scenario::read::{Location, Scale, ScriptFiles, VERSION};
use crate::{Catalog, Diagnostic, Error, Result};

/// What a save calls the tables that came from catalogs.
const CATALOG_UNITS: &str = "the catalogs' unit types";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum List {
    Munitions,
    Weapons,
    UnitTypes,
}

impl List {
    pub const ALL: [Self; 3] = [Self::Munitions, Self::Weapons, Self::UnitTypes];

    pub fn key(self) -> &'static str {
        TABLE_LISTS[self as usize]
    }

    pub fn noun(self) -> &'static str {
        ["munition", "weapon", "unit type"][self as usize]
    }
}

/// The files in the order of their layers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum File {
    Builtin,
    Catalog(usize),
    Own,
}

/// Where a table is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    pub file: File,
    pub index: usize,
}

/// Where the tables that are not a scenario's own come from.
#[derive(Clone, Copy)]
pub(crate) enum Supply<'a> {
    /// With keys and values that override theirs.
    Catalog(&'a Catalog, &'a [(String, String)]),
    /// Those that a save has kept.
    Saved(&'a ScriptFiles<'a>),
}

/// Some files' tables.
#[derive(Default)]
struct Shelves {
    documents: IndexMap<File, Document>,
    /// For each list, every table of each name, in order.
    places: [HashMap<String, Vec<Place>>; 3],
    /// The tables that overrides have changed, each with one of those.
    overridden: Vec<(List, Place, String)>,
}

pub(crate) struct Stock<'a> {
    own: Shelves,
    supply: Supply<'a>,
    /// They are read only once a name is not the scenario's own.
    others: OnceLock<Result<Shelves>>,
}

impl Shelves {
    fn add(&mut self, file: File, document: Document) {
        for list in List::ALL {
            for (index, table) in tables_of(&document, list).enumerate() {
                let places =
                    name_of(table).map(|name| self.places[list as usize].entry(name.into()));
                places.into_iter().for_each(|it| it.or_default().push(Place { file, index }));
            }
        }
        self.documents.insert(file, document);
    }

    fn latest(&self, list: List, name: &str, before: Place) -> Option<Place> {
        let places = self.places[list as usize].get(name)?;
        places[..places.partition_point(|&place| place < before)].last().copied()
    }

    fn names(&self, list: List) -> impl Iterator<Item = &str> {
        let tables = self.documents.values().flat_map(move |document| tables_of(document, list));
        tables.filter_map(name_of)
    }
}

impl<'a> Stock<'a> {
    pub fn new(own: Option<&Document>, supply: Supply<'a>) -> Self {
        let mut shelves = Shelves::default();
        own.into_iter().for_each(|document| shelves.add(File::Own, document.clone()));
        Self { own: shelves, supply, others: OnceLock::new() }
    }

    /// The latest of a name, as the table `from` sees it. A type sees only earlier types, and one that is built in sees
    /// only others that are.
    pub(super) fn find(
        &self,
        list: List,
        name: &str,
        from: Option<Place>,
    ) -> Result<Option<Place>> {
        let before = match from {
            Some(from) if list == List::UnitTypes => from,
            Some(Place { file: File::Builtin, .. }) => {
                Place { file: File::Builtin, index: usize::MAX }
            }
            _ => Place { file: File::Own, index: usize::MAX },
        };
        if let Some(place) = self.own.latest(list, name, before) {
            return Ok(Some(place));
        }
        let found = self.others()?.latest(list, name, before);
        self.check_unspoilt(list, name, found, before).map(|()| found)
    }

    /// Refuses a unit that the XML has wrong, unless a later file has replaced it.
    fn check_unspoilt(
        &self,
        list: List,
        name: &str,
        found: Option<Place>,
        before: Place,
    ) -> Result<()> {
        let (Supply::Catalog(catalog, _), List::UnitTypes) = (self.supply, list) else {
            return Ok(());
        };
        let Tables { translated, spoilt, .. } = catalog.tables()?;
        let xml = File::Catalog(*translated);
        match spoilt.get(name).filter(|_| xml < before.file && found.is_none_or(|it| it.file < xml))
        {
            Some(fault) => {
                let message =
                    format!("the unit type {} cannot be used: {}", quoted(name), fault.message);
                Err(Diagnostic { message, ..fault.clone() }.into())
            }
            None => Ok(()),
        }
    }

    pub(super) fn lacks(&self, list: List, name: &str) -> String {
        let others = self.others().into_iter().flat_map(|others| others.names(list));
        let own = Vec::from_iter(self.own.names(list));
        let known = Vec::from_iter(own.iter().copied().chain(others));
        let hint = expected_one_of(name, &known);
        let hint = match () {
            () if hint.starts_with("did") || known.len() <= 24 => hint,
            () if list != List::UnitTypes && !own.is_empty() => expected_one_of(name, &own),
            () => "`enfilade units` lists those of a catalog, or those that are built in".into(),
        };
        format!("there is no {} {}; {hint}", list.noun(), quoted(name))
    }

    pub(super) fn location(&self, list: List, place: Place) -> Result<Location<'_>> {
        let shelves = if place.file == File::Own { &self.own } else { self.others()? };
        let root = Location::root(shelves.documents[&place.file].root(), Scale::ONE);
        Ok(root.key(list.key()).item(place.index))
    }

    /// Every table of some files, in order.
    pub(super) fn places(&self, list: List, is_wanted: fn(File) -> bool) -> Result<Vec<Place>> {
        let others =
            [File::Builtin, File::Catalog(0)].into_iter().any(is_wanted).then(|| self.others());
        let documents =
            others.transpose()?.into_iter().chain([&self.own]).flat_map(|it| &it.documents);
        let places =
            documents.filter(|(file, _)| is_wanted(**file)).flat_map(|(&file, document)| {
                (0..tables_of(document, list).count()).map(move |index| Place { file, index })
            });
        Ok(places.collect())
    }

    /// Refuses an override that would change nothing.
    pub(super) fn check_overrides(&self, is_used: impl Fn(List, Place) -> bool) -> Result<()> {
        let Supply::Catalog(_, [_, ..]) = self.supply else { return Ok(()) };
        let idle =
            self.others()?.overridden.iter().find(|(list, place, _)| !is_used(*list, *place));
        idle.map_or(Ok(()), |(list, _, key)| {
            Err(Error::invalid(
                "the key",
                quoted(key),
                format_args!("that of a {} that is used", list.noun()),
            ))
        })
    }

    /// Keeps the text of the tables that are used for a save, so that they stay as they were.
    pub(super) fn pin(
        &self,
        used: impl Fn(List) -> Vec<Place>,
        files: &ScriptFiles<'_>,
    ) -> Result<()> {
        for (name, is_builtin) in [(BUILTIN_UNITS, true), (CATALOG_UNITS, false)] {
            let is_kept =
                |it: &Place| it.file != File::Own && (it.file == File::Builtin) == is_builtin;
            let text = self.text_of(
                |list| used(list).into_iter().filter(is_kept).collect(),
                &BTreeMap::new(),
            )?;
            if !text.is_empty() {
                files.pin(name, format!("version = {VERSION}\n{text}"));
            }
        }
        Ok(())
    }

    /// The type that a type takes after.
    pub(super) fn parent_of(&self, place: Place) -> Result<Option<Place>> {
        let name = self.location(List::UnitTypes, place)?.node.get("type").and_then(Node::as_str);
        name.map_or(Ok(None), |name| self.find(List::UnitTypes, name, Some(place)))
    }

    /// The sections of some tables that have compiled, in the order of their layers. Some unit types may get new names.
    pub(super) fn text_of(
        &self,
        chosen: impl Fn(List) -> Vec<Place>,
        renamed: &BTreeMap<Place, String>,
    ) -> Result<String> {
        let mut text = String::new();
        for list in List::ALL {
            let mut places = chosen(list);
            places.sort_unstable();
            for place in places {
                let mut table: toml::Table =
                    self.location(list, place)?.node.read().map_err(|error| *error)?;
                if list == List::UnitTypes && !renamed.is_empty() {
                    for (key, place) in [("name", Some(place)), ("type", self.parent_of(place)?)] {
                        let name = place.and_then(|place| renamed.get(&place));
                        table.extend(name.map(|name| (key.into(), name.as_str().into())));
                    }
                }
                write_section(&mut text, list.key(), "name", &table)
                    .expect("it was read as a table");
            }
        }
        Ok(text)
    }

    fn others(&self) -> Result<&Shelves> {
        self.others.get_or_init(|| self.read_others()).as_ref().map_err(Clone::clone)
    }

    fn read_others(&self) -> Result<Shelves> {
        let mut shelves = Shelves::default();
        match self.supply {
            Supply::Saved(files) => {
                for (file, name) in
                    [(File::Builtin, BUILTIN_UNITS), (File::Catalog(0), CATALOG_UNITS)]
                {
                    if let Some(text) = files.pinned(name) {
                        shelves.add(file, Document::parse(&Source::new(name, &text)?, VERSION)?);
                    }
                }
            }
            Supply::Catalog(catalog, overrides) => {
                shelves.add(File::Builtin, Document::parse(&builtin_units(), VERSION)?);
                for (index, document) in catalog.tables()?.documents.iter().enumerate() {
                    shelves.add(File::Catalog(index), document.clone());
                }
                overrides.iter().try_for_each(|(key, value)| self.set(&mut shelves, key, value))?;
            }
        }
        Ok(shelves)
    }

    fn set(&self, shelves: &mut Shelves, key: &str, value: &str) -> Result<()> {
        let parts = Vec::from_iter(key.splitn(3, '.').map(str::trim));
        let list = List::ALL.into_iter().find(|list| list.key() == parts[0]);
        let (Some(list), &[_, name, rest]) = (list, &parts[..]) else { return Ok(()) };
        let before = Place { file: File::Own, index: 0 };
        let found = shelves.latest(list, name, before);
        self.check_unspoilt(list, name, found, before)?;
        let Some(place) = found.filter(|_| rest != "name") else {
            let known = Vec::from_iter(self.own.names(list).chain(shelves.names(list)));
            let hint = Some(expected_one_of(name, &known))
                .filter(|hint| hint.starts_with("did") && found.is_none());
            let expected = format!(
                "a key but the name of a {} that is there; {}",
                list.noun(),
                hint.unwrap_or_default()
            );
            return Err(Error::invalid("the key", quoted(key), expected.trim_end_matches("; ")));
        };
        // By its name a key reaches only the first of that name in a file.
        let is_first = shelves.latest(list, name, place).is_none_or(|it| it.file != place.file);
        let by_index = format!("{}.{}.{rest}", list.key(), place.index);
        shelves.overridden.push((list, place, key.into()));
        shelves.documents[&place.file].set(if is_first { key } else { &by_index }, value)
    }
}

fn tables_of(document: &Document, list: List) -> impl Iterator<Item = Node<'_>> {
    document.root().get(list.key()).into_iter().flat_map(Node::items)
}

pub(super) fn name_of(table: Node<'_>) -> Option<&str> {
    table.get("name")?.as_str()
}
