//! Checking definitions without a world, as an editor or a file's reader must.

use glam::Vec2;

use super::{
    Barrier, Body, Error, Ice, Jammer, Lod, Munition, Order, Packet, Platform, Region, Result,
    Shield, Solid, Splash, Trigger, Unit, Vine, Weapon,
};
use crate::lanes::DefaultFloatMode;

macro_rules! validate {
    ($($type:ty),*) => {$(
        impl $type {
            /// Checks all that does not depend on a world.
            ///
            /// # Errors
            ///
            /// The error with which a world would refuse it.
            pub fn validate(&self) -> Result<()> {
                DefaultFloatMode::run(|| {
                    self.check()
                })
            }
        }
    )*};
}

validate!(
    Lod, Munition, Order, Packet, Platform, Region, Solid, Splash, Trigger, Unit, Vine, Weapon
);

macro_rules! invalid_field {
    ($($type:ty),*) => {$(
        impl $type {
            /// The name of the first field that is out of range, with the error.
            pub fn invalid_field(&self) -> Option<(&'static str, Error)> {
                DefaultFloatMode::run(|| {
                    self.check_each().find_map(|(field, result)| Some((field, result.err()?)))
                })
            }
        }
    )*};
}

invalid_field!(Barrier, Body, Jammer, Shield);

impl Ice {
    /// The name of the model's first field that is out of range, with the error.
    pub fn invalid_field(&self) -> Option<(&'static str, Error)> {
        DefaultFloatMode::run(|| self.fault())
    }
}

impl Lod {
    /// The name of the first field of one tier that is out of range, with the error.
    pub fn invalid_field(&self, tier: usize) -> Option<(&'static str, Error)> {
        DefaultFloatMode::run(|| self.tiers.get(tier).and_then(|_| self.check_tier(tier).err()))
    }
}

impl Region {
    /// The least and the greatest coordinates in it.
    pub fn bounding_box(&self) -> (Vec2, Vec2) {
        DefaultFloatMode::run(|| self.extent())
    }
}
