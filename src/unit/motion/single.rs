//! Changing one body, through the kernels' own code on the one-lane back end.

use super::body::BodyLanes;
use super::floor::Floor;
use super::obstacles::Cylinder;
use crate::lanes::{At, BLOCK, Column, V2};
use crate::unit::physics::Context;
use crate::unit::table::{Motion, PositionRow, Profile, Table};

impl BodyLanes<f32> {
    pub(super) fn one(
        slot: usize,
        positions: &[PositionRow],
        motions: &[Motion],
        profiles: &[Profile],
    ) -> Self {
        Self::load(At::FIRST, &Column([slot as u32; BLOCK]), positions, motions, profiles)
    }
}

impl Table {
    pub(super) fn cylinder<'a>(&self, slot: usize, context: &'a Context<'a>) -> Cylinder<'a> {
        Cylinder::new(
            &BodyLanes::one(slot, &self.positions, &self.motions, self.profiles.all()),
            context,
        )
    }

    /// Puts a body elsewhere after the tick's motion, as a part of that tick's step.
    pub(in crate::unit) fn shift(&mut self, slot: usize, to: V2, context: &Context) {
        let step = to - self.point(slot);
        self.edit_body(slot, context, step.length(), |body| {
            (body.position, body.step) = (to, body.step + step);
        });
        self.targets.rows_mut()[slot] = self.positions[slot];
    }

    /// Changes one body, which then settles as if it had gone `run` cells.
    pub(in crate::unit) fn edit_body(
        &mut self,
        slot: usize,
        context: &Context,
        run: f32,
        edit: impl FnOnce(&mut BodyLanes<f32>),
    ) {
        let (at, slots) = (At::FIRST, Column([slot as u32; BLOCK]));
        let mut body =
            BodyLanes::load(at, &slots, &self.positions, &self.motions, self.profiles.all());
        edit(&mut body);
        body.settle(&Floor::at(body.position, &body.limits, context), run, context.physics);
        body.store(at, &slots, &mut self.positions, &mut self.motions);
    }
}
