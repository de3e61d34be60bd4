//! Which entities are recorded: those whose ids hash below a limit, which only ever falls.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Four to each halving of the share, down to one entity in the most that a world can hold.
pub const STRATA: usize = 4 * 24;

/// The stratum of an id. Stratum 0 has the highest hashes, and is the first to be dropped.
pub fn stratum(id: u64) -> usize {
    let hash = SplitMix64::seed_from_u64(id).next_u64() | 1;
    let halvings = hash.leading_zeros();
    let quarter = (hash << halvings >> 61) as usize - 4;
    (4 * halvings as usize + 3 - quarter).min(STRATA - 1)
}

/// The share of all ids that is left when so many strata are dropped.
pub fn share(dropped: usize) -> f64 {
    let eighths = if dropped == STRATA { 0 } else { 8 - dropped % 4 };
    eighths as f64 / f64::from(8_u32 << (dropped / 4))
}
