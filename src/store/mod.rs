//! How entities are kept and worked on: paged pools, id slots, dice, hashes and threads.

mod dice;
mod digest;
mod pools;
mod record;
mod slots;
mod stopwatch;
mod workers;

pub(crate) use dice::Dice;
pub(crate) use digest::{Digest, mix};
pub(crate) use pools::{BlockSet, PAGE_COLUMNS, Page, Place, Pools};
pub(crate) use record::{Record, record, split, view, view_mut};
pub(crate) use slots::{Slots, set_bits};
pub(crate) use stopwatch::Stopwatch;
pub(crate) use workers::Workers;

/// Implements `Clone` so that `clone_from` keeps each field's buffer, which the derive does not.
/// Checkpoints rely on it to allocate nothing.
macro_rules! clone_reusing_buffers {
    ($type:ident { $($field:ident),* $(,)? }) => {
        impl Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
pub(crate) use clone_reusing_buffers;
