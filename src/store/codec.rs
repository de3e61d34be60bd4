//! How records become bytes: MessagePack, with the names of fields and variants written out.
//!
//! Types take their human-readable forms, so an id is text such as `12v3`.

use rmp_serde::config::{DefaultConfig, HumanReadableConfig};
use rmp_serde::decode::ReadRefReader;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_transcode::{Transcoder, transcode};

use super::metered::Allowance;
use crate::model::{Error, Result, malformed};

/// How deep lists and maps can nest in a file, and in a controller's state.
const DEEPEST: usize = 128;
const DEEPEST_STATE: usize = 64;
/// Decoded lists can take this many bytes, and this many more for each byte that is encoded. Records
/// that name their fields take far less.
const ALWAYS_ALLOWED: usize = 16 << 20;
const GREATEST_GROWTH: usize = 8;

type Reader<'a> =
    rmp_serde::Deserializer<ReadRefReader<'a, [u8]>, HumanReadableConfig<DefaultConfig>>;

fn reader(bytes: &[u8], depth: usize) -> Reader<'_> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes).with_human_readable();
    reader.set_max_depth(depth);
    reader
}

fn allowance_for(bytes: &[u8]) -> Allowance {
    Allowance::new(bytes.len().saturating_mul(GREATEST_GROWTH).saturating_add(ALWAYS_ALLOWED))
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut serializer =
        rmp_serde::Serializer::new(&mut bytes).with_struct_map().with_human_readable();
    value.serialize(&mut serializer).map_err(|error| Error::Unsavable(error.to_string()))?;
    Ok(bytes)
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    T::deserialize(allowance_for(bytes).meter(&mut reader(bytes, DEEPEST))).map_err(malformed)
}

/// Decodes a list an item at a time, so that it can be of any length.
pub(crate) fn decode_items<T: DeserializeOwned>(
    mut list: &[u8],
) -> Result<impl Iterator<Item = Result<T>>> {
    let count = rmp::decode::read_array_len(&mut list).map_err(malformed)?;
    let (allowance, mut reader) = (allowance_for(list), reader(list, DEEPEST));
    Ok((0..count).map(move |_| T::deserialize(allowance.meter(&mut reader)).map_err(malformed)))
}

/// Takes the first value off some bytes, still encoded.
pub(crate) fn split_value<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8]> {
    let all = *bytes;
    let mut deserializer = rmp_serde::Deserializer::new(&mut *bytes);
    deserializer.set_max_depth(DEEPEST);
    IgnoredAny::deserialize(&mut deserializer).map_err(malformed)?;
    Ok(&all[..all.len() - bytes.len()])
}

/// A value whose type only its owner knows. It is stored as that type would be, and stays encoded
/// in memory, where a tree of values could take 40 times as much.
pub(crate) struct Untyped(Vec<u8>);

impl Untyped {
    pub fn new(value: &impl Serialize) -> Result<Self> {
        let bytes = encode(value)?;
        IgnoredAny::deserialize(&mut reader(&bytes, DEEPEST_STATE)).map_err(malformed)?;
        Ok(Self(bytes))
    }

    /// It has no allowance, since a host's type may well be far larger than its encoding.
    pub fn typed<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&mut reader(&self.0, DEEPEST)).map_err(malformed)
    }
}

impl Serialize for Untyped {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Transcoder::new(&mut reader(&self.0, DEEPEST)).serialize(serializer)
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
