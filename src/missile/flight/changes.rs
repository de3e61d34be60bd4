//! Takes missiles from batch to batch, until each has ended or has nothing more due.

use bytemuck::Zeroable;

use super::phases::{Verdict, settle};
use super::staging::{Batch, Entry, Staging, ZEROS};
use crate::lanes::{BLOCK, Column, Lanes, V3, first_lanes, lanes_of};
use crate::missile::drivers::{Thrust, ThrustColumns};
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{Birth, CoreColumns, LineOfFire, Mix, Origin, Probe};
use crate::model::Outcome;
use crate::store::{Record, columns_of, view, view_mut};

/// What has come of some missiles.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    /// Their newest phase has begun. They are reported again.
    PhaseBegan,
    Ended(Outcome),
    /// They are ready for their pool.
    Settled,
}

/// Some lanes of a block of one pool, or none.
#[derive(Clone, Copy)]
pub(crate) struct Packed<'a> {
    pub pool: usize,
    pub layout: &'a Layout,
    pub block: &'a [Column],
    pub lanes: u16,
    /// When in the tick each move ended, if that is under 1.
    pub ends_at: &'a Column,
}

/// The missiles that are out of their pools. It is empty between stages.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    current: Staging,
    next: Staging,
}

impl Changes {
    /// Its origin must be aimed. `probe` is asked for only if it belongs in a pool that probes.
    #[inline(always)]
    pub fn add_launch(
        &mut self,
        (origin, line, target_row): (&Origin, &LineOfFire, u32),
        probe: impl FnOnce() -> Probe,
        context: &Context,
    ) {
        let mover = context.plans.mover(origin.plan);
        let pool = mover.first_pool as usize + usize::from(origin.has(Origin::PROBES));
        let layout = &context.plans.layouts[pool];
        let (block, lane) = self.current.claim((pool, layout), Entry::Launched, 1);
        if lane == 0 {
            block.fill(Column::default());
            view_mut::<ThrustColumns>(block, Layout::LEG).phase =
                Column([mover.first_phase; BLOCK]);
        }
        let (core, lane) = (view_mut::<CoreColumns>(block, 0), lane % BLOCK);
        V3::write(&line.from, &mut core.position, lane);
        V3::write(&line.point, &mut core.aim, lane);
        (core.target.0[lane], core.slot.0[lane]) = (target_row, origin.slot() as u32);
        view_mut::<ThrustColumns>(block, Layout::LEG).phase.0[lane] = mover.first_phase;
        Birth::new(origin, context.seed, 0).write_to(block, layout.width + 1, lane);
        if let Some(offset) = layout.probe {
            probe().write_to(block, offset, lane);
        }
    }

    /// Adds missiles that the kernels flagged. [`Self::add_births`] must follow.
    #[inline(always)]
    pub fn add_flagged<L: Lanes>(&mut self, flagged: Packed) {
        let Packed { pool, layout, block, lanes, ends_at } = flagged;
        let parts = [&block[..layout.width], columns_of(ends_at)];
        self.current.append::<L, 2>((pool, layout), Entry::Flagged, (parts, lanes));
    }

