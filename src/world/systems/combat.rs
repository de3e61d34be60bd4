//! Combat's parts of a tick.

use std::mem::take;

use crate::combat::{self, Combat, Dealer, Field, Targeting};
use crate::missile::CargoMove;
use crate::model::{EventMask, Outcome, Target, UnitEventKind, UnitId, WhenLost};
use crate::space::BroadPhase;
use crate::world::engine::Engine;
use crate::world::state::{Scenery, State};

impl Engine {
    /// Sorts what this tick's missiles and weapons will search, once barriers and units have had their rest.
    #[inline(never)]
    pub fn broad_phase(&mut self) {
        let (State { rules, tick, units, missiles, combat, scenery, .. }, settings) =
            (&mut self.state, &self.settings);
        let (Scenery { solids, platforms, .. }, backend, workers) =
            (&*scenery, settings.backend, &settings.workers);
        combat.emitters.recharge(rules.physics.seconds);
        combat.defences.recover(
            &mut units.table.healths,
            (*tick + 1, rules.physics.seconds),
            workers,
        );
        let for_missiles = if missiles.len() > 0 { combat.definitions.searched } else { 0 };
        let layers = for_missiles | if combat.arms.is_empty() { 0 } else { BroadPhase::UNITS };
        let combat::Scratch { broad_phase, zones, .. } = &mut *self.scratch.combat;
        broad_phase.sort_units(layers, &units.table.targets, &units.table.teams, backend, workers);
        broad_phase.sort_scenery(layers, solids, platforms, backend, workers);
        zones.sort(combat.emitters.zones(&units.table), backend, workers);
    }

    /// Deals the blows of this tick's missiles.
    #[inline(never)]
    pub fn deal_damage(&mut self) {
        let (State { units, combat, .. }, scratch) = (&mut self.state, &self.scratch);
        scratch
            .missiles
            .releases()
            .for_each(|booking| combat.bookings.release(booking, &units.table));
        for (zone, &drain) in
            scratch.combat.zones.all.iter().zip(&scratch.missiles.drains).filter(|it| *it.1 > 0.0)
        {
            combat.emitters.drain(zone.unit, drain);
        }
        self.deal(false);
    }

    /// Deals the blows of missiles or else of `strikes`, and removes the dead.
    fn deal(&mut self, strikes: bool) {
        let Self {
            state: State { rules, tick, terrain, units, scenery, combat, .. },
            settings,
            scratch,
            ..
        } = self;
        let (own, setting) =
            (&mut *scratch.combat, &rules.for_combat(terrain, scenery, *tick, settings.backend));
        let out = settings.events.contains(EventMask::COMBAT).then_some(&mut scratch.damage);
        let dealer = Dealer {
            units,
            combat,
            setting,
            grids: &mut own.broad_phase.grids,
            workers: &settings.workers,
            out,
        };
        match strikes {
            true => dealer.deal_strikes(&own.strikes.impacts, &mut own.damage),
            false => dealer.deal_missiles(&scratch.missiles, &mut own.damage),
        }
        for index in 0..own.damage.dead.len() {
            self.bury(self.scratch.combat.damage.dead[index]);
        }
    }

    fn bury(&mut self, slot: usize) {
        self.stats.deaths += 1;
        self.state.report(slot, UnitEventKind::Died);
        self.retire(slot);
    }

    #[inline(never)]
    pub fn update_fog(&mut self) {
        if !self.state.combat.fog.is_unused() {
            let mut fog = take(&mut self.state.combat.fog);
            let field = Field {
                table: &self.state.units.table,
                combat: &self.state.combat,
                setting: &self.state.setting(self.settings.backend),
            };
            fog.update(&field, &mut self.scratch.combat.sight, &self.settings.workers);
            self.state.combat.fog = fog;
        }
    }

    /// Also sees to what goes on from missiles. A world that is full holds its fire.
    #[inline(never)]
    pub fn fire_weapons(&mut self) {
        let Combat { definitions, arms, .. } = &self.state.combat;
        let has_weapons = !arms.is_empty();
        if definitions.searched != 0 || definitions.has_offspring || has_weapons {
            self.take_aim(has_weapons);
            self.launch_shots();
        }
        if self.scratch.missiles.shards() > 0 {
            self.move_cargoes();
            self.jam();
        }
        if has_weapons && !self.scratch.combat.strikes.lines.is_empty() {
            self.strike();
        }
        if has_weapons {
            self.bury_spent();
        }
    }

    /// Kills the units whose weapons self-destruct, once their blows have been dealt.
    fn bury_spent(&mut self) {
        let batches = take(&mut self.scratch.combat.batches);
        for &unit in batches.iter().flat_map(|batch| &batch.spent) {
            if let Some(slot) = self.state.units.table.find(unit) {
                self.bury(slot);
            }
        }
        self.scratch.combat.batches = batches;
    }

