//! The job that every engine does: guided missiles with a wave, kept in the air among moving
//! targets.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

pub const TICK: f32 = 1.0 / 32.0;
pub const SPEED: f32 = 18.75;
pub const DEGREES_A_SECOND: f32 = 180.0;
pub const WAVE_SCALE: f32 = 0.5;
pub const WAVELENGTH: f32 = 6.0;
pub const IMPACT_RANGE: f32 = 0.1;
pub const TARGET_RADIUS: f32 = 0.5;
pub const LONGEST_FLIGHT_TICKS: u32 = 1920;

const TARGETS: usize = 4096;
const FIELD: f32 = 256.0;
const TOP_TARGET_SPEED: f32 = 3.0;

#[derive(Clone, Copy)]
pub struct TargetStart {
    pub position: Vec3,
    pub velocity: Vec3,
}

#[derive(Clone, Copy)]
pub struct Shot {
    pub target: usize,
    /// From the target to the launcher.
    pub offset: Vec3,
    /// A unit vector in the plane.
    pub facing: Vec3,
    pub tag: u64,
}

pub trait Engine {
    fn launch(&mut self, shots: &[Shot]);
    /// Runs a tick, and gives how many missiles ended in it.
    fn step(&mut self) -> usize;
    /// Each missile's tag and true position.
    fn positions(&mut self) -> Vec<(u64, Vec3)>;
}

pub fn targets() -> Vec<TargetStart> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut target = || TargetStart {
        position: ((Vec2::new(random.f32(), random.f32()) - 0.5) * FIELD).extend(1.0),
        velocity: (Vec2::from_angle(random.f32() * TAU) * random.f32() * TOP_TARGET_SPEED)
            .extend(0.0),
    };
    (0..TARGETS).map(|_| target()).collect()
}

/// Shots from half to one and a half times the range, aimed up to 20 degrees off.
pub fn shots(count: usize, range: f32) -> Vec<Shot> {
    let mut random = fastrand::Rng::with_seed(2);
    let shot = |tag| {
        let (bearing, error) = (random.f32() * TAU, (random.f32() - 0.5) * 40_f32.to_radians());
        Shot {
            target: random.usize(..TARGETS),
            offset: (Vec2::from_angle(bearing) * -range * (0.5 + random.f32()))
                .extend(random.f32()),
            facing: Vec2::from_angle(bearing + error).extend(0.0),
            tag,
        }
    };
    (0..count as u64).map(shot).collect()
}

/// Keeps a number of missiles in the air on one engine.
pub struct Barrage {
    engine: Box<dyn Engine>,
    /// Drawn beforehand and used in a ring, so that no engine is timed drawing numbers.
    shots: Vec<Shot>,
    next_shot: usize,
    in_air: usize,
    missiles: usize,
}

impl Barrage {
    /// Builds up to the number over a few flights' time, so that endings are spread evenly.
    pub fn warmed_up(engine: Box<dyn Engine>, missiles: usize, range: f32) -> Self {
        let shots = shots(20_011, range);
        let mut barrage = Self { engine, shots, next_shot: 0, in_air: 0, missiles: 0 };
        let ramp = (range / SPEED / TICK * 1.5) as usize + 64;
        for tick in 1..=2 * ramp {
            barrage.missiles = missiles * tick.min(ramp) / ramp;
            barrage.tick();
        }
        barrage
    }

    /// Gives the number of missiles stepped.
    pub fn tick(&mut self) -> usize {
        while self.in_air < self.missiles {
            let ready = &self.shots[self.next_shot..];
            let count = ready.len().min(self.missiles - self.in_air);
            self.engine.launch(&ready[..count]);
            self.next_shot = (self.next_shot + count) % self.shots.len();
            self.in_air += count;
        }
        self.in_air -= self.engine.step();
        self.missiles
    }
}
