//! Bodies on platforms.
//!
//! A rider's position is kept in its deck's frame, and is worked out anew only when it has moved by
//! itself, so it cannot drift. The few bodies that are near a deck go through the same kernels as
//! the rest, but one at a time and with the decks as floors.

use super::floor::{DECK_ALLOWANCE, Floor, Limits, Top};
use super::shard::{Report, Shard};
use super::shove::Shove;
use crate::lanes::{Lanes, V2, V3, atan2, wrap};
use crate::model::Footing;
use crate::model::limits::BODY_SPEED;
use crate::space::{Deck, Placement};
use crate::store::{Bits, SHARD, Workers};
use crate::unit::physics::{Context, Physics};
use crate::unit::table::{FootingCode, Motion, Profile, Ride, Units, plane};

impl Ride {
    pub(super) fn on(&self, Placement { position, frame }: Placement) -> V3 {
        position + frame.forward * self.local.x + frame.left() * self.local.y
    }

    /// How far the latest tick took that place.
    pub(in crate::unit) fn travel(&self, deck: &Deck) -> V3 {
        self.on(deck.after) - self.on(deck.before)
    }

    pub(in crate::unit) fn deck(&self, context: &Context) -> Option<Deck> {
        context.decks?.get(self.platform?)
    }

    fn has_deck(&self, context: &Context) -> bool {
        context.decks.zip(self.platform).is_some_and(|(decks, id)| decks.source.has(id))
    }
}

impl Motion {
    /// Adds the velocity of the deck that it has left, in cells a second.
    pub(in crate::unit) fn throw(&mut self, velocity: V3, physics: &Physics) {
        let slide = V2::new(self.slide[0], self.slide[1]) * physics.slide_unit;
        let V2 { x, y } = physics.momentum_for(slide + V2::new(velocity.x, velocity.y));
        (self.slide, self.rise) =
            ([x, y], (self.rise + velocity.z).within(-BODY_SPEED, BODY_SPEED));
    }
}

impl Units {
    /// Whether the tick has anything to do for riders.
    pub(in crate::unit) fn may_ride(&self, context: &Context) -> bool {
        let mut groups = self.table.groups.iter();
        groups.any(|groups| {
            !if context.decks.is_some() { &groups.bodies } else { &groups.riders }.is_empty()
        })
    }

    /// Has the bodies that were put on decks board them, and lists those that ride as near one.
    pub(super) fn board(&mut self, context: &Context, reports: &mut [Report], workers: &Workers) {
        self.table.rides.resize(self.table.positions.len(), Ride::default());
        self.for_rides(reports, workers, |shard, rides, profiles| {
            shard.board_placed(rides, profiles, context);
            shard.drop_the_deckless(rides, context);
            shard.report.clear_decks();
            shard.report.near_decks.add(&shard.groups.riders);
        });
    }

    /// Takes riders along with their decks, and others out of the way.
    #[inline(never)]
    pub(in crate::unit) fn shove(&mut self, reports: &mut [Report], workers: &Workers) {
        self.for_rides(reports, workers, |shard, _, profiles| {
            for &Shove { slot, feet, slide, greatest_rise, .. } in &shard.report.shoves {
                let (motion, radius) = (&mut shard.motions[slot], shard.positions[slot][3]);
                let hover = profiles[motion.profile as usize].hover();
                shard.positions[slot] = feet.with_z(feet.z + hover).row(radius);
                (motion.slide, motion.rise) =
                    ([slide.x, slide.y], motion.rise.at_most(greatest_rise));
                shard.groups.awake.insert(slot);
            }
            shard.report.passengers.iter().for_each(|slot| shard.motions[slot].step = [0.0; 2]);
        });
    }

