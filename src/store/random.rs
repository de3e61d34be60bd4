//! Random draws that are a pure function of who asks and why.
//!
//! No generator is stored or shared, so no draw depends on the order of any other.

use rand_xoshiro::Xoroshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::mix;

/// The source of one entity's variance.
#[derive(Clone, Copy)]
pub(crate) struct KeyedRng {
    seed: u64,
    key: u64,
}

impl KeyedRng {
    #[inline]
    pub fn new(seed: u64, key: u64) -> Self {
        Self { seed, key }
    }

    /// A number from 0 up to 1. The same purpose and counter always give the same one.
    #[inline]
    pub fn unit(self, purpose: impl Into<u32>, counter: u32) -> f32 {
        let reason = u64::from(purpose.into()) << 32 | u64::from(counter);
        let seed = mix(mix(self.seed).wrapping_add(self.key)) ^ reason;
        let bits = Xoroshiro128PlusPlus::seed_from_u64(mix(seed)).next_u64();
        (bits >> 40) as f32 / (1 << 24) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_are_even_and_independent_of_each_other() {
        type Draw = fn(u64) -> f32;
        let first: Draw = |key| KeyedRng::new(1, key).unit(0_u32, 0);
        let others: [Draw; 4] = [
            |key| KeyedRng::new(2, key).unit(0_u32, 0),
            |key| KeyedRng::new(1, key + 1).unit(0_u32, 0),
            |key| KeyedRng::new(1, key).unit(1_u32, 0),
            |key| KeyedRng::new(1, key).unit(0_u32, 1),
        ];
        for other in others {
            let mut counts = [[0; 4]; 4];
            for key in 0..16_000 {
                counts[(first(key) * 4.0) as usize][(other(key) * 4.0) as usize] += 1;
            }
            assert!(counts.as_flattened().iter().all(|n| (880..1120).contains(n)), "{counts:?}");
        }
    }
}
