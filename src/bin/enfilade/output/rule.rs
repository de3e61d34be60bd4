//! The one rule for outputs: none replaces an input, another output, a read-only file, or a file of
//! another kind.

use std::fs::{self, File, Metadata};
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::kind::Kind;

/// As many links in a row as Linux follows.
const LINKS: usize = 40;

/// A file that a command is going to write.
pub struct Output {
    flag: &'static str,
    path: PathBuf,
    kind: Kind,
}

/// Refuses outputs that break the rule, or could not be written. A command calls it once with all
/// its files, before any long work.
pub fn check(inputs: &[PathBuf], outputs: impl IntoIterator<Item = Output>) -> Result<()> {
    let outputs: Vec<_> = outputs.into_iter().collect();
    let inputs: Vec<_> = inputs.iter().map(|input| Identity::of(input)).collect();
    for (index, output) in outputs.iter().enumerate() {
        let Output { flag, path, kind } = output;
        let (identity, name) = (Identity::of(path), path.display());
        if let Some(other) = outputs[..index].iter().find(|o| Identity::of(&o.path) == identity) {
            bail!("{} and {flag} both name {name}", other.flag);
        }
        // The one exception: a run may save over the save that it resumed.
        let is_later_save = || {
            *kind == Kind::Save && path.is_file() && Kind::of_file(path).ok() == Some(Some(*kind))
        };
        ensure!(
            !inputs.contains(&identity) || is_later_save(),
            "{flag} will not replace {name}, which is an input"
        );
        output.check_alone()?;
    }
    Ok(())
}

impl Output {
    pub fn new(flag: &'static str, path: &Path, kind: Kind) -> Self {
        Self { flag, path: path.into(), kind }
    }

    fn check_alone(&self) -> Result<()> {
        let Self { flag, path, kind } = self;
        let Target { path: target, earlier } = Target::of(path)?;
        if earlier.is_some_and(|earlier| earlier.len() > 0) {
            let found = Kind::of_file(&target).with_context(|| cannot_write(path))?;
            let found_instead = found.map_or(String::new(), |it| format!("{} and ", it.noun()));
            ensure!(
                found == Some(*kind),
                "{flag} will not replace {}, which is {found_instead}not {}; remove it, or give \
                 another name",
                path.display(),
                kind.noun()
            );
        }
        // The probe has no name, so a signal cannot leave it behind.
        tempfile::tempfile_in(folder_of(&target)).map(drop).with_context(|| cannot_write(path))
    }
}

/// The file that an output becomes. A link to it stays a link.
pub(super) struct Target {
    pub path: PathBuf,
    pub earlier: Option<Metadata>,
}

impl Target {
    /// Fails unless the path is free or is an ordinary file that may be written.
    pub fn of(path: &Path) -> Result<Self> {
        let find = || {
            let earlier = match fs::metadata(path) {
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                earlier => Some(earlier?),
            };
            let names_folder = path.to_string_lossy().ends_with(path::is_separator);
            let is_file = earlier.as_ref().is_none_or(Metadata::is_file) && !names_folder;
            ensure!(is_file, "it is not an ordinary file");
            // Renaming a draft over a file needs no permission on the file, so ask for one.
            if let Some(earlier) = &earlier {
                ensure!(!is_read_only(earlier), "it is read-only");
                File::options().write(true).open(path)?;
            }
            let path = follow_links(path);
            let folder = folder_of(&path);
            ensure!(folder.is_dir(), "there is no folder {}", folder.display());
            Ok(Self { path, earlier })
        };
        find().with_context(|| cannot_write(path))
    }
}

/// Goes by the mode, since root can open any file.
fn is_read_only(file: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::mode(file) & 0o200 == 0;
    #[cfg(not(unix))]
    file.permissions().readonly()
}

/// Equal for two paths that lead to one file, whether or not it is there yet.
#[derive(PartialEq)]
enum Identity {
    #[cfg(unix)]
    Inode(u64, u64),
    Path(PathBuf),
}

impl Identity {
    fn of(path: &Path) -> Self {
        #[cfg(unix)]
        if let Ok(file) = fs::metadata(path) {
            use std::os::unix::fs::MetadataExt;
            return Self::Inode(file.dev(), file.ino());
        }
        let path = follow_links(path);
        let in_folder = || Some(fs::canonicalize(folder_of(&path)).ok()?.join(path.file_name()?));
        Self::Path(fs::canonicalize(&path).ok().or_else(in_folder).unwrap_or(path))
    }
}

/// Unlike `canonicalize`, it also follows a link to a file that is not there yet.
fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), next).take(LINKS).last().unwrap_or_default()
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
