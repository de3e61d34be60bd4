//! Firing triggers in order, depth first, on a stack of its own so that no chain is too long.

use std::collections::VecDeque;

use super::sensors::SensorScratch;
use super::table::{Cause, Clock, MOST_STEPS, Triggers};
use crate::model::TriggerEventKind::{self, Fired, LoopCut, Overrun, Refused};
use crate::model::{Action, Command, DeferredAction, Trigger, TriggerEvent, TriggerId, UnitId};
use crate::store::Definition;

/// One action of one firing.
#[derive(Clone, Debug)]
pub(crate) struct PendingAction {
    id: TriggerId,
    /// Kept here, so that a trigger that is removed as it fires still finishes.
    trigger: Definition<Trigger>,
    index: usize,
    pub by: Option<UnitId>,
}

impl PendingAction {
    pub fn action(&self) -> &Action {
        &self.trigger.actions[self.index]
    }

    fn event(&self, kind: TriggerEventKind) -> TriggerEvent {
        TriggerEvent { kind, trigger: self.id, tag: self.trigger.tag, by: self.by }
    }
}

/// The firings of one tick.
#[derive(Debug, Default)]
pub(crate) struct Cascade {
    causes: VecDeque<Cause>,
    /// The next action of each firing that is under way, the innermost last.
    stack: Vec<PendingAction>,
    steps: usize,
    pub events: Vec<TriggerEvent>,
    /// Unlike the rest, these stay until the host next steps the world.
    pub deferred: Vec<DeferredAction>,
    deferred_before: usize,
}

impl Cascade {
    /// Takes the firings that were asked for, and then those that the sensors found.
    pub fn begin(&mut self, triggers: &mut Triggers, sensors: &[SensorScratch]) {
        (self.steps, self.deferred_before) = (0, self.deferred.len());
        self.causes.extend(triggers.requests.drain(..));
        let sensed = sensors.iter().flat_map(|scratch| &scratch.causes);
        self.causes.extend(sensed.take(MOST_STEPS + 1));
    }

    /// Runs on to the next action that concerns more than triggers and signals.
    pub fn next_action(&mut self, triggers: &mut Triggers, clock: Clock) -> Option<PendingAction> {
        loop {
            let Some(next) = self.stack.last_mut() else {
                let cause = self.causes.pop_front()?;
                self.fire(cause, triggers, clock);
                continue;
            };
            if next.index == next.trigger.actions.len() || self.steps > MOST_STEPS {
                triggers.get_mut(next.id).into_iter().for_each(|instance| instance.firing = false);
                self.stack.pop();
                continue;
            }
            let pending = next.clone();
            next.index += 1;
            // Deferred actions were listed as their trigger fired.
            if matches!(pending.action(), Action::Defer(_)) || !self.take_step(&pending) {
                continue;
            }
            let cause = match *pending.action() {
                Action::Signal(ref name) => {
                    triggers.signals.push((name.clone(), pending.by));
                    continue;
                }
                Action::Fire(ref name) => triggers.find(name).map(|id| (id, pending.by)),
                // Left to the world, this would wait a tick and so hide a loop.
                Action::Apply(Command::Fire(id, by)) => triggers.get(id).ok().map(|_| (id, by)),
                _ => return Some(pending),
            };
            match cause {
                Some(cause) => self.fire(cause, triggers, clock),
                None => self.report_refusal(&pending),
            }
        }
    }

    pub fn report_refusal(&mut self, pending: &PendingAction) {
        self.events.push(pending.event(Refused(pending.index as u32)));
    }

    fn fire(&mut self, (id, by): Cause, triggers: &mut Triggers, clock: Clock) {
        let Some(instance) = triggers.get_mut(id) else { return };
        let first = PendingAction { id, trigger: instance.trigger.clone(), index: 0, by };
        if !self.take_step(&first) {
            return;
        }
        if instance.firing {
            self.events.push(first.event(LoopCut));
        } else if clock.tick >= instance.ready {
            let Trigger { once, cool_down, ref name, .. } = *first.trigger;
            instance.ready = if once { u64::MAX } else { clock.tick + clock.ticks_in(cool_down) };
            instance.firing = true;
            triggers.signals.push((name.clone(), by));
            self.events.push(first.event(Fired));
            self.deferred.extend(first.trigger.actions.iter().filter_map(|action| match *action {
                Action::Defer(key) => Some(DeferredAction { trigger: id, key, by }),
                _ => None,
            }));
            self.stack.push(first);
        }
    }

    /// Tells whether the tick has room for one more step. If not, all that waits is dropped.
    fn take_step(&mut self, pending: &PendingAction) -> bool {
        if self.deferred.len() - self.deferred_before >= MOST_STEPS {
            self.steps = self.steps.max(MOST_STEPS);
        }
        self.steps += 1;
        if self.steps == MOST_STEPS + 1 {
            self.events.push(pending.event(Overrun));
            self.causes.clear();
        }
        self.steps <= MOST_STEPS
    }
}
