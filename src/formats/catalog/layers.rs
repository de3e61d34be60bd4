//! The movers of the files read so far, whatever their format.

use std::path::Path;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::contents::{Catalog, Places};
use super::definition::{Definition, check_count};
use super::report::Report;
use super::tables::TableSources;
use super::{mover_file, xml};
use crate::formats::text::Source;
use crate::formats::toml_file::{Document, Node};
use crate::model::{Movers, Result};

/// Builds a [`Catalog`], a file at a time.
#[derive(Default)]
pub(crate) struct Layers<'s> {
    files: Vec<&'s str>,
    definitions: IndexMap<String, Definition<'s>>,
    names_in_last_file: IndexSet<String>,
    /// What later XML can inherit from and patch, once there has been any XML.
    entries: Option<xml::Entries<'s>>,
    report: Report,
    sources: TableSources,
    places: Places,
}

impl<'s> Layers<'s> {
    /// Lays the files of a mod, or a single one, over what is there.
    pub(crate) fn add_files(&mut self, sources: &'s [Source]) -> Result<()> {
        self.names_in_last_file.clear();
        sources.iter().try_for_each(|source| self.add_file(source))
    }

    fn add_file(&mut self, source: &'s Source) -> Result<()> {
        if is_xml(source) {
            self.sources.xml.push(source.clone());
            let entries = self.entries.get_or_insert_default();
            let definitions = entries.read(source, &mut self.report)?;
            self.add(source, definitions)
        } else {
            let document = Document::parse(source, mover_file::VERSION)?;
            self.add_inline(source, mover_file::movers_of(&document)?)?;
            if mover_file::TABLE_LISTS.iter().any(|list| document.root().get(list).is_some()) {
                self.sources.documents.push((self.sources.xml.len(), document));
            }
            Ok(())
        }
    }

    /// Lays a TOML list of `[[movers]]` from `source` over what is there.
    pub(crate) fn add_inline(&mut self, source: &'s Source, list: Option<Node<'_>>) -> Result<()> {
        let definitions = list.map(|list| mover_file::read(source, list, &mut self.report));
        self.add(source, definitions.transpose()?.unwrap_or_default())
    }

    fn add(
        &mut self,
        source: &'s Source,
        definitions: Vec<(String, Definition<'s>)>,
    ) -> Result<()> {
        self.files.push(source.name());
        let shared = Arc::new(source.clone());
        for (name, definition) in definitions {
            if let Definition::Sound(_, locations) = &definition {
                self.places.0.insert(name.clone(), (shared.clone(), locations.whole.span.clone()));
            }
            self.names_in_last_file.insert(name.clone());
            self.definitions.insert(name, definition);
        }
        check_count(source, self.definitions.len())
    }

    pub(crate) fn finish(self) -> Catalog {
        let Report { errors, mut warnings } = self.report;
        let needs_built_in =
            self.entries.is_some() && !self.definitions.contains_key(xml::MISSILE_DEFAULT);
        let names = self.definitions.keys().cloned().collect();
        let mut movers = Movers::new();
        for (name, definition) in self.definitions {
            match definition {
                Definition::Sound(mover, locations) => {
                    for oddity in mover.oddities() {
                        let message = format_args!("{}{}", oddity.part, oddity.message);
                        warnings.add(|| locations.of(oddity.part).diagnostic(Some(&name), message));
                    }
                    movers.insert(mover);
                }
                Definition::Broken(problem) => movers.insert_broken(name, problem),
            }
        }
        movers.extend(needs_built_in.then(xml::missile_default));
        Catalog {
            movers,
            names,
            names_in_last_file: self.names_in_last_file.into_iter().collect(),
            errors: errors.into_sorted(&self.files),
            warnings: warnings.into_sorted(&self.files),
            sources: self.sources,
            paths: Vec::new(),
            places: self.places,
        }
    }
}

pub(super) fn is_xml(source: &Source) -> bool {
    match Path::new(source.name()).extension() {
        Some(extension) if extension.eq_ignore_ascii_case("xml") => true,
        Some(extension) if extension.eq_ignore_ascii_case("toml") => false,
        _ => source.text().trim_start().starts_with('<'),
    }
}
