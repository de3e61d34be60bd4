//! Dealing blows in order.
//!
//! Splashes in a crowd strike as many times as there are missiles times units, so the blows are never
//! all listed at once. Impacts are taken in rounds: threads list a bounded batch each, and the caller
//! deals those and finishes any batch that overflowed.

use glam::Vec2;

use super::blows::Blow;
use super::log::DamageLog;
use crate::combat::field::{Field, Setting};
use crate::combat::state::Combat;
use crate::lanes::Prefetch;
use crate::missile::{self, Impact};
use crate::model::Damage;
use crate::space::TeamGrids;
use crate::store::{Moment, Workers};
use crate::unit::Units;

/// The impacts in a batch, and the batches in a round.
const BATCH: usize = 64;
const ROUND: usize = 64;
/// A batch overflows at this many blows, or at this many tests.
const MOST_BLOWS: usize = 1 << 14;
const MOST_WORK: usize = 1 << 16;
/// How many of a batch's blows have their units prefetched.
const PREFETCHED: usize = 4 * BATCH;
/// A beam kills a unit that it leaves with under this share of its damage, since its parts are rounded.
const ROUNDING: f32 = 1.0e-4;

#[derive(Debug, Default)]
struct Batch {
    blows: Vec<Blow>,
    /// Where each impact's blows end, for as many as were listed.
    ends: Vec<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct DamageScratch {
    /// The bits of each missile's impact's time, that missile's slot, and its place in that shard's list.
    order: Vec<(u32, u32, u32)>,
    batches: Vec<Batch>,
    log: DamageLog,
    /// The slots of the units that were killed, in the order of their deaths.
    pub dead: Vec<usize>,
}

/// Deals blows. The dead take no more.
pub(crate) struct Dealer<'a> {
    pub units: &'a mut Units,
    pub combat: &'a mut Combat,
    pub setting: &'a Setting<'a>,
    pub grids: &'a mut TeamGrids,
    pub workers: &'a Workers,
    pub out: Option<&'a mut Vec<Damage>>,
}

