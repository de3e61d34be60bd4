//! From rays to impacts. They are taken one by one, since each may drain a barrier.

use super::search::Targeting;
use super::volley::{Batch, Quarry, Ray};
use crate::combat::bookings::Bookings;
use crate::combat::emitters::Emitters;
use crate::lanes::V3;
use crate::missile::{Impact, Payload};
use crate::model::{MissileId, Strike, Struck, UnitId};
use crate::space::{Zone, ZoneKind, Zones};

/// How far back along its ray an impact's [approach](Impact::approach) is, in cells.
const APPROACH: f32 = 0.05;

/// What a tick's rays come to.
#[derive(Debug, Default)]
pub(crate) struct Strikes {
    pub impacts: Vec<Impact>,
    pub lines: Vec<Strike>,
    pub shot_down: Vec<MissileId>,
    /// The units that one chain has struck.
    struck: Vec<UnitId>,
}

impl Strikes {
    #[inline(never)]
    pub fn resolve(
        &mut self,
        batches: &[Batch],
        (targeting, bookings): (&Targeting, &Bookings),
        barriers: (&Zones, &mut Emitters),
    ) {
        self.impacts.clear();
        self.lines.clear();
        self.shot_down.clear();
        for batch in batches {
            for ray in &batch.rays {
                self.add(
                    ray,
                    &batch.pierced[ray.pierced.clone()],
                    (targeting, bookings),
                    (barriers.0, barriers.1),
                );
            }
        }
    }

    fn add(
        &mut self,
        ray: &Ray,
        pierced: &[(f32, UnitId)],
        (targeting, bookings): (&Targeting, &Bookings),
        (zones, emitters): (&Zones, &mut Emitters),
    ) {
        let (&Ray { unit, weapon: id, ends: [from, to], part, .. }, field) =
            (ray, &targeting.field);
        let (weapon, slot) = (field.combat.definitions.weapon(id), unit.0.slot());
        let (team, launcher_tag) = (field.table.teams[slot], field.table.tags[slot]);
        let payload = Payload {
            launcher_tag,
            damage: weapon.damage,
            munition: weapon.munition,
            team,
            weapon: Some(id),
            ..Payload::NONE
        };
        let impact_at = |position: V3, victim| Impact {
            missile: MissileId::NONE,
            tag: 0,
            launcher: Some(unit),
            payload,
            victim,
            is_aimed: false,
            bursts: false,
            scatters: false,
            mover: None,
            part,
            approach: position + (from - position).direction_or(V3::Z) * APPROACH,
            position,
            fraction: 1.0,
        };
        let mut line = |from: V3, to: V3| {
            self.lines.push(Strike { unit, weapon: id, from: from.into(), to: to.into() })
        };

        let barrier = first_barrier(ray, &payload, zones, emitters);
        let end = barrier.map_or(1.0, |(share, _)| share);
        line(from, from.lerp(to, end));
        let passed = pierced.iter().filter(|it| it.0 <= end);
        self.impacts
            .extend(passed.map(|&(share, victim)| impact_at(from.lerp(to, share), Some(victim))));
        if let Some((share, zone)) = barrier {
            emitters.drain(zone.unit, weapon.damage * part);
            if matches!(zone.kind, ZoneKind::Barrier { reflects: true, .. }) {
                let payload = Payload {
                    team: zone.team,
                    launcher_tag: field.table.tags[zone.unit.0.slot()],
                    ..payload
                };
                self.impacts.push(Impact {
                    launcher: Some(zone.unit),
                    payload,
                    is_aimed: true,
                    bursts: true,
                    ..impact_at(from, Some(unit))
                });
                line(from.lerp(to, share), from);
            }
            return;
        }
        let victim = match (ray.reaches, ray.struck) {
            (Some(Quarry::Missile(missile)), _) => return self.shot_down.push(missile),
            (Some(Quarry::Unit(victim)), _) | (None, Some(Struck::Unit(victim))) => Some(victim),
            _ => None,
        };
        let mut impact = Impact {
            is_aimed: ray.reaches.is_some(),
            bursts: true,
            scatters: true,
            ..impact_at(to, victim)
        };
        self.struck.clear();
        loop {
            self.impacts.push(impact);
            self.struck.extend(impact.victim);
            let Some((next, damage)) = targeting.next_link(&impact, &self.struck, bookings) else {
                return;
            };
            let position = V3::from(field.table.position(next)).lerp(field.top(next), 0.5);
            line(impact.position, position);
            let (victim, payload) = (Some(field.table.id(next)), Payload { damage, ..payload });
            impact =
                Impact { victim, payload, position, approach: position, is_aimed: true, ..impact };
        }
    }
}

/// The first that has the points to stop a ray, with the share of the ray at which it does.
fn first_barrier(
    ray: &Ray,
    payload: &Payload,
    zones: &Zones,
    emitters: &Emitters,
) -> Option<(f32, Zone)> {
    let mut first = None;
    if !zones.is_empty() {
        zones.near(payload.team, ray.ends, |index, zone| {
            let can_stop = |_: &f32| {
                zone.kind != ZoneKind::Jammer
                    && emitters.can_stop(zone.unit, payload.damage * ray.part)
            };
            let entry = zone.entry(ray.ends, [1.0; 2]).filter(can_stop).map(|share| (share, index));
            first = entry.filter(|&entry| first.is_none_or(|first| entry < first)).or(first);
        });
    }
    first.map(|(share, index)| (share, zones.all[index]))
}
