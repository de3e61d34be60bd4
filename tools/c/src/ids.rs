//! Ids, teams and targets as numbers.

use bytemuck::{Pod, Zeroable};
use engine::{Error, MissileId, PlatformId, Struck, Target, UnitId};

use crate::error::{ENFILADE_ERROR_NO_SUCH_ENTITY, Failure, Result, invalid};
use crate::memory;

/// Names a unit, a missile, a solid, a platform, a vine or a trigger, and never comes to mean another of its kind.
/// Kinds and worlds count apart, so a unit and a missile can have the same id. 0 is none.
pub type EnfiladeId = u64;

/// In place of a team, or of the index of a controller, a munition or a weapon.
pub const ENFILADE_NONE: i32 = -1;

pub const ENFILADE_KIND_NOTHING: u32 = 0;
pub const ENFILADE_KIND_POINT: u32 = 1;
pub const ENFILADE_KIND_UNIT: u32 = 2;
pub const ENFILADE_KIND_PLATFORM: u32 = 3;
pub const ENFILADE_KIND_MISSILE: u32 = 4;
pub const ENFILADE_KIND_TERRAIN: u32 = 5;
pub const ENFILADE_KIND_SOLID: u32 = 6;
/// The id is that of its unit.
pub const ENFILADE_KIND_BARRIER: u32 = 7;

/// What a missile flies at, or where an observer or a sensor is. It is a part of other structs, so it never grows.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeTarget {
    /// For a unit, a platform or a missile.
    pub id: EnfiladeId,
    /// For a point.
    pub point: [f32; 3],
    /// An `ENFILADE_KIND_`.
    pub kind: u32,
}

impl EnfiladeTarget {
    pub(crate) fn resolve(self) -> Result<Target> {
        match self.kind {
            ENFILADE_KIND_POINT => Ok(Target::Point(self.point.into())),
            ENFILADE_KIND_UNIT => needed(UnitId::from_bits(self.id)).map(Into::into),
            ENFILADE_KIND_PLATFORM => needed(PlatformId::from_bits(self.id)).map(Into::into),
            ENFILADE_KIND_MISSILE => needed(MissileId::from_bits(self.id)).map(Into::into),
            kind => {
                Err(invalid("a target's kind", kind, "a point, a unit, a platform or a missile"))
            }
        }
    }
}

impl From<Target> for EnfiladeTarget {
    fn from(target: Target) -> Self {
        let (kind, id, point) = match target {
            Target::Point(point) => (ENFILADE_KIND_POINT, 0, point.into()),
            Target::Unit(id) => (ENFILADE_KIND_UNIT, id.to_bits(), [0.0; 3]),
            Target::Platform(id) => (ENFILADE_KIND_PLATFORM, id.to_bits(), [0.0; 3]),
            Target::Missile(id) => (ENFILADE_KIND_MISSILE, id.to_bits(), [0.0; 3]),
            _ => Default::default(),
        };
        Self { id, point, kind }
    }
}

/// Its kind and its id.
pub fn struck(struck: Option<Struck>) -> (u32, EnfiladeId) {
    match struck {
        Some(Struck::Terrain) => (ENFILADE_KIND_TERRAIN, 0),
        Some(Struck::Solid(id)) => (ENFILADE_KIND_SOLID, id.to_bits()),
        Some(Struck::Platform(id)) => (ENFILADE_KIND_PLATFORM, id.to_bits()),
        Some(Struck::Unit(id)) => (ENFILADE_KIND_UNIT, id.to_bits()),
        Some(Struck::Barrier(id)) => (ENFILADE_KIND_BARRIER, id.to_bits()),
        _ => (ENFILADE_KIND_NOTHING, 0),
    }
}

pub fn needed<T>(id: Option<T>) -> Result<T> {
    id.ok_or_else(|| Failure(ENFILADE_ERROR_NO_SUCH_ENTITY, "the id 0 names nothing".into()))
}

pub fn bits(unit: Option<UnitId>) -> EnfiladeId {
    unit.map_or(0, UnitId::to_bits)
}

pub fn unit(id: EnfiladeId) -> Result<UnitId> {
    needed(UnitId::from_bits(id))
}

/// A unit that the world has.
pub fn living(world: &engine::World, id: EnfiladeId) -> Result<UnitId> {
    let unit = unit(id)?;
    if world.has_unit(unit) { Ok(unit) } else { Err(Error::NoSuchUnit(unit).into()) }
}

pub unsafe fn units(ids: *const EnfiladeId, count: usize) -> Result<Vec<UnitId>> {
    listed(ids, count, UnitId::from_bits)
}

pub unsafe fn targets(targets: *const EnfiladeTarget, count: usize) -> Result<Vec<Target>> {
    let list = (targets, size_of::<EnfiladeTarget>(), count);
    memory::structs("targets", list, EnfiladeTarget::resolve)
}

pub fn index_or_none<T>(id: Option<T>, index: fn(T) -> usize) -> i32 {
    id.map_or(ENFILADE_NONE, |id| index(id) as i32)
}

pub unsafe fn listed<T>(
    ids: *const EnfiladeId,
    count: usize,
    from_bits: fn(u64) -> Option<T>,
) -> Result<Vec<T>> {
    memory::list("ids", ids, count)?.iter().map(|&id| needed(from_bits(id))).collect()
}

/// The world checks that it has one with this index.
pub fn indexed<T>(what: &str, index: i32, from_index: fn(usize) -> Option<T>) -> Result<T> {
    let id = usize::try_from(index).ok().and_then(from_index);
    id.ok_or_else(|| invalid(what, index, "one of this world's"))
}

pub fn optional<T>(
    what: &str,
    index: i32,
    from_index: fn(usize) -> Option<T>,
) -> Result<Option<T>> {
    (index != ENFILADE_NONE).then(|| indexed(what, index, from_index)).transpose()
}

pub fn team(number: i32) -> Result<Option<u8>> {
    optional("the team", number, |number| number.try_into().ok())
}
