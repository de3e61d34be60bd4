//! The four drivers. Each has rows compiled from its phase, a record that it starts from those,
//! and a function that proposes a step.

mod arc;
mod ballistic;
mod common;
mod guidance;
mod handover;
mod kind;
mod leg;
mod nose;
mod parabola;
mod throw;
mod turning;

pub(crate) use arc::ArcColumns;
pub(super) use ballistic::DEFAULT_GRAVITY;
pub(crate) use ballistic::time_to_fall;
pub(crate) use ballistic::{Ballistic, BallisticColumns};
pub(crate) use common::{ArcAhead, Start, Thrust, ThrustColumns, View};
pub(crate) use guidance::VariableGuidance;
pub(crate) use handover::Lead;
pub(crate) use kind::{DriverKind, DriverState};
pub(crate) use leg::Leg;
