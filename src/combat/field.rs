//! The world as combat reads it.

use super::state::Combat;
use crate::lanes::{Backend, Lanes, Prefetch, V2, V3};
use crate::missile::Plans;
use crate::model::{Classes, Footing, Team, UnitId, Weapon};
use crate::space::Terrain;
use crate::space::shapes::{Gap, Shape};
use crate::space::trace::Solids;
use crate::unit::{Physics, Table};

/// A unit with no body flies if it is clear of the ground, and this many cells above it.
const ALOFT: f32 = 1.0;
/// How far above its roof a building's shots start, in cells.
const EAVES: f32 = 0.05;

/// What no stage of combat changes.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub terrain: Option<&'a Terrain>,
    pub solids: &'a Solids,
    pub plans: &'a Plans,
    pub physics: &'a Physics,
    pub backend: Backend,
    pub least_damage: f32,
    pub seed: u64,
    /// How many ticks are complete.
    pub tick: u64,
}

impl Setting<'_> {
    #[inline]
    pub fn ground(&self, V2 { x, y }: V2) -> f32 {
        self.terrain.map_or(0.0, |terrain| terrain.level().unwrap_or_else(|| terrain.height(x, y)))
    }

    /// A point, raised if need be to some cells above any terrain.
    #[inline]
    pub(super) fn lifted(&self, point: V3, cells: f32) -> V3 {
        match self.terrain {
            Some(_) => point.with_z(point.z.at_least(self.ground(point.plane()) + cells)),
            None => point,
        }
    }
}

/// The methods that take a slot need that of a unit that exists.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub table: &'a Table,
    pub combat: &'a Combat,
    pub setting: &'a Setting<'a>,
}

impl<'a> Field<'a> {
    #[inline]
    pub(super) fn flies(&self, slot: usize) -> bool {
        let table = self.table;
        let height = || table.position(slot).z - self.setting.ground(table.point(slot));
        table.footing(slot) == Footing::Flying
            && (table.is_body(slot) || height() > table.radius(slot).at_least(ALOFT))
    }

    #[inline]
    pub fn classes(&self, slot: usize) -> Classes {
        match self.combat.traits.get(slot).classes {
            own if own.intersects(Classes::GROUND | Classes::AIR) => own,
            own => own | if self.flies(slot) { Classes::AIR } else { Classes::GROUND },
        }
    }

    #[inline]
    pub(super) fn is_of(&self, slot: usize, classes: Classes) -> bool {
        classes == Classes::ALL || self.classes(slot).intersects(classes)
    }

    #[inline]
    pub(super) fn is_excluded(&self, slot: usize, classes: Classes) -> bool {
        classes != Classes::NONE && self.is_of(slot, classes)
    }

    /// Whether its classes let a weapon fire at it.
    #[inline]
    pub(super) fn is_target_for(&self, slot: usize, weapon: &Weapon) -> bool {
        self.is_of(slot, weapon.targets) && !self.is_excluded(slot, weapon.excludes)
    }

    /// Its box, if it is a building.
    #[inline]
    pub(super) fn shape(&self, slot: usize) -> Option<&'a Shape> {
        (self.combat.buildings > 0)
            .then(|| self.combat.traits.get(slot).solid)?
            .map(|id| self.setting.solids.shape(id))
    }

    /// How a point stands to a unit's outline in the ground plane.
    #[inline]
    pub fn gap(&self, from: V2, slot: usize) -> Gap {
        let offset = from - self.table.point(slot);
        let disc =
            Gap { normal: offset.direction(), distance: offset.length() - self.table.radius(slot) };
        self.shape(slot)
            .map(|shape| shape.gap(from))
            .filter(|gap| gap.distance < disc.distance)
            .unwrap_or(disc)
    }

    /// From a point to a unit's edge, in the ground plane.
    #[inline]
    pub fn distance(&self, from: V2, slot: usize) -> f32 {
        let disc = (from - self.table.point(slot)).length() - self.table.radius(slot);
        self.shape(slot).map_or(disc, |shape| shape.gap(from).distance.at_most(disc)).at_least(0.0)
    }

    /// Visits the buildings that may be within `reach` of a point, in no order.
    #[inline]
    pub(super) fn buildings_near(
        &self,
        point: V2,
        reach: f32,
        mut visit: impl FnMut(UnitId, &Shape),
    ) {
        if self.combat.buildings > 0 {
            self.setting.solids.near(point, reach, |solid, shape| {
                solid.owner.into_iter().for_each(|unit| visit(unit, shape))
            });
        }
    }

    #[inline]
    pub(super) fn top(&self, slot: usize) -> V3 {
        let centre = V3::from(self.table.position(slot));
        centre.with_z(
            self.shape(slot)
                .map_or(centre.z + self.table.radius(slot), |shape| shape.heights().end + EAVES),
        )
    }

    #[inline]
    pub(super) fn prefetch_ground(&self, slot: usize) {
        let V2 { x, y } = self.table.point(slot);
        self.setting.terrain.into_iter().for_each(|terrain| terrain.prefetch_heights(x, y));
    }

    /// What a weapon reads of its target.
    #[inline]
    pub(super) fn prefetch_target(&self, slot: usize) {
        self.table.prefetch(slot);
        Prefetch::entry(&self.combat.traits, slot).next::<1>();
    }

    /// In cells a second.
    #[inline]
    pub(super) fn velocity(&self, slot: usize) -> V3 {
        self.table.velocity(slot, self.setting.physics).into()
    }

    /// Whether a team sees any part of a unit.
    #[inline]
    pub fn sees(&self, team: Team, slot: usize) -> bool {
        let fog = &self.combat.fog;
        if !fog.hides_from(team) || self.table.teams[slot].index() == team.index() {
            return true;
        }
        let (centre, half) = (self.table.point(slot), V2::new(0.7, 0.7) * self.table.radius(slot));
        let corners = self
            .shape(slot)
            .map(Shape::bounds)
            .map_or([centre - half, centre + half], |it| [it.low, it.high].map(V3::plane));
        fog.shows_any(team, corners, self.flies(slot))
    }
}
