//! The order of a tick.

use super::stats::Stage;
use super::{State, World};
use crate::lanes::DefaultFloatMode;
use crate::model::{Event, UnitEvent, UnitEventKind};
use crate::store::{SHARD, Stopwatch};

impl World {
    /// Runs one tick, and gives its missiles' events: launches, then phase changes, then endings, each
    /// in the order of their missiles' ids. See also [`Self::unit_events`] and [`Self::packets`].
    pub fn step(&mut self) -> &[Event] {
        let _mode = DefaultFloatMode::enter();
        let mut watch = Stopwatch::start(self.settings.timing);
        self.decide();
        self.stats.add_time(Stage::Controllers, watch.lap());
        self.move_units_on(&mut watch);
        self.follow_up();
        self.stats.add_time(Stage::Controllers, watch.lap());
        self.fly_missiles(&mut watch);
        self.collect_events();
        self.stats.add_time(Stage::Events, watch.lap());
        self.state.tick += 1;
        &self.scratch.events
    }

    fn decide(&mut self) {
        let decisions = self.with_controllers(|controllers, context, parts| {
            controllers.decide(context, parts.scratch, parts.workers)
        });
        self.stats.decisions += decisions as u64;
        // What these commands give rise to waits for the next tick, so no chain of them can hang one.
        let mut commands = std::mem::take(&mut self.scratch.commands);
        std::mem::swap(&mut commands, &mut self.state.controllers.mail.commands);
        for (pawn, command) in commands.drain(..) {
            if let (Err(_), Some(slot)) = (self.apply(&command), self.state.units.table.find(pawn))
            {
                self.state.report(slot, UnitEventKind::Refused);
            }
        }
        self.scratch.commands = commands;
    }

    fn move_units_on(&mut self, watch: &mut Stopwatch) {
        let Self { state, settings, scratch, stats } = self;
        let context = state.rules.for_units(&state.terrain, settings);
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
    }

    fn fly_missiles(&mut self, watch: &mut Stopwatch) {
        let Self {
            state: State { rules, tick, terrain, units, missiles, .. },
            settings,
            scratch,
            stats,
        } = self;
        let context = rules.for_missiles(terrain, &units.table.targets, *tick, settings);
        let tally = missiles.step(&context, &mut scratch.missiles, &settings.workers);
        stats.add_missile_tick(&tally, watch.lap());
    }

    #[inline(never)]
    fn collect_events(&mut self) {
        let (scratch, mask) = (&mut self.scratch, self.settings.events);
        scratch.events.clear();
        scratch.missiles.collect_events(&mut scratch.events);
        scratch.unit_events.clear();
        let events = self.state.controllers.mail.events.drain(..);
        scratch.unit_events.extend(events.filter(|event| mask.contains(event.kind.mask())));
    }
}

impl State {
    fn report(&mut self, slot: usize, kind: UnitEventKind) {
        let table = &self.units.table;
        let event = UnitEvent {
            kind,
            unit: table.id(slot),
            tag: table.tags[slot],
            position: table.position(slot),
        };
        self.controllers.mail.events.push(event);
    }
}
