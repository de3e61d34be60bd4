//! The targets that are not units. Few of them are ever aimed at, so they get rows on demand.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::model::limits::ENTITIES;
use crate::model::{MissileId, PlatformId, Target};
use crate::store::{Digest, Hashed, Slots, Workers, state};

/// More than there can be missiles and observers to follow them.
pub(super) const MOST_EXTRAS: usize = 4 * ENTITIES;

/// Something other than a unit that a missile can fly at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum ExtraTarget {
    Platform(PlatformId),
    Missile(MissileId),
}

impl ExtraTarget {
    #[inline]
    pub fn of(target: Target) -> Option<Self> {
        target.platform().map(Self::Platform).or(target.missile().map(Self::Missile))
    }
}

impl From<PlatformId> for ExtraTarget {
    #[inline]
    fn from(platform: PlatformId) -> Self {
        Self::Platform(platform)
    }
}

state! {
    copy
    #[derive(Debug)]
    pub(super) struct ExtraRow {
        pub extra: ExtraTarget => serialised,
        /// The missiles and observers that need its row.
        pub followers: u32,
        /// As it was last published.
        pub sphere: [f32; 4],
    }
}

state! {
    #[derive(Debug, Default)]
    pub(super) struct ExtraTargets {
        pub slots: Slots,
        pub rows: Vec<ExtraRow> => by(digest_live_rows),
        /// Only ever looked up, so its order cannot show.
        slot_of: HashMap<ExtraTarget, usize> => derived,
        /// How many of them are missiles.
        pub missiles: usize => derived,
    }
}

impl ExtraTargets {
    /// Each live slot must then be [`Self::put`].
    pub fn with_slots(slots: Slots) -> Self {
        Self { slots, ..Self::default() }
    }

    #[inline]
    pub fn find(&self, extra: ExtraTarget) -> Option<usize> {
        self.slot_of.get(&extra).copied()
    }

    pub fn add(&mut self, row: ExtraRow) -> Option<usize> {
        let (slot, _) = self.slots.claim(MOST_EXTRAS)?;
        self.put(slot, row);
        Some(slot)
    }

    pub fn put(&mut self, slot: usize, row: ExtraRow) {
        self.rows.resize(self.rows.len().max(slot + 1), row);
        self.rows[slot] = row;
        self.slot_of.insert(row.extra, slot);
        self.missiles += usize::from(matches!(row.extra, ExtraTarget::Missile(_)));
    }

    pub fn release_if(&mut self, is_done: impl Fn(&ExtraRow) -> bool) {
        for (slot, row) in self.rows.iter().enumerate().take(self.slots.in_use()) {
            if self.slots.is_live(slot) && is_done(row) {
                self.slots.release(slot);
                self.slot_of.remove(&row.extra);
                self.missiles -= usize::from(matches!(row.extra, ExtraTarget::Missile(_)));
            }
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.rows.truncate(self.slots.in_use());
        self.rows.shrink_to_fit();
        self.slot_of.shrink_to_fit();
    }

    fn digest_live_rows(&self, digest: &mut Digest, workers: &Workers) {
        self.slots.iter().for_each(|slot| self.rows[slot].digest(digest, workers));
    }
}
