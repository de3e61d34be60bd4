//! Triggers in a save.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::table::{Cause, Instance, MOST_REQUESTS, Signal, Triggers};
use crate::model::limits::TRIGGERS;
use crate::model::{Result, Sensor, Trigger, TriggerId, UnitId, ensure, in_record};
use crate::store::{Moment, SavedSlots, Slots};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedTriggers {
    triggers: SavedSlots<SavedTrigger>,
    requests: Vec<Cause>,
    signals: Vec<Signal>,
}

#[derive(Serialize, Deserialize)]
struct SavedTrigger {
    id: TriggerId,
    definition: Trigger,
    present: Vec<UnitId>,
    born: u64,
    ready: u64,
    /// The rest of those two [`Moment`]s.
    #[serde(default)]
    born_early: f64,
    #[serde(default)]
    ready_early: f64,
}

impl Triggers {
    pub fn save(&self) -> SavedTriggers {
        let triggers = self.slots.save(|id| {
            let instance = self.instances[id.slot()].clone().expect("a live slot has a trigger");
            let Instance { id, trigger, present, born, ready, firing: _ } = instance;
            SavedTrigger {
                id,
                definition: Trigger::clone(&trigger),
                present,
                born: born.tick,
                ready: ready.tick,
                born_early: born.early,
                ready_early: ready.early,
            }
        });
        SavedTriggers { triggers, requests: self.requests.clone(), signals: self.signals.clone() }
    }

    pub fn load(saved: SavedTriggers, tick: u64) -> Result<Self> {
        let SavedTriggers { triggers, requests, signals } = saved;
        let slots = in_record("triggers", Slots::load(&triggers, TRIGGERS, |one| one.id.0))?;
        ensure(requests.len() <= MOST_REQUESTS, "too many firings are waiting")?;
        let mut loaded = Self { slots, requests, signals, ..Self::default() };
        for trigger in triggers.live {
            let [born, ready] =
                in_record(format_args!("trigger {}", trigger.id), trigger.check(tick))?;
            let SavedTrigger { id, definition, present, .. } = trigger;
            let is_new =
                Arc::make_mut(&mut loaded.names).insert(definition.name.clone(), id).is_none();
            ensure(is_new, "two triggers have one name")?;
            loaded.place(Instance { present, ready, ..Instance::new(id, definition, born) });
        }
        Ok(loaded)
    }
}

impl SavedTrigger {
    /// Gives when it was added, and when it is ready.
    fn check(&self, tick: u64) -> Result<[Moment; 2]> {
        self.definition.check()?;
        if let Sensor::Use(place, _) | Sensor::Sight(place, _) = self.definition.sensor {
            place.check_if_point("a sensor's position")?;
        }
        ensure(self.born <= tick, "it is older than its world")?;
        ensure(self.present.is_sorted(), "the units that it notices are out of order")?;
        Ok([
            Moment::checked(self.born, self.born_early)?,
            Moment::checked(self.ready, self.ready_early)?,
        ])
    }
}
