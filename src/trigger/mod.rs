//! Triggers. Their [`sensors`] only read the world, in parallel, and list what sets them off. The
//! [`cascade`] then fires them one at a time, and hands the world each action that is its to do.

mod boundary;
mod cascade;
mod saved;
mod sensors;
mod sweep;
mod table;

pub(crate) use cascade::{Cascade, PendingAction};
pub(crate) use saved::SavedTriggers;
pub(crate) use sensors::{SensorQueries, SensorScratch};
pub(crate) use sweep::{PathPoint, SensedUnit, Viewpoint};
pub(crate) use table::{Clock, Triggers};
