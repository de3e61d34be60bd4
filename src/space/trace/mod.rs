//! Sweeps of rays and spheres through the terrain, solids and platforms.

mod aabb;
mod ground;
mod patch;
mod shape;
mod solids;
mod sweep;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use aabb::Aabb;
pub(crate) use shape::Shape;
pub(crate) use solids::{SavedSolid, Solids};
pub(crate) use sweep::{Contact, Sweep};
