//! The definition of a platform.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::rumble::SLOWEST;
use super::{Cubic, Path, Piece, PlatformPose, level_frame, squared_up};
use crate::lanes::{DefaultFloatMode, Frame, wrap};
use crate::model::limits::{COORDINATE, MAGNITUDE, check_number, check_vector};
use crate::model::{Result, Surface};

/// The longest delay or pause, in seconds.
const LONGEST_WAIT: f32 = 3600.0;
/// The shortest side of the box, in cells.
const THINNEST: f32 = 0.001;

/// What makes a platform go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PlatformKind {
    /// It runs to its end while active, and back to its start while not. On a closed path the end
    /// is one lap from the start.
    #[default]
    Moving,
    /// It runs until frozen: to and fro on an open path, and round a closed one.
    Freezing,
}

/// What a platform does when it pins a body. The body is reported as crushed in each case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OnCrush {
    /// It waits, and goes on once the body is out of its way.
    #[default]
    Stop,
    /// It turns back. A moving platform is made active or inactive, so it first waits for its delay.
    Reverse,
    /// It goes on through the body.
    Continue,
}

/// Which way a platform faces. It does not turn round when it goes back.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PlatformRotation {
    /// It stays level, and takes no notice of the path. [`Self::own`] makes one.
    #[non_exhaustive]
    Own {
        /// Its facing at first, in degrees counter-clockwise from +X.
        yaw: f32,
        /// What its facing gains while it is not frozen, in degrees a second.
        spin: f32,
    },
    /// It points along the path and rolls as little as it can, so it is upside down atop a loop.
    Path,
    /// It takes the path's heading but stays level, which suits riders.
    PathYaw,
}

impl PlatformRotation {
    /// Level, from `yaw` degrees, and turning at `spin` degrees a second.
    pub const fn own(yaw: f32, spin: f32) -> Self {
        Self::Own { yaw, spin }
    }
}

/// What can set a platform off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stimulus {
    /// A missile arrived at it, or hit it.
    Missile,
    /// Something used it.
    Use,
}

/// A box that travels a path. Its position is the middle of its top face, on which riders stand.
///
/// ```
/// use enfilade::{Path, Platform, Vec3, World, vec3};
///
/// let mut world = World::builder().build()?;
/// let shaft = Path::through([Vec3::ZERO, vec3(0.0, 0.0, 4.0)]).build()?;
/// let lift = world.add_platform(Platform::on(shaft).speed(2.0))?;
/// world.set_active(lift, true)?;
/// (0..128).for_each(|_| _ = world.step());
/// assert_eq!(world.platform(lift).map(|lift| lift.position.z), Some(4.0));
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Platform {
    /// The path that it travels.
    pub path: Path,
    /// What is added to every point of the path, in cells.
    pub offset: Vec3,
    /// Its length, width and thickness, in cells. At a yaw of 0 they lie along X, Y and Z.
    pub size: Vec3,
    /// Its speed along the path, in cells a second, from 0.001.
    pub speed: f32,
    /// How far from its start it begins, in cells, up to the length of the path.
    pub start: f32,
    /// What makes it go.
    pub kind: PlatformKind,
    /// Whether the ends are swapped, so that it starts where the path ends.
    pub switched: bool,
    /// Whether a moving platform begins active. If so it leaves with no delay.
    pub active: bool,
    /// Whether it begins frozen.
    pub frozen: bool,
    /// How long each change of `active` holds a moving platform, in seconds.
    pub delay: f32,
    /// How far it is drawn to each side while it is held, in cells.
    pub shake: f32,
    /// How long a freezing platform waits at each end of an open path, in seconds.
    pub pause: f32,
    /// Which way it faces.
    pub rotation: PlatformRotation,
    /// Whether a missile that arrives at it sets it off. That sends a moving platform the other way,
    /// and freezes a freezing one.
    pub on_missile: bool,
    /// Whether a pawn's use sets it off, as a missile does. A use also releases a freezing platform.
    /// It goes to the nearest such platform within 1 cell of the pawn's sphere.
    pub on_use: bool,
    /// What it does when it pins a body.
    #[serde(default)]
    pub on_crush: OnCrush,
    /// What its deck is like to stand on.
    pub surface: Surface,
    /// A number of the host's choosing.
    pub tag: u64,
}

