//! What a weapon needs to know of a mover: roughly where it goes, and how soon.

use crate::lanes::{Lanes, V3};
use crate::missile::drivers::DEFAULT_GRAVITY;
use crate::model::{Driver, Phase, Varied};

/// In cells and seconds, for a missile that draws the middle of each range. The first phase gives the shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trajectory {
    shape: Shape,
    speed: f32,
    acceleration: f32,
    top_speed: f32,
    /// Whether it never steers, and so goes where it is pointed.
    pub is_unguided: bool,
    /// Whether it sets off along the way that it is pointed, so that a weapon points it up or down too.
    pub is_pointed: bool,
    /// Whether it keeps above the ground by itself.
    pub has_clearance: bool,
    /// Its gravity in free fall: that of its last phase that has any, or else the world's.
    pub fall_gravity: f32,
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    Line,
    /// A throw that drops under this gravity.
    Thrown(f32),
    Ballistic {
        gravity: f32,
        seconds: Option<f32>,
    },
    Parabola {
        height: f32,
    },
}

fn middle(Varied { base, range }: Varied) -> f32 {
    base + 0.5 * range
}

fn gravity_of(phase: &Phase) -> f32 {
    match phase.driver {
        Some(Driver::Ballistic) => phase.gravity.unwrap_or(DEFAULT_GRAVITY),
        Some(Driver::Throw) => phase.gravity.unwrap_or(0.0),
        _ => 0.0,
    }
}

impl Trajectory {
    /// The phases must have inherited.
    pub fn new(phases: &[Phase], world_gravity: f32) -> Self {
        let goes_straight = |phase: &Phase| match phase.driver {
            Some(Driver::Guidance) => [
                phase.turn_rate.unwrap_or(Phase::INSTANT.into()),
                phase.turn_acceleration.unwrap_or_default(),
            ]
            .iter()
            .all(|axes| [axes.yaw, axes.pitch] == [Varied::default(); 2]),
            driver => driver == Some(Driver::Throw),
        };
        let (first, is_unguided) = (&phases[0], phases.iter().all(goes_straight));
        let gravity = gravity_of(first);
        let shape = match first.driver {
            Some(Driver::Ballistic) => {
                Shape::Ballistic { gravity, seconds: first.flight_time.map(middle) }
            }
            Some(Driver::Parabola) => {
                Shape::Parabola { height: first.arc_height.map_or(0.0, middle) }
            }
            _ if is_unguided && gravity > 0.0 => Shape::Thrown(gravity),
            _ => Shape::Line,
        };
        let top_speed = first.max_speed.unwrap_or(f32::MAX);
        let speed = first
            .speed
            .map(middle)
            .or(first.max_speed.filter(|_| first.driver == Some(Driver::Ballistic)));
        Self {
            shape,
            speed: speed.unwrap_or(0.0).at_least(first.min_speed.unwrap_or(0.0)),
            acceleration: first.acceleration.map_or(0.0, middle),
            top_speed,
            is_unguided,
            is_pointed: is_unguided || first.driver == Some(Driver::Guidance),
            has_clearance: phases
                .iter()
                .any(|it| it.clearance > Some(0.0) && it.ignores_terrain != Some(true)),
            fall_gravity: phases
                .iter()
                .map(gravity_of)
                .rfind(|&it| it > 0.0)
                .unwrap_or(world_gravity),
        }
    }

    /// How long it takes to get from the origin to a point, or to try.
    #[inline]
    pub fn seconds_to(&self, offset: V3) -> f32 {
        match self.shape {
            Shape::Ballistic { seconds, .. } => {
                seconds.unwrap_or(offset.flat_length() / self.speed.nonzero())
            }
            Shape::Thrown(gravity) => {
                // The flatter of the two throws that reach it, or else the one that comes nearest.
                let spare = self.speed * self.speed - gravity * offset.z;
                let root = (spare * spare - gravity * gravity * offset.length_squared())
                    .at_least(0.0)
                    .sqrt();
                (2.0 * offset.length_squared()
                    / (spare + root).at_least(gravity * offset.length()).nonzero())
                .sqrt()
            }
            _ if self.acceleration == 0.0 => {
                offset.length() / self.speed.at_most(self.top_speed).nonzero()
            }
            _ => {
                let (length, first) = (offset.length(), self.speed.at_most(self.top_speed));
                let last = (first * first + 2.0 * self.acceleration * length)
                    .at_least(0.0)
                    .sqrt()
                    .at_most(self.top_speed);
                let changing = ((last - first).abs() / self.acceleration.abs().nonzero())
                    .at_most(2.0 * length / (first + last).nonzero());
                changing + (length - 0.5 * (first + last) * changing).at_least(0.0) / last.nonzero()
            }
        }
        .at_most(LONGEST)
    }

    /// How far the middle of its path to a point is above the straight line.
    #[inline]
    pub fn bulge(&self, offset: V3) -> f32 {
        match self.shape {
            Shape::Line => 0.0,
            Shape::Parabola { height } => height + 0.25 * offset.z.abs(),
            Shape::Thrown(gravity) | Shape::Ballistic { gravity, .. } => {
                let seconds = self.seconds_to(offset);
                (gravity * seconds * seconds / 8.0).within(-HIGHEST, HIGHEST)
            }
        }
    }

    /// The way to point it, of any length.
    #[inline]
    pub fn direction_to(&self, offset: V3) -> V3 {
        match self.shape {
            Shape::Thrown(_) => offset.with_z(offset.z + 4.0 * self.bulge(offset)),
            _ => offset,
        }
    }
}

/// No flight is reckoned to take more seconds than this, or to rise by more cells.
const LONGEST: f32 = 60.0;
const HIGHEST: f32 = 10_000.0;
