//! One body as an upright cylinder, and its distance from each kind of obstacle.

use super::body::BodyLanes;
use super::floor::{DECK_ALLOWANCE, Floor, Limits, Top};
use super::relief;
use crate::lanes::{Lanes, V2, V3};
use crate::model::{Footing, Ice, PlatformId, Surface};
use crate::space::shapes::Gap;
use crate::space::{Deck, Terrain};
use crate::unit::physics::Context;
use crate::unit::table::FootingCode;

/// The least radius that obstacles see, and the greatest that cells do, in the terrain's cells.
const THINNEST: f32 = 1.0 / 16.0;
const FATTEST: f32 = 64.0;

/// What a body keeps its radius from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Obstacle {
    /// Blocked cells, and solids that block.
    Wall,
    /// Cliffs and deep water.
    Relief,
    /// Platforms' sides.
    Deck,
}

impl Obstacle {
    pub const ALL: [Self; 3] = [Self::Wall, Self::Relief, Self::Deck];
}

/// Where a body is, or might go.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub point: V2,
    pub feet: f32,
    /// Whether it is on a deck or above one, and so may pass over walls.
    pub is_over_deck: bool,
    /// The share of the tick by which the decks have moved.
    pub time: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub gap: Gap,
    pub platform: Option<PlatformId>,
}

#[derive(Clone, Copy)]
pub(super) struct Cylinder<'a> {
    pub context: &'a Context<'a>,
    pub spot: Spot,
    /// Its own, which the bounds see, and the one that obstacles see.
    pub true_radius: f32,
    pub radius: f32,
    /// From its feet to the top of its sphere, and more than its step.
    pub height: f32,
    pub limits: Limits<f32>,
    pub footing: FootingCode,
    pub fears_water: bool,
    pub restitution: f32,
    pub slide: V2,
}

impl<'a> Cylinder<'a> {
    pub fn new(body: &BodyLanes<f32>, context: &'a Context<'a>) -> Self {
        let (point, limits, footing) = (body.position, body.limits, body.footing);
        let is_over_deck = context.decks.is_some_and(|decks| {
            // One that is in the air has yet to follow its deck in this tick.
            let was_over = || Top::highest(decks, point, |deck| (deck.before, limits.ceiling));
            Floor::at(point, &limits, context).deck.is_some()
                || (footing.is(Footing::Airborne) && was_over().is_some())
        });
        let is_dry = footing.is_supported() && !footing.is(Footing::Swimming);
        Self {
            context,
            spot: Spot { point, feet: body.feet(), is_over_deck, time: 1.0 },
            true_radius: body.radius,
            radius: body.radius.at_least(Self::thinnest(context)),
            height: (limits.hover + body.radius)
                .at_least(limits.step_height + 3.0 * DECK_ALLOWANCE),
            limits,
            footing,
            fears_water: is_dry && body.swim_speed <= 0.0,
            restitution: body.restitution,
            slide: body.slide,
        }
    }

    pub fn thinnest(context: &Context) -> f32 {
        THINNEST * context.terrain.map_or(1.0, |terrain| terrain.surfaces().size)
    }

    /// How far rounding, and no more, may take it into an obstacle.
    pub fn allowance(&self) -> f32 {
        let V2 { x, y } = self.spot.point;
        // Far from the origin a position cannot be set as finely.
        0.002 * self.radius.at_most(1.0) + (x.abs() + y.abs()) * 2.4e-7
    }

    pub fn floor(&self, point: V2) -> Floor<f32> {
        Floor::at(point, &self.limits, self.context)
    }

