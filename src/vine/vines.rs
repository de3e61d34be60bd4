//! Every vine of a world.

use std::sync::{Mutex, PoisonError};

use super::plant::Plant;
use crate::model::trace::{Hit, Trace};
use crate::model::vine::{Vine, VineEvent};
use crate::model::{Error, Handle, Result, VineId};
use crate::store::{Digest, Hashed, Slots, Workers, shorten, state};

pub(super) const MOST_VINES: usize = crate::model::limits::VINES;
/// The slots of one task, and the growing vines that are worth a thread.
const PART: usize = 32;

state! {
    /// Every vine of a world, by slot.
    #[derive(Debug, Default)]
    pub(crate) struct Vines {
        pub(super) slots: Slots,
        pub(super) plants: Vec<Plant> => by(digest_live),
        /// The vines that have not stopped, in order.
        pub(super) growing: Vec<VineId> => derived,
    }
}

impl Vines {
    /// The vine must have passed [`Vine::check`]. It takes root in the next step.
    pub fn add(&mut self, vine: Vine) -> Result<VineId> {
        let full = Error::Full { what: "vines", limit: MOST_VINES };
        let (slot, generation) = self.slots.claim(MOST_VINES).ok_or(full)?;
        self.plants.resize_with(self.plants.len().max(slot + 1), || Plant::new(vine));
        self.plants[slot] = Plant::new(vine);
        let id = VineId(Handle::new(slot, generation));
        self.growing.insert(self.growing.partition_point(|&other| other < id), id);
        Ok(id)
    }

    /// Gives the definition, if the vine was there.
    pub fn remove(&mut self, id: VineId) -> Option<Vine> {
        let vine = self.get(id)?.vine;
        self.slots.free(id.0.slot());
        self.plants[id.0.slot()].points = Vec::new();
        shorten(&mut self.plants, self.slots.in_use());
        if let Ok(place) = self.growing.binary_search(&id) {
            self.growing.remove(place);
        }
        Some(vine)
    }

    pub fn get(&self, id: VineId) -> Option<&Plant> {
        self.slots.holds(id.0.slot(), id.0.generation()).then(|| &self.plants[id.0.slot()])
    }

    /// In the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (VineId, &Plant)> {
        let id = |slot| VineId(Handle::new(slot, self.slots.generation(slot)));
        self.slots.iter().map(move |slot| (id(slot), &self.plants[slot]))
    }

    /// Grows the points that are due in a tick, and appends the events in the order of the ids.
    pub fn step(
        &mut self,
        tick_rate: f32,
        trace: impl Fn(&Trace) -> Option<Hit> + Sync,
        events: &mut Vec<VineEvent>,
        workers: &Workers,
    ) {
        let Self { plants, growing, .. } = self;
        let Some(last) = growing.last() else { return };
        let (earlier, shared) = (events.len(), Mutex::new(&mut *events));
        let parts = plants[..=last.0.slot()].chunks_mut(PART).enumerate();
        workers.for_each(growing.len() / PART, parts, |(), (part, plants)| {
            let first = growing.partition_point(|vine| vine.0.slot() < part * PART);
            for &vine in growing[first..].iter().take_while(|it| it.0.slot() / PART == part) {
                let plant = &mut plants[vine.0.slot() % PART];
                let tag = plant.vine.tag;
                // A point takes some 26 traces, so the lock is seldom wanted.
                plant.step(tick_rate, &trace, |kind| {
                    let mut events = shared.lock().unwrap_or_else(PoisonError::into_inner);
                    events.push(VineEvent { kind, vine, tag });
                });
            }
        });
        // One thread leaves them in order, and a stable sort may allocate.
        if !events[earlier..].is_sorted_by_key(|event| event.vine) {
            events[earlier..].sort_by_key(|event| event.vine);
        }
        growing.retain(|vine| plants[vine.0.slot()].stop.is_none());
    }

    fn digest_live(&self, digest: &mut Digest, workers: &Workers) {
        self.iter().for_each(|(_, plant)| plant.digest(digest, workers));
    }
}
