//! What the latest tick reports.

use bytemuck::{Pod, Zeroable};
use engine::{EventKind, MissileId, UnitEventKind};

use crate::error::EnfiladeStatus;
use crate::ids::{self, EnfiladeId, EnfiladeTarget};
use crate::memory;
use crate::outcomes::outcome_code;
use crate::world::{EnfiladeWorld, read};

/// A kind of event that this interface has no name for, or no outcome.
pub const ENFILADE_OTHER: u32 = 0;

pub const ENFILADE_EVENT_LAUNCHED: u32 = 1;
pub const ENFILADE_EVENT_PHASE_BEGAN: u32 = 2;
pub const ENFILADE_EVENT_PIERCED: u32 = 3;
pub const ENFILADE_EVENT_TURNED_BACK: u32 = 4;
pub const ENFILADE_EVENT_ENDED: u32 = 5;
pub const ENFILADE_EVENT_BOUNCED: u32 = 6;

pub const ENFILADE_UNIT_WAYPOINT: u32 = 1;
pub const ENFILADE_UNIT_ARRIVED: u32 = 2;
pub const ENFILADE_UNIT_LOST_TARGET: u32 = 3;
pub const ENFILADE_UNIT_UNREACHABLE: u32 = 4;
pub const ENFILADE_UNIT_DIED: u32 = 5;
pub const ENFILADE_UNIT_CRUSHED: u32 = 6;
pub const ENFILADE_UNIT_FIRED: u32 = 7;

/// Something that happened to a missile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeEvent {
    /// An `ENFILADE_EVENT_`, and for an ending or a turning back an `ENFILADE_OUTCOME_`.
    pub kind: u32,
    pub outcome: u32,
    pub missile: EnfiladeId,
    pub launcher: EnfiladeId,
    pub target: EnfiladeTarget,
    /// The tags of the launch, the launcher and the target.
    pub tag: u64,
    pub launcher_tag: u64,
    pub target_tag: u64,
    /// What it hit or pierced, and that thing's `ENFILADE_KIND_`.
    pub struck: EnfiladeId,
    pub struck_kind: u32,
    pub mover: i32,
    pub phase: u32,
    pub position: [f32; 3],
    /// When in the tick it happened, from 0 to 1, and the time since the launch.
    pub fraction: f32,
    pub seconds: f32,
}

/// One missile's effect on one unit. It has already been taken off any health that the unit has.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeDamage {
    pub unit: EnfiladeId,
    pub unit_tag: u64,
    /// It is 0 for a weapon that strikes at once.
    pub missile: EnfiladeId,
    pub tag: u64,
    pub launcher: EnfiladeId,
    pub launcher_tag: u64,
    pub amount: f32,
    pub push: [f32; 2],
    pub position: [f32; 3],
    pub fraction: f32,
    /// 1 if the missile reached or hit this very unit.
    pub direct: u16,
    /// 1 if it took the last of the unit's health.
    pub fatal: u16,
}

/// Something that happened to a unit.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeUnitEvent {
    /// An `ENFILADE_UNIT_`, and a waypoint's index or the place of a weapon that fired.
    pub kind: u16,
    pub number: u16,
    pub position: [f32; 3],
    pub unit: EnfiladeId,
    pub tag: u64,
}

/// The events of missiles. A scenario that keeps a number in the air always has endings reported.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_events(
    world: *const EnfiladeWorld,
    out: *mut EnfiladeEvent,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |simulation| {
        memory::report((out, size, capacity), count, simulation.world().events(), |event| {
            let kind = match event.kind {
                EventKind::Launched => ENFILADE_EVENT_LAUNCHED,
                EventKind::PhaseBegan => ENFILADE_EVENT_PHASE_BEGAN,
                EventKind::Pierced => ENFILADE_EVENT_PIERCED,
                EventKind::TurnedBack(_) => ENFILADE_EVENT_TURNED_BACK,
                EventKind::Ended(_) => ENFILADE_EVENT_ENDED,
                EventKind::Bounced => ENFILADE_EVENT_BOUNCED,
                _ => ENFILADE_OTHER,
            };
            let (struck_kind, struck) = ids::struck(event.struck);
            EnfiladeEvent {
                kind,
                outcome: event.kind.outcome().map_or(ENFILADE_OTHER, outcome_code),
                missile: event.missile.to_bits(),
                launcher: ids::bits(event.launcher),
                target: event.target.into(),
                tag: event.tag,
                launcher_tag: event.launcher_tag,
                target_tag: event.target_tag,
                struck,
                struck_kind,
                mover: event.mover.index() as i32,
                phase: event.phase.into(),
                position: event.position.into(),
                fraction: event.fraction,
                seconds: event.seconds,
            }
        })
    })
}

/// What missiles did to units, in the order of time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_damage(
    world: *const EnfiladeWorld,
    out: *mut EnfiladeDamage,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |simulation| {
        memory::report((out, size, capacity), count, simulation.world().damage(), |damage| {
            EnfiladeDamage {
                unit: damage.unit.to_bits(),
                unit_tag: damage.unit_tag,
                missile: if damage.missile == MissileId::NONE {
                    0
                } else {
                    damage.missile.to_bits()
                },
                tag: damage.tag,
                launcher: ids::bits(damage.launcher),
                launcher_tag: damage.launcher_tag,
                amount: damage.amount,
                push: damage.push.into(),
                position: damage.position.into(),
                fraction: damage.fraction,
                direct: damage.direct.into(),
                fatal: damage.fatal.into(),
            }
        })
    })
}

/// Pawns' reports, and deaths.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_unit_events(
    world: *const EnfiladeWorld,
    out: *mut EnfiladeUnitEvent,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |simulation| {
        memory::report((out, size, capacity), count, simulation.world().unit_events(), |event| {
            let (kind, number) = match event.kind {
                UnitEventKind::Waypoint(index) => (ENFILADE_UNIT_WAYPOINT, index),
                UnitEventKind::Arrived => (ENFILADE_UNIT_ARRIVED, 0),
                UnitEventKind::LostTarget => (ENFILADE_UNIT_LOST_TARGET, 0),
                UnitEventKind::Unreachable => (ENFILADE_UNIT_UNREACHABLE, 0),
                UnitEventKind::Died => (ENFILADE_UNIT_DIED, 0),
                UnitEventKind::Crushed(_) => (ENFILADE_UNIT_CRUSHED, 0),
                UnitEventKind::Fired { weapon, .. } => (ENFILADE_UNIT_FIRED, weapon.into()),
                _ => (ENFILADE_OTHER, 0),
            };
            let (unit, position) = (event.unit.to_bits(), event.position.into());
            EnfiladeUnitEvent {
                kind: kind as u16,
                number: number as u16,
                position,
                unit,
                tag: event.tag,
            }
        })
    })
}
