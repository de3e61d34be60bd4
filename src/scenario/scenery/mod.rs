//! The tables of solids, platforms and vines.

mod path;
mod platform;
mod solid;
mod vine;

pub(super) use path::MarkerTable;
pub(super) use platform::{PlatformSet, PlatformTable};
pub(super) use solid::{SolidSet, SolidTable};
pub(super) use vine::{VineSet, VineTable};
