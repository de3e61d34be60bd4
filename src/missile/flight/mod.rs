//! What happens to missiles between ticks: launches, changes of phase, and endings.
//!
//! Few of a pool's missiles are due for any of that in one tick, so those are packed into blocks of
//! their own, worked on in lanes, and spread into the pools that they then belong in.

mod changes;
mod ground;
mod missile;
mod overlays;
mod phases;
mod staging;

pub(crate) use changes::{Change, Changes, Packed};
pub(crate) use ground::{resting_place, runs_aground};
pub(crate) use missile::{Missile, overlay_offset};
pub(crate) use phases::is_within_reach;
pub(crate) use staging::ZEROS;
