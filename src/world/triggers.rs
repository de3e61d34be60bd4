//! Adding and firing triggers, what their sensors see, and what their actions do.

use glam::{Vec2, Vec3};

use super::traces::Tracer;
use super::units::with_room;
use super::{Scratch, Stage, State, World, stage};
use crate::lanes::{DefaultFloatMode, V3};
use crate::model::{
    Action, Command, Error, Launch, Result, Sensor, StageEvent, Target, Trace, Trigger, TriggerId,
    UnitId,
};
use crate::space::Decks;
use crate::space::trace::Scenery;
use crate::store::SHARD;
use crate::trigger::{Clock, Deed, Passer, Surroundings};

/// How far above a unit or a deck a line of sight ends, in cells, so that it grazes nothing there.
const EYE_CLEARANCE: f32 = 1.0 / 64.0;

impl World {
    /// Adds a trigger. Its sensor first looks at the end of the next tick.
    ///
    /// Its commands and launches are checked only as it fires, and one that is refused is an event.
    ///
    /// # Errors
    ///
    /// If its name is empty, too long or taken, a number is out of range, what its sensor names does
    /// not exist, it has too many actions, or the world has 65,536 triggers.
    pub fn add_trigger(&mut self, trigger: Trigger) -> Result<TriggerId> {
        let _mode = DefaultFloatMode::enter();
        trigger.check()?;
        if let Sensor::Use(place, _) | Sensor::Sight(place, _) = trigger.sensor {
            self.check_place("a sensor's position", place)?;
        }
        trigger.only_unit.map(|unit| self.state.units.table.slot(unit)).transpose()?;
        let id = self.state.stage.triggers.add(trigger.clone(), self.state.tick)?;
        self.record(|| Command::AddTrigger(trigger));
        Ok(id)
    }

    /// Removes a trigger, with any firing that waits for a tick. Its name is free again.
    ///
    /// # Errors
    ///
    /// If it does not exist.
    pub fn remove_trigger(&mut self, trigger: TriggerId) -> Result<()> {
        self.state.stage.triggers.remove(trigger)?;
        self.record(|| Command::RemoveTrigger(trigger));
        Ok(())
    }

    /// Finds a trigger by its name.
    ///
    /// # Errors
    ///
    /// If none has it.
    pub fn trigger(&self, name: &str) -> Result<TriggerId> {
        let triggers = &self.state.stage.triggers;
        triggers.find(name).ok_or_else(|| Error::unknown("trigger", name, triggers.names()))
    }

    /// Every trigger as it was added, in id order.
    pub fn triggers(&self) -> impl Iterator<Item = (TriggerId, &Trigger)> {
        self.state.stage.triggers.iter()
    }

    /// Has a trigger fire at the end of the next tick, as if `by` had set it off, whatever its sensor
    /// would notice. One that is spent or cooling down by then does not.
    ///
    /// # Errors
    ///
    /// If the trigger or the unit does not exist, or 65,536 firings are waiting.
    pub fn fire(&mut self, trigger: TriggerId, by: Option<UnitId>) -> Result<()> {
        by.map(|unit| self.state.units.table.slot(unit)).transpose()?;
        self.state.stage.triggers.request(trigger, by)?;
        self.record(|| Command::Fire(trigger, by));
        Ok(())
    }

    /// Whether the latest tick left a unit that a trigger notices in its region, or in its sight.
    ///
    /// # Errors
    ///
    /// If it does not exist, or its sensor has neither a region nor sight.
    pub fn is_occupied(&self, trigger: TriggerId) -> Result<bool> {
        self.state.stage.triggers.present(trigger).map(|units| !units.is_empty())
    }

