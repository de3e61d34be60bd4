//! Setting a world up.

use std::num::NonZeroUsize;
use std::sync::Arc;

use glam::Vec3;

use super::engine::{Engine, Settings};
use super::entry::World;
use super::state::{Rules, Setup, State};
use crate::control::{Controller, Kind, Registry};
use crate::lanes::{Backend, DefaultFloatMode, Simd};
use crate::missile::{Parts, Plans};
use crate::model::limits::{COORDINATE, DAMAGE, GRAVITY, LONGEST_FLIGHT, TICK_RATE, check_number};
use crate::model::{Error, EventMask, Ice, Lod, Movers, Result};
use crate::space::{Bounds, Terrain};
use crate::store::{Definition, Workers};
use crate::unit::Physics;

pub(super) const LEAST_DAMAGE: f32 = 0.5;
const MOST_THREADS: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub(super) enum Threads {
    OneForEachCore,
    AtMost(usize),
    OfHost,
}

/// Describes a [`World`].
///
/// ```
/// use enfilade::{EventMask, Hills, World};
///
/// let world = World::builder()
///     .seed(7)
///     .tick_rate(60.0)
///     .movers(enfilade::builtin_movers())
///     .terrain(Hills::new(128.0).generate()?)
///     .event_mask(EventMask::default() | EventMask::LAUNCHES)
///     .build()?;
/// assert_eq!(world.tick_rate(), 60.0);
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct WorldBuilder {
    pub(super) setup: Setup,
    pub(super) terrain: Option<Terrain>,
    pub(super) controllers: Vec<Arc<dyn Kind>>,
    pub(super) simd: Simd,
    pub(super) threads: Threads,
    pub(super) events: EventMask,
    pub(super) timing: bool,
    pub(super) is_drawn: bool,
}

impl Default for WorldBuilder {
    fn default() -> Self {
        Self {
            setup: Setup {
                seed: 0,
                tick_rate: 32.0,
                longest_flight: 60.0,
                bounds: [Vec3::splat(-COORDINATE), Vec3::splat(COORDINATE)],
                gravity: 9.8,
                least_damage: LEAST_DAMAGE,
                ice: Ice::default(),
                lod: Lod::default(),
                movers: Arc::default(),
            },
            terrain: None,
            controllers: Vec::new(),
            simd: Simd::Auto,
            threads: Threads::OneForEachCore,
            events: EventMask::default(),
            timing: false,
            is_drawn: true,
        }
    }
}

impl World {
    /// Starts to describe a world.
    pub fn builder() -> WorldBuilder {
        WorldBuilder::default()
    }

    /// A builder with this world's custom controllers, under the same ids.
    pub fn builder_with_controllers(&self) -> WorldBuilder {
        WorldBuilder { controllers: self.peek().state.rules.registry.custom(), ..Self::builder() }
    }
}

