//! Routes round walls, cliffs and deep water.
//!
//! The design is hierarchical A* over bitboards. Each part imports only from those below it:
//!
//! | Part | Holds |
//! |---|---|
//! | [`maps`] | The cache of all that follows, for each kind of body |
//! | [`route`], [`taut`], [`corridor`] | A route: its portals, turned into taut corners a few tiles at a time |
//! | [`search`] | A* over the portals, and the nearest point that can be reached |
//! | [`map`] | A graph as one search sees it, with any bodies that are in its way |
//! | [`graph`] | All tiles, their connected regions, and local repair |
//! | [`cluster`] | Shortcuts across a square of tiles |
//! | [`tile`], [`board`] | One tile's portals and the costs between them, by waves over its nodes |
//! | [`survey`], [`lattice`] | Which nodes a body fits at, and where those are |
//! | [`clearance`], [`piece`] | Exact geometry: lines of sight, and fitting a body between obstacles |
//! | [`obstacles`], [`passage`] | The cells that a kind of body cannot enter |
//!
//! None of it is state but the routes. The rest is a function of the terrain, so when it was built or repaired
//! never shows, and the work of building it is not counted.

mod board;
mod clearance;
mod cluster;
mod corridor;
mod graph;
mod lattice;
mod map;
mod maps;
mod obstacles;
mod passage;
mod piece;
mod route;
mod search;
mod survey;
mod taut;
mod tile;

pub(crate) use clearance::{Clearance, Ground};
pub(crate) use map::{Blocker, Map};
pub(crate) use maps::Maps;
pub(crate) use passage::Passage;
pub(crate) use route::Route;
pub(crate) use search::SearchScratch;
