//! Moving entities between blocks, by packing and spreading their columns.

use super::traits::{BLOCK, Column};

/// The lanes whose bits are set.
#[inline(always)]
pub(crate) fn lanes_of(bits: u16) -> impl Iterator<Item = usize> {
    let mut bits = u32::from(bits);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % BLOCK);
            bits &= bits.wrapping_sub(1);
            lane
        },
    )
}

/// A bit for each of a block's first lanes.
#[inline(always)]
pub(crate) fn first_lanes(count: usize) -> u16 {
    !(u32::MAX << count.min(BLOCK)) as u16
}

/// The lowest `count` of some lanes.
#[inline(always)]
pub(crate) fn lowest_lanes(mut lanes: u16, count: usize) -> u16 {
    while lanes.count_ones() as usize > count {
        lanes ^= 1 << lanes.ilog2();
    }
    lanes
}

/// [`Lanes::move_lanes`](super::Lanes::move_lanes), for a back end that cannot permute.
#[inline(always)]
pub(super) fn copy_lanes<const N: usize>(
    parts: [&[Column]; N],
    mut from: u16,
    block: &mut [Column],
    mut to: u16,
) {
    if to == u16::MAX {
        let first = from.trailing_zeros() as usize % BLOCK;
        for_each_column(
            parts,
            block,
            #[inline(always)]
            |source, target| target.0 = [source.0[first]; BLOCK],
        );
        (from, to) = (from & (from - 1), to - 1);
    }
    for (from, to) in lanes_of(from).zip(lanes_of(to)) {
        for_each_column(
            parts,
            block,
            #[inline(always)]
            |source, target| target.0[to] = source.0[from],
        );
    }
}

/// It may `copy` a column twice.
#[inline(always)]
pub(super) fn for_each_column<const N: usize>(
    parts: [&[Column]; N],
    mut block: &mut [Column],
    copy: impl Fn(&Column, &mut Column),
) {
    // The compiler unrolls runs of a fixed length, but not the whole loop. The last overlaps the one before.
    const RUN: usize = 8;
    for part in parts {
        let own;
        (own, block) = block.split_at_mut(part.len());
        let Some((last, last_target)) = part.last_chunk::<RUN>().zip(own.last_chunk_mut::<RUN>())
        else {
            for (source, target) in part.iter().zip(own) {
                copy(source, target);
            }
            continue;
        };
        for column in 0..RUN {
            copy(&last[column], &mut last_target[column]);
        }
        for (run, target) in
            part[..part.len() - 1].as_chunks::<RUN>().0.iter().zip(own.as_chunks_mut::<RUN>().0)
        {
            for column in 0..RUN {
                copy(&run[column], &mut target[column]);
            }
        }
    }
}
