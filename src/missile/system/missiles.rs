//! Every missile of a world.

use super::scratch::Scratch;
use crate::missile::plan::{Context, Plans};
use crate::missile::records::{locate, locate_slot};
use crate::missile::shard::{MissilePose, MissileStatus, Report, Shard, Tally, TargetMotion};
use crate::model::{Error, Event, EventKind, Handle, MissileId, Munition, Outcome, Result, Struck};
use crate::store::{Digest, Elastic, Hashed, SHARD, Workers, state};

/// A shard that is in use holds a page or two, which is the memory of about this many missiles.
const SHARD_OVERHEAD: usize = 128;

state! {
    #[derive(Debug, Default)]
    pub(crate) struct Missiles {
        pub(in crate::missile) shards: Elastic<Vec<Shard>> => by(digest_shards),
        /// No shard before this one has a free slot.
        pub(super) first_open: usize => derived,
        pub(super) len: usize => derived,
        /// How many there have ever been, which is the next one's default key.
        pub(in crate::missile) launches: u64,
        /// The events of those that were removed since the latest tick.
        pub(in crate::missile) unreported: Elastic<Vec<Event>> => by(digest_unreported),
    }
}

impl Missiles {
    pub(in crate::missile) fn from_parts(
        shards: Vec<Shard>,
        launches: u64,
        unreported: Vec<Event>,
    ) -> Self {
        let len = shards.iter().map(|shard| shard.slots.len()).sum();
        let (demand, events) = (len + SHARD_OVERHEAD * busy(&shards), unreported.len());
        let (shards, unreported) = (Elastic::new(shards, demand), Elastic::new(unreported, events));
        Self { shards, first_open: 0, len, launches, unreported }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn step(&mut self, context: &Context, scratch: &mut Scratch, workers: &Workers) -> Tally {
        self.prepare(context.plans, scratch);
        self.step_shards(context, scratch, workers);
        let mut tally =
            scratch.reports().map(|report| &report.tally).fold(Tally::default(), Tally::add);
        self.len -= tally.outcomes.iter().sum::<u64>() as usize;
        self.first_open = 0;
        for event in &scratch.removals {
            match event.kind {
                EventKind::Ended(outcome) => tally.outcomes[outcome as usize] += 1,
                _ => tally.launched += 1,
            }
        }
        tally
    }

    /// Compacts the shards if the population has collapsed, and readies the scratch for a tick.
    fn prepare(&mut self, plans: &Plans, scratch: &mut Scratch) {
        let (demand, removals) =
            (self.len + SHARD_OVERHEAD * busy(&self.shards), self.unreported.len());
        self.shards.fit(demand, |shards| shards.iter_mut().for_each(|shard| shard.compact(plans)));
        self.unreported.fit(removals, Vec::shrink_to_fit);

        scratch.active =
            self.shards.iter().rposition(|shard| !shard.is_idle()).map_or(0, |last| last + 1);
        scratch.reports.resize_with(scratch.reports.len().max(scratch.active), Report::default);
        scratch.removals.clear();
        scratch.removals.append(&mut self.unreported);
    }

    /// The target row, the outcome and any obstacle of each flight that ended in the latest tick.
    /// Their order is that of the pools, so it must not show in what is done with them.
    pub fn endings(&self) -> impl Iterator<Item = (u32, Outcome, Option<Struck>)> {
        let fates = self.shards.iter().flat_map(|shard| &shard.endings.fates);
        fates.map(|fate| (fate.target, fate.outcome, fate.struck))
    }

    /// The shard of a missile that exists, and its slot there.
    #[inline]
    fn find(&self, id: MissileId) -> Option<(&Shard, usize)> {
        let (shard, slot) = (self.shards.get(locate(id).0)?, locate(id).1);
        shard.slots.holds(slot, id.0.generation()).then_some((shard, slot))
    }

    #[inline]
    pub fn check(&self, id: MissileId) -> Result<()> {
        self.find(id).map(drop).ok_or(Error::NoSuchMissile(id))
    }

    /// The missile in a slot that has had one, if it is still there.
    #[inline]
    pub fn in_slot(&self, slot: usize) -> Option<MissileId> {
        let (shard, own) = locate_slot(slot);
        let slots = &self.shards[shard].slots;
        slots.is_live(own).then(|| MissileId(Handle::new(slot, slots.generation(own))))
    }

    pub fn status(&self, id: MissileId, context: &Context) -> Option<MissileStatus> {
        self.find(id).map(|(shard, slot)| shard.status(slot, context))
    }

    pub fn motion(
        &self,
        id: MissileId,
        munitions: &[Munition],
        plans: &Plans,
    ) -> Option<TargetMotion> {
        self.find(id).map(|(shard, slot)| shard.motion(slot, munitions, plans))
    }

    pub fn statuses(&self, context: &Context, out: &mut Vec<MissileStatus>) {
        self.shards.iter().for_each(|shard| shard.statuses(context, out));
    }

    pub fn poses(&self, fraction: f32, context: &Context, out: &mut Vec<MissilePose>) {
        self.shards.iter().for_each(|shard| shard.poses(fraction, context, out));
    }

    /// How many pools hold a missile in some shard, and the bytes of all those missiles.
    pub fn pool_use(&self, plans: &Plans) -> (usize, usize) {
        let layouts = plans.layouts.iter().enumerate().take_while(|_| self.len > 0);
        layouts.fold((0, 0), |(pools, bytes), (pool, layout)| {
            let len: usize = self.shards.iter().map(|shard| shard.pools.len(pool)).sum();
            (pools + usize::from(len > 0), bytes + len * layout.width * size_of::<f32>())
        })
    }

    fn digest_shards(&self, digest: &mut Digest, workers: &Workers) {
        digest.add(workers.sum(self.len / SHARD, self.shards.iter(), |shard| {
            let mut own = Digest::new(b"missiles");
            shard.digest(&mut own, workers);
            own.finish()
        }));
    }

    fn digest_unreported(&self, digest: &mut Digest, _: &Workers) {
        digest.add_serialised(&*self.unreported);
    }

    /// Reorders every pool, which must change nothing that can be observed.
    #[cfg(test)]
    pub fn shuffle(&mut self, plans: &Plans, seed: u64) {
        for shard in self.shards.iter_mut() {
            let mut flying: Vec<_> = shard.flying().collect();
            flying.sort_by_key(|&slot| crate::store::mix(seed ^ slot as u64));
            shard.repack(flying, plans);
        }
    }
}

/// How many shards have a missile.
fn busy(shards: &[Shard]) -> usize {
    shards.iter().filter(|shard| shard.slots.len() > 0).count()
}
