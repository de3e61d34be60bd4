//! Which id slots each shard of missiles has.
//!
//! Each pool of each shard ends in a part-filled page, which in a small shard is 40 bytes a missile. So once
//! there are shards enough to share out, the further ones are larger.

use std::ops::Range;

use crate::model::MissileId;
use crate::store::SHARD;

pub(crate) const LARGE_SHARD: usize = 4 * SHARD;
const SMALL_SHARDS: usize = 48;
const SMALL_SLOTS: usize = SMALL_SHARDS * SHARD;

#[inline]
pub(crate) fn span_of(shard: usize) -> Range<usize> {
    let first = |shard: usize| match shard.checked_sub(SMALL_SHARDS) {
        Some(large) => SMALL_SLOTS + large * LARGE_SHARD,
        None => shard * SHARD,
    };
    first(shard)..first(shard + 1)
}

/// A missile's shard, and its slot there.
#[inline(always)]
pub(crate) fn locate(id: MissileId) -> (usize, usize) {
    locate_slot(id.0.slot())
}

#[inline(always)]
pub(crate) fn locate_slot(slot: usize) -> (usize, usize) {
    match slot.checked_sub(SMALL_SLOTS) {
        Some(beyond) => (SMALL_SHARDS + beyond / LARGE_SHARD, slot % LARGE_SHARD),
        None => (slot / SHARD, slot % SHARD),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spans_cover_each_slot_once() {
        let places = (0..SMALL_SHARDS + 3).flat_map(|shard| {
            (0..span_of(shard).len()).map(move |own| (span_of(shard).start + own, (shard, own)))
        });
        for (expected, (slot, place)) in places.enumerate() {
            assert_eq!((slot, locate_slot(slot)), (expected, place));
        }
    }
}
