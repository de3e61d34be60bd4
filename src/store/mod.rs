//! How entities are kept and worked on: paged pools, id slots, random draws, hashes and threads.

mod bits;
mod buckets;
mod codec;
mod decoder;
mod digest;
mod joined;
mod moment;
mod page;
mod per_thread;
mod pools;
mod projection;
mod random;
mod record;
mod slot_set;
mod slots;
mod state;
mod stopwatch;
mod thread_pool;
mod workers;

pub(crate) use bits::{ones, set_bits};
pub(crate) use buckets::{Buckets, Runs, counts_to_starts};
pub(crate) use codec::{Untyped, decode, decode_items, encode, split_value};
pub(crate) use digest::{Digest, mix};
pub(crate) use joined::Joined;
pub(crate) use moment::{Moment, periods_in, ticks_in};
pub(crate) use page::{LaneSet, PAGE_BLOCKS, Page, PageId, PoolIndex};
pub(crate) use per_thread::PerThread;
pub(crate) use pools::{PageRun, Pools};
pub(crate) use random::KeyedRng;
pub(crate) use record::{Record, columns_of, record, split, view, view_mut};
pub(crate) use slot_set::{BitSet, Bits, SHARD, SlotList, SlotSet, Union};
pub(crate) use slots::{Elastic, SavedSlots, Slots};
pub(crate) use state::{Definition, Hashed, state};
pub(crate) use stopwatch::Stopwatch;
pub(crate) use workers::Workers;

/// Makes room for `len` entries. A list that is no longer tiny gets its `likely` size at once:
/// capacity that is never touched takes no memory, but the blocks that doubling leaves behind do.
#[inline]
pub(crate) fn reserve_at_once<T>(list: &mut Vec<T>, len: usize, likely: usize) {
    let wanted = if len > likely / 32 { len.max(likely) } else { len };
    list.reserve(wanted.saturating_sub(list.len()));
}

/// Lengthens a list by slot to hold `len`. Doubling would leave up to half of a world's memory unused.
#[inline]
pub(crate) fn lengthen<T>(list: &mut Vec<T>, len: usize, filler: impl FnMut() -> T) {
    if len > list.capacity() {
        list.reserve_exact(len + (len / 16).max(16) - list.len());
    }
    list.resize_with(len.max(list.len()), filler);
}

/// Cuts a list by slot down to `len`, and gives its memory back if that leaves most of it unused.
pub(crate) fn shorten<T>(list: &mut Vec<T>, len: usize) {
    list.truncate(len);
    if list.capacity() > 4 * len + 64 {
        list.shrink_to(2 * len);
    }
}
