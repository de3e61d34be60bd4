//! Acts on a shard's notices: ends flights, and moves missiles to the pools of their new phases.

use super::clearance::lifted_onto_ground;
use super::flight::{Notice, Reached};
use super::phases::Moment;
use super::pose::Trail;
use super::report::{Ending, Report};
use super::shard::{AHEAD, Shard};
use super::state::{Core, Missile};
use super::{Context, overlay};
use crate::lanes::{Prefetch, V3};
use crate::model::{EventMask, Outcome};
use crate::store::{Place, Record};

impl Shard {
    /// The notices must be in the order in which the pools can remove them.
    #[inline(never)]
    pub fn resolve(&mut self, context: &Context, notices: &[Notice], report: &mut Report) {
        let mut missile = Missile::blank();
        notices.iter().take(AHEAD).for_each(|notice| self.prefetch(notice, context));
        for (index, notice) in notices.iter().enumerate() {
            if let Some(later) = notices.get(index + AHEAD) {
                self.prefetch(later, context);
            }
            match notice.reached {
                Reached::Target => self.end(notice, Outcome::Arrived, context),
                Reached::Limit => self.change(notice, &mut missile, context, report),
                Reached::OverlayMark => self.settle_overlays(notice.place, notice.slot, context),
            }
        }
        self.endings.iter().for_each(|ending| self.slots.release(ending.slot as usize));
        self.slots.recycle();
        report.finish(&self.endings, &self.origins, context);
    }

    #[inline(always)]
    fn prefetch(&self, notice: &Notice, context: &Context) {
        let next = notice.next_phase as usize;
        for phase in context.plans.phases.iter().skip(next - 1).take(2) {
            Prefetch::of(phase).next::<2>();
        }
        Prefetch::of(&self.origins[notice.slot as usize]).next::<2>();
        Prefetch::of(self.pools.block(notice.place)).next::<16>();
    }

    /// `missile` is only room to work in.
    #[inline(never)]
    fn change(
        &mut self,
        notice: &Notice,
        missile: &mut Missile,
        context: &Context,
        report: &mut Report,
    ) {
        let (place, plans, origin) =
            (notice.place, context.plans, &self.origins[notice.slot as usize]);
        missile.load(self.pools.block(place), place.lane(), self.layout(place, plans));
        let has_overlays = self.layout(place, plans).key.has_overlays();
        let phase_before = missile.newest_phase(plans).index;
        let age = origin.age(context.tick + 1);
        if let Some(outcome) = missile.resolve(&Moment { origin, context, age }) {
            return self.end(notice, outcome, context);
        }
        if context.events.contains(EventMask::PHASES) {
            let position = self.true_position(place, plans);
            report.phases_began(origin, phase_before, missile, position, 1.0, context);
        }
        if missile.pool(plans) == self.pools.pool_of(place) {
            let layout = self.layout(place, plans);
            missile.write_changes(self.pools.block_mut(place), place.lane(), layout);
        } else {
            self.migrate(missile, place, plans);
            report.tally.migrations += 1;
        }
        if has_overlays {
            self.settle_overlays(self.places[notice.slot as usize], notice.slot, context);
        }
    }

    #[inline(always)]
    fn settle_overlays(&mut self, place: Place, slot: u32, context: &Context) {
        let (layout, origin) = (self.layout(place, context.plans), &self.origins[slot as usize]);
        overlay::settle_overlays(
            self.pools.block_mut(place),
            place.lane(),
            layout,
            origin,
            context,
        );
    }

    #[inline(always)]
    fn end(&mut self, notice: &Notice, outcome: Outcome, context: &Context) {
        let (block, lane) = (self.pools.block(notice.place), notice.place.lane());
        let [phase, newest_phase] = self.layout(notice.place, context.plans).phases(block, lane);
        let core = Core::read_from(block, 0, lane);
        // Arrival is tested on the core path, so that is where it happens.
        let position = match notice.reached {
            Reached::Target => core.position,
            _ => self.true_position(notice.place, context.plans),
        };
        let position = lifted_onto_ground(position, phase, context);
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
