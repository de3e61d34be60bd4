//! What a weapon fires at.

use super::aim::{Mark, Shooter};
use super::search::{Query, Targeting};
use super::volley::Quarry;
use crate::combat::arms::{Aim, Engagement};
use crate::combat::bookings::Bookings;
use crate::combat::mount::Mount;
use crate::model::{Classes, MissileId, Stance, Teams, UnitId};

/// One weapon's view of what is round it.
pub(super) struct Chooser<'a> {
    pub shooter: Shooter<'a>,
    targeting: &'a Targeting<'a>,
    bookings: &'a Bookings,
    /// A bit for each missile's slot that another weapon has taken in this tick.
    claimed: &'a [u64],
    query: Query,
    /// Its unit's facing, and how far to each side of that it can fire, in turns.
    arc: Option<(f32, f32)>,
}

/// A target, and whether the weapon may yet give it up for another.
pub(super) type Choice = (Quarry, bool);

impl<'a> Chooser<'a> {
    /// One that `steers` can turn its unit from its `yaw`.
    #[inline]
    pub fn new(
        shooter: Shooter<'a>,
        targeting: &'a Targeting<'a>,
        (bookings, claimed): (&'a Bookings, &'a [u64]),
        (yaw, steers): (f32, bool),
    ) -> Self {
        let (weapon, (from, edge)) = (shooter.weapon, shooter.origin());
        let team = targeting.field.table.teams[shooter.slot];
        let query = Query { team, classes: weapon.targets, from, range: weapon.range + edge };
        let arc = weapon.turret.map(|it| (yaw, it.half_arc())).filter(|arc| arc.1 < 0.5 && !steers);
        Self { shooter, targeting, bookings, claimed, query, arc }
    }

    #[inline]
    pub fn mark(&self, quarry: Quarry) -> Option<Mark> {
        match quarry {
            Quarry::Unit(unit) => {
                Some(Mark::of(self.targeting.field.table.find(unit)?, &self.targeting.field))
            }
            Quarry::Missile(missile) => self.targeting.mark_of(missile),
        }
    }

    /// What it aimed at before, if it can still fire at that as far as is known without a trace.
    #[inline]
    pub fn tracked(&self, mount: &Mount) -> Option<Quarry> {
        let unit = mount.target.filter(|&unit| self.find(unit).is_some()).map(Quarry::Unit);
        unit.or_else(|| {
            mount
                .threat
                .filter(|&it| self.covers_threat(it) && self.targeting.is_free(it, self.claimed))
                .map(Quarry::Missile)
        })
    }

    #[inline]
    pub fn choose(&self, mount: &Mount, aim: &Aim) -> Option<Choice> {
        let (weapon, table) = (self.shooter.weapon, self.targeting.field.table);
        if weapon.point_defence {
            let kept = self.tracked(mount).filter(|&it| {
                weapon.turret.is_some()
                    && self.mark(it).is_some_and(|it| self.shooter.has_line(&it))
            });
            return (aim.stance != Stance::HoldFire)
                .then(|| kept.or_else(|| self.another()))?
                .map(|quarry| (quarry, true));
        }
        let (slot, may_switch) = self.in_range(mount, aim).or_else(|| self.escaping(mount))?;
        Some((Quarry::Unit(table.id(slot)), may_switch))
    }

    #[inline]
    fn in_range(&self, mount: &Mount, aim: &Aim) -> Option<(usize, bool)> {
        let (weapon, table) = (self.shooter.weapon, self.targeting.field.table);
        let clear = |unit: Option<UnitId>| self.find(unit?).filter(|&slot| self.has_line(slot));
        let ordered =
            if let Engagement::Attacks(unit) = aim.engagement { clear(Some(unit)) } else { None };
        let enemy = |unit: Option<UnitId>| {
            clear(unit.filter(|unit| {
                table
                    .find(*unit)
                    .is_some_and(|slot| Teams::Enemies.includes(self.query.team, table.teams[slot]))
            }))
        };
        Some(match (ordered.or_else(|| self.find(aim.preferred?)), aim.stance) {
            (Some(named), _) => (named, false),
            (None, Stance::HoldFire) => return None,
            (None, Stance::ReturnFire) => {
                (enemy(mount.target).or_else(|| enemy(aim.attacker))?, false)
            }
            // A bomb goes to whatever is in its way, and a beam or a turret sees its attack out.
            (None, Stance::FireAtWill) => {
                match enemy(mount.target.filter(|_| !weapon.drops || mount.salvo_left > 0)) {
                    Some(kept)
                        if mount.is_firing(weapon)
                            && (weapon.turret.is_some() || weapon.beam > 0.0 || weapon.drops) =>
                    {
                        (kept, false)
                    }
                    kept => self.best(kept)?,
                }
            }
        })
    }

