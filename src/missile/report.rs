//! What a shard tells the world about a tick.

use super::pose::Trail;
use super::shard::SLOTS;
use super::state::{Missile, Origin};
use super::{Context, Tally};
use crate::lanes::V3;
use crate::model::{Event, EventKind, EventMask, Outcome};
use crate::store::set_bits;

/// A missile that ended in the latest tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ending {
    pub slot: u32,
    pub outcome: Outcome,
    /// The place in the table of its newest phase.
    pub newest_phase: u32,
    pub fraction: f32,
    /// If it arrived, how it moved in the tick before.
    pub course: V3,
    pub trail: Trail,
}

/// Once finished, each list of events is in id order, so that the order of the pools never shows.
#[derive(Debug, Default)]
pub(super) struct Report {
    pub launches: Vec<Event>,
    pub phases: Vec<Event>,
    pub endings: Vec<Event>,
    pub tally: Tally,
}

impl Report {
    pub fn clear(&mut self) {
        [&mut self.launches, &mut self.phases, &mut self.endings].into_iter().for_each(Vec::clear);
        self.tally = Tally::default();
    }

    #[inline(always)]
    pub fn launched(&mut self, origin: &Origin, missile: &Missile, context: &Context) {
        self.tally.launched += 1;
        if context.events.contains(EventMask::LAUNCHES) {
            self.launches.push(event(origin, EventKind::Launched, 0, origin.from, 0.0, context));
        }
        if context.events.contains(EventMask::PHASES) {
            self.phases_began(origin, 0, missile, origin.from, 0.0, context);
        }
    }

    /// Reports the phases that the missile has begun since the one with this index.
    pub fn phases_began(
        &mut self,
        origin: &Origin,
        since: u32,
        missile: &Missile,
        position: V3,
        fraction: f32,
        context: &Context,
    ) {
        for phase in since + 1..=missile.newest_phase(context.plans).index {
            self.phases.push(event(
                origin,
                EventKind::PhaseBegan,
                phase,
                position,
                fraction,
                context,
            ));
        }
    }

    pub fn finish(&mut self, endings: &[Ending], origins: &[Origin], context: &Context) {
        self.phases.sort_unstable_by_key(|event| (event.missile, event.phase));
        for ending in endings {
            self.tally.arrived += u64::from(ending.outcome == Outcome::Arrived);
            self.tally.landed += u64::from(ending.outcome == Outcome::Landed);
            self.tally.expired += u64::from(ending.outcome == Outcome::Expired);
        }
        if endings.is_empty() || !context.events.contains(EventMask::ENDINGS) {
            return;
        }
        // Slots are small and distinct, so a bit set sorts them in linear time.
        let (mut ended, mut index_of) = ([0_u64; SLOTS / 64], [0_u16; SLOTS]);
        for (index, ending) in endings.iter().enumerate() {
            ended[ending.slot as usize / 64] |= 1 << (ending.slot % 64);
            index_of[ending.slot as usize] = index as u16;
        }
        for slot in set_bits(&ended) {
            let ending = &endings[usize::from(index_of[slot])];
            let (kind, position) = (EventKind::Ended(ending.outcome), ending.trail.position);
            let phase = ending.newest_phase - context.plans.mover(origins[slot].mover).first_phase;
            self.endings.push(event(
                &origins[slot],
                kind,
                phase,
                position,
                ending.fraction,
                context,
            ));
        }
    }
}

#[inline(always)]
fn event(
    origin: &Origin,
    kind: EventKind,
    phase: u32,
    position: V3,
    fraction: f32,
    context: &Context,
) -> Event {
    Event {
        kind,
        missile: origin.id,
        mover: origin.mover,
        phase: phase as u8,
        launcher: origin.launcher,
        target: origin.target_unit(),
        target_platform: origin.target_platform(),
        tag: origin.tag,
        position: position.into(),
        fraction,
        seconds: context.plans.rate.seconds(origin.age(context.tick) as f32 + fraction),
    }
}
