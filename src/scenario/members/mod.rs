//! The entities that a scenario has put into its world.

mod buffers;
mod lists;
mod numbering;

pub(super) use buffers::{clone_into_buffers, fitting_capacity, release_spare};
pub(super) use lists::{Members, position_of, set_of};
pub(super) use numbering::Numbering;
