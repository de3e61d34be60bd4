//! Bodies in lanes: loading them, taking them over the ground, and storing them.

use super::floor::{Floor, Limits};
use super::obstacles;
use crate::lanes::{At, Column, Lanes, Mask, V2};
use crate::model::Footing;
use crate::store::lanes_of;
use crate::unit::physics::Context;
use crate::unit::table::{FootingCode, Motion, PositionRow, Profile, Rows};

#[derive(Clone, Copy)]
pub(crate) struct BodyLanes<L> {
    pub position: V2<L>,
    pub z: L,
    pub radius: L,
    pub slide: V2<L>,
    pub step: V2<L>,
    pub rise: L,
    inverse_mass: L,
    pub footing: FootingCode<L>,
    /// The bits of its index.
    profile: L,
    pub limits: Limits<L>,
    pub turn_rate: L,
    pub swim_speed: L,
    pub fly_speed: L,
    pub restitution: L,
}

impl<L: Lanes> BodyLanes<L> {
    #[inline(always)]
    pub fn load(
        at: At<L>,
        slots: &Column,
        positions: &[PositionRow],
        motions: &[Motion],
        profiles: &[Profile],
    ) -> Self {
        let [x, y, z, radius] = at.gather_rising(slots, positions, |row| *row);
        let [slide_x, slide_y, step_x, step_y] = at.gather_rising(slots, motions, Motion::first);
        let [rise, inverse_mass, footing, profile] =
            at.gather_rising(slots, motions, Motion::second);
        let index = at.spill(profile);
        let [turn_rate, swim_speed, fly_speed, restitution] =
            at.look_up(&index, profiles, |profile| profile.agility);
        Self {
            position: V2::new(x, y),
            z,
            radius,
            slide: V2::new(slide_x, slide_y),
            step: V2::new(step_x, step_y),
            rise,
            inverse_mass,
            footing: FootingCode::from_row(footing),
            profile,
            limits: Limits::new(at.look_up(&index, profiles, |profile| profile.limits), z),
            turn_rate,
            swim_speed,
            fly_speed,
            restitution,
        }
    }

    #[inline(always)]
    pub fn store(
        &self,
        at: At<L>,
        slots: &Column,
        positions: &mut [PositionRow],
        motions: &mut [Motion],
    ) {
        let Self { position, slide, step, .. } = *self;
        at.scatter_rising(
            slots,
            positions,
            [position.x, position.y, self.z, self.radius],
            |to, row| *to = row,
        );
        at.scatter_rising(slots, motions, [slide.x, slide.y, step.x, step.y], Motion::set_first);
        let second = [self.rise, self.inverse_mass, self.footing.to_row(), self.profile];
        at.scatter_rising(slots, motions, second, Motion::set_second);
    }

    #[inline(always)]
    pub fn feet(&self) -> L {
        self.z - self.limits.hover
    }

    /// Goes as much of `step` as walls, slopes, water and the bounds allow, and adds that to the
    /// tick's step. Gives the floor there.
    #[inline(always)]
    pub fn travel(&mut self, at: At<L>, step: V2<L>, context: &Context) -> Floor<L> {
        let (from, run) = (self.position, step.length());
        let mut to = from + step;
        let mut floor = Floor::at(to, &self.limits, context);
        let hindered = at.bits(self.may_be_hindered(to, run, &floor, context));
        if hindered != 0 {
            // Few lanes are near an obstacle, and sliding along one is branchy, so it is scalar.
            let mut columns = [to.x, to.y, self.slide.x, self.slide.y].map(
                #[inline(always)]
                |value| at.spill(value),
            );
            let (step_x, step_y, spilled) = (at.spill(step.x), at.spill(step.y), self.spill(at));
            for lane in lanes_of(hindered) {
                let step = V2::new(step_x.lane(lane), step_y.lane(lane));
                let (to, slide) = obstacles::get_past(spilled.lane(lane), step, context);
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
        let outside =
            to.x.is_lt(low.x) | to.y.is_lt(low.y) | to.x.is_gt(high.x) | to.y.is_gt(high.y);
        let Some(terrain) = context.terrain else { return outside };
        let near_wall = floor.clearance.is_le(self.radius + run);
        let allowed_rise = self.limits.step_height.at_most(self.limits.slope * run) + 1.0e-4;
        let may_have_climbed = (floor.height - self.feet()).is_gt(allowed_rise)
            | run.is_gt(L::splat(terrain.spacing()));
        let near_cliff = floor.steep
            | (may_have_climbed & L::splat(terrain.steepest()).is_gt(self.limits.slope));
        let out_of_depth = floor.deep & self.swim_speed.is_le(L::zero());
        outside | ((near_wall | near_cliff | out_of_depth) & self.footing.is_unpowered())
    }

    /// Keeps to the floor after going `run` cells, or leaves it, or lands on it.
    #[inline(always)]
    pub fn settle(&mut self, floor: &Floor<L>, run: L) {
        let standing_z = floor.height + self.limits.hover;
        let drop = self.z - standing_z;
        let follows = self.footing.is_supported()
            & drop.is_le(self.limits.step_height + self.limits.slope * run + 1.0e-3);
        let lands =
            self.footing.is(Footing::Airborne) & drop.is_le(L::zero()) & self.rise.is_le(L::zero());
        let held = follows | lands;
        self.z = held.select(standing_z, self.z.at_least(standing_z));
        self.rise = held.select(L::zero(), self.rise);
        self.footing = FootingCode::select(held, floor.footing(), self.footing.unsupported());
        self.slide = self.slide.only(floor.ice & self.footing.is_unpowered());
    }

    #[inline(always)]
    fn spill(&self, at: At<L>) -> Spilled {
        let Self { position, slide, limits, .. } = *self;
        #[rustfmt::skip]
        let values = [
            position.x, position.y, self.feet(), self.radius, slide.x, slide.y,
            self.footing.to_row(), self.swim_speed, self.restitution, limits.slope, limits.step_height,
            limits.swim_depth, limits.ceiling,
        ];
        let mut columns = [Column::default(); 13];
        for (column, value) in columns.iter_mut().zip(values) {
            column.set(at, value);
        }
        Spilled(columns)
    }
}

struct Spilled([Column; 13]);

impl Spilled {
    #[inline(always)]
    fn lane(&self, lane: usize) -> obstacles::BlockedBody {
        #[rustfmt::skip]
        let [
            x, y, feet, radius, slide_x, slide_y, footing,
            swim_speed, restitution, slope, step_height, swim_depth, ceiling,
        ] = std::array::from_fn(|column| self.0[column].lane(lane));
        obstacles::BlockedBody {
            position: V2::new(x, y),
            feet,
            radius,
            slide: V2::new(slide_x, slide_y),
            footing: FootingCode::from_row(footing),
            swims: swim_speed > 0.0,
            restitution,
            limits: Limits { slope, step_height, hover: 0.0, swim_depth, ceiling },
        }
    }
}