    /// Leaves all that is to be done in the scratch.
    fn take_aim(&mut self, has_weapons: bool) {
        let Self { state, settings, scratch, .. } = self;
        let (own, workers) = (&mut *scratch.combat, &settings.workers);
        if state.combat.definitions.seeks_missiles {
            own.sort_interceptable(
                &scratch.missiles,
                state.missiles.len(),
                settings.backend,
                workers,
            );
        }
        let field = Field {
            table: &state.units.table,
            combat: &state.combat,
            setting: &state.setting(settings.backend),
        };
        own.sort_buildings(&field, settings.backend, workers);
        let combat::Scratch {
            broad_phase,
            buildings,
            interceptable,
            zones,
            batches,
            claims,
            strikes,
            follow_ups,
            ..
        } = own;
        broad_phase.grids.begin_stage();
        // These three change while the rest is read.
        let combat = &mut state.combat;
        let (mut arms, mut bookings, mut emitters) =
            (take(&mut combat.arms), take(&mut combat.bookings), take(&mut combat.emitters));
        let field = Field {
            table: &state.units.table,
            combat: &state.combat,
            setting: &state.setting(settings.backend),
        };
        let targeting = Targeting {
            field,
            missiles: &state.missiles,
            units: &broad_phase.grids,
            buildings,
            interceptable,
        };
        match has_weapons {
            true => arms.fire(
                (&targeting, &state.units, settings.events.contains(EventMask::SHOTS)),
                (&mut bookings, claims),
                batches,
                workers,
            ),
            false => batches.clear(),
        }
        strikes.resolve(batches, (&targeting, &bookings), (zones, &mut emitters));
        targeting.follow_up((&scratch.missiles, &strikes.impacts), &bookings, follow_ups, workers);
        (state.combat.arms, state.combat.bookings, state.combat.emitters) =
            (arms, bookings, emitters);
    }

    fn launch_shots(&mut self) {
        let Self { state, settings, scratch, .. } = self;
        let combat::Scratch { batches, follow_ups, .. } = &mut *scratch.combat;
        let fired = batches.iter().map(|batch| &batch.launches[..]);
        let lists = follow_ups
            .iter()
            .map(|list| &list.launches[..])
            .chain(fired)
            .filter(|list| !list.is_empty());
        state.queue_launches(lists.clone(), &settings.workers, &mut scratch.launched);
        let (State { units, controllers, missiles, combat, .. }, ids) =
            (state, &scratch.launched.ids);
        for launch in lists.flatten().take(ids.len()).filter(|launch| launch.shot.booked > 0.0) {
            launch
                .target
                .unit()
                .into_iter()
                .for_each(|unit| combat.bookings.add((unit, launch.shot.booked), &units.table));
        }
        combat.chains.retain(|&missile, _| missiles.check(missile).is_ok());
        let mut first = 0;
        for list in &mut *follow_ups {
            combat.chains.extend(
                list.links
                    .drain(..)
                    .filter_map(|(index, struck)| Some((*ids.get(first + index)?, struck))),
            );
            first += list.launches.len();
        }
        for batch in batches {
            batch.turns.iter().for_each(|&(slot, yaw)| units.set_yaw(slot, yaw));
            batch
                .woken
                .iter()
                .filter(|&&slot| units.table.is_pawn(slot))
                .for_each(|&slot| controllers.wake(slot));
            controllers.pending.events.append(&mut batch.events);
        }
        let follow_ups = take(follow_ups);
        // Retargeting is serial and misses the cache, so it is batched behind prefetches.
        for batch in follow_ups.iter().flat_map(|list| list.new_targets.chunks(16)) {
            let missiles = &self.state.missiles;
            batch.iter().for_each(|&(missile, _)| missiles.prefetch_records(missile));
            batch.iter().for_each(|&(missile, _)| missiles.prefetch_block(missile));
            batch.iter().for_each(|&(missile, target)| self.redirect(missile, target));
        }
        self.scratch.combat.follow_ups = follow_ups;
    }

    /// Has the missiles that are in jammers lose their targets. None of them finds another.
    fn jam(&mut self) {
        let missiles = take(&mut self.scratch.missiles);
        for (missile, aim) in missiles.jammed() {
            match self
                .state
                .missiles
                .payload(missile)
                .when_lost(self.state.combat.definitions.munitions())
            {
                WhenLost::Expire => self.end_flight(missile, Outcome::Expired),
                _ => self.redirect(
                    missile,
                    Target::Point(self.state.rules.physics.bounds.confine(aim).into()),
                ),
            }
        }
        self.scratch.missiles = missiles;
    }

    /// Has the weapons that strike at once do so.
    fn strike(&mut self) {
        if self.settings.events.contains(EventMask::SHOTS) {
            self.scratch.strikes.extend(&self.scratch.combat.strikes.lines);
        }
        for index in 0..self.scratch.combat.strikes.shot_down.len() {
            let missile = self.scratch.combat.strikes.shot_down[index];
            if self.state.missiles.check(missile).is_ok() {
                self.end_flight(missile, Outcome::Intercepted);
            }
        }
        self.deal(true);
    }

    #[inline(never)]
    fn move_cargoes(&mut self) {
        let missiles = take(&mut self.scratch.missiles);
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
