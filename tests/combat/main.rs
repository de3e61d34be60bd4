//! Combat, checked through the public API against closed forms and brute force.

#![allow(clippy::disallowed_methods, reason = "reference values need not have the same bits")]

mod amending;
mod buildings;
mod cargo;
mod cases;
mod choosing;
mod crowds;
mod damage;
mod defences;
mod extremes;
mod follow_ups;
#[allow(dead_code, reason = "the tests of the ground use the rest")]
#[path = "../ground/support.rs"]
mod ground;
mod hits;
mod interception;
mod mounts;
mod obstacle;
mod orders;
mod pursuit;
mod random_hits;
mod random_searches;
mod refusals;
mod reports;
mod returning;
mod shapes;
mod sight;
mod strikes;
mod support;
mod tactics;
mod unit_types;
mod weapons;
mod zones;
