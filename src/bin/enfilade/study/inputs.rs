//! The files that a sweep's runs read. Rows belong together only while those stay the same.

use std::collections::BTreeSet;
use std::fs::File;
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use twox_hash::XxHash64;

use crate::watch::{Stamp, stamp};

pub struct Inputs(Vec<Input>);

struct Input {
    path: PathBuf,
    stamp: Option<Stamp>,
    /// A file that cannot be read has none, and fails the runs that need it.
    digest: Option<u64>,
}

impl Inputs {
    pub fn read(paths: BTreeSet<PathBuf>) -> Self {
        let read = |path: PathBuf| Input { stamp: stamp(&path), digest: digest(&path).ok(), path };
        Self(paths.into_iter().map(read).collect())
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.0.iter().map(|input| input.path.clone())
    }

    /// With no paths, so a study can be moved to another folder and go on.
    pub fn digests(&self) -> Vec<Option<u64>> {
        self.0.iter().map(|input| input.digest).collect()
    }

    /// Fails if one of these files has changed. Only one that has been written to is read again.
    pub fn check_unchanged(&mut self, paths: &[PathBuf]) -> Result<()> {
        for path in paths {
            let Ok(index) = self.0.binary_search_by(|input| input.path.cmp(path)) else { continue };
            let (input, now) = (&mut self.0[index], stamp(path));
            ensure!(
                now == input.stamp || digest(path).ok() == input.digest,
                "{} changed during the sweep; put it back to go on, or start anew",
                path.display()
            );
            input.stamp = now;
        }
        Ok(())
    }
}

fn digest(path: &Path) -> io::Result<u64> {
    if !path.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let (mut file, mut hasher) = (BufReader::new(File::open(path)?), XxHash64::default());
    while let bytes @ [_, ..] = file.fill_buf()? {
        hasher.write(bytes);
        let length = bytes.len();
        file.consume(length);
    }
    Ok(hasher.finish())
}
