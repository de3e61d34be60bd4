//! Resolves a shard's flagged missiles: ends flights, and moves missiles to the pools of their new phases.

use super::hits::Stop;
use super::report::{Interception, Report, RetargetRequest};
use super::storage::{AHEAD, Shard};
use super::trail::{Ending, Trail};
use crate::lanes::{Prefetch, V3};
use crate::missile::flight::{Missile, TickBoundary, resting_place, settle_overlays};
use crate::missile::kernels::{Flagged, Reached};
use crate::missile::plan::Context;
use crate::missile::records::Core;
use crate::model::{EventMask, Outcome, Struck, WhenLost};
use crate::space::{RowOwner, Targets};
use crate::store::{PoolIndex, Record};

impl Shard {
    /// They must be in the order in which the pools can remove them.
    #[inline(never)]
    pub fn resolve(&mut self, context: &Context, flagged: &[Flagged], report: &mut Report) {
        let mut missile = Missile::blank();
        flagged.iter().take(AHEAD).for_each(|flag| self.prefetch(flag, context));
        for (index, flag) in flagged.iter().enumerate() {
            if let Some(later) = flagged.get(index + AHEAD) {
                self.prefetch(later, context);
            }
            if (flag.may_have_hit() | flag.has_lost_target)
                && self.is_stopped(flag, context, report)
            {
                continue;
            }
            match flag.reached {
                Reached::Target => self.end(flag, Outcome::Arrived, context, report),
                Reached::Limit => self.change(flag, &mut missile, context, report),
                Reached::OverlayMark => self.settle_overlays(flag.place, flag.slot, context),
                Reached::Nothing => {}
            }
        }
    }

    /// Deals with a lost target and with hits, which come before whatever else the move led to.
    #[inline(never)]
    fn is_stopped(&mut self, flag: &Flagged, context: &Context, report: &mut Report) -> bool {
        let (place, origin) = (flag.place, &self.origins[flag.slot as usize]);
        if flag.has_lost_target {
            let payload = self.payload_of(origin);
            let previous = Core::read_from(self.pools.block(place), 0, place.lane()).previous;
            match payload.when_lost(context.munitions) {
                WhenLost::FlyOn => {}
                WhenLost::Expire => {
                    self.end_at(place, Outcome::Expired, (previous, 0.0), context);
                    return true;
                }
                WhenLost::Retarget(range) => report.retarget_requests.push(RetargetRequest {
                    missile: origin.id,
                    position: self.true_position(place, context.plans),
                    range,
                    team: payload.team,
                    seeks_a_missile: origin.target().missile().is_some(),
                }),
            }
        }
        let stop = flag.may_have_hit().then(|| self.sweep(flag, context, report)).flatten();
        let Some(Stop { struck, position, fraction }) = stop else { return false };
        let arrives =
            struck == Struck::Terrain && self.lands_on_unit(flag, (position, fraction), context);
        let outcome = if arrives { Outcome::Arrived } else { Outcome::Hit };
        self.end_at(place, outcome, (position, fraction), context).struck =
            (!arrives).then_some(struck);
        true
    }

    /// An arc with a flight time arrives only as it ends, which may be on the ground at a unit's feet.
    fn lands_on_unit(&self, flag: &Flagged, stop: (V3, f32), context: &Context) -> bool {
        let (block, lane) = (self.pools.block(flag.place), flag.place.lane());
        let [phase, _] = self.layout(flag.place, context.plans).phases(block, lane);
        let origin = &self.origins[flag.slot as usize];
        let moment = TickBoundary { origin, context, age: origin.age(context.tick + 1) };
        let core = Core::read_from(block, 0, lane);
        context.plans.phases[phase as usize].driver.keeps_time()
            && matches!(context.targets.owner_of(core.target), RowOwner::Unit(_))
            && moment.is_within_reach(&core, phase, stop)
    }

    #[inline(always)]
    fn prefetch(&self, flag: &Flagged, context: &Context) {
        let next = flag.next_phase as usize;
        for phase in context.plans.phases.iter().skip(next - 1).take(2) {
            Prefetch::of(phase).next::<2>();
        }
        Prefetch::of(&self.origins[flag.slot as usize]).next::<2>();
        self.prefetch_payload(flag.slot as usize);
        Prefetch::of(self.pools.block(flag.place)).next::<16>();
    }

    /// `missile` is scratch.
    #[inline(never)]
    fn change(
        &mut self,
        flag: &Flagged,
        missile: &mut Missile,
        context: &Context,
        report: &mut Report,
    ) {
        let (place, plans, origin) = (flag.place, context.plans, &self.origins[flag.slot as usize]);
        missile.load(self.pools.block(place), place.lane(), self.layout(place, plans));
        let has_overlays = self.layout(place, plans).key.has_overlays();
        let phase_before = missile.newest_phase(plans).index;
        let age = origin.age(context.tick + 1);
        if let Some(outcome) =
            missile.resolve(&TickBoundary { origin, context, age }, flag.fraction)
        {
            return self.end(flag, outcome, context, report);
        }
        if context.events.contains(EventMask::PHASES) {
            let moment = (self.true_position(place, plans), 1.0);
            let records = (origin, &self.payload_of(origin));
            report.phases_began(records, phase_before, missile, moment, context);
        }
        if missile.pool(plans) == self.pools.pool_of(place) {
            let layout = self.layout(place, plans);
            missile.write_changes(self.pools.block_mut(place), place.lane(), layout);
        } else {
            self.migrate(missile, place, plans);
            report.tally.migrations += 1;
        }
        if has_overlays {
            self.settle_overlays(self.pool_indices[flag.slot as usize], flag.slot, context);
        }
    }

    #[inline(always)]
    fn settle_overlays(&mut self, place: PoolIndex, slot: u32, context: &Context) {
        let (layout, origin) = (self.layout(place, context.plans), &self.origins[slot as usize]);
        settle_overlays(self.pools.block_mut(place), place.lane(), layout, origin, context);
    }

    #[inline(always)]
    fn end(&mut self, flag: &Flagged, outcome: Outcome, context: &Context, report: &mut Report) {
        let (&Flagged { place, fraction, .. }, arrives) = (flag, flag.reached == Reached::Target);
        let position = self.true_position(place, context.plans);
        let ending = self.end_at(place, outcome, (position, fraction), context);
        let Trail { previous, phase, .. } = ending.trail;
        ending.trail.position = resting_place(previous, position, phase, context);
        ending.course = if arrives { flag.course } else { V3::zero() };
        if outcome == Outcome::Arrived && Targets::is_extra(ending.trail.target) {
            let origin = &self.origins[flag.slot as usize];
            let (interceptor, victim) = (origin.id, origin.target().missile());
            report.interceptions.extend(victim.map(|victim| Interception {
                fraction,
                interceptor,
                victim,
            }));
        }
    }

    /// Takes a missile out of its pool. Its slot stays taken until the tick is concluded.
    #[inline(always)]
    pub fn end_at(
        &mut self,
        place: PoolIndex,
        outcome: Outcome,
        (position, fraction): (V3, f32),
        context: &Context,
    ) -> &mut Ending {
        let (block, lane) = (self.pools.block(place), place.lane());
        let [phase, newest_phase] = self.layout(place, context.plans).phases(block, lane);
        let (core, index) = (Core::read_from(block, 0, lane), self.endings.len());
        self.endings.push(Ending {
            slot: core.slot,
            outcome,
            struck: None,
            has_turned_back: false,
            newest_phase,
            fraction,
            course: V3::zero(),
            trail: Trail::new(&core, phase, position),
        });
        self.remove(place);
        &mut self.endings[index]
    }
}
