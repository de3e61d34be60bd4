//! Finding what each of a grid's own circles overlaps.
//!
//! Eight circles that are next to each other in the grid lie along a row. So all that they can
//! overlap in their level is in three short runs, each of whose circles is tested against all eight.

use std::ops::{ControlFlow, Range};

use bytemuck::cast;
use wide::{i8x16, u64x2};

use super::circle::{Circle, GROUP, load, touch};
use super::layout::Level;
use super::search::Grid;
use crate::lanes::{Lanes, Mask, Prefetch, first_lanes, lanes_of};

/// The most circles that a group is tested against so, and a number that is seldom passed.
const CANDIDATES: usize = 128;
const USUAL: usize = 48;
/// How many are tested with no branch. Most runs are no longer.
pub(super) const UNROLLED: usize = 12;

/// How many circles ahead to prefetch.
const AHEAD: usize = 64;
/// How many groups are sifted before any is looked at. Reading bytes back as words at once would stall.
const GROUPS: usize = 8;

/// Receives the overlaps of one circle after another.
pub(crate) trait Overlaps {
    /// Whether a circle is to be searched around.
    fn seeks(&self, id: u32) -> bool;
    /// All calls for one circle come together. `Break` skips the rest of them.
    fn found(&mut self, own: Circle, other: Circle) -> ControlFlow<()>;

    #[inline(always)]
    fn found_unless_itself(&mut self, own: Circle, other: Circle) -> ControlFlow<()> {
        if other.id == own.id { ControlFlow::Continue(()) } else { self.found(own, other) }
    }
}

/// The circles around a group: three runs, end to end.
#[derive(Clone, Copy)]
struct Candidates {
    /// For each, a bit for each circle of the group that it overlaps.
    hits: [u8; CANDIDATES + USUAL],
    /// Where the second and the third run start here, and where the third ends.
    ends: [usize; 3],
    /// What to add to a place in each run to get its index in the grid.
    shifts: [usize; 3],
    /// Whether the rest means anything.
    is_sifted: bool,
}

impl Candidates {
    const NONE: Self = Self { hits: [0; _], ends: [0; 3], shifts: [0; 3], is_sifted: false };

    /// In the middle run, each circle of the group at `first` has met itself.
    #[inline(always)]
    fn strike_out_selves(&mut self, first: usize) {
        if let Some(selves) = self.hits[first.wrapping_sub(self.shifts[1])..].first_chunk_mut() {
            *selves = (u64::from_le_bytes(*selves) & !0x8040_2010_0804_0201).to_le_bytes();
        }
    }

    /// A bit for each of the group that has any hit.
    #[inline(always)]
    fn any(&self) -> u8 {
        let words = self.hits[..self.span()].as_chunks().0.iter();
        let word = words.fold(0, |any, &word| any | u64::from_le_bytes(word));
        let word = word | word >> 32;
        (word | word >> 8 | word >> 16 | word >> 24) as u8
    }

    /// The indices in the grid of the hits of one of the group.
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
        if self.ends[2] <= USUAL { USUAL } else { CANDIDATES }
    }
}

impl Grid {
    /// For each of a run of this grid's circles, finds the others that it overlaps, here and in
    /// `apart`. Going in the grid's order keeps all of them in cache. Gives how many circles were tested
    /// outside the three short runs, which is the only work that is not bounded for each circle.
    #[inline(always)]
    pub fn overlaps_of<L: Lanes>(
        &self,
        run: Range<usize>,
        apart: &Self,
        out: &mut impl Overlaps,
    ) -> usize {
        let mut tested = 0;
        if self.is_list() {
            for index in run.start..run.end.min(self.len) {
                let own = self.circles[index];
                let is_alone = apart.len == 0 && self.touched_in_list::<L>(own) == 1 << index;
                if !is_alone && out.seeks(own.id) {
                    _ = self.search_others::<L>(own, None, apart, &mut tested, out);
                }
            }
            return tested;
        }
        let mut groups = [Candidates::NONE; GROUPS];
        for level in &self.layout.levels {
            let own = self.circles_of(level);
            let (start, end) = (run.start.max(own.start), run.end.min(own.end));
            for start in (start..end).step_by(GROUPS * GROUP) {
                let spans = (start..end).step_by(GROUP).map(|first| first..end.min(first + GROUP));
                for (span, near) in spans.clone().zip(&mut groups) {
                    near.is_sifted = self.sift::<L>(level, span, near).is_some();
                }
                for (span, near) in spans.clone().zip(&mut groups) {
                    if near.is_sifted {
                        near.strike_out_selves(span.start);
                    }
                }
                for (span, near) in spans.zip(&groups) {
                    self.report::<L>(level, span, near, apart, &mut tested, out);
                }
            }
        }
        tested
    }

