//! Reads what `rmp_serde` writes, within an allowance of memory.
//!
//! One byte of a file can stand for an empty record of hundreds, so the file's size is no bound. A
//! list states its length, and is charged in full before its first item.
//!
//! The parsing is in [`Decoder::token`], which is not generic, and each type is offered only the form
//! that it was written in. `rmp_serde`'s reader has no allowance, and its copy of the parser for each
//! type would be a third of all the code that this crate compiles.

use rmp::Marker;
use serde::de::value::{BorrowedStrDeserializer, Error, MapAccessDeserializer};
use serde::de::{
    DeserializeSeed, Deserializer, Error as _, Expected, MapAccess, SeqAccess, Unexpected, Visitor,
};

type Result<T> = std::result::Result<T, Error>;

/// What an allocator takes for even one byte of text.
const SMALLEST_BLOCK: usize = 32;

/// A value, or the start of one that holds others.
#[derive(Clone, Copy)]
enum Token<'de> {
    Nil,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    F32(f32),
    F64(f64),
    Text(&'de str),
    Bytes(&'de [u8]),
    List(usize),
    Map(usize),
}

impl Token<'_> {
    #[cold]
    fn instead_of(self, expected: &dyn Expected) -> Error {
        let found = match self {
            Self::Nil => Unexpected::Unit,
            Self::Bool(value) => Unexpected::Bool(value),
            Self::Unsigned(value) => Unexpected::Unsigned(value),
            Self::Signed(value) => Unexpected::Signed(value),
            Self::F32(value) => Unexpected::Float(value.into()),
            Self::F64(value) => Unexpected::Float(value),
            Self::Text(_) => Unexpected::Other("text"),
            Self::Bytes(bytes) => Unexpected::Bytes(bytes),
            Self::List(_) => Unexpected::Seq,
            Self::Map(_) => Unexpected::Map,
        };
        Error::invalid_type(found, expected)
    }
}

pub(super) struct Decoder<'de> {
    pub rest: &'de [u8],
    /// How many more lists and maps can be open at once.
    pub depth: usize,
    /// The bytes that may yet be filled.
    pub allowance: usize,
}

impl<'de> Decoder<'de> {
    fn take(&mut self, count: usize) -> Result<&'de [u8]> {
        self.rest.split_off(..count).ok_or_else(|| Error::custom("a value is cut short"))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    fn unsigned<const N: usize>(&mut self) -> Result<u64> {
        Ok(self.array::<N>()?.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
    }

    /// The length that a marker holds, or that follows it.
    fn length(&mut self, marker: Marker) -> Result<usize> {
        use Marker::*;
        Ok(match marker {
            FixStr(length) | FixArray(length) | FixMap(length) => length.into(),
            Str8 | Bin8 => self.unsigned::<1>()?,
            Str16 | Bin16 | Array16 | Map16 => self.unsigned::<2>()?,
            _ => self.unsigned::<4>()?,
        } as usize)
    }

    #[inline(never)]
    fn token(&mut self) -> Result<Token<'de>> {
        use Marker::*;
        let marker = Marker::from_u8(self.array::<1>()?[0]);
        Ok(match marker {
            Null => Token::Nil,
            True | False => Token::Bool(marker == True),
            FixPos(value) => Token::Unsigned(value.into()),
            U8 => Token::Unsigned(self.unsigned::<1>()?),
            U16 => Token::Unsigned(self.unsigned::<2>()?),
            U32 => Token::Unsigned(self.unsigned::<4>()?),
            U64 => Token::Unsigned(self.unsigned::<8>()?),
            FixNeg(value) => Token::Signed(value.into()),
            I8 => Token::Signed(i8::from_be_bytes(self.array()?).into()),
            I16 => Token::Signed(i16::from_be_bytes(self.array()?).into()),
            I32 => Token::Signed(i32::from_be_bytes(self.array()?).into()),
            I64 => Token::Signed(i64::from_be_bytes(self.array()?)),
            F32 => Token::F32(f32::from_be_bytes(self.array()?)),
            F64 => Token::F64(f64::from_be_bytes(self.array()?)),
            FixStr(_) | Str8 | Str16 | Str32 => {
                let length = self.length(marker)?;
                Token::Text(str::from_utf8(self.take(length)?).map_err(Error::custom)?)
            }
            Bin8 | Bin16 | Bin32 => {
                let length = self.length(marker)?;
                Token::Bytes(self.take(length)?)
            }
            FixArray(_) | Array16 | Array32 => Token::List(self.length(marker)?),
            FixMap(_) | Map16 | Map32 => Token::Map(self.length(marker)?),
            _ => return Err(Error::custom("a value is of no known type")),
        })
    }

    /// Passes over a value.
    pub fn skip(&mut self) -> Result<()> {
        let values = match self.token()? {
            Token::List(items) => items,
            Token::Map(entries) => entries.saturating_mul(2),
            _ => return Ok(()),
        };
        let mut contents = self.open(values)?;
        while contents.has_next() {
            contents.decoder.skip()?;
        }
        contents.close()
    }

