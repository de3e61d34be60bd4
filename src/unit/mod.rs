//! Units: spheres that drift or that the host moves, and bodies that stand, slide, walk and collide.
//!
//! They stay in id order, as rows of four numbers. Controllers, contacts and hosts all reach single
//! units by id, and find one in a cache line or two. For the kernels, bit sets group a shard's units
//! by what must be done for them, and some of a group at a time are transposed into lanes. So
//! falling asleep or changing group moves no data.

mod cargo;
mod contact;
mod edit;
mod index;
mod motion;
mod physics;
mod saved;
mod step;
mod table;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use index::{Index, QueryScratch};
pub(crate) use motion::Report;
pub(crate) use physics::{Context, Physics};
pub(crate) use saved::SavedUnits;
pub(crate) use step::{Scratch, Tally};
pub(crate) use table::{Conduct, Groups, Helm, Intent, Table, Units, slope_of};
pub(crate) use trace::Tracer;