impl WorldBuilder {
    /// Sets the number that all variance is drawn from. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { setup: Setup { seed, ..self.setup }, ..self }
    }

    /// Sets the ticks in a second, from 1 to 1,000. The default is 32.
    pub fn tick_rate(self, tick_rate: f32) -> Self {
        Self { setup: Setup { tick_rate, ..self.setup }, ..self }
    }

    /// Sets the seconds, up to 3,600, after which any missile expires. The default is 60.
    pub fn longest_flight(self, seconds: f32) -> Self {
        Self { setup: Setup { longest_flight: seconds, ..self.setup }, ..self }
    }

    /// Sets the corners of the box outside which missiles expire. Spheres bounce off it, and its
    /// sides are walls to bodies.
    /// By default it is as large as it can be: 65,536 cells each way.
    pub fn bounds(self, low: Vec3, high: Vec3) -> Self {
        Self { setup: Setup { bounds: [low, high], ..self.setup }, ..self }
    }

    /// Sets the movers that can be launched. Their ids are the same in the world as in the set.
    pub fn movers(self, movers: impl Into<Movers>) -> Self {
        Self { setup: Setup { movers: Arc::new(movers.into()), ..self.setup }, ..self }
    }

    /// Gives the world a ground. By default it has none, and bodies stand at height 0.
    pub fn terrain(self, mut terrain: Terrain) -> Self {
        terrain.clear_walls();
        Self { terrain: Some(terrain), ..self }
    }

    /// Sets the cells a second, up to 1,000, that a falling body gains each second. The default is 9.8.
    pub fn gravity(self, gravity: f32) -> Self {
        Self { setup: Setup { gravity, ..self.setup }, ..self }
    }

    /// Sets the least that armour leaves of a blow, unless the blow itself is less. The default is 0.5.
    pub fn least_damage(self, least_damage: f32) -> Self {
        Self { setup: Setup { least_damage, ..self.setup }, ..self }
    }

    /// Sets how bodies behave on ice. The default is [`PhysicalIce`](crate::PhysicalIce).
    pub fn ice(self, ice: impl Into<Ice>) -> Self {
        Self { setup: Setup { ice: ice.into(), ..self.setup }, ..self }
    }

    /// Sets the tiers of detail. They take effect once there is an [observer](World::set_observers).
    pub fn lod(self, lod: Lod) -> Self {
        Self { setup: Setup { lod, ..self.setup }, ..self }
    }

    /// Registers a kind of controller under its name, which [`World::controller`] looks up.
    pub fn controller(mut self, controller: impl Controller) -> Self {
        self.controllers.push(Arc::new(controller));
        self
    }

    /// Picks the instructions to step with. The default is the fastest.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// Sets the most threads, the caller's included, that a tick runs on. The default is one for
    /// each core. None is started until the world is large enough to gain by it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Threads::AtMost(threads), ..self }
    }

    /// Runs ticks on the host's rayon pool, instead of on [threads](Self::threads) of the world's own.
    ///
    /// That is the pool that each call is made in, as by `pool.install(|| world.step())`, or else
    /// rayon's global one.
    pub fn host_threads(self) -> Self {
        Self { threads: Threads::OfHost, ..self }
    }

    /// Chooses which events are reported. The default is missiles' endings, combat, pawns'
    /// reports and the scenery's events.
    pub fn event_mask(self, events: EventMask) -> Self {
        Self { events, ..self }
    }

    /// Sets whether each stage of a tick is timed, for [`Stats::stages`](crate::Stats::stages). By default it is not.
    pub fn timing(self, timing: bool) -> Self {
        Self { timing, ..self }
    }

    /// Sets whether the world keeps nothing that only drawing needs, which makes missiles smaller and
    /// faster. Events and hashes are the same. By default it is not headless.
    ///
    /// Its [poses](World::read_missile_poses) are rough: they do not turn within a tick, take any launch
    /// rotation from where the missile is now, and leave out the flights that have ended. Its saves keep no
    /// more than it does.
    pub fn headless(self, headless: bool) -> Self {
        Self { is_drawn: !headless, ..self }
    }

    /// Makes the world.
    ///
    /// # Errors
    ///
    /// If a number is out of range, two controllers have one name, or this CPU lacks the instructions that were asked for.
    pub fn build(self) -> Result<World> {
        let (_mode, settings) = (DefaultFloatMode::enter(), self.settings()?);
        let parts = Parts { has_terrain: self.terrain.is_some(), is_drawn: self.is_drawn };
        let state = State::new(
            rules(self.setup, Registry::with_built_in(self.controllers)?, parts)?,
            self.terrain,
        );
        Ok(World::new(Engine::new(state, settings)))
    }

    pub(super) fn settings(&self) -> Result<Settings> {
        let backend = Backend::new(self.simd)
            .ok_or_else(|| Error::Unsupported(format!("this CPU cannot run {}", self.simd)))?;
        let workers = if self.timing { self.workers()?.timed() } else { self.workers()? };
        Ok(Settings { backend, workers, events: self.events, timing: self.timing })
    }

    pub(crate) fn workers(&self) -> Result<Workers> {
        Ok(match self.threads {
            Threads::OfHost => Workers::borrowing(),
            Threads::AtMost(threads @ 1..=MOST_THREADS) => Workers::new(threads),
            Threads::AtMost(threads) => {
                let expected = format_args!("1 to {MOST_THREADS}");
                return Err(Error::invalid("the number of threads", threads, expected));
            }
            Threads::OneForEachCore => {
                Workers::new(std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
            }
        })
    }
}

/// Checks a setup, and works out the tables that follow from it.
pub(super) fn rules(setup: Setup, kinds: Vec<Arc<dyn Kind>>, parts: Parts) -> Result<Rules> {
    let Setup { tick_rate, longest_flight, bounds: [low, high], gravity, ice, .. } = setup;
    check_number("the tick rate", tick_rate, *TICK_RATE.start(), *TICK_RATE.end())?;
    check_number(
        "the longest flight",
        longest_flight,
        *LONGEST_FLIGHT.start(),
        *LONGEST_FLIGHT.end(),
    )?;
    let bounds = Bounds::new(low, high)?;
    check_number("the gravity", gravity, *GRAVITY.start(), *GRAVITY.end())?;
    check_number("the least damage", setup.least_damage, 0.0, DAMAGE)?;
    ice.fault().map_or(Ok(()), |(_, error)| Err(error))?;
    Ok(Rules {
        physics: Physics::new(tick_rate, bounds, gravity, ice),
        registry: Registry::new(kinds, &setup.lod, tick_rate)?.into(),
        plans: Plans::new(&setup.movers, [tick_rate, longest_flight, gravity], parts).into(),
        setup: Definition::new(setup),
    })
}
