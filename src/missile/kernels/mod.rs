//! The passes over a page of missiles, and their order.

mod advance;
mod arrival;
mod blend;
mod clearance;
mod courses;
mod drive;
mod follow;
mod outro;
mod page;
mod probe;
mod steering;
mod sway;

pub(crate) use arrival::TOLERANCE;
pub(crate) use page::{PageScratch, fly_page};
pub(crate) use probe::ProbeResults;
