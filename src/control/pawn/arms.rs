//! A pawn's enemies and weapons.

use super::handle::Pawn;
use super::peer::Peer;
use crate::combat::{Engagement, Field};
use crate::lanes::V2;

impl<'a> Pawn<'a> {
    /// Whether another unit is of a team that is neither its own nor an ally.
    #[inline]
    pub fn is_enemy(&self, other: Peer) -> bool {
        self.snapshot.table.teams[self.slot].opposes(self.snapshot.table.teams[other.slot])
    }

    #[inline]
    pub(in crate::control) fn field(&self) -> Field<'a> {
        let surroundings = self.snapshot.surroundings;
        Field {
            table: self.snapshot.table,
            combat: surroundings.combat,
            setting: &surroundings.setting,
        }
    }

    #[inline]
    pub(in crate::control) fn prefetch_arms(&self) {
        self.snapshot.surroundings.combat.arms.prefetch(self.slot);
        self.snapshot.shared.journeys.prefetch(self.slot);
        self.scene().prefetch_ground(self.point());
    }

    /// The slot of the enemy that its weapons have found for it to go after.
    #[inline]
    pub(in crate::control) fn sighted(&self) -> Option<usize> {
        self.snapshot.table.find(self.snapshot.surroundings.combat.arms.aim(self.slot).sighted?)
    }

    #[inline]
    pub(in crate::control) fn engage(&mut self, engagement: Engagement) {
        let asked = &mut self.outbox.borrow_mut().engagements;
        let latest = asked.last().filter(|(slot, _)| *slot == self.slot).map(|&(_, it)| it);
        if engagement
            != latest
                .unwrap_or_else(|| self.snapshot.surroundings.combat.arms.aim(self.slot).engagement)
        {
            asked.push((self.slot, engagement));
        }
    }

    /// Has its weapons look round as this tick ends, and not wait for their turn.
    #[inline]
    pub(in crate::control) fn alert(&mut self) {
        let engagement = self.snapshot.surroundings.combat.arms.aim(self.slot).engagement;
        let asked = &mut self.outbox.borrow_mut().engagements;
        if asked.last().is_none_or(|(slot, _)| *slot != self.slot) {
            asked.push((self.slot, engagement));
        }
    }

    /// Tells whether it could stand at a point: no wall is there, nor a body that would not make way.
    pub(in crate::control) fn room_finder(&self) -> impl Fn(V2) -> bool {
        let clearance = self.scene().clearance(self.slot, self.intent);
        move |point| {
            self.confined(point) == point
                && self.is_vacant(point)
                && clearance.as_ref().is_none_or(|it| it.eased(point) == Some(point))
        }
    }

    fn is_vacant(&self, point: V2) -> bool {
        let (scene, found) = (self.scene(), &mut self.outbox.borrow_mut().found.slots);
        let (table, height) = (scene.table, self.position().z);
        scene.index.touching(table, point, self.radius(), scene.physical.backend, found);
        !found.iter().map(|&other| other as usize).any(|other| {
            let is_level = (table.position(other).z - height).abs()
                < 1.0 + table.radius(other) + self.radius();
            other != self.slot
                && table.is_collider(other)
                && is_level
                && table.withstands(other, self.slot)
        })
    }
}
