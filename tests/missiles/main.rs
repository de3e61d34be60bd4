//! How missiles fly, checked through the public API against closed forms and plain models.

#![allow(clippy::disallowed_methods, reason = "reference values need not have the same bits")]

mod ballistic;
mod cases;
mod endings;
mod guidance;
mod hard_cases;
mod invariants;
mod overlays;
mod parabola;
mod phases;
mod poses;
mod random_flights;
mod support;
mod terrain;
mod throw;
