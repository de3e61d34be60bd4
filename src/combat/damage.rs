//! From a tick's impacts to lost health, pushes and deaths.
//!
//! Splashes in a crowd strike as many times as there are missiles times units, so the blows are never
//! all listed at once. Impacts are taken in rounds: threads list a bounded batch each, and the caller
//! deals those and finishes any batch that overflowed.

use glam::Vec2;

use super::damage_log::{Blow, DamageLog};
use crate::lanes::{V2, V3};
use crate::missile::{self, Impact};
use crate::model::{Damage, Munition};
use crate::space::{Targets, TeamGrids};
use crate::store::Workers;
use crate::unit::{Physics, Table, Units};

/// The impacts in a batch, and the batches in a round.
const BATCH: usize = 64;
const ROUND: usize = 64;
/// A batch overflows at this many blows, or at this many tests.
const MOST_BLOWS: usize = 1 << 14;
const MOST_WORK: usize = 1 << 16;

/// The bits of an impact's time, its missile's slot, and its place in that shard's list.
type ImpactKey = (u32, u32, u32);

#[derive(Debug, Default)]
struct Batch {
    blows: Vec<Blow>,
    /// Where each impact's blows end, for as many as were listed.
    ends: Vec<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct DamageScratch {
    order: Vec<ImpactKey>,
    batches: Vec<Batch>,
    log: DamageLog,
    /// The slots of the units that were killed, in the order of their deaths.
    pub dead: Vec<usize>,
}

impl DamageScratch {
    /// Deals the blows in the order of time, then of missiles, then of units. The dead take no more.
    #[inline(never)]
    pub fn deal(
        &mut self,
        (missiles, munitions): (&missile::Scratch, &[Munition]),
        (units, physics): (&mut Units, &Physics),
        grids: &mut TeamGrids,
        workers: &Workers,
        mut out: Option<&mut Vec<Damage>>,
    ) {
        let Self { order, batches, log, dead } = self;
        order.clear();
        for impacts in missiles.impacts() {
            order.extend((0..).zip(impacts).map(|(index, impact)| {
                (impact.fraction.abs().to_bits(), impact.missile.0.slot() as u32, index)
            }));
        }
        order.sort_unstable();
        dead.clear();
        log.begin(order.len());
        grids.begin_stage();
        let impact_of =
            |&(_, slot, index): &ImpactKey| missiles.impact(slot as usize, index as usize);
        for round in order.chunks(ROUND * BATCH) {
            batches.resize_with(round.len().div_ceil(BATCH).max(batches.len()), Batch::default);
            let (tasks, table) = (round.chunks(BATCH).zip(&mut *batches), &units.table);
            workers.for_each(round.len() / BATCH, tasks, |(), (keys, batch)| {
                batch.list(keys.iter().map(impact_of), munitions, table, grids);
            });
            for (keys, Batch { blows, ends }) in round.chunks(BATCH).zip(&mut *batches) {
                let mut start = 0;
                for (index, impact) in keys.iter().map(impact_of).enumerate() {
                    if index >= ends.len() {
                        blows.truncate(start);
                        grids.refresh();
                        list_blows(impact, munitions, &units.table, grids, (blows, usize::MAX));
                    }
                    for blow in &blows[start..ends.get(index).copied().unwrap_or(blows.len())] {
                        let Some(fatal) = inflict(blow, units, physics) else { continue };
                        dead.extend(fatal.then_some(blow.slot as usize));
                        if let Some(out) = &mut out {
                            log.record(impact, blow, fatal, &units.table, out);
                        }
                    }
                    start = ends.get(index).copied().unwrap_or(start);
                }
            }
        }
        out.into_iter().for_each(|out| log.finish(out));
    }
}

impl Batch {
    fn list<'a>(
        &mut self,
        impacts: impl Iterator<Item = &'a Impact>,
        munitions: &[Munition],
        table: &Table,
        grids: &TeamGrids,
    ) {
        self.blows.clear();
        self.ends.clear();
        let mut work = 0;
        for impact in impacts {
            work += list_blows(impact, munitions, table, grids, (&mut self.blows, MOST_BLOWS));
            if self.blows.len() >= MOST_BLOWS || work > MOST_WORK {
                return;
            }
            self.ends.push(self.blows.len());
        }
    }
}

/// Gives whether it was fatal, or `None` if the unit was dead already.
#[inline]
fn inflict(blow: &Blow, units: &mut Units, physics: &Physics) -> Option<bool> {
    let health = &mut units.table.healths[blow.slot as usize];
    if *health <= 0.0 {
        return None;
    }
    *health -= blow.amount;
    let fatal = *health <= 0.0;
    if blow.push != Vec2::ZERO {
        units.push(blow.slot as usize, blow.push.into(), physics);
    }
    Some(fatal)
}

/// Appends an impact's blows in the order of their units, unless that makes `most` or more in all.
/// Gives how many tests it took.
fn list_blows(
    impact: &Impact,
    munitions: &[Munition],
    table: &Table,
    grids: &TeamGrids,
    (blows, most): (&mut Vec<Blow>, usize),
) -> usize {
    let &Impact { payload, position, fraction, .. } = impact;
    let splash = payload.munition(munitions).and_then(|munition| munition.splash.as_ref());
    let splash = splash.filter(|_| impact.bursts);
    let (first, victim) = (blows.len(), impact.victim.and_then(|unit| table.find(unit)));
    let mut strike = |slot: usize, away: V3, share: f32, push: f32| {
        if blows.len() < most {
            blows.push(Blow {
                slot: slot as u32,
                amount: payload.damage * share,
                push: (V2::new(away.x, away.y).direction() * push).into(),
                direct: victim == Some(slot),
            });
        }
    };
    if let Some(slot) = victim {
        let row = Targets::row_of(slot);
        let centre = table.targets.before(row).0.lerp(table.targets.after(row).0, fraction);
        let push = splash.map_or(0.0, |splash| splash.push * splash.rings[0].share);
        strike(slot, centre - position, 1.0, push);
    }
    let Some(splash) = splash else { return 0 };
    let cargo = payload.cargo.and_then(|cargo| table.find(cargo));
    let rows_of = |slot: u32| {
        let slot = slot as usize;
        (table.healths[slot] > 0.0).then(|| table.targets.moves().map(|rows| rows[slot]))
    };
    let (layers, blast) =
        (payload.team.bits_of(splash.teams), (position, fraction, splash.reach()));
    let work = grids.within(layers, blast, rows_of, |slot, away, distance| {
        let is_spared = [victim, cargo].contains(&Some(slot as usize));
        if let Some(share) = splash.share_at(distance).filter(|_| !is_spared) {
            strike(slot as usize, away, share, splash.push * share);
        }
    });
    if blows.len() < most {
        blows[first..].sort_unstable_by_key(|blow| blow.slot);
    }
    work
}
