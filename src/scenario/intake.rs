//! Bringing a group's units into the world, at a spawn or in a wave, and giving them orders.

use super::group::{Group, Layout, Spots};
use super::members::Party;
use super::order::GroupOrder;
use super::state::State;
use crate::model::{Order, Result};
use crate::world::World;

/// The last units of a group.
#[derive(Clone, Copy)]
pub(super) enum Intake<'a> {
    /// Those from this index on, which share out a layout among themselves.
    Since(usize),
    /// Those that have taken these numbers in a layout of `count`.
    Wave { numbers: &'a [u32], count: u32 },
}

impl State {
    pub fn spawn(&mut self, index: usize, world: &mut World) -> Result<()> {
        let (group, members) = (&self.scene.groups[index], &mut self.members);
        members.rolls[index].is_in_the_field = true;
        match &group.layout {
            &Layout::Place(_, count) | &Layout::Decks(_, count) => {
                self.place(index, 0..count, world)
            }
            Layout::Mirror(mirror) => {
                let senders = &members.units[mirror.source];
                let receivers = mirror.spawn(group, senders, &mut self.relays[index], world)?;
                members.units[index].extend(receivers);
                Ok(())
            }
        }
    }

    /// Brings a group that has waves back up to its count.
    #[inline(never)]
    pub fn reinforce(&mut self, index: usize, world: &mut World) -> Result<()> {
        let (group, members) = (&self.scene.groups[index], &mut self.members);
        let (Layout::Place(_, count) | Layout::Decks(_, count)) = group.layout else {
            return Ok(());
        };
        let present = members.survivors(index, world).len();
        let numbers = members.rolls[index].vacancies(present, count);
        if numbers.is_empty() || !members.rolls[index].is_in_the_field {
            return Ok(());
        }
        let indices = numbers.iter().copied();
        match group.waves.as_ref().and_then(|waves| waves.entry.as_ref()) {
            Some(entry) => {
                group.spawn(Spots::Shape(entry), (indices, count), &mut members.units[index], world)
            }
            None => self.place(index, indices, world),
        }?;
        // Riders do not come while there is no deck.
        let numbers = &numbers[..self.members.units[index].len() - present];
        self.members.rolls[index].enlist(present, numbers);
        self.follow_newcomers(Party::Group(index), world)?;
        self.give_first_orders(index, Intake::Wave { numbers, count }, world)
    }

    /// Spawns units at some indices of a group's own place. A mirror has none.
    fn place(
        &mut self,
        index: usize,
        indices: impl Iterator<Item = u32>,
        world: &mut World,
    ) -> Result<()> {
        let (group, units) = (&self.scene.groups[index], &mut self.members.units[index]);
        match group.layout {
            Layout::Place(ref shape, count) => {
                group.spawn(Spots::Shape(shape), (indices, count), units, world)
            }
            Layout::Decks(set, count) => {
                let decks = &self.members.platforms[set];
                let seats = self.scene.stage.platforms[set].seats(count, decks, world);
                group.spawn(Spots::Seats(&seats), (indices, count), units, world)
            }
            Layout::Mirror(_) => Ok(()),
        }
    }

    pub fn give_first_orders(&self, group: usize, intake: Intake, world: &mut World) -> Result<()> {
        let (stage, units) = (&self.scene.stage, &self.members.units[group]);
        let first = intake.first_of(units.len());
        let Group { agent, script, ref orders, .. } = self.scene.groups[group];
        if let Some(agent) = agent {
            world.set_agents(&units[first..], Some(&stage.agents[agent].name))?;
        }
        if let Some(script) = script {
            world.order_all(&units[first..], &Order::script(stage.scripts[script].name()))?;
        }
        (first * orders.len()..).zip(orders).try_for_each(|(serial, order)| {
            self.give(order, (group, intake), ("orders", serial), world)
        })
    }

    pub fn give(
        &self,
        order: &GroupOrder,
        (index, intake): (usize, Intake),
        (purpose, serial): (&str, usize),
        world: &mut World,
    ) -> Result<()> {
        let (group, units) = (&self.scene.groups[index], &self.members.units[index]);
        let pawns = &units[intake.first_of(units.len())..];
        let (numbers, count) = match intake {
            Intake::Since(_) => (&[][..], pawns.len() as u32),
            Intake::Wave { numbers, count } => (numbers, count),
        };
        let ranked = pawns.iter().copied().zip(numbers.iter().copied().chain(0..));
        let subjects = order.about.map_or(&[][..], |about| &self.members.units[about]);
        let mut chance = group.chance(purpose, serial, world);
        order.give((ranked, count), subjects, &group.footprint, &mut chance, world)
    }
}

impl Intake<'_> {
    /// The index of its first, in a group of this many.
    fn first_of(self, units: usize) -> usize {
        match self {
            Self::Since(first) => first,
            Self::Wave { numbers, .. } => units - numbers.len(),
        }
    }
}
