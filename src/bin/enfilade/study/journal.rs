//! The finished runs of a sweep that is under way, in a file beside its table.
//!
//! After a heading, each line is a checksum, the sweep's fingerprint, and a run in JSON. So each
//! stands alone, and damage to one costs only that run.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use twox_hash::XxHash64;

use super::rows::Row;
use crate::messages;
use crate::summary::counted;

const HEADING: &str = "enfilade sweep";

pub struct Journal {
    path: PathBuf,
    file: File,
    fingerprint: u64,
}

impl Journal {
    pub fn path_beside(table: &Path) -> PathBuf {
        let mut path = table.as_os_str().to_owned();
        path.push(".partial");
        path.into()
    }

    /// Also gives the runs that an earlier attempt finished.
    pub fn open(table: &Path, fingerprint: u64) -> Result<(Self, BTreeMap<usize, Row>)> {
        let path = Self::path_beside(table);
        let cannot_use = || format!("cannot use {}", path.display());
        let file = File::options().read(true).append(true).create(true).open(&path);
        let file = file.with_context(cannot_use)?;
        let mut journal = Self { path: path.clone(), file, fingerprint };
        let rows = journal.recover().with_context(cannot_use)?;
        Ok((journal, rows))
    }

    fn recover(&mut self) -> Result<BTreeMap<usize, Row>> {
        // Some clusters' file systems have no locks, and the journal works without.
        if let Err(TryLockError::WouldBlock) = self.file.try_lock() {
            bail!("another sweep is writing it; give each shard an --output of its own");
        }
        let mut bytes = Vec::new();
        self.file.read_to_end(&mut bytes)?;
        if let Some(rest) = HEADING.as_bytes().strip_prefix(&*bytes) {
            self.file.write_all(&[rest, b"\n"].concat())?;
            return Ok(BTreeMap::new());
        }

        let (mut rows, mut damaged) = (BTreeMap::new(), 0);
        let text = String::from_utf8_lossy(&bytes);
        for line in text.split_inclusive('\n') {
            if let Some((fingerprint, run, row)) = decode(line.trim()) {
                ensure!(
                    fingerprint == self.fingerprint,
                    "it holds another sweep's runs, or a file that they read has changed; run that \
                     sweep again as it was, or remove the file"
                );
                rows.insert(run, row);
            } else {
                // A process that is killed may leave half a line, which is no news.
                let is_run = !line.starts_with(HEADING) && !line.trim().is_empty();
                damaged += usize::from(is_run && line.ends_with('\n'));
            }
        }
        let is_journal = text.starts_with(HEADING) || !rows.is_empty();
        ensure!(is_journal, "it is not a sweep's journal; remove it, or give another --output");
        if damaged > 0 {
            let (path, lines) = (self.path.display(), counted(damaged, "damaged line"));
            messages::warn(format_args!("{path} has {lines}; only what is missing is run again"));
        }
        if !text.ends_with('\n') {
            self.file.write_all(b"\n")?;
        }
        Ok(rows)
    }

    pub fn add(&mut self, run: usize, row: &Row) -> Result<()> {
        let entry = format!("{:016x} {}", self.fingerprint, serde_json::to_string(&(run, row))?);
        let written =
            self.file.write_all(format!("{:016x} {entry}\n", checksum(&entry)).as_bytes());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub fn remove(self) -> Result<()> {
        drop(self.file);
        fs::remove_file(&self.path)
            .with_context(|| format!("cannot remove {}", self.path.display()))
    }
}

/// The fingerprint, the run and the row of a sound line.
fn decode(line: &str) -> Option<(u64, usize, Row)> {
    let number = |digits| u64::from_str_radix(digits, 16).ok();
    let (stated, entry) = line.split_once(' ')?;
    let (fingerprint, json) = entry.split_once(' ')?;
    let (run, row) = serde_json::from_str(json).ok()?;
    (number(stated)? == checksum(entry)).then_some((number(fingerprint)?, run, row))
}

fn checksum(entry: &str) -> u64 {
    XxHash64::oneshot(0, entry.as_bytes())
}
