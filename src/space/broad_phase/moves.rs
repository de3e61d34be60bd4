//! Finding what missiles' moves touch.

use bytemuck::Zeroable;

use super::build::BroadPhase;
use super::tree::Extent;
use crate::lanes::{BLOCK, Column, Lanes, Prefetch, V2, V3, each_at};
use crate::model::Team;
use crate::space::grid::{BATCH, Strokes};
use crate::space::{Approach, Targets};
use crate::store::{Record, record, set_bits};

/// The tests that a batch may make in a grid before a tree would have been quicker.
const FAIR_BATCH: usize = 64 * BATCH * BLOCK;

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
    pub fn touch(&self, [before, after]: [[f32; 4]; 2]) -> Option<f32> {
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

/// Some blocks of moves, which are searched for together.
pub(crate) struct MoveBatch {
    blocks: Box<Blocks>,
    /// The moves' places in the batch, each with a circle that its stroke touches.
    near: Vec<(u32, u32)>,
    /// The layers that were too crowded to list all that the moves touch. Each move is left to
    /// [`BroadPhase::first_touched`] or, for scenery, to a trace.
    pub deferred_layers: u32,
}

#[derive(Zeroable)]
struct Blocks {
    moves: [Moves; BATCH],
    strokes: [Strokes; BATCH],
    lowest: [Column; BATCH],
    highest: [Column; BATCH],
    /// The layers that each hits, and the row in the target table of a unit that it passes over.
    masks: [Column; BATCH],
    spared: [Column; BATCH],
    /// For each block, the lanes that count.
    lanes: [u16; BATCH],
    layers: u32,
}

impl Default for MoveBatch {
    fn default() -> Self {
        Self { blocks: Box::new(Blocks::zeroed()), near: Vec::new(), deferred_layers: 0 }
    }
}

impl MoveBatch {
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.blocks.lanes, self.blocks.layers, self.deferred_layers) = ([0; BATCH], 0, 0);
    }

    #[inline(always)]
    pub fn moves_mut(&mut self, block: usize) -> &mut Moves {
        &mut self.blocks.moves[block]
    }

    /// Has some lanes of a block searched for, once its moves are set.
    #[inline(always)]
    pub fn enter<L: Lanes>(&mut self, block: usize, lanes: u16, [masks, spared]: [&Column; 2]) {
        let own = &mut *self.blocks;
        (own.lanes[block], own.masks[block], own.spared[block]) = (lanes, *masks, *spared);
        for mask in masks.0 {
            own.layers |= mask;
        }
        let moves = &own.moves[block];
        for at in each_at::<L>() {
            let (from, motion, radius) =
                (moves.from.get(at), moves.motion.get(at), moves.radius.get(at));
            own.strokes[block].set(
                at,
                V2::new(from.x, from.y),
                V2::new(motion.x, motion.y),
                radius,
            );
            own.lowest[block].set(at, from.z + motion.z.at_most(L::zero()) - radius);
            own.highest[block].set(at, from.z + motion.z.at_least(L::zero()) + radius);
        }
    }
}

impl Blocks {
    /// The lanes that hit a layer, and do not pass above or below it.
    #[inline(always)]
    fn wanting<L: Lanes>(&self, layer: usize, [bottom, top]: [f32; 2]) -> [u16; BATCH] {
        let mut wanted = [0; BATCH];
        for block in (0..BATCH).filter(|&block| self.lanes[block] != 0) {
            for at in each_at::<L>() {
                let is_level = self.lowest[block].get(at).is_le(L::splat(top))
                    & self.highest[block].get(at).is_ge(L::splat(bottom));
                wanted[block] |= self.lanes[block]
                    & at.bits(at.flagged(&self.masks[block], 1 << layer) & is_level);
            }
        }
        wanted
    }
}

impl BroadPhase {
    /// Visits what a batch's moves touch, each with its place in the batch, in no order and maybe more
    /// than once. It leaves out the batch's [deferred layers](MoveBatch::deferred_layers).
    #[inline(always)]
    pub fn touched<L: Lanes>(
        &self,
        batch: &mut MoveBatch,
        targets: &Targets,
        ahead: &mut Prefetch,
        mut visit: impl FnMut(usize, Touched),
    ) {
        let MoveBatch { blocks, near, deferred_layers } = batch;
        let mut layers = blocks.layers & self.grids.filled;
        while layers != 0 {
            let index = layers.trailing_zeros() as usize;
            layers &= layers - 1;
            let (layer, scenery) = (&self.grids.layers[index], index.checked_sub(Team::COUNT));
            if layer.is_crowded() {
                *deferred_layers |= 1 << index;
                continue;
            }
            let [before, after] =
                scenery.map_or(targets.moves(), |kind| [&self.balls[kind][..]; 2]);
            // Past this many, listing the pairs would cost more than the tree does.
            let most = FAIR_BATCH + 4 * layer.grid.len();
            near.clear();
            let work = layer.grid.along::<L>(
                &blocks.strokes,
                blocks.wanting::<L>(index, layer.heights),
                ahead,
                #[inline(always)]
                |place, id| {
                    if near.len() < most {
                        near.push((place as u32, id));
                        Prefetch::entry(before, id as usize).next::<1>();
                        Prefetch::entry(after, id as usize).next::<1>();
                    }
                },
            );
            layer.charge(work + near.len(), FAIR_BATCH);
            if near.len() == most {
                *deferred_layers |= 1 << index;
                continue;
            }
            for &(place, id) in &*near {
                let (place, row) = (place as usize, id as usize);
                let (block, lane) = (place / BLOCK, place % BLOCK);
                let share = Move::read(&blocks.moves[block], lane).touch([before[row], after[row]]);
                match (share, scenery) {
                    (None, _) => {}
                    (Some(_), Some(_)) => visit(place, Touched::Scenery),
                    (Some(_), None) if Targets::row_of(row) == blocks.spared[block].0[lane] => {}
                    (Some(share), None) => visit(place, Touched::Unit(id, share)),
                }
            }
        }
    }

    /// Lists the shares and the slots of the first units of some layers that a move touches and can
    /// hit, up to `most` of them. It is for deferred layers, and takes their trees.
    pub fn first_touched(
        &self,
        layers: u32,
        step: &Move,
        targets: &Targets,
        (can_hit, most): (impl Fn(u32) -> bool, usize),
        first: &mut Vec<(f32, u32)>,
    ) {
        first.clear();
        let size = step.from.length() + step.motion.length() + step.radius;
        let key = |extent: &Extent| step.touch(extent.enclosing_sphere(size));
        let mut limit = (f32::INFINITY, u32::MAX);
        for index in set_bits(&[(layers & Self::UNITS).into()]) {
            let layer = &self.grids.layers[index];
            let tree =
                layer.tree(&|unit| Some(targets.moves().map(|rows| rows[unit.id as usize])), None);
            let work = tree.search(None, &key, &mut limit, &mut |found, limit| {
                if can_hit(found.1) {
                    first.insert(first.partition_point(|&other| other < found), found);
                    first.truncate(most);
                    *limit = first.get(most - 1).copied().unwrap_or(*limit);
                }
            });
            layer.charge(work, usize::MAX);
        }
    }
}
