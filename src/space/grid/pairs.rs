//! Finding what each of a grid's own circles overlaps.
//!
//! Eight circles that are next to each other in the grid lie along a row. So all that they can
//! overlap in their level is in three short runs, each of whose circles is tested against all eight.

use std::ops::{ControlFlow, Range};

use bytemuck::cast;
use wide::{i8x16, u64x2};

use super::layout::Level;
use super::{Circle, Grid};
use crate::lanes::{BLOCK, Column, Lanes, Prefetch, each_at};
use crate::store::lanes_of;

/// The most circles that a block is tested against so.
const CANDIDATES: usize = 128;
/// How many are tested at a stroke. Most runs are no longer, so most take no branch.
pub(super) const STROKE: usize = 12;

/// How many circles ahead memory is asked for.
const AHEAD: usize = 48;

/// Hears of the overlaps of one circle after another.
pub(crate) trait Overlaps {
    /// Whether a circle wants to hear of its overlaps.
    fn seeks(&self, id: u32) -> bool;
    /// All calls for one circle come together. `Break` skips the rest of them.
    fn found(&mut self, own: Circle, other: Circle) -> ControlFlow<()>;
}

/// The circles around a block: three runs, end to end.
struct Candidates {
    /// For each, a bit for each circle of the block that it overlaps.
    hits: [u8; CANDIDATES + 16],
    /// Where the second and the third run start here, and where the third ends.
    ends: [usize; 3],
    /// What to add to a place in each run to get its index in the grid.
    shifts: [usize; 3],
}

impl Candidates {
    /// A bit for each of the block that has any hit.
    #[inline(always)]
    fn any(&self) -> u8 {
        let words = self.hits[..self.span()].as_chunks().0.iter();
        let word = words.fold(0, |any, &word| any | u64::from_le_bytes(word));
        let word = word | word >> 32;
        (word | word >> 8 | word >> 16 | word >> 24) as u8
    }

    /// The indices in the grid of the hits of one of the block.
    #[inline(always)]
    fn of(&self, lane: usize) -> impl Iterator<Item = usize> {
        let mut places = 0;
        for &sixteen in self.hits[..self.span()].as_chunks::<16>().0.iter().rev() {
            let tops: i8x16 = cast(cast::<_, u64x2>(sixteen) << (7 - lane as u32));
            places = places << 16 | u128::from(tops.to_bitmask());
        }
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let place = (places != 0).then(|| places.trailing_zeros() as usize)?;
                places &= places - 1;
                let run = usize::from(place >= self.ends[0]) + usize::from(place >= self.ends[1]);
                Some(place.wrapping_add(self.shifts[run]))
            },
        )
    }

    /// Enough of `hits` to hold them all. Having only two sizes keeps the loops predictable.
    #[inline(always)]
    fn span(&self) -> usize {
        if self.ends[2] <= 48 { 48 } else { CANDIDATES }
    }
}

