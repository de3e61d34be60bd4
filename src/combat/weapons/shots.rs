//! A weapon's shots: launches, or rays for one that strikes at once.

use super::aim::{Mark, Shooter};
use super::search::Targeting;
use super::volley::{Batch, Quarry, Ray, Volley};
use crate::combat::bookings::Bookings;
use crate::combat::mount::{Action, Mount, NEVER};
use crate::lanes::{Frame, Lanes, V2, V3, cos, sin};
use crate::model::limits::SALVO;
use crate::model::{
    Hit, Launch, MoverId, Shot, Struck, Target, Teams, UnitEvent, UnitEventKind, WeaponId,
};
use crate::space::Move;
use crate::space::shapes::Sweep;
use crate::store::KeyedRng;

/// The purposes of the draws for a period and for a shot's error, which no missile or controller has. Each of a
/// unit's weapons has its own.
const PERIOD_DRAW: u32 = u32::MAX;
const BEARING_DRAW: u32 = u32::MAX - 1;
const ERROR_DRAW: u32 = u32::MAX - 2;
const DRAWS: u32 = 8;

/// Fires what is due, and gives the tick in which the weapon next acts.
#[inline]
pub(super) fn fire(
    mount: &mut Mount,
    volley: &Volley,
    (targeting, bookings, reports): (&Targeting, &Bookings, bool),
    batch: &mut Batch,
) -> u64 {
    let (field, &Volley { slot, place, quarry, .. }) = (&targeting.field, volley);
    let Some(id) = mount.weapon else { return NEVER };
    let (gun @ (weapon, timing), setting) =
        ((field.combat.definitions.weapon(id), field.combat.definitions.timing(id)), field.setting);
    let mark = match quarry {
        Quarry::Unit(unit) => Mark::of(unit.0.slot(), field),
        Quarry::Missile(missile) => match targeting.mark_of(missile) {
            Some(mark) => mark,
            None => return setting.tick + 1,
        },
    };
    let (unit, mut shooter) =
        (field.table.id(slot), Shooter::new(field, slot, weapon, mount.shots.wrapping_sub(1)));
    let draw = |purpose: u32, counter| {
        KeyedRng::new(setting.seed, unit.to_bits()).unit(purpose - DRAWS * place as u32, counter)
    };
    let period_of = |attack| {
        if weapon.period == 0.0 && weapon.period_variance == 0.0 {
            return 1.0;
        }
        let jitter = weapon.period_jitter.at_most(weapon.period);
        let spread = weapon.period_variance + 2.0 * jitter;
        let added = if spread > 0.0 { spread * draw(PERIOD_DRAW, attack) - jitter } else { 0.0 };
        // This holds a weapon to as many missiles a tick as the longest salvo has.
        (timing.period + f64::from(added * setting.physics.tick_rate))
            .max(f64::from(weapon.salvo) / SALVO as f64)
    };
    // The tangent of its angle, which is spread evenly over a disc.
    let error_of = |number| {
        let turns = weapon.scatter / 360.0 * draw(ERROR_DRAW, number).sqrt();
        V2::from_angle(draw(BEARING_DRAW, number)) * (sin(turns) / cos(turns))
    };
    mount.fire(gun, setting.tick, period_of, |action| {
        if let Action::Shot { number, index, .. } = action {
            shooter.shot = number;
            batch
                .spent
                .extend((weapon.self_destructs && index + 1 == weapon.salvo).then_some(unit));
            let kind = UnitEventKind::Fired { weapon: place as u8, target: mark.unit };
            batch.events.extend(reports.then(|| UnitEvent {
                kind,
                unit,
                tag: field.table.tags[slot],
                position: field.table.position(slot),
            }));
        }
        let shot = Aimed {
            shooter: &shooter,
            id,
            quarry,
            mark: &mark,
            error: (weapon.scatter > 0.0).then(|| error_of(shooter.shot)),
        };
        match (action, weapon.mover(shooter.shot, shooter.distance_to(&mark))) {
            (Action::Shot { attack, index, .. }, Some(mover)) => {
                batch.launches.push(shot.launch(mover, bookings).attack(attack, index.into()))
            }
            (Action::Shot { .. }, None) if timing.beam > 0.0 => {}
            (Action::Shot { .. }, None) => shot.cast(1.0, targeting, batch),
            (Action::Pulse(part), _) => shot.cast(part, targeting, batch),
        }
    });
    if weapon.turret.is_some() { setting.tick + 1 } else { mount.due(gun).max(setting.tick + 1) }
}

struct Aimed<'a> {
    shooter: &'a Shooter<'a>,
    id: WeaponId,
    quarry: Quarry,
    mark: &'a Mark,
    error: Option<V2>,
}

