//! What all drivers have in common.

use crate::lanes::{At, Frame, Lanes, V3};
use crate::missile::records::{
    BirthColumns, CoreColumns, Draws, DriverRow, GOES_ON, PhaseLanes, PhaseRow, StartRows,
};
use crate::store::record;

/// A phase, as its driver has compiled it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DriverRows {
    pub each_tick: DriverRow,
    pub start: StartRows,
}

/// What a driver may look at as its phase begins.
pub(crate) struct Start<'a, L: Lanes> {
    pub at: At<L>,
    pub core: &'a CoreColumns,
    pub phase: PhaseLanes<'a, L>,
    pub draws: Draws<L>,
    pub birth: &'a BirthColumns,
}

record! {
    /// What every driver keeps.
    struct Thrust / ThrustColumns {
        /// The phase's place in the table.
        phase: u32,
        speed: f32,
        acceleration: f32,
    }
}

impl ThrustColumns {
    /// It speeds up or slows down until it has gone the length or meets a limit.
    #[inline(always)]
    pub fn ticks_to_cover<L: Lanes>(&self, at: At<L>, length: L, [least, greatest]: [L; 2]) -> L {
        let (first, gain) = (self.speed.get(at).within(least, greatest), self.acceleration.get(at));
        let last = (first * first + gain * 2.0 * length).at_least(L::zero()).sqrt();
        let last = last.within(least, greatest);
        let changing = (last - first).abs() / gain.abs().nonzero();
        let changing = changing.at_most(length * 2.0 / (first + last).nonzero());
        changing + (length - (first + last) * 0.5 * changing).at_least(L::zero()) / last.nonzero()
    }

    /// Gains this tick's speed, with any `extra` acceleration, and gives the result.
    #[inline(always)]
    pub fn accelerate<L: Lanes>(
        &mut self,
        at: At<L>,
        extra: Option<L>,
        least: L,
        greatest: L,
    ) -> L {
        let mut speed = self.speed.get(at) + self.acceleration.get(at);
        if let Some(extra) = extra {
            speed = speed + extra;
        }
        let speed = speed.within(least, greatest);
        self.speed.set(at, speed);
        speed
    }
}

/// What remains of an arc.
#[derive(Clone, Copy)]
pub(crate) struct ArcAhead<L> {
    pub to_goal: V3<L>,
    pub length: L,
}

impl<L: Lanes> ArcAhead<L> {
    /// How much of the path remains, if the target is `left` away in a straight line. It is never
    /// more than the rest of the arc, wherever the target has gone.
    #[inline(always)]
    pub fn path_left(self, left: L, depth: L) -> L {
        let straight = self.to_goal.with_z(self.to_goal.z * depth).length();
        self.length * (left / straight.nonzero()).within(L::zero(), L::one())
    }
}

/// What a driver may look at in a tick.
pub(crate) struct View<'a, L> {
    pub at: At<L>,
    pub core: &'a CoreColumns,
    pub rows: &'a [PhaseRow],
    /// The share of the tick's travel that overlays leave to the core path.
    pub pace: L,
    /// What guidance steers for: the core's aim, or a point that leads it.
    pub aim: V3<L>,
    /// Where the targets are at the end of the tick.
    pub target: V3<L>,
}

/// A driver's step.
#[derive(Clone, Copy)]
pub(crate) struct Proposal<L: Lanes> {
    pub motion: V3<L>,
    pub frame: Frame<L>,
    /// When in the tick an arc is complete, or [`GOES_ON`].
    pub ends_at: L,
    /// The lanes that have reached a mark of the driver's own.
    pub is_at_mark: L::Mask,
}

impl<L: Lanes> Proposal<L> {
    #[inline(always)]
    pub fn new(motion: V3<L>, frame: Frame<L>) -> Self {
        Self { motion, frame, ends_at: L::splat(GOES_ON), is_at_mark: L::no_lanes() }
    }
}
