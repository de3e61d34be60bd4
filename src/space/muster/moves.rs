//! Finding what missiles' moves touch.

use bytemuck::Zeroable;

use super::Muster;
use crate::lanes::{Column, Lanes, V2, V3, each_at};
use crate::model::Team;
use crate::space::grid::Strokes;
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
    Scenery,
}

impl Muster {
    /// Visits what some lanes' moves touch in the ranks that their words name, in no order and maybe
    /// more than once. Each passes over the unit in its row of the target table.
    #[inline(always)]
    pub fn touched<L: Lanes>(
        &self,
        (moves, lanes): (&Moves, u8),
        [words, spared]: [&Column; 2],
        targets: &Targets,
        mut visit: impl FnMut(usize, Touched),
    ) {
        let mut ranks = 0;
        for word in words.0 {
            ranks |= word & self.ranks.filled;
        }
        if ranks == 0 {
            return;
        }
        let (mut strokes, mut lowest) = (Strokes::zeroed(), Column::default());
        for at in each_at::<L>() {
            let (from, motion, radius) =
                (moves.from.get(at), moves.motion.get(at), moves.radius.get(at));
            strokes.set(at, V2::new(from.x, from.y), V2::new(motion.x, motion.y), radius);
            lowest.set(at, from.z + motion.z.at_most(L::zero()) - radius);
        }
        while ranks != 0 {
            let index = ranks.trailing_zeros() as usize;
            ranks &= ranks - 1;
            let (rank, mut wanted) = (&self.ranks.ranks[index], 0);
            for at in each_at::<L>() {
                wanted |= at
                    .bits(at.flagged(words, 1 << index) & lowest.get(at).is_le(L::splat(rank.top)));
            }
            if wanted & lanes == 0 {
                continue;
            }
            rank.grid.along::<L>(
                &strokes,
                wanted & lanes,
                #[inline(always)]
                |lane, id| {
                    if let Some(touched) =
                        self.test((moves, lane), (index, id), spared.0[lane], targets)
                    {
                        visit(lane, touched);
                    }
                },
            );
        }
    }

    /// It is kept out of line, where it does not crowd the registers of the search.
    #[inline(never)]
    fn test(
        &self,
        (moves, lane): (&Moves, usize),
        (rank, id): (usize, u32),
        spared: u32,
        targets: &Targets,
    ) -> Option<Touched> {
        let (whole, index) = (Move::read(moves, lane), id as usize);
        match rank.checked_sub(Team::COUNT) {
            Some(kind) => whole.touch([self.balls[kind][index]; 2]).map(|_| Touched::Scenery),
            None if Targets::row_of(index) == spared => None,
            None => whole
                .touch(targets.moves().map(|rows| rows[index]))
                .map(|share| Touched::Unit(id, share)),
        }
    }
}
