//! The fields of a mover that hold more than one number.

use serde::{Deserialize, Serialize};

use crate::lanes::DefaultFloatMode;

/// A number with variance: each missile draws it once, evenly from `base` to `base + range`.
///
/// A plain `f32` converts to one with no range, and a pair to `(base, range)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Varied {
    /// One end.
    pub base: f32,
    /// How far the other end is from it.
    pub range: f32,
}

impl Varied {
    /// From `base` to `base + range`.
    pub const fn new(base: f32, range: f32) -> Self {
        Self { base, range }
    }
}

impl From<f32> for Varied {
    fn from(base: f32) -> Self {
        Self::new(base, 0.0)
    }
}

impl From<(f32, f32)> for Varied {
    fn from((base, range): (f32, f32)) -> Self {
        Self::new(base, range)
    }
}

/// A value for each axis of turning. One value converts to the same for all three.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Axes {
    pub(crate) yaw: Varied,
    pub(crate) pitch: Varied,
    pub(crate) roll: Varied,
}

impl Axes {
    /// A value for each axis.
    pub fn new(yaw: impl Into<Varied>, pitch: impl Into<Varied>, roll: impl Into<Varied>) -> Self {
        Self { yaw: yaw.into(), pitch: pitch.into(), roll: roll.into() }
    }

    pub(crate) fn to_array(self) -> [Varied; 3] {
        [self.yaw, self.pitch, self.roll]
    }
}

impl<T: Into<Varied>> From<T> for Axes {
    fn from(all: T) -> Self {
        let all = all.into();
        Self::new(all, all, all)
    }
}

/// Where a phase hands over to the next.
///
/// A positive mark is the distance flown since launch, and a negative one the distance left to the
/// target. 0 means at once, or at the target when it ends a blend that began at a negative mark.
/// One number converts to a switch with no blend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outro {
    pub(crate) blend_at: Varied,
    /// Without it the switch is at `blend_at`, wherever variance puts that.
    pub(crate) stop_at: Option<Varied>,
}

impl Outro {
    /// Switches at one mark.
    pub fn at(mark: impl Into<Varied>) -> Self {
        Self { blend_at: mark.into(), stop_at: None }
    }

    /// Blends from one mark to another.
    pub fn blend(blend_at: impl Into<Varied>, stop_at: impl Into<Varied>) -> Self {
        Self { blend_at: blend_at.into(), stop_at: Some(stop_at.into()) }
    }
}

impl From<f32> for Outro {
    fn from(mark: f32) -> Self {
        Self::at(mark)
    }
}

/// The angles, in degrees, by which a throw may be deflected about one axis.
///
/// One number converts to that much either way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Band {
    /// The least and the greatest angle.
    pub(crate) span: [f32; 2],
    /// The angles inside the span that are left out, least first.
    pub(crate) gap: Option<[f32; 2]>,
}

impl Band {
    /// Any angle between two, given in either order.
    pub fn between(one: f32, other: f32) -> Self {
        Self { span: ordered(one, other), gap: None }
    }

    /// Leaves out the angles between two, which must lie within the band.
    pub fn except(self, one: f32, other: f32) -> Self {
        Self { gap: Some(ordered(one, other)), ..self }
    }
}

impl From<f32> for Band {
    fn from(either_way: f32) -> Self {
        Self::between(-either_way, either_way)
    }
}

fn ordered(one: f32, other: f32) -> [f32; 2] {
    DefaultFloatMode::run(|| if other < one { [other, one] } else { [one, other] })
}

/// The lengths, in cells along the arc, that cut a parabola into five stretches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ArcStretches {
    /// The launch stretch, from the start.
    pub launch: f32,
    /// The part of the apex stretch before the top.
    pub before_apex: f32,
    /// The part of the apex stretch after the top.
    pub after_apex: f32,
    /// The landing stretch, before the end.
    pub land: f32,
}

/// The acceleration on each stretch of a parabola, in cells a second squared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ArcAccelerations {
    /// From the start.
    pub launch: f32,
    /// Between the launch and apex stretches.
    pub ascent: f32,
    /// Round the top.
    pub apex: f32,
    /// Between the apex and landing stretches.
    pub descent: f32,
    /// Before the end.
    pub land: f32,
}
