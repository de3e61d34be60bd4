//! Journeys: taking pawns to their goals, round the ground's obstacles and each other.
//!
//! A controller only says where its pawn is to go. The world does the rest in every tick, so a pawn that decides
//! seldom travels just as one that decides often. The stage has four steps, each on all threads:
//!
//! | Step | Does |
//! |---|---|
//! | [`follow`], [`avoidance`] | Steers each pawn along its route, and clear of its neighbours |
//! | [`stalls`], [`blockers`] | Finds out why a pawn makes no progress, and what to do about it |
//! | [`gathering`], [`formation`], [`member`] | Deals out places to those that go to one point |
//! | [`searches`] | Finds routes, within a counted budget |

mod avoidance;
mod blockers;
mod follow;
mod formation;
mod gathering;
mod journey;
mod journeys;
mod member;
mod scene;
mod searches;
mod stage;
mod stalls;

pub use journey::Travel;
pub(super) use journey::{Journey, Purpose, Trip};
pub(super) use journeys::Journeys;
pub(super) use scene::{SIGHT, Scene};
pub(super) use stage::Scratch;
