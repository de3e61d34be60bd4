//! Missiles that set off again from where their flights ended, under the same ids.

use super::endings::{Fate, Trail};
use super::report::Report;
use super::resolve::make_changes;
use super::storage::Shard;
use crate::lanes::{Lanes, V3};
use crate::missile::drivers::time_to_fall;
use crate::missile::flight::Changes;
use crate::missile::plan::Context;
use crate::missile::records::{CoreColumns, GRAZE, LineOfFire, Origin, Payload, Probe};
use crate::model::{Attachments, EventKind, EventMask, Launch, Outcome, Struck, Target, UnitId};
use crate::space::{Terrain, ZoneKind};
use crate::store::{Record, view_mut};

/// A flight that ends this near to the ground, in cells, has come to it.
const GROUNDED: f32 = 0.25;
/// The most points at which a bounce is tested for where it comes down.
const SOUNDINGS: u32 = 256;

/// A further flight.
pub(super) struct Relaunch {
    event: EventKind,
    launch: Launch,
    payload: Payload,
}

impl Relaunch {
    /// For a missile that a barrier has stopped. It becomes the shot of that barrier's unit.
    pub fn reflection(
        barrier: UnitId,
        trail: &Trail,
        (origin, payload): (&Origin, &Payload),
        context: &Context,
    ) -> Option<Self> {
        let zone = context.zones.barrier_of(barrier);
        if payload.is_reflected || !matches!(zone.kind, ZoneKind::Barrier { reflects: true, .. }) {
            return None;
        }
        let away = (trail.previous - trail.position).direction_or(V3::Z) * (2.0 * zone.rows[1][3]);
        let point = Target::Point(context.bounds.confine(trail.position + away).into());
        let target = living_launcher(origin, context).map_or(point, Target::Unit);
        let (launcher_tag, target_tag) = (payload.target_tag, payload.launcher_tag);
        Some(Self {
            event: EventKind::TurnedBack(Outcome::Hit),
            launch: Launch::new(origin.plan.mover(), trail.position.into(), target)
                .launcher(barrier),
            payload: Payload {
                team: zone.team,
                is_reflected: true,
                falls: false,
                launcher_tag,
                target_tag,
                ..*payload
            },
        })
    }

    /// For a missile that has come to the ground, and has struck no unit.
    pub fn bounce(
        fate: &Fate,
        trail: &Trail,
        (origin, payload): (&Origin, &Payload),
        context: &Context,
    ) -> Option<Self> {
        let munition = payload.munition(context.munitions)?;
        let bounces = munition.bounces.filter(|bounces| payload.bounces < bounces.count)?;
        let (V3 { x, y, z }, gravity) =
            (trail.position, context.plans.trajectory(origin.plan.mover()).fall_gravity);
        let relief = context.terrain.map(|terrain| terrain.relief(x, y));
        let (ground, normal) = relief.map_or((0.0, V3::Z), |it| {
            (it.height, V3::new(-it.slope.x, -it.slope.y, 1.0).normalized())
        });
        let (gravity, was_stopped) =
            (context.plans.rate.per_tick_squared(gravity), fate.struck == Some(Struck::Terrain));
        let velocity = if was_stopped {
            trail.course
        } else {
            (trail.position - trail.previous) * (1.0 / trail.fraction.nonzero())
        };
        // A move gives the velocity at its middle.
        let late = if was_stopped { trail.fraction - 0.5 } else { 0.5 * trail.fraction };
        let velocity = velocity.with_z(
            velocity.z - gravity * late * f32::from(payload.falls || fate.outcome != Outcome::Hit),
        );
        let is_down =
            was_stopped || (fate.struck.is_none() && z - ground <= GROUNDED + munition.radius);
        let velocity =
            velocity - normal * (velocity.dot(normal).at_most(0.0) * (1.0 + bounces.restitution));
        if !is_down || velocity.dot(normal) < 1.0e-3 * gravity {
            return None;
        }
        let from =
            V3::new(x, y, z.at_least(ground + munition.radius / normal.z)) + normal * (2.0 * GRAZE);
        let end = context.bounds.confine(landing(from, velocity, gravity, context.terrain));
        let mut launch = Launch::new(origin.plan.mover(), from.into(), Target::Point(end.into()))
            .forward(velocity.into());
        (launch.launcher, launch.shot.falls) = (origin.launcher, true);
        let payload =
            Payload { bounces: payload.bounces + 1, falls: true, target_tag: 0, ..*payload };
        Some(Self { event: EventKind::Bounced, launch, payload })
    }

