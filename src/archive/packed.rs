//! Bytes that are deflated, and that say how many they were.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

use crate::model::{Result, SaveFault, malformed};

/// The fastest, since a game saves and records between its ticks.
const LEVEL: u8 = 1;
/// Anything can unpack to this many bytes, or to this many times its size.
const ALWAYS_ALLOWED: u64 = 1 << 30;
const GREATEST_GROWTH: u64 = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Packed {
    pub(super) size: u64,
    #[serde(with = "serde_bytes")]
    pub(super) deflated: Vec<u8>,
}

impl Packed {
    /// What it gives can always be unpacked.
    pub fn new(bytes: &[u8]) -> Self {
        let (size, mut deflated) = (bytes.len() as u64, compress_to_vec(bytes, LEVEL));
        if size > limit_for(&deflated) {
            // Level 0 only stores.
            deflated = compress_to_vec(bytes, 0);
        }
        deflated.shrink_to_fit();
        Self { size, deflated }
    }

    pub fn unpack(&self) -> Result<Vec<u8>> {
        inflate(&self.deflated, self.size)
    }
}

fn limit_for(deflated: &[u8]) -> u64 {
    (deflated.len() as u64 * GREATEST_GROWTH).clamp(ALWAYS_ALLOWED, isize::MAX as u64)
}

/// Memory is taken as the bytes come, so a size that is only claimed costs none.
pub(super) fn inflate(deflated: &[u8], size: u64) -> Result<Vec<u8>> {
    let limit = limit_for(deflated);
    if size > limit {
        return Err(SaveFault::TooLarge { size, limit }.into());
    }
    let bytes = decompress_to_vec_with_limit(deflated, size as usize).ok();
    bytes
        .filter(|bytes| bytes.len() as u64 == size)
        .ok_or_else(|| malformed("it does not unpack to the size that it states"))
}
