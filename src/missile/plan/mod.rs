//! What never changes while missiles are stepped: compiled movers, the pools' layouts, and the world.

mod context;
mod layout;
mod plans;
mod trajectory;

pub(crate) use context::Context;
pub(crate) use layout::{Layout, Parts};
pub(crate) use plans::{PhasePlan, Plans};
pub(crate) use trajectory::Trajectory;
