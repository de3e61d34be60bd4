//! The list of drivers, as kinds of pool, as plans and as records.

use serde::{Deserialize, Serialize};

use super::ballistic::{Ballistic, BallisticColumns, BallisticPlan};
use super::common::{ArcAhead, DriverContext, Thrust};
use super::guidance::{VariableGuidance, VariableGuidancePlan};
use super::parabola::{Parabola, ParabolaColumns, ParabolaPlan};
use super::throw::{Throw, ThrowPlan};
use super::{ballistic, guidance, parabola, throw};
use crate::lanes::{At, Backend, Column, Lanes, V3};
use crate::missile::records::{DriverRow, Rate, Step};
use crate::model::{Driver, Phase};
use crate::store::{Page, Record, view};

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

    /// Proposes a step for the leg that starts at column `leg` of each block.
    #[inline(always)]
    pub fn drive(
        self,
        backend: Backend,
        page: &mut Page,
        leg: usize,
        context: &DriverContext,
        steps: &mut [Step],
    ) {
        let kernel = match self {
            Self::Guidance => guidance::guidance,
            Self::VariableGuidance => guidance::variable_guidance,
            Self::Ballistic => ballistic::ballistic,
            Self::Parabola => parabola::parabola,
            Self::Throw => throw::throw,
        };
        kernel(backend, page, leg, context, steps);
    }
}

#[derive(Clone, Debug)]
pub(crate) enum DriverPlan {
    Guidance,
    VariableGuidance(VariableGuidancePlan),
    Ballistic(BallisticPlan),
    Parabola(ParabolaPlan),
    Throw(ThrowPlan),
}

impl DriverPlan {
    /// Compiles the last of `phases`, which are a mover's up to that one.
    pub fn new(phases: &[Phase], rate: Rate) -> (Self, DriverRow) {
        let (phase, earlier) = (&phases[phases.len() - 1], &phases[..phases.len() - 1]);
        match phase.driver.unwrap_or_default() {
            Driver::Guidance => {
                let (plan, row) = guidance::plan(phase, earlier, rate);
                (plan.map_or(Self::Guidance, Self::VariableGuidance), row)
            }
            Driver::Ballistic => {
                let (plan, row) = ballistic::plan(phase, earlier, rate);
                (Self::Ballistic(plan), row)
            }
            Driver::Parabola => {
                let (plan, row) = parabola::plan(phase, rate);
                (Self::Parabola(plan), row)
            }
            Driver::Throw => {
                let (plan, row) = throw::plan(phase, earlier.is_empty(), rate);
                (Self::Throw(plan), row)
            }
        }
    }

    pub fn kind(&self) -> DriverKind {
        match self {
            Self::Guidance => DriverKind::Guidance,
            Self::VariableGuidance(_) => DriverKind::VariableGuidance,
            Self::Ballistic(_) => DriverKind::Ballistic,
            Self::Parabola(_) => DriverKind::Parabola,
            Self::Throw(_) => DriverKind::Throw,
        }
    }

    /// Whether the phase takes a set time, which overlays must not stretch.
    pub fn keeps_time(&self) -> bool {
        matches!(self, Self::Ballistic(plan) if plan.keeps_time())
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
