//! The files that a scenario names.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use crate::formats::{Node, Source};
use crate::{Diagnostic, Result};

/// The most text that scripts can take from files. Each has its own copy, even of the same file.
const SCRIPT_BYTES: usize = 16 << 20;

/// The file that a scenario names. Backslashes part folders on every system, as they do on Windows.
pub(crate) fn in_folder(folder: &Path, written: &Path) -> PathBuf {
    folder.join(written.to_string_lossy().replace('\\', std::path::MAIN_SEPARATOR_STR))
}

/// Every file that the keys under `root` name.
pub(crate) fn named_files(root: Node<'_>, folder: &Path) -> Vec<PathBuf> {
    fn items<'a>(table: Node<'a>, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        table.get(key).into_iter().flat_map(Node::items)
    }
    let triggered = items(root, "triggers").flat_map(|trigger| items(trigger, "actions"));
    let replaced =
        items(root, "commands").chain(triggered).filter_map(|one| one.get("replace_script"));
    let terrain = root.get("terrain");
    let tables = terrain.and_then(|terrain| terrain.get("image")).into_iter();
    let tables = tables.chain(items(root, "scripts")).chain(replaced);
    let paths = items(root, "catalogs")
        .chain(terrain.and_then(|terrain| terrain.get("mask")))
        .chain(tables.filter_map(|table| table.get("file")));
    let paths = paths.filter_map(Node::as_str).map(|path| in_folder(folder, path.as_ref()));
    paths.collect::<IndexSet<_>>().into_iter().collect()
}

/// Gives the texts of scripts, and keeps them.
pub(crate) struct ScriptFiles<'a> {
    /// What paths are relative to, unless only the texts that are here can be had.
    folder: Option<&'a Path>,
    pub texts: RefCell<BTreeMap<String, String>>,
    bytes_given: Cell<usize>,
}

impl<'a> ScriptFiles<'a> {
    pub fn new(folder: Option<&'a Path>, texts: BTreeMap<String, String>) -> Self {
        Self { folder, texts: texts.into(), bytes_given: Cell::new(0) }
    }

    pub fn read(&self, path: &Path) -> Result<String> {
        let text = self.text_of(path)?;
        self.bytes_given.set(self.bytes_given.get() + text.len());
        if self.bytes_given.get() <= SCRIPT_BYTES {
            return Ok(text);
        }
        let limit = SCRIPT_BYTES >> 20;
        let message = format_args!("the scripts' files come to more than the limit of {limit} MiB");
        Err(Diagnostic::of_file(path.display(), message).into())
    }

    /// A text of the library's own, as it was when the scenario was first started.
    pub fn pinned(&self, name: &str, present: &str) -> String {
        self.texts.borrow_mut().entry(name.into()).or_insert_with(|| present.into()).clone()
    }

    fn text_of(&self, path: &Path) -> Result<String> {
        let (name, mut texts) = (path.to_string_lossy(), self.texts.borrow_mut());
        if let Some(text) = texts.get(&*name) {
            return Ok(text.clone());
        }
        let folder =
            self.folder.ok_or_else(|| Diagnostic::of_file(&name, "it is not in the save"))?;
        let text = Source::read(&in_folder(folder, path))?.text().to_owned();
        texts.insert(name.into(), text.clone());
        Ok(text)
    }
}
