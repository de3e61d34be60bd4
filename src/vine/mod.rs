//! Vines: lines of points that grow over surfaces.

mod plant;
mod saved;
#[cfg(test)]
mod tests;
mod tip;
mod vines;

pub(crate) use saved::SavedVine;
pub(crate) use vines::Vines;
