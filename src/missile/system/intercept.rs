//! Missiles that arrive at missiles. It is the one thing that crosses shards, so it is done between
//! the parallel resolving of flights and their conclusion.

use super::missiles::Missiles;
use crate::lanes::Lanes;
use crate::missile::plan::Context;
use crate::missile::shard::{Interception, Report, Shard, ShardScratch};
use crate::model::{MissileId, Outcome};
use crate::store::SHARD;

impl Missiles {
    /// Takes them in the order of time, so that one that is shot down first shoots nothing down.
    #[inline(never)]
    pub(super) fn intercept(
        &mut self,
        context: &Context,
        scratches: &mut [ShardScratch],
        interceptions: &mut Vec<Interception>,
    ) {
        interceptions.clear();
        for (shard, scratch) in self.shards.iter().zip(&mut *scratches) {
            interceptions.extend(&scratch.report.interceptions);
            scratch.report.ending_of.resize(SHARD, 0);
            (0..shard.endings.len())
                .for_each(|index| shard.list_ending(index, &mut scratch.report));
        }
        interceptions.sort_unstable_by_key(|one| (one.fraction.to_bits(), one.interceptor));
        for &Interception { fraction, interceptor, victim } in &*interceptions {
            let place = |missile: MissileId| (missile.0.slot() / SHARD, missile.0.slot() % SHARD);
            let (shard, slot) = place(interceptor);
            if self.shards[shard].shot_down_at(slot, &scratches[shard].report.ending_of).is_none() {
                let (shard, slot) = place(victim);
                self.shards[shard].cut_short(slot, fraction, context, &mut scratches[shard].report);
            }
        }
        for (shard, scratch) in self.shards.iter().zip(scratches) {
            let Report { piercings, phases, ending_of, .. } = &mut scratch.report;
            let stands =
                |slot, time| shard.shot_down_at(slot, ending_of).is_none_or(|end| time <= end);
            piercings.retain(|one| stands(one.slot as usize, one.fraction));
            phases.retain(|event| stands(event.missile.0.slot() % SHARD, event.fraction));
        }
    }
}

impl Shard {
    fn list_ending(&self, index: usize, report: &mut Report) {
        report.ending_of[self.endings[index].slot as usize] = index as u16;
    }

    fn find_ending(&self, slot: usize, ending_of: &[u16]) -> Option<usize> {
        let index = usize::from(ending_of[slot]);
        self.endings.get(index).filter(|ending| ending.slot as usize == slot).map(|_| index)
    }

    fn shot_down_at(&self, slot: usize, ending_of: &[u16]) -> Option<f32> {
        let ending = &self.endings[self.find_ending(slot, ending_of)?];
        (ending.outcome == Outcome::Intercepted).then_some(ending.fraction)
    }

    /// Does nothing to a flight that was over by then.
    fn cut_short(&mut self, slot: usize, fraction: f32, context: &Context, report: &mut Report) {
        let index = self.find_ending(slot, &report.ending_of);
        if index.is_some_and(|index| self.endings[index].fraction <= fraction) {
            return;
        }
        let index = index.unwrap_or_else(|| {
            let place = self.pool_indices[slot];
            let position = self.true_position(place, context.plans);
            self.end_at(place, Outcome::Intercepted, (position, 1.0), context);
            self.list_ending(self.endings.len() - 1, report);
            self.endings.len() - 1
        });
        let ending = &mut self.endings[index];
        let share = fraction / ending.fraction.nonzero();
        ending.trail.position = ending.trail.previous.lerp(ending.trail.position, share);
        (ending.outcome, ending.struck, ending.fraction) = (Outcome::Intercepted, None, fraction);
    }
}