    #[inline(always)]
    fn report<L: Lanes>(
        &self,
        level: &Level,
        span: Range<usize>,
        near: &Candidates,
        apart: &Self,
        tested: &mut usize,
        out: &mut impl Overlaps,
    ) {
        let is_done = near.is_sifted && self.layout.levels.len() == 1 && apart.len == 0;
        let lanes = if is_done { near.any() } else { u8::MAX };
        'seekers: for lane in lanes_of(u16::from(lanes) & first_lanes(span.len())) {
            let own = self.circles[span.start + lane];
            if !out.seeks(own.id) {
                continue;
            }
            if near.is_sifted {
                for other in near.of(lane) {
                    if out.found(own, self.circles[other]).is_break() {
                        continue 'seekers;
                    }
                }
            }
            if !is_done {
                _ = self.search_others::<L>(
                    own,
                    near.is_sifted.then_some(level),
                    apart,
                    tested,
                    out,
                );
            }
        }
    }

    /// Finds a group's hits in its own level. Gives `None` if the runs are too long, wrap round the
    /// table or run into each other.
    #[inline(always)]
    fn sift<L: Lanes>(
        &self,
        level: &Level,
        span: Range<usize>,
        near: &mut Candidates,
    ) -> Option<()> {
        let group = self.group(span.start);
        let (first, last) = (group[0], group[(span.len() - 1) % GROUP]);
        let west = level.bucket_at(first.x, first.y);
        let width = level.bucket_at(last.x, last.y) - west + 3;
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

        Prefetch::entry(&self.circles, runs[2].0 + AHEAD).next::<2>();
        let mut place = 0;
        for (index, (start, count)) in runs.into_iter().enumerate() {
            // Hits past the end of a run are overwritten.
            self.test_run::<L, UNROLLED>(group, start, &mut near.hits[place..]);
            let mut done = UNROLLED;
            while done < count {
                self.test_run::<L, 4>(group, start + done, &mut near.hits[place + done..]);
                done += 4;
            }
            near.shifts[index] = start.wrapping_sub(place);
            place += count;
            near.ends[index] = place;
        }
        near.hits[place..][..USUAL].fill(0);
        if place > USUAL {
            near.hits[place..].fill(0);
        }
        Some(())
    }

    /// Tests a group against each of the `N` circles from `first` on.
    #[inline(always)]
    fn test_run<L: Lanes, const N: usize>(
        &self,
        group: &[Circle; GROUP],
        first: usize,
        hits: &mut [u8],
    ) {
        let (others, hits) = (&self.circles[first..first + N], &mut hits[..N]);
        for lane in (0..GROUP).step_by(L::Narrow::WIDTH) {
            let own = load::<L::Narrow>(group, lane);
            for (other, hit) in others.iter().zip(&mut *hits) {
                *hit = (touch(own, other).bits() as u8) << lane | if lane == 0 { 0 } else { *hit };
            }
        }
    }

    /// Searches every level but the one that is `done`.
    #[inline(always)]
    fn search_others<L: Lanes>(
        &self,
        own: Circle,
        done: Option<&Level>,
        apart: &Self,
        tested: &mut usize,
        out: &mut impl Overlaps,
    ) -> ControlFlow<()> {
        for grid in [self, apart] {
            if grid.is_list() {
                grid.search_list::<L>(
                    own,
                    #[inline(always)]
                    |other| out.found_unless_itself(own, other),
                )?;
            }
            for level in grid.layout.levels.iter().rev() {
                if !done.is_some_and(|done| std::ptr::eq(level, done)) {
                    grid.search_level::<L>(
                        level,
                        own,
                        tested,
                        #[inline(always)]
                        |other| out.found_unless_itself(own, other),
                    )?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