impl Aimed<'_> {
    /// A direction that is off by its error.
    fn spoilt(&self, direction: V3) -> V3 {
        self.error.map_or(direction, |error| {
            let frame = Frame::EAST.turned_upright_to(direction.direction_or(V3::X));
            (frame.forward + frame.left() * error.x + frame.up * error.y).normalized()
                * direction.length()
        })
    }

    fn launch(&self, mover: MoverId, bookings: &Bookings) -> Launch {
        let (&Shooter { field, slot, weapon, .. }, mark) = (self.shooter, self.mark);
        let (trajectory, physics) = (field.setting.plans.trajectory(mover), field.setting.physics);
        let (mut from, point) = (self.shooter.muzzle(), self.shooter.aim_point(mark));
        let mut forward = trajectory.is_pointed.then(|| trajectory.direction_to(point - from));
        let mut target = match self.quarry {
            Quarry::Unit(unit) => Target::Unit(unit),
            Quarry::Missile(missile) => missile.into(),
        };
        if weapon.drops {
            let (velocity, wait) =
                (field.velocity(slot), self.shooter.release(mark).unwrap_or(0.0));
            let drift = self.error.map_or(V2::zero(), |error| {
                error
                    * ((point - from).length()
                        / self.shooter.seconds_to_fall(point.z).at_least(0.1))
            });
            from = V3::from(field.table.position(slot)) + velocity.flat() * wait;
            forward = Some((velocity + V3::new(drift.x, drift.y, 0.0)) * physics.seconds);
        } else if trajectory.is_unguided {
            forward = forward.map(|direction| self.spoilt(direction));
        } else if let Some(miss) = self
            .error
            .map(|it| it * (point - from).length())
            .filter(|it| it.length() > self.shooter.reach(mark))
        {
            // It would make up for any error in how it is pointed, so it is sent to where it misses.
            let beside = point.plane() + miss;
            let height = mark.centre.z + field.setting.ground(beside)
                - field.setting.ground(mark.centre.plane());
            target =
                Target::Point(physics.bounds.confine(V3::new(beside.x, beside.y, height)).into());
        }
        let booked = target.unit().map_or(0.0, |unit| bookings.worth(weapon, unit.0.slot(), field));
        Launch {
            munition: weapon.munition,
            forward: forward
                .filter(|it| weapon.drops || it.length_squared() > 1.0e-12)
                .map(Into::into),
            shot: Shot { weapon: Some(self.id), booked, falls: weapon.drops },
            ..Launch::new(mover, from.into(), target)
                .launcher(field.table.id(slot))
                .damage(weapon.damage)
        }
    }

    /// Lists a ray, up to whatever stops it.
    fn cast(&self, part: f32, targeting: &Targeting, Batch { rays, pierced, .. }: &mut Batch) {
        let (&Shooter { field, slot, munition, .. }, mark) = (self.shooter, self.mark);
        let (unit, from, point) =
            (field.table.id(slot), self.shooter.muzzle(), self.shooter.aim_point(mark));
        let (mut to, radius) = (from + self.spoilt(point - from), self.shooter.shot_radius());
        let is_true = self.error.is_none() || (to - point).length() <= self.shooter.reach(mark);
        let (setting, [terrain, solids]) = (field.setting, self.shooter.stoppers());
        // As in a weapon's own test of its line, the ground close round its target does not count.
        let short = if is_true {
            0.5 * self.shooter.reach(mark) / (to - from).length().nonzero()
        } else {
            0.0
        };
        let sweep = Sweep::new(from, to.lerp(from, short.at_most(1.0)), 0.0);
        let ground = setting
            .terrain
            .filter(|it| terrain && !(is_true && it.level().is_some()))
            .and_then(|it| it.trace(&sweep));
        let hit = Hit::first(
            ground,
            solids
                .then(|| setting.solids.trace(&sweep, &[Some(unit), mark.unit.filter(|_| is_true)]))
                .flatten(),
        );
        let mut struck = hit.map(|hit| setting.solids.owner_for(hit.struck));
        to = hit.map_or(to, |hit| sweep.at(hit.distance));

        let first = pierced.len();
        if let Some(munition) = munition.filter(|it| it.hits_units != Teams::None) {
            let (path, layers) = (
                Move { from, motion: to - from, span: 1.0, radius },
                field.table.teams[slot].bits_of(munition.hits_units),
            );
            targeting.units.around(
                layers,
                from.lerp(to, 0.5).plane(),
                0.5 * path.motion.flat_length() + radius,
                |other| {
                    let other = other as usize;
                    let is_bystander = field.table.slots.is_live(other)
                        && other != slot
                        && mark.unit != Some(field.table.id(other));
                    let share = is_bystander
                        .then(|| path.touch([field.table.positions[other]; 2]))
                        .flatten();
                    pierced.extend(
                        share
                            .map(|share| (share, field.table.id(other)))
                            .filter(|it| struck != Some(Struck::Unit(it.1))),
                    );
                },
            );
            pierced[first..].sort_unstable_by_key(|&(share, unit)| (share.abs().to_bits(), unit));
            if let Some(&(last, unit)) = pierced.get(first + usize::from(munition.pierce)) {
                pierced.truncate(first + usize::from(munition.pierce));
                pierced[first..].iter_mut().for_each(|(share, _)| *share /= last.nonzero());
                (to, struck) = (from.lerp(to, last), Some(Struck::Unit(unit)));
            }
        }
        let reaches = Some(self.quarry).filter(|_| is_true && struck.is_none());
        rays.push(Ray {
            unit,
            weapon: self.id,
            ends: [from, to],
            part,
            reaches,
            struck,
            pierced: first..pierced.len(),
        });
    }
}
