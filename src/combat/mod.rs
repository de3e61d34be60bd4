//! Combat: sight, weapons, and what follows from their shots.
//!
//! Its stages search side by side, from a world that does not change meanwhile, and leave lists in id
//! order that are then acted on one by one. Each part keeps rows only for the units that use it.

mod arms;
mod bookings;
mod buildings;
mod damage;
mod defences;
mod definitions;
mod emitters;
mod field;
mod fog;
mod mount;
mod observation;
mod rows;
mod saved;
mod scratch;
mod sight;
mod state;
#[cfg(test)]
mod tests;
mod traits;
mod weapons;

pub(crate) use arms::Engagement;
pub(crate) use buildings::as_building;
pub(crate) use damage::Dealer;
pub(crate) use field::{Field, Setting};
pub(crate) use observation::{ENEMIES, Noticed};
pub(crate) use saved::SavedCombat;
pub(crate) use scratch::Scratch;
pub(crate) use state::Combat;
pub(crate) use weapons::{Prospect, Reach, Targeting};
