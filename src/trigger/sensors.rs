//! Finding out which triggers are set off, by whom and when.

use glam::Vec2;

use super::sweep::{Presence, SensedUnit, Viewpoint, When};
use super::table::{Clock, Instance, MOST_STEPS, Triggers};
use crate::lanes::V3;
use crate::model::{Sensor, Target, Trigger, TriggerId, UnitId};
use crate::store::{Workers, periods_in, ticks_in};

/// The triggers in one task, and the fewest that are worth a thread.
const CHUNK: usize = 64;
const TRIGGERS_FOR_A_THREAD: usize = 256;
/// In ticks.
const SHORTEST_PERIOD: f64 = 1.0 / 1024.0;

/// The rest of the world, as sensors need it.
pub(crate) trait SensorQueries: Sync {
    /// Visits, in id order, at least the units whose centres were within `range` in the ground plane
    /// at any time in this tick.
    fn units_near(&self, centre: Vec2, range: f32, visit: impl FnMut(SensedUnit));
    /// The pawns that used what is near them in this tick, in id order.
    fn users(&self) -> &[UnitId];
    /// `None` if it has been removed.
    fn viewpoint(&self, place: Target) -> Option<Viewpoint>;
    fn is_clear(&self, from: V3, to: V3) -> bool;
}

/// A trigger that is to fire.
#[derive(Clone, Copy, Debug)]
pub(super) struct Firing {
    pub trigger: TriggerId,
    pub by: Option<UnitId>,
    pub when: When,
    /// How often its unit had gone in or out already in this tick. That orders crossings whose times
    /// round to the same.
    pub crossings: u32,
}

impl Firing {
    /// Times are rounded, so that the ids and not the last bits order those that are meant to be equal.
    pub fn rank(&self) -> (u32, u32, TriggerId, Option<UnitId>, u64) {
        let share = self.when.share();
        ((share * 1.0e6).round() as u32, self.crossings, self.trigger, self.by, share.to_bits())
    }
}

/// One task's findings.
#[derive(Debug, Default)]
pub(crate) struct SensorScratch {
    pub(super) firings: Vec<Firing>,
    present: Vec<UnitId>,
    crossings: Vec<f64>,
}

impl Triggers {
    /// Whether any sensor needs to know how the units moved.
    pub fn sweeps(&self) -> bool {
        self.iter().any(|(_, trigger)| trigger.sensor.is_swept())
    }

    /// Fills each scratch with the firings of a run of triggers.
    #[inline(never)]
    pub fn sense(
        &mut self,
        clock: Clock,
        world: &impl SensorQueries,
        sensors: &mut Vec<SensorScratch>,
        workers: &Workers,
    ) {
        sensors.resize_with(self.instances.len().div_ceil(CHUNK), SensorScratch::default);
        let chunks = self.instances.chunks_mut(CHUNK).zip(sensors);
        workers.for_each(self.slots.len() / TRIGGERS_FOR_A_THREAD, chunks, |(), (run, scratch)| {
            scratch.firings.clear();
            run.iter_mut().flatten().for_each(|instance| instance.sense(clock, world, scratch));
        });
    }
}

impl Instance {
    fn sense(&mut self, clock: Clock, world: &impl SensorQueries, scratch: &mut SensorScratch) {
        let SensorScratch { firings, present, crossings } = scratch;
        let (trigger, is_ready) = (self.id, clock.tick >= self.ready.tick);
        let mut fire = |by, when, crossings| {
            // One more than a cascade can take is enough for it to report the overrun.
            if is_ready && firings.len() <= MOST_STEPS {
                firings.push(Firing { trigger, by, when, crossings });
            }
        };
        match self.trigger.sensor {
            Sensor::None => {}
            Sensor::After(seconds) => {
                let due = self.born.after(ticks_in(seconds, clock.tick_rate));
                if clock.tick == due.tick.max(self.born.tick + 1) {
                    fire(None, When::At(1.0 - due.resumed_in(clock.tick).early), 0);
                }
            }
            Sensor::Every(seconds) => {
                let ticks = ticks_in(seconds, clock.tick_rate);
                let period = if ticks == 0.0 { 1.0 } else { ticks.max(SHORTEST_PERIOD) };
                let before = clock.tick - 1 - self.born.tick;
                for count in periods_in(before, period)..periods_in(before + 1, period) {
                    fire(None, When::At((count + 1) as f64 * period - before as f64), 0);
                }
            }
            Sensor::Use(place, range) => {
                self.trigger.find_users(place, range, world, |unit| fire(Some(unit), When::End, 0));
            }
            Sensor::Enter(_) | Sensor::Leave(_) | Sensor::Sight(..) => {
                present.clear();
                self.sweep(world, present, crossings, |unit, when, count| {
                    fire(Some(unit), when, count)
                });
                self.present.clone_from(present);
            }
        }
    }

