//! Finding what missiles' moves touch.

use bytemuck::Zeroable;

use super::BroadPhase;
use crate::lanes::{BLOCK, Column, Lanes, Prefetch, V2, V3, each_at};
use crate::model::Team;
use crate::space::grid::{BATCH, Strokes};
use crate::space::{Approach, Targets};
use crate::store::{Record, record};

record! {
    /// A missile's true move in one tick.
    struct Move / Moves {
        from: V3,
        motion: V3,
        /// The share of the tick that it took.
        span: f32,
        radius: f32,
    }
}

impl Move {
    /// The share of it at which it first touches a sphere that goes between two rows in the tick.
    #[inline(always)]
    fn touch(&self, [before, after]: [[f32; 4]; 2]) -> Option<f32> {
        let centre = |[x, y, z, _]: [f32; 4]| V3::new(x, y, z);
        let drift = (centre(after) - centre(before)) * self.span;
        let approach = Approach::new(self.from - centre(before), self.motion - drift);
        let reach = after[3] + self.radius;
        if approach.miss(reach) <= 0.0 { Some(approach.entry(reach)) } else { None }
    }
}

/// What a move touched.
#[derive(Clone, Copy)]
pub(crate) enum Touched {
    /// The unit in a slot, at a share of the move.
    Unit(u32, f32),
    /// The ball round a solid or a platform.
    Geometry,
}

/// Some blocks of moves, which are searched for together.
#[derive(Zeroable)]
pub(crate) struct Batch {
    pub moves: [Moves; BATCH],
    strokes: [Strokes; BATCH],
    lowest: [Column; BATCH],
    highest: [Column; BATCH],
    /// The ranks that each hits, and the row in the target table of a unit that it passes over.
    words: [Column; BATCH],
    spared: [Column; BATCH],
    /// For each block, the lanes that count.
    lanes: [u8; BATCH],
    ranks: u32,
}

impl Batch {
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.lanes, self.ranks) = ([0; BATCH], 0);
    }

    /// Has some lanes of a block searched for, once its moves are set.
    #[inline(always)]
    pub fn enter<L: Lanes>(&mut self, block: usize, lanes: u8, [words, spared]: [&Column; 2]) {
        (self.lanes[block], self.words[block], self.spared[block]) = (lanes, *words, *spared);
        for word in words.0 {
            self.ranks |= word;
        }
        let moves = &self.moves[block];
        for at in each_at::<L>() {
            let (from, motion, radius) =
                (moves.from.get(at), moves.motion.get(at), moves.radius.get(at));
            self.strokes[block].set(
                at,
                V2::new(from.x, from.y),
                V2::new(motion.x, motion.y),
                radius,
            );
            self.lowest[block].set(at, from.z + motion.z.at_most(L::zero()) - radius);
            self.highest[block].set(at, from.z + motion.z.at_least(L::zero()) + radius);
        }
    }

    /// The lanes that hit a rank, and do not pass above or below it.
    #[inline(always)]
    fn wanting<L: Lanes>(&self, rank: usize, [bottom, top]: [f32; 2]) -> [u8; BATCH] {
        let mut wanted = [0; BATCH];
        for block in (0..BATCH).filter(|&block| self.lanes[block] != 0) {
            for at in each_at::<L>() {
                let is_level = self.lowest[block].get(at).is_le(L::splat(top))
                    & self.highest[block].get(at).is_ge(L::splat(bottom));
                wanted[block] |= self.lanes[block]
                    & at.bits(at.flagged(&self.words[block], 1 << rank) & is_level);
            }
        }
        wanted
    }
}

impl BroadPhase {
    /// Visits what a batch's moves touch, each with its place in the batch, in no order and maybe more
    /// than once. `near` is only room to work in.
    #[inline(always)]
    pub fn touched<L: Lanes>(
        &self,
        batch: &Batch,
        targets: &Targets,
        near: &mut Vec<(usize, u32)>,
        ahead: &mut Prefetch,
        mut visit: impl FnMut(usize, Touched),
    ) {
        let mut ranks = batch.ranks & self.ranks.filled;
        while ranks != 0 {
            let index = ranks.trailing_zeros() as usize;
            ranks &= ranks - 1;
            let (rank, geometry) = (&self.ranks.ranks[index], index.checked_sub(Team::COUNT));
            let [before, after] =
                geometry.map_or(targets.moves(), |kind| [&self.balls[kind][..]; 2]);
            near.clear();
            rank.grid.along::<L>(
                &batch.strokes,
                batch.wanting::<L>(index, rank.heights),
                ahead,
                #[inline(always)]
                |place, id| {
                    near.push((place, id));
                    Prefetch::entry(before, id as usize).next::<1>();
                    Prefetch::entry(after, id as usize).next::<1>();
                },
            );
            for &(place, id) in &*near {
                let (block, lane, row) = (place / BLOCK, place % BLOCK, id as usize);
                let share = Move::read(&batch.moves[block], lane).touch([before[row], after[row]]);
                match (share, geometry) {
                    (None, _) => {}
                    (Some(_), Some(_)) => visit(place, Touched::Geometry),
                    (Some(_), None) if Targets::row_of(row) == batch.spared[block].0[lane] => {}
                    (Some(share), None) => visit(place, Touched::Unit(id, share)),
                }
            }
        }
    }
}
