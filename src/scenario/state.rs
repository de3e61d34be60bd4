//! All that changes in a simulation beside its world, and the work around each tick.

use std::sync::Arc;

use super::command::Action;
use super::group::Spots;
use super::intake::Intake;
use super::launcher::{Launcher, Progress};
use super::lod::Observers;
use super::members::{Members, Party};
use super::mirror::Relay;
use super::roll::Roll;
use super::scene::Scene;
use super::stage::load_script;
use crate::model::{Event, Result, StageEvent, TriggerEventKind, UnitId, VineEventKind};
use crate::store::clone_reusing_buffers;
use crate::world::World;

#[derive(Debug)]
pub(super) struct State {
    pub scene: Arc<Scene>,
    pub members: Members,
    /// The party that each name of nodes follows now, if any.
    pub nodes: Vec<Option<Party>>,
    /// By group. Only a mirror's holds anything.
    pub relays: Vec<Relay>,
    pub launchers: Vec<Progress>,
    pub observers: Observers,
}

clone_reusing_buffers!(State { scene, members, nodes, relays, launchers, observers });

impl State {
    /// That of a scene which has done nothing yet.
    pub fn idle(scene: Scene) -> Self {
        Self {
            members: Members::none(&scene),
            nodes: Vec::new(),
            relays: vec![Relay::default(); scene.groups.len()],
            launchers: vec![Progress::default(); scene.launchers.len()],
            observers: Observers::default(),
            scene: Arc::new(scene),
        }
    }

    /// Puts into the world all that is there from the start.
    pub fn new(scene: Scene, world: &mut World) -> Result<Self> {
        let mut state = Self::idle(scene);
        let scene = Arc::clone(&state.scene);
        let (stage, (scenery, triggers)) = (&scene.stage, scene.stage.first_pieces());
        scene.arms.add(world)?;
        scenery.iter().try_for_each(|&piece| state.add(piece, world))?;
        // Triggers, nodes, scripts and orders can each name what comes before them here.
        scene.first_groups.iter().try_for_each(|&group| state.spawn(group, world))?;
        triggers.iter().try_for_each(|&piece| state.add(piece, world))?;
        state.nodes = stage.nodes.iter().map(|nodes| nodes.party()).collect();
        stage.nodes.iter().try_for_each(|nodes| nodes.publish(&state.members, world))?;
        stage.scripts.iter().try_for_each(|script| load_script(script, world))?;
        stage.agents.iter().try_for_each(|agent| world.add_agent(agent.clone()))?;
        scene
            .first_groups
            .iter()
            .try_for_each(|&group| state.give_first_orders(group, Intake::Since(0), world))?;
        state.observers = scene.observers.clone();
        state.observers.appoint(&state.members, world)?;
        Ok(state)
    }

    #[inline(never)]
    pub fn issue_commands(&mut self, world: &mut World) -> Result<()> {
        let scene = Arc::clone(&self.scene);
        for (index, group) in scene.groups.iter().enumerate() {
            group.steer(&self.members.units[index], &self.members.rolls[index], world)?;
            if let Some(mirror) = group.mirror() {
                mirror.deliver(&mut self.relays[index], world)?;
            }
            if group.waves.as_ref().is_some_and(|waves| waves.is_due(world.tick(), scene.warm_up)) {
                self.reinforce(index, world)?;
            }
        }
        for (serial, command) in scene.commands_before(world.tick()).iter().enumerate() {
            self.act(&command.action, ("command", serial), None, world)?;
        }
        for (launcher, progress) in scene.launchers.iter().zip(&mut self.launchers) {
            launcher.fire(
                launcher.due(world.tick(), progress),
                None,
                progress,
                &mut self.members,
                world,
            )?;
        }
        Ok(())
    }

    /// Takes in what the tick that has just been run gave rise to.
    #[inline(never)]
    pub fn take_results(&mut self, endings: &[Event], world: &World) {
        for run in endings.chunk_by(|one, next| one.tag == next.tag) {
            if let Some(progress) = self.launchers.get_mut(Launcher::index_of(run[0].tag)) {
                progress.in_air = progress.in_air.saturating_sub(run.len() as u32);
            }
        }
        self.members.forget_ended_missiles(world);
        for (group, relay) in self.scene.groups.iter().zip(&mut self.relays) {
            if let Some(mirror) = group.mirror() {
                mirror.collect(relay, world);
            }
        }
    }

