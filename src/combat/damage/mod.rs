//! From impacts to lost health, pushes, deaths and further missiles.

mod blows;
mod deal;
mod log;
mod shapes;

pub(crate) use deal::{DamageScratch, Dealer};
