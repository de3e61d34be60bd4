//! A mover, and how one is built.

use serde::{Deserialize, Serialize};

use super::validate::{self, Fault};
use super::{Overlay, Phase};
use crate::lanes::DefaultFloatMode;
#[cfg(test)]
use crate::model::limits::{OVERLAYS, PHASES};
use crate::model::{Error, Result};

/// How a kind of missile flies: one to five phases and up to two overlays, known to be valid.
///
/// ```
/// use enfilade::{Mover, Overlay, Phase};
///
/// let rocket = Mover::builder("Rocket")
///     .phase(Phase::guidance().speed(12.0).turn_rate(180.0).overlay_scales([0.5]).outro(-1.0))
///     .phase(Phase::new().turn_rate(Phase::INSTANT))
///     .overlay(Overlay::wave(6.0))
///     .build()?;
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    test,
    derive(schemars::JsonSchema),
    schemars(description = "How a kind of missile flies.")
)]
#[serde(try_from = "Unchecked")]
pub struct Mover {
    name: String,
    phases: Vec<Phase>,
    overlays: Vec<Overlay>,
}

impl Mover {
    /// Starts a mover with no phases.
    pub fn builder(name: impl Into<String>) -> MoverBuilder {
        MoverBuilder(Self { name: name.into(), phases: Vec::new(), overlays: Vec::new() })
    }

    /// The name that a world knows it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A builder that has its phases and overlays, under another name.
    pub fn copy_as(&self, name: impl Into<String>) -> MoverBuilder {
        let builder = self.phases().iter().cloned().fold(Self::builder(name), MoverBuilder::phase);
        self.overlays().iter().cloned().fold(builder, MoverBuilder::overlay)
    }

    /// The phases as they were written.
    pub(crate) fn phases(&self) -> &[Phase] {
        &self.phases
    }

    /// The phases with what each inherits filled in. Every one has a driver.
    pub(crate) fn inherited_phases(&self) -> Vec<Phase> {
        let mut before = Phase::guidance();
        let inherit = |phase: &Phase| {
            before = phase.inheriting(&before);
            before.clone()
        };
        self.phases.iter().map(inherit).collect()
    }

    pub(crate) fn overlays(&self) -> &[Overlay] {
        &self.overlays
    }
}

/// A mover as a file or a save holds it, which nothing has vouched for.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Unchecked {
    /// The name that launches know it by.
    pub name: String,
    /// The phases of the flight, in order.
    #[cfg_attr(test, schemars(length(min = 1, max = PHASES)))]
    pub phases: Vec<Phase>,
    /// Motion laid over the core path.
    #[serde(default)]
    #[cfg_attr(test, schemars(length(max = OVERLAYS)))]
    pub overlays: Vec<Overlay>,
}

impl Unchecked {
    pub(crate) fn into_builder(self) -> MoverBuilder {
        MoverBuilder(Mover { name: self.name, phases: self.phases, overlays: self.overlays })
    }
}

impl TryFrom<Unchecked> for Mover {
    type Error = Error;

    fn try_from(unchecked: Unchecked) -> Result<Self> {
        unchecked.into_builder().build()
    }
}

/// A [`Mover`] that is still being put together.
#[derive(Clone, Debug)]
#[must_use]
pub struct MoverBuilder(Mover);

impl MoverBuilder {
    /// Adds the next phase.
    pub fn phase(mut self, phase: Phase) -> Self {
        self.0.phases.push(phase);
        self
    }

    /// Adds an overlay. Phases size it through [`Phase::overlay_scales`].
    pub fn overlay(mut self, overlay: Overlay) -> Self {
        self.0.overlays.push(overlay);
        self
    }

    /// Checks the definition.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidMover`] names the first phase or overlay, and field, that is out of range.
    pub fn build(self) -> Result<Mover> {
        let mover = self.0.name.clone();
        self.validate().map_err(|fault| Error::InvalidMover { mover, problem: fault.to_string() })
    }

    /// As [`Self::build`], with the fault in parts, so that a file's reader can point at the line.
    pub(crate) fn validate(self) -> Result<Mover, Fault> {
        let _mode = DefaultFloatMode::enter();
        validate::check(&self.0.name, &self.0.phases, &self.0.overlays).map(|()| self.0)
    }
}
