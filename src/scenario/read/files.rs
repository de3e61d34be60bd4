//! The files that a scenario names.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::formats::{Node, Source};
use crate::{Diagnostic, Result};

/// The most text that scripts can take from files. Each has its own copy, even of the same file.
const SCRIPT_BYTES: usize = 16 << 20;

/// The file that a scenario names. Backslashes part folders on every system, as they do on Windows.
pub(crate) fn in_folder(folder: &Path, written: &Path) -> PathBuf {
    folder.join(written.to_string_lossy().replace('\\', std::path::MAIN_SEPARATOR_STR))
}

/// Every image, script and policy that the keys under `root` name.
pub(crate) fn named_files(root: Node<'_>, folder: &Path) -> Vec<PathBuf> {
    fn items<'a>(table: Node<'a>, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        table.get(key).into_iter().flat_map(Node::items)
    }
    let triggered = items(root, "triggers").flat_map(|trigger| items(trigger, "actions"));
    let replaced =
        items(root, "commands").chain(triggered).filter_map(|one| one.get("replace_script"));
    let terrain = root.get("terrain");
    let tables = terrain.and_then(|terrain| terrain.get("image")).into_iter();
    let tables =
        tables.chain(items(root, "scripts")).chain(replaced).chain(items(root, "policies"));
    let mask = terrain.and_then(|terrain| terrain.get("mask"));
    let paths = mask.into_iter().chain(tables.filter_map(|table| table.get("file")));
    paths.filter_map(Node::as_str).map(|path| in_folder(folder, path.as_ref())).collect()
}

pub(crate) fn named_catalogs(root: Node<'_>, folder: &Path) -> Vec<PathBuf> {
    let paths = root.get("catalogs").into_iter().flat_map(Node::items).filter_map(Node::as_str);
    paths.map(|path| in_folder(folder, path.as_ref())).collect()
}

/// Gives the texts of scripts, and keeps them.
#[derive(Default)]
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

    /// Keeps a text that is no script's, as it was when the scenario was first started.
    pub fn pin(&self, name: &str, text: String) {
        self.texts.borrow_mut().entry(name.into()).or_insert(text);
    }

    pub fn pinned(&self, name: &str) -> Option<String> {
        self.texts.borrow().get(name).cloned()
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
