//! Plain code for what happens to one missile only now and then.

mod ground;
mod missile;
mod overlays;
mod phases;

pub(crate) use ground::{resting_place, runs_aground, start_clearance};
pub(crate) use missile::Missile;
pub(crate) use overlays::{overlay_offset, settle_overlays, start_overlays};
pub(crate) use phases::{TickBoundary, arrival_test};
