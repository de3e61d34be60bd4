//! Bytes that are deflated, and that say how many they were.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

use crate::model::{Result, SaveFault, malformed};

/// The fastest, since a game saves and records between its ticks.
const LEVEL: u8 = 1;
/// Anything can unpack to this many bytes, or to this many times its size.
const ALWAYS_ALLOWED: u64 = 16 << 20;
const GREATEST_GROWTH: u64 = 16;
/// A DEFLATE block that stores no bytes, and is not the last.
const EMPTY_BLOCK: [u8; 5] = [0, 0, 0, 0xFF, 0xFF];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Packed {
    pub size: u64,
    #[serde(with = "serde_bytes")]
    pub(super) deflated: Vec<u8>,
}

impl Packed {
    /// What it gives can always be unpacked.
    pub fn new(bytes: &[u8]) -> Self {
        let size = bytes.len() as u64;
        Self { size, deflated: deflate(bytes, size) }
    }

    pub fn unpack(&self) -> Result<Vec<u8>> {
        inflate(&self.deflated, self.size)
    }
}

/// Pads what packs too well, until it is long enough to be allowed a size of `largest`.
pub(super) fn deflate(bytes: &[u8], largest: u64) -> Vec<u8> {
    let deflated = compress_to_vec(bytes, LEVEL);
    let shortest = if largest > ALWAYS_ALLOWED { largest.div_ceil(GREATEST_GROWTH) } else { 0 };
    let blocks = (shortest as usize).saturating_sub(deflated.len()).div_ceil(EMPTY_BLOCK.len());
    [EMPTY_BLOCK.repeat(blocks), deflated].concat()
}

/// Refuses a size that is too much for so few bytes to stand for.
pub(crate) fn check_growth(packed: &[u8], size: u64) -> Result<()> {
    let limit = (packed.len() as u64 * GREATEST_GROWTH).clamp(ALWAYS_ALLOWED, isize::MAX as u64);
    if size <= limit { Ok(()) } else { Err(SaveFault::TooLarge { size, limit }.into()) }
}

/// Memory is taken as the bytes come, so a size that is only claimed costs none.
pub(super) fn inflate(deflated: &[u8], size: u64) -> Result<Vec<u8>> {
    check_growth(deflated, size)?;
    let bytes = decompress_to_vec_with_limit(deflated, size as usize).ok();
    bytes
        .filter(|bytes| bytes.len() as u64 == size)
        .ok_or_else(|| malformed("it does not unpack to the size that it states"))
}
