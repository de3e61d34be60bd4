//! Finding something to fire at.

use crate::lanes::{Lanes, V2};
use crate::missile::Missiles;
use crate::model::{MissileId, Team, Teams};
use crate::space::{Circle, ExtraTarget, TeamGrids};
use crate::unit::{Table, plane};

/// Whether it is for missiles, and for which team, from where and how far.
type Query = (bool, Team, V2, f32);

/// Searches the world as the tick's missiles have left it. Each task takes a copy.
#[derive(Clone, Copy)]
pub(crate) struct TargetSearch<'a> {
    pub table: &'a Table,
    missiles: &'a Missiles,
    /// They hold those that have died in this tick too.
    units: &'a TeamGrids,
    interceptable: &'a TeamGrids,
    /// A stack of units or of missiles asks the same thing over and over.
    latest: Option<(Query, Option<(u32, f32)>)>,
}

impl<'a> TargetSearch<'a> {
    pub fn new(
        table: &'a Table,
        missiles: &'a Missiles,
        units: &'a TeamGrids,
        interceptable: &'a TeamGrids,
    ) -> Self {
        Self { table, missiles, units, interceptable, latest: None }
    }

    /// From a point to a unit's edge, in the ground plane.
    #[inline]
    pub(super) fn distance(&self, from: V2, slot: usize) -> f32 {
        let (centre, radius) = self.disc(slot);
        ((centre - from).length() - radius).at_least(0.0)
    }

    #[inline]
    fn disc(&self, slot: usize) -> (V2, f32) {
        let place = &self.table.positions[slot];
        (plane(place), place[3])
    }

    /// The slot of a team's nearest enemy within `range`, the lowest on a tie.
    pub(super) fn nearest_enemy(&mut self, team: Team, from: V2, range: f32) -> Option<usize> {
        self.nearest((false, team, from, range)).map(|(slot, _)| slot as usize)
    }

    /// Likewise of its enemies' interceptable missiles that nothing is after, and how far it is.
    pub(super) fn nearest_threat(
        &mut self,
        team: Team,
        from: V2,
        range: f32,
    ) -> Option<(MissileId, f32)> {
        let (slot, distance) = self.nearest((true, team, from, range))?;
        Some((self.missiles.in_slot(slot as usize)?, distance))
    }

    fn nearest(&mut self, query: Query) -> Option<(u32, f32)> {
        if let Some((_, found)) = self.latest.filter(|(latest, _)| *latest == query) {
            return found;
        }
        let (is_for_missiles, team, from, range) = query;
        let enemies = team.bits_of(Teams::Enemies);
        let found = if is_for_missiles {
            let is_free = |slot: u32| {
                let missile = self.missiles.in_slot(slot as usize);
                missile.is_some_and(|id| !self.table.targets.is_followed(ExtraTarget::Missile(id)))
            };
            let point = |circle: Circle| (V2::new(circle.x, circle.y), 0.0);
            self.interceptable.nearest(enemies, (from, range), point, is_free)
        } else {
            let lives = |slot: u32| self.table.slots.is_live(slot as usize);
            self.units.nearest(
                enemies,
                (from, range),
                |circle| self.disc(circle.id as usize),
                lives,
            )
        };
        self.latest = Some((query, found));
        found
    }
}
