//! Adding and firing triggers, what their sensors see, and what their actions do.

use glam::Vec2;

use super::units::with_scratch;
use crate::control::Detours;
use crate::lanes::V3;
use crate::model::{
    Action, Applied, DeferredAction, Error, Launch, Result, Sensor, StageEvent, Target, Trace,
    Trigger, TriggerId, UnitId,
};
use crate::space::{Deck, Decks, Geometry};
use crate::store::SHARD;
use crate::trigger::{Clock, PendingAction, SensedUnit, SensorQueries, Viewpoint};
use crate::unit::Tracer;
use crate::world::change::{Change, of};
use crate::world::engine::{Engine, Scratch, report_scenery};
use crate::world::entry::World;
use crate::world::state::{Scenery, State};
use crate::world::unit_paths::{PathBuffer, UnitPaths};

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
    /// not exist, it has too many actions, it is a timer whose actions name [`UnitId::CAUSE`], or the
    /// world has 65,536 triggers.
    pub fn add_trigger(&mut self, trigger: Trigger) -> Result<TriggerId> {
        self.submit(of::AddTrigger { trigger: &trigger })
    }

    /// Removes a trigger, with any firing that waits for a tick. Its name is free again.
    ///
    /// # Errors
    ///
    /// If it does not exist.
    pub fn remove_trigger(&mut self, trigger: TriggerId) -> Result<()> {
        self.submit(of::RemoveTrigger { trigger: &trigger })
    }

    /// Replaces a trigger's actions. Its id, its timer, its cool-down and what its sensor has noticed
    /// stay as they are.
    ///
    /// # Errors
    ///
    /// If it does not exist, there are too many actions, or it is a timer and they name
    /// [`UnitId::CAUSE`].
    pub fn set_actions(&mut self, trigger: TriggerId, actions: &[Action]) -> Result<()> {
        self.submit(of::SetActions { trigger: &trigger, actions: &actions.into() })
    }

    /// The [deferred](Action::Defer) actions of the latest step's firings, in the order of those. No
    /// event mask hides them.
    pub fn deferred_actions(&self) -> &[DeferredAction] {
        &self.peek().scratch.scenery.cascade.deferred
    }

    /// Finds a trigger by its name.
    ///
    /// # Errors
    ///
    /// If none has it.
    pub fn trigger(&self, name: &str) -> Result<TriggerId> {
        let triggers = &self.peek().state.scenery.triggers;
        triggers.find(name).ok_or_else(|| Error::unknown("trigger", name, triggers.names()))
    }

    /// Every trigger as it was added, in id order.
    pub fn triggers(&self) -> impl Iterator<Item = (TriggerId, &Trigger)> {
        self.peek().state.scenery.triggers.iter()
    }

    /// Has a trigger fire at the end of the next tick, as if `by` had set it off, whatever its sensor
    /// would notice. One that is spent or cooling down by then does not.
    ///
    /// # Errors
    ///
    /// If the trigger or the unit does not exist, or 65,536 firings are waiting.
    pub fn fire(&mut self, trigger: TriggerId, by: Option<UnitId>) -> Result<()> {
        self.submit(of::Fire { trigger: &trigger, by: &by })
    }

    /// Whether the latest tick left a unit that a trigger notices in its region, or in its sight.
    ///
    /// # Errors
    ///
    /// If it does not exist, or its sensor has neither a region nor sight.
    pub fn is_occupied(&self, trigger: TriggerId) -> Result<bool> {
        self.peek().state.scenery.triggers.present(trigger).map(|units| !units.is_empty())
    }
}

impl Change for of::AddTrigger<'_> {
    type Made = TriggerId;

    fn check(self, engine: &Engine) -> Result<()> {
        self.trigger.check()?;
        if let Sensor::Use(place, _) | Sensor::Sight(place, _) = self.trigger.sensor {
            engine.check_place("a sensor's position", place)?;
        }
        self.trigger.only_unit.map_or(Ok(()), |unit| engine.check_unit_exists(unit))
    }

    fn make(self, engine: &mut Engine) -> Result<TriggerId> {
        engine.state.scenery.triggers.add(self.trigger.clone(), engine.state.tick)
    }
}

impl Change for of::RemoveTrigger<'_> {
    type Made = ();

    fn check(self, _: &Engine) -> Result<()> {
        Ok(())
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.scenery.triggers.remove(*self.trigger)
    }
}

impl Change for of::SetActions<'_> {
    type Made = ();

    fn check(self, _: &Engine) -> Result<()> {
        Action::check_all(self.actions, 1)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.scenery.triggers.set_actions(*self.trigger, self.actions.clone())
    }
}

impl Change for of::Fire<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        self.by.map_or(Ok(()), |unit| engine.check_unit_exists(unit))
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.scenery.triggers.request(*self.trigger, *self.by)
    }
}

impl Engine {
    /// Notes where the units' motion starts from.
    #[inline(never)]
    pub fn begin_sweeps(&mut self) {
        if self.state.scenery.triggers.sweeps() {
            self.scratch.scenery.paths.begin(&self.state.units.table);
        }
    }

