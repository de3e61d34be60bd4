//! The target table in a save. Units' rows are in their own records.

use serde::{Deserialize, Serialize};

use super::extras::{ExtraRow, ExtraTarget, ExtraTargets, MOST_EXTRAS};
use super::table::{GONE, Targets, extra_row};
use crate::lanes::V3;
use crate::model::limits::{COORDINATE, FAR_OFF, check_number, check_vector};
use crate::model::{Handle, Result, ensure, in_record};
use crate::store::{Elastic, SavedSlots, Slots};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedExtraTarget {
    id: Handle,
    #[serde(rename = "guest")]
    extra: ExtraTarget,
    followers: u32,
    /// Its rows as the latest tick began and ended.
    tick_start: [f32; 4],
    tick_end: [f32; 4],
}

impl Targets {
    pub fn save_extras(&self) -> SavedSlots<SavedExtraTarget> {
        self.extras.slots.save(|id| {
            let ExtraRow { extra, followers, sphere } = self.extras.rows[id.slot()];
            let tick_start = self.before[self.index(extra_row(id.slot()))];
            SavedExtraTarget { id, extra, followers, tick_start, tick_end: sphere }
        })
    }

    /// `units` has each slot's rows as the latest tick began and ended, which must have been checked.
    pub fn load(saved: &SavedSlots<SavedExtraTarget>, units: &[[[f32; 4]; 2]]) -> Result<Self> {
        let slots = in_record("extra targets", Slots::load(saved, MOST_EXTRAS, |extra| extra.id))?;
        let (zero, gone) = (slots.in_use(), Self::row(V3::zero(), None));
        let [before, after] = [0, 1].map(|end| {
            let rows = std::iter::repeat_n(gone, zero).chain([Self::default().after[0]]);
            let rows = rows.chain(units.iter().map(|rows| rows[end]));
            Elastic::new(rows.collect(), zero + units.len())
        });
        let extras = Elastic::new(ExtraTargets::with_slots(slots), zero);
        let mut targets = Self { before, after, zero: zero as u32, extras };
        for &SavedExtraTarget { id, extra, followers, tick_start, tick_end } in &saved.live {
            let checked = Self::check_row(tick_start).and(Self::check_row(tick_end));
            in_record(format_args!("extra target {id}"), checked)?;
            ensure(followers as usize <= MOST_EXTRAS, "a target has too many followers")?;
            ensure(targets.extras.find(extra).is_none(), "a target has two rows")?;
            targets.extras.put(id.slot(), ExtraRow { extra, followers, sphere: tick_end });
            let index = targets.index(extra_row(id.slot()));
            (targets.before[index], targets.after[index]) = (tick_start, tick_end);
        }
        Ok(targets)
    }

    pub fn check_row([x, y, z, radius]: [f32; 4]) -> Result<()> {
        check_vector("its position", [x, y, z].into(), FAR_OFF)?;
        if radius == GONE { Ok(()) } else { check_number("its radius", radius, 0.0, COORDINATE) }
    }

    /// Refuses a table in which a target counts fewer followers than will let go of it.
    pub fn check_followers(&self, followed: impl Iterator<Item = ExtraTarget>) -> Result<()> {
        let mut left: Vec<_> =
            self.extras.rows.iter().map(|row| i64::from(row.followers)).collect();
        followed.filter_map(|extra| self.extras.find(extra)).for_each(|slot| left[slot] -= 1);
        ensure(left.iter().all(|&left| left >= 0), "a target has more followers than it counts")
    }
}