    /// The nearest that nothing has taken care of.
    pub fn another(&self) -> Option<Quarry> {
        if self.shooter.weapon.point_defence {
            let accepts = |missile| {
                self.covers_threat(missile)
                    && self.targeting.mark_of(missile).is_some_and(|it| self.shooter.has_line(&it))
            };
            let preferred = Query { classes: self.shooter.weapon.prefers, ..self.query };
            let nearest = |query: Query| {
                (query.classes != Classes::NONE)
                    .then(|| self.targeting.nearest_threat(query, self.claimed, accepts))?
            };
            let is_a_target = |&missile: &MissileId| {
                self.targeting.classes_of(missile).intersects(self.query.classes)
            };
            return nearest(preferred)
                .filter(is_a_target)
                .or_else(|| nearest(self.query))
                .map(Quarry::Missile);
        }
        let slot = self.preferred(None).or_else(|| self.nearest(self.query.classes, true))?;
        Some(Quarry::Unit(self.targeting.field.table.id(slot)))
    }

    /// It keeps its target unless there is a better kind: first one that is free, and then one that it prefers.
    #[inline]
    fn best(&self, kept: Option<usize>) -> Option<(usize, bool)> {
        let first = kept.or_else(|| self.nearest(self.query.classes, false))?;
        let free = match self.bookings.will_kill(first, &self.targeting.field) {
            false => self.preferred(Some(first)).or(Some(first)),
            true => self.preferred(None).or_else(|| self.nearest(self.query.classes, true)),
        };
        Some(free.map_or((first, false), |slot| (slot, true)))
    }

    /// The nearest free unit of the best kind that it ranks, and above any `other`'s.
    #[inline]
    fn preferred(&self, other: Option<usize>) -> Option<usize> {
        let (field, weapon) = (&self.targeting.field, self.shooter.weapon);
        let kinds = std::iter::once(&weapon.prefers).chain(&weapon.priorities);
        kinds
            .filter(|&&kind| kind != Classes::NONE)
            .take_while(|&&kind| !other.is_some_and(|slot| field.is_of(slot, kind)))
            .find_map(|&kind| self.nearest(kind, true))
    }

    /// The target of an attack that has begun, if it has got no further out of range than the weapon allows.
    #[inline]
    fn escaping(&self, mount: &Mount) -> Option<(usize, bool)> {
        let (field, slop) = (&self.targeting.field, self.shooter.weapon.range_slop);
        let slot =
            field.table.find(mount.target.filter(|_| slop > 0.0 && mount.salvo_left > 0)?)?;
        let is_near = field.distance(self.query.from, slot) <= self.query.range + slop;
        (is_near && self.covers(slot) && self.has_line(slot)).then_some((slot, false))
    }

    #[inline(never)]
    fn nearest(&self, classes: Classes, only_free: bool) -> Option<usize> {
        let accepts = |slot| self.covers(slot) && self.has_line(slot);
        self.targeting.nearest_enemy(
            Query { classes, ..self.query },
            (self.bookings, only_free),
            accepts,
        )
    }

    /// The slot of a unit that it can fire at, whatever is in the way.
    #[inline]
    fn find(&self, unit: UnitId) -> Option<usize> {
        let field = &self.targeting.field;
        field.table.find(unit).filter(|&slot| {
            field.distance(self.query.from, slot) <= self.query.range && self.covers(slot)
        })
    }

    /// For a unit that is in range.
    #[inline]
    fn covers(&self, slot: usize) -> bool {
        let (field, weapon) = (&self.targeting.field, self.shooter.weapon);
        field.is_target_for(slot, weapon)
            && (weapon.min_range == 0.0 || !self.is_too_near(field.distance(self.query.from, slot)))
            && field.sees(self.query.team, slot)
            && (self.arc.is_none() || self.is_in_arc(&Mark::of(slot, field)))
    }

    #[inline]
    fn covers_threat(&self, missile: MissileId) -> bool {
        self.targeting.mark_of(missile).is_some_and(|mark| {
            let (point, fog) = (mark.centre.plane(), &self.targeting.field.combat.fog);
            let distance = (point - self.query.from).length();
            distance <= self.query.range
                && (self.shooter.weapon.min_range == 0.0 || !self.is_too_near(distance))
                && (!fog.hides_from(self.query.team)
                    || fog.shows_any(self.query.team, [point; 2], true))
                && self.is_in_arc(&mark)
        })
    }

    #[inline]
    fn is_too_near(&self, distance: f32) -> bool {
        distance - (self.query.range - self.shooter.weapon.range) < self.shooter.weapon.min_range
    }

    #[inline]
    fn is_in_arc(&self, mark: &Mark) -> bool {
        self.arc.is_none_or(|(yaw, half)| self.shooter.bearing(mark, yaw).abs() <= half)
    }

    #[inline]
    fn has_line(&self, slot: usize) -> bool {
        self.shooter.stoppers() == [false; 2]
            || self.shooter.has_line(&Mark::of(slot, &self.targeting.field))
    }
}
