//! What a scenario takes from outside its own text.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use crate::formats::Source;
use crate::model::{Diagnostic, MoverId, Movers, Result};
use crate::space::Terrain;

/// Given these, compiling a scenario reads no file.
#[derive(Debug)]
pub(super) struct Inputs {
    pub movers: Movers,
    /// Those that a launcher draws from if it names none.
    pub default_movers: Vec<MoverId>,
    /// As it is before the scenario changes it.
    pub terrain: Option<Terrain>,
    /// Each text by its path, as the scenario writes that.
    pub script_files: BTreeMap<String, String>,
}

/// Gives the texts of scripts, and keeps them.
pub(super) struct ScriptFiles<'a> {
    /// What paths are relative to, unless only the texts that are here can be had.
    pub folder: Option<&'a Path>,
    pub texts: RefCell<BTreeMap<String, String>>,
}

impl ScriptFiles<'_> {
    pub fn read(&self, path: &Path) -> Result<String> {
        let (name, mut texts) = (path.to_string_lossy(), self.texts.borrow_mut());
        if let Some(text) = texts.get(&*name) {
            return Ok(text.clone());
        }
        let folder =
            self.folder.ok_or_else(|| Diagnostic::of_file(&name, "it is not in the save"))?;
        let text = Source::read(&folder.join(path))?.text().to_owned();
        texts.insert(name.into(), text.clone());
        Ok(text)
    }
}
