//! Saving and loading a world. Each system's records are in a `saved.rs` of its own.

use std::sync::Arc;

use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::archive::{self, Contents, Kind, RULES_VERSION};
use crate::combat::{Combat, SavedCombat};
use crate::control::{self, Controllers, Registry, SavedControl};
use crate::lanes::DefaultFloatMode;
use crate::missile::{Missiles, Parts, SavedMissiles};
use crate::model::limits::LAST_TICK;
use crate::model::{Ice, Lod, Movers, Result, SaveFault, ensure, in_record};
use crate::platform::{Platforms, SavedPlatforms};
use crate::space::trace::{SavedSolid, Solids};
use crate::space::{ExtraTarget, SavedTerrain, Terrain};
use crate::store::{SavedSlots, Untyped, decode, encode};
use crate::trigger::{SavedTriggers, Triggers};
use crate::unit::{SavedUnits, Units};
use crate::vine::{SavedVine, Vines};
use crate::world::builder::{LEAST_DAMAGE, WorldBuilder, rules};
use crate::world::engine::Engine;
use crate::world::entry::World;
use crate::world::state::{Scenery, Setup, State, StateHash};

/// The body of a save.
#[derive(Serialize, Deserialize)]
pub(super) struct SaveBody {
    pub hash: StateHash,
    /// The world's ticks that came before a scenario's tick 0.
    pub warm_up: u64,
    pub world: SavedWorld,
    /// What a scenario or a host attached.
    pub scenario: Option<Untyped>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedWorld {
    pub tick: u64,
    rules: SavedRules,
    terrain: Option<SavedTerrain>,
    units: SavedUnits,
    control: SavedControl,
    combat: SavedCombat,
    missiles: SavedMissiles,
    solids: SavedSlots<SavedSolid>,
    platforms: SavedPlatforms,
    vines: SavedSlots<SavedVine>,
    triggers: SavedTriggers,
}

#[derive(Serialize, Deserialize)]
struct SavedRules {
    seed: u64,
    tick_rate: f32,
    longest_flight: f32,
    bounds: [Vec3; 2],
    gravity: f32,
    #[serde(default = "default_least_damage")]
    least_damage: f32,
    ice: Ice,
    lod: Lod,
    /// Records and commands give a kind of controller as its place in this list.
    controllers: Vec<SavedKind>,
    movers: Movers,
}

fn default_least_damage() -> f32 {
    LEAST_DAMAGE
}

#[derive(Serialize, Deserialize)]
struct SavedKind {
    name: String,
    version: u32,
}

/// What [`WorldBuilder::load_with`] finds in a save.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded<T> {
    /// The world.
    pub world: World,
    /// What [`World::save_with`] attached, if anything.
    pub attachment: Option<T>,
    /// Whether the world was checked against the save's hash. It is unless the save is of earlier rules.
    pub is_verified: bool,
}

impl World {
    /// All of the state, as bytes that [`WorldBuilder::load`] takes on any machine and in any later
    /// release. The same state gives the same bytes.
    ///
    /// # Errors
    ///
    /// [`Error::Unsavable`](crate::Error::Unsavable) if a custom controller's state does not
    /// deserialise to what was serialised.
    pub fn save(&self) -> Result<Vec<u8>> {
        self.read(|engine| save(engine, self.warm_up, None))
    }

    /// As [`Self::save`], with data of the host's own in the same file. It is stored as serde writes
    /// it, and is no part of the hash.
    ///
    /// # Errors
    ///
    /// As for [`Self::save`], and if the attachment cannot be serialised.
    pub fn save_with(&self, attachment: &impl Serialize) -> Result<Vec<u8>> {
        self.read(|engine| save(engine, self.warm_up, Some(Untyped::new(attachment)?)))
    }
}

pub(super) fn save(engine: &Engine, warm_up: u64, scenario: Option<Untyped>) -> Result<Vec<u8>> {
    let hash = engine.state.hash(&engine.settings.workers);
    let body = SaveBody { hash, warm_up, world: SavedWorld::of(engine)?, scenario };
    Ok(archive::seal(Kind::Save, RULES_VERSION, &encode(&body)?))
}

