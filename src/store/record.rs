//! Groups of fields that exist in two forms: plain for one entity, and as columns for a block.

use bytemuck::Pod;

use crate::lanes::{Column, Column2, Column3, Frame, FrameColumns, V2, V3};

/// A value that a block stores in columns.
pub(crate) trait Record: Sized {
    type Columns: Pod;
    /// How many columns that is.
    const WIDTH: usize = size_of::<Self::Columns>() / size_of::<Column>();

    fn read(columns: &Self::Columns, lane: usize) -> Self;
    fn write(&self, columns: &mut Self::Columns, lane: usize);

    /// Reads it from a block in which it starts at column `offset`.
    #[inline(always)]
    fn read_from(block: &[Column], offset: usize, lane: usize) -> Self {
        Self::read(view(block, offset), lane)
    }

    /// Writes it likewise, and gives the offset of what follows.
    #[inline(always)]
    fn write_to(&self, block: &mut [Column], offset: usize, lane: usize) -> usize {
        self.write(view_mut(block, offset), lane);
        offset + Self::WIDTH
    }
}

impl Record for u32 {
    type Columns = Column;

    #[inline(always)]
    fn read(column: &Column, lane: usize) -> Self {
        column.0[lane]
    }

    #[inline(always)]
    fn write(&self, column: &mut Column, lane: usize) {
        column.0[lane] = *self;
    }
}

impl Record for f32 {
    type Columns = Column;

    #[inline(always)]
    fn read(column: &Column, lane: usize) -> Self {
        Self::from_bits(column.0[lane])
    }

    #[inline(always)]
    fn write(&self, column: &mut Column, lane: usize) {
        column.0[lane] = self.to_bits();
    }
}

/// Implements [`Record`] for a struct whose columns struct has fields of the same names. With
/// types for the fields, it declares both structs too.
macro_rules! record {
    (
        $(#[$doc:meta])*
        struct $name:ident / $columns:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct $name { $($(#[$field_doc])* pub $field: $type,)* }

        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub(crate) struct $columns {
            $(pub $field: <$type as $crate::store::Record>::Columns,)*
        }

        record!(impl $name / $columns { $($field),* });
    };
    (impl $name:ident / $columns:ident { $($field:ident),* }) => {
        impl $crate::store::Record for $name {
            type Columns = $columns;

            #[inline(always)]
            fn read(columns: &$columns, lane: usize) -> Self {
                Self { $($field: $crate::store::Record::read(&columns.$field, lane)),* }
            }

            #[inline(always)]
            fn write(&self, columns: &mut $columns, lane: usize) {
                $($crate::store::Record::write(&self.$field, &mut columns.$field, lane);)*
            }
        }
    };
}
pub(crate) use record;

record!(impl V2 / Column2 { x, y });
record!(impl V3 / Column3 { x, y, z });
record!(impl Frame / FrameColumns { forward, up });

/// A struct of columns, as a list of them.
#[inline(always)]
pub(crate) fn columns_of<T: Pod>(record: &T) -> &[Column] {
    bytemuck::cast_slice(std::slice::from_ref(record))
}

/// The columns from `offset` on, as a struct of them.
#[inline(always)]
pub(crate) fn view<T: Pod>(columns: &[Column], offset: usize) -> &T {
    let columns = &columns[offset..][..size_of::<T>() / size_of::<Column>()];
    &bytemuck::cast_slice(columns)[0]
}

#[inline(always)]
pub(crate) fn view_mut<T: Pod>(columns: &mut [Column], offset: usize) -> &mut T {
    split(columns, offset).0
}

/// As [`view_mut`], with the columns that follow.
#[inline(always)]
pub(crate) fn split<T: Pod>(columns: &mut [Column], offset: usize) -> (&mut T, &mut [Column]) {
    let (own, rest) = columns[offset..].split_at_mut(size_of::<T>() / size_of::<Column>());
    (&mut bytemuck::cast_slice_mut(own)[0], rest)
}
