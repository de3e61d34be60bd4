//! Saving and loading a world. Each system's records are in a `saved.rs` of its own.

use glam::Vec3;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::{Stage, State, StateHash, World, WorldBuilder};
use crate::archive::{self, Contents, Kind, RULES_VERSION};
use crate::combat::{Combat, SavedCombat};
use crate::control::{Controllers, SavedControl};
use crate::lanes::DefaultFloatMode;
use crate::missile::{Missiles, SavedMissiles};
use crate::model::limits::LAST_TICK;
use crate::model::{Ice, Lod, Movers, Result, SaveFault, ensure, in_record};
use crate::platform::{Platforms, SavedPlatforms};
use crate::space::trace::{SavedSolid, Solids};
use crate::space::{Guest, SavedTerrain, Terrain};
use crate::store::{Roll, decode, encode};
use crate::trigger::{SavedTriggers, Triggers};
use crate::unit::{SavedUnits, Units};
use crate::vine::{SavedVine, Vines};

/// The body of a save. `S` is what a scenario adds.
#[derive(Serialize, Deserialize)]
pub(super) struct SaveBody<S> {
    pub hash: StateHash,
    /// The world's ticks that came before a scenario's tick 0.
    pub warm_up: u64,
    pub world: SavedWorld,
    pub scenario: Option<S>,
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
    solids: Roll<SavedSolid>,
    platforms: SavedPlatforms,
    vines: Roll<SavedVine>,
    triggers: SavedTriggers,
}

#[derive(Serialize, Deserialize)]
struct SavedRules {
    seed: u64,
    tick_rate: f32,
    longest_flight: f32,
    bounds: [Vec3; 2],
    gravity: f32,
    ice: Ice,
    lod: Lod,
    /// The custom ones, in id order.
    controllers: Vec<SavedKind>,
    movers: Movers,
}

#[derive(Serialize, Deserialize)]
struct SavedKind {
    name: String,
    version: u32,
}

/// All that a save holds.
pub(crate) struct Loaded<S> {
    pub world: World,
    pub warm_up: u64,
    pub scenario: Option<S>,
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
        self.save_with(0, None::<()>)
    }

    pub(crate) fn save_with(
        &self,
        warm_up: u64,
        scenario: Option<impl Serialize>,
    ) -> Result<Vec<u8>> {
        let _mode = DefaultFloatMode::enter();
        let body = SaveBody { hash: self.state_hash(), warm_up, world: self.records()?, scenario };
        Ok(archive::seal(Kind::Save, RULES_VERSION, &encode(&body)?, 0))
    }

    /// A builder with this world's custom controllers, under the same ids.
    pub(crate) fn builder_with_controllers(&self) -> WorldBuilder {
        WorldBuilder { controllers: self.state.rules.roster.custom().into(), ..World::builder() }
    }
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
        self.load_with::<IgnoredAny>(save).map(|loaded| loaded.world)
    }

    pub(crate) fn load_with<S: DeserializeOwned>(self, save: &[u8]) -> Result<Loaded<S>> {
        let _mode = DefaultFloatMode::enter();
        let (SaveBody { hash, warm_up, world: saved, scenario }, rules_version) =
            SaveBody::read(save)?;
        // What is wrong with the builder itself must not be blamed on the save.
        let (simd, threads, controllers) = (self.simd, self.threads, self.controllers.clone());
        Self { simd, threads, controllers, ..Self::default() }.build()?;

        let world = saved.into_world(self)?;
        // Other rules may hash the same state differently.
        let is_same = rules_version != RULES_VERSION || world.state_hash() == hash;
        ensure(is_same, "its state does not have the hash that it states")?;
        Ok(Loaded { world, warm_up, scenario })
    }
}

impl<S: DeserializeOwned> SaveBody<S> {
    /// Gives the version of its rules too.
    pub fn read(save: &[u8]) -> Result<(Self, u32)> {
        let Contents { rules_version, body } = archive::open(Kind::Save, save)?;
        let body: Self = decode(&body)?;
        ensure((body.warm_up..=LAST_TICK).contains(&body.world.tick), "its tick is out of range")?;
        Ok((body, rules_version))
    }
}

