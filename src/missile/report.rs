//! What a shard tells the world about a tick.

use super::payload::{Delivery, Impact, Orphan, Payload};
use super::pose::Trail;
use super::probe::Findings;
use super::state::{Missile, Origin};
use super::{Context, Tally};
use crate::lanes::V3;
use crate::model::{Event, EventKind, EventMask, MissileId, Outcome, Struck, UnitId};

/// A flight that ended in the latest tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ending {
    pub slot: u32,
    pub outcome: Outcome,
    pub struck: Option<Struck>,
    /// Whether its missile lives on.
    pub has_turned_back: bool,
    /// The place in the table of its newest phase.
    pub newest_phase: u32,
    pub fraction: f32,
    /// If it arrived, how it moved in the tick before.
    pub course: V3,
    pub trail: Trail,
}

/// A missile's passing through a unit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piercing {
    pub slot: u32,
    pub unit: UnitId,
    pub position: V3,
    pub fraction: f32,
    /// The place in its mover of its newest phase.
    pub phase: u32,
}

/// A missile's arrival at another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interception {
    pub fraction: f32,
    pub interceptor: MissileId,
    pub victim: MissileId,
}

#[derive(Debug, Default)]
pub(super) struct Report {
    pub launches: Vec<Event>,
    pub phases: Vec<Event>,
    /// Piercings and turnings back.
    pub passages: Vec<Event>,
    pub endings: Vec<Event>,
    pub impacts: Vec<Impact>,
    pub orphans: Vec<Orphan>,
    pub deliveries: Vec<Delivery>,
    pub findings: Findings,
    pub tally: Tally,
    /// These are only on their way into the lists above.
    pub piercings: Vec<Piercing>,
    pub interceptions: Vec<Interception>,
    /// For those: each slot's place among the endings. It is never cleared, so it must be verified.
    pub ending_of: Vec<u16>,
    /// What one move touched, and at what share of it.
    pub obstacles: Vec<(f32, Struck)>,
}

impl Report {
    pub fn clear(&mut self) {
        let events = [&mut self.launches, &mut self.phases, &mut self.passages, &mut self.endings];
        events.into_iter().for_each(Vec::clear);
        self.findings.touches.clear();
        self.findings.exposed.iter_mut().for_each(Vec::clear);
        self.impacts.clear();
        self.orphans.clear();
        self.deliveries.clear();
        self.piercings.clear();
        self.interceptions.clear();
        self.tally = Tally::default();
    }

    #[inline(never)]
    pub fn launched(
        &mut self,
        origin: &Origin,
        payload: &Payload,
        missile: &Missile,
        context: &Context,
    ) {
        let moment = (origin.from, 0.0);
        if context.events.contains(EventMask::LAUNCHES) {
            self.launches.push(event(origin, payload, EventKind::Launched, 0, moment, context));
        }
        if context.events.contains(EventMask::PHASES) {
            self.phases_began((origin, payload), 0, missile, moment, context);
        }
    }

    /// Reports the phases that the missile has begun since the one with this index.
    pub fn phases_began(
        &mut self,
        (origin, payload): (&Origin, &Payload),
        since: u32,
        missile: &Missile,
        moment: (V3, f32),
        context: &Context,
    ) {
        for phase in since + 1..=missile.newest_phase(context.plans).index {
            self.phases.push(event(origin, payload, EventKind::PhaseBegan, phase, moment, context));
        }
    }
}

#[inline(always)]
pub(super) fn event(
    origin: &Origin,
    payload: &Payload,
    kind: EventKind,
    phase: u32,
    (position, fraction): (V3, f32),
    context: &Context,
) -> Event {
    Event {
        kind,
        missile: origin.id,
        mover: origin.mover,
        phase: phase as u8,
        launcher: origin.launcher,
        target: origin.target(),
        struck: None,
        tag: origin.tag,
        launcher_tag: payload.launcher_tag,
        target_tag: payload.target_tag,
        position: position.into(),
        fraction,
        seconds: context.plans.rate.seconds(origin.age(context.tick) as f32 + fraction),
    }
}
