//! One part of a flight.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    ArcAccelerations, ArcStretches, Arrival, Axes, Band, Blend, Driver, FlightRotation,
    LaunchRotation, Outro, ThrowFacing, Tracking, TurnType, Varied,
};

/// What a setter takes: a number will do for the types that have a shorthand.
macro_rules! argument {
    (Varied) => { impl Into<Varied> };
    (Outro) => { impl Into<Outro> };
    (Axes) => { impl Into<Axes> };
    (Band) => { impl Into<Band> };
    ($type:ident) => { $type };
}

/// Declares each field once, so that its setter, its inheritance and its key in a file cannot fall
/// out of step. `as` gives the schema of a type that has none.
macro_rules! phase_fields {
    (
        own { $($(#[$own_doc:meta])* $own:ident: $own_type:ident,)* }
        inherited { $($(#[$doc:meta])* $field:ident: $type:ident $(as $schema:tt)?,)* }
    ) => {
        /// One part of a flight, in cells, seconds and degrees.
        ///
        /// A phase takes each field that it does not set from the phase before, unless the field
        /// says otherwise. Its local frame has -Y forward, +Z up and +X left.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        #[must_use]
        pub struct Phase {
            $($(#[$own_doc])* pub(crate) $own: Option<$own_type>,)*
            $($(#[$doc])* $(#[cfg_attr(test, schemars(with = $schema))])? pub(crate) $field: Option<$type>,)*
            /// The size of each of the mover's overlays, in cells.
            #[serde(default)]
            pub(crate) overlay_scales: Vec<Varied>,
        }

        impl Phase {
            $(phase_fields!(@setter $(#[$own_doc])* $own: $own_type);)*
            $(phase_fields!(@setter $(#[$doc])* $field: $type);)*

            fn with_inherited_fields(&self, before: &Self) -> Self {
                Self { $($field: self.$field.or(before.$field),)* ..self.clone() }
            }
        }
    };
    (@setter $(#[$doc:meta])* $field:ident: $type:ident) => {
        $(#[$doc])*
        pub fn $field(mut self, value: argument!($type)) -> Self {
            self.$field = Some(value.into());
            self
        }
    };
}

phase_fields! {
    own {
        /// The speed to start with; without it, speed carries over. For a ballistic phase, the
        /// constant horizontal speed. Not inherited.
        speed: Varied,
        /// How long a ballistic arc takes at any distance. It wins over `speed`. Not inherited.
        flight_time: Varied,
        /// The pull on a ballistic arc (9.8 by default) or a throw (0). Inherited only while the
        /// driver stays the same.
        gravity: f32,
        /// Where the next phase takes over. With no outro and no timeout, only the end of an arc
        /// ends a phase. Not inherited.
        outro: Outro,
        /// An outro for a ballistic phase, in fractions of the apex height: positive on the way
        /// up, negative on the way down. Not inherited.
        outro_altitude: Outro,
        /// The time after which the next phase starts early, or the last one expires the missile.
        /// Not inherited.
        timeout: f32,
        /// How arrival is tested. Not inherited.
        arrival: Arrival,
    }
    inherited {
        /// What moves the missile. A first phase without one is guided.
        driver: Driver,
        /// The gain in speed each second. It may be negative.
        acceleration: Varied,
        /// The least speed. Without it, a slowing missile stops for good.
        min_speed: f32,
        /// The greatest speed, which wins over `min_speed`. At 0 the missile stands still.
        max_speed: f32,
        /// How the outro's blend is weighted.
        blend: Blend,
        /// How fast guidance turns, in degrees a second; by default, [`Phase::INSTANT`]. Too slow
        /// a rate for the speed makes a missile circle its target.
        turn_rate: Axes,
        /// The gain in turn rate each second of the phase.
        turn_acceleration: Axes,
        /// How guidance uses its axes.
        turn_type: TurnType,
        /// How far off the nose the target must be to start a skid. At 0 none starts.
        powerslide_angle: f32,
        /// How fast a skid loses speed. At 0 it never ends.
        powerslide_deceleration: f32,
        /// Whether a ballistic arc keeps following the target.
        reaim: bool,
        /// The height of a parabola's top above its higher end.
        arc_height: Varied,
        /// Where a parabola's stretches begin and end.
        arc_stretches: ArcStretches,
        /// The acceleration on each stretch of a parabola, on top of `acceleration`.
        arc_accelerations: ArcAccelerations,
        /// Whether the nose stays level along a parabola.
        arc_upright: bool,
        /// The direction of a throw, in the local frame as the phase begins. Forward by default.
        throw_direction: Vec3 as "Option<[f32; 3]>",
        /// The throw's random deflection sideways, positive clockwise from above.
        throw_yaw: Band,
        /// The throw's random deflection upward, after the yaw.
        throw_pitch: Band,
        /// Where the nose points during a throw.
        throw_facing: ThrowFacing,
        /// The nose's direction for [`ThrowFacing::Vectored`], in the local frame.
        throw_forward: Vec3 as "Option<[f32; 3]>",
        /// Whether the missile passes through the ground.
        ignores_terrain: bool,
        /// The height to keep above the ground.
        clearance: f32,
        /// How far ahead to look for rising ground. Too short a look makes a cliff a sudden lift.
        clearance_lookahead: f32,
        /// How hard the missile climbs for the ground ahead. At 0 it only rides over the ground.
        clearance_acceleration: f32,
        /// Whether the clearance holds right up to the target, where it would otherwise fade.
        clearance_near_target: bool,
        /// How the drawn missile meets its target.
        tracking: Tracking,
        /// Which way the drawn missile faces at launch. Only the first phase's counts.
        launch_rotation: LaunchRotation,
        /// Which way the drawn missile faces in flight.
        flight_rotation: FlightRotation,
    }
}

impl Phase {
    /// The turn rate that faces the target within one tick.
    pub const INSTANT: f32 = f32::INFINITY;

    /// A phase that sets nothing, and so goes on like the one before.
    pub fn new() -> Self {
        Self::default()
    }

    /// A phase driven by [`Driver::Guidance`].
    pub fn guidance() -> Self {
        Self::new().driver(Driver::Guidance)
    }

    /// A phase driven by [`Driver::Ballistic`].
    pub fn ballistic() -> Self {
        Self::new().driver(Driver::Ballistic)
    }

    /// A phase driven by [`Driver::Parabola`].
    pub fn parabola() -> Self {
        Self::new().driver(Driver::Parabola)
    }

    /// A phase driven by [`Driver::Throw`].
    pub fn throw() -> Self {
        Self::new().driver(Driver::Throw)
    }

    /// The size of each of the mover's overlays in the middle of this phase, in cells. Those past
    /// the end of the list are inherited, and start at 0.
    pub fn overlay_scales(mut self, scales: impl IntoIterator<Item: Into<Varied>>) -> Self {
        self.overlay_scales = scales.into_iter().map(Into::into).collect();
        self
    }

    /// This phase as it flies after `before`, which has itself inherited.
    pub(super) fn inheriting(&self, before: &Self) -> Self {
        let mut phase = self.with_inherited_fields(before);
        if phase.driver == before.driver {
            phase.gravity = phase.gravity.or(before.gravity);
        }
        phase.overlay_scales.extend(before.overlay_scales.iter().skip(self.overlay_scales.len()));
        phase
    }
}
