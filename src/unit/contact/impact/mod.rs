//! Impacts of sliding bodies: exact pairwise impulses, in the order of time.
//!
//! This is event-driven simulation, as of hard discs in molecular dynamics. Each impulse keeps momentum
//! and adds no energy, so any number of them do. Impulses that are summed, or iterated toward a common
//! solution, lose energy instead and stop a Newton's cradle dead.
//!
//! The impacts that the search found are the seeds. Each may set off others, and all the bodies that
//! this involves are an island. The seeds of one square of the ground share a queue of events, so their islands
//! merge as they meet. Squares are solved side by side, on the guess that they share no body. Islands that turn
//! out to share one are joined and solved again. So the result is that of one queue for the whole world,
//! however the threads race.

mod disc;
mod islands;
mod member;
mod rounds;
mod solver;

pub(super) use rounds::Impacts;
