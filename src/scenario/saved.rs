//! What a simulation adds to its world's save: the scenario, and how far it has got.
//!
//! The files that the scenario read are not kept as they were. Their movers and heights are the
//! world's, so only the ground's first surfaces and the scripts' texts are added.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::inputs::Inputs;
use super::launcher::Progress;
use super::lod::Observers;
use super::members::{Members, Party};
use super::mirror::Relay;
use super::scene::Scene;
use super::state::State;
use super::{Scenario, Simulation};
use crate::lanes::DefaultFloatMode;
use crate::model::limits::LAST_TICK;
use crate::model::{MoverId, Result, ensure, in_record};
use crate::space::{SavedCover, Terrain};
use crate::world::{Loaded, World, WorldBuilder};

#[derive(Serialize, Deserialize)]
struct SavedScenario {
    text: String,
    overrides: Vec<(String, String)>,
    scale: f64,
    default_movers: Vec<MoverId>,
    first_cover: Option<SavedCover>,
    script_files: BTreeMap<String, String>,
    members: Members,
    nodes: Vec<Option<Party>>,
    relays: Vec<Relay>,
    launchers: Vec<Progress>,
    observer_points: Arc<[Vec3]>,
    observer_parties: Arc<[Party]>,
}

impl Simulation {
    /// As [`World::save`], with the scenario and all that it read, so that [`Self::load`] needs no
    /// other file.
    ///
    /// # Errors
    ///
    /// As for [`World::save`].
    pub fn save(&self) -> Result<Vec<u8>> {
        self.world().save_with(&self.state.save())
    }

    /// Goes on from a save. The builder gives what it does to [`WorldBuilder::load`].
    ///
    /// The save of a world alone gives a simulation with [no scenario](Self::has_scenario), whose last
    /// tick is 320 after its present one.
    ///
    /// # Errors
    ///
    /// As for [`WorldBuilder::load`].
    pub fn load(save: &[u8], builder: WorldBuilder) -> Result<Self> {
        let _mode = DefaultFloatMode::enter();
        let Loaded { world, attachment, is_verified } =
            builder.load_with::<Option<SavedScenario>>(save)?;
        let warm_up = world.warm_up();
        let state = match attachment.flatten() {
            Some(saved) => in_record("the scenario", saved.into_state(&world))?,
            None => State::idle(Scene::empty(warm_up, world.tick() - warm_up)?),
        };
        ensure(state.scene.warm_up == warm_up, "its warm-up is not its scenario's")?;
        let mut simulation = Self::of(world, state);
        simulation.hash_was_verified = Some(is_verified);
        Ok(simulation)
    }
}

/// A simulation with no scenario, for a host that treats worlds with one and without alike.
impl From<World> for Simulation {
    fn from(world: World) -> Self {
        let scene = Scene::empty(world.warm_up(), world.tick() - world.warm_up())
            .expect("an empty scene is valid");
        Self::of(world, State::idle(scene))
    }
}

impl State {
    fn save(&self) -> Option<SavedScenario> {
        let Self { scene, members, nodes, relays, launchers, observers } = self;
        let (scenario, inputs) = (scene.scenario.as_ref()?, &scene.inputs);
        Some(SavedScenario {
            text: scenario.text().into(),
            overrides: scenario.overrides(),
            scale: scenario.scale.factor(),
            default_movers: inputs.default_movers.clone(),
            first_cover: inputs.terrain.as_ref().map(Terrain::save_cover),
            script_files: inputs.script_files.clone(),
            members: members.clone(),
            nodes: nodes.clone(),
            relays: relays.clone(),
            launchers: launchers.clone(),
            observer_points: observers.points.clone(),
            observer_parties: observers.parties.clone(),
        })
    }

    /// Refuses what does not fit its scene.
    fn check(&self) -> Result<()> {
        let Self { scene, members, nodes, relays, launchers, observers } = self;
        let (Members { units, rolls, missiles, solids, platforms, vines, triggers }, stage) =
            (members, &scene.stage);
        let lengths = [
            (units.len(), scene.groups.len()),
            (rolls.len(), scene.groups.len()),
            (missiles.len(), scene.launchers.len()),
            (relays.len(), scene.groups.len()),
            (launchers.len(), scene.launchers.len()),
            (solids.len(), stage.solids.len()),
            (platforms.len(), stage.platforms.len()),
            (vines.len(), stage.vines.len()),
            (nodes.len(), stage.nodes.len()),
        ];
        let is_known = |party: &Party| match *party {
            Party::Group(group) => group < units.len(),
            Party::Platforms(set) => set < platforms.len(),
            Party::Missiles(_) => false,
        };
        let fits = lengths.iter().all(|(found, expected)| found == expected)
            && rolls.iter().zip(units).all(|(roll, units)| roll.fits(units))
            && nodes.iter().flatten().chain(&*observers.parties).all(is_known)
            && triggers.iter().all(|&(_, index)| index < stage.triggers.len());
        ensure(fits, "its state does not fit its text")?;
        ensure(
            launchers.iter().all(|progress| progress.launches < 1 << 63),
            "a launcher's count is too large",
        )?;
        let mut packets = relays.iter().flat_map(Relay::packets);
        packets.try_for_each(|packet| {
            ensure(packet.tick <= LAST_TICK, "a packet is too late").and(packet.check())
        })
    }
}

impl SavedScenario {
    fn into_state(self, world: &World) -> Result<State> {
        let Self { default_movers, script_files, members, nodes, relays, launchers, .. } = self;
        let terrain = world.terrain().zip(self.first_cover.as_ref());
        let terrain =
            terrain.map(|(terrain, cover)| terrain.clone().with_cover(cover)).transpose()?;
        let mut scenario = Scenario::parse("its text", &self.text)?.scale(self.scale)?;
        self.overrides.iter().for_each(|(key, value)| scenario.source.add_override(key, value));
        scenario.base = world.builder_with_controllers();
        let inputs =
            Inputs { movers: world.movers().clone(), default_movers, terrain, script_files };
        let scene = Arc::new(Scene::compile_with(&scenario, Some(inputs))?.0);
        let observers = Observers { points: self.observer_points, parties: self.observer_parties };
        let state = State { scene, members, nodes, relays, launchers, observers };
        state.check().map(|()| state)
    }
}