    /// Fills in what flagged missiles need of their origins, which `origin_of` finds by slot.
    #[inline(always)]
    pub fn add_births<'a>(&mut self, origin_of: impl Fn(usize) -> &'a Origin, context: &Context) {
        for index in 0..self.current.batches.len() {
            let batch = self.current.batches[index];
            let layout = &context.plans.layouts[batch.pool];
            let block = self.current.block(&batch, layout);
            block[layout.width + 1..].fill(Column::default());
            for lane in 0..batch.len.min(BLOCK) {
                let origin = origin_of(view::<CoreColumns>(block, 0).slot.0[lane] as usize);
                let birth = Birth::new(origin, context.seed, origin.age(context.tick + 1));
                birth.write_to(block, layout.width + 1, lane);
            }
        }
    }

    /// The pools that they came from or were launched into, some more than once.
    #[inline]
    pub fn pools(&self) -> impl Iterator<Item = usize> {
        self.current.batches.iter().map(|batch| batch.pool)
    }

    /// Makes every change that is due, and hands all of the missiles to `take`. Gives how many times
    /// one changed pools.
    #[inline(always)]
    pub fn settle<L: Lanes>(
        &mut self,
        context: &Context,
        mut take: impl FnMut(Change, Packed),
    ) -> u64 {
        let Some(first) = self.current.batches.first() else { return 0 };
        let (is_launch, mut verdict, mut migrations) =
            (first.entry == Entry::Launched, Verdict::zeroed(), 0);
        while !self.current.batches.is_empty() {
            for index in 0..self.current.batches.len() {
                let batch @ Batch { pool, entry, len, .. } = self.current.batches[index];
                let layout = &context.plans.layouts[pool];
                let block = self.current.block(&batch, layout);
                (verdict.arrivals, verdict.landings, verdict.expiries, verdict.leavers) =
                    (0, 0, 0, 0);
                for first in (0..len).step_by(context.backend.width()) {
                    settle(
                        context.backend,
                        block,
                        layout,
                        (&batch, first, is_launch),
                        context,
                        &mut verdict,
                    );
                }

                let (all, ends_at) = (first_lanes(len), &block[layout.width]);
                let packed = Packed { pool, layout, block, lanes: all, ends_at };
                let Verdict { arrivals, landings, expiries, leavers, .. } = verdict;
                let endings = arrivals | landings | expiries;
                if entry == Entry::NewLeg {
                    take(Change::PhaseBegan, packed);
                }
                if endings != 0 {
                    for (outcome, lanes) in [
                        (Outcome::Arrived, arrivals),
                        (Outcome::Landed, landings),
                        (Outcome::Expired, expiries),
                    ] {
                        take(Change::Ended(outcome), Packed { lanes, ..packed });
                    }
                }
                take(Change::Settled, Packed { lanes: all & !(endings | leavers), ..packed });
                migrations += hand_over::<L>(
                    Packed { lanes: leavers, ..packed },
                    &verdict,
                    &mut self.next,
                    context,
                );
            }
            self.current.clear();
            std::mem::swap(&mut self.current, &mut self.next);
        }
        migrations
    }
}

/// Moves missiles to batches of the layouts that follow theirs. Gives how many changed pools.
#[inline(always)]
fn hand_over<L: Lanes>(
    leavers: Packed,
    verdict: &Verdict,
    next: &mut Staging,
    context: &Context,
) -> u64 {
    let Packed { layout: old, block, lanes: mut left, .. } = leavers;
    let (core, rest, mut migrations) = (&block[..Layout::LEG], &block[old.overlays..], 0);
    while let Some(first) = lanes_of(left).next() {
        let pool = verdict.pool.0[first];
        let same =
            (0..BLOCK).fold(0, |same, lane| same | u16::from(verdict.pool.0[lane] == pool) << lane);
        let (lanes, new) = (left & same, &context.plans.layouts[pool as usize]);
        let (thrust, (driver, _)) = (columns_of(&verdict.thrust), new.newest_leg());
        // A skid and an arc's speed carry over into a leg of the same kind.
        let own =
            if driver == old.key.driver { &block[Layout::LEG + Thrust::WIDTH..] } else { &ZEROS };
        let own = &own[..driver.width() - Thrust::WIDTH];
        let (entry, parts) = match (old.key.incoming, new.key.incoming) {
            (Some(_), _) => {
                (Entry::BlendEnded, [core, &[], &[], &[], &block[old.mix + Mix::WIDTH..]])
            }
            (None, None) => (Entry::NewLeg, [core, &[], thrust, own, rest]),
            (None, Some(_)) => {
                (Entry::NewLeg, [&block[..old.mix], columns_of(&verdict.mix), thrust, own, rest])
            }
        };
        next.append::<L, 5>((pool as usize, new), entry, (parts, lanes));
        migrations += u64::from(lanes.count_ones()) * u64::from(pool as usize != leavers.pool);
        left ^= lanes;
    }
    migrations
}
