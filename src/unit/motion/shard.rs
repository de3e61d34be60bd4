//! One task's share of the units, and what it reports.

use super::shove::Shove;
use crate::lanes::{At, Column, Lanes, lanes_of};
use crate::model::{Footing, PlatformId};
use crate::store::{SHARD, SlotSet};
use crate::unit::physics::Context;
use crate::unit::table::{
    FootingCode, Groups, Helm, Intent, Motion, PositionRow, Profile, Table, Units,
};

/// What a tick did to one shard's units.
#[derive(Debug, Default)]
pub(crate) struct Report {
    /// Those that were awake and did not move. They are now asleep.
    pub still: SlotSet,
    /// Pawns that reached their goals.
    pub arrived: SlotSet,
    /// The slot in the shard, and the footing before and after.
    pub footings: Vec<(u32, Footing, Footing)>,
    /// Bodies that may be on a platform, or come onto one.
    pub(in crate::unit) near_decks: SlotSet,
    /// What the decks do to those, in slot order.
    pub(super) shoves: Vec<Shove>,
    /// Of the same, those that began the tick standing on a deck, and those that began it sliding.
    pub(super) standing: SlotSet,
    pub(super) sliding: SlotSet,
    /// Those with no controller that their decks only take along, and that no kernel would move.
    pub(super) passengers: SlotSet,
    /// Each slot in the shard that a platform pinned, with the platform.
    pub pins: Vec<(u32, PlatformId)>,
    /// The furthest that contacts pushed any, squared.
    pub(in crate::unit) pushed: f32,
}

impl Report {
    pub(in crate::unit) fn clear_decks(&mut self) {
        self.near_decks.clear();
        self.passengers.clear();
        self.shoves.clear();
    }

    pub(super) fn clear_motion(&mut self) {
        self.still.clear();
        self.arrived.clear();
        self.footings.clear();
    }

    #[inline(always)]
    pub(in crate::unit) fn note_footings<L: Lanes>(
        &mut self,
        at: At<L>,
        slots: &Column,
        before: FootingCode<L>,
        after: FootingCode<L>,
        context: &Context,
    ) {
        if context.reports_footing {
            let changed = at.bits(after.change_from(before).is_gt(L::zero()));
            let (before, after) = (at.spill(before.to_row()), at.spill(after.to_row()));
            for lane in lanes_of(changed) {
                let [from, to] =
                    [before, after].map(|codes| FootingCode::from_row(codes.lane(lane)).get());
                // The lanes that pad a block repeat its last unit.
                if self.footings.last() != Some(&(slots.0[lane], from, to)) {
                    self.footings.push((slots.0[lane], from, to));
                }
            }
        }
    }
}

/// All of one shard that a task may change.
pub(crate) struct Shard<'a> {
    pub index: usize,
    pub positions: &'a mut [PositionRow],
    pub motions: &'a mut [Motion],
    pub intents: &'a mut [Intent],
    pub helms: &'a mut [Helm],
    /// Its rows of the target table.
    pub published: &'a mut [PositionRow],
    pub groups: &'a mut Groups,
    pub report: &'a mut Report,
}

impl Units {
    pub(in crate::unit) fn shards<'a>(
        &'a mut self,
        reports: &'a mut [Report],
    ) -> (impl DoubleEndedIterator<Item = Shard<'a>> + ExactSizeIterator + Send, &'a [Profile])
    {
        let Table { positions, motions, groups, targets, profiles, .. } = &mut self.table;
        let rows = positions.chunks_mut(SHARD).zip(motions.chunks_mut(SHARD));
        let rows = rows.zip(
            self.intents
                .chunks_mut(SHARD)
                .zip(self.helms.chunks_mut(SHARD))
                .zip(targets.rows_mut().chunks_mut(SHARD)),
        );
        let shards = rows.zip(groups.iter_mut().zip(reports)).enumerate().map(
            |(index, (((positions, motions), ((intents, helms), published)), (groups, report)))| {
                Shard { index, positions, motions, intents, helms, published, groups, report }
            },
        );
        (shards, profiles.all())
    }
}
