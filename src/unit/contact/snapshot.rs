//! What the tasks of a contact stage share.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::space::LazyTree;
use crate::unit::index::Grids;
use crate::unit::physics::Context;
use crate::unit::table::Table;

#[derive(Clone, Copy)]
pub(super) struct Snapshot<'a> {
    pub table: &'a Table,
    pub grids: &'a Grids,
    /// The grids' tangible circles, if they are too piled up for the grids.
    pub tree: &'a LazyTree,
    pub summaries: &'a [AtomicU64],
    pub context: &'a Context<'a>,
}

/// What a body's neighbours need to know of its contacts.
///
/// A body alone writes its own, in one stage, and the others read it in the next. It is atomic only
/// so that tasks can share the table.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    /// It kept the contacts up to this rank.
    pub cutoff: u32,
    /// The sum of their speeds of approach.
    pub approach: f32,
}

impl Summary {
    pub const NO_CONTACTS: Self = Self { cutoff: 0, approach: 0.0 };

    #[inline(always)]
    pub fn post(self, slot: u32, snapshot: &Snapshot) {
        let bits = u64::from(self.cutoff) << 32 | u64::from(self.approach.to_bits());
        snapshot.summaries[slot as usize].store(bits, Relaxed);
    }

    #[inline(always)]
    pub fn of(slot: u32, snapshot: &Snapshot) -> Self {
        let bits = snapshot.summaries[slot as usize].load(Relaxed);
        Self { cutoff: (bits >> 32) as u32, approach: f32::from_bits(bits as u32) }
    }
}
