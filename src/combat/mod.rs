//! Combat: what follows from missiles' impacts, and the weapons that launch more.
//!
//! Its stages search side by side, from a world that does not change meanwhile, and leave lists in id
//! order that are then acted on one by one.

mod damage;
mod damage_log;
mod definitions;
mod retarget;
mod saved;
mod scratch;
mod search;
mod state;
#[cfg(test)]
mod tests;
mod weapons;

pub(crate) use retarget::find_new_targets;
pub(crate) use saved::SavedCombat;
pub(crate) use scratch::Scratch;
pub(crate) use search::TargetSearch;
pub(crate) use state::Combat;
pub(crate) use weapons::FireContext;
