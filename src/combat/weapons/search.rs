//! Finding the nearest unit or missile of some kind.

use super::aim::Mark;
use crate::combat::bookings::Bookings;
use crate::combat::field::Field;
use crate::lanes::V2;
use crate::missile::Missiles;
use crate::model::{Classes, MissileId, Team, Teams};
use crate::space::{Candidates, Circle, ExtraTarget, TeamGrids, Wanted};

/// The world as the tick's missiles have left it, sorted for searches.
#[derive(Clone, Copy)]
pub(crate) struct Targeting<'a> {
    pub field: Field<'a>,
    pub missiles: &'a Missiles,
    /// They hold those that have died in this tick too.
    pub units: &'a TeamGrids,
    pub buildings: &'a TeamGrids,
    pub interceptable: &'a TeamGrids,
}

/// What to look for: a team's enemies that are of some classes, within a range of a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Query {
    pub team: Team,
    pub classes: Classes,
    pub from: V2,
    pub range: f32,
}

/// A unit is free unless what is on its way will kill it.
struct Enemies<'a>(&'a Field<'a>, &'a Bookings);

impl Candidates for Enemies<'_> {
    #[inline]
    fn disc(&self, circle: Circle) -> (V2, f32) {
        (self.0.table.point(circle.id as usize), self.0.table.radius(circle.id as usize))
    }

    #[inline]
    fn marks(&self, id: u32) -> [u64; 2] {
        let (Self(field, bookings), slot) = (self, id as usize);
        let marks = if field.table.slots.is_live(slot) { field.classes(slot).to_bits() } else { 0 };
        [marks, if marks == 0 || bookings.will_kill(slot, field) { 0 } else { marks }]
    }
}

/// A missile is free unless another is after it, or a weapon has claimed it.
struct Threats<'a>(&'a Targeting<'a>, &'a [u64]);

impl Candidates for Threats<'_> {
    #[inline]
    fn disc(&self, circle: Circle) -> (V2, f32) {
        (V2::new(circle.x, circle.y), 0.0)
    }

    #[inline]
    fn marks(&self, id: u32) -> [u64; 2] {
        let Some(missile) = self.0.missiles.in_slot(id as usize) else { return [0; 2] };
        let marks = self.0.classes_of(missile).to_bits();
        [marks, if self.0.is_free(missile, self.1) { marks } else { 0 }]
    }
}

impl Targeting<'_> {
    /// The slot of the nearest that it `accepts`, the lowest on a tie. With `only_free` it passes over those that are
    /// booked to die.
    #[inline]
    pub(super) fn nearest_enemy(
        &self,
        Query { team, classes, from, range }: Query,
        (bookings, only_free): (&Bookings, bool),
        mut accepts: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let field = &self.field;
        let mut accepts = |slot: usize| {
            field.table.slots.is_live(slot)
                && field.is_of(slot, classes)
                && !(only_free && bookings.will_kill(slot, field))
                && accepts(slot)
        };
        let wanted = (&Enemies(field, bookings), Wanted { marks: classes.to_bits(), only_free });
        let nearest =
            self.units.nearest(team.bits_of(Teams::Enemies), (from, range), wanted, |slot| {
                accepts(slot as usize)
            });
        let mut best =
            nearest.map_or((range, usize::MAX), |(slot, distance)| (distance, slot as usize));
        // A building's corners reach further than its disc.
        self.buildings.around(team.bits_of(Teams::Enemies), from, best.0, |slot| {
            let found = (field.distance(from, slot as usize), slot as usize);
            if found < best && accepts(found.1) {
                best = found;
            }
        });
        Some(best.1).filter(|&slot| slot != usize::MAX)
    }

    /// Likewise of the interceptable missiles that are free. `claimed` has a bit for each slot that is not.
    #[inline]
    pub(super) fn nearest_threat(
        &self,
        Query { team, classes, from, range }: Query,
        claimed: &[u64],
        mut accepts: impl FnMut(MissileId) -> bool,
    ) -> Option<MissileId> {
        let accepts = |slot: u32| {
            let is_wanted =
                |missile| classes == Classes::ALL || self.classes_of(missile).intersects(classes);
            self.missiles
                .in_slot(slot as usize)
                .is_some_and(|it| self.is_free(it, claimed) && is_wanted(it) && accepts(it))
        };
        let wanted =
            (&Threats(self, claimed), Wanted { marks: classes.to_bits(), only_free: true });
        let (slot, _) = self.interceptable.nearest(
            team.bits_of(Teams::Enemies),
            (from, range),
            wanted,
            accepts,
        )?;
        self.missiles.in_slot(slot as usize)
    }

    #[inline]
    pub(super) fn is_free(&self, missile: MissileId, claimed: &[u64]) -> bool {
        let slot = missile.0.slot();
        claimed.get(slot / 64).is_none_or(|bits| bits >> (slot % 64) & 1 == 0)
            && !self.field.table.targets.is_followed(ExtraTarget::Missile(missile))
    }

    #[inline]
    pub(super) fn classes_of(&self, missile: MissileId) -> Classes {
        let munition =
            self.field.combat.definitions.munition(self.missiles.payload(missile).munition);
        munition.map_or(Classes::NONE, |munition| munition.classes) | Classes::AIR
    }

    /// `None` if it has ended.
    #[inline]
    pub(super) fn mark_of(&self, missile: MissileId) -> Option<Mark> {
        let (munitions, setting) = (self.field.combat.definitions.munitions(), self.field.setting);
        let motion = self.missiles.motion(missile, munitions, setting.plans)?;
        let velocity = (motion.next - motion.now) * setting.physics.tick_rate;
        Some(Mark { unit: None, centre: motion.now, velocity, radius: motion.radius })
    }
}
