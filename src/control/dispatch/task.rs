//! Having the pawns of some consecutive parts decide.

use std::cell::RefCell;

use crate::control::erased::{Batch, KindGroup, PART, PartSet, Update};
use crate::control::pawn::{Outbox, Snapshot};
use crate::control::schedule::{PawnRow, TierRequest, Tiers, squared_distance};
use crate::lanes::{Prefetch, V2};
use crate::store::{Bits, SHARD, SlotSet, ones};
use crate::unit::Intent;

/// One part's pawns, by kind.
pub(super) type Part = Vec<Option<KindGroup>>;

/// What a task leaves for the serial part of its stage.
#[derive(Debug, Default)]
pub(super) struct TaskScratch {
    pub outbox: Outbox,
    pub tier_requests: Vec<TierRequest>,
}

/// How pawns' tiers are looked at in one tick.
pub(super) struct TierReview<'a> {
    pub tiers: &'a Tiers,
    pub observers: &'a [V2],
    /// Whether all are, since an observer has come or gone.
    pub is_total: bool,
}

/// Some or all of a shard. The sets that its methods take are the whole shard's.
pub(super) struct Task<'a> {
    pub first_slot: usize,
    pub parts: &'a mut [Part],
    pub rows: &'a mut [PawnRow],
    pub intents: &'a mut [Intent],
}

impl Task<'_> {
    #[inline(never)]
    pub fn decide(
        mut self,
        [due, reviewed]: [&SlotSet; 2],
        TaskScratch { outbox, tier_requests }: &mut TaskScratch,
        TierReview { tiers, observers, .. }: &TierReview,
        snapshot: &Snapshot,
    ) {
        for own in self.members_of(due) {
            snapshot.table.prefetch(self.first_slot + own);
            Prefetch::entry(self.intents, own).next::<1>();
            Prefetch::entry(self.rows, own).next::<1>();
        }
        for own in self.members_of(reviewed) {
            let (current, slot) = (self.rows[own].tier, self.first_slot + own);
            let squared_distance = squared_distance(snapshot.table.point(slot), observers);
            let wanted = tiers.for_distance(squared_distance, Some(current));
            if wanted != current || tiers.is_capped(current) {
                tier_requests.push(TierRequest {
                    slot: slot as u32,
                    current,
                    wanted,
                    squared_distance,
                });
            }
        }
        self.update(Update::BeforeMotion, due, outbox, snapshot);
    }

    pub fn update(
        &mut self,
        update: Update,
        chosen: &SlotSet,
        outbox: &mut Outbox,
        snapshot: &Snapshot,
    ) {
        let shared = RefCell::new(std::mem::take(outbox));
        let columns = self.rows.chunks_mut(PART).zip(self.intents.chunks_mut(PART));
        for (first_slot, (part, (rows, intents))) in
            (self.first_slot..).step_by(PART).zip(self.parts.iter_mut().zip(columns))
        {
            let chosen: &PartSet = &chosen.run(first_slot % SHARD, PART);
            for KindGroup { members, states, .. } in part.iter_mut().flatten() {
                if !members.and(chosen).is_empty() {
                    let outbox = &shared;
                    states.update(
                        update,
                        Batch { first_slot, members, chosen, intents, rows, snapshot, outbox },
                    );
                }
            }
        }
        *outbox = shared.into_inner();
    }

    /// Counted from its own first slot.
    #[inline]
    fn members_of<'s>(&self, set: &'s SlotSet) -> impl Iterator<Item = usize> + use<'s> {
        let first = self.first_slot % SHARD / 64;
        ones((first..first + self.rows.len().div_ceil(64)).map(|index| set.word(index)))
    }
}