impl Grid {
    /// For each of a run of this grid's circles, finds the others that it overlaps, here and in
    /// `apart`. Going in the grid's order keeps all of them in cache.
    #[inline(always)]
    pub fn overlaps_of<L: Lanes>(&self, run: Range<usize>, apart: &Self, out: &mut impl Overlaps) {
        let is_only_level = self.layout.levels.len() == 1 && apart.len == 0;
        let mut near = Candidates { hits: [0; _], ends: [0; 3], shifts: [0; 3] };
        let columns = self.columns();
        for level in &self.layout.levels {
            let own = self.circles_of(level);
            let (start, end) = (run.start.max(own.start), run.end.min(own.end));
            for first in (start..end).step_by(BLOCK) {
                let len = (end - first).min(BLOCK);
                let sifted = self.sift::<L>(level, first, len, &mut near).map(|()| level);
                let is_done = sifted.is_some() && is_only_level;
                let lanes = if is_done { near.any() } else { u8::MAX };
                'seekers: for lane in lanes_of(lanes & !(u32::MAX << len) as u8) {
                    let own = columns.circle(first + lane);
                    if !out.seeks(own.id) {
                        continue;
                    }
                    if sifted.is_some() {
                        for other in near.of(lane) {
                            if out.found(own, columns.circle(other)).is_break() {
                                continue 'seekers;
                            }
                        }
                    }
                    if !is_done {
                        _ = self.search_others::<L>(own, sifted, apart, out);
                    }
                }
            }
        }
    }

    /// Finds a block's hits in its own level. Gives `None` if the runs are too long, wrap round the
    /// table or run into each other.
    #[inline(always)]
    fn sift<L: Lanes>(
        &self,
        level: &Level,
        first: usize,
        len: usize,
        near: &mut Candidates,
    ) -> Option<()> {
        let columns = self.columns();
        let last = first + len - 1;
        let west = level.bucket_at(columns.xs[first], columns.ys[first]);
        let width = level.bucket_at(columns.xs[last], columns.ys[last]) - west + 3;
        if width > level.stride.min(level.mask / 5) {
            return None;
        }
        let starts = &self.starts[level.first as usize..][..level.buckets as usize + 1];
        let run = |offset: u32| {
            let bucket = (west.wrapping_add(offset) & level.mask).checked_sub(1)? as usize;
            let (end, start) = (*starts.get(bucket + width as usize)?, starts[bucket]);
            Some((start as usize, (end - start) as usize))
        };
        let runs = [run(level.stride.wrapping_neg())?, run(0)?, run(level.stride)?];
        if runs[0].1 + runs[1].1 + runs[2].1 > CANDIDATES {
            return None;
        }

        let (xs, ys) = (Column::of(columns.xs, first), Column::of(columns.ys, first));
        let (radii, mut place) = (Column::of(columns.radii, first), 0);
        near.hits = [0; _];
        for (index, (start, count)) in runs.into_iter().enumerate() {
            let mut done = 0;
            // The ids are read too seldom for the CPU to see that they are read in order.
            Prefetch::entry(columns.ids, start + AHEAD).next::<1>();
            // What a stroke finds past the end of its run is written over.
            loop {
                let stroke = start + done..start + done + STROKE;
                let (other_xs, other_ys) =
                    (&columns.xs[stroke.clone()], &columns.ys[stroke.clone()]);
                let (other_radii, hits) =
                    (&columns.radii[stroke], &mut near.hits[place + done..][..STROKE]);
                for other in 0..STROKE {
                    let (x, y, radius, mut lanes) =
                        (other_xs[other], other_ys[other], other_radii[other], 0);
                    for at in each_at::<L>() {
                        let (east, north, reach) =
                            (xs.get(at) - x, ys.get(at) - y, radii.get(at) + radius);
                        lanes |= at.bits((east * east + north * north).is_le(reach * reach));
                    }
                    hits[other] = lanes;
                }
                done += STROKE;
                if done >= count {
                    break;
                }
            }
            near.shifts[index] = start.wrapping_sub(place);
            place += count;
            near.ends[index] = place;
        }
        near.hits[place..][..STROKE].fill(0);
        // In the middle run, each of the block has met itself.
        let itself = near.hits[first.wrapping_sub(near.shifts[1])..].first_chunk_mut()?;
        let diagonal = 0x8040_2010_0804_0201_u64;
        *itself = (u64::from_le_bytes(*itself) & !diagonal).to_le_bytes();
        Some(())
    }

    /// Searches every level but the one that is `done`.
    #[inline(always)]
    fn search_others<L: Lanes>(
        &self,
        own: Circle,
        done: Option<&Level>,
        apart: &Self,
        out: &mut impl Overlaps,
    ) -> ControlFlow<()> {
        for grid in [self, apart] {
            for level in grid.layout.levels.iter().rev() {
                if !done.is_some_and(|done| std::ptr::eq(level, done)) {
                    grid.search_level::<L>(
                        level,
                        own,
                        #[inline(always)]
                        |other| {
                            if other.id == own.id {
                                ControlFlow::Continue(())
                            } else {
                                out.found(own, other)
                            }
                        },
                    )?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
