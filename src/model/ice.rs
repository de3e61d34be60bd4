//! The two models of ice.

use serde::{Deserialize, Serialize};

use super::Result;
use super::body::settings;
use super::limits::{BODY_SPEED, check_number};

/// How bodies behave on ice. Either way a body there has a slide velocity on top of its walking,
/// which starts at zero when it enters and is dropped when it leaves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ice {
    /// The default.
    Physical(PhysicalIce),
    /// As in Warcraft III's ice maps.
    Classic(ClassicIce),
}

settings! {
    /// Ice with friction, slopes and true collisions. It runs in lanes, on all threads.
    pub struct PhysicalIce for "the ice's" {
        /// The speed lost each second, in cells a second. It brings a slide to a full stop, and
        /// holds a body on a gentle slope. The default is 0.6.
        friction = 0.6, 0.0, 1.0e6;
        /// The share of its speed that a slide loses each second. The default is 0.4.
        drag = 0.4, 0.0, 1000.0;
        /// The share of its walking velocity that a body adds to its slide each second. The
        /// default is 1.
        traction = 1.0, 0.0, 1000.0;
        /// The speed that no slide exceeds, in cells a second. The default is 16.
        top_speed = 16.0, 0.0, BODY_SPEED;
    }
}

settings! {
    /// The rules of Warcraft III's ice maps, quirks included. Lengths are in that game's units and
    /// times are in ticks, which last 0.03 s there. It runs on one thread.
    pub struct ClassicIce for "classic ice's" {
        /// The game's units in a cell. The default is 128.
        units_per_cell = 128.0, 1.0, 65_536.0;
        /// How near to where it is sliding a body strikes another. The default is 50.
        collision_range = 50.0, 0.0, 65_536.0;
        /// The share of the sum of their velocities that each takes from a collision. The default
        /// is 0.75.
        collision_factor = 0.75, 0.0, 16.0;
        /// What the displacement walked is divided by, to be added to the slide. The default is 6.
        walk_divisor = 6.0, 0.01, 1.0e6;
        /// The greatest speed along each axis. The default is 50.
        speed_cap = 50.0, 0.0, 65_536.0;
        @other
        /// An axis's speed shrinks by the largest of these that is less than it. The default is
        /// 0.2, 0.05 and 0.01.
        decelerations: [f32; 3] = [0.2, 0.05, 0.01];
    }
}

impl Ice {
    /// The first number that is out of range, by its key.
    pub(crate) fn fault(&self) -> Option<(&'static str, super::Error)> {
        let failed = |(key, result): (_, Result<()>)| Some((key, result.err()?));
        match self {
            Self::Physical(ice) => ice.check_each().find_map(failed),
            Self::Classic(ice) => {
                let check = |value| check_number("a deceleration", value, 0.0, 65_536.0);
                let decelerations = ice.decelerations.map(|value| ("decelerations", check(value)));
                ice.check_each().chain(decelerations).find_map(failed)
            }
        }
    }
}

impl Default for Ice {
    fn default() -> Self {
        PhysicalIce::new().into()
    }
}

impl From<PhysicalIce> for Ice {
    fn from(ice: PhysicalIce) -> Self {
        Self::Physical(ice)
    }
}

impl From<ClassicIce> for Ice {
    fn from(ice: ClassicIce) -> Self {
        Self::Classic(ice)
    }
}
