//! The missiles' part of the state hash.
//!
//! A missile's hot and cold records each name its slot, so they can be hashed apart and in the order in
//! which they lie, and all be added up.

use super::Missiles;
use super::shard::{SLOTS, Shard};
use super::state::Origin;
use crate::lanes::{BLOCK, Column};
use crate::store::{Digest, Workers};

impl Missiles {
    pub fn hash(&self, workers: &Workers) -> u64 {
        let mut digest = Digest::new(b"launches");
        digest.add(self.launches);
        digest.add_serialised(&self.unreported);
        let shards = self.shards.iter().enumerate();
        let sum = workers.sum(self.len / SLOTS, shards, |(index, shard)| shard.hash(index));
        digest.finish().wrapping_add(sum)
    }
}

impl Shard {
    fn hash(&self, index: usize) -> u64 {
        let mut salt = Digest::new(b"missiles");
        salt.add(index as u64);
        let mut lists = salt;
        self.slots.digest(&mut lists);
        self.pierced
            .iter()
            .for_each(|&(slot, unit)| lists.add_words(&[slot.into(), unit.to_bits()]));

        let mut sum = self.live().fold(lists.finish(), |sum, (slot, booking)| {
            let (origin, mut digest) = (booking.unwrap_or_else(|| &self.origins[slot]), salt);
            origin.digest(&mut digest);
            if origin.has(Origin::HAS_PAYLOAD) {
                self.payloads[slot].digest(&mut digest);
            }
            sum.wrapping_add(digest.finish())
        });
        self.pools.for_each_block(|block, len| {
            let digests = digest_lanes(salt, block);
            sum = digests[..len].iter().fold(sum, |sum, digest| sum.wrapping_add(digest.finish()));
        });
        sum
    }
}

/// Eight chains of multiplications overlap where one would wait for itself.
#[inline]
fn digest_lanes(salt: Digest, block: &[Column]) -> [Digest; BLOCK] {
    let (mut digests, (pairs, rest)) = ([salt; BLOCK], block.as_chunks::<2>());
    let mut add = |[low, high]: [&Column; 2]| {
        for (lane, digest) in digests.iter_mut().enumerate() {
            digest.add(u64::from(high.0[lane]) << 32 | u64::from(low.0[lane]));
        }
    };
    pairs.iter().for_each(|pair| add(pair.each_ref()));
    rest.iter().for_each(|last| add([last; 2]));
    digests
}

impl crate::store::Hashed for Missiles {
    fn digest(&self, digest: &mut crate::store::Digest, workers: &Workers) {
        digest.add(self.hash(workers));
    }
}
