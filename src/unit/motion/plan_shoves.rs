//! Working out what the decks' moves would do to all bodies, on all threads.

use super::body::BodyLanes;
use super::floor::{DECK_ALLOWANCE, Floor};
use super::footprints::Footprints;
use super::obstacles::Cylinder;
use super::shard::Report;
use super::shove::Shove;
use crate::lanes::Lanes;
use crate::model::{Footing, PlatformId};
use crate::space::Deck;
use crate::store::{Bits, SHARD, Workers, lengthen};
use crate::unit::physics::Context;
use crate::unit::table::{Table, Units};

/// The bodies in one task, and the decks that are worth a second thread.
const BODIES: usize = 128;
const DECKS: usize = 512;

#[derive(Debug, Default)]
pub(in crate::unit) struct DeckScratch {
    footprints: Footprints,
    /// The slots of the bodies that are near decks.
    near: Vec<u32>,
    tasks: Vec<Task>,
}

#[derive(Debug, Default)]
struct Task {
    /// One for each of its bodies.
    plans: Vec<Plan>,
    pins: Vec<(usize, PlatformId)>,
}

/// As in a [`Report`].
#[derive(Debug)]
struct Plan {
    shove: Option<Shove>,
    stands: bool,
    slides: bool,
    is_passenger: bool,
}

impl Units {
    /// Finds which bodies are near a deck, and what the decks' moves would do to them.
    #[inline(never)]
    pub(in crate::unit) fn plan_shoves(
        &mut self,
        context: &Context,
        DeckScratch { footprints, near, tasks }: &mut DeckScratch,
        reports: &mut [Report],
        workers: &Workers,
    ) {
        let Some(decks) = context.decks else { return self.board(context, reports, workers) };
        let (useful_threads, both) =
            ((decks.source.count() / DECKS).min(2), [Some(&mut *footprints), None]);
        workers.for_each(useful_threads, both.into_iter(), |(), footprints| match footprints {
            Some(footprints) => footprints.mark(decks),
            None => decks.prepare(),
        });
        self.board(context, reports, workers);
        self.find_near_decks(footprints, context, reports, workers);

        near.clear();
        for (first, report) in (0..).step_by(SHARD).zip(&*reports) {
            near.extend(report.near_decks.iter().map(|slot| (first + slot) as u32));
        }
        lengthen(tasks, near.len().div_ceil(BODIES), Task::default);
        let runs = near.chunks(BODIES).zip(&mut *tasks);
        workers.for_each(near.len() / BODIES, runs, |(), (slots, Task { plans, pins })| {
            plans.extend(slots.iter().map(|&slot| self.table.plan(slot as usize, context, pins)));
        });

        for (&slot, plan) in near.iter().zip(tasks.iter_mut().flat_map(|it| it.plans.drain(..))) {
            let (slot, report) = (slot as usize, &mut reports[slot as usize / SHARD]);
            report.standing.set(slot, plan.stands);
            report.sliding.set(slot, plan.slides);
            report.passengers.set(slot, plan.is_passenger);
            report.shoves.extend(plan.shove);
        }
        for (slot, platform) in tasks.iter_mut().flat_map(|task| task.pins.drain(..)) {
            reports[slot / SHARD].pins.push(((slot % SHARD) as u32, platform));
        }
    }
}

impl Table {
    #[inline]
    fn plan(&self, slot: usize, context: &Context, pins: &mut Vec<(usize, PlatformId)>) -> Plan {
        let body = BodyLanes::one(slot, &self.positions, &self.motions, self.profiles.all());
        let stands = self.groups[slot / SHARD].riders.contains(slot) && body.footing.is_supported();
        let deck = stands.then(|| self.rides[slot].deck(context)).flatten();
        let ride =
            deck.map(|deck| (deck.id, deck.has_moved().then(|| self.rides[slot].on(deck.after))));
        let shove = Cylinder::shove(&body, slot % SHARD, ride, context, |platform| {
            pins.push((slot, platform))
        });
        let rests = |(shove, deck)| rests_on(&body, &shove, &deck, context);
        Plan {
            shove,
            stands,
            slides: body.footing.is(Footing::Ice) || body.footing.is(Footing::Airborne),
            is_passenger: !self.is_pawn(slot) && shove.zip(deck).is_some_and(rests),
        }
    }
}

/// Whether a body that stood still on firm footing has that on its deck still.
#[inline]
fn rests_on(body: &BodyLanes<f32>, shove: &Shove, deck: &Deck, context: &Context) -> bool {
    let (up, feet) = (deck.after.frame.up, shove.feet);
    shove.is_alone
        && body.footing.is(Footing::Ground)
        && body.slide.is_zero()
        && up.flat_length() < 0.99 * body.limits.slope.at_most(1.0) * up.z
        && Floor::at(feet.plane(), &body.limits, &context.without_decks()).height + DECK_ALLOWANCE
            < feet.z
}
