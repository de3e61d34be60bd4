//! Finding out which triggers are set off, and by whom.

use glam::Vec2;

use super::table::{Cause, Clock, Instance, MOST_STEPS, Triggers};
use crate::lanes::V3;
use crate::model::{Sensor, Target, Trigger, UnitId};
use crate::store::Workers;

/// The triggers in one task, and the fewest that are worth a thread.
const CHUNK: usize = 64;
const TRIGGERS_FOR_A_THREAD: usize = 256;

/// A unit, as sensors know it.
#[derive(Clone, Copy)]
pub(crate) struct SensedUnit {
    pub id: UnitId,
    pub position: V3,
    pub tag: u64,
    pub is_pawn: bool,
}

/// The rest of the world, as sensors need it.
pub(crate) trait SensorQueries: Sync {
    /// Visits the units whose centres are within `range` in the ground plane, in id order.
    fn units_within(&self, centre: Vec2, range: f32, visit: impl FnMut(SensedUnit));
    /// The pawns that used what is near them in this tick, in id order.
    fn users(&self) -> &[UnitId];
    /// `None` if it has been removed.
    fn position(&self, place: Target) -> Option<V3>;
    fn sees(&self, from: Target, unit: UnitId) -> bool;
}

/// One task's findings.
#[derive(Debug, Default)]
pub(crate) struct SensorScratch {
    pub(super) causes: Vec<Cause>,
    noticed: Vec<UnitId>,
}

impl Triggers {
    /// Fills each scratch with the causes of a run of triggers, by trigger and then by unit.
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
            scratch.causes.clear();
            for instance in run.iter_mut().flatten() {
                instance.sense(clock, world, scratch);
                // One more than a cascade can take is enough for it to report the overrun.
                scratch.causes.truncate(MOST_STEPS + 1);
            }
        });
    }
}

impl Instance {
    fn sense(&mut self, clock: Clock, world: &impl SensorQueries, scratch: &mut SensorScratch) {
        let SensorScratch { causes, noticed } = scratch;
        noticed.clear();
        self.trigger.notice(world, noticed);
        let (id, age, is_ready) = (self.id, clock.tick - self.born, clock.tick >= self.ready);
        let mut fire = |by| causes.extend(is_ready.then_some((id, by)));
        let ticks_in = |seconds| clock.ticks_in(seconds).max(1);
        match self.trigger.sensor {
            Sensor::After(seconds) if age == ticks_in(seconds) => fire(None),
            Sensor::Every(seconds) if age.is_multiple_of(ticks_in(seconds)) => fire(None),
            Sensor::None | Sensor::After(_) | Sensor::Every(_) => {}
            Sensor::Use(..) => noticed.iter().copied().map(Some).for_each(fire),
            Sensor::Enter(_) | Sensor::Sight(..) => {
                difference(noticed, &self.present).map(Some).for_each(fire);
                self.present.clone_from(noticed);
            }
            Sensor::Leave(_) => {
                difference(&self.present, noticed).map(Some).for_each(fire);
                self.present.clone_from(noticed);
            }
        }
    }
}

impl Trigger {
    /// Appends the units that its sensor notices now, in id order.
    fn notice(&self, world: &impl SensorQueries, out: &mut Vec<UnitId>) {
        let mut search = |centre: Vec2, range: f32, is_noticed: &dyn Fn(SensedUnit) -> bool| {
            // The grid must not lose by rounding what the exact test would take.
            let range = range + (centre.abs().element_sum() + range) * 1.0e-6;
            world.units_within(centre, range, |unit| {
                out.extend((self.passes_filters(unit) && is_noticed(unit)).then_some(unit.id));
            });
        };
        let mut search_near = |place: Target, range: f32, is_noticed: &dyn Fn(UnitId) -> bool| {
            let Some(centre) = world.position(place) else { return };
            search(Vec2::new(centre.x, centre.y), range, &|unit| {
                (unit.position - centre).length_squared() <= range * range && is_noticed(unit.id)
            });
        };
        match self.sensor {
            Sensor::Use(place, range) if !world.users().is_empty() => {
                search_near(place, range, &|unit| world.users().binary_search(&unit).is_ok());
            }
            Sensor::Sight(place, range) => {
                search_near(place, range, &|unit| place != unit.into() && world.sees(place, unit));
            }
            Sensor::Enter(ref region) | Sensor::Leave(ref region) => {
                let (low, high) = region.extent();
                search(0.5 * (low + high), 0.5 * low.distance(high), &|unit| {
                    region.contains(Vec2::new(unit.position.x, unit.position.y))
                });
            }
            Sensor::None | Sensor::Use(..) | Sensor::After(_) | Sensor::Every(_) => {}
        }
    }

    fn passes_filters(&self, unit: SensedUnit) -> bool {
        (unit.is_pawn || !self.only_pawns)
            && self.only_tag.is_none_or(|tag| tag == unit.tag)
            && self.only_unit.is_none_or(|id| id == unit.id)
    }
}

/// The units of one sorted list that are not in another.
fn difference(units: &[UnitId], without: &[UnitId]) -> impl Iterator<Item = UnitId> {
    let mut without = without.iter().peekable();
    units.iter().copied().filter(move |unit| {
        while without.next_if(|&other| other < unit).is_some() {}
        without.peek() != Some(&unit)
    })
}
