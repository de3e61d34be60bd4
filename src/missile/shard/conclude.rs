//! The last of a shard's tick, once no ending can change: events, impacts, further flights and free slots.

use super::endings::Trail;
use super::relaunch::Relaunch;
use super::report::{CargoMove, Impact, Piercing, Report, event, without_target};
use super::step::ShardScratch;
use super::storage::Shard;
use crate::lanes::V3;
use crate::missile::plan::Context;
use crate::missile::records::{LARGE_SHARD, Origin, locate};
use crate::model::{Event, EventKind, EventMask, Outcome, Struck};
use crate::space::Targets;
use crate::store::set_bits;

/// How far back along its path an impact's [approach](Impact::approach) is, in cells.
const APPROACH: f32 = 0.05;

impl Shard {
    /// Leaves each of the report's lists in id order, so that the order of the pools never shows.
    #[inline(never)]
    pub fn conclude(&mut self, context: &Context, report: &mut Report, scratch: &mut ShardScratch) {
        report.phases.sort_unstable_by_key(|event| (event.missile, event.phase));
        self.conclude_piercings(context, report);
        if self.endings.len() > 0 {
            // Slots are small and distinct, so a bit set sorts them in linear time.
            let ended = &mut [0_u64; LARGE_SHARD / 64][..self.size / 64];
            let index_of = &mut scratch.ending_of;
            index_of.resize(index_of.len().max(self.size), 0);
            for index in 0..self.endings.len() {
                let Trail { slot, target, .. } = self.endings.trail(index);
                let slot = slot as usize;
                self.endings.fates[index].target = target;
                ended[slot / 64] |= 1 << (slot % 64);
                index_of[slot] = index as u16;
            }
            if context.events.contains(EventMask::ENDINGS) {
                Self::reserve(self.size, &mut report.endings, self.endings.len());
            }
            if context.targets.has_missiles() {
                // Every other shard has been stepped since this one was.
                for slot in set_bits(ended) {
                    self.origins.prefetch::<1>(slot);
                    self.prefetch_payload(slot);
                }
            }
            for slot in set_bits(ended) {
                self.conclude_flight(slot, usize::from(index_of[slot]), context, report);
            }
            if !report.relaunches.is_empty() {
                self.launch_again(context, report, &mut scratch.changes);
            }
            let (slots, payloads) = (&self.slots, &self.payloads);
            self.pierced.retain(|&(slot, _)| {
                slots.is_live(slot as usize) && payloads[slot as usize].piercings > 0
            });
        }
        if !context.plans.parts.is_drawn {
            self.endings.swap_trails(&mut scratch.spare_endings);
        }
        self.slots.recycle();
        for slot in set_bits(&self.carriers) {
            let position = self.true_position(self.pool_indices[slot], context.plans);
            let cargo = self.payloads[slot].cargo;
            report.cargo_moves.extend(cargo.map(|unit| CargoMove {
                unit,
                position,
                is_last: false,
            }));
        }
        report.combat_events.sort_unstable_by_key(|event| {
            (
                event.missile,
                event.kind != EventKind::Pierced,
                event.fraction.to_bits(),
                event.struck,
            )
        });
        report.retarget_requests.retain(|request| {
            let slot = locate(request.missile).1;
            self.slots.is_live(slot) && !self.payloads[slot].is_returning
        });
        report.retarget_requests.sort_unstable_by_key(|request| request.missile);
        report.jammed.retain(|&(missile, _)| {
            self.slots.is_live(locate(missile).1)
                && self.origins[locate(missile).1].age(context.tick + 1) > 0
        });
        report.jammed.sort_unstable_by_key(|&(missile, _)| missile);
    }

    fn conclude_piercings(&mut self, context: &Context, report: &mut Report) {
        if report.piercings.is_empty() {
            return;
        }
        report.piercings.sort_unstable_by_key(|one| (one.slot, one.fraction.to_bits(), one.unit));
        for &Piercing { slot, unit, position, aim, fraction, phase } in &report.piercings {
            self.pierced.push((slot, unit));
            let (slot, moment) = (slot as usize, (position, fraction));
            let impact = Impact { victim: Some(unit), ..self.impact(slot, moment) };
            report.impacts.extend(impact.payload.may_harm().then_some(impact));
            if context.events.contains(EventMask::COMBAT) {
                let (origin, payload) = (&self.origins[slot], self.payload(slot));
                report.combat_events.push(Event {
                    struck: Some(Struck::Unit(unit)),
                    ..event((origin, aim), &payload, EventKind::Pierced, phase, moment, context)
                });
            }
        }
        self.pierced.sort_unstable();
    }

