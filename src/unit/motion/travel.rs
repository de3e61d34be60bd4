//! Taking bodies over the ground in lanes. Few are near an obstacle, and sliding along one is branchy,
//! so those drop to plain code.

use super::body::BodyLanes;
use super::floor::Floor;
use super::obstacles::Cylinder;
use crate::lanes::{At, Lanes, Mask, V2, lanes_of};
use crate::model::Footing;
use crate::unit::physics::Context;

impl<L: Lanes> BodyLanes<L> {
    /// As [`Self::travel`]. Of the bodies that stand on firm ground, those in the first mask go along the brink of a
    /// drop in place of over it, and those in the second along the edge of deep water.
    #[inline(always)]
    pub fn travel_safely(
        &mut self,
        at: At<L>,
        (mut step, seconds): (V2<L>, f32),
        [minds_drops, minds_water]: [L::Mask; 2],
        context: &Context,
    ) -> Floor<L> {
        let (before, stands, mut has_turned) = (
            (self.position, self.step, self.slide),
            self.footing.is(Footing::Ground),
            L::no_lanes(),
        );
        loop {
            let floor = self.travel(at, step, seconds, context);
            let lowest =
                self.feet() - self.limits.step_height - self.limits.slope * step.length() - 1.0e-3;
            let falls = minds_drops & (floor.steep | floor.height.is_lt(lowest));
            let is_unsafe = stands & (falls | (minds_water & floor.deep)) & !step.is_zero();
            let Some(terrain) = context.terrain.filter(|_| is_unsafe.any()) else { return floor };
            // Leaning away keeps it from catching where the contour curves.
            let uphill = terrain.relief(self.position.x, self.position.y).slope.direction();
            let along = step - uphill * step.dot(uphill).at_most(L::zero());
            let leaning = (along + uphill * (along.length() * 0.2)).capped(step.length());
            step = V2::select(is_unsafe, leaning.only(!has_turned), step);
            has_turned = has_turned | is_unsafe;
            (self.position, self.step, self.slide) = before;
        }
    }

    /// Goes as much of a step as obstacles and the bounds allow, and adds that to the tick's. Its slide has acted
    /// for `seconds` of it. Gives the floor there.
    #[inline(always)]
    pub fn travel(&mut self, at: At<L>, step: V2<L>, seconds: f32, context: &Context) -> Floor<L> {
        let (from, run) = (self.position, step.length());
        let mut to = from + step;
        let mut floor = Floor::at(to, &self.limits, context);
        let hindered = at.bits(self.may_be_hindered(to, run, &floor, context));
        if hindered != 0 {
            let mut columns = [to.x, to.y, self.slide.x, self.slide.y].map(
                #[inline(always)]
                |value| at.spill(value),
            );
            let (step_x, step_y, spilled) = (at.spill(step.x), at.spill(step.y), self.spill(at));
            for lane in lanes_of(hindered) {
                let mut body = Cylinder::new(&spilled.lane(lane), context);
                body.walk(V2::new(step_x.lane(lane), step_y.lane(lane)), seconds);
                let (to, slide) = (body.spot.point, body.slide);
                for (column, value) in columns.iter_mut().zip([to.x, to.y, slide.x, slide.y]) {
                    column.0[lane] = value.to_bits();
                }
            }
            to = V2::new(columns[0].get(at), columns[1].get(at));
            self.slide = V2::new(columns[2].get(at), columns[3].get(at));
            floor = Floor::at(to, &self.limits, context);
        }
        (self.position, self.step) = (to, self.step + (to - from));
        floor
    }

    #[inline(always)]
    fn may_be_hindered(&self, to: V2<L>, run: L, floor: &Floor<L>, context: &Context) -> L::Mask {
        let (low, high) = context.physics.room_for(self.radius);
        let mut may =
            to.x.is_lt(low.x) | to.y.is_lt(low.y) | to.x.is_gt(high.x) | to.y.is_gt(high.y);
        let reach = self.radius.at_least(L::splat(Cylinder::thinnest(context))) + run;
        if let Some(decks) = context.decks.filter(|_| L::WIDTH == 1) {
            let (point, reach) = (V2::new(to.x.first(), to.y.first()), reach.first());
            let (own, mut is_beside) = (floor.deck.map(|top| top.platform), false);
            decks.near(point, reach, |deck| {
                is_beside |= Some(deck.id) != own && deck.is_near(point, reach)
            });
            may = if is_beside { !L::no_lanes() } else { may | floor.steep };
        }
        let Some(terrain) = context.terrain else { return may };
        let is_grounded = self.footing.is_unpowered();
        let near_wall = floor.clearance.is_le(reach);
        may = may | if terrain.walls().is_empty() { near_wall & is_grounded } else { near_wall };

        let fears_water = self.swim_speed.is_le(L::zero()) & self.footing.is_supported();
        let water = terrain.water_level().filter(|_| fears_water.any());
        if water.is_some() || L::splat(terrain.steepest()).is_gt(self.limits.slope).any() {
            let steepest = terrain.steepest_near(to.x, to.y, reach);
            may = may | (steepest.is_gt(self.limits.slope) & is_grounded);
            if let Some(water) = water {
                let lowest = floor.ground - steepest * reach;
                may =
                    may | (fears_water & (lowest + self.limits.swim_depth).is_lt(L::splat(water)));
            }
        }
        may
    }

    /// Goes to a height, or as far toward it as an underside allows.
    #[inline(always)]
    pub(super) fn rise_to(&mut self, at: At<L>, z: L, context: &Context) {
        let rises =
            if L::WIDTH == 1 && context.decks.is_some() { at.bits(z.is_gt(self.z)) } else { 0 };
        if let Some(lane) = lanes_of(rises).next() {
            let feet = Cylinder::new(&self.spill(at).lane(lane), context).highest_feet();
            let highest = (self.limits.hover + feet).at_least(self.z);
            self.rise = z.is_gt(highest).select(L::zero(), self.rise);
            self.z = z.at_most(highest);
        } else {
            self.z = z;
        }
    }

    /// What fliers keep their altitude over: the floor, the water, and any wall or deck that they meet.
    #[inline(always)]
    pub(super) fn flight_surface(&self, at: At<L>, floor: &Floor<L>, context: &Context) -> L {
        let surface = floor.height.at_least(L::splat(context.water_level()));
        let mut may_meet = self.footing.is(Footing::Flying);
        if context.decks.is_none() {
            if context.terrain.is_none_or(|terrain| terrain.walls().is_empty()) {
                return surface;
            }
            may_meet =
                may_meet & floor.clearance.is_le(self.radius + 2.0 * Cylinder::thinnest(context));
        }
        let (mut surfaces, spilled) = (at.spill(surface), self.spill(at));
        for lane in lanes_of(at.bits(may_meet)) {
            let top = Cylinder::new(&spilled.lane(lane), context).highest_top();
            surfaces.0[lane] = surfaces.lane(lane).at_least(top).to_bits();
        }
        surfaces.get(at)
    }
}
