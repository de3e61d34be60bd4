//! The library's enums and options as numbers.

use crate::error::{Result, invalid};

/// The constants with one prefix, each beside its variant.
pub struct Codes<T: 'static>(pub &'static str, pub &'static [(u32, T)]);

impl<T: Copy + PartialEq> Codes<T> {
    pub fn decode(&self, what: &str, code: u32) -> Result<T> {
        let found = self.1.iter().find(|pair| pair.0 == code).map(|pair| pair.1);
        found.ok_or_else(|| invalid(what, code, format_args!("an `ENFILADE_{}_`", self.0)))
    }

    /// `tools/bindings/check` fails if a variant has no constant.
    pub fn encode(&self, variant: T) -> u32 {
        self.1.iter().find(|pair| pair.1 == variant).map_or(u32::MAX, |pair| pair.0)
    }
}

/// The world refuses what is too large, and says what the limit is.
pub fn small(count: u32) -> u16 {
    count.try_into().unwrap_or(u16::MAX)
}

/// NaN is kept, for the world to refuse.
pub fn unless_negative(number: f32) -> Option<f32> {
    if number < 0.0 { None } else { Some(number) }
}

pub fn unless_zero(vector: [f32; 3]) -> Option<engine::Vec3> {
    (vector != [0.0; 3]).then(|| vector.into())
}
