//! The finished runs of a sweep that is under way, in a file beside its table.
//!
//! The first line tells the sweep from others, and each further line is a run, in JSON.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::rows::Row;

pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Also gives the runs that an earlier attempt finished.
    pub fn open(table: &Path, fingerprint: u64) -> Result<(Self, BTreeMap<usize, Row>)> {
        let mut path = table.as_os_str().to_owned();
        path.push(".partial");
        let path = PathBuf::from(path);
        let opened = Self::read(&path, &format!("enfilade sweep {fingerprint:016x}\n"));
        let (file, rows) = opened.with_context(|| format!("cannot use {}", path.display()))?;
        Ok((Self { path, file }, rows))
    }

    fn read(path: &Path, heading: &str) -> Result<(File, BTreeMap<usize, Row>)> {
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        // Some clusters' file systems have no locks, and the journal works without.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another sweep is writing it; give each shard an --output of its own");
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        if heading.as_bytes().starts_with(&bytes) {
            file.write_all(&heading.as_bytes()[bytes.len()..])?;
            return Ok((file, BTreeMap::new()));
        }
        let advice = "run that one again, or remove the file";
        ensure!(bytes.starts_with(heading.as_bytes()), "it holds another sweep's runs; {advice}");
        // A process that was killed may have left half a line.
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let lines = serde_json::Deserializer::from_slice(&bytes[heading.len()..whole]);
        let rows =
            lines.into_iter::<(usize, Row)>().collect::<Result<_, _>>().context("it is damaged")?;
        file.set_len(whole as u64)?;
        Ok((file, rows))
    }

    pub fn add(&mut self, run: usize, row: &Row) -> Result<()> {
        let line = serde_json::to_string(&(run, row))? + "\n";
        let written = self.file.write_all(line.as_bytes());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub fn remove(self) -> Result<()> {
        drop(self.file);
        fs::remove_file(&self.path)
            .with_context(|| format!("cannot remove {}", self.path.display()))
    }
}