    /// Lets go of those of some units that stand on a platform which is being removed.
    pub fn throw_riders(&mut self, slots: &[u32], deck: &Deck, physics: &Physics) {
        for slot in slots.iter().map(|&slot| slot as usize) {
            let (platform, motion) = (self.table.platform(slot), &mut self.table.motions[slot]);
            if platform == Some(deck.id) && motion.footing.is_supported() {
                motion.footing = FootingCode::of(Footing::Airborne);
                motion.throw(self.table.rides[slot].travel(deck) * physics.tick_rate, physics);
            }
        }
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
            let (near, awake) = (shard.report.near_decks, shard.groups.awake);
            let mut next = 0;
            for slot in near.and(&awake).iter() {
                // A shove wakes its body, so none is passed over.
                let shove = shard.report.shoves.get(next).copied().filter(|it| it.slot == slot);
                next += usize::from(shove.is_some());
                shard.update_ride(slot, (&mut rides[slot], shove), profiles, context);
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
        for slot in self.groups.placed.and(&self.groups.bodies).without(&self.groups.carried).iter()
        {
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

    fn drop_the_deckless(&mut self, rides: &[Ride], context: &Context) {
        for slot in { self.groups.riders }.iter().filter(|&slot| !rides[slot].has_deck(context)) {
            self.groups.riders.set(slot, false);
            self.groups.awake.insert(slot);
        }
    }

    fn update_ride(
        &mut self,
        slot: usize,
        (ride, shove): (&mut Ride, Option<Shove>),
        profiles: &[Profile],
        context: &Context,
    ) {
        let (limits, place) = (self.limits(slot, profiles), self.positions[slot]);
        let (motion, intent) = (&mut self.motions[slot], &mut self.intents[slot]);
        if !self.groups.pawns.contains(slot) {
            intent.yaw_before = intent.yaw;
        }
        let travel = shove.map_or(V3::zero(), |shove| shove.travel);
        let (is_held, is_aloft) =
            (motion.footing.is_supported(), motion.footing.is(Footing::Airborne));
        let deck = ride.deck(context).filter(|_| self.report.standing.contains(slot));
        let has_kept_its_place = deck.is_some_and(|deck| {
            let is_level =
                (place[2] - limits.hover - ride.on(deck.after).z).abs() <= DECK_ALLOWANCE;
            let was_carried = shove.is_none_or(|shove| shove.has_kept_its_place);
            is_held && motion.step == [0.0; 2] && is_level && was_carried
        });
        if shove.is_some() {
            // Only now is this added, so that riders meet each other as if the deck were still.
            motion.step = [motion.step[0] + travel.x, motion.step[1] + travel.y];
            self.report.still.set(slot, false);
        }
        if let Some(deck) = deck.filter(|deck| deck.before.frame != deck.after.frame) {
            let [before, after] =
                [deck.before, deck.after].map(|at| V2::new(at.frame.forward.x, at.frame.forward.y));
            let turn = atan2(before.left().dot(after), before.dot(after));
            intent.yaw = wrap(intent.yaw + turn);
            if !intent.has_goal() && turn != 0.0 {
                let (aim, by) = (intent.aim(), V2::from_angle(turn));
                let turned = (aim * by.x + aim.left() * by.y).direction();
                intent.aim = [turned.x, turned.y];
            }
        }
        if has_kept_its_place {
            return;
        }
        // One that jumps counts as its deck's rider for as long as it is above it.
        let jumped_from = ride.platform.filter(|_| self.groups.riders.contains(slot) && is_aloft);
        let top = (is_held || jumped_from.is_some())
            .then(|| Floor::at(plane(&place), &limits, context).deck);
        let top = top.flatten().filter(|top| is_held || Some(top.platform) == jumped_from);
        self.groups.riders.set(slot, top.is_some());
        *ride = top.map_or_else(Ride::default, |top| Ride {
            platform: Some(top.platform),
            local: top.local,
        });

        // A slide is relative to the deck that holds the body up, if one does.
        let (physics, left) = (context.physics, deck.map_or(V3::zero(), |_| travel));
        let slides_on = motion.footing.is(Footing::Ice) && self.report.sliding.contains(slot);
        if is_aloft && deck.is_some() {
            motion.throw(left * physics.tick_rate, physics);
        } else if slides_on && ride.platform != deck.map(|deck| deck.id) {
            let joined = ride.deck(context).map_or(V3::zero(), |deck| ride.travel(&deck));
            motion.throw((left - joined).flat() * physics.tick_rate, physics);
        }
    }
}
