//! The units' state: a column for each field, and bit sets that group them.

mod columns;
mod footing;
mod groups;
mod helm;
mod intent;
mod profile;
mod rows;
mod units;

pub(super) use footing::FootingCode;
pub(crate) use groups::Groups;
pub(crate) use helm::{Conduct, HEAVY, Helm};
pub(crate) use intent::Intent;
pub(crate) use profile::slope_of;
pub(super) use profile::{Profile, drive_code};
pub(crate) use rows::plane;
pub(super) use rows::{Motion, PositionRow, Refuge, Ride, Rows};
pub(crate) use units::{Table, Units};