impl WorldBuilder {
    /// Makes the world that a [`World`] or a [`Simulation`](crate::Simulation) saved. From there, the
    /// same commands give the same ids, events and hashes as they would have.
    ///
    /// The builder gives the threads, the back end, the event mask, the timing and the custom
    /// controllers, in any order. All else comes from the save.
    ///
    /// # Errors
    ///
    /// [`Error::Save`](crate::Error::Save) with the reason, and as for [`Self::build`].
    pub fn load(self, save: &[u8]) -> Result<World> {
        self.load_untyped(save).map(|loaded| loaded.world)
    }

    /// As [`Self::load`], and gives what [`World::save_with`] attached too.
    ///
    /// # Errors
    ///
    /// As for [`Self::load`], and if the attachment is not a `T`.
    pub fn load_with<T: DeserializeOwned>(self, save: &[u8]) -> Result<Loaded<T>> {
        let _mode = DefaultFloatMode::enter();
        let Loaded { world, attachment, is_verified } = self.load_untyped(save)?;
        let attachment = attachment.map(|attachment| attachment.metered()).transpose()?;
        Ok(Loaded { world, attachment, is_verified })
    }

    fn load_untyped(self, save: &[u8]) -> Result<Loaded<Untyped>> {
        let _mode = DefaultFloatMode::enter();
        let (SaveBody { hash, warm_up, world, scenario }, rules_version) = SaveBody::read(save)?;
        let mut world = World::new(world.into_engine(self)?);
        world.warm_up = warm_up;
        // Other rules may hash the same state differently.
        let is_verified = rules_version == RULES_VERSION;
        ensure(
            !is_verified || world.state_hash() == hash,
            "its state does not have the hash that it states",
        )?;
        Ok(Loaded { world, attachment: scenario, is_verified })
    }
}

impl SaveBody {
    /// Gives the version of its rules too.
    pub fn read(save: &[u8]) -> Result<(Self, u32)> {
        let Contents { format_version, rules_version, body } = archive::open(Kind::Save, save)?;
        let mut body: Self = decode(&body)?;
        ensure((body.warm_up..=LAST_TICK).contains(&body.world.tick), "its tick is out of range")?;
        if format_version == 1 {
            // That format left these out.
            let built_in = ["player", "ai", "remote", "scripted"];
            let built_in = built_in.map(|name| SavedKind { name: name.into(), version: 1 });
            body.world.rules.controllers.splice(..0, built_in);
            body.world.units.migrate_from_format_1();
            body.world.combat.migrate_from_format_1();
        }
        Ok((body, rules_version))
    }
}

impl SavedWorld {
    /// Cuts two lists of controllers to one length. A further kind is a difference only in the pawns that have it, as
    /// it is in the hash.
    pub fn drop_unshared_kinds(worlds: [&mut Self; 2]) {
        let shared = worlds[0].rules.controllers.len().min(worlds[1].rules.controllers.len());
        worlds.into_iter().for_each(|world| world.rules.controllers.truncate(shared));
    }

    fn of(engine: &Engine) -> Result<Self> {
        let State { rules, tick, terrain, units, controllers, missiles, scenery, combat } =
            &engine.state;
        let Scenery { solids, platforms, vines, triggers } = scenery;
        let Setup {
            seed,
            tick_rate,
            longest_flight,
            bounds,
            gravity,
            least_damage,
            ice,
            lod,
            movers,
        } = Setup::clone(&rules.setup);
        let kinds = rules.registry.kinds().iter();
        let kinds =
            kinds.map(|kind| SavedKind { name: kind.name().into(), version: kind.version() });
        Ok(Self {
            tick: *tick,
            rules: SavedRules {
                seed,
                tick_rate,
                longest_flight,
                bounds,
                gravity,
                least_damage,
                ice,
                lod,
                controllers: kinds.collect(),
                movers: Movers::clone(&movers),
            },
            terrain: terrain.as_ref().map(Terrain::save),
            units: units.save(),
            control: controllers.save(&units.table, &rules.registry)?,
            combat: combat.save(&units.table),
            missiles: missiles.save(&engine.for_missiles(1)),
            solids: solids.save(),
            platforms: platforms.save(),
            vines: vines.save(),
            triggers: triggers.save(),
        })
    }

