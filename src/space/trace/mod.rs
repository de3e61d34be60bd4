//! Sweeps of rays and spheres through the terrain, solids and platforms.

mod arc;
mod ground;
mod patch;
mod solids;
#[cfg(test)]
mod tests;

pub(crate) use arc::Parabola;
pub(crate) use solids::{SavedSolid, Solids};
