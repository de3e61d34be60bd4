//! Routes, crowds, orders and vehicles, through the public API.

#![allow(clippy::disallowed_methods, reason = "reference values need not have the same bits")]

mod cases;
#[path = "../../benches/scenery/cells.rs"]
mod cells;
mod crowds;
#[allow(dead_code, reason = "the tests of the ground use the rest")]
#[path = "../ground/support.rs"]
mod ground;
mod orders;
mod random_maps;
mod routes;
mod support;
mod vehicles;