    /// For a missile that has gone off.
    pub fn homecoming(
        outcome: Outcome,
        trail: &Trail,
        (origin, payload): (&Origin, &Payload),
        context: &Context,
    ) -> Option<Self> {
        let mover = payload.munition(context.munitions)?.return_mover?;
        let launcher = living_launcher(origin, context)?;
        let launch = Launch::new(mover, trail.position.into(), launcher).launcher(launcher);
        Some(Self { event: EventKind::TurnedBack(outcome), launch, payload: payload.for_return() })
    }
}

fn living_launcher(origin: &Origin, context: &Context) -> Option<UnitId> {
    origin.launcher.filter(|unit| context.units.holds(unit.0.slot(), unit.0.generation()))
}

/// A point at which free fall is on its way down, and no higher than the ground. The terrain stops it sooner.
fn landing(from: V3, velocity: V3, gravity: f32, terrain: Option<&Terrain>) -> V3 {
    let at = |ticks: f32| {
        (from + velocity * ticks).with_z(from.z + (velocity.z - 0.5 * gravity * ticks) * ticks)
    };
    let Some(terrain) = terrain else { return at(time_to_fall(from.z, velocity.z, gravity)) };
    let first = time_to_fall(0.0, velocity.z, gravity).at_least(1.0);
    let mut points = (0..SOUNDINGS).map(|step| at(first + (step * step) as f32));
    points.find(|it| it.z < terrain.height(it.x, it.y) - GROUNDED).unwrap_or(from)
}

impl Shard {
    /// Gives the missile of an ending a new origin.
    pub(super) fn relaunch(
        &mut self,
        index: usize,
        Relaunch { event, launch, payload }: Relaunch,
        context: &Context,
        report: &mut Report,
    ) {
        if context.events.contains(EventMask::COMBAT) {
            report.combat_events.push(self.event_of(index, event, context));
        }
        self.endings.fates[index].has_turned_back = true;
        let slot = self.endings.trail(index).slot as usize;
        let Origin { id, key, tag, impact_range, .. } = self.origins[slot];
        let mut origin =
            Origin::new(id, &launch.tag(tag).impact_range(impact_range), key, context.tick + 1);
        let leads = payload.munition(context.munitions).is_some_and(|munition| munition.leads);
        origin.flags |= Origin::HAS_PAYLOAD | Origin::PROBES | (Origin::LEADS * u8::from(leads));
        if self.origins[slot].has(Origin::ATTACHED) {
            origin.flags |= Origin::ATTACHED;
            self.attachments[slot] = if payload.is_returning {
                self.attachments_for_return(index, context)
            } else {
                Attachments::new()
            };
        }
        let mut line = LineOfFire::of(&launch);
        origin.aim(&mut line, context.targets.after(origin.target_row(context.targets)));
        if context.plans.keeps_line(&origin) {
            self.lines[slot] = line;
        }
        (self.origins[slot], self.payloads[slot]) = (origin, payload);
        report.relaunches.push((index, line));
    }

    /// No phase that begins as they set off is reported.
    #[inline(never)]
    pub(super) fn launch_again(
        &mut self,
        context: &Context,
        report: &mut Report,
        changes: &mut Changes,
    ) {
        for (index, line) in &report.relaunches {
            let slot = self.endings.trail(*index).slot as usize;
            let probe = || Probe::new(&self.payloads[slot], context.munitions);
            let (origin, row) =
                (&self.origins[slot], self.origins[slot].target_row(context.targets));
            changes.add_launch((origin, line, row), probe, context);
        }
        let quietly = Context { events: EventMask::NONE, ..*context };
        make_changes(context.backend, self, changes, true, &quietly, report);
        // This tick is drawn as the last of the flight before.
        for trail in report.relaunches.drain(..).map(|(index, _)| self.endings.trail(index)) {
            let place = self.pool_indices[trail.slot as usize];
            let core = view_mut::<CoreColumns>(self.pools.block_mut(place), 0);
            trail.previous.write(&mut core.previous, place.lane());
        }
    }
}
