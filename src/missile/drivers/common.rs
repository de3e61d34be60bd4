//! What all drivers have in common.

use crate::lanes::{At, Column, FrameColumns, Lanes, V3};
use crate::missile::records::{Core, CoreColumns, Origin, PhaseRow, Step};
use crate::space::Targets;
use crate::store::{KeyedRng, Record, record, split};

/// What a driver's kernel can see.
pub(crate) struct DriverContext<'a> {
    pub rows: &'a [PhaseRow],
    pub targets: &'a Targets,
    /// Which of a missile's two frames is the one from before this tick.
    pub frame_before: usize,
}

/// What a driver may look at as its phase begins.
pub(crate) struct Start<'a> {
    pub core: &'a Core,
    pub origin: &'a Origin,
    /// Which of the core's two frames is the newer.
    pub frame: usize,
    pub rng: KeyedRng,
    /// The phase's place in its mover.
    pub index: u32,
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

impl Thrust {
    /// It speeds up or slows down until it has gone the length or meets a limit.
    pub fn ticks_to_cover(&self, length: f32, [least, greatest]: [f32; 2]) -> f32 {
        let first = self.speed.within(least, greatest);
        let last = (first * first + 2.0 * self.acceleration * length).at_least(0.0).sqrt();
        let last = last.within(least, greatest);
        let changing = (last - first).abs() / self.acceleration.abs().nonzero();
        let changing = changing.at_most(2.0 * length / (first + last).nonzero());
        changing + (length - 0.5 * (first + last) * changing).at_least(0.0) / last.nonzero()
    }
}

impl ThrustColumns {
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

/// A block's core, the thrust of the leg at column `leg`, and the columns from its driver's on.
#[inline(always)]
pub(crate) fn leg_of(
    block: &mut [Column],
    leg: usize,
) -> (&mut CoreColumns, &mut ThrustColumns, &mut [Column]) {
    let (core, rest) = split::<CoreColumns>(block, 0);
    let (thrust, own) = split::<ThrustColumns>(rest, leg - Core::WIDTH);
    (core, thrust, own)
}

/// Where a driver puts the frame that it turns to. An incoming phase's waits there to be mixed.
#[inline(always)]
pub(crate) fn turned<'a>(
    core: &'a mut CoreColumns,
    step: &'a mut Step,
    leg: usize,
    context: &DriverContext,
) -> &'a mut FrameColumns {
    if leg == Core::WIDTH {
        &mut core.frames[(context.frame_before & 1) ^ 1]
    } else {
        &mut step.incoming_frame
    }
}
