//! What a missile does, as apart from how it flies.

use serde::{Deserialize, Serialize};

use super::limits::{BLAST, MAGNITUDE, PIERCINGS, check_count, check_number};
use super::{Bounces, Chain, Classes, Cluster, MoverId, Result, Splash, Teams};

/// What a missile hits on its way, what it does where it ends, and how it keeps after its target.
///
/// Add one with [`World::add_munition`](crate::World::add_munition), and name it in a
/// [`Launch`](super::Launch::munition) or a [`Weapon`](super::Weapon). The default does nothing.
///
/// ```
/// use enfilade::{Launch, Munition, Splash, Teams, Unit, Vec3, World, vec3};
///
/// let mut world = World::builder().movers(enfilade::builtin_movers()).build()?;
/// // Whole damage within 1 cell, and half within 3.
/// let splash = Splash::new([(1.0, 1.0), (3.0, 0.5)]).teams(Teams::All);
/// let shell = world.add_munition(Munition::new().splash(splash))?;
/// let bystander = world.spawn(Unit::at(vec3(10.0, 2.0, 0.0)).health(100.0))?;
/// let launch = Launch::new(world.mover("Bolt")?, Vec3::ZERO, vec3(10.0, 0.0, 0.0));
/// world.launch(launch.munition(shell).damage(40.0))?;
/// while world.step().is_empty() {}
/// assert_eq!(world.unit(bystander).and_then(|unit| unit.health), Some(80.0));
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[must_use]
pub struct Munition {
    /// The missile's size, up to 256 cells. It counts in hits and adds to the impact range.
    pub radius: f32,
    /// Whether the ground stops it. A phase with no clearance then no longer lifts it over hills.
    pub hits_terrain: bool,
    /// Whether solids stop it.
    pub hits_solids: bool,
    /// Whether platforms stop it.
    pub hits_platforms: bool,
    /// The units that it hits on its way. It never hits its launcher or its cargo, and it arrives at
    /// its target rather than hitting it.
    pub hits_units: Teams,
    /// How many units, up to 1,000, it passes through before the next one stops it.
    pub pierce: u16,
    /// What it does around the place where it arrives, lands or is stopped.
    pub splash: Option<Splash>,
    /// Whether it heads for where a moving target will be. Guidance does so in every tick, and an
    /// arc as it begins.
    pub leads: bool,
    /// What it does when its target is gone.
    pub when_lost: WhenLost,
    /// Whether point defence fires at it. A launch can target any missile.
    pub interceptable: bool,
    /// The mover on which it goes back to its launcher, once it has arrived, landed or been stopped.
    pub return_mover: Option<MoverId>,
    /// What it is to point defence that has [`targets`](super::Weapon#structfield.targets).
    pub classes: Classes,
    /// The missiles that it launches where it ends.
    pub cluster: Option<Cluster>,
    /// How it goes on from a unit that it strikes to others.
    pub chain: Option<Chain>,
    /// The mover of a chain's further missiles. With none they fly as the first did.
    pub chain_mover: Option<MoverId>,
    /// How it comes off the ground.
    pub bounces: Option<Bounces>,
}

impl Munition {
    /// One that does nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the radius, in cells.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets whether the ground stops it.
    pub fn hits_terrain(self, hits_terrain: bool) -> Self {
        Self { hits_terrain, ..self }
    }

    /// Sets whether solids stop it.
    pub fn hits_solids(self, hits_solids: bool) -> Self {
        Self { hits_solids, ..self }
    }

    /// Sets whether platforms stop it.
    pub fn hits_platforms(self, hits_platforms: bool) -> Self {
        Self { hits_platforms, ..self }
    }

    /// Sets the units that it hits on its way.
    pub fn hits_units(self, teams: Teams) -> Self {
        Self { hits_units: teams, ..self }
    }

    /// Sets how many units it passes through.
    pub fn pierce(self, units: u16) -> Self {
        Self { pierce: units, ..self }
    }

    /// Gives it a splash.
    pub fn splash(self, splash: Splash) -> Self {
        Self { splash: Some(splash), ..self }
    }

    /// Sets whether it leads a moving target.
    pub fn leads(self, leads: bool) -> Self {
        Self { leads, ..self }
    }

    /// Sets what it does when its target is gone.
    pub fn when_lost(self, when_lost: WhenLost) -> Self {
        Self { when_lost, ..self }
    }

    /// Sets whether point defence fires at it.
    pub fn interceptable(self, interceptable: bool) -> Self {
        Self { interceptable, ..self }
    }

    /// Has it come back on this mover.
    pub fn return_mover(self, mover: MoverId) -> Self {
        Self { return_mover: Some(mover), ..self }
    }

    /// Sets its classes.
    pub fn classes(self, classes: Classes) -> Self {
        Self { classes, ..self }
    }

    /// Has it launch others where it ends.
    pub fn cluster(self, cluster: Cluster) -> Self {
        Self { cluster: Some(cluster), ..self }
    }

    /// Has it go on to other units.
    pub fn chain(self, chain: Chain) -> Self {
        Self { chain: Some(chain), ..self }
    }

    /// Has a chain's further missiles fly on this mover.
    pub fn chain_mover(self, mover: MoverId) -> Self {
        Self { chain_mover: Some(mover), ..self }
    }

    /// Has it come off the ground.
    pub fn bounces(self, bounces: Bounces) -> Self {
        Self { bounces: Some(bounces), ..self }
    }

    /// Whether anything but its target can stop it.
    pub(crate) fn hits_anything(&self) -> bool {
        self.hits_terrain
            || self.hits_solids
            || self.hits_platforms
            || self.hits_units != Teams::None
    }

    /// Checks all but the ids, which only a world can.
    pub(crate) fn check(&self) -> Result<()> {
        check_number("a munition's radius", self.radius, 0.0, BLAST)?;
        check_count("the number of units to pierce", self.pierce.into(), 0, PIERCINGS)?;
        if let WhenLost::Retarget(range) = self.when_lost {
            check_number("the range to retarget within", range, 0.0, MAGNITUDE)?;
        }
        self.cluster.iter().try_for_each(Cluster::check)?;
        self.chain.iter().try_for_each(Chain::check)?;
        self.bounces.iter().try_for_each(Bounces::check)?;
        self.splash.as_ref().map_or(Ok(()), Splash::check)
    }
}

/// What a missile does when its target is removed, dies or ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WhenLost {
    /// It flies to the last position.
    #[default]
    FlyOn,
    /// It expires as the next tick begins.
    Expire,
    /// After one more tick it takes the nearest enemy within this many cells of itself, or if there
    /// is none flies on. One that was after a missile looks for an interceptable missile.
    Retarget(f32),
}
