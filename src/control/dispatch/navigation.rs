//! Between controllers and journeys: starting and ending them, and the navigation stage.

use super::controllers::{Context, Controllers, Scratch};
use crate::control::travel::{Scene, Travel, Trip};
use crate::store::{SHARD, Workers};
use crate::unit::{Conduct, Units};

impl Controllers {
    /// Steers the pawns that are on journeys, and wakes the controllers that must hear of it. Gives how many
    /// routes were searched for, and how many pawns are left waiting for one.
    #[inline(never)]
    pub fn navigate(
        &mut self,
        context: &mut Context,
        scratch: &mut Scratch,
        workers: &Workers,
    ) -> [usize; 2] {
        let (journeys, units) = (&mut self.shared.journeys, &mut *context.units);
        let world = (&*context.index, &context.physical, context.tick);
        for slot in journeys
            .step(units, world, &mut scratch.travel, workers)
            .iter()
            .map(|&slot| slot as usize)
        {
            let (Some(journey), shard) = (journeys.of(slot), &mut self.shards[slot / SHARD]) else {
                continue;
            };
            let is_on_last_leg = journey.is_on_last_leg();
            let was =
                std::mem::replace(&mut shard.rows[slot % SHARD].is_on_last_leg, is_on_last_leg);
            if was != is_on_last_leg || journey.state != Travel::Underway {
                shard.woken.insert(slot);
            }
            units.table.conducts[slot] = journey.conduct();
            units.wake(slot);
        }
        scratch.travel.tally
    }

    /// Has the map that a pawn would go by built now, so that no tick waits for it.
    pub fn prepare_map(&self, slot: usize, context: &Context, workers: &Workers) {
        let (table, maps, tick) = (&context.units.table, &self.shared.journeys.maps, context.tick);
        let scene = Scene { table, index: context.index, physical: &context.physical, maps, tick };
        if let Some((ground, passage)) = scene.passage(slot, &context.units.intents[slot]) {
            maps.prepare(ground, passage, workers);
        }
    }

    pub(super) fn begin_journey(
        &mut self,
        slot: usize,
        trip: Trip,
        is_clear: bool,
        context: &mut Context,
    ) {
        let (units, journeys) = (&mut *context.units, &mut self.shared.journeys);
        let goal = context.physical.physics.confine(trip.point, units.table.radius(slot));
        journeys.begin(slot, trip, [units.table.point(slot), goal], is_clear, context.tick);
        if let Some(journey) = journeys.of(slot) {
            self.shards[slot / SHARD].rows[slot % SHARD].is_on_last_leg = journey.is_on_last_leg();
            units.table.conducts[slot] = journey.conduct();
            units.helms[slot].is_guided =
                context.physical.terrain.is_some() && units.table.platform(slot).is_none();
        }
    }

    pub(super) fn end_journey(&mut self, slot: usize, conduct: Conduct, units: &mut Units) {
        self.shared.journeys.take(slot);
        (units.helms[slot], units.table.conducts[slot]) = (units.helms[slot].released(), conduct);
    }
}
