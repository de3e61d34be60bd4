//! The last of a shard's tick, once no ending can change: events, impacts, returns and free slots.

use super::endings::Trail;
use super::report::{CargoMove, Impact, Piercing, Report, event, without_target};
use super::resolve::make_changes;
use super::step::ShardScratch;
use super::storage::Shard;
use crate::lanes::V3;
use crate::missile::flight::Changes;
use crate::missile::plan::Context;
use crate::missile::records::{CoreColumns, LARGE_SHARD, LineOfFire, Origin, Probe, locate};
use crate::model::{Event, EventKind, EventMask, Launch, MoverId, Outcome, Struck, UnitId};
use crate::space::Targets;
use crate::store::{Record, set_bits, view_mut};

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
            if !report.returns.is_empty() {
                self.launch_returns(context, report, &mut scratch.changes);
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
    }

    fn conclude_piercings(&mut self, context: &Context, report: &mut Report) {
        if report.piercings.is_empty() {
            return;
        }
        report.piercings.sort_unstable_by_key(|one| (one.slot, one.fraction.to_bits(), one.unit));
        for &Piercing { slot, unit, position, aim, fraction, phase } in &report.piercings {
            self.pierced.push((slot, unit));
            let (slot, moment) = (slot as usize, (position, fraction));
            report.impacts.extend(self.impact(slot, Some(unit), false, moment, context));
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

    /// Lists the impact and the cargo of a missile that has ended. Gives whether it turned back.
    #[inline(never)]
    fn apply_payload(&mut self, index: usize, context: &Context, report: &mut Report) -> bool {
        let (trail, ending) = (self.endings.trail(index), &mut self.endings.fates[index]);
        let (slot, position) = (trail.slot as usize, trail.position);
        let (origin, payload) = (&self.origins[slot], self.payloads[slot]);
        if payload.is_returning && ending.outcome == Outcome::Arrived {
            ending.outcome = Outcome::Docked;
        }
        let ending = *ending;
        if ending.outcome.is_impact() {
            let has_target = trail.target != Targets::FIXED_POINT;
            let victim = match (ending.outcome, ending.struck) {
                (Outcome::Arrived, _) if has_target => origin.target(trail.aim).unit(),
                (_, Some(Struck::Unit(unit))) => Some(unit),
                _ => None,
            };
            report.impacts.extend(self.impact(
                slot,
                victim,
                true,
                (position, trail.fraction),
                context,
            ));

            let mover =
                payload.munition(context.munitions).and_then(|munition| munition.return_mover);
            let exists = |unit: &UnitId| context.units.holds(unit.0.slot(), unit.0.generation());
            if let (Some(mover), Some(launcher)) = (mover, origin.launcher.filter(exists)) {
                if context.events.contains(EventMask::COMBAT) {
                    let kind = EventKind::TurnedBack(ending.outcome);
                    report.combat_events.push(self.event_of(index, kind, context));
                }
                self.turn_back(index, mover, launcher, context);
                report.returns.push(index);
                return true;
            }
        }
        self.set_carrier(slot, false);
        report.cargo_moves.extend(payload.cargo.map(|unit| CargoMove {
            unit,
            position,
            is_last: true,
        }));
        false
    }

    /// Gives it a new origin, under the same id.
    fn turn_back(&mut self, index: usize, mover: MoverId, launcher: UnitId, context: &Context) {
        self.endings.fates[index].has_turned_back = true;
        let trail = self.endings.trail(index);
        let slot = trail.slot as usize;
        let Origin { id, key, tag, impact_range, .. } = self.origins[slot];
        let launch = Launch::new(mover, trail.position.into(), launcher);
        let launch = launch.launcher(launcher).tag(tag).impact_range(impact_range);
        let mut origin = Origin::new(id, &launch, key, context.tick + 1);
        origin.flags |= Origin::HAS_PAYLOAD | Origin::PROBES;
        if self.origins[slot].has(Origin::ATTACHED) {
            origin.flags |= Origin::ATTACHED;
            self.attachments[slot] = self.attachments_for_return(index, context);
        }
        let mut line = LineOfFire::of(&launch);
        origin.aim(&mut line, context.targets.after(origin.target_row(context.targets)));
        if context.plans.keeps_line(&origin) {
            self.lines[slot] = line;
        }
        (self.origins[slot], self.payloads[slot]) = (origin, self.payloads[slot].for_return());
    }

    /// No phase that begins as they set off is reported.
    #[inline(never)]
    fn launch_returns(&mut self, context: &Context, report: &mut Report, changes: &mut Changes) {
        for &index in &report.returns {
            let trail = self.endings.trail(index);
            let probe = || Probe::new(&self.payloads[trail.slot as usize], context.munitions);
            let origin = &self.origins[trail.slot as usize];
            let row = origin.target_row(context.targets);
            let line = LineOfFire::between(trail.position, context.targets.after(row).0);
            changes.add_launch((origin, &line, row), probe, context);
        }
        let quietly = Context { events: EventMask::NONE, ..*context };
        make_changes(context.backend, self, changes, true, &quietly, report);
        // This tick is drawn as the last of the outward flight.
        for trail in report.returns.drain(..).map(|index| self.endings.trail(index)) {
            let place = self.pool_indices[trail.slot as usize];
            let core = view_mut::<CoreColumns>(self.pools.block_mut(place), 0);
            trail.previous.write(&mut core.previous, place.lane());
        }
    }

    /// `None` if it would do nothing.
    fn impact(
        &self,
        slot: usize,
        victim: Option<UnitId>,
        is_last: bool,
        (position, fraction): (V3, f32),
        context: &Context,
    ) -> Option<Impact> {
        let (&Origin { id: missile, tag, launcher, .. }, payload) =
            (&self.origins[slot], self.payload(slot));
        let munition = payload.munition(context.munitions);
        let bursts = is_last && munition.is_some_and(|munition| munition.splash.is_some());
        let impact = Impact { missile, tag, launcher, payload, victim, bursts, position, fraction };
        (bursts || (victim.is_some() && payload.damage > 0.0)).then_some(impact)
    }

    #[inline(always)]
    fn event_of(&self, index: usize, kind: EventKind, context: &Context) -> Event {
        let (trail, fate) = (self.endings.trail(index), &self.endings.fates[index]);
        let (origin, moment) =
            (&self.origins[trail.slot as usize], (trail.position, trail.fraction));
        let phase = trail.phase + u32::from(fate.was_blending)
            - context.plans.mover(origin.mover).first_phase;
        let event =
            event((origin, trail.aim), &self.payload_of(origin), kind, phase, moment, context);
        let event = Event { struck: fate.struck, ..event };
        if trail.target == Targets::FIXED_POINT { without_target(event, trail.aim) } else { event }
    }
}
