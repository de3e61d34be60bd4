//! Acts on a shard's notices: ends flights, and moves missiles to the pools of their new phases.

use super::Context;
use super::clearance::lifted_onto_ground;
use super::flight::{Notice, Reached};
use super::overlay::Overlays;
use super::phases::Moment;
use super::pose::Trail;
use super::report::{Ending, Report};
use super::shard::Shard;
use super::state::{Core, Missile};
use crate::lanes::V3;
use crate::model::Outcome;
use crate::store::Record;

impl Shard {
    /// The notices must be in the order in which the pools can remove them.
    #[inline(never)]
    pub fn resolve(&mut self, context: &Context, notices: &[Notice], report: &mut Report) {
        for notice in notices {
            match notice.reached {
                Reached::Target => self.end(notice, Outcome::Arrived, V3::zero(), context),
                Reached::Limit => self.change(notice, context, report),
                Reached::OverlayMark => self.settle_overlays(notice, context),
            }
        }
        self.endings.iter().for_each(|ending| self.slots.release(ending.slot as usize));
        self.slots.recycle();
        report.finish(&self.endings, &self.origins, context);
    }

    fn change(&mut self, notice: &Notice, context: &Context, report: &mut Report) {
        let (place, plans, origin) =
            (notice.place, context.plans, &self.origins[notice.slot as usize]);
        let pool = self.pools.pool_of(place);
        let mut missile =
            Missile::read(self.pools.block(place), place.lane(), &plans.layouts[pool]);
        let phase_before = missile.newest_phase(plans).index;
        let age = origin.age(context.tick + 1);
        if let Some(outcome) = missile.resolve(&Moment { origin, context, age }) {
            return self.end(notice, outcome, missile.offset(), context);
        }
        report.phases_began(origin, phase_before, &missile, 1.0, context);
        if missile.pool(plans) == pool {
            missile.write(self.pools.block_mut(place), place.lane(), &plans.layouts[pool]);
        } else {
            self.remove(place);
            self.insert(&missile, plans);
            report.tally.migrations += 1;
        }
    }

    fn settle_overlays(&mut self, notice: &Notice, context: &Context) {
        let (place, origin) = (notice.place, &self.origins[notice.slot as usize]);
        let layout = self.layout(place, context.plans);
        Overlays::settle_in_place(
            self.pools.block_mut(place),
            place.lane(),
            layout,
            origin,
            context,
        );
    }

    /// `offset` is from the core path to where it ends.
    #[inline]
    fn end(&mut self, notice: &Notice, outcome: Outcome, offset: V3, context: &Context) {
        let (block, lane) = (self.pools.block(notice.place), notice.place.lane());
        let [phase, newest_phase] = self.layout(notice.place, context.plans).phases(block, lane);
        let core = Core::read_from(block, 0, lane);
        let position = lifted_onto_ground(core.position + offset, phase, context);
        self.endings.push(Ending {
            slot: notice.slot,
            outcome,
            newest_phase,
            fraction: notice.fraction,
            course: if notice.reached == Reached::Target { notice.course } else { V3::zero() },
            trail: Trail::new(&core, phase, position),
        });
        self.remove(notice.place);
    }
}