    fn open(&mut self, count: usize) -> Result<Contents<'_, 'de>> {
        self.depth = self.depth.checked_sub(1).ok_or_else(|| Error::custom("it nests too deep"))?;
        Ok(Contents { decoder: self, left: count, unpaid: count })
    }

    fn spend(&mut self, count: usize, size: usize) -> Result<()> {
        let left = self.allowance.checked_sub(count.saturating_mul(size));
        left.map(|left| self.allowance = left)
            .ok_or_else(|| Error::custom("its lists would take too much memory for its size"))
    }

    fn list<V: Visitor<'de>>(&mut self, token: Token<'_>, visitor: V) -> Result<V::Value> {
        let Token::List(items) = token else { return Err(token.instead_of(&visitor)) };
        let mut contents = self.open(items)?;
        let value = visitor.visit_seq(&mut contents)?;
        contents.close().map(|()| value)
    }

    fn map<V: Visitor<'de>>(&mut self, token: Token<'_>, visitor: V) -> Result<V::Value> {
        let Token::Map(entries) = token else { return Err(token.instead_of(&visitor)) };
        let mut contents = self.open(entries)?;
        let value = visitor.visit_map(&mut contents)?;
        contents.close().map(|()| value)
    }

    /// Integers of 128 bits are written as bytes.
    fn wide(&mut self, expected: &dyn Expected) -> Result<[u8; 16]> {
        let token = self.token()?;
        let bytes = if let Token::Bytes(bytes) = token { bytes } else { &[] };
        bytes.try_into().map_err(|_| token.instead_of(expected))
    }
}

macro_rules! written_as {
    ($form:ident: $($method:ident($($type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $type,)* visitor: V) -> Result<V::Value> {
            let token = self.token()?;
            self.$form(token, visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.token()? {
            Token::Nil => visitor.visit_unit(),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::Unsigned(value) => visitor.visit_u64(value),
            Token::Signed(value) => visitor.visit_i64(value),
            Token::F32(value) => visitor.visit_f32(value),
            Token::F64(value) => visitor.visit_f64(value),
            Token::Text(text) => visitor.visit_borrowed_str(text),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            token @ Token::List(_) => self.list(token, visitor),
            token @ Token::Map(_) => self.map(token, visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit
    }

    written_as! {
        list: deserialize_seq() deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize)
    }

    written_as! {
        map: deserialize_map() deserialize_struct(&'static str, &'static [&'static str])
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let bytes = self.wide(&visitor)?;
        visitor.visit_i128(i128::from_be_bytes(bytes))
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let bytes = self.wide(&visitor)?;
        visitor.visit_u128(u128::from_be_bytes(bytes))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.spend(1, SMALLEST_BLOCK)?;
        self.deserialize_identifier(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.token()? {
            Token::Text(text) => visitor.visit_borrowed_str(text),
            token => Err(token.instead_of(&visitor)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Some(rest) = self.rest.strip_prefix(&[Marker::Null.to_u8()]) else {
            return visitor.visit_some(self);
        };
        self.rest = rest;
        visitor.visit_none()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        match self.token()? {
            Token::List(0) => visitor.visit_unit(),
            token => Err(token.instead_of(&visitor)),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.token()? {
            Token::Text(name) => visitor.visit_enum(BorrowedStrDeserializer::new(name)),
            Token::Map(1) => {
                let mut contents = self.open(1)?;
                let value = visitor.visit_enum(MapAccessDeserializer::new(&mut contents))?;
                contents.close().map(|()| value)
            }
            token => Err(token.instead_of(&visitor)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.skip()?;
        visitor.visit_unit()
    }
}

/// The items of a list, or the entries of a map.
struct Contents<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    left: usize,
    /// The size of an item is not known until the first is asked for.
    unpaid: usize,
}

impl Contents<'_, '_> {
    fn has_next(&mut self) -> bool {
        self.left.checked_sub(1).map(|left| self.left = left).is_some()
    }

    fn close(self) -> Result<()> {
        self.decoder.depth += 1;
        if self.left > 0 { Err(Error::custom("a list or a map is too long")) } else { Ok(()) }
    }
}

impl<'de> SeqAccess<'de> for Contents<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.decoder.spend(std::mem::take(&mut self.unpaid), size_of::<S::Value>())?;
        self.next_key_seed(seed)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'de> MapAccess<'de> for Contents<'_, 'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, key: K) -> Result<Option<K::Value>> {
        if self.has_next() { key.deserialize(&mut *self.decoder).map(Some) } else { Ok(None) }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, value: V) -> Result<V::Value> {
        value.deserialize(&mut *self.decoder)
    }

    /// Collections read whole entries, and records do not.
    fn next_entry_seed<K: DeserializeSeed<'de>, V: DeserializeSeed<'de>>(
        &mut self,
        key: K,
        value: V,
    ) -> Result<Option<(K::Value, V::Value)>> {
        // A tree's nodes can be half empty.
        self.decoder.spend(2, size_of::<(K::Value, V::Value)>())?;
        let Some(key) = self.next_key_seed(key)? else { return Ok(None) };
        Ok(Some((key, self.next_value_seed(value)?)))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}
