//! Reading files that are to be layered: single ones, mods' folders, and what those include.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::layers::is_xml;
use super::xml::includes;
use crate::formats::input::unreadable;
use crate::formats::text::{Source, quoted};
use crate::model::{Diagnostic, Result};

/// The most text in a stack of files. Each is held until all are layered.
const STACK_BYTES: usize = 128 << 20;
const FILES: usize = 4096;
/// The most lists of catalogs that include one another.
const NESTING: usize = 16;
/// Where a mod keeps its data, and within that its catalogs and the list of further ones.
const BASES: [&str; 2] = ["Base.SC2Data", "base.stormdata"];
const CATALOGS: &str = "GameData";
const LIST: &str = "GameData.xml";

#[derive(Default)]
pub(crate) struct StackReader {
    bytes_read: usize,
    /// Every file that it has tried to read.
    pub(super) paths: Vec<PathBuf>,
    /// The files of the present mod, each of which is layered once.
    seen: HashSet<PathBuf>,
}

impl StackReader {
    /// The catalogs of a file or of a mod's folder, in order.
    pub(crate) fn read(&mut self, path: &Path) -> Result<Vec<Source>> {
        let mut sources = Vec::new();
        self.seen.clear();
        if path.is_dir() {
            self.read_mod(path, &mut sources)?;
        } else {
            self.read_file(path, 0, &mut sources)?;
        }
        Ok(sources)
    }

    /// The files in its folder of catalogs come by name, and then those that it lists.
    fn read_mod(&mut self, folder: &Path, sources: &mut Vec<Source>) -> Result<()> {
        let base = BASES.iter().find_map(|name| child(folder, name)).unwrap_or(folder.into());
        let catalogs = child(&base, CATALOGS).filter(|path| path.is_dir());
        let is_inside = base.file_name().is_some_and(|name| name.eq_ignore_ascii_case(CATALOGS));
        let list = child(&base, LIST).or_else(|| child(base.parent().filter(|_| is_inside)?, LIST));
        let mut listed = Vec::new();
        list.iter().try_for_each(|list| self.read_file(list, 0, &mut listed))?;

        let catalogs = catalogs.unwrap_or(base);
        let files = catalogs.read_dir().map_err(|error| unreadable(&catalogs, error))?;
        let mut files =
            Vec::from_iter(files.flatten().map(|file| file.path()).filter(|it| is_catalog(it)));
        files.sort_by_cached_key(|path| (path.as_os_str().to_ascii_lowercase(), path.clone()));
        files.iter().try_for_each(|path| self.read_file(path, 0, sources))?;
        sources.append(&mut listed);
        if sources.is_empty() && list.is_none() {
            let message = format_args!(
                "the folder has no catalogs; expected a mod, with XML files in {}/{CATALOGS}. Give \
                 several mods one by one, in the order in which they load",
                BASES[0]
            );
            return Err(Diagnostic::of_file(folder.display(), message).into());
        }
        Ok(())
    }

    fn read_file(&mut self, path: &Path, nesting: usize, sources: &mut Vec<Source>) -> Result<()> {
        if !self.seen.insert(path.canonicalize().unwrap_or(path.into())) {
            return Ok(());
        }
        self.paths.push(path.into());
        let source = Source::read(path)?;
        self.bytes_read += source.text().len();
        if self.bytes_read > STACK_BYTES || self.paths.len() > FILES {
            let limit = STACK_BYTES >> 20;
            let message = format_args!(
                "the catalogs come to more than the limit of {limit} MiB, or of {FILES} files"
            );
            return Err(Diagnostic::of_file(source.name(), message).into());
        }
        let Some(listed) = is_xml(&source).then(|| includes(&source)).transpose()?.flatten() else {
            sources.push(source);
            return Ok(());
        };
        for (written, span) in listed {
            let folder = path.parent().unwrap_or(path).to_owned();
            let mut parts = written.split(['/', '\\']).filter(|part| !part.is_empty());
            let problem = match parts.try_fold(folder, |folder, part| child(&folder, part)) {
                _ if nesting == NESTING => format!("lists include one another over {NESTING} deep"),
                Some(file) if file.is_file() => {
                    self.read_file(&file, nesting + 1, sources)?;
                    continue;
                }
                _ => format!("there is no file {} beside this one", quoted(&written)),
            };
            return Err(source.diagnostic(span, problem).into());
        }
        Ok(())
    }
}

/// What a folder holds under a name. The games take any letter case, on every system.
fn child(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let names = folder.join(".").read_dir().ok()?.flatten().map(|file| file.file_name());
    names.filter(|found| found.eq_ignore_ascii_case(name)).min().map(|found| folder.join(found))
}

/// A hidden file is an editor's or an archiver's.
fn is_catalog(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml"))
        && path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
        && path.is_file()
}
