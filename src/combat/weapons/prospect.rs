//! What a pawn's orders need to know of its weapons.

use super::aim::{Mark, Shooter};
use super::search::{Query, Targeting};
use crate::combat::arms::Aim;
use crate::combat::bookings::Bookings;
use crate::combat::field::Field;
use crate::combat::mount::Mount;
use crate::lanes::{Lanes, V2};
use crate::model::{Classes, Stance, Turret, UnitId, Weapon};
use crate::store::Moment;

/// How far past its weapons' range a pawn with no sight of its own goes after enemies, in cells.
const NOTICE: f32 = 6.0;

/// How a unit stands to a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reach {
    TooFar,
    TooNear,
    /// It is in range, but has no clear line.
    Blocked,
    Clear,
}

/// A unit's first weapon that can fire at some target, which decides how it closes in.
#[derive(Clone, Copy)]
pub(crate) struct Prospect<'a> {
    field: &'a Field<'a>,
    slots: [usize; 2],
    mount: &'a Mount,
    pub weapon: &'a Weapon,
}

impl<'a> Field<'a> {
    /// Those of some mounts that fire at units, and have not run out for good.
    #[inline]
    fn usable<'m>(
        &self,
        mounts: impl Iterator<Item = &'m Mount>,
    ) -> impl Iterator<Item = (&'m Mount, &'a Weapon)> {
        let definitions = &self.combat.definitions;
        mounts.filter_map(move |mount| {
            let (weapon, timing) =
                mount.weapon.map(|id| (definitions.weapon(id), definitions.timing(id)))?;
            (!weapon.point_defence && mount.ready((weapon, timing)).is_some())
                .then_some((mount, weapon))
        })
    }

    #[inline]
    pub fn prospect(&'a self, slot: usize, target: usize) -> Option<Prospect<'a>> {
        let (mount, weapon) = self
            .usable(self.combat.arms.mounts(slot))
            .find(|(_, weapon)| self.is_target_for(target, weapon))?;
        Some(Prospect { field: self, slots: [slot, target], mount, weapon })
    }

    /// How far from its edge a pawn goes after enemies.
    #[inline]
    pub fn vigilance<'m>(&self, slot: usize, mounts: impl Iterator<Item = &'m Mount>) -> f32 {
        let range = self.usable(mounts).fold(0.0, |most, (_, weapon)| weapon.range.at_least(most));
        self.combat.fog.sight_of(slot).map_or(range + NOTICE, |sight| sight.at_least(range))
    }
}

impl Prospect<'_> {
    /// As it would be with the unit at some place.
    #[inline]
    pub fn reach_from(&self, place: V2) -> Reach {
        let (field, [slot, target]) = (self.field, self.slots);
        let distance = field.distance(place, target) - field.table.radius(slot);
        let shooter = Shooter { place, ..Shooter::new(field, slot, self.weapon, self.mount.shots) };
        match () {
            () if distance > self.weapon.range => Reach::TooFar,
            () if self.weapon.min_range > 0.0 && distance < self.weapon.min_range => Reach::TooNear,
            () if shooter.has_line(&Mark::of(target, field)) => Reach::Clear,
            () => Reach::Blocked,
        }
    }

    /// The slot of whatever the weapon aims at.
    #[inline]
    pub fn aims_at(&self) -> Option<usize> {
        self.field.table.find(self.mount.target?)
    }

    /// Whether a weapon with a backswing is in an attack, or in that backswing.
    #[inline]
    pub fn is_swinging(&self) -> bool {
        let (setting, mount) = (self.field.setting, self.mount);
        let ticks = f64::from(self.weapon.backswing * setting.physics.tick_rate);
        let is_recent = || mount.shots > 0 && Moment::at(setting.tick).since(mount.shot) < ticks;
        ticks > 0.0 && (mount.salvo_left > 0 || is_recent())
    }

    /// Whether the unit must turn for it, and the weapon will not see to that.
    #[inline]
    pub fn needs_facing(&self) -> bool {
        !self
            .weapon
            .turret
            .is_some_and(|turret: Turret| turret.is_fixed() || turret.half_arc() >= 0.5)
    }

    /// How far ahead of the unit what it drops would land.
    pub fn throw(&self) -> f32 {
        let (field, [slot, _]) = (self.field, self.slots);
        (Shooter::new(field, slot, self.weapon, self.mount.shots).origin().0
            - field.table.point(slot))
        .length()
    }
}

impl Targeting<'_> {
    /// The enemy that a pawn would go after: that of its first weapon, or the nearest that it has a weapon for, or the
    /// latest to strike it.
    pub(super) fn sight_enemy<'m>(
        &self,
        slot: usize,
        (aim, mounts): (&Aim, impl Iterator<Item = &'m Mount> + Clone),
        bookings: &Bookings,
    ) -> Option<UnitId> {
        let (field, table) = (&self.field, self.field.table);
        let classes = field
            .usable(mounts.clone())
            .fold(Classes::NONE, |all, (_, weapon)| all | weapon.targets);
        let (team, range) =
            (table.teams[slot], field.vigilance(slot, mounts.clone()) + table.radius(slot));
        let query = Query { team, classes, from: table.point(slot), range };
        let is_fair_game = |other: usize| {
            field.usable(mounts.clone()).any(|(_, weapon)| field.is_target_for(other, weapon))
                && field.sees(team, other)
        };
        let attacker = || {
            let other = table.find(aim.attacker?);
            other.filter(|&other| team.opposes(table.teams[other]) && is_fair_game(other))
        };
        let aimed_at =
            field.usable(mounts.clone()).next().and_then(|(mount, _)| table.find(mount.target?));
        let found = match aim.stance {
            _ if classes == Classes::NONE => None,
            Stance::FireAtWill => aimed_at
                .or_else(|| self.nearest_enemy(query, (bookings, false), is_fair_game))
                .or_else(attacker),
            Stance::ReturnFire => attacker(),
            Stance::HoldFire => None,
        };
        found.map(|other| table.id(other))
    }
}
