//! Bytes that are deflated, and that say how many they were.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

use crate::model::{Result, SaveFault, malformed};

/// The fastest, since a game saves and records between its ticks.
const LEVEL: u8 = 1;
/// Any file can unpack to this many bytes. Replays of format 1 deflate their parts twice, and need it.
const ALWAYS_ALLOWED: u64 = 16 << 20;
/// The most that DEFLATE can pack: 258 bytes in two bits.
const GREATEST_GROWTH: u64 = 1032;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Packed {
    pub size: u64,
    #[serde(with = "serde_bytes")]
    pub(super) deflated: Vec<u8>,
}

impl Packed {
    pub fn new(bytes: &[u8]) -> Self {
        Self { size: bytes.len() as u64, deflated: deflate(bytes) }
    }

    pub fn unpack(&self) -> Result<Vec<u8>> {
        inflate(&self.deflated, self.size)
    }
}

pub(super) fn deflate(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec(bytes, LEVEL)
}

/// DEFLATE's blocks, with the bytes as they are.
pub(super) fn store(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec(bytes, 0)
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
