//! Which of a group's numbers each of its units has.
//!
//! A unit's number decides its turn to be steered, and its spot in the layouts of a wave. It keeps
//! that number while others die, and a reinforcement takes over the number of one that did.

use serde::{Deserialize, Serialize};

use super::buffers::{clone_into_buffers, release_spare};
use crate::UnitId;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Numbering {
    /// Whether the group has been spawned, and not removed since.
    #[serde(rename = "is_in_the_field")]
    pub is_spawned: bool,
    /// Those of its first units. Each later one's is its index, so this is empty until one is lost.
    numbers: Vec<u32>,
}

clone_into_buffers!(Numbering { is_spawned, numbers });

impl Numbering {
    pub fn fits(&self, units: &[UnitId]) -> bool {
        self.numbers.len() <= units.len()
    }

    /// That of the unit at an index.
    pub fn number_of(&self, index: usize) -> u32 {
        self.numbers.get(index).copied().unwrap_or(index as u32)
    }

    /// Drops the units that are lost. It asks about each once, in order.
    pub fn remove_if(&mut self, units: &mut Vec<UnitId>, mut is_lost: impl FnMut(UnitId) -> bool) {
        let Some(mut kept) = units.iter().position(|&unit| is_lost(unit)) else { return };
        self.make_explicit(units.len());
        for index in kept + 1..units.len() {
            if !is_lost(units[index]) {
                (units[kept], self.numbers[kept]) = (units[index], self.numbers[index]);
                kept += 1;
            }
        }
        units.truncate(kept);
        self.numbers.truncate(kept);
        release_spare(units);
        release_spare(&mut self.numbers);
    }

    /// The lowest free numbers, as many as bring a group of `present` units up to `count`.
    pub fn free_numbers(&self, present: usize, count: u32) -> Vec<u32> {
        let missing = (count as usize).saturating_sub(present);
        if missing == 0 {
            return Vec::new();
        }
        let mut is_free = vec![true; count as usize];
        let taken = self.numbers.iter().map(|&number| number as usize);
        for number in taken.chain(self.numbers.len()..present) {
            is_free.get_mut(number).into_iter().for_each(|is_free| *is_free = false);
        }
        (0..count).filter(|&number| is_free[number as usize]).take(missing).collect()
    }

    /// Gives numbers to the units that have just joined `present` others.
    pub fn assign(&mut self, present: usize, numbers: &[u32]) {
        self.make_explicit(present);
        self.numbers.extend(numbers);
    }

    /// The units whose numbers leave `turn` when they are divided by `period`.
    pub fn due(&self, units: &[UnitId], turn: u32, period: u32) -> impl Iterator<Item = UnitId> {
        let (listed, rest) = units.split_at(self.numbers.len());
        let listed = listed.iter().zip(&self.numbers);
        let skipped = (turn as usize + period as usize - self.numbers.len() % period as usize)
            % period as usize;
        (listed.filter(move |&(_, number)| number % period == turn).map(|(&unit, _)| unit))
            .chain(rest.iter().skip(skipped).step_by(period as usize).copied())
    }

    fn make_explicit(&mut self, units: usize) {
        self.numbers.extend(self.numbers.len() as u32..units as u32);
    }
}
