//! The passes over a page of missiles that follow the drivers', and their order.

mod advance;
mod arrival;
mod blend;
mod clearance;
mod follow;
mod outro;
mod page;
mod probe;
mod steering;
mod sway;

pub(crate) use arrival::TOLERANCE;
pub(crate) use page::{Flagged, PageScratch, Reached, fly_page};
pub(crate) use probe::ProbeResults;