    /// Does what the stage's events of the tick that has just been run call for.
    #[inline(never)]
    pub fn react(&mut self, world: &mut World) -> Result<()> {
        let (scene, mut serial) = (Arc::clone(&self.scene), 0);
        // No command changes the events of a tick that is over.
        for index in 0..world.stage_events().len() {
            match world.stage_events()[index] {
                StageEvent::Vine(event) if matches!(event.kind, VineEventKind::Stopped(_)) => {
                    self.mount(event.vine, world)?;
                }
                StageEvent::Trigger(event) if event.kind == TriggerEventKind::Fired => {
                    let Some(trigger) = self.members.trigger_index(event.trigger) else { continue };
                    for action in scene.stage.triggers[trigger].reactions() {
                        self.act(action, ("trigger", serial), event.by, world)?;
                        serial += 1;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Has the observers and the nodes take in a party's new members.
    pub fn follow_newcomers(&self, party: Party, world: &mut World) -> Result<()> {
        if self.observers.parties.contains(&party) {
            self.observers.appoint(&self.members, world)?;
        }
        let named = self.scene.stage.nodes.iter().zip(&self.nodes);
        named.filter(|&(_, &followed)| followed == Some(party)).try_for_each(|(nodes, _)| {
            world.set_nodes(&nodes.name, &Vec::from_iter(self.members.living(party, world)))
        })
    }

    /// `occasion` tells it from the tick's other actions, and `cause` is what set its trigger off.
    fn act(
        &mut self,
        action: &Action,
        occasion: (&str, usize),
        cause: Option<UnitId>,
        world: &mut World,
    ) -> Result<()> {
        let Self { scene, members, launchers, .. } = self;
        match *action {
            Action::Launch(index) | Action::LaunchAtCause(index) => {
                let aims = matches!(action, Action::LaunchAtCause(_));
                let cause = cause.filter(|&unit| aims && world.position(unit).is_some());
                let launcher = &scene.launchers[index];
                launcher.fire(launcher.count, cause, &mut launchers[index], members, world)
            }
            // Only a trigger has this, and the world does it.
            Action::Signal(_) => Ok(()),
            Action::Stage(ref change) => self.change_stage(change, world),
            Action::Combat(ref tactic) => tactic.carry_out(occasion, members, world),
            Action::Spawn(group) => {
                let first_new = members.units[group].len();
                self.spawn(group, world)?;
                self.follow_newcomers(Party::Group(group), world)?;
                self.give_first_orders(group, Intake::Since(first_new), world)
            }
            Action::Board(group, set) => {
                let riders = members.survivors(group, world).len() as u32;
                let seats =
                    scene.stage.platforms[set].seats(riders, &members.platforms[set], world);
                scene.groups[group].lay_out(Spots::Seats(&seats), &members.units[group], world)
            }
            Action::Remove(group) => {
                world.remove_units(members.survivors(group, world))?;
                (members.units[group], members.rolls[group]) = (Vec::new(), Roll::default());
                Ok(())
            }
            Action::Move(group, ref shape) => scene.groups[group].lay_out(
                Spots::Shape(shape),
                members.survivors(group, world),
                world,
            ),
            Action::SetVelocity(group, velocity) => members
                .survivors(group, world)
                .iter()
                .try_for_each(|&unit| world.set_velocity(unit, velocity)),
            Action::Order(group, ref order) => {
                self.give(order, (group, Intake::Since(0)), occasion, world)
            }
            Action::SetController(group, controller) => {
                world.set_controllers(members.survivors(group, world), controller)
            }
            Action::Wake(group) => members.units[group].iter().try_for_each(|&id| {
                let is_pawn = world.unit(id).is_some_and(|unit| unit.controller.is_some());
                if is_pawn { world.wake(id) } else { Ok(()) }
            }),
            Action::SetObservers(ref observers) => {
                self.observers = observers.clone();
                observers.appoint(members, world)
            }
            Action::Paint(ref region, surface) => world.paint(region, surface),
            Action::SetWaterLevel(level) => world.set_water_level(level),
        }
    }
}
