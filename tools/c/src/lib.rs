//! The C interface: a thin layer over the public Rust API. The doc comments become the header's.
//!
//! A function is `unsafe` because it trusts its pointers: each is null, or is what the header says.
//! That is the reason for every unsafe operation in one, and all of them are in [`memory`].

#![allow(clippy::missing_safety_doc, unsafe_op_in_unsafe_fn, reason = "it is stated once, above")]
#![allow(clippy::too_many_arguments, reason = "C has no slices")]

mod animation;
mod bodies;
mod codes;
mod error;
mod events;
mod ground;
mod ids;
mod json;
mod memory;
mod missiles;
mod munitions;
mod outcomes;
mod packets;
mod pawns;
mod platforms;
mod policies;
mod queries;
mod replays;
mod routes;
mod scenery_events;
mod scripts;
mod sight;
mod sizes;
mod solids;
mod state;
mod statuses;
mod traces;
mod triggers;
mod unit_types;
mod units;
mod vines;
mod weapons;
mod world;
