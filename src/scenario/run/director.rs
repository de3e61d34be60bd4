//! The state that a simulation has beside its world.

use std::sync::Arc;

use super::census::{Census, STAND_INS, check_limit};
use super::fault::{Blame, Cause, Missing, StepResult};
use crate::formats::quoted;
use crate::limits::{NODES, OBSERVERS};
use crate::scenario::combat::LauncherState;
use crate::scenario::commands::Need;
use crate::scenario::members::{Members, Numbering, clone_into_buffers};
use crate::scenario::read::{SceneryIndex, Selector};
use crate::scenario::scene::Scene;
use crate::scenario::units::{Observers, PacketQueue};
use crate::{Error, World};

/// Plays a scene into a world, in a real run and in a dry run alike.
pub(crate) struct Director {
    pub scene: Arc<Scene>,
    pub members: Members,
    /// What each name of nodes follows now, if anything.
    pub nodes: Vec<Option<Selector>>,
    /// By group. Only a mirror's holds anything.
    pub queues: Vec<PacketQueue>,
    pub launchers: Vec<LauncherState>,
    pub observers: Observers,
    /// Only a dry run has one. It makes a few stand-ins for each group and set, and refuses the steps
    /// that a real run would pass over.
    pub census: Option<Census>,
}

clone_into_buffers!(Director { scene, members, nodes, queues, launchers, observers, census });

impl Director {
    /// That of a scene which has done nothing yet.
    pub fn new(scene: Arc<Scene>) -> Self {
        let members = Members {
            units: vec![Vec::new(); scene.groups.len()],
            numberings: vec![Numbering::default(); scene.groups.len()],
            missiles: vec![Vec::new(); scene.launchers.len()],
            solids: vec![Vec::new(); scene.solids.len()],
            platforms: vec![Vec::new(); scene.platforms.len()],
            vines: vec![Vec::new(); scene.vines.len()],
            triggers: Vec::new(),
            latest_triggers: vec![None; scene.triggers.len()],
            cause: None,
        };
        Self {
            members,
            nodes: Vec::new(),
            queues: vec![PacketQueue::default(); scene.groups.len()],
            launchers: vec![LauncherState::default(); scene.launchers.len()],
            observers: Observers::default(),
            census: None,
            scene,
        }
    }

    /// The most of anything that it lists for the world.
    pub fn most_listed(&self) -> usize {
        if self.census.is_some() { STAND_INS as usize } else { usize::MAX }
    }

    /// Has the observers and the nodes take in the new members of a group or a set.
    pub fn follow_newcomers(&self, selector: Selector, world: &mut World) -> StepResult {
        self.check_followers()?;
        if self.observers.selectors.contains(&selector) {
            self.observers.publish(&self.members, self.most_listed(), world)?;
        }
        for (nodes, _) in
            self.scene.nodes.iter().zip(&self.nodes).filter(|it| *it.1 == Some(selector))
        {
            world.set_nodes(&nodes.name, &Vec::from_iter(self.members.living(selector, world)))?;
        }
        Ok(())
    }

    pub fn set_observers(&mut self, observers: &Observers, world: &mut World) -> StepResult {
        self.observers = observers.with_cause(self.members.cause);
        self.check_followers()?;
        Ok(self.observers.publish(&self.members, self.most_listed(), world)?)
    }
}

/// The checks of a dry run. In a real run they all pass.
impl Director {
    pub fn require(
        &self,
        holds: bool,
        blame: Blame,
        problem: impl FnOnce() -> String,
    ) -> StepResult {
        if holds || self.census.is_none() {
            Ok(())
        } else {
            Err(blame.fault(Cause::Futile(problem())))
        }
    }

    pub fn require_units(&self, group: usize, blame: Blame) -> StepResult {
        self.require_of(group, !self.members.units[group].is_empty(), "units", blame)
    }

    /// Some unit of the group must have what a step needs.
    pub fn require_need(&self, group: usize, need: &Need, world: &World) -> StepResult {
        if self.census.is_none() || matches!(need, Need::Nothing) {
            return Ok(());
        }
        let (units, blame) = (&self.members.units[group], Blame::Argument("group"));
        let is_met = |need: &Need| units.iter().any(|&unit| need.is_met(unit, world));
        self.require_units(group, blame)?;
        let (what, name) = match need {
            Need::Nothing | Need::Unit => return Ok(()),
            Need::Body => {
                let has_body = self.scene.groups[group].template.body.is_some();
                return self.require(has_body, blame, || {
                    "a controller needs a group with a `body`".into()
                });
            }
            Need::Controller => return self.require_of(group, is_met(need), "controller", blame),
            Need::Weapon => return self.require_of(group, is_met(need), "weapon", blame),
            Need::Clip(name) => ("clip", name),
            Need::Input(name) => ("input", name),
        };
        self.require_need(group, &Need::Controller, world)?;
        let Some(agent) = units.iter().rev().find_map(|&unit| world.agent(unit)) else {
            return self.require_of(group, false, "agent", blame);
        };
        self.require(is_met(need), Blame::Argument(what), || {
            let known: Vec<_> = match need {
                Need::Clip(_) => agent.clips.keys().map(String::as_str).collect(),
                _ => agent.inputs.keys().map(String::as_str).collect(),
            };
            Error::unknown(what, name, known).to_string()
        })
    }

    fn require_of(&self, group: usize, has_it: bool, what: &str, blame: Blame) -> StepResult {
        let name = &self.scene.groups[group].name;
        let problem = || format!("the group {} has no {what} at that tick", quoted(name));
        self.require(has_it, blame, problem)
            .map_err(|fault| fault.for_want_of(Missing::Group(group)))
    }

    pub fn require_scenery(&self, scenery: SceneryIndex, blame: Blame) -> StepResult {
        let (Some(census), Self { scene, members, .. }) = (&self.census, self) else {
            return Ok(());
        };
        let (is_there, name) = match scenery {
            SceneryIndex::Solids(set) => {
                (!members.solids[set].is_empty(), &*scene.solids[set].name)
            }
            SceneryIndex::Vines(set) => (!members.vines[set].is_empty(), &*scene.vines[set].name),
            SceneryIndex::Platforms(set) => {
                let is_early = census.is_setting_up && scene.platforms[set].vines().is_some();
                let problem = || "those platforms come only once their vines have grown".into();
                self.require(!is_early, blame, problem)?;
                (!members.platforms[set].is_empty(), &*scene.platforms[set].name)
            }
            SceneryIndex::Trigger(index) => {
                (census.triggers[index], &*scene.triggers[index].template.name)
            }
        };
        let problem = || format!("{} is not on the stage at that tick", quoted(name));
        self.require(is_there, blame, problem)
            .map_err(|fault| fault.for_want_of(Missing::Scenery(scenery)))
    }

    /// The observers, and the nodes of each name, must be within their limits.
    pub fn check_followers(&self) -> StepResult {
        let Some(census) = &self.census else { return Ok(()) };
        let Observers { points, selectors, cause } = &self.observers;
        let followed: u64 = selectors.iter().map(|&selector| census.size_of(selector)).sum();
        let observers = followed + points.len() as u64 + u64::from(cause.is_some());
        check_limit("the number of observers", observers, OBSERVERS, Blame::Action)?;
        let nodes = self.nodes.iter().flatten().map(|&selector| census.size_of(selector)).max();
        check_limit("the number of nodes of one name", nodes.unwrap_or(0), NODES, Blame::Action)
    }
}
