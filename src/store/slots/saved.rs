//! Entities in a save, with all that decides which ids come next.

use serde::{Deserialize, Serialize};

use super::Slots;
use crate::model::{Handle, Result, ensure};

/// The records of one kind of entity. Each slot that was ever used is in one of the lists.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedSlots<T> {
    /// In id order.
    pub live: Vec<T>,
    /// The last occupants of the slots that wait to be recycled, and of those that are free.
    pub released: Vec<Handle>,
    pub free: Vec<Handle>,
}

impl<T> SavedSlots<T> {
    /// How many slots were ever used. They are the lowest.
    pub fn slots_used(&self) -> usize {
        self.live.len() + self.released.len() + self.free.len()
    }
}

impl Slots {
    /// `record` makes the record of a live entity.
    pub fn save<T>(&self, mut record: impl FnMut(Handle) -> T) -> SavedSlots<T> {
        let live = Vec::with_capacity(self.len);
        let mut roll = SavedSlots { live, released: Vec::new(), free: Vec::new() };
        for (slot, &generation) in self.generations.iter().take_while(|&&used| used > 0).enumerate()
        {
            let handle = Handle::new(slot, generation);
            if self.is_live(slot) {
                roll.live.push(record(handle));
            } else if self.taken[slot / 64] >> (slot % 64) & 1 == 1 {
                roll.released.push(handle);
            } else {
                roll.free.push(handle);
            }
        }
        roll
    }

    /// Afterwards the roll's ids are known to be distinct, and below its [`SavedSlots::slots_used`].
    pub fn load<T>(roll: &SavedSlots<T>, limit: usize, id: impl Fn(&T) -> Handle) -> Result<Self> {
        let (used, words) = (roll.slots_used(), roll.slots_used().div_ceil(64));
        ensure(used <= limit, "there are more than a world can hold")?;
        ensure(roll.live.is_sorted_by_key(&id), "the ids are out of order")?;
        let mut slots = Self {
            generations: vec![0; words * 64],
            live: vec![0; words],
            taken: vec![0; words],
            first_open_word: 0,
            len: roll.live.len(),
        };
        let handles = (roll.live.iter().map(|record| (id(record), true, true)))
            .chain(roll.released.iter().map(|&handle| (handle, false, true)))
            .chain(roll.free.iter().map(|&handle| (handle, false, false)));
        for (handle, is_live, is_taken) in handles {
            let slot = handle.slot();
            let is_new = slot < used && slots.generations[slot] == 0 && handle.generation() > 0;
            ensure(is_new, "the ids do not name each slot once")?;
            slots.generations[slot] = handle.generation();
            slots.live[slot / 64] |= u64::from(is_live) << (slot % 64);
            slots.taken[slot / 64] |= u64::from(is_taken) << (slot % 64);
        }
        Ok(slots)
    }

    /// Cuts those that were just loaded into runs of `size`, a multiple of 64, that each count from 0.
    pub fn split(&self, size: usize) -> impl Iterator<Item = Self> {
        let words = self.live.chunks(size / 64).zip(self.taken.chunks(size / 64));
        self.generations.chunks(size).zip(words).map(|(generations, (live, taken))| Self {
            generations: generations.into(),
            live: live.into(),
            taken: taken.into(),
            first_open_word: 0,
            len: live.iter().map(|word| word.count_ones() as usize).sum(),
        })
    }
}
