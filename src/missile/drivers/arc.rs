//! What the passes after the drivers need of an arc.

use super::ballistic::BallisticColumns;
use super::common::Thrust;
use super::kind::DriverKind;
use super::parabola::ParabolaColumns;
use crate::lanes::{At, Column, Column3, Lanes, V3};
use crate::model::limits::MAGNITUDE;
use crate::store::{Record, view_mut};

/// A block's arcs.
pub(crate) enum ArcColumns<'a> {
    Ballistic(&'a mut BallisticColumns),
    Parabola(&'a mut ParabolaColumns),
}

impl<'a> ArcColumns<'a> {
    /// Of the leg in these columns, if its driver flies arcs.
    #[inline(always)]
    pub fn of(kind: DriverKind, leg: &'a mut [Column]) -> Option<Self> {
        match kind {
            DriverKind::Ballistic => Some(Self::Ballistic(view_mut(leg, Thrust::WIDTH))),
            DriverKind::Parabola => Some(Self::Parabola(view_mut(leg, Thrust::WIDTH))),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn goal(&mut self) -> &mut Column3 {
        match self {
            Self::Ballistic(arc) => &mut arc.goal,
            Self::Parabola(arc) => &mut arc.goal,
        }
    }

    /// The speed that no detour may exceed, where that is not a matter of the step alone.
    #[inline(always)]
    pub fn greatest_speed<L: Lanes>(&self, at: At<L>) -> L {
        match self {
            Self::Ballistic(arc) => arc.greatest_speed(at),
            Self::Parabola(_) => L::splat(MAGNITUDE * MAGNITUDE),
        }
    }

    /// Notes that the ground takes some lanes off their arcs in the step from `start`. Those that it
    /// holds up have not landed, even if their driver meant them to.
    #[inline(always)]
    pub fn stray<L: Lanes>(
        &mut self,
        at: At<L>,
        strays: L::Mask,
        is_held_up: L::Mask,
        start: V3<L>,
        pace: L,
    ) {
        match self {
            Self::Ballistic(arc) => {
                arc.limit_speed(at, strays, start, pace);
                arc.put_off_landing(at, is_held_up);
            }
            Self::Parabola(arc) => arc.put_off_landing(at, is_held_up),
        }
    }
}
