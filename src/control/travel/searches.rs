//! Finding routes for the pawns that wait for them, within a budget of counted work.

use std::sync::Arc;

use super::blockers;
use super::journey::{Journey, Travel};
use super::scene::{Scene, Tools};
use crate::lanes::{Lanes, V2};
use crate::model::Footing;
use crate::navigation::Route;
use crate::store::{PerThread, Workers};
use crate::unit::Intent;

/// The work for each second. A tick's share takes about half of that tick on two threads.
const BUDGET: f32 = 45.0e6;
/// Past so many units the budget grows with them, so that a pawn waits no longer in a larger army.
const UNITS_FOR_A_BUDGET: f32 = 20_000.0;
/// What a search costs beside that which it counts, and for each cell of its look along the straight line.
const FIXED_WORK: u32 = 1500;
const SIGHT_WORK: f32 = 1.0;
/// With more than this many waiting, searches are hasty. That gets everyone moving, as in anytime A*.
const RUSH: usize = 512;
/// How many are searched for at once: at first, and at most. The budget is looked at between rounds.
const ROUNDS: (usize, usize) = (16, 512);

/// A pawn that waits. They sort by how long they have, and then the nearer to its goal first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Request {
    recency: u32,
    squared_distance: u32,
    slot: u32,
}

impl Request {
    pub fn slot(self) -> usize {
        self.slot as usize
    }

    pub fn of(slot: usize, journey: &Journey, Scene { table, tick, .. }: &Scene) -> Self {
        let squared_distance = (journey.goal - table.point(slot)).length_squared().to_bits();
        Self {
            recency: !(*tick as u32).wrapping_sub(journey.since),
            squared_distance,
            slot: slot as u32,
        }
    }
}

#[derive(Debug)]
pub(super) struct Search {
    pub slot: usize,
    finding: Finding,
    work: u32,
    is_hasty: bool,
}

#[derive(Debug)]
enum Finding {
    /// It cannot set out yet.
    Later,
    Straight,
    /// With about how long it is.
    Route(Route, f32),
    /// Bodies leave no way.
    CutOff,
    Stranded,
}

/// Serves those that wait, and then, with what is left of the budget, those whose routes are rough. Gives how many
/// still wait.
pub(super) fn serve(
    [waiting, rough]: [&mut [Request]; 2],
    pawns: (&Scene, &[Option<Journey>], &[Intent]),
    (tools, workers): (&mut PerThread<Tools>, &Workers),
    searches: &mut Vec<Search>,
) -> usize {
    let Scene { table, physical, .. } = pawns.0;
    let budgets = (table.slots.len() as f32 / UNITS_FOR_A_BUDGET).at_least(1.0);
    let budget = (BUDGET * physical.physics.seconds * budgets) as usize;
    // So many pawns leave less of the tick.
    let first = if waiting.len() > RUSH { (budget * 4 / 5, true) } else { (budget, false) };
    let spent = serve_each(waiting, first, pawns, (tools, workers), searches);
    let unserved = waiting.len() - searches.len();
    if spent < budget / 2 {
        serve_each(rough, (budget / 2 - spent, false), pawns, (tools, workers), searches);
    }
    unserved
}

