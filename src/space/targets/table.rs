//! The rows of the target table.

use super::extras::{ExtraRow, ExtraTarget, ExtraTargets};
use crate::lanes::{At, Column, Ints, Lanes, Mask, V2, V3, gather_runs};
use crate::store::{Digest, Elastic, Workers, lengthen, state};

// A negative radius marks a row with no target. A kernel thus learns all that it needs from one
// gather, where a flag beside the row would take a second. Only this folder reads the sign.
/// The radius of a target that has been removed. Its row still holds its last position.
pub(super) const GONE: f32 = -1.0;
/// The radius of row 0, which stands for a fixed point that the missile itself remembers.
const FIXED: f32 = -2.0;

state! {
    /// Spheres, as they were at the start and at the end of the latest tick. The units hash their own
    /// rows, since only they know which are in use.
    #[derive(Debug)]
    pub(crate) struct Targets {
        pub(super) before: Elastic<Vec<[f32; 4]>> => by(digest_extras_before),
        /// An extra target's row here is a copy of its sphere.
        pub(super) after: Elastic<Vec<[f32; 4]>> => derived,
        /// Where row 0 is in those lists.
        pub(super) zero: u32 => derived,
        pub(super) extras: Elastic<ExtraTargets>,
    }
}

/// What a row shows.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RowOwner {
    FixedPoint,
    /// The unit in this slot.
    Unit(usize),
    ExtraTarget(ExtraTarget),
}

/// Where each lane's target is at the end of the tick.
pub(crate) struct TargetLanes<L: Lanes> {
    pub position: V3<L>,
    pub radius: L,
    gone: L::Mask,
}

impl<L: Lanes> TargetLanes<L> {
    /// Turns removed targets into fixed points, before their rows go to newcomers. It sets
    /// those lanes' bits in `lost`.
    #[inline(always)]
    pub fn forget_if_gone(&self, at: At<L>, rows: &mut Column, lost: &mut u16) {
        if self.gone.any() {
            *lost |= at.bits(self.gone);
            let fixed_point = L::splat(f32::from_bits(Targets::FIXED_POINT));
            rows.set(at, self.gone.select(fixed_point, rows.get(at)));
        }
    }
}

impl Default for Targets {
    fn default() -> Self {
        let rows = Elastic::new(vec![V3::zero().row(FIXED)], 1);
        Self { before: rows.clone(), after: rows, zero: 0, extras: Elastic::default() }
    }
}

impl Targets {
    pub const FIXED_POINT: u32 = 0;

    /// The row that shows the owner's slot.
    #[inline]
    pub fn row_of(slot: usize) -> u32 {
        slot as u32 + 1
    }

    #[inline(always)]
    pub fn is_extra(row: u32) -> bool {
        row.cast_signed() < 0
    }

    /// A row for a target that is there, or with no radius for one that was removed.
    #[inline]
    pub fn row(position: V3, radius: Option<f32>) -> [f32; 4] {
        position.row(radius.unwrap_or(GONE))
    }

    /// Whether a row's target has been removed.
    #[inline(always)]
    pub fn is_gone(row: [f32; 4]) -> bool {
        row[3] == GONE
    }

    /// Shows a new target, which has been standing still.
    pub fn introduce(&mut self, slot: usize, row: [f32; 4]) {
        let index = self.index(Self::row_of(slot));
        for rows in [&mut self.before, &mut self.after] {
            lengthen(rows, index + 1, || row);
            rows[index] = row;
            rows.note(index + 1);
        }
    }

    /// Drops the units' rows from this slot on. Missiles must have flown since they were shown as gone.
    pub fn truncate_units(&mut self, slots: usize) {
        let len = self.index(Self::row_of(slots));
        self.before.truncate(len);
        self.after.truncate(len);
    }

    /// Starts a tick. Its rows are those of two ticks ago until the owner brings them up to date.
    pub fn begin_tick(&mut self) {
        std::mem::swap(&mut self.before, &mut self.after);
    }

