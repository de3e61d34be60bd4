//! What a simulation adds to its world's save: the scenario, and how far it has got.
//!
//! The files that the scenario read are not kept as they were. Their movers and their terrain are the
//! world's, so only the scripts' texts are added.

use std::collections::BTreeMap;
use std::fmt::Display;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::director::Director;
use super::prepare::{SavedInputs, prepare};
use super::simulation::Simulation;
use crate::limits::LAST_TICK;
use crate::scenario::combat::LauncherState;
use crate::scenario::members::Members;
use crate::scenario::read::Selector;
use crate::scenario::scene::Scenario;
use crate::scenario::units::{Observers, PacketQueue};
use crate::{
    DefaultFloatMode, Error, Loaded, MoverId, Result, SaveFault, UnitId, World, WorldBuilder,
};

#[derive(Serialize, Deserialize)]
struct SavedScenario {
    text: String,
    overrides: Vec<(String, String)>,
    scale: f64,
    default_movers: Vec<MoverId>,
    script_files: BTreeMap<String, String>,
    members: Members,
    nodes: Vec<Option<Selector>>,
    #[serde(rename = "relays")]
    queues: Vec<PacketQueue>,
    launchers: Vec<LauncherState>,
    observer_points: Vec<Vec3>,
    #[serde(rename = "observer_parties")]
    observer_selectors: Vec<Selector>,
    #[serde(default)]
    observer_cause: Option<UnitId>,
    /// In format 1 the world's triggers have only the actions `fire` and `signal`.
    #[serde(default)]
    triggers_have_all_actions: bool,
}

impl Simulation {
    /// As [`World::save`], with the scenario and all that it read, so that [`Self::load`] needs no
    /// other file.
    ///
    /// # Errors
    ///
    /// As for [`World::save`].
    pub fn save(&self) -> Result<Vec<u8>> {
        self.world().save_with(&SavedScenario::of(&self.director))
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
        let Loaded { mut world, attachment, is_verified, .. } =
            builder.load_with::<Option<SavedScenario>>(save)?;
        let mut simulation = match attachment.flatten() {
            Some(saved) => {
                let director = saved.into_director(&mut world).map_err(|error| match error {
                    Error::Save(_) => error,
                    _ => malformed(error),
                })?;
                Self::of(world, director)
            }
            None => world.into(),
        };
        simulation.hash_was_verified = Some(is_verified);
        Ok(simulation)
    }
}

impl SavedScenario {
    fn of(director: &Director) -> Option<Self> {
        let Director { scene, members, nodes, queues, launchers, observers, census: _ } = director;
        let scenario = scene.scenario.as_ref()?;
        Some(Self {
            text: scenario.text().into(),
            overrides: scenario.overrides(),
            scale: scenario.scale.factor(),
            default_movers: scene.default_movers.to_vec(),
            script_files: scene.script_files.clone(),
            members: members.clone(),
            nodes: nodes.clone(),
            queues: queues.clone(),
            launchers: launchers.clone(),
            observer_points: observers.points.to_vec(),
            observer_selectors: observers.selectors.to_vec(),
            observer_cause: observers.cause,
            triggers_have_all_actions: true,
        })
    }

    fn into_director(self, world: &mut World) -> Result<Director> {
        let Self { default_movers, script_files, mut members, nodes, queues, launchers, .. } = self;
        let mut scenario = Scenario::parse("its text", &self.text)?.scale(self.scale)?;
        for (key, value) in &self.overrides {
            scenario = scenario.set(key, value)?;
        }
        scenario.base = world.builder_with_controllers();
        let scene =
            prepare(&scenario, Some(SavedInputs { world, default_movers, script_files }))?.scene;
        ensure(scene.warm_up == world.warm_up(), "its warm-up is not its scenario's")?;

        members.latest_triggers = vec![None; scene.triggers.len()];
        for &(id, index) in &members.triggers {
            *members.latest_triggers.get_mut(index).ok_or_else(|| malformed(MISFIT))? = Some(id);
            if !self.triggers_have_all_actions {
                // A trigger stays listed after its removal.
                match world.set_actions(id, &scene.triggers[index].template.actions) {
                    Err(Error::NoSuchTrigger(_)) => {}
                    result => result?,
                }
            }
        }
        for (set, ids) in scene.solids.iter().zip(&mut members.solids) {
            set.migrate_from_format_1(ids, world)?;
        }
        let observers = Observers {
            points: self.observer_points.into(),
            selectors: self.observer_selectors.into(),
            cause: self.observer_cause,
        };
        let director =
            Director { scene, members, nodes, queues, launchers, observers, census: None };
        check(&director).map(|()| director)
    }
}

const MISFIT: &str = "its state does not fit its text";

fn check(director: &Director) -> Result<()> {
    let Director { scene, members, nodes, queues, launchers, observers, census: _ } = director;
    let Members { units, numberings, missiles, solids, platforms, vines, .. } = members;
    let lengths = [
        (units.len(), scene.groups.len()),
        (numberings.len(), scene.groups.len()),
        (missiles.len(), scene.launchers.len()),
        (queues.len(), scene.groups.len()),
        (launchers.len(), scene.launchers.len()),
        (solids.len(), scene.solids.len()),
        (platforms.len(), scene.platforms.len()),
        (vines.len(), scene.vines.len()),
        (nodes.len(), scene.nodes.len()),
    ];
    let is_known = |selector: &Selector| match *selector {
        Selector::Group(group) => group < units.len(),
        Selector::Platforms(set) => set < platforms.len(),
        Selector::Missiles(_) | Selector::Cause => false,
    };
    let fits = lengths.iter().all(|(found, expected)| found == expected)
        && numberings.iter().zip(units).all(|(numbering, units)| numbering.fits(units))
        && nodes.iter().flatten().chain(&*observers.selectors).all(is_known);
    ensure(fits, MISFIT)?;
    ensure(
        launchers.iter().all(|state| state.launches < 1 << 63),
        "a launcher's count is too large",
    )?;
    queues.iter().flat_map(PacketQueue::packets).try_for_each(|packet| {
        ensure(packet.tick <= LAST_TICK, "a packet is too late").and(packet.validate())
    })
}

fn ensure(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(malformed(otherwise)) }
}

fn malformed(problem: impl Display) -> Error {
    SaveFault::Malformed(format!("the scenario: {problem}")).into()
}
