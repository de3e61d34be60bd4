//! The missiles' buffers, and what they hold of the latest tick.

use crate::missile::kernels::PageScratch;
use crate::missile::shard::{
    CargoMove, Impact, Interception, Report, RetargetRequest, ShardScratch,
};
use crate::model::{Event, EventKind, EventMask};
use crate::space::Circle;
use crate::store::{PerThread, SHARD};

/// Buffers that hold nothing from one tick to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub(super) shards: Vec<ShardScratch>,
    /// How many of those the latest tick used.
    pub(super) active: usize,
    pub(super) pages: PerThread<PageScratch>,
    pub(super) interceptions: Vec<Interception>,
    /// The events of the missiles that were removed before the latest tick.
    pub(super) removals: Vec<Event>,
}

/// Each of these is about the latest tick, and is in id order.
impl Scratch {
    pub(super) fn reports(
        &self,
    ) -> impl DoubleEndedIterator<Item = &Report> + ExactSizeIterator + Clone {
        self.shards[..self.active].iter().map(|shard| &shard.report)
    }

    /// Launches, phase changes, piercings and turnings back, and then endings.
    #[inline(never)]
    pub fn collect_events(&self, mask: EventMask, events: &mut Vec<Event>) {
        let removals = |wanted, is_launch| {
            let all = if mask.contains(wanted) { &self.removals[..] } else { &[] };
            all.iter().filter(move |event| (event.kind == EventKind::Launched) == is_launch)
        };
        events.extend(removals(EventMask::LAUNCHES, true));
        self.reports().for_each(|report| events.extend_from_slice(&report.launches));
        self.reports().for_each(|report| events.extend_from_slice(&report.phases));
        self.reports().for_each(|report| events.extend_from_slice(&report.combat_events));
        events.extend(removals(EventMask::ENDINGS, false));
        self.reports().for_each(|report| events.extend_from_slice(&report.endings));
    }

    /// A list for each shard.
    pub fn impacts(&self) -> impl Iterator<Item = &[Impact]> {
        self.reports().map(|report| &report.impacts[..])
    }

    /// An entry of the list of this missile slot's shard.
    #[inline]
    pub fn impact(&self, slot: usize, index: usize) -> &Impact {
        &self.shards[slot / SHARD].report.impacts[index]
    }

    /// A list for each shard.
    pub fn retarget_requests(
        &self,
    ) -> impl DoubleEndedIterator<Item = &[RetargetRequest]> + ExactSizeIterator {
        self.reports().map(|report| &report.retarget_requests[..])
    }

    pub fn cargo_moves(&self) -> impl Iterator<Item = &CargoMove> {
        self.reports().flat_map(|report| &report.cargo_moves)
    }

    /// A point for each interceptable missile of the team with this index, in no order. Its id is the
    /// missile's slot. Those that ended are among them.
    pub fn interceptable(&self, team: usize) -> impl Iterator<Item = Circle> {
        (0..).step_by(SHARD).zip(self.reports()).flat_map(move |(first, report)| {
            report.probed.interceptable[team]
                .iter()
                .map(move |&one| Circle { id: first + one.id, ..one })
        })
    }
}
