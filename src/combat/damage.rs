//! From a tick's impacts to lost health, pushes and deaths, and from lost targets to new ones.

use glam::Vec2;

use super::Sight;
use crate::lanes::{Lanes, V2, V3};
use crate::missile::{self, Impact, Orphan};
use crate::model::{Damage, MissileId, Munition, Splash, Target};
use crate::space::Targets;
use crate::store::Workers;
use crate::unit::{Physics, Units};

/// Fewer splashes or searches than this are not worth a thread.
const SEARCHES: usize = 64;

/// What follows from one shard of missiles.
#[derive(Debug, Default)]
struct Docket {
    blows: Vec<Damage>,
    adoptions: Vec<(MissileId, Target)>,
}

#[derive(Debug, Default)]
pub(crate) struct Aftermath {
    dockets: Vec<Docket>,
    /// The time of each blow, its missile's slot, its docket, and its place there.
    order: Vec<u128>,
    /// The slots of the units that were killed, in the order of their deaths.
    pub dead: Vec<usize>,
}

impl Aftermath {
    /// Works out who is struck by what, and changes nothing yet.
    #[inline(never)]
    pub fn assess(
        &mut self,
        missiles: &missile::Scratch,
        munitions: &[Munition],
        sight: &Sight,
        workers: &Workers,
    ) {
        let shards = missiles.aftermath();
        self.dockets.resize_with(shards.len(), Docket::default);
        let impacts: usize = shards.clone().map(|(impacts, _)| impacts.len()).sum();
        let dockets = shards.zip(&mut self.dockets);
        workers.for_each(
            impacts / SEARCHES,
            dockets,
            |(), ((impacts, _), Docket { blows, .. })| {
                blows.clear();
                impacts.iter().for_each(|impact| list_blows(impact, munitions, sight, blows));
            },
        );
    }

    /// Deals the blows in the order of time, then of missiles, then of units. The dead take no more.
    #[inline(never)]
    pub fn inflict(
        &mut self,
        units: &mut Units,
        physics: &Physics,
        mut log: Option<&mut Vec<Damage>>,
    ) {
        self.order.clear();
        self.dead.clear();
        for (docket, Docket { blows, .. }) in (0_u128..).zip(&self.dockets) {
            self.order.extend((0..).zip(blows).map(|(index, blow)| {
                let (time, missile) = (blow.fraction.abs().to_bits(), blow.missile.0.slot());
                u128::from(time) << 96 | (missile as u128) << 64 | docket << 32 | index
            }));
        }
        self.order.sort_unstable();
        for &key in &self.order {
            let blow = &self.dockets[(key >> 32) as u32 as usize].blows[key as u32 as usize];
            let slot = blow.unit.0.slot();
            let health = &mut units.table.healths[slot];
            if *health <= 0.0 {
                continue;
            }
            *health -= blow.amount;
            let fatal = *health <= 0.0;
            self.dead.extend(fatal.then_some(slot));
            if blow.push != Vec2::ZERO {
                units.push(slot, blow.push.into(), physics);
            }
            log.iter_mut().for_each(|log| log.push(Damage { fatal, ..*blow }));
        }
    }

    /// Finds new targets for the missiles that want one. It follows [`Self::assess`].
    #[inline(never)]
    pub fn adopt(&mut self, missiles: &missile::Scratch, sight: &Sight, workers: &Workers) {
        let shards = missiles.aftermath();
        let orphans: usize = shards.clone().map(|(_, orphans)| orphans.len()).sum();
        let dockets = shards.zip(&mut self.dockets);
        workers.for_each(orphans / SEARCHES, dockets, |(), ((_, orphans), docket)| {
            docket.adoptions.clear();
            for &Orphan { missile, position, range, team, seeks_a_missile } in orphans {
                let from = V2::new(position.x, position.y);
                let target = if seeks_a_missile {
                    sight.nearest_threat(team, from, range).map(|(threat, _)| threat.into())
                } else {
                    sight
                        .nearest_enemy(team, from, range)
                        .map(|(slot, _)| sight.table.id(slot).into())
                };
                docket.adoptions.extend(target.map(|target| (missile, target)));
            }
        });
    }

    /// In the order of the missiles' ids.
    pub fn adoptions(&self) -> impl Iterator<Item = &[(MissileId, Target)]> {
        self.dockets.iter().map(|docket| &docket.adoptions[..])
    }
}

/// Appends an impact's blows, in the order of their units.
fn list_blows(impact: &Impact, munitions: &[Munition], sight: &Sight, blows: &mut Vec<Damage>) {
    let (&Impact { payload, position, fraction, .. }, table) = (impact, sight.table);
    let splash = payload.munition(munitions).and_then(|munition| munition.splash.as_ref());
    let splash = splash.filter(|_| impact.bursts);
    let (first, victim) = (blows.len(), impact.victim.and_then(|unit| table.find(unit)));
    // From the blast to where a unit was at the time, and its radius.
    let locate = |slot: usize| {
        let row = Targets::row_of(slot);
        let ((before, _), (after, radius)) = (table.targets.before(row), table.targets.after(row));
        (before.lerp(after, fraction) - position, radius)
    };
    let mut strike = |slot: usize, away: V3, share: f32, push: f32| {
        blows.push(Damage {
            unit: table.id(slot),
            unit_tag: table.tags[slot],
            missile: impact.missile,
            tag: impact.tag,
            launcher: impact.launcher,
            launcher_tag: payload.launcher_tag,
            amount: payload.damage * share,
            push: (V2::new(away.x, away.y).direction() * push).into(),
            direct: victim == Some(slot),
            fatal: false,
            position: position.into(),
            fraction,
        });
    };
    if let Some(slot) = victim {
        let push = splash.map_or(0.0, |splash| splash.push * splash.rings[0].share);
        strike(slot, locate(slot).0, 1.0, push);
    }
    let Some(splash @ Splash { push, teams, .. }) = splash else { return };
    let centre = V2::new(position.x, position.y);
    sight.units.within(payload.team.bits_of(*teams), centre, splash.reach(), |circle| {
        let slot = circle.id as usize;
        if victim != Some(slot) && payload.cargo.is_none_or(|cargo| table.find(cargo) != Some(slot))
        {
            let (away, radius) = locate(slot);
            if let Some(share) = splash.share_at((away.length() - radius).at_least(0.0)) {
                strike(slot, away, share, push * share);
            }
        }
    });
    blows[first..].sort_unstable_by_key(|blow| blow.unit);
}
