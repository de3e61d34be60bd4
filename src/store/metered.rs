//! A deserializer that refuses to fill more memory than it is allowed.
//!
//! One byte of a file can stand for an empty record of hundreds, so the file's size is no bound. A
//! list states its length, and is charged in full before its first item.

use std::cell::Cell;
use std::fmt;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor,
};

/// What an allocator takes for even one byte of text.
const SMALLEST_BLOCK: usize = 32;

/// The bytes that may yet be filled.
pub(super) struct Allowance(Cell<usize>);

impl Allowance {
    pub fn new(bytes: usize) -> Self {
        Self(Cell::new(bytes))
    }

    /// Wraps a deserializer, or any of the things that it passes to and from a visitor.
    pub fn meter<T>(&self, inner: T) -> Metered<'_, T> {
        Metered { inner, allowance: self }
    }

    fn spend<E: Error>(&self, count: usize, size: usize) -> Result<(), E> {
        let left = self.0.get().checked_sub(count.saturating_mul(size));
        left.map(|left| self.0.set(left))
            .ok_or_else(|| E::custom("its lists would take too much memory for its size"))
    }
}

pub(super) struct Metered<'a, T> {
    inner: T,
    allowance: &'a Allowance,
}

macro_rules! forward_with_visitor {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(
            self,
            $($argument: $type,)*
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            self.inner.$method($($argument,)* self.allowance.meter(visitor))
        }
    )*};
}

/// For values that hold no others.
macro_rules! forward_unmetered {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
            self.inner.$method(visitor)
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Metered<'_, D> {
    type Error = D::Error;

    forward_with_visitor! {
        deserialize_any()
        deserialize_option()
        deserialize_seq()
        deserialize_map()
        deserialize_tuple(len: usize)
        deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    forward_unmetered! {
        deserialize_bool deserialize_char deserialize_f32 deserialize_f64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
        deserialize_str deserialize_bytes deserialize_byte_buf
        deserialize_unit deserialize_identifier deserialize_ignored_any
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        self.allowance.spend(1, SMALLEST_BLOCK)?;
        self.inner.deserialize_string(visitor)
    }

    fn is_human_readable(&self) -> bool {
        self.inner.is_human_readable()
    }
}

macro_rules! forward_visits {
    ($($method:ident($($value:ident: $type:ty)?))*) => {$(
        fn $method<E: Error>(self, $($value: $type)?) -> Result<Self::Value, E> {
            self.inner.$method($($value)?)
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Metered<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    // Serde passes narrower integers, and owned text and bytes, on to these.
    forward_visits! {
        visit_none() visit_unit() visit_bool(value: bool)
        visit_i64(value: i64) visit_u64(value: u64) visit_f32(value: f32) visit_f64(value: f64)
        visit_str(value: &str) visit_borrowed_str(value: &'de str)
        visit_bytes(value: &[u8]) visit_borrowed_bytes(value: &'de [u8])
    }

    fn visit_some<D: Deserializer<'de>>(self, value: D) -> Result<V::Value, D::Error> {
        self.inner.visit_some(self.allowance.meter(value))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, value: D) -> Result<V::Value, D::Error> {
        self.inner.visit_newtype_struct(self.allowance.meter(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<V::Value, A::Error> {
        let unpaid = list.size_hint().unwrap_or(0);
        self.inner.visit_seq(List { items: self.allowance.meter(list), unpaid })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.inner.visit_map(self.allowance.meter(map))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, value: A) -> Result<V::Value, A::Error> {
        self.inner.visit_enum(self.allowance.meter(value))
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Metered<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<S::Value, D::Error> {
        self.inner.deserialize(self.allowance.meter(value))
    }
}

struct List<'a, A> {
    items: Metered<'a, A>,
    /// The size of an item is not known until the first is asked for.
    unpaid: usize,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for List<'_, A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        let Metered { inner, allowance } = &mut self.items;
        allowance.spend(std::mem::take(&mut self.unpaid), size_of::<S::Value>())?;
        inner.next_element_seed(allowance.meter(seed))
    }

    fn size_hint(&self) -> Option<usize> {
        self.items.inner.size_hint()
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Metered<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        key: K,
    ) -> Result<Option<K::Value>, A::Error> {
        self.inner.next_key_seed(self.allowance.meter(key))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, value: V) -> Result<V::Value, A::Error> {
        self.inner.next_value_seed(self.allowance.meter(value))
    }

    /// Collections read whole entries, and records do not.
    fn next_entry_seed<K: DeserializeSeed<'de>, V: DeserializeSeed<'de>>(
        &mut self,
        key: K,
        value: V,
    ) -> Result<Option<(K::Value, V::Value)>, A::Error> {
        // A tree's nodes can be half empty.
        self.allowance.spend(2, size_of::<(K::Value, V::Value)>())?;
        self.inner.next_entry_seed(self.allowance.meter(key), self.allowance.meter(value))
    }

    fn size_hint(&self) -> Option<usize> {
        self.inner.size_hint()
    }
}

impl<'a, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Metered<'a, A> {
    type Error = A::Error;
    type Variant = Metered<'a, A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        let (name, contents) = self.inner.variant_seed(seed)?;
        Ok((name, self.allowance.meter(contents)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Metered<'_, A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.newtype_variant_seed(self.allowance.meter(seed))
    }

    forward_with_visitor! {
        tuple_variant(len: usize)
        struct_variant(fields: &'static [&'static str])
    }
}
