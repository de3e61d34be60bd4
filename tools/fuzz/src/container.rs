//! The header and the compression of saves and replays, as `docs/saves.md` describes them.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use twox_hash::XxHash64;

const HEADER: usize = 52;
/// The magic, the kind and the format version.
const PREAMBLE: usize = 16;
/// Under earlier rules hashes go unchecked, so they cannot stand in for the checks on each record.
const EARLIER_RULES: u32 = 0;

pub fn inflate(deflated: &[u8]) -> Option<Vec<u8>> {
    decompress_to_vec_with_limit(deflated, 1 << 22).ok()
}

/// Only stores, which leaves the fuzzer's time to the records.
pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec(bytes, 0)
}

/// Gives a sound file of the same kind, with its body changed.
pub fn with_body(file: &[u8], change: impl FnOnce(Vec<u8>) -> Vec<u8>) -> Option<Vec<u8>> {
    let body = change(inflate(file.get(HEADER..)?)?);
    let deflated = deflate(&body);
    let mut header = [&file[..PREAMBLE], &EARLIER_RULES.to_le_bytes()].concat();
    for word in [deflated.len() as u64, body.len() as u64, XxHash64::oneshot(0, &deflated)] {
        header.extend(word.to_le_bytes());
    }
    header.extend(XxHash64::oneshot(0, &header).to_le_bytes());
    Some([header, deflated].concat())
}
