//! How records become bytes: MessagePack, with the names of fields and variants written out.
//!
//! Types take their human-readable forms, so an id is text such as `12v3`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_transcode::{Transcoder, transcode};

use super::decoder::Decoder;
use crate::model::{Error, Result, malformed};

/// How deep lists and maps can nest in a file, and in a controller's state.
const DEEPEST: usize = 128;
const DEEPEST_STATE: usize = 64;
/// Decoded lists can take this many bytes, and this many more for each byte that is encoded. Records
/// that name their fields take far less.
const ALWAYS_ALLOWED: usize = 16 << 20;
const GREATEST_GROWTH: usize = 8;

fn metered(bytes: &[u8]) -> Decoder<'_> {
    let allowance = bytes.len().saturating_mul(GREATEST_GROWTH).saturating_add(ALWAYS_ALLOWED);
    Decoder { rest: bytes, depth: DEEPEST, allowance }
}

fn unmetered(bytes: &[u8], depth: usize) -> Decoder<'_> {
    Decoder { rest: bytes, depth, allowance: usize::MAX }
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut serializer =
        rmp_serde::Serializer::new(&mut bytes).with_struct_map().with_human_readable();
    value.serialize(&mut serializer).map_err(|error| Error::Unsavable(error.to_string()))?;
    Ok(bytes)
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    T::deserialize(&mut metered(bytes)).map_err(malformed)
}

/// Decodes a list an item at a time, so that it can be of any length.
pub(crate) fn decode_items<T: DeserializeOwned>(
    mut list: &[u8],
) -> Result<impl Iterator<Item = Result<T>>> {
    let count = rmp::decode::read_array_len(&mut list).map_err(malformed)?;
    let mut decoder = metered(list);
    Ok((0..count).map(move |_| T::deserialize(&mut decoder).map_err(malformed)))
}

/// Takes the first value off some bytes, still encoded.
pub(crate) fn split_value<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8]> {
    let mut decoder = unmetered(bytes, DEEPEST);
    decoder.skip().map_err(malformed)?;
    let value = &bytes[..bytes.len() - decoder.rest.len()];
    *bytes = decoder.rest;
    Ok(value)
}

/// A value whose type only its owner knows. It is stored as that type would be, and stays encoded
/// in memory, where a tree of values could take 40 times as much.
pub(crate) struct Untyped(Vec<u8>);

impl Untyped {
    pub fn new(value: &impl Serialize) -> Result<Self> {
        let bytes = encode(value)?;
        unmetered(&bytes, DEEPEST_STATE).skip().map_err(malformed)?;
        Ok(Self(bytes))
    }

    /// For data that a file from anywhere may hold.
    pub fn metered<T: DeserializeOwned>(&self) -> Result<T> {
        decode(&self.0)
    }

    /// It has no allowance, since a host's type may well be far larger than its encoding.
    pub fn typed<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&mut unmetered(&self.0, DEEPEST)).map_err(malformed)
    }
}

impl Serialize for Untyped {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Transcoder::new(&mut unmetered(&self.0, DEEPEST)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Untyped {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut bytes = Vec::new();
        transcode(deserializer, &mut rmp_serde::Serializer::new(&mut bytes))
            .map_err(serde::de::Error::custom)?;
        Ok(Self(bytes))
    }
}
