//! The world's geometry: the ground, its bounds, solids, platforms' boxes, and where targets are.

mod approach;
mod bounds;
mod broad_phase;
mod decks;
mod geometry;
mod grid;
pub(crate) mod shapes;
mod targets;
mod terrain;
pub(crate) mod trace;
mod zones;

pub(crate) use approach::Approach;
pub(crate) use bounds::Bounds;
pub(crate) use broad_phase::{
    BroadPhase, Candidates, Move, MoveBatch, Moves, TeamGrids, Touched, Wanted,
};
pub(crate) use decks::{Deck, DeckIndex, DeckSource, Decks, Placement};
pub(crate) use geometry::{Geometry, trace_fixtures};
pub(crate) use grid::{
    Circle, CircleTree, Grid, Intake, LazyTree, NearestScratch, Overlaps, SortScratch, meter,
};
pub(crate) use targets::{ExtraTarget, RowOwner, SavedExtraTarget, Targets};
pub use terrain::{Hills, Terrain};
pub(crate) use terrain::{Profile, Sample, SavedTerrain, Surfaces};
pub(crate) use zones::{Zone, ZoneKind, Zones};
