//! What a scenario has put into its world, by the index of the table that describes it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::buffers::{clone_into_buffers, release_spare};
use super::numbering::Numbering;
use crate::scenario::read::Selector;
use crate::{MissileId, PlatformId, SolidId, Target, TriggerId, UnitId, VineId, World};

/// A host may have removed any of these.
#[derive(Serialize, Deserialize)]
pub(crate) struct Members {
    /// In the order in which they were spawned, and without those that died.
    pub units: Vec<Vec<UnitId>>,
    #[serde(rename = "rolls")]
    pub numberings: Vec<Numbering>,
    /// By launcher, those in the air. Only one that something watches has any.
    pub missiles: Vec<Vec<MissileId>>,
    pub solids: Vec<Vec<SolidId>>,
    /// These three are in id order, so that an event's table is soon found.
    pub platforms: Vec<Vec<PlatformId>>,
    pub vines: Vec<Vec<VineId>>,
    /// With the index of its table. One stays after its removal, until it is added again.
    pub triggers: Vec<(TriggerId, usize)>,
    /// The same, by table.
    #[serde(skip)]
    pub latest_triggers: Vec<Option<TriggerId>>,
    /// The unit that set off the trigger of the step that is being done.
    #[serde(skip)]
    pub cause: Option<UnitId>,
}

clone_into_buffers!(Members {
    units,
    numberings,
    missiles,
    solids,
    platforms,
    vines,
    triggers,
    latest_triggers,
    cause
});

impl Members {
    /// The member that `choose` picks, given how many there are.
    #[inline(always)]
    pub fn pick(&self, selector: Selector, choose: impl FnOnce(usize) -> usize) -> Option<Target> {
        match selector {
            Selector::Group(group) => {
                let units = &self.units[group];
                units.get(choose(units.len())).map(|&unit| unit.into())
            }
            Selector::Platforms(set) => {
                let platforms = &self.platforms[set];
                platforms.get(choose(platforms.len())).map(|&platform| platform.into())
            }
            Selector::Missiles(launcher) => {
                let missiles = &self.missiles[launcher];
                missiles.get(choose(missiles.len())).map(|&missile| missile.into())
            }
            Selector::Cause => self.cause.filter(|_| choose(1) == 0).map(Target::Unit),
        }
    }

    /// The members that still exist.
    pub fn living(&self, selector: Selector, world: &World) -> impl Iterator<Item = Target> {
        let all = (0..).map_while(move |index| self.pick(selector, |_| index));
        all.filter(|&member| position_of(member, world).is_some())
    }

    /// A group's units, once any that the host has removed are dropped.
    pub fn survivors(&mut self, group: usize, world: &World) -> &[UnitId] {
        self.numberings[group].remove_if(&mut self.units[group], |unit| !world.has_unit(unit));
        &self.units[group]
    }

    /// Drops the units that are gone, and appends each with its group to `lost`.
    #[inline(never)]
    pub fn remove_dead(&mut self, lost: &mut Vec<(UnitId, usize)>, world: &World) {
        for (group, (units, numbering)) in
            self.units.iter_mut().zip(&mut self.numberings).enumerate()
        {
            numbering.remove_if(units, |unit| {
                let is_lost = !world.has_unit(unit);
                lost.extend(is_lost.then_some((unit, group)));
                is_lost
            });
        }
    }

    pub fn forget_ended_missiles(&mut self, world: &World) {
        for missiles in &mut self.missiles {
            missiles.retain(|&missile| world.has_missile(missile));
            release_spare(missiles);
        }
    }

    pub fn first_unit(&self, group: usize, world: &World) -> Option<UnitId> {
        self.units[group].iter().copied().find(|&unit| world.has_unit(unit))
    }

    pub fn note_trigger(&mut self, index: usize, id: TriggerId) {
        let earlier = self.latest_triggers[index].replace(id);
        if let Some(at) =
            earlier.and_then(|earlier| self.triggers.binary_search(&(earlier, index)).ok())
        {
            self.triggers.remove(at);
        }
        self.triggers.insert(self.triggers.partition_point(|&(other, _)| other < id), (id, index));
    }

    pub fn trigger_index(&self, id: TriggerId) -> Option<usize> {
        let found = self.triggers.binary_search_by_key(&id, |&(id, _)| id);
        found.ok().map(|at| self.triggers[at].1)
    }
}

/// Which of some sorted lists holds an id.
pub(crate) fn set_of<Id: Ord>(sets: &[Vec<Id>], id: Id) -> Option<usize> {
    sets.iter().position(|set| set.binary_search(&id).is_ok())
}

#[inline(always)]
pub(crate) fn position_of(target: Target, world: &World) -> Option<Vec3> {
    match target {
        Target::Point(point) => Some(point),
        Target::Unit(unit) => world.position(unit),
        Target::Platform(platform) => world.platform(platform).map(|status| status.position),
        Target::Missile(missile) => world.missile(missile).map(|status| status.position),
    }
}
