//! A grid for each of several kinds of circle, so that a search never wades through the other kinds.

use crate::lanes::{Backend, V2};
use crate::space::{Circle, Grid, Intake, SortScratch};
use crate::store::{SHARD, Workers, set_bits};

/// With cells this much wider than a unit, most missiles' moves are within two rows.
const MARGIN: f32 = 1.25;

#[derive(Debug)]
pub(super) struct Rank {
    pub grid: Grid,
    /// The heights that nothing in it reaches below and above.
    pub heights: [f32; 2],
    circles: Vec<Circle>,
    intakes: Vec<Intake>,
    scratch: SortScratch,
}

impl Default for Rank {
    fn default() -> Self {
        Self {
            grid: Grid::with_margin(MARGIN),
            heights: [0.0; 2],
            circles: Vec::new(),
            intakes: Vec::new(),
            scratch: SortScratch::default(),
        }
    }
}

/// A set of ranks is a bit for each, by index.
#[derive(Debug, Default)]
pub(crate) struct TeamGrids {
    pub(super) ranks: [Rank; u32::BITS as usize],
    /// Those that hold anything.
    pub(super) filled: u32,
}

impl TeamGrids {
    /// Empties some ranks.
    pub fn dismiss(&mut self, ranks: u32) {
        self.filled &= !ranks;
    }

    /// Sorts some ranks anew, side by side. `fill` lists one's circles, and gives their heights.
    pub fn sort(
        &mut self,
        ranks: u32,
        useful_threads: usize,
        backend: Backend,
        workers: &Workers,
        fill: impl Fn(usize, &mut Vec<Circle>) -> [f32; 2] + Sync,
    ) {
        if ranks == 0 {
            return;
        }
        let chosen = self.ranks.iter_mut().enumerate().filter(|(index, _)| ranks >> index & 1 == 1);
        let useful_threads = useful_threads.min(ranks.count_ones() as usize);
        workers.for_each(useful_threads, chosen, |(), (index, rank)| {
            let Rank { grid, heights, circles, intakes, scratch } = rank;
            circles.clear();
            *heights = fill(index, circles);
            intakes.resize_with(intakes.len().max(circles.len().div_ceil(SHARD)), Intake::default);
            let intakes = &mut intakes[..circles.len().div_ceil(SHARD)];
            for (intake, circles) in intakes.iter_mut().zip(circles.chunks(SHARD)) {
                let copy = |room: &mut [Circle]| room[..circles.len()].copy_from_slice(circles);
                intake.refill(grid, scratch, circles.len(), copy);
            }
            grid.build(intakes, backend, &Workers::new(1));
        });
        self.dismiss(ranks);
        for index in set_bits(&[ranks.into()]) {
            self.filled |= u32::from(self.ranks[index].grid.len() > 0) << index;
        }
    }

    /// Visits each circle of some ranks that reaches to within `range` of a point, in no order.
    #[inline]
    pub fn within(&self, ranks: u32, centre: V2, range: f32, mut visit: impl FnMut(Circle)) {
        for index in set_bits(&[(ranks & self.filled).into()]) {
            self.ranks[index].grid.outward(centre, range, |circle, _| visit(circle));
        }
    }

    /// The id of the nearest within `range`, the lowest on a tie, and its distance.
    ///
    /// `distance` must be no less than that from the point to the circle's edge, nor than 0. It is
    /// asked before `is_wanted`, which few circles then need.
    #[inline]
    pub fn nearest(
        &self,
        ranks: u32,
        (centre, mut range): (V2, f32),
        distance: impl Fn(Circle) -> f32,
        is_wanted: impl Fn(u32) -> bool,
    ) -> Option<(u32, f32)> {
        let mut nearest = None;
        for index in set_bits(&[(ranks & self.filled).into()]) {
            (range, _) = self.ranks[index].grid.outward(centre, range, |circle, range| {
                let distance = distance(circle);
                let wins_a_tie = distance == *range && nearest.is_none_or(|id| circle.id < id);
                if (distance < *range || wins_a_tie) && is_wanted(circle.id) {
                    (nearest, *range) = (Some(circle.id), distance);
                }
            });
        }
        nearest.map(|id| (id, range))
    }
}
