//! Finding, eight at a time, the few missiles that may have touched something.

use super::Muster;
use crate::lanes::{At, Column, Column2, Column3, Lanes, V2, V3, each_at};
use crate::model::Team;
use crate::space::{Approach, Circle, Targets};

/// A step that needs more pieces than this is left to the exact test.
const MOST_PIECES: f32 = 8.0;

/// A block's moves in one tick.
#[derive(Default)]
pub(crate) struct Paths {
    pub from: Column3,
    pub motion: Column3,
    /// The share of the tick that the move took.
    pub span: Column,
    pub radius: Column,
}

/// A move as a sphere sees it, which goes from `before` to `after` in the whole tick.
#[inline(always)]
fn approach<L: Lanes>(
    from: V3<L>,
    motion: V3<L>,
    span: L,
    [before, after]: [V3<L>; 2],
) -> Approach<L> {
    Approach::new(from - before, motion - (after - before) * span)
}

impl Muster {
    /// Visits each unit of some ranks that one move touches, with the share of the move at which it
    /// first does. They come in no order.
    pub fn touched(
        &self,
        ranks: u32,
        targets: &Targets,
        (from, motion): (V3, V3),
        (span, radius): (f32, f32),
        mut visit: impl FnMut(usize, f32),
    ) {
        let middle = from + motion * 0.5;
        // The circles hold a margin already.
        let range = (0.5 * motion.flat_length() + radius - self.margin).at_least(0.0);
        self.ranks.within(ranks & Self::UNITS, V2::new(middle.x, middle.y), range, |circle| {
            let row = Targets::row_of(circle.id as usize);
            let ((before, _), (after, size)) = (targets.before(row), targets.after(row));
            let approach = approach(from, motion, span, [before, after]);
            if approach.miss(size + radius) <= 0.0 {
                visit(circle.id as usize, approach.entry(size + radius));
            }
        });
    }

    /// A bit for each lane whose move may touch something in the ranks that its word names.
    #[inline(always)]
    pub fn screen<L: Lanes>(&self, paths: &Paths, words: &Column, targets: &Targets) -> u8 {
        let mut ranks = 0;
        for word in words.0 {
            ranks |= word & self.ranks.filled;
        }
        if ranks == 0 {
            return 0;
        }
        let (pieces, too_long) = self.pieces::<L>(paths);
        let mut suspects = 0;
        while ranks != 0 {
            let index = ranks.trailing_zeros() as usize;
            ranks &= ranks - 1;
            let (rank, mut wanted) = (&self.ranks.ranks[index], 0);
            for at in each_at::<L>() {
                let lowest = paths.from.z.get(at) + paths.motion.z.get(at).at_most(L::zero());
                let is_low = (lowest - paths.radius.get(at)).is_le(L::splat(rank.top));
                wanted |= at.bits(is_low & at.flagged(words, 1 << index));
            }
            suspects |= wanted & too_long;
            let rows = match index.checked_sub(Team::COUNT) {
                Some(scenery) => [&self.balls[scenery][..]; 2],
                None => targets.moves(),
            };
            for piece in 0..if wanted & !suspects == 0 { 0 } else { pieces } {
                let (share, mut points) =
                    ((piece as f32 + 0.5) / pieces as f32, Column2::default());
                for at in each_at::<L>() {
                    let V3 { x, y, .. } =
                        paths.from.get(at) + paths.motion.get(at) * L::splat(share);
                    points.set(at, V2::new(x, y));
                }
                let mut found = 0;
                suspects |= rank.grid.near_each(
                    &points,
                    wanted & !suspects,
                    #[inline(always)]
                    |circles, index, lanes| {
                        for at in each_at::<L>() {
                            found |= self.test(at, paths, (circles, index, lanes), rows);
                        }
                    },
                );
                suspects |= found;
            }
        }
        suspects
    }

    /// How many pieces bring each move within the margin of a piece's middle, and the lanes that would
    /// need too many.
    #[inline(always)]
    fn pieces<L: Lanes>(&self, paths: &Paths) -> (u32, u8) {
        let (mut needs, mut too_long) = (Column::default(), 0);
        for at in each_at::<L>() {
            let room = (L::splat(self.margin) - paths.radius.get(at)).at_least(L::splat(1.0e-6));
            let need = (paths.motion.get(at).flat_length() + 0.01) / (room + room);
            too_long |= at.bits(need.is_ge(L::splat(MOST_PIECES)));
            needs.set(at, need);
        }
        let mut pieces = 1;
        while needs.lanes_where(
            #[inline(always)]
            |need| f32::from_bits(need) > pieces as f32,
        ) & !too_long
            != 0
        {
            pieces += 1;
        }
        (pieces, too_long)
    }

    /// Tests each lane against one circle: first from above, which takes only the grid's own row.
    #[inline(always)]
    fn test<L: Lanes>(
        &self,
        at: At<L>,
        paths: &Paths,
        (circles, index, lanes): (&[Circle], &Column, u8),
        [before, after]: [&[[f32; 4]]; 2],
    ) -> u8 {
        let (from, motion, radius) =
            (paths.from.get(at), paths.motion.get(at), paths.radius.get(at));
        let [x, y, size, id] = at.gather(index, circles, |&circle| bytemuck::must_cast(circle));
        let (start, run) = (V2::new(from.x - x, from.y - y), V2::new(motion.x, motion.y));
        let share = -start.dot(run) / run.length_squared().nonzero();
        let gap = start + run * share.within(L::zero(), L::one());
        let reach = size + radius - self.margin;
        let lanes = lanes & at.bits(gap.length_squared().is_le(reach * reach));
        if lanes == 0 {
            return 0;
        }
        let id = at.spill(id);
        let [x, y, z, _] = at.gather(&id, before, |row| *row);
        let [to_x, to_y, to_z, size] = at.gather(&id, after, |row| *row);
        let ends = [V3::new(x, y, z), V3::new(to_x, to_y, to_z)];
        let miss = approach(from, motion, paths.span.get(at), ends).miss(size + radius);
        lanes & at.bits(miss.is_le(L::zero()))
    }
}
