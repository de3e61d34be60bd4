//! The missiles' buffers, and what they hold of the latest tick.

use crate::lanes::V3;
use crate::missile::records::{locate_slot, span_of};
use crate::missile::shard::{
    CargoMove, Encounter, FlownPage, Impact, Report, RetargetRequest, ShardScratch,
};
use crate::model::{Event, EventKind, EventMask, MissileId, UnitId};
use crate::space::Circle;
use crate::store::{Joined, PerThread, Workers};

/// Buffers that hold nothing from one tick to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub(super) reports: Vec<Report>,
    /// How many of those the latest tick used.
    pub(super) active: usize,
    pub(super) threads: PerThread<ShardScratch>,
    /// For each shard whose flight is shared out.
    pub(super) flown: Vec<Vec<FlownPage>>,
    pub(super) encounters: Vec<Encounter>,
    /// The points that each zone lost in the latest tick.
    pub drains: Vec<f32>,
    /// The events of the missiles that were removed before the latest tick.
    pub(super) removals: Vec<Event>,
}

/// Each of these is about the latest tick, and is in id order.
impl Scratch {
    pub(super) fn reports(
        &self,
    ) -> impl DoubleEndedIterator<Item = &Report> + ExactSizeIterator + Clone {
        self.reports[..self.active].iter()
    }

    /// Launches, phase changes, piercings and turnings back, and then endings.
    #[inline(never)]
    pub fn collect_events(&self, mask: EventMask, events: &mut Joined<Event>, workers: &Workers) {
        let removals = |wanted, is_launch| {
            let all = if mask.contains(wanted) { &self.removals[..] } else { &[] };
            all.iter()
                .copied()
                .filter(move |event| (event.kind == EventKind::Launched) == is_launch)
        };
        events.extend(removals(EventMask::LAUNCHES, true));
        events.join(self.reports().map(|report| &report.launches[..]), workers);
        events.join(self.reports().map(|report| &report.phases[..]), workers);
        events.join(self.reports().map(|report| &report.combat_events[..]), workers);
        events.extend(removals(EventMask::ENDINGS, false));
        events.join(self.reports().map(|report| &report.endings[..]), workers);
    }

    /// A list for each shard.
    pub fn impacts(&self) -> impl Iterator<Item = &[Impact]> {
        self.reports().map(|report| &report.impacts[..])
    }

    /// An entry of the list of this missile slot's shard.
    #[inline]
    pub fn impact(&self, slot: usize, index: usize) -> &Impact {
        &self.reports[locate_slot(slot).0].impacts[index]
    }

    /// A list for each shard.
    pub fn retarget_requests(
        &self,
    ) -> impl DoubleEndedIterator<Item = &[RetargetRequest]> + ExactSizeIterator {
        self.reports().map(|report| &report.retarget_requests[..])
    }

    /// The guided missiles that are in an enemy's jammer, each with where its target is.
    pub fn jammed(&self) -> impl Iterator<Item = (MissileId, V3)> {
        self.reports().flat_map(|report| &report.jammed).copied()
    }

    /// The bookings of those that are no longer on their way to their targets.
    pub fn releases(&self) -> impl Iterator<Item = (UnitId, f32)> {
        self.reports().flat_map(|report| &report.releases).copied()
    }

    pub fn cargo_moves(&self) -> impl Iterator<Item = &CargoMove> {
        self.reports().flat_map(|report| &report.cargo_moves)
    }

    /// How many shards were stepped.
    pub fn shards(&self) -> usize {
        self.active
    }

    /// A point for each of a shard's interceptable missiles of the team with this index, in no order. Its
    /// id is the missile's slot. Those that ended are among them.
    pub fn interceptable(&self, team: usize, shard: usize) -> impl Iterator<Item = Circle> {
        let points = self.reports[shard].probed.interceptable[team].iter();
        points.map(move |&one| Circle { id: span_of(shard).start as u32 + one.id, ..one })
    }
}
