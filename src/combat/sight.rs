//! Finding something to fire at.

use crate::lanes::{Lanes, V2};
use crate::missile::Missiles;
use crate::model::{MissileId, Team, Teams};
use crate::space::{Circle, ExtraTarget, TeamGrids};
use crate::unit::{Table, plane};

/// The world as the tick's missiles have left it. Threads can share it.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    pub table: &'a Table,
    pub missiles: &'a Missiles,
    /// The units' ranks, which hold those that have died in this tick too.
    pub units: &'a TeamGrids,
    pub exposed: &'a TeamGrids,
}

impl Sight<'_> {
    /// From a point to a unit's edge, in the ground plane.
    #[inline]
    pub(super) fn distance(&self, from: V2, slot: usize) -> f32 {
        let place = &self.table.places[slot];
        ((plane(place) - from).length() - place[3]).at_least(0.0)
    }

    /// The slot of a team's nearest enemy within `range`, the lowest on a tie, and how far it is.
    pub(super) fn nearest_enemy(&self, team: Team, from: V2, range: f32) -> Option<(usize, f32)> {
        let distance = |circle: Circle| self.distance(from, circle.id as usize);
        let lives = |slot: u32| self.table.slots.is_live(slot as usize);
        let nearest =
            self.units.nearest(team.bits_of(Teams::Enemies), (from, range), distance, lives);
        nearest.map(|(slot, distance)| (slot as usize, distance))
    }

    /// Likewise of its enemies' interceptable missiles that nothing is after.
    pub(super) fn nearest_threat(
        &self,
        team: Team,
        from: V2,
        range: f32,
    ) -> Option<(MissileId, f32)> {
        let distance = |circle: Circle| (V2::new(circle.x, circle.y) - from).length();
        let is_free = |slot: u32| {
            let missile = self.missiles.in_slot(slot as usize);
            missile.is_some_and(|id| !self.table.targets.is_followed(ExtraTarget::Missile(id)))
        };
        let (slot, distance) =
            self.exposed.nearest(team.bits_of(Teams::Enemies), (from, range), distance, is_free)?;
        Some((self.missiles.in_slot(slot as usize)?, distance))
    }
}
