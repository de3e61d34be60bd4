//! The passes over a page of missiles that follow the drivers', and their order.

mod advance;
mod blend;
mod clearance;
mod page;
mod probe;
mod sway;

pub(crate) use advance::TOLERANCE;
pub(crate) use clearance::lifted_onto_ground;
pub(crate) use page::{Flagged, PageScratch, Reached, fly_page};
pub(crate) use probe::ProbeResults;
