//! Moving units in tasks that are smaller than a shard, so that a few shards can keep many threads busy.

use super::shard::{Report, Shard};
use crate::store::{Bits, PerThread, SHARD, SlotList, Workers};
use crate::unit::physics::Context;
use crate::unit::table::{Groups, Table, Units};

/// The slots of a part. Moving them takes about as long as waking a thread.
pub(in crate::unit) const PART: usize = SHARD / 8;

#[derive(Debug, Default)]
pub(in crate::unit) struct PartScratch {
    reports: Vec<Report>,
    lists: PerThread<Box<SlotList>>,
}

impl Units {
    /// As [`Shard::advance`] for every shard. Each part is moved as a short shard of its own.
    pub(in crate::unit) fn advance_in_parts(
        &mut self,
        reports: &mut [Report],
        PartScratch { reports: parts, lists }: &mut PartScratch,
        context: &Context,
        workers: &Workers,
    ) {
        let Table { positions, motions, groups, targets, profiles, .. } = &mut self.table;
        let awake: usize = groups.iter().map(|groups| groups.awake.len()).sum();
        parts.resize_with(positions.len().div_ceil(PART), Report::default);
        let rows = positions.chunks_mut(PART).zip(motions.chunks_mut(PART));
        let rows = rows.zip(
            self.intents
                .chunks_mut(PART)
                .zip(self.helms.chunks_mut(PART))
                .zip(targets.rows_mut().chunks_mut(PART)),
        );
        lists.for_each(
            workers,
            2 * awake / PART,
            rows.zip(&mut *parts).enumerate(),
            |list, task| {
                let (part, (((positions, motions), ((intents, helms), published)), report)) = task;
                let (index, first) = (part * PART / SHARD, part * PART % SHARD);
                let Groups { spheres, bodies, pawns, awake, carried, lagging, .. } = &groups[index];
                let [spheres, bodies, pawns, awake, carried, lagging] =
                    [spheres, bodies, pawns, awake, carried, lagging]
                        .map(|set| set.run(first, PART));
                let groups = &mut Groups {
                    spheres,
                    bodies,
                    pawns,
                    awake,
                    carried,
                    lagging,
                    ..Groups::default()
                };
                report.near_decks = reports[index].near_decks.run(first, PART);
                report.passengers = reports[index].passengers.run(first, PART);
                let mut shard =
                    Shard { index, positions, motions, intents, helms, published, groups, report };
                shard.advance(list, profiles.all(), context);
            },
        );

        for report in &mut *reports {
            report.clear_motion();
        }
        for (part, own) in parts.iter().enumerate() {
            let (report, first) = (&mut reports[part * PART / SHARD], part * PART % SHARD);
            report.still.set_run(first, PART, &own.still);
            report.arrived.set_run(first, PART, &own.arrived);
            let footings =
                own.footings.iter().map(|&(slot, from, to)| (first as u32 + slot, from, to));
            report.footings.extend(footings);
        }
    }
}
