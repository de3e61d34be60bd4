//! Random numbers for a scenario. No generator outlives the tick that it was seeded for.

use std::sync::LazyLock;

use glam::Vec2;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoroshiro128PlusPlus};

use crate::direction_at_turns;

const DIRECTION_COUNT: usize = 1024;

static DIRECTIONS: LazyLock<[Vec2; DIRECTION_COUNT]> = LazyLock::new(|| {
    std::array::from_fn(|index| direction_at_turns(index as f32 / DIRECTION_COUNT as f32))
});

/// The random numbers for one thing that a scenario does, such as a salvo.
pub(crate) struct Rng(Xoroshiro128PlusPlus);

impl Rng {
    /// `who` tells groups and launchers apart, and `occasion` the times that one of them acts.
    pub fn new(seed: u64, who: u64, occasion: u64) -> Self {
        let seed = mix(mix(mix(seed).wrapping_add(who)).wrapping_add(occasion));
        Self(Xoroshiro128PlusPlus::seed_from_u64(seed))
    }

    #[inline]
    pub fn draw(&mut self) -> RandomBits {
        RandomBits(self.0.next_u64())
    }
}

/// The `who` of [`Rng::new`] for a table, which stays the same as other groups and launchers come and go.
pub(crate) fn stream(kind: &str, name: &str) -> u64 {
    kind.bytes().chain(name.bytes()).fold(0, |sum, byte| mix(sum ^ u64::from(byte)))
}

/// SplitMix64's finaliser, which scrambles bits one to one.
pub(crate) fn mix(bits: u64) -> u64 {
    // The generator adds this before it scrambles.
    const INCREMENT: u64 = 0x9e37_79b9_7f4a_7c15;
    SplitMix64::seed_from_u64(bits.wrapping_sub(INCREMENT)).next_u64()
}

/// 64 random bits, to be split into several choices.
#[derive(Clone, Copy)]
pub(crate) struct RandomBits(u64);

impl RandomBits {
    pub fn bits(self) -> u64 {
        self.0
    }

    /// An index below `count`. The bits are read as a fraction and multiplied by the count: the
    /// whole part is the choice, and the rest is left for the next.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        let product = u128::from(self.0) * count as u128;
        self.0 = product as u64;
        (product >> 64) as usize
    }

    /// A number between 0 and 1, in even steps of which there are `2^bits`.
    #[inline]
    pub fn fraction(&mut self, bits: u32) -> f32 {
        (self.below(1 << bits) as u32 as f32 + 0.5) / (1_u32 << bits) as f32
    }

    /// A unit vector in the plane.
    #[inline]
    pub fn direction(&mut self) -> Vec2 {
        DIRECTIONS[self.below(DIRECTION_COUNT)]
    }
}
