//! Triggers in a save.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Armed, Cause, MOST_REQUESTS, MOST_TRIGGERS, Signal, Triggers};
use crate::model::{Result, Sensor, Trigger, TriggerId, UnitId, ensure, in_record};
use crate::store::{SavedSlots, Slots};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedTriggers {
    triggers: SavedSlots<SavedTrigger>,
    requests: Vec<Cause>,
    signals: Vec<Signal>,
}

#[derive(Serialize, Deserialize)]
struct SavedTrigger {
    id: TriggerId,
    definition: Arc<Trigger>,
    present: Vec<UnitId>,
    born: u64,
    ready: u64,
}

impl Triggers {
    pub fn save(&self) -> SavedTriggers {
        let triggers = self.slots.save(|id| {
            let armed = self.armed[id.slot()].clone().expect("a live slot has a trigger");
            let Armed { id, trigger, hash: _, present, born, ready, firing: _ } = armed;
            SavedTrigger { id, definition: trigger, present, born, ready }
        });
        SavedTriggers { triggers, requests: self.requests.clone(), signals: self.signals.clone() }
    }

    pub fn load(saved: SavedTriggers, tick: u64) -> Result<Self> {
        let SavedTriggers { triggers, requests, signals } = saved;
        let slots = in_record("triggers", Slots::load(&triggers, MOST_TRIGGERS, |one| one.id.0))?;
        ensure(requests.len() <= MOST_REQUESTS, "too many firings are waiting")?;
        let (mut armed, mut names) = (vec![None; triggers.slots_used()], BTreeMap::new());
        for trigger in triggers.live {
            in_record(format_args!("trigger {}", trigger.id), trigger.check(tick))?;
            let SavedTrigger { id, definition, present, born, ready } = trigger;
            let is_new = names.insert(definition.name.clone(), id).is_none();
            ensure(is_new, "two triggers have one name")?;
            armed[id.0.slot()] = Some(Armed { present, ready, ..Armed::new(id, definition, born) });
        }
        Ok(Self { slots, armed, names: Arc::new(names), requests, signals })
    }
}

impl SavedTrigger {
    fn check(&self, tick: u64) -> Result<()> {
        self.definition.check()?;
        if let Sensor::Use(place, _) | Sensor::Sight(place, _) = self.definition.sensor {
            place.check_if_point("a sensor's position")?;
        }
        ensure(self.born <= tick, "it is older than its world")?;
        ensure(self.present.is_sorted(), "the units that it notices are out of order")
    }
}
