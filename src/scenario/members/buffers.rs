//! Keeping the lists of a simulation's state in proportion to what is alive.

/// Implements `Clone` with a `clone_from` that keeps each field's buffer, which the derived one does
/// not, so that a checkpoint allocates nothing.
macro_rules! clone_into_buffers {
    ($name:ident { $($field:ident),* }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
pub(crate) use clone_into_buffers;

/// The capacity that a list should come down to. The slack keeps one whose length swings from being
/// reallocated each time.
pub(crate) fn fitting_capacity(length: usize, capacity: usize) -> usize {
    const SMALL: usize = 4096;
    if capacity > SMALL.max(8 * length) { 2 * length } else { capacity }
}

pub(crate) fn release_spare<T>(list: &mut Vec<T>) {
    list.shrink_to(fitting_capacity(list.len(), list.capacity()));
}
