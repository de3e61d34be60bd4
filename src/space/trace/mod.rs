//! Sweeps of rays and spheres through the terrain and solids.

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
pub(crate) use solids::Solids;
pub(crate) use sweep::{Contact, Sweep};

use super::Terrain;
use crate::model::trace::{Hit, Trace};

/// The first hit on the things that never move. Platforms and units join it by [`Hit::first`].
pub(crate) fn trace_scenery(
    trace: &Trace,
    terrain: Option<&Terrain>,
    solids: &Solids,
) -> Option<Hit> {
    let sweep = Sweep::of(trace);
    let ground = terrain.filter(|_| trace.terrain).and_then(|terrain| terrain.trace(&sweep));
    Hit::first(ground, trace.solids.then(|| solids.trace(&sweep)).flatten())
}
