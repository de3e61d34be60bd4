//! A missile's simulated state, for the host to read.

use glam::Vec3;

use super::Context;
use super::shard::Shard;
use crate::model::{Driver, MissileId, MoverId, UnitId};
use crate::space::Targets;

/// A missile as the latest tick left it, or as it was launched if it has not flown yet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MissileStatus {
    /// The missile.
    pub id: MissileId,
    /// Its mover.
    pub mover: MoverId,
    /// The unit that it was fired at, if any. It may have been removed since.
    pub target: Option<UnitId>,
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

impl Shard {
    pub fn status(&self, slot: usize, context: &Context) -> MissileStatus {
        self.status_of(slot, self.booked.binary_search(&(slot as u32)).is_err(), context)
    }

    pub fn statuses(&self, context: &Context, out: &mut Vec<MissileStatus>) {
        out.extend(self.live().map(|(slot, is_flying)| self.status_of(slot, is_flying, context)));
    }

    fn status_of(&self, slot: usize, is_flying: bool, context: &Context) -> MissileStatus {
        let (origin, plans) = (&self.origins[slot], context.plans);
        let aim = |unit: UnitId| context.targets.after(Targets::row_of(unit.0.slot())).0;
        let launched = || {
            let frame = origin.frame(origin.target.map_or(origin.point, aim));
            (&plans.phases[plans.mover(origin.mover).first_phase as usize], frame)
        };
        let missile = is_flying.then(|| self.read(slot, plans));
        let (phase, frame) = missile.map_or_else(launched, |m| (m.leg.plan(plans), m.core.frame()));
        let position = missile.map_or(origin.from, |missile| missile.true_position());
        let previous = missile.map_or(origin.from, |missile| missile.core.previous);
        MissileStatus {
            id: self.id(slot),
            mover: origin.mover,
            target: origin.target,
            tag: origin.tag,
            phase: phase.index as u8,
            driver: phase.driver.kind().driver(),
            blend: missile.and_then(|missile| missile.blend).map(|(mix, _)| mix.progress),
            position: position.into(),
            core_position: missile.map_or(origin.from, |missile| missile.core.position).into(),
            velocity: ((position - previous) * plans.rate.ticks_per_second).into(),
            forward: frame.forward.into(),
            up: frame.up.into(),
            flown: missile.map_or(0.0, |missile| missile.core.flown),
            seconds: plans.rate.seconds(origin.age(context.tick.wrapping_add(1)) as f32),
        }
    }
}
