//! A missile's simulated state, for the host to read.

use glam::Vec3;

use super::Context;
use super::shard::Shard;
use super::state::{Missile, Origin};
use crate::lanes::V3;
use crate::model::{Driver, MissileId, MoverId, PlatformId, UnitId};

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
    /// The platform that it was fired at, if any. It may have been removed since.
    pub target_platform: Option<PlatformId>,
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
        let booking = self.booked.binary_search_by_key(&slot, Origin::slot).ok();
        self.status_of(slot, booking.map(|index| &self.booked[index]), context)
    }

    pub fn statuses(&self, context: &Context, out: &mut Vec<MissileStatus>) {
        out.extend(self.live().map(|(slot, booking)| self.status_of(slot, booking, context)));
    }

    fn status_of(&self, slot: usize, booking: Option<&Origin>, context: &Context) -> MissileStatus {
        let Some(&(mut origin)) = booking else {
            let (missile, position) = self.read(slot, context.plans);
            return status(&self.origins[slot], &missile, position, context);
        };
        origin.aim(context.targets.after(origin.target_row(context.targets)));
        let mut missile = Missile::blank();
        missile.launch(&origin, context);
        status(&origin, &missile, origin.from, context)
    }
}

fn status(origin: &Origin, missile: &Missile, position: V3, context: &Context) -> MissileStatus {
    let (core, rate) = (&missile.core, context.plans.rate);
    let phase = missile.leg.plan(context.plans);
    MissileStatus {
        id: origin.id,
        mover: origin.mover,
        target: origin.target_unit(),
        target_platform: origin.target_platform(),
        tag: origin.tag,
        phase: phase.index as u8,
        driver: phase.driver.kind().driver(),
        blend: missile.blend.as_ref().map(|(mix, _)| mix.progress),
        position: position.into(),
        core_position: core.position.into(),
        velocity: ((position - core.previous) * rate.ticks_per_second).into(),
        forward: core.frame(context).forward.into(),
        up: core.frame(context).up.into(),
        flown: core.flown,
        seconds: rate.seconds(origin.age(context.tick.wrapping_add(1)) as f32),
    }
}
