//! The list of the ways in which a flight can end.

use serde::{Deserialize, Serialize};

/// Hands a macro every outcome: its variant, and its name, which is also its field of `Stats`.
macro_rules! with_outcomes {
    ($then:ident) => {
        $then! {
            /// It came within reach of its target.
            Arrived = arrived;
            /// Its last arc ended, and the target was no longer there.
            Landed = landed;
            /// It timed out, left the world's bounds, flew for the longest time allowed, or lost a
            /// target that it does not outlive.
            Expired = expired;
            /// Something on its way stopped it.
            Hit = hit;
            /// Another missile arrived at it.
            Intercepted = intercepted;
            /// It came back to its launcher.
            Docked = docked;
            /// The host removed it.
            Removed = removed;
        }
    };
}
pub(crate) use with_outcomes;

macro_rules! outcome_enum {
    ($($(#[$doc:meta])* $variant:ident = $name:ident;)*) => {
        /// How a flight ended.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Outcome { $($(#[$doc])* $variant,)* }

        impl Outcome {
            /// Every outcome. Later releases add theirs at the end.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in lower case, such as `arrived`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => stringify!($name),)* }
            }
        }
    };
}

with_outcomes!(outcome_enum);

impl Outcome {
    pub(crate) const COUNT: usize = Self::ALL.len();

    /// Whether a missile that ends so goes off.
    #[inline]
    pub(crate) fn is_impact(self) -> bool {
        matches!(self, Self::Arrived | Self::Landed | Self::Hit)
    }
}
