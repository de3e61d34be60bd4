//! The files of saves and replays.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use enfilade::SaveFault::{self, Foreign, Truncated, WrongKind};
use enfilade::{Error, Replay};

/// The header's length, and where it has the body's. No version of the format changes them.
const HEADER: u64 = 52;
const BODY_LENGTH_AT: usize = 20;

/// The bytes of a file. Of a wrong one, which may have no end, it reads only enough for the library
/// to refuse.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let (file, mut bytes) = open(path)?;
        let is_sound = matches!(fault(&bytes), Some(Truncated | WrongKind { .. }));
        let length = bytes.get(BODY_LENGTH_AT..).and_then(<[u8]>::first_chunk).filter(|_| is_sound);
        // One more byte shows a file that is too long.
        let wanted = length.map_or(0, |&length| u64::from_le_bytes(length).saturating_add(1));
        file.take(wanted).read_to_end(&mut bytes)?;
        io::Result::Ok(bytes)
    };
    read().with_context(|| cannot_read(path))
}

/// Whether a file is meant as a save or a replay, sound or not. A pipe is not looked into, since it
/// can be read only once.
pub fn is_stored(path: &Path) -> bool {
    let is_named_so = path.extension().is_some_and(|end| end == "save" || end == "replay");
    let begins_so = |(_, start): (_, Vec<u8>)| !start.is_empty() && fault(&start) != Some(Foreign);
    is_named_so || path.is_file() && open(path).is_ok_and(begins_so)
}

#[derive(Clone, Copy)]
pub enum Kind {
    Save,
    Replay,
}

/// What a file is by its first bytes, if its header is sound.
pub fn kind(start: &[u8]) -> Option<Kind> {
    match fault(start.get(..HEADER as usize)?)? {
        WrongKind { .. } => Some(Kind::Save),
        Truncated => Some(Kind::Replay),
        _ => None,
    }
}

/// Gives the header, and the file from there on.
fn open(path: &Path) -> io::Result<(File, Vec<u8>)> {
    let (mut file, mut header) = (File::open(path)?, Vec::new());
    file.by_ref().take(HEADER).read_to_end(&mut header)?;
    Ok((file, header))
}

fn fault(header: &[u8]) -> Option<SaveFault> {
    match Replay::from_bytes(header) {
        Err(Error::Save(fault)) => Some(fault),
        _ => None,
    }
}

/// Names the file in an error that is the file's fault.
pub fn blame<T>(path: &Path, result: enfilade::Result<T>) -> Result<T> {
    match result {
        Err(Error::Save(fault)) => Err(fault).context(cannot_read(path)),
        other => Ok(other?),
    }
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
