//! The targets that are not units. Few of them are ever aimed at, so they get rows on demand.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{GONE, Targets};
use crate::lanes::{V2, V3};
use crate::model::{MissileId, PlatformId, Target};
use crate::store::{Digest, Slots, clone_reusing_buffers};

/// More than there can be missiles and observers to follow them, and few enough for a row's sign.
pub(super) const MOST_GUESTS: usize = 1 << 30;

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

#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub(super) extra: ExtraTarget,
    /// The missiles and observers that need its row.
    pub(super) followers: u32,
    /// Its latest row.
    pub(super) sphere: [f32; 4],
}

/// Slot 0 has row -1, slot 1 has row -2, and so on.
#[derive(Debug, Default)]
pub(super) struct ExtraTargets {
    pub(super) slots: Slots,
    pub(super) visits: Vec<Visit>,
    /// Only ever looked up, so its order cannot show.
    pub(super) slot_of: HashMap<ExtraTarget, usize>,
}

clone_reusing_buffers!(ExtraTargets { slots, visits, slot_of });

impl ExtraTargets {
    pub fn in_row(&self, row: u32) -> ExtraTarget {
        self.visits[!row as usize].extra
    }
}

pub(super) fn row_of(slot: usize) -> u32 {
    !(slot as u32)
}

impl Targets {
    #[inline]
    pub fn has_extras(&self) -> bool {
        self.extras.slots.len() > 0
    }

    /// A guest that nothing follows has no row, and is a fixed point.
    #[inline(never)]
    pub fn row_of_extra(&self, extra: ExtraTarget) -> u32 {
        self.extras.slot_of.get(&extra).map_or(Self::FIXED_POINT, |&slot| row_of(slot))
    }

    /// Whether any missile has a row, and so may be intercepted.
    pub fn shows_missiles(&self) -> bool {
        let ExtraTargets { slots, visits, .. } = &self.extras;
        slots.iter().any(|slot| matches!(visits[slot].extra, ExtraTarget::Missile(_)))
    }

    pub fn is_followed(&self, extra: ExtraTarget) -> bool {
        self.extras.slot_of.get(&extra).is_some_and(|&slot| self.extras.visits[slot].followers > 0)
    }

    /// Where a guest was last published, if it is followed and was still there.
    pub fn locate(&self, extra: ExtraTarget) -> Option<V2> {
        let [x, y, _, radius] = self.extras.visits[*self.extras.slot_of.get(&extra)?].sphere;
        (radius != GONE).then(|| V2::new(x, y))
    }

    /// Counts one more follower of a guest. The first gets it a row, which shows this sphere.
    pub fn follow(&mut self, extra: ExtraTarget, (centre, radius): (V3, f32)) {
        let ExtraTargets { slots, visits, slot_of } = &mut self.extras;
        if let Some(&slot) = slot_of.get(&extra) {
            return visits[slot].followers += 1;
        }
        let Some((slot, _)) = slots.claim(MOST_GUESTS) else { return };
        let visit = Visit { extra, followers: 1, sphere: centre.row(radius) };
        visits.resize(visits.len().max(slot + 1), visit);
        visits[slot] = visit;
        slot_of.insert(extra, slot);

        // Making room moves every unit's row, so it is done seldom.
        if slot >= self.zero as usize {
            let room = (slot + 1).max(64);
            for rows in [&mut self.before, &mut self.after] {
                rows.splice(..0, std::iter::repeat_n(Self::row(V3::zero(), None), room));
            }
            self.zero += room as u32;
        }
        let index = self.index(row_of(slot));
        (self.before[index], self.after[index]) = (visit.sphere, visit.sphere);
    }

    /// Does nothing to a guest that was dismissed because it is gone.
    pub fn unfollow(&mut self, extra: ExtraTarget) {
        if let Some(&slot) = self.extras.slot_of.get(&extra) {
            self.extras.visits[slot].followers -= 1;
        }
    }

    /// Brings the guests' rows up to date for a tick. `find` gives the sphere of one that exists.
    pub fn publish_extras(&mut self, find: impl Fn(ExtraTarget) -> Option<(V3, f32)>) {
        // Until now, the missiles that ended in the tick before were drawn by these rows.
        self.extras.slots.recycle();
        for slot in self.extras.slots.iter() {
            let index = self.index(row_of(slot));
            let Visit { extra, sphere, .. } = &mut self.extras.visits[slot];
            self.before[index] = *sphere;
            match find(*extra) {
                Some((centre, radius)) => *sphere = centre.row(radius),
                None => sphere[3] = GONE,
            }
            self.after[index] = *sphere;
        }
    }

    /// Frees the rows that are no longer needed. Missiles must have flown since they were published,
    /// and so have let go of the guests that are gone.
    pub fn dismiss_extras(&mut self) {
        let ExtraTargets { slots, visits, slot_of } = &mut self.extras;
        for (slot, visit) in visits.iter().enumerate() {
            if slots.is_live(slot) && (visit.followers == 0 || visit.sphere[3] == GONE) {
                slots.release(slot);
                slot_of.remove(&visit.extra);
            }
        }
    }

    /// It is 0 if there never was a guest.
    pub fn hash_extras(&self) -> u64 {
        if self.extras.visits.is_empty() {
            return 0;
        }
        let mut digest = Digest::new(b"guests  ");
        self.extras.slots.digest(&mut digest);
        for slot in self.extras.slots.iter() {
            let Visit { extra, followers, sphere } = self.extras.visits[slot];
            let (kind, id) = match extra {
                ExtraTarget::Platform(id) => (0, id.to_bits()),
                ExtraTarget::Missile(id) => (1 << 32, id.to_bits()),
            };
            digest.add_words(&[id, kind | u64::from(followers)]);
            digest.add_words(&sphere);
        }
        digest.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Handle;

    #[test]
    fn a_extra_has_a_row_only_while_it_is_followed() {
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