    /// Follows each unit that came near, and lists those that are present at the end.
    fn sweep(
        &self,
        world: &impl SensorQueries,
        present: &mut Vec<UnitId>,
        crossings: &mut Vec<f64>,
        mut fire: impl FnMut(UnitId, When, u32),
    ) {
        let sensor = &self.trigger.sensor;
        let (fires_on_entry, mut watcher) = (!matches!(sensor, Sensor::Leave(_)), None);
        let disc = match *sensor {
            Sensor::Enter(ref region) | Sensor::Leave(ref region) => {
                let (low, high) = region.extent();
                Some((0.5 * (low + high), 0.5 * low.distance(high)))
            }
            Sensor::Sight(place, range) => {
                watcher = world.viewpoint(place);
                watcher.map(|Viewpoint { from, to, .. }| {
                    (level((from + to) * 0.5), range + 0.5 * level(to - from).length())
                })
            }
            _ => None,
        };
        let mut before = self.present.iter().copied().peekable();
        let mut follow = |unit: SensedUnit| {
            // These were removed or put far off.
            while let Some(gone) = before.next_if(|&other| other < unit.id) {
                if !fires_on_entry {
                    fire(gone, When::Start, 0);
                }
            }
            let mut count = 0;
            let on_change = |has_entered, when| {
                if has_entered == fires_on_entry {
                    fire(unit.id, when, count);
                }
                count += 1;
            };
            let mut presence =
                Presence { is_present: before.next_if_eq(&unit.id).is_some(), on_change };
            match *sensor {
                Sensor::Enter(ref region) | Sensor::Leave(ref region) => {
                    presence.sweep_region(region, unit, crossings);
                }
                Sensor::Sight(place, range) if place != unit.id.into() => {
                    if let Some(ends) = watcher.zip(world.viewpoint(unit.id.into())) {
                        presence
                            .sweep_sight(ends.into(), range, |from, to| world.is_clear(from, to));
                    }
                }
                _ => {}
            }
            present.extend(presence.is_present.then_some(unit.id));
        };
        if let Some((centre, range)) = disc {
            self.trigger.search(centre, range, world, &mut follow);
        }
        before.filter(|_| !fires_on_entry).for_each(|gone| fire(gone, When::Start, 0));
    }
}

impl Trigger {
    fn find_users(
        &self,
        place: Target,
        range: f32,
        world: &impl SensorQueries,
        mut visit: impl FnMut(UnitId),
    ) {
        if world.users().is_empty() {
            return;
        }
        let Some(Viewpoint { to: centre, .. }) = world.viewpoint(place) else { return };
        self.search(level(centre), range, world, |unit| {
            let is_near = (unit.position - centre).length_squared() <= range * range;
            if is_near && world.users().binary_search(&unit.id).is_ok() {
                visit(unit.id);
            }
        });
    }

    /// Visits the units near a disc that pass its filters, in id order.
    fn search(
        &self,
        centre: Vec2,
        range: f32,
        world: &impl SensorQueries,
        mut visit: impl FnMut(SensedUnit),
    ) {
        // The grid must not lose by rounding what the exact test would take.
        let range = range + (centre.abs().element_sum() + range + 2.0) * 1.0e-6;
        world.units_near(centre, range, |unit| {
            if (unit.is_pawn || !self.only_pawns)
                && self.only_tag.is_none_or(|tag| tag == unit.tag)
                && self.only_unit.is_none_or(|id| id == unit.id)
            {
                visit(unit);
            }
        });
    }
}

fn level(point: V3) -> Vec2 {
    Vec2::new(point.x, point.y)
}
