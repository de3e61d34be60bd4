//! The list of drivers, as kinds of pool and as records.

use serde::{Deserialize, Serialize};

use super::ballistic::{Ballistic, BallisticColumns};
use super::common::{ArcAhead, DriverRows, Proposal, Thrust, ThrustColumns, View};
use super::guidance::VariableGuidance;
use super::parabola::{Parabola, ParabolaColumns};
use super::throw::Throw;
use super::{ballistic, guidance, parabola, throw};
use crate::lanes::{At, Column, Lanes, V3};
use crate::missile::records::Rate;
use crate::model::{Driver, Phase};
use crate::store::{Record, split, view};

/// The kernel that steps a phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DriverKind {
    /// Guidance with the same turn rates for every missile and tick, as nearly all is.
    Guidance,
    /// Guidance whose turn rates vary, or that can skid.
    VariableGuidance,
    Ballistic,
    Parabola,
    Throw,
}

impl DriverKind {
    /// Compiles the last of `phases`, which are a mover's up to that one.
    pub fn plan(phases: &[Phase], rate: Rate) -> (Self, DriverRows) {
        let (phase, earlier) = (&phases[phases.len() - 1], &phases[..phases.len() - 1]);
        match phase.driver.unwrap_or_default() {
            Driver::Guidance => match guidance::plan(phase, earlier, rate) {
                (rows, false) => (Self::Guidance, rows),
                (rows, true) => (Self::VariableGuidance, rows),
            },
            Driver::Ballistic => (Self::Ballistic, ballistic::plan(phase, earlier, rate)),
            Driver::Parabola => (Self::Parabola, parabola::plan(phase, rate)),
            Driver::Throw => (Self::Throw, throw::plan(phase, earlier.is_empty(), rate)),
        }
    }

    pub fn driver(self) -> Driver {
        match self {
            Self::Guidance | Self::VariableGuidance => Driver::Guidance,
            Self::Ballistic => Driver::Ballistic,
            Self::Parabola => Driver::Parabola,
            Self::Throw => Driver::Throw,
        }
    }

    /// How many columns a leg of this kind takes.
    pub fn width(self) -> usize {
        Thrust::WIDTH
            + match self {
                Self::Guidance => 0,
                Self::VariableGuidance => VariableGuidance::WIDTH,
                Self::Ballistic => Ballistic::WIDTH,
                Self::Parabola => Parabola::WIDTH,
                Self::Throw => Throw::WIDTH,
            }
    }

    /// Moves the leg in these columns on by a tick, and gives its step.
    #[inline(always)]
    pub fn propose<L: Lanes>(self, leg: &mut [Column], view: &View<L>) -> Proposal<L> {
        let (thrust, own) = split::<ThrustColumns>(leg, 0);
        match self {
            Self::Guidance => guidance::guide(thrust, view),
            Self::VariableGuidance => guidance::guide_variable(thrust, own, view),
            Self::Ballistic => ballistic::fall(thrust, own, view),
            Self::Parabola => parabola::follow(thrust, own, view),
            Self::Throw => throw::coast(thrust, own, view),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum DriverState {
    Guidance,
    #[serde(rename = "Stunt")]
    VariableGuidance(VariableGuidance),
    Ballistic(Ballistic),
    Parabola(Parabola),
    Throw(Throw),
}

impl<L: Lanes> ArcAhead<L> {
    /// Of the leg in these columns, if its driver flies arcs.
    #[inline(always)]
    pub fn of(kind: DriverKind, leg: &[Column], at: At<L>, position: V3<L>) -> Option<Self> {
        match kind {
            DriverKind::Ballistic => {
                Some(view::<BallisticColumns>(leg, Thrust::WIDTH).ahead(at, position))
            }
            DriverKind::Parabola => {
                Some(view::<ParabolaColumns>(leg, Thrust::WIDTH).ahead(at, position))
            }
            _ => None,
        }
    }
}
