//! The units' state: a column for each field, and bit sets that group them.

mod columns;
mod footing;
mod groups;
mod intent;
mod profile;
mod rows;
mod units;

pub(super) use footing::FootingCode;
pub(crate) use groups::Groups;
pub(crate) use intent::Intent;
pub(super) use profile::Profile;
pub(crate) use rows::plane;
pub(super) use rows::{Motion, PositionRow, Refuge, Ride, Rows};
pub(crate) use units::{Table, Units};
