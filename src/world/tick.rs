//! The order of a tick.

use super::engine::Engine;
use super::state::State;
use super::stats::Stage;
use crate::model::platform::Stimulus;
use crate::model::{Outcome, Struck, UnitEvent, UnitEventKind};
use crate::space::{ExtraTarget, RowOwner};
use crate::store::{SHARD, Stopwatch};

const BUSY_UNITS_FOR_A_THREAD: usize = 512;

impl Engine {
    /// Appends its events and packets to those that are there.
    pub fn run_tick(&mut self) {
        // Units that move or fight have many short stages.
        let State { units, combat, .. } = &self.state;
        let busy = (units.awake_bodies() + combat.arms.len()) / BUSY_UNITS_FOR_A_THREAD;
        let _spinning = self.settings.workers.keep_awake(busy.max(units.useful_threads()));
        let mut watch = Stopwatch::start(self.settings.timing);
        self.move_platforms();
        self.stats.add_time(Stage::Platforms, watch.lap());
        self.grow_vines();
        self.stats.add_time(Stage::Vines, watch.lap());
        self.hand_signals_to_scripts();
        self.decide();
        self.stats.add_time(Stage::Controllers, watch.lap());
        self.navigate();
        self.stats.add_time(Stage::Navigation, watch.lap());
        self.meet_decks();
        self.begin_sweeps();
        self.move_units_on(&mut watch);
        self.follow_up();
        self.stats.add_time(Stage::Controllers, watch.lap());
        self.broad_phase();
        self.stats.add_time(Stage::BroadPhase, watch.lap());
        self.state.publish_extras();
        self.fly_missiles(&mut watch);
        self.act_on_arrivals();
        self.act_on_uses();
        self.stats.add_time(Stage::Resolve, watch.lap());
        self.deal_damage();
        self.stats.add_time(Stage::Damage, watch.lap());
        // What weapons and triggers do falls between two ticks, just as a host's commands do.
        self.state.tick += 1;
        self.update_fog();
        self.stats.add_time(Stage::Sight, watch.lap());
        self.fire_weapons();
        self.stats.add_time(Stage::Weapons, watch.lap());
        self.collect_events();
        self.stats.add_time(Stage::Events, watch.lap());
        self.run_triggers();
        self.stats.add_time(Stage::Triggers, watch.lap());
    }

    #[inline(never)]
    fn decide(&mut self) {
        let decisions = self.with_controllers(|controllers, context, parts| {
            controllers.decide(context, parts.scratch, parts.workers)
        });
        self.stats.decisions += decisions as u64;
        // What these commands give rise to waits for the next tick, so no chain of them can hang one.
        let mut commands = std::mem::take(&mut self.scratch.commands);
        std::mem::swap(&mut commands, &mut self.state.controllers.pending.commands);
        for (pawn, command) in commands.drain(..) {
            if let (Err(_), Some(slot)) = (self.apply(&command), self.state.units.table.find(pawn))
            {
                self.state.report(slot, UnitEventKind::Refused);
            }
        }
        self.scratch.commands = commands;
    }

    #[inline(never)]
    fn navigate(&mut self) {
        let [searches, waiting] = self.with_controllers(|controllers, context, parts| {
            controllers.navigate(context, parts.scratch, parts.workers)
        });
        self.stats.route_searches += searches as u64;
        self.stats.route_waits += waiting as u64;
    }

    fn move_units_on(&mut self, watch: &mut Stopwatch) {
        let Self { state, settings, scratch, stats, .. } = self;
        let context =
            state.rules.for_units(&state.terrain, &state.scenery, &scratch.scenery.decks, settings);
        let tally = state.units.step(&context, &mut scratch.units, &settings.workers, watch);
        stats.add_unit_tick(&tally, state.units.len());
        for (shard, report) in scratch.units.reports.iter_mut().enumerate() {
            // Each kernel lists its own, and a body's second change must stay after its first.
            report.footings.sort_by_key(|&(slot, ..)| slot);
            for &(slot, from, to) in &report.footings {
                state.report(shard * SHARD + slot as usize, UnitEventKind::Footing { from, to });
            }
        }
    }

    #[inline(never)]
    fn follow_up(&mut self) {
        self.with_controllers(|controllers, context, parts| {
            controllers.follow_up(
                parts.reports,
                context,
                parts.scratch,
                parts.workers,
                parts.packets,
            );
        });
        self.scratch.packets.append(&mut self.scratch.new_packets);
    }

    fn fly_missiles(&mut self, watch: &mut Stopwatch) {
        let tally = self.with_missiles(0, |missiles, context, (scratch, workers)| {
            missiles.step(context, scratch, workers)
        });
        self.stats.add_missile_tick(&tally, watch.lap());
    }

    /// Wakes the pawns and sets off the platforms that missiles arrived at or hit.
    #[inline(never)]
    fn act_on_arrivals(&mut self) {
        let State { units, controllers, missiles, scenery, rules, .. } = &mut self.state;
        let has_pawns = controllers.counts(&rules.registry).iter().any(|&count| count > 0);
        let table = &mut units.table;
        if !has_pawns && !table.targets.has_extras() && scenery.platforms.len() == 0 {
            return;
        }
        for (row, outcome, struck) in missiles.endings() {
            let (target, arrived) = (table.targets.owner_of(row), outcome == Outcome::Arrived);
            let reached = match target {
                RowOwner::Unit(slot) if arrived => Some(Struck::Unit(table.id(slot))),
                RowOwner::ExtraTarget(ExtraTarget::Platform(platform)) if arrived => {
                    Some(Struck::Platform(platform))
                }
                _ => struck,
            };
            match reached {
                Some(Struck::Unit(unit)) if controllers.pawn(unit.0.slot(), table).is_some() => {
                    controllers.wake(unit.0.slot());
                }
                Some(Struck::Platform(platform)) => {
                    scenery.platforms.stimulate(platform, Stimulus::Missile);
                }
                _ => {}
            }
            if let RowOwner::ExtraTarget(extra) = target {
                table.targets.unfollow(extra);
            }
        }
        table.targets.dismiss_extras();
    }

    #[inline(never)]
    fn collect_events(&mut self) {
        let (scratch, mask) = (&mut self.scratch, self.settings.events);
        scratch.missiles.collect_events(mask, &mut scratch.events, &self.settings.workers);
        let events = self.state.controllers.pending.events.drain(..);
        scratch.unit_events.extend(events.filter(|event| mask.contains(event.kind.mask())));
    }
}

impl State {
    pub fn report(&mut self, slot: usize, kind: UnitEventKind) {
        let table = &self.units.table;
        let event = UnitEvent {
            kind,
            unit: table.id(slot),
            tag: table.tags[slot],
            position: table.position(slot),
        };
        self.controllers.pending.events.push(event);
    }
}
