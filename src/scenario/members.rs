//! What a scenario has put into its world, by the index of the table that describes it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::roll::Roll;
use super::scene::Scene;
use crate::model::{MissileId, PlatformId, SolidId, Target, TriggerId, UnitId, VineId};
use crate::store::clone_reusing_buffers;
use crate::world::World;

/// A host may have removed any of these.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Members {
    /// In the order in which they were spawned, and without those that died.
    pub units: Vec<Vec<UnitId>>,
    pub rolls: Vec<Roll>,
    /// By launcher, those in the air. Only one that something watches has any.
    pub missiles: Vec<Vec<MissileId>>,
    pub solids: Vec<Vec<SolidId>>,
    /// These three are in id order, so that an event's table is soon found.
    pub platforms: Vec<Vec<PlatformId>>,
    pub vines: Vec<Vec<VineId>>,
    pub triggers: Vec<(TriggerId, usize)>,
}

clone_reusing_buffers!(Members { units, rolls, missiles, solids, platforms, vines, triggers });

/// Things that move, and that missiles, nodes, sensors and observers can follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Party {
    Group(usize),
    Platforms(usize),
    /// A launcher's, which only missiles can follow.
    Missiles(usize),
}

impl Members {
    pub fn none(scene: &Scene) -> Self {
        Self {
            units: vec![Vec::new(); scene.groups.len()],
            rolls: vec![Roll::default(); scene.groups.len()],
            missiles: vec![Vec::new(); scene.launchers.len()],
            solids: vec![Vec::new(); scene.stage.solids.len()],
            platforms: vec![Vec::new(); scene.stage.platforms.len()],
            vines: vec![Vec::new(); scene.stage.vines.len()],
            triggers: Vec::new(),
        }
    }

    /// The member that `choose` picks, given how many there are.
    #[inline(always)]
    pub fn pick(&self, party: Party, choose: impl FnOnce(usize) -> usize) -> Option<Target> {
        match party {
            Party::Group(group) => {
                let units = &self.units[group];
                units.get(choose(units.len())).map(|&unit| unit.into())
            }
            Party::Platforms(set) => {
                let platforms = &self.platforms[set];
                platforms.get(choose(platforms.len())).map(|&platform| platform.into())
            }
            Party::Missiles(launcher) => {
                let missiles = &self.missiles[launcher];
                missiles.get(choose(missiles.len())).map(|&missile| missile.into())
            }
        }
    }

    /// The members that still exist.
    pub fn living(&self, party: Party, world: &World) -> impl Iterator<Item = Target> {
        let all = (0..).map_while(move |index| self.pick(party, |_| index));
        all.filter(|&member| position_of(member, world).is_some())
    }

    /// A group's units, once any that the host has removed are struck off.
    pub fn survivors(&mut self, group: usize, world: &World) -> &[UnitId] {
        self.rolls[group].strike_off(&mut self.units[group], |unit| !world.has_unit(unit));
        &self.units[group]
    }

    /// Strikes off the units that are gone, and appends each with its group to `lost`.
    #[inline(never)]
    pub fn bury(&mut self, lost: &mut Vec<(UnitId, usize)>, world: &World) {
        for (group, (units, roll)) in self.units.iter_mut().zip(&mut self.rolls).enumerate() {
            roll.strike_off(units, |unit| {
                let is_lost = !world.has_unit(unit);
                lost.extend(is_lost.then_some((unit, group)));
                is_lost
            });
        }
    }

    pub fn forget_ended_missiles(&mut self, world: &World) {
        for missiles in &mut self.missiles {
            missiles.retain(|&missile| world.has_missile(missile));
        }
    }

    pub fn first_unit(&self, group: usize, world: &World) -> Option<UnitId> {
        self.units[group].iter().copied().find(|&unit| world.has_unit(unit))
    }

    pub fn trigger_index(&self, id: TriggerId) -> Option<usize> {
        let found = self.triggers.binary_search_by_key(&id, |&(id, _)| id);
        found.ok().map(|at| self.triggers[at].1)
    }
}

/// Which of some sorted lists holds an id.
pub(super) fn set_of<Id: Ord>(sets: &[Vec<Id>], id: Id) -> Option<usize> {
    sets.iter().position(|set| set.binary_search(&id).is_ok())
}

#[inline(always)]
pub(super) fn position_of(target: Target, world: &World) -> Option<Vec3> {
    match target {
        Target::Point(point) => Some(point),
        Target::Unit(unit) => world.position(unit),
        Target::Platform(platform) => world.platform(platform).map(|status| status.position),
        Target::Missile(missile) => world.missile(missile).map(|status| status.position),
    }
}
