//! The units' spatial index, for contacts and for queries.

mod circles;
mod grids;
mod queries;

pub(super) use circles::{ASLEEP, INTANGIBLE, Members, SLOT, ShardScratch, circle_of, encircle};
pub(super) use grids::{Area, Grids};
pub(crate) use queries::{Index, QueryScratch};