    #[inline(never)]
    pub fn run_triggers(&mut self) {
        if self.state.scenery.triggers.is_idle() {
            return;
        }
        let clock = Clock { tick: self.state.tick, tick_rate: self.tick_rate() };
        self.sense(clock);
        while let Some(pending) =
            self.scratch.scenery.cascade.next_action(&mut self.state.scenery.triggers, clock)
        {
            if self.perform(&pending, clock).is_err() {
                self.scratch.scenery.cascade.report_refusal(&pending);
            }
        }
        let (scratch, mask) = (&mut self.scratch.scenery, self.settings.events);
        report_scenery(&mut scratch.cascade.events, StageEvent::Trigger, mask, &mut scratch.events);
    }

    fn sense(&mut self, clock: Clock) {
        let State { terrain, units, scenery: Scenery { solids, platforms, triggers, .. }, .. } =
            &mut self.state;
        let Scratch { units: unit_scratch, scenery: scratch, controllers, .. } = &mut self.scratch;
        let detours = &controllers.detours;
        if triggers.sweeps() {
            scratch.paths.finish(&units.table, detours);
        } else {
            scratch.paths.clear();
        }
        let (index, backend) = (&unit_scratch.index, self.settings.backend);
        let decks = Decks { source: platforms, index: &scratch.decks, backend };
        let geometry = Geometry { terrain: terrain.as_ref(), solids, decks };
        let tracer = Tracer { geometry, table: &units.table, index, backend };
        let view = View { tracer, users: &scratch.users, paths: &scratch.paths, detours };
        triggers.sense(clock, &view, &mut scratch.sensors, &self.settings.workers);
        scratch.cascade.begin(triggers, &scratch.sensors);
    }

    fn perform(&mut self, pending: &PendingAction, clock: Clock) -> Result<()> {
        let cause = pending.by.filter(|&unit| self.state.units.table.find(unit).is_some());
        match *pending.action() {
            Action::Apply(ref command) => {
                let mut command = command.clone();
                if command.replace_cause(cause.unwrap_or(UnitId::CAUSE)) && cause.is_none() {
                    return Err(Error::NoSuchUnit(UnitId::CAUSE));
                }
                if let Applied::Trigger(added) = self.apply(&command)? {
                    self.state.scenery.triggers.backdate(added, pending.moment(clock));
                }
                Ok(())
            }
            Action::Toggle(ref platform) => self.change(of::Toggle { platform }),
            Action::LaunchAtCause(launch) => {
                let target = cause.map_or(launch.target, Target::Unit);
                self.change(of::Launch { launch: &Launch { target, ..launch } }).map(drop)
            }
            // The cascade does these itself.
            Action::Signal(_) | Action::Fire(_) | Action::Defer(_) => Ok(()),
        }
    }
}

/// The world as sensors see it.
struct View<'a> {
    tracer: Tracer<'a>,
    users: &'a [UnitId],
    paths: &'a UnitPaths,
    detours: &'a Detours,
}

impl SensorQueries for View<'_> {
    fn units_near(&self, centre: Vec2, range: f32, mut visit: impl FnMut(SensedUnit)) {
        let Tracer { table, index, backend, .. } = self.tracer;
        with_scratch(|slots| {
            index.within(table, centre.into(), range + self.paths.margin, backend, slots);
            self.paths.add_long_moves(centre.into(), range, slots);
            let mut buffer = PathBuffer::default();
            for slot in slots.iter().map(|&slot| slot as usize) {
                visit(SensedUnit {
                    id: table.id(slot),
                    tag: table.tags[slot],
                    is_pawn: table.groups[slot / SHARD].pawns.contains(slot),
                    position: table.position(slot).into(),
                    path: self.paths.trace(slot, table, self.detours, &mut buffer),
                });
            }
        });
    }

    fn users(&self) -> &[UnitId] {
        self.users
    }

    fn viewpoint(&self, place: Target) -> Option<Viewpoint> {
        let Tracer { table, geometry, .. } = &self.tracer;
        let (from, to, lift, rides) = match place {
            Target::Point(point) => (point.into(), point.into(), V3::zero(), false),
            Target::Unit(unit) => {
                let slot = table.find(unit)?;
                let (start, end) = self.paths.ends(slot, table, self.detours);
                let now = V3::from(table.position(slot));
                let lift = V3::Z * (table.radius(slot) + EYE_CLEARANCE);
                (if end == now { start } else { now }, now, lift, table.platform(slot).is_some())
            }
            Target::Platform(id) => {
                let Deck { before, after, .. } = geometry.decks.get(id)?;
                (before.position, after.position, after.frame.up * EYE_CLEARANCE, true)
            }
            Target::Missile(_) => return None,
        };
        Some(Viewpoint { from, to, lift, rides })
    }

    fn is_clear(&self, from: V3, to: V3) -> bool {
        self.tracer.geometry.trace(&Trace::ray(from.into(), to.into())).is_none()
    }
}
