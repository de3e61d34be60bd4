//! What the latest tick reports.

use bytemuck::{Pod, Zeroable};
use engine::{EventKind, MissileId, UnitEventKind, WeaponId};

use crate::bodies::FOOTINGS;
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
pub const ENFILADE_UNIT_SCRIPT_ENDED: u32 = 8;
pub const ENFILADE_UNIT_SCRIPT_LOOPED: u32 = 9;
pub const ENFILADE_UNIT_USED: u32 = 10;
pub const ENFILADE_UNIT_REFUSED: u32 = 11;
pub const ENFILADE_UNIT_CUSTOM: u32 = 12;
pub const ENFILADE_UNIT_FOOTING: u32 = 13;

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
    /// The weapon that fired it, or `ENFILADE_NONE`.
    pub weapon: i32,
    /// How much of the amount the unit's shield took.
    pub absorbed: f32,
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
    /// The unit that it fired at or the platform that crushed it, or 0.
    pub other: EnfiladeId,
    /// The `ENFILADE_FOOTING_` before and after a change of footing.
    pub from_footing: u16,
    pub to_footing: u16,
    /// All of `number`, which is also a script's line or a controller's own number.
    pub whole_number: u32,
}

/// A line to draw for a weapon that strikes at once, or for one tick of a beam.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeStrike {
    pub unit: EnfiladeId,
    pub from: [f32; 3],
    pub to: [f32; 3],
    pub weapon: i32,
    pub reserved: u32,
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
    read(world, |world| {
        memory::report((out, size, capacity), count, world.events(), |event| {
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
    read(world, |world| {
        memory::report((out, size, capacity), count, world.damage(), |damage| EnfiladeDamage {
            unit: damage.unit.to_bits(),
            unit_tag: damage.unit_tag,
            missile: if damage.missile == MissileId::NONE { 0 } else { damage.missile.to_bits() },
            tag: damage.tag,
            launcher: ids::bits(damage.launcher),
            launcher_tag: damage.launcher_tag,
            amount: damage.amount,
            push: damage.push.into(),
            position: damage.position.into(),
            fraction: damage.fraction,
            direct: damage.direct.into(),
            fatal: damage.fatal.into(),
            weapon: ids::index_or_none(damage.weapon, WeaponId::index),
            absorbed: damage.absorbed,
        })
    })
}

/// Pawns' reports, shots, changes of footing, and deaths.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_unit_events(
    world: *const EnfiladeWorld,
    out: *mut EnfiladeUnitEvent,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        memory::report((out, size, capacity), count, world.unit_events(), |event| {
            let kind = match event.kind {
                UnitEventKind::Waypoint(_) => ENFILADE_UNIT_WAYPOINT,
                UnitEventKind::Arrived => ENFILADE_UNIT_ARRIVED,
                UnitEventKind::LostTarget => ENFILADE_UNIT_LOST_TARGET,
                UnitEventKind::Unreachable => ENFILADE_UNIT_UNREACHABLE,
                UnitEventKind::Died => ENFILADE_UNIT_DIED,
                UnitEventKind::Crushed(_) => ENFILADE_UNIT_CRUSHED,
                UnitEventKind::Fired { .. } => ENFILADE_UNIT_FIRED,
                UnitEventKind::ScriptEnded => ENFILADE_UNIT_SCRIPT_ENDED,
                UnitEventKind::ScriptLooped(_) => ENFILADE_UNIT_SCRIPT_LOOPED,
                UnitEventKind::Used => ENFILADE_UNIT_USED,
                UnitEventKind::Refused => ENFILADE_UNIT_REFUSED,
                UnitEventKind::Custom(_) => ENFILADE_UNIT_CUSTOM,
                UnitEventKind::Footing { .. } => ENFILADE_UNIT_FOOTING,
                _ => ENFILADE_OTHER,
            };
            let (other, footings) = match event.kind {
                UnitEventKind::Crushed(platform) => (platform.to_bits(), [0; 2]),
                UnitEventKind::Fired { target, .. } => (ids::bits(target), [0; 2]),
                UnitEventKind::Footing { from, to, .. } => {
                    (0, [from, to].map(|it| FOOTINGS.encode(it)))
                }
                _ => (0, [0; 2]),
            };
            let number = event.kind.number().unwrap_or(0);
            EnfiladeUnitEvent {
                kind: kind as u16,
                number: number as u16,
                position: event.position.into(),
                unit: event.unit.to_bits(),
                tag: event.tag,
                other,
                from_footing: footings[0] as u16,
                to_footing: footings[1] as u16,
                whole_number: number,
            }
        })
    })
}

/// The lines to draw for the weapons that struck as the latest tick ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_strikes(
    world: *const EnfiladeWorld,
    out: *mut EnfiladeStrike,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        memory::report((out, size, capacity), count, world.strikes(), |strike| EnfiladeStrike {
            unit: strike.unit.to_bits(),
            from: strike.from.into(),
            to: strike.to.into(),
            weapon: strike.weapon.index() as i32,
            reserved: 0,
        })
    })
}
