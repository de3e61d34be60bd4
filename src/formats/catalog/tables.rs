//! The munitions, weapons and unit types of a stack of files, as tables in TOML.

use std::fmt;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::mover_file::VERSION;
use super::xml::{Translation, translate};
use crate::formats::text::Source;
use crate::formats::toml_file::Document;
use crate::model::{Diagnostic, Movers, Result};

/// What messages call the tables that come from XML.
const TRANSLATED: &str = "the catalogs' units, as `convert` writes them";

/// The XML is translated only once something asks, so a stack that is loaded for its movers costs no more.
#[derive(Clone, Default)]
pub(super) struct TableSources {
    /// The TOML files that have any, each with how many XML files come before it.
    pub documents: Vec<(usize, Document)>,
    pub xml: Vec<Source>,
    tables: Arc<OnceLock<Result<Tables>>>,
}

#[derive(Default)]
pub(crate) struct Tables {
    /// Each is layered on those before it. All of the XML makes one, which stands where the last such file does.
    pub documents: Vec<Document>,
    /// The index of that one, and why each unit that it lacks cannot be used.
    pub translated: usize,
    pub spoilt: IndexMap<String, Diagnostic>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl TableSources {
    pub fn tables(&self, movers: &Movers) -> Result<&Tables> {
        self.tables.get_or_init(|| self.gather(movers)).as_ref().map_err(Clone::clone)
    }

    fn gather(&self, movers: &Movers) -> Result<Tables> {
        let Translation { text, spoilt, errors, warnings } = translate(&self.xml, movers)?;
        let source = Source::new(TRANSLATED, &format!("version = {VERSION}\n{text}"))?;
        let translated = self.documents.partition_point(|&(before, _)| before < self.xml.len());
        let mut documents = Vec::from_iter(self.documents.iter().map(|(_, it)| it.clone()));
        documents.insert(translated, Document::parse(&source, VERSION)?);
        Ok(Tables { documents, translated, spoilt, errors, warnings })
    }
}

impl fmt::Debug for TableSources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableSources").finish_non_exhaustive()
    }
}
