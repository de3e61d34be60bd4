//! Steps for the one unit that set a trigger off.

use glam::Vec3;

use super::director::Director;
use super::fault::{Blame, StepResult};
use super::groups::Occasion;
use crate::scenario::commands::{Need, Step};
use crate::scenario::layout::{Footprint, Rng, stream};
use crate::scenario::read::{SceneryIndex, Units};
use crate::scenario::units::{Layout, Spots, subject_for};
use crate::{Unit, UnitId, World};

/// The unit that set a trigger off.
#[derive(Clone, Copy)]
pub(crate) struct Cause {
    pub unit: UnitId,
    /// `None` for a unit of the host's, and for one that no step needs it of.
    pub member: Option<Member>,
}

/// Where a unit belongs, which gives it a spot of its own in a layout.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub group: usize,
    pub number: u32,
    pub count: u32,
}

impl Director {
    /// The causes of the latest tick's steps that lay them out, in id order. One pass over the groups
    /// finds them all.
    pub fn find_causes(&self, world: &World) -> Vec<Cause> {
        let needs_member = |trigger, key: u32| {
            let steps = &self.scene.triggers[self.members.trigger_index(trigger)?].steps;
            steps.get(key as usize).filter(|step| step.lays_out_cause())
        };
        let actions = world.deferred_actions().iter();
        let units = actions.filter_map(|it| needs_member(it.trigger, it.key).and(it.by));
        let mut causes: Vec<_> = units.map(|unit| Cause { unit, member: None }).collect();
        if causes.is_empty() {
            return causes;
        }
        causes.sort_unstable_by_key(|cause| cause.unit);
        causes.dedup_by_key(|cause| cause.unit);
        for (group, units) in self.members.units.iter().enumerate() {
            let count = match self.scene.groups[group].layout {
                Layout::Shape(_, count) | Layout::Decks(_, count) => count.max(1),
                Layout::Mirror(_) => units.len() as u32,
            };
            for (index, unit) in units.iter().enumerate() {
                if let Ok(found) = causes.binary_search_by_key(unit, |cause| cause.unit) {
                    let number = self.members.numberings[group].number_of(index) % count;
                    causes[found].member = Some(Member { group, number, count });
                }
            }
        }
        causes
    }

    /// Does a step whose subject is the cause. Units of many kinds may set one trigger off, so a real
    /// run passes over one that cannot take the step.
    pub fn perform_for_cause(
        &mut self,
        step: &Step,
        occasion: Occasion,
        cause: Cause,
        world: &mut World,
    ) -> StepResult {
        let done = self.try_for_cause(step, occasion, cause, world);
        if self.census.is_some() { done } else { Ok(()) }
    }

    fn try_for_cause(
        &mut self,
        step: &Step,
        (purpose, serial): Occasion,
        Cause { unit, member }: Cause,
        world: &mut World,
    ) -> StepResult {
        let group = member.map(|member| &self.scene.groups[member.group]);
        let (number, count) = member.map_or((0, 1), |member| (member.number, member.count));
        let anywhere = Footprint::new(&Unit::at(Vec3::ZERO), Default::default());
        let footprint = group.map_or(&anywhere, |group| &group.footprint);
        let who = stream("cause", purpose).wrapping_add(serial as u64);
        let mut rng = Rng::new(world.seed(), who, world.tick());
        let require = |need: &Need, world: &World| {
            member.map_or(Ok(()), |member| self.require_need(member.group, need, world))
        };
        match *step {
            Step::ForUnits(_, ref need, ref command) => {
                require(need, world)?;
                if need.is_met(unit, world) {
                    world.apply(&command(unit))?;
                }
            }
            // The rest of its group stays, so a dry run keeps its stand-in.
            Step::Despawn(_) if self.census.is_some() => {}
            Step::Despawn(_) => world.remove_unit(unit)?,
            Step::Move(_, ref shape) => {
                world.move_unit(unit, footprint.spot(shape, number, count, &mut rng, world))?;
            }
            Step::Board(_, set) => {
                let rider = group.filter(|group| group.template.body.is_some());
                let problem = || "only a unit with a `body` can ride".into();
                self.require(rider.is_some(), Blame::Argument("group"), problem)?;
                self.require_scenery(SceneryIndex::Platforms(set), Blame::Argument("to"))?;
                let decks = &self.members.platforms[set];
                let deck = (number as usize).checked_rem(decks.len()).map(|at| &decks[at..=at]);
                let seats = self.scene.platforms[set].seats(1, deck.unwrap_or_default(), world);
                match (group, seats.first()) {
                    (Some(group), _) => group.lay_out(Spots::Seats(&seats), &[unit], world)?,
                    (None, Some(&seat)) => world.move_unit(unit, seat)?,
                    (None, None) => {}
                }
            }
            Step::Order(_, ref order) => {
                require(&Need::Controller, world)?;
                let subjects = self.subjects(order.about, Blame::Argument("to"))?;
                let pawn = ([(unit, number)].into_iter(), count);
                let given = order.give(pawn, subjects, footprint, &mut rng, world);
                Blame::Argument("to").instead(given)?;
            }
            Step::Attack(_, targets) => {
                require(&Need::Weapon, world)?;
                let targets = self.subjects(targets, Blame::Argument("target"))?;
                if Need::Weapon.is_met(unit, world) {
                    world.attack(unit, subject_for(unit, number as usize, targets))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The units that a step is about. In a dry run a group must have some.
    pub fn subjects(&self, units: Option<Units>, blame: Blame) -> StepResult<&[UnitId]> {
        Ok(match units {
            Some(Units::Group(group)) => {
                self.require_units(group, blame)?;
                &self.members.units[group]
            }
            Some(Units::Cause) => self.members.cause.as_slice(),
            None => &[],
        })
    }
}
