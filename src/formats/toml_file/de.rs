//! Serde over a parsed TOML value.
//!
//! The toml crate's own deserializer matches variants exactly, and flattens its errors to text
//! before a nearest name can be found.
//!
//! Each generic method here is compiled for every table type, so it only calls the one visitor
//! method that its type can take. Checks and messages are in plain functions.

use std::slice;

use serde::de::value::StrDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Error as _, Expected,
    MapAccess, SeqAccess, Unexpected, VariantAccess, Visitor,
};
use serde::forward_to_deserialize_any;

use super::node::Node;
use super::problem::Problem;
use super::tree::{Data, Key, Value};
use crate::formats::text::{expected_one_of, quoted, same_word};
use crate::model::Diagnostic;

type Result<T, E = Problem> = std::result::Result<T, E>;

impl Node<'_> {
    /// The value as a serde type.
    ///
    /// An enum's variants match in any case, with or without underscores. A misspelt variant, or
    /// a misspelt key under `deny_unknown_fields`, gets the nearest name. Enums should be
    /// externally tagged and structs not flattened: serde buffers the others, which loses both the
    /// exact line and the loose matching.
    pub(crate) fn read<T: DeserializeOwned>(self) -> Result<T, Box<Diagnostic>> {
        T::deserialize(Reader(self)).map_err(|problem| problem.into_diagnostic(self))
    }
}

/// Out of line, so that all the fields of one type share a copy.
#[inline(never)]
fn read_seed<'de, S: DeserializeSeed<'de>>(seed: S, node: Node<'_>) -> Result<S::Value> {
    seed.deserialize(Reader(node)).map_err(|problem| problem.within(node))
}

#[derive(Clone, Copy)]
struct Reader<'a>(Node<'a>);

impl<'a> Reader<'a> {
    fn entries(self) -> Result<Entries<'a>> {
        match self.0.value.as_table() {
            Some(table) => Ok(Entries { table: self.0, rest: table.entries().iter(), at: self.0 }),
            None => Err(self.mismatch("expected a table")),
        }
    }

    fn items(self, expected: &dyn Expected) -> Result<Items<'a>> {
        match self.0.value.as_list() {
            Some(items) => Ok(Items { list: self.0, rest: items.iter() }),
            None => Err(self.wrong_type(expected)),
        }
    }

    fn exactly(self, length: usize, expected: &dyn Expected) -> Result<Items<'a>> {
        let items = self.items(expected)?;
        match items.rest.len() {
            found if found > length => Err(Problem::invalid_length(found, expected)),
            _ => Ok(items),
        }
    }

    fn variant(self, names: &'static [&'static str]) -> Result<Variant<'a>> {
        let (word, content) = match &self.0.value.data {
            Data::Text(word) => (&**word, None),
            Data::Table(table) if table.entries().len() == 1 => {
                let entry = &table.entries()[0];
                (&*entry.0.name, Some(self.0.child(entry)))
            }
            Data::Table(table) if table.entries().len() > 1 => {
                let (keys, expected) = (table.entries().len(), expected_one_of("", names));
                return Err(Problem::custom(format!("found {keys} keys; {expected}, and no more")));
            }
            _ => return Err(self.mismatch(&expected_one_of("", names))),
        };
        let name = names.iter().copied().find(|name| same_word(name, word)).unwrap_or(word);
        Ok(Variant { name, content })
    }

    /// Takes `5.0` and `1e6` for whole numbers, as far as a float holds them exactly.
    fn whole_float(self) -> Option<i64> {
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        let Data::Float(number) = self.0.value.data else { return None };
        (number.fract() == 0.0 && number.abs() < EXACT).then_some(number as i64)
    }

    fn wrong_type(self, expected: &dyn Expected) -> Problem {
        let found = match &self.0.value.data {
            Data::Text(text) => Unexpected::Str(text),
            Data::Flag(flag) => Unexpected::Bool(*flag),
            Data::Signed(number) => Unexpected::Signed(*number),
            Data::Unsigned(number) => Unexpected::Unsigned(*number),
            Data::Float(number) => Unexpected::Float(*number),
            Data::TooLarge => return Problem::custom("the number is too large"),
            Data::Date => Unexpected::Other("a date"),
            Data::List(..) => Unexpected::Seq,
            Data::Table(_) => Unexpected::Map,
        };
        Problem::invalid_type(found, expected)
    }

    fn mismatch(self, expected: &str) -> Problem {
        let found = match self.0.value.data {
            Data::List(..) => "a list".into(),
            Data::Table(_) => "a table".into(),
            _ => quoted(self.0.source.written_at(self.0.span())),
        };
        Problem::custom(format!("found {found}; {expected}"))
    }
}

