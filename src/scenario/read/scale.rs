//! Scaling a scenario while keeping its density.

use glam::Vec2;
use serde::Deserialize;

use crate::{DefaultFloatMode, Error, Result};

/// How many times as large as written a scenario is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Scale {
    factor: f64,
    /// The one axis that takes all of the stretch.
    axis: Option<Axis>,
}

/// An axis of the ground plane.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Axis {
    X,
    Y,
}

impl Scale {
    pub const ONE: Self = Self { factor: 1.0, axis: None };

    pub fn times(self, factor: f64) -> Result<Self> {
        DefaultFloatMode::run(|| {
            let product = self.factor * factor;
            if (1.0e-6..=1.0e6).contains(&product) {
                return Ok(Self { factor: product, ..self });
            }
            Err(Error::invalid("the scale", product, "a number from 0.000001 to 1000000"))
        })
    }

    pub fn along(self, axis: Option<Axis>) -> Self {
        Self { axis, ..self }
    }

    pub fn factor(self) -> f64 {
        self.factor
    }

    /// Whether it stretches X and Y alike, whatever its factor.
    pub fn is_even(self) -> bool {
        self.axis.is_none()
    }

    /// Nothing that was there scales away to nothing.
    pub fn count(self, count: u32) -> u64 {
        ((f64::from(count) * self.factor).round() as u64).max(count.min(1).into())
    }

    /// What X and Y are multiplied by.
    pub fn stretch(self) -> Vec2 {
        match self.axis {
            None => Vec2::splat(self.reach()),
            Some(Axis::X) => Vec2::new(self.reach(), 1.0),
            Some(Axis::Y) => Vec2::new(1.0, self.reach()),
        }
    }

    /// What a distance across the scene is multiplied by.
    pub fn reach(self) -> f32 {
        (if self.is_even() { self.factor.sqrt() } else { self.factor }) as f32
    }
}
