//! Motion laid over the core path.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Polarity, Varied};

/// The shape of an overlay's motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum OverlayKind {
    Wave,
    Orbit,
    Revolver,
}

/// Motion that displaces a missile from its core path for the whole flight.
///
/// Each phase sets its size through [`Phase::overlay_scales`](super::Phase::overlay_scales).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Overlay {
    pub(crate) kind: OverlayKind,
    /// The axis, in the missile's frame.
    #[cfg_attr(test, schemars(with = "Option<[f32; 3]>"))]
    pub(crate) axis: Option<Vec3>,
    pub(crate) polarity: Option<Polarity>,
    /// The cells of core path to a cycle of a wave or an orbit.
    pub(crate) wavelength: Option<Varied>,
    /// The chance, from 0 to 1, of a new wavelength at each half cycle.
    pub(crate) wavelength_change: Option<f32>,
    /// A revolver's starting speed, in degrees a second.
    pub(crate) speed: Option<Varied>,
    /// A revolver's top speed, in degrees a second.
    pub(crate) max_speed: Option<Varied>,
    /// A revolver's pull toward its angle, in degrees a second squared.
    pub(crate) acceleration: Option<Varied>,
}

impl Overlay {
    pub(crate) fn new(kind: OverlayKind) -> Self {
        Self {
            kind,
            axis: None,
            polarity: None,
            wavelength: None,
            wavelength_change: None,
            speed: None,
            max_speed: None,
            acceleration: None,
        }
    }

    /// A sine along the axis, with this many cells of core path to a cycle.
    pub fn wave(wavelength: impl Into<Varied>) -> Self {
        Self { wavelength: Some(wavelength.into()), ..Self::new(OverlayKind::Wave) }
    }

    /// A circle about the axis, with this many cells of core path to a turn.
    pub fn orbit(wavelength: impl Into<Varied>) -> Self {
        Self { wavelength: Some(wavelength.into()), ..Self::new(OverlayKind::Orbit) }
    }

    /// A swing about the axis toward an angle drawn at launch, starting at this many degrees a
    /// second.
    pub fn revolver(speed: impl Into<Varied>) -> Self {
        Self { speed: Some(speed.into()), ..Self::new(OverlayKind::Revolver) }
    }

    /// Sets the axis, in the missile's frame: by default left for a wave and forward otherwise.
    pub fn axis(self, axis: Vec3) -> Self {
        Self { axis: Some(axis), ..self }
    }

    /// Sets the side of the first hump, or the sense of turning.
    pub fn polarity(self, polarity: Polarity) -> Self {
        Self { polarity: Some(polarity), ..self }
    }

    /// Sets the chance, from 0 to 1, that the wavelength is drawn anew at each half cycle.
    pub fn wavelength_change(self, probability: f32) -> Self {
        Self { wavelength_change: Some(probability), ..self }
    }

    /// Sets a revolver's top speed, in degrees a second. By default it has none.
    pub fn max_speed(self, speed: impl Into<Varied>) -> Self {
        Self { max_speed: Some(speed.into()), ..self }
    }

    /// Sets how hard a revolver is pulled toward its angle, in degrees a second squared. The
    /// weaker the pull, the further it overshoots.
    pub fn acceleration(self, acceleration: impl Into<Varied>) -> Self {
        Self { acceleration: Some(acceleration.into()), ..self }
    }
}
