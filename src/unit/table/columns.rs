//! Declaring a list by slot once, for all that is done to every such list.

/// Declares a struct as [`state!`](crate::store::state) does, with a `Vec` by slot for each of its
/// `columns`. A column gives its entry for a new unit, and is then grown, trimmed, copied and hashed
/// with the others. One of the fields must hash the live slots `by` calling `digest_row`.
macro_rules! columns {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident { $($fields:tt)* }
        columns($unit:ident) {$(
            $(#[$column_meta:meta])*
            $column_vis:vis $column:ident: $type:ty = $entry:expr,
        )*}
    ) => {
        $crate::store::state! {
            $(#[$meta])*
            $vis struct $name {
                $($(#[$column_meta])* $column_vis $column: Vec<$type> => derived,)*
                $($fields)*
            }
        }

        impl $name {
            /// Sets a slot's entries, and lengthens the columns if they end before it.
            #[inline]
            fn write_row(&mut self, slot: usize, $unit: &$crate::model::Unit) {$(
                let entry: $type = $entry;
                $crate::store::lengthen(&mut self.$column, slot + 1, || entry);
                self.$column[slot] = entry;
            )*}

            fn prefetch_columns(&self) {$(
                $crate::lanes::Prefetch::start(&self.$column[..]);
            )*}

            fn truncate_columns(&mut self, len: usize) {$(
                self.$column.truncate(len);
                self.$column.shrink_to_fit();
            )*}

            #[inline(always)]
            fn digest_row(
                &self,
                slot: usize,
                digest: &mut $crate::store::Digest,
                workers: &$crate::store::Workers,
            ) {
                $($crate::store::Hashed::digest(&self.$column[slot], digest, workers);)*
            }
        }
    };
}
pub(super) use columns;
