//! Bringing a group's units into the world, at a spawn or in a wave, and giving them orders.

use super::census::{STAND_INS, check_limit};
use super::director::Director;
use super::fault::{Blame, StepResult};
use crate::scenario::read::{SceneryIndex, Selector};
use crate::scenario::units::{Group, GroupOrder, Layout, Spots, policy_name};
use crate::{ControllerId, Order, Result, UnitId, World};

/// The most points that one order draws for a group, which take a gigabyte.
const DRAWN_POINTS: usize = 1 << 27;

/// The units of a group that an order is for.
#[derive(Clone, Copy)]
pub(crate) enum Recipients<'a> {
    All,
    /// Those from this index on, which share out a layout among themselves.
    Spawned(usize),
    /// The last ones, which have taken these numbers in a layout of `count`.
    Wave {
        numbers: &'a [u32],
        count: u32,
    },
}

/// Tells apart the things that a tick does, so that each has random numbers of its own: their kind,
/// and the serial number among those.
pub(crate) type Occasion = (&'static str, usize);

impl Director {
    pub fn spawn(&mut self, index: usize, world: &mut World) -> StepResult {
        let layout = &self.scene.groups[index].layout;
        match *layout {
            Layout::Shape(..) => {}
            Layout::Decks(set, _) => {
                self.require_scenery(SceneryIndex::Platforms(set), Blame::Action)?;
            }
            Layout::Mirror(ref mirror) => self.require_units(mirror.source, Blame::Action)?,
        }
        self.census.iter_mut().for_each(|census| census.spawn(index, layout));
        self.members.numberings[index].is_spawned = true;
        match *layout {
            Layout::Shape(_, count) | Layout::Decks(_, count) => {
                let count = if self.census.is_some() { STAND_INS } else { count };
                self.place(index, (&mut (0..count), count), world)?;
            }
            Layout::Mirror(ref mirror) => {
                let (template, units) =
                    (&self.scene.groups[index].template, &mut self.members.units);
                let queue = &mut self.queues[index];
                let receivers = mirror.spawn(template, &units[mirror.source], queue, world)?;
                units[index].extend(receivers);
            }
        }
        self.follow_newcomers(Selector::Group(index), world)
    }

    pub fn despawn(&mut self, group: usize, world: &mut World) -> StepResult {
        world.remove_units(self.members.survivors(group, world))?;
        (self.members.units[group], self.members.numberings[group]) = Default::default();
        match &mut self.census {
            Some(census) => census.groups[group] = 0,
            None => self.queues.iter_mut().for_each(|queue| queue.forget_removed(world)),
        }
        Ok(())
    }

    /// Brings a group that has waves back up to its count.
    #[inline(never)]
    pub fn reinforce(&mut self, index: usize, world: &mut World) -> StepResult {
        let (group, members) = (&self.scene.groups[index], &mut self.members);
        let (Layout::Shape(_, count) | Layout::Decks(_, count)) = group.layout else {
            return Ok(());
        };
        let present = members.survivors(index, world).len();
        let numbers = members.numberings[index].free_numbers(present, count);
        if numbers.is_empty() || !members.numberings[index].is_spawned {
            return Ok(());
        }
        let indices = &mut numbers.iter().copied();
        match group.waves.as_ref().and_then(|waves| waves.entry.as_ref()) {
            Some(entry) => {
                group.spawn(Spots::Shape(entry), (indices, count), &mut members.units[index], world)
            }
            None => self.place(index, (indices, count), world),
        }?;
        // Riders do not come while there is no deck.
        let numbers = &numbers[..self.members.units[index].len() - present];
        self.members.numberings[index].assign(present, numbers);
        self.follow_newcomers(Selector::Group(index), world)?;
        self.give_first_orders(index, Recipients::Wave { numbers, count }, world)
    }

    /// Spawns units at some indices of a layout of `count` in a group's own place. A mirror has none.
    fn place(
        &mut self,
        index: usize,
        (indices, count): (&mut dyn Iterator<Item = u32>, u32),
        world: &mut World,
    ) -> Result<()> {
        let (group, units) = (&self.scene.groups[index], &mut self.members.units[index]);
        match group.layout {
            Layout::Shape(ref shape, _) => {
                group.spawn(Spots::Shape(shape), (indices, count), units, world)
            }
            Layout::Decks(set, _) => {
                let seats =
                    self.scene.platforms[set].seats(count, &self.members.platforms[set], world);
                group.spawn(Spots::Seats(&seats), (indices, count), units, world)
            }
            Layout::Mirror(_) => Ok(()),
        }
    }

    pub fn give_first_orders(&self, group: usize, to: Recipients, world: &mut World) -> StepResult {
        let (scene, units) = (&self.scene, &self.members.units[group]);
        let first = to.first_of(units.len());
        let Group { agent, script, policy, ref orders, .. } = scene.groups[group];
        if let Some(agent) = agent {
            world.set_agents(&units[first..], Some(&scene.agents[agent].name))?;
        }
        if let Some(script) = script {
            let started =
                world.order_all(&units[first..], &Order::script(scene.scripts[script].name()));
            Blame::Table(("units", group), "script").instead(started)?;
        }
        if let Some(policy) = policy {
            world.order_all(&units[first..], &Order::policy(policy_name(policy)))?;
        }
        for (index, order) in orders.iter().enumerate() {
            let given =
                self.give(order, (group, to), ("orders", first * orders.len() + index), world);
            Blame::FirstOrder(group, index).instead(given)?;
        }
        Ok(())
    }

    pub fn give(
        &self,
        order: &GroupOrder,
        (index, to): (usize, Recipients),
        (purpose, serial): Occasion,
        world: &mut World,
    ) -> StepResult {
        let (group, units) = (&self.scene.groups[index], &self.members.units[index]);
        let mut pawns = &units[to.first_of(units.len())..];
        let subjects = self.subjects(order.about, Blame::Action)?;
        let judged: Vec<_>;
        if let Some(census) = &self.census {
            let is_first = !matches!(to, Recipients::All);
            let count = if is_first { census.latest_spawns[index] } else { census.groups[index] };
            let (what, points) = ("the number of points drawn for the group", order.own_points());
            check_limit(what, count * points as u64, DRAWN_POINTS, Blame::Action)?;
            // Whether a host's controller takes a later order may depend on what has happened by then.
            let is_judged =
                |&id: &UnitId| is_first || group.policy.is_some() || is_built_in(id, world);
            judged = pawns.iter().copied().filter(is_judged).collect();
            pawns = &judged;
        }
        let (numbers, count) = match to {
            Recipients::All | Recipients::Spawned(_) => (&[][..], pawns.len() as u32),
            Recipients::Wave { numbers, count } => (numbers, count),
        };
        let ranked = pawns.iter().copied().zip(numbers.iter().copied().chain(0..));
        let mut rng = group.rng(purpose, serial, world);
        Ok(order.give((ranked, count), subjects, &group.footprint, &mut rng, world)?)
    }
}

fn is_built_in(pawn: UnitId, world: &World) -> bool {
    use ControllerId as Kind;
    let controller = world.unit(pawn).and_then(|pawn| pawn.controller);
    matches!(controller, Some(Kind::PLAYER | Kind::AI | Kind::REMOTE | Kind::SCRIPTED))
}

impl Recipients<'_> {
    /// The index of the first, in a group of this many.
    fn first_of(self, units: usize) -> usize {
        match self {
            Self::All => 0,
            Self::Spawned(first) => first,
            Self::Wave { numbers, .. } => units - numbers.len(),
        }
    }
}