impl World {
    fn records(&self) -> Result<SavedWorld> {
        let State { rules, tick, terrain, units, controllers, missiles, stage, combat } =
            &self.state;
        let (Stage { solids, platforms, vines, triggers }, physics) = (stage, &rules.physics);
        let kinds = rules.roster.custom().iter();
        Ok(SavedWorld {
            tick: *tick,
            rules: SavedRules {
                seed: rules.seed,
                tick_rate: physics.tick_rate,
                longest_flight: rules.longest_flight,
                bounds: [physics.bounds.low.into(), physics.bounds.high.into()],
                gravity: physics.gravity,
                ice: physics.ice,
                lod: rules.lod.clone(),
                controllers: kinds
                    .map(|kind| SavedKind { name: kind.name().into(), version: kind.version() })
                    .collect(),
                movers: rules.movers.clone(),
            },
            terrain: terrain.as_ref().map(Terrain::save),
            units: units.save(),
            control: controllers.save(&units.table, &rules.roster)?,
            combat: combat.save(&units.table),
            missiles: missiles.save(&self.for_missiles(1)),
            solids: solids.save(),
            platforms: platforms.save(),
            vines: vines.save(),
            triggers: triggers.save(),
        })
    }
}

impl SavedWorld {
    fn into_world(self, builder: WorldBuilder) -> Result<World> {
        let Self {
            tick,
            rules,
            terrain,
            units,
            control,
            combat,
            missiles,
            solids,
            platforms,
            vines,
            triggers,
        } = self;
        let terrain = in_record("the terrain", terrain.map(Terrain::load).transpose())?;
        let mut world =
            in_record("the rules", WorldBuilder { terrain, ..rules.onto(builder)? }.build())?;
        let (tick_rate, state) = (world.tick_rate(), &mut world.state);
        state.tick = tick;
        state.stage = Stage {
            solids: Solids::load(&solids)?,
            platforms: Platforms::load(&platforms, tick, tick_rate)?,
            vines: Vines::load(vines, tick)?,
            triggers: Triggers::load(triggers, tick)?,
        };
        state.units = Units::load(&units)?;
        let (table, roster) = (&mut state.units.table, &state.rules.roster);
        state.controllers =
            in_record("control", Controllers::load(control, table, roster, tick, tick_rate))?;
        state.combat = Combat::load(combat, table, &state.rules.movers)?;
        let followed = missiles.targets().chain(state.controllers.observers.iter().copied());
        table.targets.check_followers(followed.filter_map(Guest::of))?;
        world.state.missiles = Missiles::load(&missiles, &world.for_missiles(1))?;
        Ok(world)
    }
}

impl SavedRules {
    fn onto(self, mut builder: WorldBuilder) -> Result<WorldBuilder> {
        let Self {
            seed,
            tick_rate,
            longest_flight,
            bounds: [low, high],
            gravity,
            ice,
            lod,
            controllers,
            movers,
        } = self;
        // The saved kinds keep their ids, and any others come after them.
        let (mut others, mut kinds) = (std::mem::take(&mut builder.controllers), Vec::new());
        for SavedKind { name, version } in controllers {
            let Some(index) = others.iter().position(|kind| kind.name() == name) else {
                return Err(SaveFault::MissingController { name }.into());
            };
            let kind = others.remove(index);
            if kind.version() != version {
                return Err(SaveFault::ControllerVersion {
                    name,
                    saved: version,
                    registered: kind.version(),
                }
                .into());
            }
            kinds.push(kind);
        }
        builder.controllers = [kinds, others].concat();
        let builder = builder.seed(seed).tick_rate(tick_rate).longest_flight(longest_flight);
        Ok(builder.bounds(low, high).gravity(gravity).ice(ice).lod(lod).movers(movers))
    }
}
