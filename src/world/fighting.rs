//! Combat's parts of a tick.

use super::{Stage, State, World};
use crate::combat::{self, Combat, Sight};
use crate::missile::Delivery;
use crate::model::{EventMask, UnitEventKind, UnitId};
use crate::space::Muster;
use crate::unit::{Context, Index, Units};

impl World {
    /// Sorts what this tick's missiles and weapons will search.
    #[inline(never)]
    pub(super) fn muster(&mut self) {
        let State { units, missiles, combat: Combat { arsenal, gunners }, .. } = &self.state;
        let for_missiles = if missiles.len() > 0 { arsenal.searched } else { 0 };
        let ranks = for_missiles | if gunners.is_empty() { 0 } else { Muster::UNITS };
        let (Stage { solids, platforms, .. }, backend) = (&self.state.stage, self.settings.backend);
        let (muster, workers) = (&mut self.scratch.combat.muster, &self.settings.workers);
        muster.sort_units(ranks, &units.table.targets, &units.table.teams, backend, workers);
        muster.sort_scenery(ranks, solids, platforms, backend, workers);
    }

    #[inline(never)]
    pub(super) fn deal_damage(&mut self) {
        let Self { state, settings, scratch, stats, .. } = self;
        let combat::Scratch { muster, exposed, aftermath, .. } = &mut scratch.combat;
        let (table, missiles) = (&state.units.table, &state.missiles);
        let sight = Sight { table, missiles, units: &muster.ranks, exposed };
        aftermath.assess(
            &scratch.missiles,
            state.combat.arsenal.munitions(),
            &sight,
            &settings.workers,
        );
        let log = settings.events.contains(EventMask::COMBAT).then_some(&mut scratch.damage);
        aftermath.inflict(&mut state.units, &state.rules.physics, log);
        stats.deaths += aftermath.dead.len() as u64;
        for index in 0..aftermath.dead.len() {
            let slot = self.scratch.combat.aftermath.dead[index];
            self.state.report(slot, UnitEventKind::Died);
            self.retire(slot);
        }
    }

    /// Also finds new targets for the missiles that want one. A world that is full holds its fire.
    #[inline(never)]
    pub(super) fn fire_weapons(&mut self) {
        let Self { state, settings, scratch, .. } = self;
        let State { rules, tick, units, missiles, combat: Combat { arsenal, gunners }, .. } = state;
        if arsenal.searched == 0 && gunners.is_empty() {
            return;
        }
        let (own, workers) = (&mut scratch.combat, &settings.workers);
        if arsenal.seeks_missiles {
            own.sort_exposed(&scratch.missiles, missiles.len(), settings.backend, workers);
        }
        let combat::Scratch { muster, exposed, aftermath, volleys } = own;
        let sight = Sight { table: &units.table, missiles, units: &muster.ranks, exposed };
        aftermath.adopt(&scratch.missiles, &sight, workers);
        gunners.fire(
            (arsenal, sight),
            (rules.seed, *tick, rules.physics.tick_rate),
            volleys,
            workers,
        );

        for launch in volleys.iter().flatten() {
            if state.missiles.check_room(1).is_ok() {
                state.book(launch);
            }
        }
        let aftermath = std::mem::take(aftermath);
        // Each is several waits for memory, on the one thread that may change a missile.
        for adoptions in aftermath.adoptions().flat_map(|list| list.chunks(16)) {
            let missiles = &self.state.missiles;
            adoptions.iter().for_each(|&(missile, _)| missiles.prefetch_records(missile));
            adoptions.iter().for_each(|&(missile, _)| missiles.prefetch_block(missile));
            adoptions.iter().for_each(|&(missile, target)| self.redirect(missile, target));
        }
        self.scratch.combat.aftermath = aftermath;
    }

    #[inline(never)]
    pub(super) fn move_cargoes(&mut self) {
        let missiles = std::mem::take(&mut self.scratch.missiles);
        for &Delivery { unit, position, is_last } in missiles.deliveries() {
            self.with_unit(unit, |units, slot, context, index| {
                units.carry(slot, position, context, index)
            });
            if is_last {
                self.put_down(unit);
            }
        }
        self.scratch.missiles = missiles;
    }

    /// Does nothing to a unit that has been removed.
    pub(super) fn put_down(&mut self, unit: UnitId) {
        let Some(slot) = self.with_unit(unit, Units::put_down) else { return };
        let State { rules, units, controllers, .. } = &mut self.state;
        controllers.restore_separation(slot, &rules.roster, units);
        if controllers.seat(slot, &units.table).is_some() {
            controllers.wake(slot);
        }
    }

    /// Gives its slot, if it exists.
    fn with_unit(
        &mut self,
        unit: UnitId,
        change: impl FnOnce(&mut Units, usize, &Context, &mut Index),
    ) -> Option<usize> {
        let Self { state: State { rules, terrain, units, stage, .. }, settings, scratch, .. } =
            self;
        let (slot, context) = (
            units.table.find(unit)?,
            rules.for_units(terrain, stage, &scratch.stage.decks, settings),
        );
        change(units, slot, &context, &mut scratch.units.index);
        Some(slot)
    }
}
