//! The units' part of the state hash.

use super::Units;
use super::rows::{Groups, Motion};
use crate::space::Targets;
use crate::store::{Digest, SHARD, Workers};

impl Units {
    pub fn hash(&self, workers: &Workers) -> u64 {
        let mut digest = Digest::new(b"untslots");
        self.table.slots.digest(&mut digest);
        let shards = 0..self.table.groups.len();
        let sum = workers.sum(self.len() / SHARD, shards, |shard| self.hash_shard(shard));
        digest.finish().wrapping_add(sum)
    }

    fn hash_shard(&self, shard: usize) -> u64 {
        let (table, mut digest) = (&self.table, Digest::new(b"groups  "));
        #[rustfmt::skip]
        let Groups {
            spheres, bodies, pawns, colliders, awake, riders, placed, carried, lagging: _, skaters, struck,
        } = &table.groups[shard];
        digest.add(shard as u64);
        for group in
            [spheres, bodies, pawns, colliders, awake, riders, placed, carried, skaters, struck]
        {
            group.digest(&mut digest);
        }
        let slots = shard * SHARD..table.places.len().min((shard + 1) * SHARD);
        slots.fold(digest.finish(), |sum, slot| sum.wrapping_add(self.hash_slot(slot)))
    }

    /// Missiles still see where a removed unit was.
    #[inline]
    fn hash_slot(&self, slot: usize) -> u64 {
        let (table, mut digest) = (&self.table, Digest::new(b"units   "));
        digest.add(slot as u64);
        digest.add_words(&table.places[slot]);
        digest.add_words(&table.targets.after(Targets::row_of(slot)).0.row(0.0));
        if table.slots.is_live(slot) {
            digest.add_words(&Motion { profile: 0, ..table.motions[slot] });
            digest.add_words(&self.intents[slot]);
            digest.add_words(&[table.profile(slot).digest, table.tags[slot]]);
            digest.add_words(&[table.teams[slot].index() as u32, table.healths[slot].to_bits()]);
            if let Some(platform) = table.platform(slot) {
                digest.add(platform.to_bits());
                digest.add_words(&[table.rides[slot].local.x, table.rides[slot].local.y]);
            }
        }
        digest.finish()
    }
}

impl crate::store::Hashed for Units {
    fn digest(&self, digest: &mut crate::store::Digest, workers: &Workers) {
        digest.add(self.hash(workers));
        digest.add(self.table.targets.hash_extras());
    }
}
