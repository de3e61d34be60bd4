//! Between controllers and journeys: starting and ending them, and the navigation stage.

use super::controllers::{Context, Controllers, Scratch};
use super::task::TaskScratch;
use crate::control::pawn::TravelRequest;
use crate::control::travel::{Scene, Travel};
use crate::lanes::V2;
use crate::store::{SHARD, Workers};
use crate::unit::{Table, Units};

const REQUESTS_FOR_A_THREAD: usize = 128;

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

    /// Begins and ends journeys as the tasks have asked. There are so many tasks for each shard from the `first` on.
    pub(super) fn apply_travels(
        &mut self,
        tasks: &mut [TaskScratch],
        (first, per_shard): (usize, usize),
        context: &mut Context,
        workers: &Workers,
    ) {
        let requests = tasks.iter().map(|task| &task.outbox.travels);
        let Some(last) = requests.clone().rfind(|list| !list.is_empty()) else { return };
        self.shared.journeys.make_room(last.iter().fold(0, |end, &(slot, _)| end.max(slot + 1)));
        let useful_threads = requests.map(Vec::len).sum::<usize>() / REQUESTS_FOR_A_THREAD;

        let Context { units: Units { table, helms, .. }, physical, tick, .. } = context;
        let Table { positions, groups, conducts, .. } = table;
        let columns = helms[first * SHARD..]
            .chunks_mut(SHARD)
            .zip(conducts[first * SHARD..].chunks_mut(SHARD));
        let shards = self.shards[first..].iter_mut().zip(self.shared.journeys.shards(first));
        let shards = shards.zip(columns).zip(tasks.chunks_mut(per_shard));
        workers.for_each(
            useful_threads,
            shards,
            |(), (((shard, mut journeys), (helms, conducts)), tasks)| {
                let requests = tasks.iter().flat_map(|task| &task.outbox.travels);
                requests.for_each(|&(slot, _)| journeys.prefetch(slot % SHARD));
                for (slot, request) in
                    tasks.iter_mut().flat_map(|task| task.outbox.travels.drain(..))
                {
                    let (own, [x, y, _, radius]) = (slot % SHARD, positions[slot]);
                    match request {
                        TravelRequest::Begin { trip, is_clear } => {
                            let ends =
                                [V2::new(x, y), physical.physics.confine(trip.point, radius)];
                            let journey = journeys.begin(own, trip, ends, is_clear, *tick);
                            (shard.rows[own].is_on_last_leg, conducts[own]) =
                                (journey.is_on_last_leg(), journey.conduct());
                            helms[own].is_guided = physical.terrain.is_some()
                                && !groups[slot / SHARD].riders.contains(slot);
                        }
                        TravelRequest::End(conduct) => {
                            journeys.replace(own, None);
                            (helms[own], conducts[own]) = (helms[own].released(), conduct);
                        }
                    }
                }
            },
        );
    }
}