impl Dealer<'_> {
    /// For the tick that is being run, in the order of time, then of missiles, then of units.
    #[inline(never)]
    pub fn deal_missiles(self, missiles: &missile::Scratch, scratch: &mut DamageScratch) {
        let mut order = std::mem::take(&mut scratch.order);
        order.clear();
        for impacts in missiles.impacts() {
            order.extend((0..).zip(impacts).map(|(index, impact)| {
                (impact.fraction.abs().to_bits(), impact.missile.0.slot() as u32, index)
            }));
        }
        order.sort_unstable();
        let tick = self.setting.tick;
        self.deal(
            &order,
            |&(_, slot, index)| missiles.impact(slot as usize, index as usize),
            tick,
            scratch,
        );
        scratch.order = order;
    }

    /// For weapons that have struck at once, as the latest tick ended.
    #[inline(never)]
    pub fn deal_strikes(self, impacts: &[Impact], scratch: &mut DamageScratch) {
        let tick = self.setting.tick - 1;
        self.deal(impacts, |impact| impact, tick, scratch);
    }

    #[inline]
    fn deal<'k, Key: Sync>(
        mut self,
        keys: &'k [Key],
        impact_of: impl Fn(&'k Key) -> &'k Impact + Copy + Sync,
        tick: u64,
        DamageScratch { batches, log, dead, .. }: &mut DamageScratch,
    ) {
        dead.clear();
        log.begin(keys.len());
        self.grids.begin_stage();
        for round in keys.chunks(ROUND * BATCH) {
            batches.resize_with(round.len().div_ceil(BATCH).max(batches.len()), Batch::default);
            let (field, grids) = (self.field(), &*self.grids);
            self.workers.for_each(
                round.len() / BATCH,
                round.chunks(BATCH).zip(&mut *batches),
                |(), (keys, batch)| {
                    batch.list(keys.iter().map(impact_of), &field, grids);
                },
            );
            for (keys, Batch { blows, ends }) in round.chunks(BATCH).zip(&mut *batches) {
                blows.iter().take(PREFETCHED).for_each(|blow| self.prefetch(blow.slot as usize));
                let mut start = 0;
                for (index, impact) in keys.iter().map(impact_of).enumerate() {
                    if index >= ends.len() {
                        blows.truncate(start);
                        self.grids.refresh();
                        self.field().list_blows(impact, self.grids, (blows, usize::MAX));
                    }
                    for blow in &blows[start..ends.get(index).copied().unwrap_or(blows.len())] {
                        let Some(damage) = self.inflict(impact, blow, tick) else { continue };
                        dead.extend(damage.fatal.then_some(blow.slot as usize));
                        self.out.iter_mut().for_each(|out| log.record(damage, out));
                    }
                    start = ends.get(index).copied().unwrap_or(start);
                }
            }
        }
        self.out.into_iter().for_each(|out| log.finish(out));
    }

    #[inline]
    fn field(&self) -> Field<'_> {
        Field { table: &self.units.table, combat: self.combat, setting: self.setting }
    }

    #[inline]
    fn prefetch(&self, slot: usize) {
        Prefetch::entry(&self.units.table.healths, slot).next::<1>();
        Prefetch::entry(&self.units.table.tags, slot).next::<1>();
        Prefetch::entry(&self.combat.defences.rows, slot).next::<1>();
        self.combat.arms.prefetch_aim(slot);
    }

    /// Gives `None` if the unit was dead already.
    #[inline(always)]
    fn inflict(&mut self, impact: &Impact, blow: &Blow, tick: u64) -> Option<Damage> {
        let (slot, Setting { physics, least_damage, .. }) = (blow.slot as usize, self.setting);
        let health = Some(&mut self.units.table.healths[slot]).filter(|health| **health > 0.0)?;
        let when =
            (Moment { tick: tick + 1, early: f64::from(1.0 - impact.fraction) }, physics.tick_rate);
        let weapon = impact.payload.weapon.map(|id| self.combat.definitions.weapon(id));
        let figures = [blow.amount, impact.part, weapon.map_or(1.0, |it| it.armour_factor)];
        let loss = self.combat.defences.take(slot, figures, when, *least_damage);
        *health -= loss.health;
        let fatal = *health
            <= if impact.part == 1.0 || loss.health == 0.0 {
                0.0
            } else {
                ROUNDING * loss.health / impact.part
            };
        if fatal {
            *health = 0.0;
        }
        if blow.push != Vec2::ZERO {
            self.units.push(slot, blow.push.into(), physics);
        }
        let table = &self.units.table;
        if let Some(attacker) =
            impact.launcher.filter(|_| impact.payload.team.opposes(table.teams[slot]))
        {
            self.combat.arms.provoke(slot, attacker);
        }
        Some(Damage {
            unit: table.id(slot),
            unit_tag: table.tags[slot],
            missile: impact.missile,
            tag: impact.tag,
            launcher: impact.launcher,
            launcher_tag: impact.payload.launcher_tag,
            amount: loss.shield + loss.health,
            push: blow.push,
            direct: blow.direct,
            fatal,
            position: impact.position.into(),
            fraction: impact.fraction,
            weapon: impact.payload.weapon,
            absorbed: loss.shield,
        })
    }
}

impl Batch {
    fn list<'a>(
        &mut self,
        impacts: impl Iterator<Item = &'a Impact>,
        field: &Field,
        grids: &TeamGrids,
    ) {
        self.blows.clear();
        self.ends.clear();
        let mut work = 0;
        for impact in impacts {
            work += field.list_blows(impact, grids, (&mut self.blows, MOST_BLOWS));
            if self.blows.len() >= MOST_BLOWS || work > MOST_WORK {
                return;
            }
            self.ends.push(self.blows.len());
        }
    }
}
