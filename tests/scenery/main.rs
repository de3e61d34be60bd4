//! Solids, traces, platforms and their riders, vines, triggers, routes, scripts and animation, through
//! the public API.

#![allow(clippy::disallowed_methods, reason = "reference values need not have the same bits")]

mod actions;
mod advance;
mod agents;
mod animation;
mod boarding;
#[allow(dead_code, reason = "the tests of the ground use the rest")]
#[path = "../ground/support.rs"]
mod ground;
mod hindered_routes;
mod pawn_state;
mod periods;
mod platforms;
mod refusals;
mod riders;
mod rollback;
mod routes;
mod script_commands;
mod script_running;
mod sensors;
mod support;
mod sweeps;
mod traces;
