//! Changing one body, through the kernels' own code on the one-lane back end.

use super::body::BodyLanes;
use super::floor::Floor;
use crate::lanes::{At, BLOCK, Column, V2};
use crate::unit::physics::Context;
use crate::unit::table::Table;

impl Table {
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
        body.settle(&Floor::at(body.position, &body.limits, context), run);
        body.store(at, &slots, &mut self.positions, &mut self.motions);
    }
}
