//! Entities in a save, with all that decides which ids come next.

use serde::{Deserialize, Serialize, Serializer};

use super::table::Slots;
use crate::model::{Handle, Result, ensure};

/// The records of one kind of entity. Each list is in id order.
#[derive(Deserialize)]
pub(crate) struct SavedSlots<T> {
    pub live: Vec<T>,
    /// The last occupants of the slots that wait to be recycled.
    pub released: Vec<Handle>,
    /// The last occupants of the free slots, run-length encoded: a slot that is in no list has the
    /// generation of the next one here. Format 1 lists them all.
    ///
    /// Only those beyond the last slot in use are left out, so that a small file cannot ask for huge
    /// lists by slot. Missiles keep no such lists, and are written sparsely.
    pub free: Vec<Handle>,
}

impl<T: Serialize> SavedSlots<T> {
    /// Leaves out the free slots between the live ones too, for [`Slots::load_sparse`].
    pub fn serialize_sparse<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.write(0, serializer)
    }

    /// Merges the runs of free slots that have at least `taken` slots in use below them. That is done
    /// here, so that a list of format 1 is encoded as today's would be, and compares equal.
    fn write<S: Serializer>(&self, taken: usize, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Written<'a, T> {
            live: &'a [T],
            released: &'a [Handle],
            free: Vec<Handle>,
        }
        let is_implied = |index: usize, id: Handle| {
            let next = self.free.get(index + 1);
            id.slot() >= index + taken
                && next.is_some_and(|next| next.generation() == id.generation())
        };
        let free = self.free.iter().enumerate().filter(|&(index, &id)| !is_implied(index, id));
        let free = free.map(|(_, &id)| id).collect();
        Written { live: &self.live, released: &self.released, free }.serialize(serializer)
    }
}

impl<T: Serialize> Serialize for SavedSlots<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.write(self.live.len() + self.released.len(), serializer)
    }
}

impl Slots {
    /// `record` makes the record of a live entity.
    pub fn save<T>(&self, mut record: impl FnMut(Handle) -> T) -> SavedSlots<T> {
        let live = self.iter().map(|slot| record(Handle::new(slot, self.generation(slot))));
        let (released, free) = self.save_vacant();
        SavedSlots { live: live.collect(), released, free }
    }

    fn save_vacant(&self) -> (Vec<Handle>, Vec<Handle>) {
        let (mut released, mut free) = (Vec::new(), Vec::<Handle>::new());
        for slot in (0..self.ever_used()).filter(|&slot| !self.is_live(slot)) {
            let handle = Handle::new(slot, self.generation(slot));
            if self.is_taken(slot) {
                released.push(handle);
            } else {
                free.pop_if(|last| {
                    last.slot() >= self.in_use() && last.generation() == handle.generation()
                });
                free.push(handle);
            }
        }
        (released, free)
    }

    /// Afterwards the live records' ids are known to be distinct, and below [`Self::in_use`].
    pub fn load<T>(saved: &SavedSlots<T>, limit: usize, id: impl Fn(&T) -> Handle) -> Result<Self> {
        let slots = Self::load_sparse(saved, limit, id)?;
        let listed = saved.live.len() + saved.released.len() + saved.free.len();
        ensure(slots.in_use() <= listed, "the ids have gaps").map(|()| slots)
    }

    /// As [`Self::load`], but the slots in use may be far more than the file lists.
    pub fn load_sparse<T>(
        saved: &SavedSlots<T>,
        limit: usize,
        id: impl Fn(&T) -> Handle,
    ) -> Result<Self> {
        let live: Vec<_> = saved.live.iter().map(id).collect();
        Self::load_ids([&live, &saved.released, &saved.free], limit)
    }

    fn load_ids(lists: [&[Handle]; 3], limit: usize) -> Result<Self> {
        let is_in_order = |ids: &&[Handle]| ids.is_sorted_by(|one, next| one.slot() <= next.slot());
        ensure(lists.iter().all(is_in_order), "the ids are out of order")?;
        let end = |ids: &[Handle]| ids.last().map_or(0, |last| last.slot().saturating_add(1));
        let used = lists.into_iter().map(end).fold(0, usize::max);
        ensure(used <= limit, "there are more than a world can hold")?;

        let [mut live, mut released, mut free] = lists.map(|ids| ids.iter().copied().peekable());
        let words = end(lists[0]).max(end(lists[1])).div_ceil(64);
        let [mut live_bits, mut taken_bits] = [(); 2].map(|()| vec![0_u64; words]);
        for (bits, ids) in [(&mut live_bits, &lists[..1]), (&mut taken_bits, &lists[..2])] {
            let slots = ids.iter().copied().flatten().map(|id| id.slot());
            slots.for_each(|slot| bits[slot / 64] |= 1 << (slot % 64));
        }
        let mut named = 0;
        let generations = (0..used).map_while(|slot| {
            let is_here = |id: &Handle| id.slot() == slot;
            let listed = live.next_if(is_here).or_else(|| released.next_if(is_here));
            let id = listed.or_else(|| free.next_if(is_here)).or_else(|| free.peek().copied())?;
            named += usize::from(id.generation() > 0);
            Some(id.generation())
        });
        let slots = Self::from_parts(generations, live_bits, taken_bits);
        // An id whose slot was named before it is never reached.
        let is_left = live.next().or(released.next()).or(free.next()).is_some();
        ensure(named == used && !is_left, "the ids do not name each slot once")?;
        Ok(slots)
    }
}
