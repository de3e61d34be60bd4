//! The order to fire one missile.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::limits::{COORDINATE, DAMAGE, check_direction, check_number, check_vector};
use super::{MissileId, MoverId, MunitionId, PlatformId, Result, Team, UnitId, WeaponId};
use crate::lanes::{DefaultFloatMode, cos, sin};

/// What a missile flies at, or where an observer or a sensor is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    /// A fixed place.
    Point(Vec3),
    /// A unit, wherever it goes. If it is removed, its last position.
    Unit(UnitId),
    /// A platform, likewise. To a missile it is the largest ball about the middle of its box that
    /// fits inside.
    Platform(PlatformId),
    /// A missile, which is intercepted by one that arrives at it. Only a missile can have this target.
    Missile(MissileId),
}

impl Target {
    /// The unit, if it is one.
    #[inline]
    pub fn unit(self) -> Option<UnitId> {
        if let Self::Unit(unit) = self { Some(unit) } else { None }
    }

    /// The platform, if it is one.
    #[inline]
    pub fn platform(self) -> Option<PlatformId> {
        if let Self::Platform(platform) = self { Some(platform) } else { None }
    }

    /// The missile, if it is one.
    #[inline]
    pub fn missile(self) -> Option<MissileId> {
        if let Self::Missile(missile) = self { Some(missile) } else { None }
    }
}

impl From<MissileId> for Target {
    #[inline]
    fn from(missile: MissileId) -> Self {
        Self::Missile(missile)
    }
}

impl Target {
    /// Refuses a point that is out of the world. Whether an entity exists only a world can tell.
    pub(crate) fn check_if_point(self, what: &'static str) -> Result<()> {
        if let Self::Point(point) = self { check_vector(what, point, COORDINATE) } else { Ok(()) }
    }
}

impl From<Vec3> for Target {
    #[inline]
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl From<UnitId> for Target {
    #[inline]
    fn from(unit: UnitId) -> Self {
        Self::Unit(unit)
    }
}

impl From<PlatformId> for Target {
    #[inline]
    fn from(platform: PlatformId) -> Self {
        Self::Platform(platform)
    }
}

/// The order to fire one missile.
///
/// ```
/// use enfilade::{Launch, Vec3, World, vec3};
///
/// let mut world = World::builder().movers(enfilade::builtin_movers()).build()?;
/// let launch = Launch::new(world.mover("Rocket")?, Vec3::Z, vec3(10.0, 0.0, 1.0));
/// let missile = world.launch(launch.facing(45.0).tag(7))?;
/// while world.step().is_empty() {}
/// let ending = world.events()[0];
/// assert_eq!((ending.missile, ending.kind.name(), ending.tag), (missile, "arrived", 7));
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Launch {
    pub(crate) mover: MoverId,
    pub(crate) from: Vec3,
    pub(crate) target: Target,
    pub(crate) forward: Option<Vec3>,
    pub(crate) impact_range: f32,
    pub(crate) launcher: Option<UnitId>,
    pub(crate) key: Option<u64>,
    pub(crate) tag: u64,
    pub(crate) attack: u32,
    pub(crate) salvo_index: u32,
    pub(crate) attachments: Option<Attachments>,
    pub(crate) munition: Option<MunitionId>,
    pub(crate) damage: f32,
    pub(crate) team: Option<u8>,
    pub(crate) cargo: Option<UnitId>,
    #[serde(skip)]
    pub(crate) shot: Shot,
}

/// What only a weapon's launch has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Shot {
    pub weapon: Option<WeaponId>,
    /// The damage that its target is expected to take, which other weapons count on.
    pub booked: f32,
    /// Whether it is in free fall, whatever its mover. Its forward direction is then its velocity, in cells a tick.
    pub falls: bool,
}

impl Launch {
    pub(crate) const IMPACT_RANGE: f32 = 0.1;

    /// Fires from a place at a point, a unit, a platform or a missile, facing it in the plane.
    #[inline]
    pub fn new(mover: MoverId, from: Vec3, target: impl Into<Target>) -> Self {
        Self {
            mover,
            from,
            target: target.into(),
            forward: None,
            impact_range: Self::IMPACT_RANGE,
            launcher: None,
            key: None,
            tag: 0,
            attack: 0,
            salvo_index: 0,
            attachments: None,
            munition: None,
            damage: 0.0,
            team: None,
            cargo: None,
            shot: Shot::default(),
        }
    }

    /// Sets the direction that the launcher faces, of any length but 0.
    #[inline]
    pub fn forward(self, direction: Vec3) -> Self {
        Self { forward: Some(direction), ..self }
    }

