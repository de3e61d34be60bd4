//! The table through which missiles see what they fly at.
//!
//! Row 0 stands for a fixed point, and each unit slot has a row above it. Anything else is a
//! [`ExtraTarget`], which has a row below 0 only while something follows it. So both ends can grow with no
//! missile's row changing, and a kernel pays one addition for it.

mod extras;
mod saved;

pub(crate) use extras::ExtraTarget;
use extras::ExtraTargets;
pub(crate) use saved::SavedGuest;

use crate::lanes::{At, Column, Lanes, Mask, Prefetch, V3};
use crate::store::{clone_reusing_buffers, lengthen};

/// The radius of a target that has been removed. Its row still holds its last position.
const GONE: f32 = -1.0;
/// The radius of row 0, which stands for a fixed point that the missile itself remembers.
const FIXED: f32 = -2.0;

/// Spheres, as they were at the start and at the end of the latest tick.
#[derive(Debug)]
pub(crate) struct Targets {
    before: Vec<[f32; 4]>,
    after: Vec<[f32; 4]>,
    /// Where row 0 is in those lists.
    zero: u32,
    extras: ExtraTargets,
}

clone_reusing_buffers!(Targets { before, after, zero, extras });

impl crate::store::Hashed for Targets {
    fn digest(&self, digest: &mut crate::store::Digest, _: &crate::store::Workers) {
        digest.add(self.hash_extras());
    }
}

/// What a row shows.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shown {
    FixedPoint,
    /// The unit in this slot.
    Unit(usize),
    ExtraTarget(ExtraTarget),
}

/// Where each lane's target is at the end of the tick.
pub(crate) struct Sighting<L: Lanes> {
    pub position: V3<L>,
    pub radius: L,
    gone: L::Mask,
}

impl<L: Lanes> Sighting<L> {
    /// Turns removed targets into fixed points, before their rows go to newcomers. It sets
    /// those lanes' bits in `lost`.
    #[inline(always)]
    pub fn forget_if_gone(&self, at: At<L>, rows: &mut Column, lost: &mut u8) {
        if self.gone.any() {
            *lost |= at.bits(self.gone);
            let fixed_point = L::splat(f32::from_bits(Targets::FIXED_POINT));
            rows.set(at, self.gone.select(fixed_point, rows.get(at)));
        }
    }
}

impl Default for Targets {
    fn default() -> Self {
        let rows = vec![V3::zero().row(FIXED)];
        Self { before: rows.clone(), after: rows, zero: 0, extras: ExtraTargets::default() }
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

    /// Shows a new target, which has been standing still.
    pub fn introduce(&mut self, slot: usize, row: [f32; 4]) {
        let index = self.index(Self::row_of(slot));
        for rows in [&mut self.before, &mut self.after] {
            lengthen(rows, index + 1, || row);
            rows[index] = row;
        }
    }

    /// Drops the units' rows from this slot on. Missiles must have flown since they were shown as gone.
    #[allow(dead_code)]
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

    #[inline]
    pub fn shown_in(&self, row: u32) -> Shown {
        match row.cast_signed() {
            0 => Shown::FixedPoint,
            1.. => Shown::Unit(row as usize - 1),
            _ => Shown::ExtraTarget(self.extras.in_row(row)),
        }
    }

    #[inline(always)]
    fn index(&self, row: u32) -> usize {
        row.wrapping_add(self.zero) as usize
    }
}

/// The targets at the end of the tick. A kernel keeps this in registers.
#[derive(Clone, Copy)]
pub(crate) struct TargetView<'a> {
    rows: &'a [[f32; 4]],
    zero: u32,
}

impl TargetView<'_> {
    #[inline(always)]
    pub fn prefetch(self, rows: &Column) {
        for row in rows.0 {
            Prefetch::entry(self.rows, row.wrapping_add(self.zero) as usize).next::<1>();
        }
    }

    /// Looks up each lane's row. Fixed points stay where they were `remembered`.
    #[inline(always)]
    pub fn sight<L: Lanes>(self, at: At<L>, rows: &Column, remembered: V3<L>) -> Sighting<L> {
        let [x, y, z, radius] = at.gather_with(
            #[inline(always)]
            |lane| self.rows[rows.0[lane].wrapping_add(self.zero) as usize],
        );
        let fixed = radius.is_le(L::splat(FIXED));
        Sighting {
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
