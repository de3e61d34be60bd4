//! How records become bytes: MessagePack, with the names of fields and variants written out.
//!
//! Types take their human-readable forms, so an id is text such as `12v3`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::{Error, Result, malformed};

/// How deep lists and maps can nest in a file, and in a controller's state.
const DEEPEST: usize = 128;
const DEEPEST_STATE: usize = 64;

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut serializer =
        rmp_serde::Serializer::new(&mut bytes).with_struct_map().with_human_readable();
    value.serialize(&mut serializer).map_err(|error| Error::Unsavable(error.to_string()))?;
    Ok(bytes)
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    decode_within(DEEPEST, bytes)
}

fn decode_within<'a, T: Deserialize<'a>>(depth: usize, bytes: &'a [u8]) -> Result<T> {
    let mut deserializer = rmp_serde::Deserializer::from_read_ref(bytes).with_human_readable();
    deserializer.set_max_depth(depth);
    T::deserialize(&mut deserializer).map_err(malformed)
}

/// Takes the first value off some bytes, still encoded.
pub(crate) fn split_value<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8]> {
    let all = *bytes;
    let mut deserializer = rmp_serde::Deserializer::new(&mut *bytes);
    deserializer.set_max_depth(DEEPEST);
    serde::de::IgnoredAny::deserialize(&mut deserializer).map_err(malformed)?;
    Ok(&all[..all.len() - bytes.len()])
}

/// A value whose type only its owner knows. It is stored as that type would be.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Untyped(rmpv::Value);

impl Untyped {
    pub fn new(value: &impl Serialize) -> Result<Self> {
        decode_within(DEEPEST_STATE, &encode(value)?)
    }

    pub fn typed<T: DeserializeOwned>(&self) -> Result<T> {
        decode(&encode(self)?)
    }
}
