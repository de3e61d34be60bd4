//! Which units an impact strikes, and how hard.

use glam::Vec2;

use crate::combat::field::Field;
use crate::lanes::{Lanes, V3};
use crate::missile::Impact;
use crate::model::{Munition, Splash};
use crate::space::shapes::Sweep;
use crate::space::{Targets, TeamGrids};

/// A blast, and the top of a unit, are taken to be at least this many cells above the ground. So a bump is no cover.
const BUMP: f32 = 0.25;

/// What one impact does to one unit, before any armour.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blow {
    pub slot: u32,
    pub amount: f32,
    pub push: Vec2,
    pub direct: bool,
}

impl Field<'_> {
    /// Appends an impact's blows in the order of their units, unless that makes `most` or more in all.
    /// Gives how many tests it took.
    pub(super) fn list_blows(
        &self,
        impact: &Impact,
        grids: &TeamGrids,
        (blows, most): (&mut Vec<Blow>, usize),
    ) -> usize {
        let (&Impact { payload, position, fraction, .. }, table) = (impact, self.table);
        let munition = self.combat.definitions.munition(payload.munition);
        let splash =
            munition.and_then(|munition| munition.splash.as_ref()).filter(|_| impact.bursts);
        let victim = impact.victim.and_then(|unit| table.find(unit));
        // A building is in the way of its own side's shots too, and is none the worse.
        let victim = victim.filter(|&slot| {
            let [own, other] = [payload.team, table.teams[slot]];
            impact.is_aimed
                || own.index() != other.index()
                || munition.is_some_and(|it| it.hits_units.includes(own, other))
        });
        let first = blows.len();
        let mut strike = |slot: usize, away: V3, share: f32, push: f32| {
            if blows.len() < most {
                let (amount, push) = (
                    self.damage_to(slot, impact) * share,
                    away.plane().direction() * (push * impact.part),
                );
                blows.push(Blow {
                    slot: slot as u32,
                    amount,
                    push: push.into(),
                    direct: victim == Some(slot),
                });
            }
        };
        if let Some(slot) = victim {
            let row = Targets::row_of(slot);
            let centre = table.targets.before(row).0.lerp(table.targets.after(row).0, fraction);
            strike(
                slot,
                centre - position,
                1.0,
                splash.map_or(0.0, |splash| splash.push * splash.rings[0].share),
            );
        }
        let Some((munition, splash)) = munition.zip(splash) else { return 0 };
        let cargo = payload.cargo.and_then(|cargo| table.find(cargo));
        let visit = |slot, away, distance| {
            let is_exposed = |_: &f32| {
                ![victim, cargo].contains(&Some(slot))
                    && self.is_of(slot, splash.classes)
                    && !self.is_excluded(slot, splash.excludes)
                    && !self.has_cover(slot, impact, munition)
            };
            splash
                .share_at(distance)
                .filter(is_exposed)
                .into_iter()
                .for_each(|share| strike(slot, away, share, splash.push * share));
        };
        let work = match &splash.shape {
            Some(shape) => self.within_shape(impact, (splash, shape), grids, visit),
            None => self.within_splash(impact, splash, grids, visit),
        };
        if blows.len() < most {
            blows[first..].sort_unstable_by_key(|blow| blow.slot);
        }
        work
    }

    /// A link of a chain, or a fragment, has the share of the bonus that it has of the damage.
    #[inline]
    fn damage_to(&self, slot: usize, Impact { payload, .. }: &Impact) -> f32 {
        let weapon = payload.weapon.map(|id| self.combat.definitions.weapon(id));
        let Some(weapon) = weapon.filter(|weapon| !weapon.bonus.is_empty()) else {
            return payload.damage;
        };
        let share =
            if weapon.damage > 0.0 { (payload.damage / weapon.damage).at_most(1.0) } else { 1.0 };
        (payload.damage + weapon.bonus_for(self.classes(slot)) * share).at_least(0.0)
    }

    /// Visits each living unit of a splash's teams that is in its reach, with its offset and the distance to its surface.
    #[inline]
    fn within_splash(
        &self,
        impact: &Impact,
        splash: &Splash,
        grids: &TeamGrids,
        mut visit: impl FnMut(usize, V3, f32),
    ) -> usize {
        let (&Impact { payload, position, fraction, .. }, table) = (impact, self.table);
        let lives = |slot: usize| table.healths[slot] > 0.0;
        let rows_of = |slot: u32| {
            let slot = slot as usize;
            (lives(slot) && self.shape(slot).is_none())
                .then(|| table.targets.moves().map(|rows| rows[slot]))
        };
        self.buildings_near(position.plane(), splash.reach(), |unit, shape| {
            let slot = unit.0.slot();
            if lives(slot) && splash.teams.includes(payload.team, table.teams[slot]) {
                let above = (position.z - shape.heights().end).at_least(0.0);
                let distance = V3::new(self.distance(position.plane(), slot), 0.0, above).length();
                visit(slot, V3::from(table.position(slot)) - position, distance);
            }
        });
        let blast = (position, fraction, splash.reach());
        grids.within(payload.team.bits_of(splash.teams), blast, rows_of, |slot, away, distance| {
            visit(slot as usize, away, distance)
        })
    }

    /// Whether what would stop the munition is between a blast and the top of a unit.
    #[inline]
    fn has_cover(&self, slot: usize, impact: &Impact, munition: &Munition) -> bool {
        let terrain =
            self.setting.terrain.filter(|it| munition.hits_terrain && it.level().is_none());
        if terrain.is_none() && !(munition.hits_solids && self.setting.solids.len() > 0) {
            return false;
        }
        let [from, to] =
            [impact.approach, self.top(slot)].map(|point| self.setting.lifted(point, BUMP));
        let sweep = Sweep::new(from, to, 0.0);
        (munition.hits_solids
            && self.setting.solids.trace(&sweep, &[Some(self.table.id(slot))]).is_some())
            || terrain.is_some_and(|terrain| terrain.trace(&sweep).is_some())
    }
}