    #[inline(always)]
    fn conclude_flight(
        &mut self,
        slot: usize,
        index: usize,
        context: &Context,
        report: &mut Report,
    ) {
        if self.origins[slot].has(Origin::HAS_PAYLOAD) && self.apply_payload(index, context, report)
        {
            return;
        }
        let outcome = self.endings.fates[index].outcome;
        report.tally.outcomes[outcome as usize] += 1;
        if context.events.contains(EventMask::ENDINGS) {
            report.endings.push(self.event_of(index, EventKind::Ended(outcome), context));
        }
        self.slots.release(slot);
    }

    /// Lists the impact and the cargo of a missile that has ended. Gives whether it has set off again.
    #[inline(never)]
    fn apply_payload(&mut self, index: usize, context: &Context, report: &mut Report) -> bool {
        let (trail, fate) = (self.endings.trail(index), &mut self.endings.fates[index]);
        let (slot, position) = (trail.slot as usize, trail.position);
        let (origin, booked) =
            (&self.origins[slot], std::mem::take(&mut self.payloads[slot].booked));
        let (payload, target) = (self.payloads[slot], origin.target(trail.aim).unit());
        report.releases.extend(target.filter(|_| booked > 0.0).map(|unit| (unit, booked)));
        if payload.is_returning && fate.outcome == Outcome::Arrived {
            fate.outcome = Outcome::Docked;
        }
        let (fate, own) = (*fate, (origin, &payload));
        let victim = match (fate.outcome, fate.struck) {
            (Outcome::Arrived, _) if trail.target != Targets::FIXED_POINT => target,
            (_, Some(Struck::Unit(unit))) => Some(unit),
            _ => None,
        };
        let impact = || {
            let approach = position + (trail.previous - position).direction_or(V3::Z) * APPROACH;
            Impact {
                victim,
                is_aimed: victim == target,
                approach,
                ..self.impact(slot, (position, trail.fraction))
            }
        };
        let munition = payload.munition(context.munitions);
        let scatters = munition.is_some_and(|munition| munition.cluster.is_some());
        let relaunch = match fate.struck {
            Some(Struck::Barrier(unit)) => Relaunch::reflection(unit, &trail, own, context),
            _ if fate.outcome.is_impact() => {
                let bounce =
                    victim.is_none().then(|| Relaunch::bounce(&fate, &trail, own, context));
                bounce.flatten().or_else(|| {
                    let bursts =
                        munition.is_some_and(|it| it.splash.is_some() || it.chain.is_some());
                    let has_effect = bursts || scatters || (victim.is_some() && payload.may_harm());
                    report.impacts.extend(has_effect.then(|| Impact {
                        bursts,
                        scatters,
                        ..impact()
                    }));
                    Relaunch::homecoming(fate.outcome, &trail, own, context)
                })
            }
            _ => {
                let bursts_open = scatters && fate.outcome == Outcome::Expired;
                report.impacts.extend(bursts_open.then(|| Impact { scatters, ..impact() }));
                None
            }
        };
        if let Some(relaunch) = relaunch {
            self.relaunch(index, relaunch, context, report);
            return true;
        }
        self.set_carrier(slot, false);
        report.cargo_moves.extend(payload.cargo.map(|unit| CargoMove {
            unit,
            position,
            is_last: true,
        }));
        false
    }

    /// One that does nothing yet.
    #[inline]
    fn impact(&self, slot: usize, (position, fraction): (V3, f32)) -> Impact {
        let Origin { id: missile, tag, launcher, plan, .. } = self.origins[slot];
        let (payload, mover, approach) = (self.payload(slot), Some(plan.mover()), position);
        Impact {
            missile,
            tag,
            launcher,
            payload,
            victim: None,
            is_aimed: false,
            bursts: false,
            scatters: false,
            mover,
            part: 1.0,
            approach,
            position,
            fraction,
        }
    }

    #[inline(always)]
    pub(super) fn event_of(&self, index: usize, kind: EventKind, context: &Context) -> Event {
        let (trail, fate) = (self.endings.trail(index), &self.endings.fates[index]);
        let (origin, moment) =
            (&self.origins[trail.slot as usize], (trail.position, trail.fraction));
        let phase = trail.phase + u32::from(fate.was_blending)
            - context.plans.mover(origin.plan).first_phase;
        let event =
            event((origin, trail.aim), &self.payload_of(origin), kind, phase, moment, context);
        let event = Event { struck: fate.struck, ..event };
        if trail.target == Targets::FIXED_POINT { without_target(event, trail.aim) } else { event }
    }
}
