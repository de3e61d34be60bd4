//! Which ids are in use.

mod packed;
mod saved;
mod table;

pub(crate) use saved::SavedSlots;
pub(crate) use table::{Slots, set_bits};
