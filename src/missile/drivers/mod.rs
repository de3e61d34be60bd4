//! The four drivers. Each has a plan made from its phase, a record that it starts from that plan,
//! and a kernel that proposes a step.

mod arc;
mod ballistic;
mod common;
mod guidance;
mod kind;
mod leg;
mod nose;
mod parabola;
mod phase;
mod throw;
mod turning;

pub(crate) use arc::ArcColumns;
pub(crate) use ballistic::{Ballistic, BallisticColumns};
pub(crate) use common::{ArcAhead, DriverContext, Thrust, ThrustColumns};
pub(crate) use guidance::VariableGuidance;
pub(crate) use kind::{DriverKind, DriverPlan, DriverState};
pub(crate) use leg::Leg;
pub(crate) use phase::PhasePlan;
