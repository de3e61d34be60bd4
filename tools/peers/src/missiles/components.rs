//! The missile as an ECS user would write it, with glam's SIMD vectors and quaternions. hecs and
//! bevy_ecs share this code.
//!
//! It does only what this one mover needs, takes its constants at compile time where it can, and
//! paces the core path by the wave's slope, which is cheaper than Enfilade's forecast.

use std::f32::consts::TAU;

use bevy_ecs::component::Component;
use glam::{Quat, Vec3, Vec3A};

use super::workload::{
    DEGREES_A_SECOND, IMPACT_RANGE, LONGEST_FLIGHT_TICKS, SPEED, Shot, TARGET_RADIUS, TICK,
    TargetStart, WAVE_SCALE, WAVELENGTH,
};

#[derive(Component)]
pub struct Target {
    pub position: Vec3A,
    previous: Vec3A,
    radius: f32,
}

#[derive(Component)]
pub struct Velocity(Vec3A);

pub fn target(start: &TargetStart) -> (Target, Velocity) {
    let position = start.position.into();
    (
        Target { position, previous: position, radius: TARGET_RADIUS },
        Velocity(start.velocity.into()),
    )
}

#[inline]
pub fn drift(target: &mut Target, velocity: &Velocity) {
    target.previous = target.position;
    target.position += velocity.0 * TICK;
}

/// The true position, and a rotation that takes +X to the nose.
#[derive(Component)]
pub struct Transform {
    pub position: Vec3A,
    rotation: Quat,
}

#[derive(Component)]
pub struct Guidance {
    core: Vec3A,
    ticks_left: u32,
}

#[derive(Component)]
pub struct Wave {
    angle: f32,
    pace: f32,
    /// From 0 at launch, through 1 at full scale, to 2 at the target.
    progress: f32,
    to_middle: f32,
}

#[derive(Component)]
pub struct Tag(pub u64);

pub fn missile(shot: &Shot, target: Vec3A) -> (Transform, Guidance, Wave, Tag) {
    let core = target + Vec3A::from(shot.offset);
    let to_middle = (shot.offset.length() - IMPACT_RANGE - TARGET_RADIUS) / 2.0;
    let rotation = Quat::from_rotation_arc_2d(glam::Vec2::X, shot.facing.truncate());
    (
        Transform { position: core, rotation },
        Guidance { core, ticks_left: LONGEST_FLIGHT_TICKS },
        Wave { angle: 0.0, pace: 1.0, progress: 0.0, to_middle },
        Tag(shot.tag),
    )
}

/// The most that a missile turns in a tick.
#[derive(Clone, Copy)]
pub struct TurnLimit {
    cosine: f32,
    half_sine: f32,
    half_cosine: f32,
}

impl TurnLimit {
    pub fn new() -> Self {
        let angle = (DEGREES_A_SECOND * TICK).to_radians();
        let (half_sine, half_cosine) = (angle / 2.0).sin_cos();
        Self { cosine: angle.cos(), half_sine, half_cosine }
    }
}

/// Runs one missile through a tick, and gives whether it has ended.
#[inline]
pub fn fly(
    (transform, guidance, wave): (&mut Transform, &mut Guidance, &mut Wave),
    target: &Target,
    limit: TurnLimit,
) -> bool {
    let to_target = target.previous - guidance.core;
    let distance = to_target.length();
    let (wanted, mut forward) = (to_target / distance, transform.rotation * Vec3A::X);
    let cosine = forward.dot(wanted);
    if cosine < limit.cosine {
        let axis = forward.cross(wanted).normalize_or(Vec3A::Z) * limit.half_sine;
        let turn = Quat::from_vec4(axis.extend(limit.half_cosine));
        transform.rotation = (turn * transform.rotation).normalize();
        forward = transform.rotation * Vec3A::X;
    } else {
        if cosine < 1.0 - 2.0 * f32::EPSILON {
            let turn = Quat::from_vec4(forward.cross(wanted).extend(1.0 + cosine));
            transform.rotation = (turn * transform.rotation).normalize();
        }
        forward = wanted;
    }

    let length = SPEED * TICK * wave.pace;
    let reach = IMPACT_RANGE + target.radius;
    let drift = target.position - target.previous;
    guidance.core += forward * length;
    guidance.ticks_left -= 1;
    // Only a missile that is near needs the swept test.
    if distance < reach + 2.0 * SPEED * TICK {
        let motion = forward * length - drift;
        let nearest = (to_target.dot(motion) / motion.length_squared()).clamp(0.0, 1.0);
        if (motion * nearest - to_target).length_squared() <= reach * reach {
            return true;
        }
    }

    let (goal, to_goal) = match wave.progress < 1.0 {
        true => (1.0, wave.to_middle),
        // A target that comes to meet it shortens the way.
        false => (2.0, (distance - reach) * length / (length - drift.dot(wanted).min(0.0))),
    };
    wave.progress =
        f32::min(goal, wave.progress + (goal - wave.progress) * length / to_goal.max(length));
    wave.to_middle -= length;
    let height = 1.0 - (wave.progress - 1.0).abs();
    let scale = WAVE_SCALE * height * height * (3.0 - 2.0 * height);
    wave.angle += length * (TAU / WAVELENGTH);
    if wave.angle > TAU {
        wave.angle -= TAU;
    }
    let (sine, cosine) = wave.angle.sin_cos();
    transform.position = guidance.core + transform.rotation * Vec3A::Y * (scale * sine);
    let slope = scale * cosine * (TAU / WAVELENGTH);
    wave.pace = (1.0 + slope * slope).sqrt().recip();
    guidance.ticks_left == 0
}

pub fn tagged_position((tag, transform): (&Tag, &Transform)) -> (u64, Vec3) {
    (tag.0, transform.position.into())
}
