mod determinism;
mod rotation;
mod rules;
mod travel;

use glam::{Vec3, vec3};

use super::platforms::{AWAKE_FOR_A_THREAD, FULL, Platforms};
use crate::lanes::{Backend, Frame, Simd, V3};
use crate::model::PlatformId;
use crate::model::limits::ENTITIES;
use crate::model::platform::PlatformEventKind::{self, *};
use crate::model::platform::{
    Path, PathBuilder, Platform, PlatformEvent, PlatformKind, PlatformRotation, PlatformStatus,
    Rumble, Stimulus,
};
use crate::space::Placement;
use crate::store::{Hashed, Workers};

const RATE: f32 = 32.0;

/// One platform, whose invariants are checked at every tick.
struct Rig {
    platforms: Platforms,
    id: PlatformId,
    rate: f32,
    events: Vec<PlatformEvent>,
}

impl Rig {
    fn new(platform: Platform) -> Self {
        platform.check().unwrap();
        let mut platforms = Platforms::default();
        let id = platforms.spawn(platform).unwrap();
        Self { platforms, id, rate: RATE, events: Vec::new() }
    }

    /// Plays some ticks, and gives the kinds of their events.
    fn run(&mut self, ticks: usize) -> Vec<PlatformEventKind> {
        let (backend, workers) = (Backend::new(Simd::Auto).unwrap(), Workers::new(1));
        self.events.clear();
        for _ in 0..ticks {
            let before = self.platforms.after(0);
            self.platforms.step(self.rate, backend, &workers, &mut self.events);
            check_tick(&self.platforms, 0, before);
            assert_eq!(self.platforms.moved().next() == Some(0), before != self.platforms.after(0));
        }
        self.events.iter().map(|event| event.kind).collect()
    }

    /// Plays a tick, and gives the placements at each end of it.
    fn tick(&mut self) -> [Placement; 2] {
        self.run(1);
        [self.platforms.before(0), self.platforms.after(0)]
    }

    fn status(&self) -> PlatformStatus {
        self.platforms.status(self.id).unwrap()
    }

    fn x(&self) -> f32 {
        self.status().position.x
    }

    /// How far the drawn pose is from the true one.
    fn shake(&self) -> Vec3 {
        self.platforms.pose(self.id, 1.0).unwrap().position - self.status().position
    }
}

fn check_tick(platforms: &Platforms, slot: usize, before: Placement) {
    let after = platforms.after(slot);
    assert_eq!(platforms.before(slot), before);
    assert!(Vec3::from(after.position).is_finite());
    let Frame { forward, up } = after.frame;
    let errors = [forward.length() - 1.0, up.length() - 1.0, forward.dot(up)];
    assert!(errors.iter().all(|error| error.abs() < 1.0e-5), "{after:?}");
}

fn along_x(xs: &[f32]) -> PathBuilder {
    Path::through(xs.iter().map(|&x| vec3(x, 0.0, 0.0)))
}

fn through(points: &[[f32; 3]]) -> PathBuilder {
    Path::through(points.iter().copied().map(Vec3::from))
}

/// A loop that lies in no plane.
fn knot() -> PathBuilder {
    through(&[[0., 0., 0.], [8., 0., 3.], [9., 7., -4.], [2., 3., 8.], [-3., 8., 1.]]).closed(true)
}

fn moving(path: PathBuilder) -> Platform {
    Platform::on(path.build().unwrap())
}

fn freezing(path: PathBuilder) -> Platform {
    moving(path).kind(PlatformKind::Freezing)
}
