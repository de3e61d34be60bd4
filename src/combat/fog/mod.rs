//! What each side sees and has explored, on a grid of the points with whole coordinates. `sight` keeps it up to date.

pub(super) mod grid;
mod saved;
mod viewers;

pub(super) use saved::SavedFog;
pub(super) use viewers::{Fog, View, Viewer};
