//! Terrain, bodies, ice and controllers, checked through the public API against closed forms, brute
//! force and plain models.

#![allow(clippy::disallowed_methods, reason = "reference values need not have the same bits")]

mod bad_input;
mod classic_ice;
mod classic_walking;
mod collisions;
mod custom_controllers;
mod extremes;
mod impacts;
mod locomotion;
mod lod;
mod orders;
mod packets;
mod physical_ice;
mod queries;
mod support;
mod surfaces;
mod waypoints;
