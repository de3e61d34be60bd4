//! Triggers. Their [`sensors`] only read the world, side by side, and list what sets them off. The
//! [`cascade`] then fires them one at a time, and hands the world each action that is its to do.

mod cascade;
mod saved;
mod sensors;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use cascade::{Cascade, PendingAction};
pub(crate) use saved::SavedTriggers;
pub(crate) use sensors::{Passer, SensorScratch, Surroundings};

use crate::model::{Error, Handle, Result, Sensor, Trigger, TriggerId, UnitId};
use crate::store::{Digest, Slots, clone_reusing_buffers};

const MOST_TRIGGERS: usize = 1 << 16;
/// The most firings that can be asked for in one tick.
const MOST_REQUESTS: usize = 1 << 16;

/// A name for scripts to hear, and the unit that set it off.
pub(crate) type Signal = (Arc<str>, Option<UnitId>);

/// A trigger that is to fire, and the unit that set it off.
type Cause = (TriggerId, Option<UnitId>);

/// A trigger in a world.
#[derive(Debug)]
struct Armed {
    id: TriggerId,
    trigger: Arc<Trigger>,
    /// The definition's, so that hashing need not visit it.
    hash: u64,
    /// The units in its region or in its sight, in id order.
    present: Vec<UnitId>,
    /// The tick count when it was added.
    born: u64,
    /// The tick count from which it can fire again.
    ready: u64,
    /// Whether its actions are under way, which they never are between ticks.
    firing: bool,
}

clone_reusing_buffers!(Armed { id, trigger, hash, present, born, ready, firing });

impl Armed {
    fn new(id: TriggerId, trigger: Arc<Trigger>, tick: u64) -> Self {
        let mut digest = Digest::new(b"trigger ");
        digest.add_serialised(&trigger);
        let (hash, present) = (digest.finish(), Vec::new());
        Self { id, trigger, hash, present, born: tick, ready: tick, firing: false }
    }
}

/// Every trigger of a world.
#[derive(Debug, Default)]
pub(crate) struct Triggers {
    slots: Slots,
    /// By slot.
    armed: Vec<Option<Armed>>,
    /// Checkpoints share it until a trigger is added or removed.
    names: Arc<BTreeMap<Arc<str>, TriggerId>>,
    /// The firings that were asked for, in that order.
    requests: Vec<Cause>,
    /// Those of the latest tick, in order: one for each firing and each signal action.
    pub signals: Vec<Signal>,
}

clone_reusing_buffers!(Triggers { slots, armed, names, requests, signals });

impl crate::store::Hashed for Triggers {
    fn digest(&self, digest: &mut crate::store::Digest, _: &crate::store::Workers) {
        digest.add(self.hash());
    }
}

impl Triggers {
    /// Whether a tick has nothing to do for them.
    pub fn is_idle(&self) -> bool {
        self.slots.len() == 0 && self.requests.is_empty()
    }

    /// The trigger must have passed [`Trigger::check`].
    pub fn add(&mut self, trigger: Trigger, tick: u64) -> Result<TriggerId> {
        if self.find(&trigger.name).is_some() {
            let found = format_args!("`{}`", trigger.name);
            return Err(Error::invalid("a trigger's name", found, "one that no other has"));
        }
        let full = Error::Full { what: "triggers", limit: MOST_TRIGGERS };
        let (slot, generation) = self.slots.claim(MOST_TRIGGERS).ok_or(full)?;
        let id = TriggerId(Handle::new(slot, generation));
        Arc::make_mut(&mut self.names).insert(trigger.name.clone(), id);
        self.armed.resize_with(self.armed.len().max(slot + 1), || None);
        self.armed[slot] = Some(Armed::new(id, Arc::new(trigger), tick));
        Ok(id)
    }

    pub fn remove(&mut self, id: TriggerId) -> Result<()> {
        let name = self.get(id)?.trigger.name.clone();
        Arc::make_mut(&mut self.names).remove(&name);
        self.armed[id.0.slot()] = None;
        self.slots.release(id.0.slot());
        self.slots.recycle();
        Ok(())
    }

    /// Has a trigger fire in the next cascade.
    pub fn request(&mut self, id: TriggerId, by: Option<UnitId>) -> Result<()> {
        self.get(id)?;
        if self.requests.len() == MOST_REQUESTS {
            return Err(Error::Full { what: "firings that wait for a tick", limit: MOST_REQUESTS });
        }
        self.requests.push((id, by));
        Ok(())
    }

    pub fn find(&self, name: &str) -> Option<TriggerId> {
        self.names.get(name).copied()
    }

    /// In the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (TriggerId, &Trigger)> {
        self.armed.iter().flatten().map(|armed| (armed.id, &*armed.trigger))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.keys().map(|name| &**name)
    }

    /// The units that the latest tick left in a trigger's region or in its sight, in id order.
    pub fn present(&self, id: TriggerId) -> Result<&[UnitId]> {
        let armed = self.get(id)?;
        match armed.trigger.sensor {
            Sensor::Enter(_) | Sensor::Leave(_) | Sensor::Sight(..) => Ok(&armed.present),
            _ => Err(Error::Lacks { owner: format!("trigger {id}"), what: "region or sight" }),
        }
    }

    fn get(&self, id: TriggerId) -> Result<&Armed> {
        let armed = self.armed.get(id.0.slot()).and_then(Option::as_ref);
        armed.filter(|armed| armed.id == id).ok_or(Error::NoSuchTrigger(id))
    }

    fn get_mut(&mut self, id: TriggerId) -> Option<&mut Armed> {
        self.armed.get_mut(id.0.slot())?.as_mut().filter(|armed| armed.id == id)
    }

    /// It is 0 if there never was a trigger.
    pub fn hash(&self) -> u64 {
        if self.armed.is_empty() {
            return 0;
        }
        let mut digest = Digest::new(b"triggers");
        self.slots.digest(&mut digest);
        digest.add_serialised(&(&self.requests, &self.signals));
        for Armed { hash, present, born, ready, .. } in self.armed.iter().flatten() {
            digest.add_words(&[*hash, *born, *ready, present.len() as u64]);
            present.iter().for_each(|unit| digest.add(unit.to_bits()));
        }
        digest.finish()
    }
}

/// When the triggers run.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    /// How many ticks are complete, counting the one that they end.
    pub tick: u64,
    pub tick_rate: f32,
}

impl Clock {
    /// The whole ticks that cover a time. One that is whole but for rounding gains none.
    fn ticks_in(self, seconds: f32) -> u64 {
        let ticks = f64::from(seconds) * f64::from(self.tick_rate);
        (ticks * (1.0 - f64::from(f32::EPSILON))).ceil() as u64
    }
}