/// Serves the newest and the oldest in turn. So a click is answered at once, and a long queue still ends. Gives
/// the work done.
fn serve_each(
    requests: &mut [Request],
    (budget, is_hasty): (usize, bool),
    (scene, journeys, intents): (&Scene, &[Option<Journey>], &[Intent]),
    (tools, workers): (&mut PerThread<Tools>, &Workers),
    searches: &mut Vec<Search>,
) -> usize {
    sort_ends(requests, budget / FIXED_WORK as usize + ROUNDS.1);
    let (mut requests, mut spent, earlier) = (&*requests, 0, searches.len());
    let (mut round, mut prepared) = (ROUNDS.0, None);
    while !requests.is_empty() && spent < budget {
        let first = searches.len();
        for turn in 0..round {
            let request =
                if turn % 2 == 0 { requests.split_off_last() } else { requests.split_off_first() };
            searches.extend(request.map(|it| Search {
                slot: it.slot as usize,
                finding: Finding::Later,
                work: 0,
                is_hasty,
            }));
        }
        // A map that a task had to build would have only that one thread.
        for (ground, passage) in
            searches[first..].iter().filter_map(|it| scene.passage(it.slot, &intents[it.slot]))
        {
            if prepared.replace(passage) != Some(passage)
                && !scene.maps.clearance(ground, passage, workers).is_open()
            {
                scene.maps.map(ground, passage, workers);
            }
        }
        tools.for_each(
            workers,
            (searches.len() - first) / 2,
            searches[first..].iter_mut(),
            |tools, search| {
                let Some(journey) = &journeys[search.slot] else { return };
                search.is_hasty &= !journey.wants_detour;
                (tools.search.work, tools.search.is_hasty) = (FIXED_WORK, search.is_hasty);
                search.finding = find(scene, search.slot, journey, &intents[search.slot], tools);
                (search.work, tools.search.is_hasty) = (tools.search.work, false);
            },
        );
        spent += searches[first..].iter().map(|search| search.work as usize).sum::<usize>();
        let affordable = budget.saturating_sub(spent) * (searches.len() - earlier) / spent.max(1);
        round = affordable.clamp(ROUNDS.0, (2 * round).min(ROUNDS.1));
    }
    spent
}

/// Sorts only so many at each end. In a rush, the budget runs out long before the rest.
fn sort_ends(requests: &mut [Request], count: usize) {
    if requests.len() <= 2 * count {
        return requests.sort_unstable();
    }
    let (first, _, rest) = requests.select_nth_unstable(count);
    first.sort_unstable();
    rest.select_nth_unstable(rest.len() - count).2.sort_unstable();
}

fn find(
    scene: &Scene,
    slot: usize,
    journey: &Journey,
    intent: &Intent,
    tools: &mut Tools,
) -> Finding {
    let (ends @ [place, goal], footing) =
        ([scene.table.point(slot), journey.goal], scene.table.footing(slot));
    if footing == Footing::Slipping {
        return Finding::Later;
    }
    if journey.wants_detour {
        let knew = journey.route.as_ref().map_or(&[][..], |route| &route.blockers);
        let blockers = blockers::near(scene, slot, knew, &mut tools.found);
        tools.search.work += 16 * tools.found.slots.len() as u32;
        let route = match scene.map(slot, intent) {
            Some(map) => Route::find(&map, ends, blockers.into(), &mut tools.search),
            None => blockers::way_round(blockers.clone(), ends, scene.table.radius(slot))
                .map(|corner| Route::by_way_of(corner, goal, blockers.into())),
        };
        return route.map_or(Finding::CutOff, |route| Finding::Route(route, 0.0));
    }
    let Some(clearance) = scene.clearance(slot, intent) else { return Finding::Straight };
    tools.search.work +=
        ((goal - place).length() / clearance.cell() * SIGHT_WORK) as u32 % (1 << 16);
    let Some(map) = (!clearance.sees_from(place, goal)).then(|| scene.map(slot, intent)).flatten()
    else {
        return Finding::Straight;
    };
    match Route::find(&map, ends, Arc::default(), &mut tools.search) {
        Some(route) => {
            let length = route.rough_length(&map, place);
            Finding::Route(route, length)
        }
        None if footing == Footing::Airborne => Finding::Later,
        None => Finding::Stranded,
    }
}

impl Search {
    pub fn has_answer(&self) -> bool {
        !matches!(self.finding, Finding::Later)
    }

    pub fn apply(self, journey: &mut Journey, place: V2, tick: u64) {
        match self.finding {
            Finding::Later => {}
            Finding::Straight => journey.take_route(None, place, 0.0),
            Finding::Route(route, length) => {
                let is_plain = route.is_whole() && route.corners() == [journey.goal];
                journey.take_route(Some(route).filter(|_| !is_plain), place, length);
                journey.is_rough = self.is_hasty && !is_plain;
            }
            Finding::CutOff => {
                (journey.is_waiting, journey.wants_detour, journey.is_cut_off) =
                    (false, false, true)
            }
            Finding::Stranded if (journey.trip.point - place).length() <= journey.trip.within => {
                journey.end(Travel::Arrived, place, tick);
            }
            Finding::Stranded => journey.end(Travel::Unreachable, place, tick),
        }
    }
}
