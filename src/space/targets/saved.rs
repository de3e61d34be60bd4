//! The target table in a save. Units' rows are in their own records.

use serde::{Deserialize, Serialize};

use super::guests::{Guests, MOST_GUESTS, Visit, row_of};
use super::{GONE, Guest, Targets};
use crate::lanes::V3;
use crate::model::limits::{COORDINATE, FAR_OFF, check_number, check_vector};
use crate::model::{Handle, PlatformId, Result, ensure, in_record};
use crate::store::{Roll, Slots};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedGuest {
    id: Handle,
    guest: Guest,
    followers: u32,
    /// Its rows as the latest tick began and ended.
    tick_start: [f32; 4],
    tick_end: [f32; 4],
}

impl Targets {
    pub fn save_guests(&self) -> Roll<SavedGuest> {
        self.guests.slots.save(|id| {
            let Visit { guest, followers, sphere } = self.guests.visits[id.slot()];
            let tick_start = self.before[self.index(row_of(id.slot()))];
            SavedGuest { id, guest, followers, tick_start, tick_end: sphere }
        })
    }

    /// `units` has each slot's rows as the latest tick began and ended, which must have been checked.
    pub fn load(guests: &Roll<SavedGuest>, units: &[[[f32; 4]; 2]]) -> Result<Self> {
        let slots = in_record("guests", Slots::load(guests, MOST_GUESTS, |guest| guest.id))?;
        let (zero, gone) = (guests.slots_used(), Self::row(V3::zero(), None));
        let fixed_point = Self::default().after;
        let [before, after] = [0, 1].map(|end| {
            let rows = std::iter::repeat_n(gone, zero).chain(fixed_point.iter().copied());
            rows.chain(units.iter().map(|rows| rows[end])).collect()
        });
        let nobody =
            Visit { guest: PlatformId(Handle::new(0, 1)).into(), followers: 0, sphere: gone };
        let none = Guests { slots, visits: vec![nobody; zero], slot_of: Default::default() };
        let mut targets = Self { before, after, zero: zero as u32, guests: none };
        for &SavedGuest { id, guest, followers, tick_start, tick_end } in &guests.live {
            let checked = Self::check_row(tick_start).and(Self::check_row(tick_end));
            in_record(format_args!("guest {id}"), checked)?;
            ensure(followers as usize <= MOST_GUESTS, "a guest has too many followers")?;
            let is_new = targets.guests.slot_of.insert(guest, id.slot()).is_none();
            ensure(is_new, "a guest has two rows")?;
            targets.guests.visits[id.slot()] = Visit { guest, followers, sphere: tick_end };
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
    pub fn check_followers(&self, followed: impl Iterator<Item = Guest>) -> Result<()> {
        let mut counts: Vec<_> =
            self.guests.visits.iter().map(|visit| i64::from(visit.followers)).collect();
        followed
            .filter_map(|guest| self.guests.slot_of.get(&guest))
            .for_each(|&slot| counts[slot] -= 1);
        ensure(counts.iter().all(|&left| left >= 0), "a guest has more followers than it counts")
    }
}
