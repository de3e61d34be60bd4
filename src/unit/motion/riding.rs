//! Bodies on platforms.
//!
//! A rider's position is kept in its deck's frame, and is worked out anew only when it has moved by
//! itself, so it cannot drift. The few bodies that are near a deck go through the same kernels as
//! the rest, but one at a time and with the decks as floors.

use super::floor::{DECK_ALLOWANCE, Floor, Limits, Top};
use super::shard::{Report, Shard};
use crate::lanes::{Lanes, V2, V3, atan2, wrap};
use crate::model::Footing;
use crate::space::{Deck, Decks, Placement};
use crate::store::{SHARD, SlotSet, Workers};
use crate::unit::physics::Context;
use crate::unit::table::{FootingCode, Groups, Profile, Ride, Units, plane};

/// The side of a tile of [`Footprints`], and how far round a deck they are marked, in cells.
const TILE: f32 = 8.0;
const MARGIN: f32 = 2.0;

impl Ride {
    fn on(&self, Placement { position, frame }: Placement) -> V3 {
        position + frame.forward * self.local.x + frame.left() * self.local.y
    }

    fn deck(&self, context: &Context) -> Option<Deck> {
        context.decks?.get(self.platform?)
    }
}

/// For each tile, how low any deck that is near it comes. It only spares the bodies that are far from
/// all decks, or far below them, a query. Tiles are hashed, so some share an entry.
#[derive(Debug, Default)]
pub(crate) struct Footprints(Vec<f32>);

impl Footprints {
    fn mark(&mut self, decks: Decks) {
        self.0.clear();
        self.0.resize((32 * decks.source.count()).next_power_of_two().max(4096), f32::MAX);
        let mut everywhere = f32::MAX;
        decks.source.for_each_slot(&mut |slot| {
            let Some(deck) = decks.source.deck(slot) else { return };
            let (circle, lowest) = (deck.circle(), deck.lowest_top());
            let reach = circle.radius + MARGIN;
            if reach > 32.0 * TILE {
                return everywhere = everywhere.at_most(lowest);
            }
            for row in tile(circle.y - reach)..=tile(circle.y + reach) {
                for column in tile(circle.x - reach)..=tile(circle.x + reach) {
                    let index = self.index(column, row);
                    self.0[index] = self.0[index].at_most(lowest);
                }
            }
        });
        if everywhere < f32::MAX {
            self.0.iter_mut().for_each(|lowest| *lowest = lowest.at_most(everywhere));
        }
    }

    #[inline]
    fn index(&self, column: i32, row: i32) -> usize {
        (row as u32).wrapping_mul(0x9e37_79b9).wrapping_add(column as u32) as usize
            & (self.0.len() - 1)
    }

    #[inline]
    fn lowest_near(&self, point: V2) -> f32 {
        self.0[self.index(tile(point.x), tile(point.y))]
    }
}

#[inline]
fn tile(coordinate: f32) -> i32 {
    // The shift makes the cast round down.
    (coordinate / TILE + 1_048_576.0) as i32
}

impl Units {
    /// Whether the tick has anything to do for riders.
    pub(in crate::unit) fn may_ride(&self, context: &Context) -> bool {
        let mut groups = self.table.groups.iter();
        groups.any(|groups| {
            !if context.decks.is_some() { groups.bodies } else { groups.riders }.is_empty()
        })
    }

    /// Takes riders along with their decks, and finds which bodies are near one.
    #[inline(never)]
    pub(in crate::unit) fn carry_riders(
        &mut self,
        context: &Context,
        footprints: &mut Footprints,
        reports: &mut [Report],
        workers: &Workers,
    ) {
        self.table.rides.resize(self.table.positions.len(), Ride::default());
        context.decks.into_iter().for_each(|decks| footprints.mark(decks));
        self.for_rides(reports, workers, |shard, rides, profiles| {
            shard.board_placed(rides, profiles, context);
            shard.carry(rides, profiles, context);
            shard.report.near_decks = SlotSet::default();
            if context.decks.is_some() {
                shard.find_near_decks(footprints, profiles, context);
            }
        });
    }

    /// Notes where on which deck the tick has left each body.
    #[inline(never)]
    pub(in crate::unit) fn seat_riders(
        &mut self,
        context: &Context,
        reports: &mut [Report],
        workers: &Workers,
    ) {
        self.for_rides(reports, workers, |shard, rides, profiles| {
            for slot in (shard.report.near_decks & shard.groups.awake).iter() {
                shard.update_ride(slot, &mut rides[slot], profiles, context);
            }
        });
    }

    fn for_rides(
        &mut self,
        reports: &mut [Report],
        workers: &Workers,
        work: impl Fn(&mut Shard, &mut [Ride], &[Profile]) + Sync,
    ) {
        let (useful_threads, mut rides) =
            (self.len() / SHARD, std::mem::take(&mut self.table.rides));
        let (shards, profiles) = self.shards(reports);
        workers.for_each(
            useful_threads,
            shards.zip(rides.chunks_mut(SHARD)),
            |(), (mut shard, rides)| {
                work(&mut shard, rides, profiles);
            },
        );
        self.table.rides = rides;
    }
}

