//! Missiles that arrive at missiles, or come to barriers. Only those cross shards, so they are settled between
//! the parallel resolving of flights and their conclusion.

use super::missiles::Missiles;
use crate::lanes::Lanes;
use crate::missile::plan::Context;
use crate::missile::records::locate;
use crate::missile::shard::{Encounter, Met, Report, Shard};
use crate::model::{Outcome, Struck, UnitId};
use crate::space::ZoneKind;

impl Missiles {
    /// Takes them in the order of time, so that one that is shot down first shoots nothing down. `drains` gets the points
    /// that each zone loses.
    #[inline(never)]
    pub(super) fn intercept(
        &mut self,
        context: &Context,
        reports: &mut [Report],
        (encounters, drains): (&mut Vec<Encounter>, &mut [f32]),
    ) {
        encounters.clear();
        reports.iter().for_each(|report| encounters.extend(&report.encounters));
        if encounters.is_empty() {
            return;
        }
        for (shard, report) in self.shards.iter().zip(&mut *reports) {
            report.ending_of.resize(shard.size, 0);
            (0..shard.endings.len()).for_each(|index| shard.list_ending(index, report));
        }
        encounters.sort_unstable_by_key(|one| (one.fraction.to_bits(), one.missile, one.with));
        for &Encounter { fraction, missile, with } in &*encounters {
            let (shard, slot) = locate(missile);
            if self.shards[shard].shot_down_at(slot, &reports[shard].ending_of).is_some() {
                continue;
            }
            match with {
                Met::Missile(victim) => {
                    let (shard, slot) = locate(victim);
                    self.shards[shard].cut_short(
                        (slot, fraction),
                        None,
                        context,
                        &mut reports[shard],
                    );
                }
                Met::Barrier(index) => {
                    let (zone, damage) =
                        (&context.zones.all[index], self.shards[shard].payload(slot).damage);
                    let can_stop = matches!(zone.kind, ZoneKind::Barrier { points, .. } if points - drains[index] >= damage);
                    if can_stop
                        && self.shards[shard].cut_short(
                            (slot, fraction),
                            Some(zone.unit),
                            context,
                            &mut reports[shard],
                        )
                    {
                        drains[index] += damage;
                    }
                }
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
        let fate = &self.endings.fates[index];
        let is_shot_down =
            fate.outcome == Outcome::Intercepted || matches!(fate.struck, Some(Struck::Barrier(_)));
        is_shot_down.then(|| self.endings.trail(index).fraction)
    }

    /// Ends a flight at a unit's barrier, or else as intercepted. Gives whether it was not over by then.
    fn cut_short(
        &mut self,
        (slot, fraction): (usize, f32),
        barrier: Option<UnitId>,
        context: &Context,
        report: &mut Report,
    ) -> bool {
        let index = self.find_ending(slot, &report.ending_of);
        if index.is_some_and(|index| self.endings.trail(index).fraction <= fraction) {
            return false;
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
        self.endings.stop(index, (position, fraction), barrier.map(Struck::Barrier));
        self.endings.fates[index].outcome = barrier.map_or(Outcome::Intercepted, |_| Outcome::Hit);
        true
    }
}
