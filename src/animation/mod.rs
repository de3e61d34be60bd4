//! What each pawn should play. Nothing is stepped: a pawn stores when things last changed, and the
//! rest is a function of the tick.

mod animator;
mod cycle;
mod layer;
mod rig;
#[cfg(test)]
mod tests;

pub(crate) use animator::Animator;
pub(crate) use rig::Rig;
