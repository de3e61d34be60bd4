//! The target table in a save. Units' rows are in their own records.

use serde::{Deserialize, Serialize};

use super::extras::{ExtraTargets, MOST_GUESTS, Visit, row_of};
use super::{ExtraTarget, GONE, Targets};
use crate::lanes::V3;
use crate::model::limits::{COORDINATE, FAR_OFF, check_number, check_vector};
use crate::model::{Handle, PlatformId, Result, ensure, in_record};
use crate::store::{SavedSlots, Slots};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedGuest {
    id: Handle,
    #[serde(rename = "guest")]
    extra: ExtraTarget,
    followers: u32,
    /// Its rows as the latest tick began and ended.
    tick_start: [f32; 4],
    tick_end: [f32; 4],
}

impl Targets {
    pub fn save_extras(&self) -> SavedSlots<SavedGuest> {
        self.extras.slots.save(|id| {
            let Visit { extra, followers, sphere } = self.extras.visits[id.slot()];
            let tick_start = self.before[self.index(row_of(id.slot()))];
            SavedGuest { id, extra, followers, tick_start, tick_end: sphere }
        })
    }

    /// `units` has each slot's rows as the latest tick began and ended, which must have been checked.
    pub fn load(extras: &SavedSlots<SavedGuest>, units: &[[[f32; 4]; 2]]) -> Result<Self> {
        let slots = in_record("guests", Slots::load(extras, MOST_GUESTS, |extra| extra.id))?;
        let (zero, gone) = (extras.slots_used(), Self::row(V3::zero(), None));
        let fixed_point = Self::default().after;
        let [before, after] = [0, 1].map(|end| {
            let rows = std::iter::repeat_n(gone, zero).chain(fixed_point.iter().copied());
            rows.chain(units.iter().map(|rows| rows[end])).collect()
        });
        let nobody =
            Visit { extra: PlatformId(Handle::new(0, 1)).into(), followers: 0, sphere: gone };
        let none = ExtraTargets { slots, visits: vec![nobody; zero], slot_of: Default::default() };
        let mut targets = Self { before, after, zero: zero as u32, extras: none };
        for &SavedGuest { id, extra, followers, tick_start, tick_end } in &extras.live {
            let checked = Self::check_row(tick_start).and(Self::check_row(tick_end));
            in_record(format_args!("guest {id}"), checked)?;
            ensure(followers as usize <= MOST_GUESTS, "a guest has too many followers")?;
            let is_new = targets.extras.slot_of.insert(extra, id.slot()).is_none();
            ensure(is_new, "a guest has two rows")?;
            targets.extras.visits[id.slot()] = Visit { extra, followers, sphere: tick_end };
            let index = targets.index(row_of(id.slot()));
            (targets.before[index], targets.after[index]) = (tick_start, tick_end);
        }
        Ok(targets)
    }

    pub fn check_row([x, y, z, radius]: [f32; 4]) -> Result<()> {
        check_vector("its position", [x, y, z].into(), FAR_OFF)?;
        if radius == GONE { Ok(()) } else { check_number("its radius", radius, 0.0, COORDINATE) }
    }

    /// Refuses a table in which a guest counts fewer followers than will let go of it.
    pub fn check_followers(&self, followed: impl Iterator<Item = ExtraTarget>) -> Result<()> {
        let mut counts: Vec<_> =
            self.extras.visits.iter().map(|visit| i64::from(visit.followers)).collect();
        followed
            .filter_map(|extra| self.extras.slot_of.get(&extra))
            .for_each(|&slot| counts[slot] -= 1);
        ensure(counts.iter().all(|&left| left >= 0), "a guest has more followers than it counts")
    }
}
