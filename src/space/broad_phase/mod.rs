//! All that missiles can hit and weapons can fire at, sorted anew for each tick that needs it.
//!
//! Each team is a layer with a grid of its own, and so are solids and platforms. A circle holds its
//! owner all through the tick. It is scratch, and only ever narrows down exact tests.

mod build;
mod layer;
mod moves;
mod team_grids;
mod tree;

pub(crate) use build::BroadPhase;
pub(crate) use moves::{Move, MoveBatch, Moves, Touched};
pub(crate) use team_grids::{Candidates, TeamGrids};
pub(crate) use tree::{Rows, Wanted};