impl Shard<'_> {
    fn limits(&self, slot: usize, profiles: &[Profile]) -> Limits<f32> {
        Limits::new(profiles[self.motions[slot].profile as usize].limits, self.positions[slot][2])
    }

    /// A body that was put on a deck since the last tick rides it from this one.
    fn board_placed(&mut self, rides: &mut [Ride], profiles: &[Profile], context: &Context) {
        let Some(decks) = context.decks else { return };
        for slot in ((self.groups.placed & self.groups.bodies) - self.groups.carried).iter() {
            let (limits, motion) = (self.limits(slot, profiles), &mut self.motions[slot]);
            let is_aloft = motion.footing.is(Footing::Airborne);
            let lowest = self.positions[slot][2]
                - limits.hover
                - if is_aloft { limits.step_height } else { DECK_ALLOWANCE };
            let top = Top::highest(decks, plane(&self.positions[slot]), |deck| {
                (deck.before, limits.ceiling)
            });
            if let Some(top) = top.filter(|top| {
                top.height >= lowest && motion.rise <= 0.0 && !motion.footing.is(Footing::Flying)
            }) {
                rides[slot] = Ride { platform: Some(top.platform), local: top.local };
                self.groups.riders.insert(slot);
                self.positions[slot][2] = top.height + limits.hover;
                let footing = if top.is_ice { Footing::Ice } else { Footing::Ground };
                (motion.footing, motion.rise) = (FootingCode::of(footing), 0.0);
            }
        }
    }

    fn carry(&mut self, rides: &[Ride], profiles: &[Profile], context: &Context) {
        for slot in { self.groups.riders }.iter() {
            match rides[slot].deck(context) {
                Some(deck) if deck.before == deck.after => continue,
                Some(deck) => {
                    let (from, to) = (rides[slot].on(deck.before), rides[slot].on(deck.after));
                    let ([_, _, z, radius], hover) =
                        (self.positions[slot], self.limits(slot, profiles).hover);
                    let is_aloft = self.motions[slot].footing.is(Footing::Airborne);
                    self.positions[slot] =
                        to.with_z(to.z + if is_aloft { z - from.z } else { hover }).row(radius);
                }
                None => self.groups.riders.set(slot, false),
            }
            self.groups.awake.insert(slot);
        }
    }

    fn find_near_decks(
        &mut self,
        footprints: &Footprints,
        profiles: &[Profile],
        context: &Context,
    ) {
        let (physics, Groups { bodies, riders, pawns, awake, carried, .. }) =
            (context.physics, *self.groups);
        self.report.near_decks = riders;
        for slot in (bodies - riders - carried).iter() {
            let is_fast = || {
                let [x, y] = self.motions[slot].slide;
                let walk = if pawns.contains(slot) { self.intents[slot].speed } else { 0.0 };
                ((x.abs() + y.abs()) * physics.slide_unit + walk) * physics.seconds > MARGIN / 2.0
            };
            let (place, is_awake) = (plane(&self.positions[slot]), awake.contains(slot));
            // A deck that it can step onto after the highest climb of one tick.
            let is_within_reach = |lowest: f32| {
                let (limits, rise) = (self.limits(slot, profiles), self.motions[slot].rise);
                lowest
                    <= limits.ceiling + MARGIN * (1.0 + limits.slope) + rise.abs() * physics.seconds
            };
            let lowest = footprints.lowest_near(place);
            if (lowest < f32::MAX && is_within_reach(lowest)) || (is_awake && is_fast()) {
                self.report.near_decks.insert(slot);
                if !is_awake
                    && Floor::at(place, &self.limits(slot, profiles), context).deck.is_some()
                {
                    self.groups.awake.insert(slot);
                }
            }
        }
    }

    fn update_ride(
        &mut self,
        slot: usize,
        ride: &mut Ride,
        profiles: &[Profile],
        context: &Context,
    ) {
        let (limits, place) = (self.limits(slot, profiles), self.positions[slot]);
        let (motion, intent) = (&mut self.motions[slot], &mut self.intents[slot]);
        if !self.groups.pawns.contains(slot) {
            intent.yaw_before = intent.yaw;
        }
        let is_held = motion.footing.is_supported();
        let mut has_kept_its_place = false;
        if let Some(deck) = ride.deck(context).filter(|_| self.groups.riders.contains(slot)) {
            let (from, to) = (ride.on(deck.before), ride.on(deck.after));
            let is_level_with_it = (place[2] - limits.hover - to.z).abs() <= DECK_ALLOWANCE;
            has_kept_its_place = is_held && motion.step == [0.0; 2] && is_level_with_it;
            if deck.before != deck.after {
                // Only now is this added, so that riders meet each other as if the deck were still.
                motion.step = [motion.step[0] + (to.x - from.x), motion.step[1] + (to.y - from.y)];
                let [before, after] = [deck.before, deck.after]
                    .map(|at| V2::new(at.frame.forward.x, at.frame.forward.y));
                let turn = atan2(before.left().dot(after), before.dot(after));
                intent.yaw = wrap(intent.yaw + turn);
                if !intent.has_goal() && turn != 0.0 {
                    let (aim, by) = (intent.aim(), V2::from_angle(turn));
                    let turned = (aim * by.x + aim.left() * by.y).direction();
                    intent.aim = [turned.x, turned.y];
                }
                self.report.still.set(slot, false);
            }
        }
        if !has_kept_its_place {
            // One that jumps goes on with its deck for as long as it is above it.
            let jumped_from = ride.platform.filter(|_| {
                self.groups.riders.contains(slot) && motion.footing.is(Footing::Airborne)
            });
            let top = (is_held || jumped_from.is_some())
                .then(|| Floor::at(plane(&place), &limits, context).deck);
            let top = top.flatten().filter(|top| is_held || Some(top.platform) == jumped_from);
            self.groups.riders.set(slot, top.is_some());
            *ride = top.map_or_else(Ride::default, |top| Ride {
                platform: Some(top.platform),
                local: top.local,
            });
        }
    }
}
