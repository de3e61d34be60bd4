//! A vector of one lane serialises as an array, as glam's do.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{V2, V3};

impl Serialize for V3 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.x, self.y, self.z].serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for V3 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <[f32; 3]>::deserialize(deserializer).map(|[x, y, z]| Self::new(x, y, z))
    }
}

impl Serialize for V2 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.x, self.y].serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for V2 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <[f32; 2]>::deserialize(deserializer).map(|[x, y]| Self::new(x, y))
    }
}
