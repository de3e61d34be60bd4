//! Combat, checked through the public API against closed forms and brute force.

#![allow(clippy::disallowed_methods, reason = "reference values need not have the same bits")]

mod amending;
mod cargo;
mod crowds;
mod damage;
mod extremes;
#[allow(dead_code, reason = "the tests of the ground use the rest")]
#[path = "../ground/support.rs"]
mod ground;
mod hits;
mod interception;
mod obstacle;
mod pursuit;
mod random_hits;
mod random_searches;
mod refusals;
mod reports;
mod returning;
mod support;
mod weapons;
