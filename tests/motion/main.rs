//! Bodies against walls, cliffs, water and platforms, and in the air, at several tick rates.

#![allow(clippy::disallowed_methods, reason = "reference values need not have the same bits")]

mod cases;
mod crushing;
#[allow(dead_code, reason = "the tests of the ground use the rest")]
#[path = "../ground/support.rs"]
mod ground;
mod momentum;
mod random_scenes;
mod relief;
mod sides;
mod support;
mod walls;
