//! All that changes in a simulation beside its world, and the work around each tick.

use std::sync::Arc;

use super::command::Action;
use super::group::Layout;
use super::launcher::{Launcher, Progress};
use super::lod::Observers;
use super::mirror::Relay;
use super::order::GroupOrder;
use super::scene::Scene;
use crate::model::{Event, Result, UnitId};
use crate::store::clone_reusing_buffers;
use crate::world::World;

#[derive(Debug)]
pub(super) struct State {
    pub scene: Arc<Scene>,
    /// The units of each group, in the order in which they were spawned.
    pub groups: Vec<Vec<UnitId>>,
    /// By group. Only a mirror's holds anything.
    relays: Vec<Relay>,
    launchers: Vec<Progress>,
    observers: Observers,
}

clone_reusing_buffers!(State { scene, groups, relays, launchers, observers });

impl State {
    /// Puts into the world all that is there from the start.
    pub fn new(scene: Scene, world: &mut World) -> Result<Self> {
        let scene = Arc::new(scene);
        let mut state = Self {
            scene: Arc::clone(&scene),
            groups: vec![Vec::new(); scene.groups.len()],
            relays: vec![Relay::default(); scene.groups.len()],
            launchers: vec![Progress::default(); scene.launchers.len()],
            observers: scene.observers.clone(),
        };
        // Orders can be about a group that is written later.
        scene.first_groups.iter().try_for_each(|&group| state.spawn(group, world))?;
        scene
            .first_groups
            .iter()
            .try_for_each(|&group| state.give_first_orders(group, 0, world))?;
        state.observers.appoint(&state.groups, world)?;
        Ok(state)
    }

    #[inline(never)]
    pub fn issue_commands(&mut self, world: &mut World) -> Result<()> {
        let scene = Arc::clone(&self.scene);
        for ((group, members), relay) in scene.groups.iter().zip(&self.groups).zip(&mut self.relays)
        {
            group.steer(members, world)?;
            group.mirror().map_or(Ok(()), |mirror| mirror.deliver(relay, world))?;
        }
        for (serial, command) in scene.commands_before(world.tick()).iter().enumerate() {
            self.act(&command.action, serial, world)?;
        }
        for (launcher, progress) in scene.launchers.iter().zip(&mut self.launchers) {
            launcher.fire(launcher.due(world.tick(), progress), progress, &self.groups, world)?;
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
        for (group, relay) in self.scene.groups.iter().zip(&mut self.relays) {
            if let Some(mirror) = group.mirror() {
                mirror.collect(relay, world);
            }
        }
    }

    /// `serial` is the command's place among those of its tick.
    fn act(&mut self, action: &Action, serial: usize, world: &mut World) -> Result<()> {
        let Self { scene, groups, launchers, .. } = self;
        match *action {
            Action::Launch(index) => {
                let launcher = &scene.launchers[index];
                launcher.fire(launcher.count, &mut launchers[index], groups, world)
            }
            Action::Spawn(group) => {
                let first_new = groups[group].len();
                self.spawn(group, world)?;
                if self.observers.groups.contains(&group) {
                    self.observers.appoint(&self.groups, world)?;
                }
                self.give_first_orders(group, first_new, world)
            }
            Action::Remove(group) => {
                world.remove_units(survivors(&mut groups[group], world))?;
                groups[group].clear();
                Ok(())
            }
            Action::Move(group, ref shape) => {
                scene.groups[group].lay_out(shape, survivors(&mut groups[group], world), world)
            }
            Action::SetVelocity(group, velocity) => survivors(&mut groups[group], world)
                .iter()
                .try_for_each(|&unit| world.set_velocity(unit, velocity)),
            Action::Order(group, ref order) => {
                self.give(order, (group, 0), ("command", serial), world)
            }
            Action::SetController(group, controller) => {
                world.set_controllers(survivors(&mut groups[group], world), controller)
            }
            Action::Wake(group) => groups[group].iter().try_for_each(|&id| {
                let is_pawn = world.unit(id).is_some_and(|unit| unit.controller.is_some());
                if is_pawn { world.wake(id) } else { Ok(()) }
            }),
            Action::SetObservers(ref observers) => {
                self.observers = observers.clone();
                observers.appoint(groups, world)
            }
            Action::Paint(ref region, surface) => world.paint(region, surface),
            Action::SetWaterLevel(level) => world.set_water_level(level),
        }
    }

    fn spawn(&mut self, index: usize, world: &mut World) -> Result<()> {
        let group = &self.scene.groups[index];
        match &group.layout {
            Layout::Place(shape, count) => {
                group.spawn(shape, *count, &mut self.groups[index], world)
            }
            Layout::Mirror(mirror) => {
                let senders = &self.groups[mirror.source];
                let receivers = mirror.spawn(group, senders, &mut self.relays[index], world)?;
                self.groups[index].extend(receivers);
                Ok(())
            }
        }
    }

    fn give_first_orders(&self, group: usize, first_new: usize, world: &mut World) -> Result<()> {
        let orders = &self.scene.groups[group].orders;
        (first_new * orders.len()..).zip(orders).try_for_each(|(serial, order)| {
            self.give(order, (group, first_new), ("orders", serial), world)
        })
    }

    /// Orders the members of a group from `first` on.
    fn give(
        &self,
        order: &GroupOrder,
        (index, first): (usize, usize),
        (purpose, serial): (&str, usize),
        world: &mut World,
    ) -> Result<()> {
        let group = &self.scene.groups[index];
        let subjects = order.about.map_or(&[][..], |about| &self.groups[about]);
        let mut chance = group.chance(purpose, serial, world);
        order.give(&self.groups[index][first..], subjects, &group.footprint, &mut chance, world)
    }
}

/// A group's members, less any that the host has removed.
fn survivors<'a>(members: &'a mut Vec<UnitId>, world: &World) -> &'a [UnitId] {
    members.retain(|&unit| world.position(unit).is_some());
    members
}