    #[inline(never)]
    pub(super) fn run_triggers(&mut self) {
        if self.state.stage.triggers.is_idle() {
            return;
        }
        let clock = Clock { tick: self.state.tick, tick_rate: self.tick_rate() };
        self.sense(clock);
        while let Some(deed) =
            self.scratch.stage.cascade.next_deed(&mut self.state.stage.triggers, clock)
        {
            if self.perform(&deed).is_err() {
                self.scratch.stage.cascade.report_refusal(&deed);
            }
        }
        let (scratch, mask) = (&mut self.scratch.stage, self.settings.events);
        stage::report(&mut scratch.cascade.events, StageEvent::Trigger, mask, &mut scratch.events);
    }

    fn sense(&mut self, clock: Clock) {
        let State { terrain, units, stage: Stage { solids, platforms, triggers, .. }, .. } =
            &mut self.state;
        let Scratch { units: unit_scratch, stage: scratch, .. } = &mut self.scratch;
        let (index, backend) = (&unit_scratch.index, self.settings.backend);
        let decks = Decks { source: platforms, index: &scratch.decks, backend };
        let scenery = Scenery { terrain: terrain.as_ref(), solids, decks };
        let tracer = Tracer { scenery, table: &units.table, index, backend };
        let view = View { tracer, users: &scratch.users };
        triggers.sense(clock, &view, &mut scratch.lookouts, &self.settings.workers);
        scratch.cascade.begin(triggers, &scratch.lookouts);
    }

    fn perform(&mut self, deed: &Deed) -> Result<()> {
        match *deed.action() {
            Action::Apply(ref command) => self.apply(command).map(drop),
            Action::Toggle(platform) => self.toggle(platform),
            Action::LaunchAtCause(launch) => {
                let cause = deed.by.filter(|&unit| self.state.units.table.find(unit).is_some());
                let target = cause.map_or(launch.target, Target::Unit);
                self.launch(Launch { target, ..launch }).map(drop)
            }
            // The cascade does these itself.
            Action::Signal(_) | Action::Fire(_) => Ok(()),
        }
    }
}

/// The world as sensors see it.
struct View<'a> {
    tracer: Tracer<'a>,
    users: &'a [UnitId],
}

impl View<'_> {
    /// Where a line of sight to or from a place ends.
    fn eye(&self, place: Target) -> Option<Vec3> {
        let Tracer { table, scenery, .. } = &self.tracer;
        let lift = match place {
            Target::Point(_) => V3::zero(),
            Target::Unit(unit) => V3::Z * (table.places[table.find(unit)?][3] + EYE_CLEARANCE),
            Target::Platform(id) => scenery.decks.get(id)?.after.frame.up * EYE_CLEARANCE,
            Target::Missile(_) => return None,
        };
        Some((self.position(place)? + lift).into())
    }
}

impl Surroundings for View<'_> {
    fn units_within(&self, centre: Vec2, range: f32, visit: impl FnMut(Passer)) {
        let Tracer { table, index, backend, .. } = self.tracer;
        let passer = |slot: usize| Passer {
            id: table.id(slot),
            position: table.position(slot).into(),
            tag: table.tags[slot],
            is_pawn: table.groups[slot / SHARD].pawns.contains(slot),
        };
        with_room(|slots| {
            index.within(table, centre.into(), range, backend, slots);
            slots.iter().map(|&slot| passer(slot as usize)).for_each(visit);
        });
    }

    fn users(&self) -> &[UnitId] {
        self.users
    }

    fn position(&self, place: Target) -> Option<V3> {
        let Tracer { table, scenery, .. } = &self.tracer;
        match place {
            Target::Point(point) => Some(point.into()),
            Target::Unit(unit) => table.find(unit).map(|slot| table.position(slot).into()),
            Target::Platform(id) => scenery.decks.get(id).map(|deck| deck.after.position),
            Target::Missile(_) => None,
        }
    }

    fn sees(&self, from: Target, unit: UnitId) -> bool {
        let ends = self.eye(from).zip(self.eye(unit.into()));
        ends.is_some_and(|(from, to)| self.tracer.scenery.trace(&Trace::ray(from, to)).is_none())
    }
}
