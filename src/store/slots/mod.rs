//! Which ids are in use, and when to give back the memory of those that are not.

mod elastic;
mod packed;
mod saved;
mod table;

pub(crate) use elastic::Elastic;
pub(crate) use saved::SavedSlots;
pub(crate) use table::Slots;
