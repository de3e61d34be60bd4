//! A vector of one lane serialises as an array, as glam's do.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::V3;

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