    /// Where this tick leaves each slot's target.
    #[inline]
    pub fn rows_mut(&mut self) -> &mut [[f32; 4]] {
        &mut self.after[self.zero as usize + 1..]
    }

    /// Each slot's row as the latest tick began, and as it ended.
    #[inline(always)]
    pub fn moves(&self) -> [&[[f32; 4]]; 2] {
        let first = self.zero as usize + 1;
        [&self.before[first..], &self.after[first..]]
    }

    /// Where a target was as the latest tick began, and its radius.
    #[inline]
    pub fn before(&self, row: u32) -> (V3, f32) {
        sphere(self.before[self.index(row)])
    }

    /// Where the latest tick left a target, and its radius.
    #[inline]
    pub fn after(&self, row: u32) -> (V3, f32) {
        sphere(self.after[self.index(row)])
    }

    #[inline(always)]
    pub fn view(&self) -> TargetView<'_> {
        TargetView { rows: &self.after, zero: self.zero }
    }

    /// The same for the start of the tick.
    #[inline(always)]
    pub fn view_before(&self) -> TargetView<'_> {
        TargetView { rows: &self.before, zero: self.zero }
    }

    #[inline]
    pub fn owner_of(&self, row: u32) -> RowOwner {
        match row.cast_signed() {
            0 => RowOwner::FixedPoint,
            1.. => RowOwner::Unit(row as usize - 1),
            _ => RowOwner::ExtraTarget(self.extras.rows[!row as usize].extra),
        }
    }

    #[inline(always)]
    pub(super) fn index(&self, row: u32) -> usize {
        row.wrapping_add(self.zero) as usize
    }
}

/// Extra slot 0 has row -1, slot 1 has row -2, and so on.
pub(super) fn extra_row(slot: usize) -> u32 {
    !(slot as u32)
}

impl Targets {
    #[inline]
    pub fn has_extras(&self) -> bool {
        self.extras.slots.len() > 0
    }

    /// Whether any missile has a row, and so may be intercepted.
    #[inline]
    pub fn has_missiles(&self) -> bool {
        self.extras.missiles > 0
    }

    /// One that nothing follows has no row, and is a fixed point.
    #[inline(never)]
    pub fn row_of_extra(&self, extra: ExtraTarget) -> u32 {
        self.extras.find(extra).map_or(Self::FIXED_POINT, extra_row)
    }

    pub fn is_followed(&self, extra: ExtraTarget) -> bool {
        self.extras.find(extra).is_some_and(|slot| self.extras.rows[slot].followers > 0)
    }

    /// Where one was last published, if it is followed and was still there.
    pub fn locate(&self, extra: ExtraTarget) -> Option<V2> {
        let sphere = self.extras.rows[self.extras.find(extra)?].sphere;
        (!Self::is_gone(sphere)).then(|| V2::new(sphere[0], sphere[1]))
    }

    /// Counts one more follower. The first gets it a row, which shows this sphere.
    pub fn follow(&mut self, extra: ExtraTarget, (centre, radius): (V3, f32)) {
        if let Some(slot) = self.extras.find(extra) {
            return self.extras.rows[slot].followers += 1;
        }
        let sphere = centre.row(radius);
        let Some(slot) = self.extras.add(ExtraRow { extra, followers: 1, sphere }) else { return };
        self.extras.note(slot + 1);
        // Making room moves every unit's row, so it is done seldom.
        if slot >= self.zero as usize {
            let room = (slot + 1).max(64);
            for rows in [&mut self.before, &mut self.after] {
                rows.splice(..0, std::iter::repeat_n(Self::row(V3::zero(), None), room));
                rows.note(room + slot);
            }
            self.zero += room as u32;
        }
        let index = self.index(extra_row(slot));
        (self.before[index], self.after[index]) = (sphere, sphere);
    }

    /// Does nothing to one whose row was released because it is gone.
    pub fn unfollow(&mut self, extra: ExtraTarget) {
        if let Some(slot) = self.extras.find(extra) {
            self.extras.rows[slot].followers -= 1;
        }
    }

