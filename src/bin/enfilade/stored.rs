//! Reading saves and replays from files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use enfilade::{Error, Replay, SaveFault};

/// Enough of a file's start to tell whether it is a save or a replay.
const START: u64 = 16;

/// The bytes of a file. Of one that is neither a save nor a replay, and may have no end, it reads
/// only enough for the library to refuse.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.by_ref().take(START).read_to_end(&mut bytes)?;
        if is_ours(&bytes) {
            file.read_to_end(&mut bytes)?;
        }
        std::io::Result::Ok(bytes)
    };
    read().with_context(|| cannot_read(path))
}

/// The bytes of a save or a replay, sound or not. A pipe is left alone, since it can be read only once.
pub fn read_if_ours(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| read(path))?.ok().filter(|bytes| is_ours(bytes))
}

/// Whether some bytes begin as a save or a replay does.
fn is_ours(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(START as usize)];
    !start.is_empty() && !matches!(Replay::from_bytes(start), Err(Error::Save(SaveFault::Foreign)))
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
