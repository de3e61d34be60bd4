//! The rows of NumPy's structured arrays, as packed little-endian bytes.
//!
//! Each kind of row is declared once, by `row!`, and Python makes its dtype from
//! [`crate::layout`]. What is absent is 0 for an id, -1 for an index, NaN for a number and "" for a name.

use enfilade::{MissileId, PlatformId, Struck, Target, UnitId, Vec2, Vec3};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::error::{Result, invalid};

/// The name and the dtype of each field.
pub type Layout = &'static [(&'static str, &'static str)];

/// A value that fills a fixed number of bytes.
pub trait Field: Sized {
    const DTYPE: &'static str;
    const SIZE: usize;
    fn read(bytes: &[u8]) -> Self;
    fn write(self, bytes: &mut [u8]);
}

macro_rules! numbers {
    ($($type:ty: $dtype:literal),*) => {$(
        impl Field for $type {
            const DTYPE: &'static str = $dtype;
            const SIZE: usize = size_of::<Self>();
            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("a field has its own size"))
            }
            fn write(self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}
numbers!(u8: "u1", u32: "<u4", u64: "<u8", i32: "<i4", f32: "<f4");

impl Field for bool {
    const DTYPE: &'static str = "?";
    const SIZE: usize = 1;
    fn read(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }
    fn write(self, bytes: &mut [u8]) {
        bytes[0] = self.into();
    }
}

macro_rules! vectors {
    ($($type:ty: $dtype:literal),*) => {$(
        impl Field for $type {
            const DTYPE: &'static str = $dtype;
            const SIZE: usize = size_of::<Self>();
            fn read(bytes: &[u8]) -> Self {
                Self::from_array(std::array::from_fn(|axis| f32::read(&bytes[4 * axis..][..4])))
            }
            fn write(self, bytes: &mut [u8]) {
                self.to_array().into_iter().zip(bytes.chunks_mut(4)).for_each(|(x, to)| x.write(to));
            }
        }
    )*};
}
vectors!(Vec2: "(2,)<f4", Vec3: "(3,)<f4");

macro_rules! lists {
    ($([$type:ty; $count:literal]: $dtype:literal),*) => {$(
        impl Field for [$type; $count] {
            const DTYPE: &'static str = $dtype;
            const SIZE: usize = size_of::<Self>();
            fn read(mut bytes: &[u8]) -> Self {
                std::array::from_fn(|_| read_next(&mut bytes))
            }
            fn write(self, mut bytes: &mut [u8]) {
                self.into_iter().for_each(|item| write_next(item, &mut bytes));
            }
        }
    )*};
}
lists!([u64; 8]: "(8,)<u8", [f32; 8]: "(8,)<f4", [f32; 4]: "(4,)<f4", [i32; 4]: "(4,)<i4", [u32; 4]: "(4,)<u4");

/// One of the library's names for a kind of thing, as NumPy's text.
pub struct Name(pub &'static str);

impl Field for Name {
    const DTYPE: &'static str = "<U16";
    const SIZE: usize = 4 * 16;
    fn read(_: &[u8]) -> Self {
        unreachable!("names are only in outputs")
    }
    fn write(self, bytes: &mut [u8]) {
        debug_assert!(4 * self.0.len() <= Self::SIZE, "`{}` is too long", self.0);
        self.0.chars().zip(bytes.chunks_mut(4)).for_each(|(c, to)| u32::from(c).write(to));
    }
}

/// Declares a row, which can be read and written.
macro_rules! row {
    ($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        $(#[$doc])*
        pub struct $name {
            $(pub $field: $type,)*
        }

        impl $crate::record::Row for $name {
            const LAYOUT: $crate::record::Layout =
                &[$((stringify!($field), <$type as $crate::record::Field>::DTYPE),)*];
            const SIZE: usize = 0 $(+ <$type as $crate::record::Field>::SIZE)*;

            fn read(mut bytes: &[u8]) -> Self {
                Self { $($field: $crate::record::read_next(&mut bytes),)* }
            }

            fn write(self, mut bytes: &mut [u8]) {
                $($crate::record::write_next(self.$field, &mut bytes);)*
            }
        }
    };
}
pub(crate) use row;

pub trait Row {
    const LAYOUT: Layout;
    const SIZE: usize;
    fn read(bytes: &[u8]) -> Self;
    fn write(self, bytes: &mut [u8]);
}

pub fn read_next<T: Field>(bytes: &mut &[u8]) -> T {
    T::read(bytes.split_off(..T::SIZE).expect("a row holds its fields"))
}

pub fn write_next<T: Field>(field: T, bytes: &mut &mut [u8]) {
    field.write(bytes.split_off_mut(..T::SIZE).expect("a row holds its fields"));
}

/// Turns each row of an array from Python into something of the library's.
pub fn input<R: Row, T>(bytes: &[u8], convert: impl FnMut(R) -> Result<T>) -> Result<Vec<T>> {
    bytes.chunks_exact(R::SIZE).map(R::read).map(convert).collect()
}

/// The memory of an array that NumPy then uses as it is.
pub type Array<'py> = Bound<'py, PyByteArray>;

pub fn output<R: Row>(py: Python<'_>, rows: impl ExactSizeIterator<Item = R>) -> Result<Array<'_>> {
    Ok(PyByteArray::new_with(py, rows.len() * R::SIZE, |bytes| {
        rows.zip(bytes.chunks_exact_mut(R::SIZE)).for_each(|(row, to)| row.write(to));
        Ok(())
    })?)
}

row!(Id { id: u64 });

pub fn unit_id(bits: u64) -> Result<UnitId> {
    UnitId::from_bits(bits).ok_or_else(|| invalid("a unit's id", 0, "one that the world gave"))
}

pub fn unit_ids(ids: &[u8]) -> Result<Vec<UnitId>> {
    input(ids, |Id { id }| unit_id(id))
}

pub fn id_rows<'py>(py: Python<'py>, units: &[UnitId]) -> Result<Array<'py>> {
    output(py, units.iter().map(|unit| Id { id: unit.to_bits() }))
}

pub fn platform_id(bits: u64) -> Result<PlatformId> {
    PlatformId::from_bits(bits)
        .ok_or_else(|| invalid("a platform's id", 0, "one that the world gave"))
}

pub fn missile_id(bits: u64) -> Result<MissileId> {
    MissileId::from_bits(bits)
        .ok_or_else(|| invalid("a missile's id", 0, "one that the world gave"))
}

pub fn unit_bits(unit: Option<UnitId>) -> u64 {
    unit.map_or(0, UnitId::to_bits)
}

pub fn given_vector(vector: Vec3) -> Option<Vec3> {
    (!vector.is_nan_mask().all()).then_some(vector)
}

pub fn given(number: f32) -> Option<f32> {
    (!number.is_nan()).then_some(number)
}

pub fn team_of(number: i32) -> Result<Option<u8>> {
    let team = (number != -1).then(|| u8::try_from(number)).transpose();
    team.map_err(|_| invalid("the team", number, "a team's number, or -1 for none"))
}

/// The id at an index that Python gave, or none for -1.
pub fn listed<T: Copy>(what: &str, ids: &[T], index: i32) -> Result<Option<T>> {
    let id = usize::try_from(index).ok().and_then(|index| ids.get(index).copied());
    if id.is_none() && index != -1 {
        return Err(invalid(what, index, format_args!("one of the world's {}", ids.len())));
    }
    Ok(id)
}

/// A target's kind, its id if it has one, and its position if it is a point.
pub fn target_fields(target: Target) -> (Name, u64, Vec3) {
    let (kind, id) = match target {
        Target::Point(point) => return (Name("point"), 0, point),
        Target::Unit(unit) => ("unit", unit.to_bits()),
        Target::Missile(missile) => ("missile", missile.to_bits()),
        other => ("platform", other.platform().map_or(0, PlatformId::to_bits)),
    };
    (Name(kind), id, Vec3::NAN)
}

/// The kind of what was struck, and its id if it has one.
pub fn struck_fields(struck: Option<Struck>) -> (Name, u64) {
    let (kind, id) = match struck {
        Some(Struck::Terrain) => ("terrain", 0),
        Some(Struck::Solid(solid)) => ("solid", solid.to_bits()),
        Some(Struck::Platform(platform)) => ("platform", platform.to_bits()),
        Some(Struck::Unit(unit)) => ("unit", unit.to_bits()),
        Some(Struck::Barrier(unit)) => ("barrier", unit.to_bits()),
        _ => ("", 0),
    };
    (Name(kind), id)
}
