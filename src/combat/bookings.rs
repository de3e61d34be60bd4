//! The damage that is on its way to each unit.

use super::rows::Rows;
use crate::model::UnitId;
use crate::store::state;
use crate::unit::Table;

/// Sums are in these parts of a point, so that what is added can be taken off exactly, in any order.
pub(super) const PARTS: f32 = 1024.0;

state! {
    /// It is the sum of what the missiles in the air have booked.
    #[derive(Debug, Default)]
    pub(crate) struct Bookings {
        pub(super) sums: Rows<u64>,
    }
}

#[inline]
pub(super) fn parts_of(amount: f32) -> u64 {
    // `ceil` is a call into the C library, unless the whole program is built for SSE4.
    let whole = (amount * PARTS) as i64;
    whole.max(0) as u64 + u64::from((whole as f32) < amount * PARTS)
}

impl Bookings {
    /// These two do nothing for a unit that is gone.
    #[inline]
    pub fn add(&mut self, (unit, amount): (UnitId, f32), table: &Table) {
        self.change(table.find(unit), parts_of(amount));
    }

    #[inline]
    pub fn release(&mut self, (unit, amount): (UnitId, f32), table: &Table) {
        self.change(table.find(unit), parts_of(amount).wrapping_neg());
    }

    #[inline]
    fn change(&mut self, slot: Option<usize>, parts: u64) {
        match slot.map(|slot| (slot, self.sums.as_mut_slice().get_mut(slot))) {
            Some((_, Some(sum))) => *sum = sum.wrapping_add(parts),
            Some((slot, None)) => self.sums.set(slot, parts),
            None => {}
        }
    }

    pub(super) fn clear(&mut self, slot: usize) {
        self.sums.set(slot, 0);
    }

    /// In [`PARTS`] of a point.
    #[inline]
    pub(super) fn sum(&self, slot: usize) -> u64 {
        self.sums.get(slot)
    }
}
