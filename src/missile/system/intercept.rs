//! Missiles that arrive at missiles. It is the one thing that crosses shards, so it is done between
//! the parallel resolving of flights and their conclusion.

use super::missiles::Missiles;
use crate::lanes::Lanes;
use crate::missile::plan::Context;
use crate::missile::records::locate;
use crate::missile::shard::{Interception, Report, Shard};
use crate::model::Outcome;

impl Missiles {
    /// Takes them in the order of time, so that one that is shot down first shoots nothing down.
    #[inline(never)]
    pub(super) fn intercept(
        &mut self,
        context: &Context,
        reports: &mut [Report],
        interceptions: &mut Vec<Interception>,
    ) {
        interceptions.clear();
        for (shard, report) in self.shards.iter().zip(&mut *reports) {
            interceptions.extend(&report.interceptions);
            report.ending_of.resize(shard.size, 0);
            (0..shard.endings.len()).for_each(|index| shard.list_ending(index, report));
        }
        interceptions.sort_unstable_by_key(|one| (one.fraction.to_bits(), one.interceptor));
        for &Interception { fraction, interceptor, victim } in &*interceptions {
            let (shard, slot) = locate(interceptor);
            if self.shards[shard].shot_down_at(slot, &reports[shard].ending_of).is_none() {
                let (shard, slot) = locate(victim);
                self.shards[shard].cut_short(slot, fraction, context, &mut reports[shard]);
            }
        }
        for (shard, report) in self.shards.iter().zip(reports) {
            let Report { piercings, phases, ending_of, .. } = report;
            let stands =
                |slot, time| shard.shot_down_at(slot, ending_of).is_none_or(|end| time <= end);
            piercings.retain(|one| stands(one.slot as usize, one.fraction));
            phases.retain(|event| stands(locate(event.missile).1, event.fraction));
        }
    }
}

impl Shard {
    fn list_ending(&self, index: usize, report: &mut Report) {
        report.ending_of[self.endings.trail(index).slot as usize] = index as u16;
    }

    fn find_ending(&self, slot: usize, ending_of: &[u16]) -> Option<usize> {
        let index = usize::from(ending_of[slot]);
        (index < self.endings.len() && self.endings.trail(index).slot as usize == slot)
            .then_some(index)
    }

    fn shot_down_at(&self, slot: usize, ending_of: &[u16]) -> Option<f32> {
        let index = self.find_ending(slot, ending_of)?;
        let is_shot_down = self.endings.fates[index].outcome == Outcome::Intercepted;
        is_shot_down.then(|| self.endings.trail(index).fraction)
    }

    /// Does nothing to a flight that was over by then.
    fn cut_short(&mut self, slot: usize, fraction: f32, context: &Context, report: &mut Report) {
        let index = self.find_ending(slot, &report.ending_of);
        if index.is_some_and(|index| self.endings.trail(index).fraction <= fraction) {
            return;
        }
        let index = index.unwrap_or_else(|| {
            let place = self.pool_indices[slot];
            let position = self.true_position(place, context.plans);
            self.stop(place, (Outcome::Intercepted, None), (position, 1.0), context);
            self.remove::<f32>(place, 1 << place.lane());
            self.list_ending(self.endings.len() - 1, report);
            self.endings.len() - 1
        });
        let trail = self.endings.trail(index);
        let position = trail.previous.lerp(trail.position, fraction / trail.fraction.nonzero());
        self.endings.stop(index, (position, fraction), None);
        self.endings.fates[index].outcome = Outcome::Intercepted;
    }
}
