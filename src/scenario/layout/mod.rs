//! Places, regions, and the random numbers that lay things out in them.

mod clamp;
mod footprint;
mod place;
mod random;
mod region;
mod scatter;

pub(super) use clamp::{at_least, at_most, within_limits};
pub(super) use footprint::Footprint;
pub(super) use place::{PlaceTable, Shape, lifted};
pub(super) use random::{RandomBits, Rng, mix, stream};
pub(super) use region::{PaintTable, RegionTable, check_on_terrain};
pub(super) use scatter::Scatter;