    /// The terrain, unless it flies.
    pub fn ground(&self) -> Option<&'a Terrain> {
        self.context.terrain.filter(|_| self.footing.is_unpowered())
    }

    /// The nearest obstacle of a kind that is within `reach` of a spot. Which ground is a cliff and
    /// which water is to be feared depends on where the body is now, so none appears in mid-step.
    pub fn nearest(&self, obstacle: Obstacle, spot: &Spot, reach: f32) -> Option<Touch> {
        let gap = match obstacle {
            Obstacle::Wall => self.nearest_wall(spot, reach),
            Obstacle::Relief => self.nearest_relief(spot.point, reach),
            Obstacle::Deck => return self.nearest_deck(spot, reach),
        };
        gap.map(|gap| Touch { gap, platform: None })
    }

    /// Whether its centre is in a wall, which leaves it no side to be pushed out to.
    pub fn is_walled_in(&self, spot: &Spot) -> bool {
        let excess = self.context.terrain.map_or(0.0, |terrain| self.excess(terrain));
        let painted = |terrain: &Terrain| {
            terrain.surfaces().at(spot.point.into()) == Surface::Blocked
                && self.nearest_wall(spot, excess + 1.0e-6).is_some()
        };
        self.ground().is_some_and(painted) || self.nearest_wall(spot, 0.0).is_some()
    }

    /// The part of its radius that searches of cells leave out.
    pub fn excess(&self, terrain: &Terrain) -> f32 {
        (self.radius - FATTEST * terrain.surfaces().size).at_least(0.0)
    }

    fn nearest_wall(&self, spot: &Spot, reach: f32) -> Option<Gap> {
        let (terrain, point) = (self.context.terrain?, spot.point);
        let clearance = terrain.surfaces().patch(point.x, point.y).clearance;
        if terrain.with_overhang(clearance, point) > reach {
            return None;
        }
        let feet = (spot.is_over_deck || !self.footing.is_unpowered()).then_some(spot.feet);
        let below = feet.map_or(f32::MIN, |feet| feet + DECK_ALLOWANCE);
        let (solid, excess) = (terrain.walls().nearest(point, reach, below), self.excess(terrain));
        let reach = solid.map_or(reach, |gap| gap.distance) - excess;
        let painted = self.ground().and_then(|_| relief::painted_wall(terrain, point, reach, feet));
        painted.map(|gap| gap.less(-excess)).or(solid)
    }

    fn nearest_relief(&self, point: V2, reach: f32) -> Option<Gap> {
        let terrain = self.ground()?;
        let (excess, Spot { point: from, feet, is_over_deck, .. }) =
            (self.excess(terrain), self.spot);
        let cliff = (terrain.steepest() > self.limits.slope && !self.footing.is(Footing::Slipping))
            .then(|| relief::cliff(terrain, point, reach - excess, (from, feet), &self.limits))
            .flatten();
        let level = terrain.water_level().filter(|_| self.fears_water && !is_over_deck);
        let reach = cliff.map_or(reach - excess, |gap| gap.distance);
        let water = level
            .and_then(|level| {
                relief::deep_water(terrain, point, reach, level - self.limits.swim_depth)
            })
            .filter(|_| !self.is_beside_a_gangway());
        water.or(cliff).map(|gap| gap.less(-excess))
    }

    /// Whether it could step onto a deck that is near, which it must come to the water's edge to do.
    fn is_beside_a_gangway(&self) -> bool {
        let (point, reach, mut is_beside) = (self.spot.point, 2.0 * self.radius, false);
        self.for_each_deck(point, reach, |deck| {
            let shape = deck.shape();
            is_beside |= shape.gap(point).distance < reach
                && shape.heights().end > self.spot.feet - self.limits.step_height
                && self.can_board(deck, point);
        });
        is_beside
    }

    fn nearest_deck(&self, spot: &Spot, reach: f32) -> Option<Touch> {
        let (low, head) = (self.limits.ceiling, spot.feet + self.height - DECK_ALLOWANCE);
        let (slab, mut nearest) = (low..head.at_least(low), None::<Touch>);
        self.for_each_deck(spot.point, reach, |deck| {
            let Some(gap) = deck.shape_at(spot.time).gap_between(slab.clone(), spot.point) else {
                return;
            };
            let least = nearest.map_or((reach, None), |touch| (touch.gap.distance, touch.platform));
            let falls_through = || gap.distance <= 0.0 && !self.bears(deck);
            if (gap.distance, Some(deck.id)) < least
                && !self.can_board(deck, spot.point)
                && !falls_through()
            {
                nearest = Some(Touch { gap, platform: Some(deck.id) });
            }
        });
        nearest
    }

    /// Whether it can step onto the nearest part of a deck, which is then a floor and not a side.
    pub fn can_board(&self, deck: &Deck, point: V2) -> bool {
        let nearest = Top::nearest_height(deck, point);
        nearest.is_some_and(|height| height <= self.limits.ceiling + deck.rise())
            && self.bears(deck)
    }

    fn bears(&self, deck: &Deck) -> bool {
        self.context.decks.is_some_and(|decks| decks.source.surface(deck.id) != Surface::Blocked)
    }

    /// The highest that its feet can go straight up, for the undersides that are over it.
    pub fn highest_feet(&self) -> f32 {
        let (head, mut lowest) = (self.spot.feet + self.height - 2.0 * DECK_ALLOWANCE, f32::MAX);
        self.for_each_deck(self.spot.point, self.radius, |deck| {
            let underside = deck.shape().underside(self.spot.point, self.inner_radius());
            // A lift that has passed its head is still under its feet.
            let is_over = |&height: &f32| height >= head && !self.can_board(deck, self.spot.point);
            lowest = underside.filter(is_over).map_or(lowest, |height| height.at_most(lowest));
        });
        lowest - self.height
    }

    /// Its radius, less so much that a side which it touches is not over it.
    pub fn inner_radius(&self) -> f32 {
        self.radius - 2.0 * self.allowance()
    }

    /// The highest top of the walls and the decks that it touches or is over, for a flier to climb.
    pub fn highest_top(&self) -> f32 {
        let (point, reach) = (self.spot.point, self.radius + 2.0 * self.allowance());
        let terrain = self.context.terrain;
        let mut top = terrain.map_or(f32::MIN, |terrain| terrain.walls().highest(point, reach));
        self.for_each_deck(point, reach, |deck| {
            let (shape, head) = (deck.shape(), self.spot.feet + self.height - DECK_ALLOWANCE);
            let gap = shape.gap_between(f32::MIN..head, point);
            if gap.is_some_and(|gap| (0.0..reach).contains(&gap.distance)) {
                top = top.at_least(shape.heights().end);
            }
        });
        top
    }

    /// The level velocity of the part of a platform that is at a point, in a slide's units.
    pub fn velocity_of(&self, platform: Option<PlatformId>, point: V2) -> V2 {
        let deck = self.context.decks.zip(platform).and_then(|(decks, id)| decks.get(id));
        let point = V3::new(point.x, point.y, self.spot.feet);
        let V3 { x, y, .. } = deck.map_or(V3::zero(), |deck| deck.travel_of(point));
        V2::new(x, y) * (self.context.physics.tick_rate / self.context.physics.slide_unit)
    }

    /// Whether its slide is turned back by what it meets. Classic ice has a rule of its own.
    pub fn bounces(&self) -> bool {
        let is_physical = matches!(self.context.physics.ice, Ice::Physical(_));
        self.footing.is(Footing::Airborne) || (is_physical && self.footing.is(Footing::Ice))
    }

    #[inline]
    pub fn for_each_deck(&self, point: V2, reach: f32, mut visit: impl FnMut(&Deck)) {
        if let Some(decks) = self.context.decks {
            decks.near(point, reach.at_least(0.0), |deck| visit(&deck));
        }
    }
}
