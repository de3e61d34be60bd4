//! Units that missiles carry.

use super::index::Index;
use super::physics::Context;
use super::table::{FootingCode, Units};
use crate::lanes::{V2, V3};
use crate::model::Footing;
use crate::store::SHARD;

impl Units {
    /// Takes a unit out of the tick's motion, contacts and rides.
    pub fn pick_up(&mut self, slot: usize) {
        let groups = &mut self.table.groups[slot / SHARD];
        groups.carried.insert(slot);
        for group in [&mut groups.colliders, &mut groups.riders, &mut groups.skaters] {
            group.set(slot, false);
        }
        self.wake(slot);
    }

    /// Amends where the latest tick left a carried unit. A body goes no lower than it would stand.
    pub fn carry(&mut self, slot: usize, to: V3, context: &Context, index: &mut Index) {
        let table = &mut self.table;
        if table.is_body(slot) {
            table.edit_body(slot, &context.without_decks(), 0.0, |body| {
                let position = context.physics.confine(V2::new(to.x, to.y), body.radius);
                (body.step, body.slide) = (position - body.position, V2::zero());
                (body.position, body.z, body.footing) =
                    (position, to.z, FootingCode::of(Footing::Airborne));
            });
            let rise = table.positions[slot][2] - table.position_before(slot).z;
            let motion = &mut table.motions[slot];
            (motion.footing, motion.rise) =
                (FootingCode::of(Footing::Airborne), rise * context.physics.tick_rate);
            self.intents[slot].yaw_before = self.intents[slot].yaw;
        } else {
            table.positions[slot] = context.physics.bounds.confine(to).row(table.radius(slot));
        }
        table.targets.rows_mut()[slot] = table.positions[slot];
        index.displace(slot, table);
    }

    /// Lets go of it where it is, with no speed left from the flight.
    pub fn put_down(&mut self, slot: usize, context: &Context, index: &mut Index) {
        self.table.groups[slot / SHARD].carried.set(slot, false);
        if self.table.is_body(slot) {
            self.table.motions[slot].rise = 0.0;
        }
        self.set_position(slot, self.table.position(slot), context, index);
    }
}
