//! What controllers did in a tick that the ends of their pawns' moves do not show.

use crate::control::pawn::{Corner, Outbox};
use crate::lanes::V3;
use crate::unit::Table;

/// Both lists are by slot.
#[derive(Debug, Default)]
pub(crate) struct Detours {
    corners: Vec<Corner>,
    /// Where their motion had left the pawns that were then put elsewhere.
    uncorrected: Vec<(usize, V3)>,
}

impl Detours {
    pub(super) fn clear(&mut self) {
        self.corners.clear();
        self.uncorrected.clear();
    }

    /// Tasks must come in order.
    pub(super) fn take_corners(&mut self, outbox: &mut Outbox) {
        outbox.corners.sort_unstable_by_key(|corner| (corner.slot, corner.order));
        self.corners.append(&mut outbox.corners);
    }

    /// Shards must come in order, each before its corrections are made.
    pub(super) fn note_corrections(&mut self, outbox: &Outbox, table: &Table) {
        let (first, slots) = (self.uncorrected.len(), outbox.corrections.iter());
        self.uncorrected.extend(slots.map(|&(slot, _)| (slot, table.position(slot).into())));
        self.uncorrected[first..].sort_unstable_by_key(|&(slot, _)| slot);
    }

    /// The points that a pawn passed, in order.
    #[inline]
    pub fn corners(&self, slot: usize) -> impl Iterator<Item = &Corner> {
        let first = self.corners.partition_point(|corner| corner.slot < slot);
        self.corners[first..].iter().take_while(move |corner| corner.slot == slot)
    }

    #[inline]
    pub fn uncorrected(&self, slot: usize) -> Option<V3> {
        let found = self.uncorrected.binary_search_by_key(&slot, |&(slot, _)| slot);
        found.ok().map(|index| self.uncorrected[index].1)
    }
}
