//! What makes a unit physical, and the words for how it moves.

use serde::{Deserialize, Serialize};

use super::Result;
use super::limits::{BODY_SPEED, check_number};

/// Declares a struct of numbers with a default, a range and a builder method for each.
macro_rules! settings {
    (
        $(#[$doc:meta])*
        pub struct $name:ident for $owner:literal {
            $($(#[$field_doc:meta])* $field:ident = $default:expr, $low:expr, $high:expr;)*
            $(@other $(#[$other_doc:meta])* $other:ident: $type:ty = $other_default:expr;)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        #[must_use]
        pub struct $name {
            $($(#[$field_doc])* pub $field: f32,)*
            $($(#[$other_doc])* pub $other: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* $($other: $other_default,)* }
            }
        }

        impl $name {
            /// All the defaults.
            pub fn new() -> Self {
                Self::default()
            }

            $(
                #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
                pub fn $field(self, $field: f32) -> Self {
                    Self { $field, ..self }
                }
            )*
            $(
                #[doc = concat!("Sets [`", stringify!($other), "`](#structfield.", stringify!($other), ").")]
                pub fn $other(self, $other: $type) -> Self {
                    Self { $other, ..self }
                }
            )*

            /// Takes from another the fields whose names are `chosen`.
            #[allow(dead_code, reason = "only the parts of units are merged")]
            pub(crate) fn taking(self, other: Self, chosen: impl Fn(&str) -> bool) -> Self {
                Self {
                    $($field: if chosen(stringify!($field)) { other.$field } else { self.$field },)*
                    $($other: if chosen(stringify!($other)) { other.$other } else { self.$other },)*
                }
            }

            /// Each number's key, and whether it is in range.
            pub(crate) fn check_each(&self) -> impl Iterator<Item = (&'static str, Result<()>)> {
                [$((
                    stringify!($field),
                    check_number(concat!($owner, " ", stringify!($field)), self.$field, $low, $high),
                )),*]
                .into_iter()
            }
        }
    };
}
pub(super) use settings;

settings! {
    /// Makes a unit physical: it stands on the ground, falls, slides on ice, and is stopped by walls
    /// and by other bodies. With a controller it is a pawn. Speeds are in cells a second.
    pub struct Body for "a body's" {
        /// How hard it is to push, against other bodies' masses. The default is 1.
        mass = 1.0, 1.0e-3, 1.0e9;
        /// The share of its speed with which it bounces on ice, from 0 to 1. A pair uses the lesser.
        /// The default is 0.6.
        restitution = 0.6, 0.0, 1.0;
        /// Its speed at a walk. The default is 2.
        walk_speed = 2.0, 0.0, BODY_SPEED;
        /// Its speed at a run. The default is 4.
        run_speed = 4.0, 0.0, BODY_SPEED;
        /// Its speed when it crouches. The default is 1.
        crouch_speed = 1.0, 0.0, BODY_SPEED;
        /// The most that it makes in deep water. At 0 it will not walk in. The default is 1.5.
        swim_speed = 1.5, 0.0, BODY_SPEED;
        /// Its speed in flight, both along and up or down. At 0, the default, it cannot fly.
        fly_speed = 0.0, 0.0, BODY_SPEED;
        /// The upward speed that a jump starts with. The default is 5.
        jump_speed = 5.0, 0.0, BODY_SPEED;
        /// The degrees a second at which it turns to face where it is going. The default is 720.
        turn_rate = 720.0, 0.0, 1.0e6;
        /// The cells a second that it can gain or lose each second. At 0, the default, it starts and stops at once.
        acceleration = 0.0, 0.0, 1.0e6;
        /// The radius of its tightest turn on wheels or wings, in cells. The default is 2.
        turn_radius = 2.0, 0.01, 1000.0;
        /// The steepest slope that it can climb or stand on, from 1 to 89 degrees. The default is 45.
        slope_limit = 45.0, 1.0, 89.0;
        /// The highest ledge that it steps up or down, in cells. The default is 0.4.
        step_height = 0.4, 0.0, 1000.0;
        /// The depth of water beyond which it swims, in cells. It floats that deep. The default is 1.
        swim_depth = 1.0, 0.0, 1000.0;
        /// Degrees added to its drawn yaw, for a model that does not face +X. The default is 0.
        yaw_offset = 0.0, -360.0, 360.0;
        /// The seconds between a moving pawn's movement packets. At 0, the default, it sends none.
        packet_interval = 0.0, 0.0, 3600.0;
        @other
        /// Whether it collides with other bodies, if it has a radius. By default it does.
        collides: bool = true;
        @other
        /// How it turns. By default it is on foot.
        drive: Drive = Drive::Foot;
    }
}

/// How a pawn's body changes its direction. All but `Foot` move only the way that they face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Drive {
    /// It sets off in any direction, and its facing catches up.
    #[default]
    Foot,
    /// It turns on the spot, and then goes.
    Tracked,
    /// It turns only as it rolls, and backs up for a goal that is inside its turning circle.
    Wheeled,
    /// In flight it never stops, and circles when it has nowhere to go. On the ground it is wheeled.
    Winged,
}

/// New values for some of a [`Body`]'s speeds. Those that are `None` stay as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Speeds {
    /// As in a body.
    pub walk_speed: Option<f32>,
    /// As in a body.
    pub run_speed: Option<f32>,
    /// As in a body.
    pub crouch_speed: Option<f32>,
    /// As in a body.
    pub swim_speed: Option<f32>,
    /// As in a body.
    pub fly_speed: Option<f32>,
    /// As in a body.
    pub turn_rate: Option<f32>,
    /// As in a body.
    pub acceleration: Option<f32>,
}

macro_rules! speeds {
    ($($field:ident),*) => {
        impl Speeds {
            /// With no change.
            pub fn new() -> Self {
                Self::default()
            }

            $(
                #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
                pub fn $field(self, $field: f32) -> Self {
                    Self { $field: Some($field), ..self }
                }
            )*

            /// A body with these speeds.
            pub fn applied_to(self, body: Body) -> Body {
                Body { $($field: self.$field.unwrap_or(body.$field),)* ..body }
            }
        }
    };
}

impl Speeds {
    /// Checks them, as [`World::set_speeds`](crate::World::set_speeds) does.
    ///
    /// # Errors
    ///
    /// If one is out of the range that a [`Body`] allows.
    pub fn validate(&self) -> Result<()> {
        self.applied_to(Body::new()).check_each().try_for_each(|(_, result)| result)
    }
}

impl Body {
    #[inline]
    pub(crate) fn speed_for(&self, gait: Gait, flies: bool) -> f32 {
        match gait {
            _ if flies => self.fly_speed,
            Gait::Walk => self.walk_speed,
            Gait::Run => self.run_speed,
            Gait::Crouch => self.crouch_speed,
        }
    }
}

speeds!(walk_speed, run_speed, crouch_speed, swim_speed, fly_speed, turn_rate, acceleration);

/// What holds a unit up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Footing {
    /// Firm ground, or water that is shallow enough to wade.
    #[default]
    Ground,
    /// Ice, on which it has a slide velocity.
    Ice,
    /// Ground that is too steep for it, down which it slips.
    Slipping,
    /// Deep water.
    Swimming,
    /// Nothing: it is jumping or falling.
    Airborne,
    /// Its own power. This is also the footing of a unit with no body.
    Flying,
}

impl Footing {
    /// `ground`, `ice`, `slipping`, `swimming`, `airborne` or `flying`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ground => "ground",
            Self::Ice => "ice",
            Self::Slipping => "slipping",
            Self::Swimming => "swimming",
            Self::Airborne => "airborne",
            Self::Flying => "flying",
        }
    }
}

/// Which of its body's speeds a pawn goes at on land.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Gait {
    /// At `walk_speed`.
    #[default]
    Walk,
    /// At `run_speed`.
    Run,
    /// At `crouch_speed`.
    Crouch,
}

impl Gait {
    /// `walk`, `run` or `crouch`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Walk => "walk",
            Self::Run => "run",
            Self::Crouch => "crouch",
        }
    }
}
