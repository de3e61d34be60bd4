//! A phase, compiled.

use super::kind::DriverPlan;
use crate::model::limits::OVERLAYS;
use crate::model::{Arrival, Blend, FlightRotation, LaunchRotation, Outro, Tracking, Varied};

/// The constants of a phase that are read as it begins or ends, or to draw it.
///
/// What every change of phase reads comes first, in two cache lines.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct PhasePlan {
    /// Its place in its mover.
    pub index: u32,
    pub is_last: bool,
    /// It stands still until its timeout, whatever its outro says.
    pub waits: bool,
    pub arrival: Arrival,
    pub blend: Blend,
    /// Infinite if there is none.
    pub timeout: f32,
    pub speed: Option<Varied>,
    pub acceleration: Varied,
    pub outro: Option<Outro>,
    /// The most that the next phase starts at, if this one's outro switches to it with no blend.
    /// Otherwise it is infinite.
    pub next_speed: f32,
    pub pool: usize,
    /// The pool while it blends into the next phase.
    pub blend_pool: usize,
    pub driver: DriverPlan,
    pub speed_limits: [f32; 2],
    pub scales: [Varied; OVERLAYS],
    pub tracking: Tracking,
    pub launch_rotation: LaunchRotation,
    pub flight_rotation: FlightRotation,
}
