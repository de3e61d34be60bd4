//! All that decides a world's future, and its hash.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::combat::{Combat, Setting};
use crate::control::{Controllers, Registry};
use crate::lanes::Backend;
use crate::missile::{Missiles, Plans};
use crate::model::{Ice, Lod, Movers};
use crate::platform::Platforms;
use crate::space::Terrain;
use crate::space::trace::Solids;
use crate::store::{Definition, Digest, Hashed, Workers, state};
use crate::trigger::Triggers;
use crate::unit::{Physics, Units};
use crate::vine::Vines;

/// Copying what the state has of this many takes far longer than waking a thread.
const UNITS_FOR_A_THREAD: usize = 2048;

/// What a world was built with, as it is hashed.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Setup {
    pub seed: u64,
    pub tick_rate: f32,
    pub longest_flight: f32,
    pub bounds: [glam::Vec3; 2],
    pub gravity: f32,
    pub least_damage: f32,
    pub ice: Ice,
    pub lod: Lod,
    pub movers: Arc<Movers>,
}

/// What never changes in a world. Checkpoints share it, and worlds that differ only in their seeds share its parts.
#[derive(Clone, Debug)]
pub(super) struct Rules {
    pub setup: Definition<Setup>,
    pub physics: Physics,
    pub plans: Arc<Plans>,
    pub registry: Arc<Registry>,
}

impl Rules {
    #[inline]
    pub fn for_combat<'a>(
        &'a self,
        terrain: &'a Option<Terrain>,
        scenery: &'a Scenery,
        tick: u64,
        backend: Backend,
    ) -> Setting<'a> {
        let (Self { setup, physics, plans, .. }, terrain) = (self, terrain.as_ref());
        Setting {
            terrain,
            solids: &scenery.solids,
            plans,
            physics,
            backend,
            least_damage: setup.least_damage,
            seed: setup.seed,
            tick,
        }
    }
}

/// The physics and the plans follow from the setup. A kind of controller counts with its pawns, so
/// that one which a host registers and never uses changes nothing.
impl Hashed for Rules {
    fn digest(&self, digest: &mut Digest, workers: &Workers) {
        self.setup.digest(digest, workers);
    }
}

state! {
    #[derive(Debug)]
    pub(super) struct State {
        pub rules: Arc<Rules>,
        pub tick: u64,
        pub terrain: Option<Terrain>,
        pub units: Units,
        pub controllers: Controllers,
        pub missiles: Missiles,
        pub scenery: Scenery,
        pub combat: Combat,
    }
}

state! {
    #[derive(Debug, Default)]
    pub(super) struct Scenery {
        pub solids: Solids,
        pub platforms: Platforms,
        pub vines: Vines,
        pub triggers: Triggers,
    }
}

impl State {
    /// As `clone_from`, with the large parts side by side.
    pub fn copy_from(&mut self, source: &Self, workers: &Workers) {
        let Self { rules, tick, terrain, units, controllers, missiles, scenery, combat } = self;
        rules.clone_from(&source.rules);
        terrain.clone_from(&source.terrain);
        *tick = source.tick;
        let copies: [&mut (dyn FnMut() + Send); _] = [
            &mut || missiles.clone_from(&source.missiles),
            &mut || scenery.clone_from(&source.scenery),
            &mut || units.clone_from(&source.units),
            &mut || controllers.clone_from(&source.controllers),
            &mut || combat.clone_from(&source.combat),
        ];
        let useful_threads =
            (source.units.len() / UNITS_FOR_A_THREAD).min(copies.len()).min(workers.threads());
        workers.for_each(useful_threads, copies.into_iter(), |(), copy| copy());
    }

    pub fn new(rules: Rules, terrain: Option<Terrain>) -> Self {
        Self {
            rules: Arc::new(rules),
            tick: 0,
            terrain,
            units: Units::default(),
            controllers: Controllers::default(),
            missiles: Missiles::default(),
            scenery: Scenery::default(),
            combat: Combat::default(),
        }
    }

    pub fn reseed(&mut self, seed: u64) {
        let setup = Definition::new(Setup { seed, ..Setup::clone(&self.rules.setup) });
        self.rules = Arc::new(Rules { setup, ..Rules::clone(&self.rules) });
    }

    /// What combat reads, beside its own state and the units.
    #[inline]
    pub fn setting(&self, backend: Backend) -> Setting<'_> {
        self.rules.for_combat(&self.terrain, &self.scenery, self.tick, backend)
    }

    pub fn hash(&self, workers: &Workers) -> StateHash {
        let mut digest = Digest::new(b"enfilade");
        self.digest(&mut digest, workers);
        StateHash(digest.finish())
    }
}

/// The hash of a world's state. It displays as 16 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StateHash(u64);

impl StateHash {
    /// The hash as a number.
    pub fn to_bits(self) -> u64 {
        self.0
    }
}

impl fmt::Display for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "StateHash({self})")
    }
}
