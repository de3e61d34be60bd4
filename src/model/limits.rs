//! What the library accepts. The limits keep every product in the kernels finite.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};

pub use super::name::NAME_BYTES;
use super::{Error, Result};

/// The furthest that anything can be from the origin along an axis, in cells.
pub const COORDINATE: f32 = 65_536.0;
/// The largest size of any number in a mover, and of a velocity.
pub const MAGNITUDE: f32 = 1.0e6;
/// No coordinate or speed in a world's state is larger. A body that is thrown up under the least gravity
/// gets to 5e8, and classic ice counts in units of its own.
pub(crate) const FAR_OFF: f32 = 1.0e12;

/// No component of a unit vector is larger, with room for rounding.
pub(crate) const UNIT_VECTOR: f32 = 1.01;

/// The greatest speed of a body, in cells a second.
pub(crate) const BODY_SPEED: f32 = 1000.0;
/// The cells a second that a falling body gains each second.
pub const GRAVITY: RangeInclusive<f32> = 0.001..=1000.0;
/// The most tiers of detail.
pub const TIERS: usize = 8;
/// The most ticks between a pawn's decisions.
pub(crate) const PERIOD: u32 = 4096;
/// The most observers at a time.
pub const OBSERVERS: usize = 256;
/// The most kinds of controller, the built-in ones included.
pub(crate) const CONTROLLERS: usize = 255;
/// The most animation agents.
pub const AGENTS: usize = 1024;
/// The most scripts, replaced ones included.
pub const SCRIPTS: usize = 1 << 16;
/// The most policies.
pub const POLICIES: usize = 256;
/// The most layers of a policy, and the most outputs of each.
pub(crate) const POLICY_LAYERS: usize = 8;
pub(crate) const POLICY_WIDTH: usize = 512;
/// The most names of nodes, and the most nodes of one name.
pub const NODES: usize = 1 << 16;
/// The most missiles in the air, and the most units.
pub const ENTITIES: usize = 1 << 24;
/// The most worlds in a batch.
pub const WORLDS: usize = 1 << 16;
/// The most solids.
pub const SOLIDS: usize = 1 << 20;
/// The most vines.
pub const VINES: usize = 1 << 16;
/// The most triggers.
pub const TRIGGERS: usize = 1 << 16;
/// The most actions of one trigger.
pub const ACTIONS: usize = 256;
/// The most terrain samples along a side, and along each side of the square that has the most in all.
pub(crate) const TERRAIN_SIDE: usize = 32_769;
pub(crate) const TERRAIN_SQUARE: usize = 8_193;
/// The latest tick that a save can be of: 35 years at the highest rate.
pub const LAST_TICK: u64 = 1 << 40;

/// The ticks in a second.
pub const TICK_RATE: RangeInclusive<f32> = 1.0..=1000.0;
/// The seconds after which any missile expires.
pub const LONGEST_FLIGHT: RangeInclusive<f32> = 0.001..=3600.0;
/// The most corners of a polygon, and the most points of a path.
pub const CORNERS: usize = 4096;
/// The most orders in a pawn's queue.
pub const QUEUED_ORDERS: usize = 256;
pub(crate) const PHASES: usize = 5;
pub(crate) const OVERLAYS: usize = 2;
/// Teams are numbered below this, which leaves room in a word for what else a missile can hit.
pub const TEAMS: u8 = 24;
/// The most munitions, and the most weapons.
pub const ARMS: usize = u16::MAX as usize;
/// The greatest damage, and the greatest health.
pub const DAMAGE: f32 = 1.0e9;
/// The greatest radius of a missile or of a splash, in cells.
pub(crate) const BLAST: f32 = 256.0;
/// The most rings of a splash, and the most lists of a weapon's movers.
pub(crate) const RINGS: usize = 16;
/// The most missiles in a salvo, and the most movers in a weapon's list.
pub(crate) const SALVO: usize = 256;
pub(crate) const PIERCINGS: usize = 1000;
/// The most weapons of one unit.
pub const WEAPONS: usize = 8;
/// The sets of classes that a weapon picks in order.
pub const PRIORITIES: usize = 16;
/// The most classes, beside ground and air.
pub const CLASSES: usize = 62;
/// The furthest that a unit can see, in cells.
pub const SIGHT: f32 = 256.0;
/// The longest side of a building, in cells.
pub(crate) const FOOTPRINT: f32 = 256.0;
/// The longest that a weapon or a shield waits for anything, in seconds.
pub(crate) const LONGEST_WAIT: f32 = 3600.0;
/// The most links of a chain, and the most bounces.
pub(crate) const HOPS: usize = 64;
/// The most missiles that come of one, through its clusters and theirs.
pub(crate) const FRAGMENTS: usize = 4096;

/// Whether a grid of so many samples is no larger than a terrain may be.
pub(crate) fn fits_a_terrain(columns: usize, rows: usize) -> bool {
    columns.max(rows) <= TERRAIN_SIDE && columns * rows <= TERRAIN_SQUARE * TERRAIN_SQUARE
}

/// Refuses a number outside `low..=high`, NaN included.
#[inline]
pub(crate) fn check_number(what: &'static str, value: f32, low: f32, high: f32) -> Result<()> {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    Err(Error::invalid(what, value, format_args!("a number from {low} to {high}")))
}

/// Refuses a count outside `low..=high`.
pub(crate) fn check_count(what: &'static str, count: usize, low: usize, high: usize) -> Result<()> {
    if (low..=high).contains(&count) {
        return Ok(());
    }
    Err(Error::invalid(what, count, format_args!("{low} to {high}")))
}

/// Refuses an id that is not among the first `known` of its kind.
#[inline]
pub(crate) fn check_index(what: &'static str, index: usize, known: usize) -> Result<()> {
    if index < known {
        return Ok(());
    }
    Err(Error::invalid(what, index, format_args!("one of the {known} that this world has")))
}

/// Refuses a vector with a component beyond `limit` either way, NaN included.
#[inline]
pub(crate) fn check_vector(what: &'static str, value: Vec3, limit: f32) -> Result<()> {
    if value.abs().cmple(Vec3::splat(limit)).all() {
        return Ok(());
    }
    Err(Error::invalid(what, value, format_args!("components from -{limit} to {limit}")))
}

/// Refuses a name that is empty or too long.
pub(crate) fn check_name(what: &'static str, name: &str) -> Result<()> {
    if (1..=NAME_BYTES).contains(&name.len()) {
        return Ok(());
    }
    Err(Error::invalid(what, name.len(), format_args!("1 to {NAME_BYTES} bytes")))
}

/// Refuses a point of the ground plane that is out of the world.
#[inline]
pub(crate) fn check_point(what: &'static str, value: Vec2) -> Result<()> {
    if value.abs().cmple(Vec2::splat(COORDINATE)).all() {
        return Ok(());
    }
    Err(Error::invalid(what, value, format_args!("components from -{COORDINATE} to {COORDINATE}")))
}

/// Refuses a vector that points nowhere.
#[inline]
pub(crate) fn check_direction(what: &'static str, value: Vec3) -> Result<()> {
    check_vector(what, value, MAGNITUDE)?;
    if is_direction(value) {
        return Ok(());
    }
    Err(Error::invalid(what, value, format_args!("a direction, which cannot be zero")))
}

/// Whether a vector is long enough to be normalised.
#[inline]
pub(crate) fn is_direction(value: Vec3) -> bool {
    value.abs().cmpge(Vec3::splat(1.0e-5)).any()
}