    /// Sets a level [`forward`](Self::forward), in degrees counter-clockwise from +X. Unlike a direction from the
    /// standard library's sine and cosine, it has the same bits on every machine.
    pub fn facing(self, degrees: f32) -> Self {
        DefaultFloatMode::run(|| {
            let turns = degrees % 360.0 / 360.0;
            self.forward(Vec3::new(cos(turns), sin(turns), 0.0))
        })
    }

    /// Sets how near to the target's surface counts as arriving, in cells. The default is 0.1.
    #[inline]
    pub fn impact_range(self, cells: f32) -> Self {
        Self { impact_range: cells, ..self }
    }

    /// Names the unit that fires. The missile takes its team, never hits it, and can return to it.
    #[inline]
    pub fn launcher(self, unit: UnitId) -> Self {
        Self { launcher: Some(unit), ..self }
    }

    /// Sets the number that the missile's variance is drawn from.
    ///
    /// The default is the count of earlier launches. With its own key a missile flies the same
    /// path whatever else is launched.
    #[inline]
    pub fn key(self, key: u64) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Sets a number of the host's choosing, which the missile's events carry.
    #[inline]
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// Says which of the launcher's attacks this is, and which missile of that attack, both from
    /// 0. Overlays of alternating [`Polarity`](super::Polarity) go by them.
    #[inline]
    pub fn attack(self, attack: u32, salvo_index: u32) -> Self {
        Self { attack, salvo_index, ..self }
    }

    /// Sets where on the launcher and the target the drawn path starts and ends.
    #[inline]
    pub fn attachments(self, attachments: Attachments) -> Self {
        Self { attachments: Some(attachments), ..self }
    }

    /// Sets what the missile hits, and what else it does.
    #[inline]
    pub fn munition(self, munition: MunitionId) -> Self {
        Self { munition: Some(munition), ..self }
    }

    /// Sets the health, up to a billion, that each unit it reaches or hits loses. The default is 0.
    #[inline]
    pub fn damage(self, damage: f32) -> Self {
        Self { damage, ..self }
    }

    /// Sets the missile's team, from 0 to 23, in place of its launcher's.
    #[inline]
    pub fn team(self, team: u8) -> Self {
        Self { team: Some(team), ..self }
    }

    /// Has the missile carry a unit, whose centre follows it until it ends. Meanwhile a body neither
    /// walks nor collides.
    #[inline]
    pub fn cargo(self, unit: UnitId) -> Self {
        Self { cargo: Some(unit), ..self }
    }

    /// Checks all but the ids, which only a world can.
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<()> {
        check_vector("the launch position", self.from, COORDINATE)?;
        check_number("the impact range", self.impact_range, 0.0, COORDINATE)?;
        check_number("the damage", self.damage, 0.0, DAMAGE)?;
        Team::check(self.team)?;
        if let Some(forward) = self.forward {
            check_direction("the launch's forward direction", forward)?;
        }
        self.attachments.as_ref().map_or(Ok(()), Attachments::check)
    }
}

/// The attach points of a drawn missile, in world axes. They never affect the flight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Attachments {
    pub(crate) launch_offset: Vec3,
    pub(crate) launch_forward: Option<Vec3>,
    pub(crate) impact_offset: Option<Vec3>,
    pub(crate) impact_forward: Option<Vec3>,
}

impl Attachments {
    /// No attach points: the drawn path is the true one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts the drawn path this far from the launch position, in cells.
    pub fn launch_offset(self, offset: Vec3) -> Self {
        Self { launch_offset: offset, ..self }
    }

    /// Sets the first direction for [`LaunchRotation::Supplied`](super::LaunchRotation::Supplied).
    pub fn launch_forward(self, direction: Vec3) -> Self {
        Self { launch_forward: Some(direction), ..self }
    }

    /// Ends the drawn path this far from the target's centre, in cells.
    pub fn impact_offset(self, offset: Vec3) -> Self {
        Self { impact_offset: Some(offset), ..self }
    }

    /// Sets the way that the impact point faces, for
    /// [`FlightRotation::Docking`](super::FlightRotation::Docking).
    pub fn impact_forward(self, direction: Vec3) -> Self {
        Self { impact_forward: Some(direction), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_vector("the launch offset", self.launch_offset, COORDINATE)?;
        check_vector("the impact offset", self.impact_offset.unwrap_or_default(), COORDINATE)?;
        check_direction("the launch point's direction", self.launch_forward.unwrap_or(Vec3::X))?;
        check_direction("the impact point's direction", self.impact_forward.unwrap_or(Vec3::X))
    }
}
