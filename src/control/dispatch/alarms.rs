//! A shard's alarms, as a hashed timing wheel of bit sets.

use crate::control::schedule::PawnRow;
use crate::lanes::Prefetch;
use crate::store::{SlotSet, lengthen, set_bits, state};

/// An alarm that is further off than this many ticks is looked at once in each turn of the wheel.
const TICKS: usize = 64;

state! {
    #[derive(Debug, Default)]
    pub(super) struct Alarms {
        /// For each 64 slots and each tick of a turn, those that may have an alarm then. Their rows have the last word.
        wheels: Vec<[u64; TICKS]> => derived,
    }
}

impl Alarms {
    #[inline]
    pub fn set(&mut self, slot: usize, rows: &[PawnRow]) {
        let Some(tick) = rows[slot].alarm else { return };
        lengthen(&mut self.wheels, rows.len().div_ceil(64), || [0; TICKS]);
        self.wheels[slot / 64][tick as usize % TICKS] |= 1 << (slot % 64);
    }

    /// Adds the slots whose alarms are for this tick to a set, and takes those from their rows.
    #[inline]
    pub fn ring(&mut self, tick: u64, rows: &mut [PawnRow], due: &mut SlotSet) {
        let (now, turn) = (tick as u32, tick as usize % TICKS);
        let words = due.words_mut(self.wheels.len());
        for ((wheel, rows), due) in self.wheels.iter_mut().zip(rows.chunks_mut(64)).zip(words) {
            for own in set_bits(&[std::mem::take(&mut wheel[turn])]) {
                let Some(PawnRow { alarm, .. }) = rows.get_mut(own) else { break };
                *due |= u64::from(alarm.take_if(|&mut alarm| alarm == now).is_some()) << own;
                wheel[turn] |=
                    u64::from(alarm.is_some_and(|it| it as usize % TICKS == turn)) << own;
            }
        }
    }

    pub fn prefetch_all(&self) {
        Prefetch::start(&self.wheels[..]);
    }

    pub fn shrink_to(&mut self, slots: usize) {
        self.wheels.truncate(slots.div_ceil(64));
        self.wheels.shrink_to_fit();
    }
}
