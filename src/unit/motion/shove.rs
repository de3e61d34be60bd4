//! What the decks' moves do to one body: carry it, push it, press down on it or pin it.
//!
//! It is only worked out here, since a platform that pins a body may yet take its move back.

use super::body::BodyLanes;
use super::floor::DECK_ALLOWANCE;
use super::obstacles::{Cylinder, Obstacle};
use crate::lanes::{Lanes, V2, V3};
use crate::model::PlatformId;
use crate::space::Deck;
use crate::unit::physics::Context;

/// Where the decks leave a body, before it takes its own step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shove {
    /// In the shard.
    pub slot: usize,
    /// Where its feet are, and how far they went.
    pub feet: V3,
    pub travel: V3,
    pub slide: V2,
    /// The fastest that it can now rise, in cells a second.
    pub greatest_rise: f32,
    /// Whether it is just where its own deck took it.
    pub has_kept_its_place: bool,
    /// Whether it is also clear of all other decks, and of walls and cliffs.
    pub is_alone: bool,
}

/// Whether a wall, a cliff or the bounds may be within `reach` of a point.
fn may_meet_the_ground(body: &BodyLanes<f32>, point: V2, reach: f32, context: &Context) -> bool {
    context.physics.confine(point, body.radius) != point
        || context.terrain.is_some_and(|terrain| {
            let clearance = terrain.surfaces().patch(point.x, point.y).clearance;
            terrain.with_overhang(clearance, point) <= reach
                || (terrain.steepest() > body.limits.slope
                    && terrain.steepest_near(point.x, point.y, reach) > body.limits.slope)
        })
}

impl Cylinder<'_> {
    /// `ride` is the deck that the body stands on, and where that takes it if it moved. `pin` is told
    /// of each platform that has pinned the body. `None` if it is left in peace.
    pub fn shove(
        body: &BodyLanes<f32>,
        slot: usize,
        ride: Option<(PlatformId, Option<V3>)>,
        context: &Context,
        mut pin: impl FnMut(PlatformId),
    ) -> Option<Shove> {
        let (own, carried_to) = (ride.map(|(own, _)| own), ride.and_then(|(_, to)| to));
        let from = V3::new(body.position.x, body.position.y, body.feet());
        let (to, slide) = (carried_to.unwrap_or(from), body.slide);
        let (goal, step) = (V2::new(to.x, to.y), V2::new(to.x - from.x, to.y - from.y));
        let (mut is_alone, mut others_move, mut closing) = (true, false, 0.0);
        let radius = body.radius.at_least(Cylinder::thinnest(context));
        let reach = radius + step.length();
        context.decks?.near(body.position, reach, |deck| {
            if Some(deck.id) != own && deck.is_near(body.position, reach) {
                (is_alone, others_move) = (false, others_move | deck.has_moved());
                closing = deck.travel_near(from, radius).at_least(closing);
            }
        });
        let mut shove = Shove {
            slot,
            feet: to,
            travel: to - from,
            slide,
            greatest_rise: f32::MAX,
            has_kept_its_place: true,
            is_alone: false,
        };
        if is_alone && (carried_to.is_none() || !may_meet_the_ground(body, goal, reach, context)) {
            return carried_to.map(|_| Shove { is_alone, ..shove });
        }
        let start = Cylinder::new(body, context);
        if carried_to.is_none() && !others_move {
            // This wakes a sleeper that a platform was put on.
            return start.nearest(Obstacle::Deck, &start.spot, start.inner_radius()).map(|_| shove);
        }

        // Heights are taken as they end up. A non-swimmer can be pushed into the water.
        let mut body = Cylinder { fears_water: false, ..start };
        (body.spot.feet, body.spot.time) = (to.z, 0.0);
        body.spot.is_over_deck |= own.is_some();
        body.limits.ceiling += to.z - from.z;
        body.give_way(step, closing).into_iter().for_each(&mut pin);
        shove.has_kept_its_place = (body.spot.point - goal).length() <= body.allowance() / 4.0;
        if shove.has_kept_its_place {
            body.spot.point = goal;
        }
        (shove.feet, shove.slide) =
            (V3::new(body.spot.point.x, body.spot.point.y, to.z), body.slide);
        body.duck(&start, own, &mut shove, &mut pin);
        shove.travel = shove.feet - from;
        let is_inside = || body.nearest(Obstacle::Deck, &body.spot, body.inner_radius()).is_some();
        (carried_to.is_some() || shove.feet != from || is_inside()).then_some(shove)
    }

    /// Takes a body that is in the air down with an underside, and has one with no room pinned.
    fn duck(
        &self,
        start: &Self,
        own: Option<PlatformId>,
        shove: &mut Shove,
        pin: &mut impl FnMut(PlatformId),
    ) {
        let (point, feet, radius) = (self.spot.point, self.spot.feet, self.inner_radius());
        self.for_each_deck(point, radius, |deck: &Deck| {
            let room = |underside: f32, feet: f32| underside - self.height - feet;
            let after = deck.shape().underside(point, radius).filter(|_| Some(deck.id) != own);
            let Some(after) = after.filter(|&after| room(after, feet) < -DECK_ALLOWANCE) else {
                return;
            };
            let shape = deck.shape_before();
            let Some(before) = shape.underside(start.spot.point, radius) else { return };
            let is_sinking_in = shape.gap(start.spot.point).distance < 0.0
                && shape.heights().end > start.limits.ceiling
                && !start.can_board(deck, start.spot.point)
                && room(after, feet) < room(before, start.spot.feet);
            if room(before, start.spot.feet) < -2.0 * DECK_ALLOWANCE && !is_sinking_in {
                return;
            }
            let lowest = if self.footing.is_supported() { feet } else { self.floor_below(after) };
            shove.feet.z = (after - self.height).at_least(lowest).at_most(shove.feet.z);
            let rise = (after - before) * self.context.physics.tick_rate;
            shove.greatest_rise = shove.greatest_rise.at_most(rise);
            if room(after, lowest) < -DECK_ALLOWANCE {
                let lift = own.filter(|_| feet > start.spot.feet);
                deck.has_moved().then_some(deck.id).into_iter().chain(lift).for_each(&mut *pin);
            }
        });
    }

    fn floor_below(mut self, height: f32) -> f32 {
        self.limits.ceiling = self.limits.ceiling.at_most(height);
        self.floor(self.spot.point).height
    }
}
