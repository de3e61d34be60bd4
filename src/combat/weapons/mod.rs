//! Units' weapons: when they fire, at what, and with what.
//!
//! A tick has three passes. Each weapon that is due chooses and aims, on all threads. The caller then shares the
//! targets out, so that none is killed twice over. The weapons then fire, on all threads again.

mod aim;
mod choose;
mod follow_ups;
mod fragments;
mod overkill;
mod prospect;
mod search;
mod shots;
mod stage;
mod strikes;
mod volley;

pub(super) use follow_ups::FollowUps;
pub(crate) use prospect::{Prospect, Reach};
pub(crate) use search::Targeting;
pub(super) use stage::Claims;
pub(super) use strikes::Strikes;
pub(super) use volley::Batch;