macro_rules! whole_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match self.whole_float() {
                Some(number) => visitor.visit_i64(number),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.0.value.data {
            Data::Text(text) => visitor.visit_str(text),
            Data::Flag(flag) => visitor.visit_bool(*flag),
            Data::Signed(number) => visitor.visit_i64(*number),
            Data::Unsigned(number) => visitor.visit_u64(*number),
            Data::Float(number) => visitor.visit_f64(*number),
            Data::TooLarge | Data::Date => Err(self.wrong_type(&visitor)),
            Data::List(items, _) => {
                let mut items = Items { list: self.0, rest: items.iter() };
                let value = visitor.visit_seq(&mut items)?;
                items.finish().map(|()| value)
            }
            Data::Table(_) => visitor.visit_map(self.entries()?),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let mut items = self.items(&visitor)?;
        visitor.visit_seq(&mut items)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let mut items = self.exactly(length, &visitor)?;
        visitor.visit_seq(&mut items)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.entries()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_map(self.entries()?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(self.variant(variants)?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    whole_numbers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
    }

    forward_to_deserialize_any! {
        bool f32 f64 char str string bytes byte_buf unit unit_struct identifier
    }
}

struct Items<'a> {
    list: Node<'a>,
    rest: slice::Iter<'a, Value>,
}

impl Items<'_> {
    fn finish(&self) -> Result<()> {
        let (found, left) = (self.list.items().count(), self.rest.len());
        if left == 0 {
            return Ok(());
        }
        Err(Problem::invalid_length(found, &format!("a list of {}", found - left).as_str()))
    }
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Problem;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(value) = self.rest.next() else { return Ok(None) };
        read_seed(seed, Node { value, ..self.list }).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

struct Entries<'a> {
    table: Node<'a>,
    rest: slice::Iter<'a, (Key, Value)>,
    /// The value of the last key.
    at: Node<'a>,
}

impl<'a> Entries<'a> {
    fn advance(&mut self) -> Option<&'a str> {
        self.at = self.table.child(self.rest.next()?);
        self.at.key
    }
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Problem;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(key) = self.advance() else { return Ok(None) };
        seed.deserialize(StrDeserializer::new(key)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        read_seed(seed, self.at)
    }
}

/// An enum, written as `"name"` or as `{ name = content }`.
struct Variant<'a> {
    name: &'a str,
    content: Option<Node<'a>>,
}

impl<'a> Variant<'a> {
    fn content(&self) -> Result<Node<'a>> {
        self.content.ok_or_else(|| de::Error::invalid_type(Unexpected::UnitVariant, &"a value"))
    }
}

impl<'de> EnumAccess<'de> for Variant<'_> {
    type Error = Problem;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::<Problem>::new(self.name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_> {
    type Error = Problem;

    fn unit_variant(self) -> Result<()> {
        let expected = "the name alone, in quotes";
        self.content.map_or(Ok(()), |node| Err(Reader(node).wrong_type(&expected).within(node)))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        read_seed(seed, self.content()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let node = self.content()?;
        Reader(node).deserialize_tuple(length, visitor).map_err(|problem| problem.within(node))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        let node = self.content()?;
        Reader(node).deserialize_map(visitor).map_err(|problem| problem.within(node))
    }
}
