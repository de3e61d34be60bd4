//! What journeys read of the world.

use super::journey::{Journey, Travel};
use crate::lanes::V2;
use crate::navigation::{Clearance, Ground, Map, Maps, Passage, SearchScratch};
use crate::store::Workers;
use crate::unit::{Context, Index, Intent, QueryScratch, Table};

/// The longest line that is looked along outside a search's budget, in the terrain's cells.
pub(crate) const SIGHT: f32 = 64.0;
/// How often a pawn looks out for its neighbours, each second. It reviews its progress half as often.
const LOOKS: f32 = 8.0;

#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub table: &'a Table,
    pub index: &'a Index,
    pub physical: &'a Context<'a>,
    pub maps: &'a Maps,
    pub tick: u64,
}

/// A thread's buffers.
#[derive(Debug, Default)]
pub(super) struct Tools {
    pub search: SearchScratch,
    pub found: QueryScratch,
}

impl<'a> Scene<'a> {
    /// `None` if it goes straight, since it flies, it rides or there is no terrain.
    #[inline]
    pub fn passage(&self, slot: usize, intent: &Intent) -> Option<(Ground<'a>, Passage)> {
        let is_grounded = !intent.flies() && self.table.platform(slot).is_none();
        let (terrain, profile) =
            (self.physical.terrain.filter(|_| is_grounded)?, self.table.profile(slot));
        let passage =
            Passage::new(terrain, self.table.radius(slot), &profile.body, profile.slope());
        Some((Ground { terrain, bounds: self.physical.physics.bounds }, passage))
    }

    pub fn clearance(&self, slot: usize, intent: &Intent) -> Option<Clearance<'a>> {
        self.passage(slot, intent)
            .map(|(ground, it)| self.maps.clearance(ground, it, &Workers::new(1)))
    }

    pub fn map(&self, slot: usize, intent: &Intent) -> Option<Map<'a>> {
        self.passage(slot, intent).map(|(ground, it)| self.maps.map(ground, it, &Workers::new(1)))
    }

    #[inline]
    pub fn prefetch_ground(&self, V2 { x, y }: V2) {
        self.physical.terrain.into_iter().for_each(|terrain| terrain.prefetch(x, y));
    }

    /// Whether a body can be `within` some distance of a point, as far as the bounds go.
    #[inline]
    pub fn is_in_bounds(&self, slot: usize, point: V2, within: f32) -> bool {
        self.physical.physics.has_room_near(point, self.table.radius(slot), within)
    }

    /// How near to its aim a pawn that has stopped, or that others hold back, counts as there.
    #[inline]
    pub fn nearness(&self, slot: usize) -> f32 {
        3.0 * self.table.radius(slot) + self.table.step(slot).length() + 0.1
    }

    /// The ticks between two looks for neighbours.
    #[inline]
    pub(super) fn look_period(&self) -> u64 {
        ((self.physical.physics.tick_rate / LOOKS).round() as u64).max(1)
    }

    /// The seconds between two reviews.
    #[inline]
    pub(super) fn review_seconds(&self) -> f32 {
        2.0 * self.look_period() as f32 * self.physical.physics.seconds
    }

    /// What a pawn that has gone as far as it will is to report. Other bodies do not count.
    pub(super) fn verdict(
        &self,
        slot: usize,
        journey: &Journey,
        intent: &Intent,
        tools: &mut Tools,
    ) -> Travel {
        let (place, point, within) =
            (self.table.point(slot), journey.trip.point, journey.trip.within);
        let goal = self.physical.physics.confine(point, self.table.radius(slot));
        let can_reach = |map: Map, search| {
            map.reach(place, goal, search)
                .is_some_and(|it| it.is_there || (it.end - point).length() <= within)
        };
        let arrives = self.is_in_bounds(slot, point, within)
            && ((point - place).length() <= within
                || self.clearance(slot, intent).is_none_or(|it| it.sees_from(place, goal))
                || self.map(slot, intent).is_some_and(|map| can_reach(map, &mut tools.search)));
        if arrives { Travel::Arrived } else { Travel::Unreachable }
    }
}
