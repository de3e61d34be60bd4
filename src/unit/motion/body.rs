//! Bodies in lanes: loading them, holding them to their floors, and storing them.

use super::floor::{Floor, Limits};
use crate::lanes::{At, Column, Lanes, Mask, V2};
use crate::model::Footing;
use crate::unit::physics::Physics;
use crate::unit::table::{FootingCode, Motion, PositionRow, Profile, Rows};

#[derive(Clone, Copy, Default)]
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
    pub(super) profile: L,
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

    /// Keeps to the floor after going `run` cells, or leaves it, or lands on it.
    #[inline(always)]
    pub fn settle(&mut self, floor: &Floor<L>, run: L, physics: &Physics) {
        let standing_z = floor.height + self.limits.hover;
        let drop = self.z - standing_z;
        let follows = self.footing.is_supported()
            & drop.is_le(self.limits.step_height + self.limits.slope * run + 1.0e-3);
        let lift = L::splat(floor.deck.map_or(0.0, |top| top.rise * physics.tick_rate));
        let lands =
            self.footing.is(Footing::Airborne) & drop.is_le(L::zero()) & self.rise.is_le(lift);
        let held = follows | lands;
        self.z = held.select(standing_z, self.z.at_least(standing_z));
        self.rise = held.select(L::zero(), self.rise);
        self.footing = FootingCode::select(held, floor.footing(), self.footing.unsupported());
        self.slide = self.slide.only((floor.ice & held) | self.footing.is(Footing::Airborne));
    }

    /// Stores all of its lanes, so that plain code can take some of them one by one.
    #[inline(always)]
    pub(super) fn spill(&self, at: At<L>) -> Spilled {
        let Self { position, slide, limits, .. } = *self;
        #[rustfmt::skip]
        let values = [
            position.x, position.y, self.z, self.radius, slide.x, slide.y,
            self.footing.to_row(), self.swim_speed, self.restitution, limits.slope, limits.step_height,
            limits.hover, limits.swim_depth, limits.ceiling,
        ];
        let mut columns = [Column::default(); 14];
        for (column, value) in columns.iter_mut().zip(values) {
            column.set(at, value);
        }
        Spilled(columns)
    }
}

pub(super) struct Spilled([Column; 14]);

impl Spilled {
    /// It has only what obstacles need.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> BodyLanes<f32> {
        #[rustfmt::skip]
        let [
            x, y, z, radius, slide_x, slide_y, footing,
            swim_speed, restitution, slope, step_height, hover, swim_depth, ceiling,
        ] = std::array::from_fn(|column| self.0[column].lane(lane));
        BodyLanes {
            position: V2::new(x, y),
            z,
            radius,
            slide: V2::new(slide_x, slide_y),
            footing: FootingCode::from_row(footing),
            limits: Limits { slope, step_height, hover, swim_depth, ceiling },
            swim_speed,
            restitution,
            ..BodyLanes::default()
        }
    }
}
