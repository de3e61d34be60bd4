//! Firing triggers in order, depth first, on a stack of its own so that no chain is too long.

use std::collections::VecDeque;
use std::time::Duration;

use super::sensors::{Firing, SensorScratch};
use super::sweep::When;
use super::table::{Cause, Clock, MOST_STEPS, Triggers};
use crate::model::TriggerEventKind::{self, Fired, LoopCut, Overrun, Refused};
use crate::model::{Action, Command, DeferredAction, Trigger, TriggerEvent, TriggerId, UnitId};
use crate::store::{Definition, Moment, ticks_in};

/// One action of one firing.
#[derive(Clone, Debug)]
pub(crate) struct PendingAction {
    id: TriggerId,
    /// Kept here, so that a trigger that is removed as it fires still finishes.
    trigger: Definition<Trigger>,
    index: usize,
    pub by: Option<UnitId>,
    when: When,
}

impl PendingAction {
    pub fn action(&self) -> &Action {
        &self.trigger.actions[self.index]
    }

    /// When its trigger was set off, or else the end of the tick.
    pub fn moment(&self, clock: Clock) -> Moment {
        match self.when {
            When::At(share) => Moment { tick: clock.tick, early: 1.0 - share },
            When::Start | When::End => Moment::at(clock.tick),
        }
    }

    fn event(&self, kind: TriggerEventKind) -> TriggerEvent {
        TriggerEvent { kind, trigger: self.id, tag: self.trigger.tag, by: self.by }
    }
}

/// The firings of one tick.
#[derive(Debug, Default)]
pub(crate) struct Cascade {
    firings: VecDeque<Firing>,
    /// The next action of each firing that is under way, the innermost last.
    stack: Vec<PendingAction>,
    steps: usize,
    pub events: Vec<TriggerEvent>,
    /// Unlike the rest, these stay until the host next steps the world.
    pub deferred: Vec<DeferredAction>,
    deferred_before: usize,
}

impl Cascade {
    /// Takes the firings that were asked for, and then those that the sensors found, in the order of
    /// their times.
    pub fn begin(&mut self, triggers: &mut Triggers, sensors: &[SensorScratch]) {
        (self.steps, self.deferred_before) = (0, self.deferred.len());
        let requested = triggers.requests.len();
        let request = |(trigger, by)| Firing { trigger, by, when: When::End, crossings: 0 };
        self.firings.extend(triggers.requests.drain(..).map(request));
        let sensed = sensors.iter().flat_map(|scratch| &scratch.firings);
        self.firings.extend(sensed.take(MOST_STEPS + 1));
        self.firings.make_contiguous()[requested..].sort_unstable_by_key(Firing::rank);
    }

    /// Runs on to the next action that concerns more than triggers and signals.
    pub fn next_action(&mut self, triggers: &mut Triggers, clock: Clock) -> Option<PendingAction> {
        loop {
            let Some(next) = self.stack.last_mut() else {
                let Firing { trigger, by, when, .. } = self.firings.pop_front()?;
                self.fire((trigger, by), when, triggers, clock);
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
                Action::Apply(Command::Fire(id, Some(UnitId::CAUSE))) => {
                    triggers.get(id).ok().and(pending.by).map(|by| (id, Some(by)))
                }
                Action::Apply(Command::Fire(id, by)) => triggers.get(id).ok().map(|_| (id, by)),
                _ => return Some(pending),
            };
            match cause {
                Some(cause) => self.fire(cause, pending.when, triggers, clock),
                None => self.report_refusal(&pending),
            }
        }
    }

    pub fn report_refusal(&mut self, pending: &PendingAction) {
        self.events.push(pending.event(Refused(pending.index as u32)));
    }

    fn fire(&mut self, (id, by): Cause, when: When, triggers: &mut Triggers, clock: Clock) {
        let Some(instance) = triggers.get_mut(id) else { return };
        let first = PendingAction { id, trigger: instance.trigger.clone(), index: 0, by, when };
        if !self.take_step(&first) {
            return;
        }
        let moment = first.moment(clock);
        if instance.firing {
            self.events.push(first.event(LoopCut));
        } else if !moment.is_before(instance.ready) {
            let Trigger { once, cool_down, ref name, .. } = *first.trigger;
            if once {
                instance.ready = Moment::at(u64::MAX);
            } else if cool_down > 0.0 {
                // What has no time within the tick may have been waiting for the cool-down to end.
                let is_timed = matches!(when, When::At(_));
                let start = if is_timed { moment } else { instance.ready.resumed_in(clock.tick) };
                instance.ready = start.after(ticks_in(cool_down, clock.tick_rate));
            }
            let ago =
                Duration::from_nanos((moment.early * 1.0e9 / f64::from(clock.tick_rate)) as u64);
            instance.firing = true;
            triggers.signals.push((name.clone(), by));
            self.events.push(first.event(Fired));
            self.deferred.extend(first.trigger.actions.iter().filter_map(|action| match *action {
                Action::Defer(key) => Some(DeferredAction { trigger: id, key, by, ago }),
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
            self.firings.clear();
        }
        self.steps <= MOST_STEPS
    }
}
