//! Combat's parts of a tick.

use crate::combat::{self, Combat, Sight};
use crate::missile::Delivery;
use crate::model::{EventMask, UnitEventKind, UnitId};
use crate::space::BroadPhase;
use crate::world::engine::Engine;
use crate::world::state::{Scenery, State};

impl Engine {
    /// Sorts what this tick's missiles and weapons will search.
    #[inline(never)]
    pub fn broad_phase(&mut self) {
        let State { units, missiles, combat: Combat { arsenal, gunners }, .. } = &self.state;
        let for_missiles = if missiles.len() > 0 { arsenal.searched } else { 0 };
        let ranks = for_missiles | if gunners.is_empty() { 0 } else { BroadPhase::UNITS };
        let (Scenery { solids, platforms, .. }, backend) =
            (&self.state.scenery, self.settings.backend);
        let (broad_phase, workers) = (&mut self.scratch.combat.broad_phase, &self.settings.workers);
        broad_phase.sort_units(ranks, &units.table.targets, &units.table.teams, backend, workers);
        broad_phase.sort_scenery(ranks, solids, platforms, backend, workers);
    }

    #[inline(never)]
    pub fn deal_damage(&mut self) {
        let Self { state, settings, scratch, stats, .. } = self;
        let combat::Scratch { broad_phase, exposed, aftermath, .. } = &mut scratch.combat;
        let (table, missiles) = (&state.units.table, &state.missiles);
        let sight = Sight { table, missiles, units: &broad_phase.ranks, exposed };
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
    pub fn fire_weapons(&mut self) {
        let Self { state, settings, scratch, .. } = self;
        let State { rules, tick, units, missiles, combat: Combat { arsenal, gunners }, .. } = state;
        if arsenal.searched == 0 && gunners.is_empty() {
            return;
        }
        let (own, workers) = (&mut scratch.combat, &settings.workers);
        if arsenal.seeks_missiles {
            own.sort_exposed(&scratch.missiles, missiles.len(), settings.backend, workers);
        }
        let combat::Scratch { broad_phase, exposed, aftermath, volleys } = own;
        let sight = Sight { table: &units.table, missiles, units: &broad_phase.ranks, exposed };
        aftermath.adopt(&scratch.missiles, &sight, workers);
        gunners.fire(
            (arsenal, sight),
            (rules.setup.seed, *tick, rules.physics.tick_rate),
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
    pub fn move_cargoes(&mut self) {
        let missiles = std::mem::take(&mut self.scratch.missiles);
        for &Delivery { unit, position, is_last } in missiles.deliveries() {
            if let Some(slot) = self.state.units.table.find(unit) {
                self.with_units(|units, context, index| {
                    units.carry(slot, position, context, index)
                });
            }
            if is_last {
                self.put_down(unit);
            }
        }
        self.scratch.missiles = missiles;
    }

    /// Does nothing to a unit that has been removed.
    pub fn put_down(&mut self, unit: UnitId) {
        let Some(slot) = self.state.units.table.find(unit) else { return };
        self.with_units(|units, context, index| units.put_down(slot, context, index));
        let State { rules, units, controllers, .. } = &mut self.state;
        controllers.restore_separation(slot, &rules.registry, units);
        self.wake_if_pawn(slot);
    }
}
