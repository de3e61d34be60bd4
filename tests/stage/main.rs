//! Solids, traces, platforms, vines and triggers, through the public API.

mod actions;
mod advance;
mod platforms;
mod refusals;
mod rollback;
mod sensors;
mod support;
mod traces;