    /// Brings the extra targets' rows up to date for a tick. `find` gives the sphere of one that exists.
    pub fn publish_extras(&mut self, find: impl Fn(ExtraTarget) -> Option<(V3, f32)>) {
        self.give_back_memory();
        let zero = self.zero;
        let index = |slot| extra_row(slot).wrapping_add(zero) as usize;
        let ExtraTargets { slots, rows, .. } = &mut *self.extras;
        // Until now, the missiles that ended in the tick before were drawn by these rows. Their copies
        // in the pools' padding lanes let go in this tick, so the rows can be dropped in the next.
        slots.released().for_each(|slot| self.after[index(slot)][3] = GONE);
        slots.recycle();
        for slot in slots.iter() {
            let ExtraRow { extra, sphere, .. } = &mut rows[slot];
            self.before[index(slot)] = *sphere;
            match find(*extra) {
                Some((centre, radius)) => *sphere = centre.row(radius),
                None => sphere[3] = GONE,
            }
            self.after[index(slot)] = *sphere;
        }
    }

    /// Releases the rows that are no longer needed. Missiles must have flown since they were published,
    /// and so have let go of the targets that are gone.
    pub fn dismiss_extras(&mut self) {
        self.extras.release_if(|row| row.followers == 0 || Self::is_gone(row.sphere));
    }

    fn give_back_memory(&mut self) {
        let (in_use, mut spare) = (self.extras.slots.in_use(), 0);
        if self.extras.fit(in_use, ExtraTargets::shrink_to_fit) {
            spare = self.zero as usize - in_use;
            self.zero = in_use as u32;
        }
        for rows in [&mut self.before, &mut self.after] {
            rows.drain(..spare);
            let len = rows.len();
            rows.fit(len, Vec::shrink_to_fit);
        }
    }

    fn digest_extras_before(&self, digest: &mut Digest, _: &Workers) {
        for slot in self.extras.slots.iter() {
            digest.add_words(&self.before[self.index(extra_row(slot))]);
        }
    }
}

/// The targets at the end of the tick. A kernel keeps this in registers.
#[derive(Clone, Copy)]
pub(crate) struct TargetView<'a> {
    rows: &'a [[f32; 4]],
    zero: u32,
}

impl TargetView<'_> {
    /// Looks up each lane's row. Fixed points stay where they were `remembered`.
    #[inline(always)]
    pub fn sight<L: Lanes>(self, at: At<L>, rows: &Column, remembered: V3<L>) -> TargetLanes<L> {
        let [x, y, z, radius] =
            gather_runs::<L, _>(rows.ints(at).plus(self.zero), self.rows, 1, |row| row[0]);
        let fixed = radius.is_le(L::splat(FIXED));
        TargetLanes {
            position: fixed.select3(remembered, V3::new(x, y, z)),
            radius: radius.at_least(L::zero()),
            gone: radius.is_le(L::splat(GONE)) & !fixed,
        }
    }
}

#[inline]
fn sphere([x, y, z, radius]: [f32; 4]) -> (V3, f32) {
    (V3::new(x, y, z), radius.at_least(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Handle, PlatformId};

    #[test]
    fn an_extra_target_has_a_row_only_while_it_is_followed() {
        let extra = |slot| ExtraTarget::Platform(PlatformId(Handle::new(slot, 1)));
        let mut targets = Targets::default();
        targets.introduce(0, V3::Z.row(2.0));
        (0..200).for_each(|slot| targets.follow(extra(slot), (V3::X, slot as f32)));
        assert_eq!(targets.after(Targets::row_of(0)), (V3::Z, 2.0));
        assert_eq!(targets.after(targets.row_of_extra(extra(7))), (V3::X, 7.0));

        (0..200).for_each(|slot| targets.unfollow(extra(slot)));
        targets.dismiss_extras();
        assert!(!targets.has_extras());
        assert_eq!(targets.row_of_extra(extra(7)), Targets::FIXED_POINT);
    }
}
