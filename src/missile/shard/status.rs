//! A missile's simulated state, for the host to read.

use std::ops::Range;

use glam::Vec3;

use super::storage::Shard;
use crate::lanes::{V3, lanes_of};
use crate::missile::flight::{Change, Changes, Missile};
use crate::missile::plan::{Context, Plans};
use crate::missile::records::{Origin, Payload, Probe};
use crate::model::{Driver, MissileId, MoverId, Munition, Target, UnitId};

/// A missile as the latest tick left it, or as it was launched if it has not flown yet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MissileStatus {
    /// The missile.
    pub id: MissileId,
    /// Its mover.
    pub mover: MoverId,
    /// The unit that fired it, if the launch named one. It may have been removed since.
    pub launcher: Option<UnitId>,
    /// What it was fired at, or last given as a target. It may be gone by now.
    pub target: Target,
    /// Its team.
    pub team: Option<u8>,
    /// Whether it is on its way back to its launcher. Its phase, path and time began anew as it turned.
    pub returning: bool,
    /// The tag of its launch.
    pub tag: u64,
    /// Its phase, from 0; during a blend, the outgoing one.
    pub phase: u8,
    /// That phase's driver.
    pub driver: Driver,
    /// How far a blend into the next phase has got, from 0 to 1, if there is one.
    pub blend: Option<f32>,
    /// Its true position, overlays included, in cells.
    pub position: Vec3,
    /// Its position on the core path, in cells.
    pub core_position: Vec3,
    /// Its true velocity over the latest tick, in cells a second.
    pub velocity: Vec3,
    /// The unit vector along its nose.
    pub forward: Vec3,
    /// The unit vector out of its back.
    pub up: Vec3,
    /// The length of its core path so far, in cells.
    pub flown: f32,
    /// The time since its launch, in seconds.
    pub seconds: f32,
}

/// Where something is, and where a move like its latest would take it.
pub(crate) struct TargetMotion {
    pub now: V3,
    pub next: V3,
    pub radius: f32,
}

impl Shard {
    pub fn motion(&self, slot: usize, munitions: &[Munition], plans: &Plans) -> TargetMotion {
        let munition = self.payload_of(self.origin(slot)).munition(munitions);
        let radius = munition.map_or(0.0, |munition| munition.radius);
        if let Some(index) = self.queue_index(slot) {
            let now = self.queued_lines[index].from;
            return TargetMotion { now, next: now, radius };
        }
        let place = self.pool_indices[slot];
        let position = self.true_position(place, plans);
        let previous = self.core(place).previous;
        TargetMotion { now: position, next: position + (position - previous), radius }
    }

    pub fn status(&self, slot: usize, context: &Context) -> MissileStatus {
        let Some(index) = self.queue_index(slot) else {
            return self.status_in_flight(slot, context);
        };
        self.statuses_at_launch(index..index + 1, context)[0]
    }

    pub fn statuses(&self, context: &Context, out: &mut Vec<MissileStatus>) {
        let mut queued = self.statuses_at_launch(0..self.queued.len(), context).into_iter();
        out.extend(self.live().filter_map(|(slot, origin)| match origin {
            Some(_) => queued.next(),
            None => Some(self.status_in_flight(slot, context)),
        }));
    }

    #[inline]
    fn status_in_flight(&self, slot: usize, context: &Context) -> MissileStatus {
        let (missile, position) = self.read(slot, context.plans);
        status(&self.origins[slot], &self.payload(slot), &missile, position, context)
    }

    /// Launches copies of some of the queue, to see which phases they will start in.
    fn statuses_at_launch(&self, queued: Range<usize>, context: &Context) -> Vec<MissileStatus> {
        let (mut changes, mut statuses) = (Changes::default(), Vec::with_capacity(queued.len()));
        for index in queued {
            let (mut origin, mut line) = (self.queued[index], self.queued_lines[index]);
            let row = origin.target_row(context.targets);
            origin.aim(&mut line, context.targets.after(row));
            changes.add_launch((&origin, &line, row), Probe::default, context);
        }
        let from_of = |origin: &Origin| {
            self.queued_lines[self.queued.partition_point(|it| it.id < origin.id)].from
        };
        changes.settle::<f32>(context, |change, packed| {
            for lane in lanes_of(packed.lanes).filter(|_| matches!(change, Change::Settled)) {
                let mut missile = Missile::read(packed.block, lane, packed.layout);
                let origin = self.origin(missile.core.slot as usize);
                let (payload, from) = (self.payload_of(origin), from_of(origin));
                (missile.core.position, missile.core.previous) = (from, from);
                statuses.push(status(origin, &payload, &missile, from, context));
            }
        });
        statuses.sort_unstable_by_key(|status| status.id);
        statuses
    }
}

fn status(
    origin: &Origin,
    payload: &Payload,
    missile: &Missile,
    position: V3,
    context: &Context,
) -> MissileStatus {
    let (core, rate) = (&missile.core, context.plans.rate);
    let phase = &context.plans.phases[missile.leg.thrust.phase as usize];
    MissileStatus {
        id: origin.id,
        mover: origin.plan.mover(),
        launcher: origin.launcher,
        target: origin.target(core.aim),
        team: payload.team.number(),
        returning: payload.is_returning,
        tag: origin.tag,
        phase: phase.index as u8,
        driver: phase.driver.driver(),
        blend: missile.blend.as_ref().map(|(mix, _)| mix.progress),
        position: position.into(),
        core_position: core.position.into(),
        velocity: ((position - core.previous) * rate.ticks_per_second).into(),
        forward: core.frame.forward.into(),
        up: core.frame.up.into(),
        flown: core.flown,
        seconds: rate.seconds(origin.age(context.tick.wrapping_add(1)) as f32),
    }
}
