//! Units' weapons: when they fire, at what, and with what.
//!
//! A tick has three passes. Each weapon that is due chooses and aims, on all threads. The caller then shares the
//! targets out, so that none is killed twice over. The weapons then fire, on all threads again.

mod aim;
mod arms;
mod bookings;
mod choose;
mod follow_ups;
mod mount;
mod prospect;
mod search;
mod shots;
mod stage;
mod strikes;
mod volley;

pub(crate) use arms::Engagement;
pub(super) use arms::{Aim, Arms};
pub(super) use bookings::Bookings;
pub(super) use follow_ups::FollowUps;
pub(super) use mount::Mount;
pub(crate) use prospect::{Prospect, Reach};
pub(crate) use search::Targeting;
pub(super) use stage::Claims;
pub(super) use strikes::Strikes;
pub(super) use volley::Batch;
