//! Combat's parts of a tick.

use crate::combat::{self, Combat, FireContext, TargetSearch, find_new_targets};
use crate::missile::CargoMove;
use crate::model::{EventMask, UnitEventKind, UnitId};
use crate::space::BroadPhase;
use crate::world::engine::Engine;
use crate::world::state::{Scenery, State};

impl Engine {
    /// Sorts what this tick's missiles and weapons will search.
    #[inline(never)]
    pub fn broad_phase(&mut self) {
        self.state.combat.weapons.give_back_memory();
        let State { units, missiles, combat: Combat { definitions, weapons }, .. } = &self.state;
        let for_missiles = if missiles.len() > 0 { definitions.searched } else { 0 };
        let layers = for_missiles | if weapons.is_empty() { 0 } else { BroadPhase::UNITS };
        let (Scenery { solids, platforms, .. }, backend) =
            (&self.state.scenery, self.settings.backend);
        let (broad_phase, workers) = (&mut self.scratch.combat.broad_phase, &self.settings.workers);
        broad_phase.sort_units(layers, &units.table.targets, &units.table.teams, backend, workers);
        broad_phase.sort_scenery(layers, solids, platforms, backend, workers);
    }

    #[inline(never)]
    pub fn deal_damage(&mut self) {
        let Self { state, settings, scratch, stats, .. } = self;
        let combat::Scratch { broad_phase, damage, .. } = &mut scratch.combat;
        damage.deal(
            (&scratch.missiles, state.combat.definitions.munitions()),
            (&mut state.units, &state.rules.physics),
            &mut broad_phase.grids,
            &settings.workers,
            settings.events.contains(EventMask::COMBAT).then_some(&mut scratch.damage),
        );
        stats.deaths += damage.dead.len() as u64;
        for index in 0..damage.dead.len() {
            let slot = self.scratch.combat.damage.dead[index];
            self.state.report(slot, UnitEventKind::Died);
            self.retire(slot);
        }
    }

    /// Also finds new targets for the missiles that want one. A world that is full holds its fire.
    #[inline(never)]
    pub fn fire_weapons(&mut self) {
        let Self { state, settings, scratch, .. } = self;
        let State { rules, tick, units, missiles, combat: Combat { definitions, weapons }, .. } =
            state;
        if definitions.searched == 0 && weapons.is_empty() {
            return;
        }
        let (own, workers) = (&mut scratch.combat, &settings.workers);
        if definitions.seeks_missiles {
            own.sort_interceptable(&scratch.missiles, missiles.len(), settings.backend, workers);
        }
        let combat::Scratch { broad_phase, interceptable, new_targets, launches, .. } = own;
        broad_phase.grids.begin_stage();
        let search = TargetSearch::new(&units.table, missiles, &broad_phase.grids, interceptable);
        find_new_targets(&scratch.missiles, search, new_targets, workers);
        let (seed, tick_rate) = (rules.setup.seed, rules.physics.tick_rate);
        let context = FireContext { definitions, search, seed, tick: *tick, tick_rate };
        weapons.fire(&context, launches, workers);

        state.queue_launches(launches.iter().map(Vec::as_slice), workers, &mut scratch.launched);
        let new_targets = std::mem::take(new_targets);
        // Retargeting is serial and misses the cache, so it is batched behind prefetches.
        for batch in new_targets.iter().flat_map(|list| list.chunks(16)) {
            let missiles = &self.state.missiles;
            batch.iter().for_each(|&(missile, _)| missiles.prefetch_records(missile));
            batch.iter().for_each(|&(missile, _)| missiles.prefetch_block(missile));
            batch.iter().for_each(|&(missile, target)| self.redirect(missile, target));
        }
        self.scratch.combat.new_targets = new_targets;
    }

    #[inline(never)]
    pub fn move_cargoes(&mut self) {
        let missiles = std::mem::take(&mut self.scratch.missiles);
        for &CargoMove { unit, position, is_last } in missiles.cargo_moves() {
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