macro_rules! setters {
    ($($(#[$doc:meta])* $field:ident: $type:ty,)*) => {$(
        $(#[$doc])*
        pub fn $field(self, $field: $type) -> Self {
            Self { $field, ..self }
        }
    )*};
}

impl Platform {
    /// An inactive moving platform of 2 by 2 by 0.25 cells, which a missile or a use sets off. It
    /// goes at 1 cell a second without turning, its delay and pause are 1 s, and it shakes by 0.05.
    pub fn on(path: Path) -> Self {
        Self {
            path,
            offset: Vec3::ZERO,
            size: Vec3::new(2.0, 2.0, 0.25),
            speed: 1.0,
            start: 0.0,
            kind: PlatformKind::Moving,
            switched: false,
            active: false,
            frozen: false,
            delay: 1.0,
            shake: 0.05,
            pause: 1.0,
            rotation: PlatformRotation::Own { yaw: 0.0, spin: 0.0 },
            on_missile: true,
            on_use: true,
            on_crush: OnCrush::Stop,
            surface: Surface::Ground,
            tag: 0,
        }
    }

    setters! {
        /// Shifts the path by this many cells, so that platforms in many places can share it.
        offset: Vec3,
        /// Sets the length, width and thickness, in cells.
        size: Vec3,
        /// Sets the speed, in cells a second.
        speed: f32,
        /// Sets how far from its start it begins, in cells.
        start: f32,
        /// Sets what makes it go.
        kind: PlatformKind,
        /// Sets whether the ends are swapped.
        switched: bool,
        /// Sets whether a moving platform begins active.
        active: bool,
        /// Sets whether it begins frozen.
        frozen: bool,
        /// Sets how long each change holds a moving platform, in seconds.
        delay: f32,
        /// Sets how far it shakes while it is held, in cells.
        shake: f32,
        /// Sets how long a freezing platform waits at each end, in seconds.
        pause: f32,
        /// Sets which way it faces.
        rotation: PlatformRotation,
        /// Sets whether a missile sets it off.
        on_missile: bool,
        /// Sets whether a use sets it off.
        on_use: bool,
        /// Sets what it does when it pins a body.
        on_crush: OnCrush,
        /// Sets what its deck is like to stand on.
        surface: Surface,
        /// Sets the host's tag.
        tag: u64,
    }

    /// Its poses where it begins, at each point in order from its start, and at its end. Any spin
    /// is left out.
    ///
    /// # Errors
    ///
    /// If a number is out of range.
    pub fn preview(&self) -> Result<Vec<PlatformPose>> {
        let _mode = DefaultFloatMode::enter();
        self.check()?;
        let pieces = self.path.pieces();
        let closing = &pieces[pieces.len() - 1];
        let mut distances: Vec<_> = (pieces.iter())
            .flat_map(|piece| piece.points[0].clone().map(|_| piece.start))
            .chain(closing.points[1].clone().map(|_| closing.end))
            .collect();
        if self.switched {
            distances.reverse();
        }
        distances.insert(0, self.first_distance());
        distances.push(if self.switched { 0.0 } else { closing.end });
        let pose = |distance| {
            let piece = &pieces[self.path.piece_at(distance, true)];
            let position = self.course(piece, distance, 0.0).0[0];
            PlatformPose::new(position, self.frame(piece, distance, 0.0))
        };
        Ok(distances.into_iter().map(pose).collect())
    }

    /// How far from the path's first point it begins.
    pub(crate) fn first_distance(&self) -> f64 {
        // The length that a host sees is rounded, and must still mean the very end.
        let end = self.path.end();
        let start = if self.start < self.path.length() { f64::from(self.start) } else { end };
        if self.switched { end - start } else { start }
    }

    /// Its position by the tick, if it is at `distance` now and gains `step` in each.
    #[inline]
    pub(crate) fn course(&self, piece: &Piece, distance: f64, step: f64) -> Cubic {
        let mut course = piece.curve.rebased((distance - piece.start) as f32, step as f32);
        course.0[0] = course.0[0] + self.offset.into();
        course
    }

    /// Its heading in turns when it has spun by `spun` turns, unless it follows the path in full.
    #[inline]
    pub(crate) fn yaw(&self, piece: &Piece, distance: f64, spun: f64) -> Option<f32> {
        match self.rotation {
            PlatformRotation::Own { yaw, .. } => Some(wrap(yaw / 360.0) + spun as f32),
            PlatformRotation::PathYaw => Some(piece.yaw_at(distance)),
            PlatformRotation::Path => None,
        }
    }

    #[inline]
    pub(crate) fn frame(&self, piece: &Piece, distance: f64, spun: f64) -> Frame {
        let yaw = self.yaw(piece, distance, spun);
        yaw.map_or_else(|| squared_up(piece.axes_at(distance)), level_frame)
    }

    pub(crate) fn check(&self) -> Result<()> {
        for corner in self.path.extent() {
            check_vector("a platform's path with its offset", corner + self.offset, COORDINATE)?;
        }
        for side in self.size.to_array() {
            check_number("a side of a platform", side, THINNEST, COORDINATE)?;
        }
        if let PlatformRotation::Own { yaw, spin } = self.rotation {
            check_number("a platform's yaw", yaw, -MAGNITUDE, MAGNITUDE)?;
            check_number("a platform's spin", spin, -MAGNITUDE, MAGNITUDE)?;
        }
        check_number("a platform's speed", self.speed, SLOWEST, MAGNITUDE)?;
        check_number("a platform's start", self.start, 0.0, self.path.length())?;
        check_number("a platform's delay", self.delay, 0.0, LONGEST_WAIT)?;
        check_number("a platform's shake", self.shake, 0.0, COORDINATE)?;
        check_number("a platform's pause", self.pause, 0.0, LONGEST_WAIT)
    }
}
