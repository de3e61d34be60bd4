//! Missiles in a save.

mod flight;
mod leg;
mod missiles;
mod overlays;

pub(crate) use missiles::SavedMissiles;
