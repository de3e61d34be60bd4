//! What the targets share. Each may refuse its input, but must not panic, hang, take much memory,
//! or come to a number that is not finite.

mod container;
mod movers;
mod mutation;
mod pacer;
mod scratch;
mod worlds;

pub use movers::load_and_fly;
pub use mutation::mutate_archive;
pub use scratch::scratch_file;
pub use worlds::{TICKS, assert_finite, builder};