    fn into_engine(self, builder: WorldBuilder) -> Result<Engine> {
        // What is wrong with the builder itself must not be blamed on the save.
        let (settings, at_hand) =
            (builder.settings()?, Registry::with_built_in(builder.controllers)?);
        let SavedRules {
            seed,
            tick_rate,
            longest_flight,
            bounds,
            gravity,
            least_damage,
            ice,
            lod,
            controllers,
            movers,
        } = self.rules;
        let setup = Setup {
            seed,
            tick_rate,
            longest_flight,
            bounds,
            gravity,
            least_damage,
            ice,
            lod,
            movers: movers.into(),
        };
        let (tick, kinds) = (self.tick, in_saved_order(at_hand, controllers)?);
        let terrain = in_record("the terrain", self.terrain.map(Terrain::load).transpose())?;
        let parts = Parts { has_terrain: terrain.is_some(), is_drawn: builder.is_drawn };
        let mut state = State::new(in_record("the rules", rules(setup, kinds, parts))?, terrain);
        state.tick = tick;
        state.scenery = Scenery {
            solids: Solids::load(&self.solids)?,
            platforms: Platforms::load(&self.platforms, tick, tick_rate)?,
            vines: Vines::load(self.vines, tick)?,
            triggers: Triggers::load(self.triggers, tick)?,
        };
        match &mut state.terrain {
            Some(terrain) => terrain.add_walls(state.scenery.solids.walls()),
            None => ensure(
                state.scenery.solids.walls().next().is_none(),
                "a solid blocks, with no terrain",
            )?,
        }
        state.units = Units::load(&self.units)?;
        let (table, registry) = (&mut state.units.table, &state.rules.registry);
        state.controllers = in_record(
            "control",
            Controllers::load(self.control, table, registry, tick, tick_rate),
        )?;
        state.combat = Combat::load(
            self.combat,
            (table, &state.scenery.solids),
            (&state.rules.setup.movers, tick_rate),
        )?;
        self.missiles.weapons().try_for_each(|weapon| {
            in_record("a missile", state.combat.definitions.check_weapon(Some(weapon)))
        })?;
        let followed = self.missiles.targets().chain(state.controllers.observers.iter().copied());
        table.targets.check_followers(followed.filter_map(ExtraTarget::of))?;
        let mut engine = Engine::new(state, settings);
        engine.state.missiles = Missiles::load(&self.missiles, &engine.for_missiles(1))?;
        engine.realign_missiles();
        let State { units, missiles, combat, .. } = &mut engine.state;
        missiles.bookings().for_each(|booking| combat.bookings.add(booking, &units.table));
        Ok(engine)
    }
}

/// Finds each saved kind by its name, so that it keeps its id. Any others come after them.
fn in_saved_order(
    mut at_hand: Vec<Arc<dyn control::Kind>>,
    saved: Vec<SavedKind>,
) -> Result<Vec<Arc<dyn control::Kind>>> {
    let mut kinds = Vec::new();
    for SavedKind { name, version: saved } in saved {
        let Some(index) = at_hand.iter().position(|kind| kind.name() == name) else {
            return Err(SaveFault::MissingController { name }.into());
        };
        // `ControllerId` has constants for the first few.
        let is_in_place = kinds.len() >= Registry::FIXED_IDS || index == 0;
        ensure(is_in_place, "the built-in controllers are out of order")?;
        let kind = at_hand.remove(index);
        if kind.version() != saved {
            let registered = kind.version();
            return Err(SaveFault::ControllerVersion { name, saved, registered }.into());
        }
        kinds.push(kind);
    }
    Ok([kinds, at_hand].concat())
}
