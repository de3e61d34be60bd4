//! The triggers of a world, by id and by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::model::limits::TRIGGERS;
use crate::model::{Action, Error, Handle, Result, Trigger, TriggerId, UnitId};
use crate::store::{Definition, Digest, Hashed, Moment, Slots, Workers, state};

/// The most firings that can be asked for in one tick.
pub(super) const MOST_REQUESTS: usize = 1 << 16;
/// The most firings and actions in a tick. Cutting loops is not enough, since triggers that each fire
/// the next one twice double the work at every link.
pub(super) const MOST_STEPS: usize = 1 << 20;

/// A name for scripts to hear, and the unit that set it off.
pub(super) type Signal = (Arc<str>, Option<UnitId>);

/// A trigger that is to fire, and the unit that set it off.
pub(super) type Cause = (TriggerId, Option<UnitId>);

state! {
    /// A trigger in a world.
    #[derive(Debug)]
    pub(super) struct Instance {
        pub id: TriggerId,
        pub trigger: Definition<Trigger>,
        /// The units in its region or in its sight, in id order.
        pub present: Vec<UnitId>,
        /// When it was added, and when it can fire again.
        pub born: Moment,
        pub ready: Moment,
        /// Whether its actions are under way, which they never are between ticks.
        pub firing: bool => derived,
    }
}

impl Instance {
    pub fn new(id: TriggerId, trigger: Trigger, born: Moment) -> Self {
        let (trigger, present) = (Definition::new(trigger), Vec::new());
        Self { id, trigger, present, born, ready: Moment::at(0), firing: false }
    }
}

state! {
    /// Every trigger of a world.
    #[derive(Debug, Default)]
    pub(crate) struct Triggers {
        pub(super) slots: Slots,
        /// By slot, up to the last that is in use.
        pub(super) instances: Vec<Option<Instance>> => by(digest_instances),
        /// Checkpoints share it until a trigger is added or removed.
        pub(super) names: Arc<BTreeMap<Arc<str>, TriggerId>> => derived,
        /// The firings that were asked for, in that order.
        pub(super) requests: Vec<Cause>,
        /// Those of the latest tick, in order: one for each firing and each signal action.
        pub signals: Vec<Signal>,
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
        let full = Error::Full { what: "triggers", limit: TRIGGERS };
        let (slot, generation) = self.slots.claim(TRIGGERS).ok_or(full)?;
        let id = TriggerId(Handle::new(slot, generation));
        Arc::make_mut(&mut self.names).insert(trigger.name.clone(), id);
        self.place(Instance::new(id, trigger, Moment::at(tick)));
        Ok(id)
    }

    /// Has a trigger that an action has just added count from when that action's own was set off, so
    /// that a chain of timers does not drift.
    pub fn backdate(&mut self, id: TriggerId, born: Moment) {
        self.get_mut(id).into_iter().for_each(|instance| instance.born = born);
    }

    pub(super) fn place(&mut self, instance: Instance) {
        let slot = instance.id.0.slot();
        self.instances.resize_with(self.instances.len().max(slot + 1), || None);
        self.instances[slot] = Some(instance);
    }

    /// The actions must have passed [`Action::check_all`].
    pub fn set_actions(&mut self, id: TriggerId, actions: Vec<Action>) -> Result<()> {
        let instance = self.get_mut(id).ok_or(Error::NoSuchTrigger(id))?;
        instance.trigger.sensor.check_cause(&actions)?;
        instance.trigger =
            Definition::new(Trigger { actions, ..Trigger::clone(&instance.trigger) });
        Ok(())
    }

    pub fn remove(&mut self, id: TriggerId) -> Result<()> {
        let name = self.get(id)?.trigger.name.clone();
        Arc::make_mut(&mut self.names).remove(&name);
        self.instances[id.0.slot()] = None;
        while self.instances.pop_if(|last| last.is_none()).is_some() {}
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
        self.instances.iter().flatten().map(|instance| (instance.id, &*instance.trigger))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.keys().map(|name| &**name)
    }

    /// The units that the latest tick left in a trigger's region or in its sight, in id order.
    pub fn present(&self, id: TriggerId) -> Result<&[UnitId]> {
        let instance = self.get(id)?;
        let lacks = || Error::Lacks { owner: format!("trigger {id}"), what: "region or sight" };
        instance.trigger.sensor.is_swept().then_some(&*instance.present).ok_or_else(lacks)
    }

    pub(super) fn get(&self, id: TriggerId) -> Result<&Instance> {
        let instance = self.instances.get(id.0.slot()).and_then(Option::as_ref);
        instance.filter(|instance| instance.id == id).ok_or(Error::NoSuchTrigger(id))
    }

    pub(super) fn get_mut(&mut self, id: TriggerId) -> Option<&mut Instance> {
        self.instances.get_mut(id.0.slot())?.as_mut().filter(|instance| instance.id == id)
    }

    fn digest_instances(&self, digest: &mut Digest, workers: &Workers) {
        self.instances.iter().flatten().for_each(|instance| instance.digest(digest, workers));
    }
}

/// When the triggers run.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    /// How many ticks are complete, counting the one that they end.
    pub tick: u64,
    pub tick_rate: f32,
}
