//! Counts and times, for profiling. They are not part of the state.

use std::time::Duration;

use crate::missile::Tally;
use crate::model::Outcome;
use crate::unit;

#[derive(Clone, Copy)]
pub(super) enum Timed {
    Platforms,
    Vines,
    Controllers,
    Navigation,
    Units,
    Grid,
    Contacts,
    Muster,
    Launch,
    Missiles,
    Resolve,
    Damage,
    Weapons,
    Events,
    Triggers,
}

const STAGE_NAMES: [&str; 15] = [
    "platforms",
    "vines",
    "controllers",
    "navigation",
    "units",
    "grid",
    "contacts",
    "muster",
    "launch",
    "missiles",
    "resolve",
    "damage",
    "weapons",
    "events",
    "triggers",
];

/// The work that a world has done. Ticks that were rolled back and run again count twice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Ticks stepped.
    pub ticks: u64,
    /// Missiles that began their first tick.
    pub launched: u64,
    /// Missiles that arrived.
    pub arrived: u64,
    /// Missiles that landed where their target no longer was.
    pub landed: u64,
    /// Missiles that expired.
    pub expired: u64,
    /// Missiles that something on their way stopped.
    pub hit: u64,
    /// Missiles that were shot down.
    pub intercepted: u64,
    /// Missiles that came back to their launchers.
    pub docked: u64,
    /// Missiles that the host removed.
    pub removed: u64,
    /// Units that died.
    pub deaths: u64,
    /// The missiles in the air, summed over the ticks.
    pub missile_steps: u64,
    /// The units, summed over the ticks.
    pub unit_steps: u64,
    /// The times that a pawn was due to decide.
    pub decisions: u64,
    /// The pairs of bodies that collided or pushed each other, summed over the ticks.
    pub contacts: u64,
    /// The units that are asleep now.
    pub asleep: usize,
    /// Moves of a missile from one pool to another, at a change of driver or a blend.
    pub migrations: u64,
    /// The pools that hold a missile now: the combinations of drivers and overlays in the air.
    pub pools: usize,
    /// The size of the missiles in those pools, which is what the kernels go through each tick.
    pub pool_bytes: usize,
    pub(super) lane_steps: u64,
    pub(super) times: [Duration; STAGE_NAMES.len()],
}

impl Stats {
    /// The share of the SIMD lanes stepped that held a missile, from 0 to 1.
    pub fn lane_fill(&self) -> f64 {
        if self.lane_steps == 0 { 1.0 } else { self.missile_steps as f64 / self.lane_steps as f64 }
    }

    /// Each stage of a tick, in order, with the wall time spent in it. The times are 0 unless the
    /// world was built with [`timing`](crate::WorldBuilder::timing).
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        STAGE_NAMES.into_iter().zip(self.times)
    }

    pub(super) fn add_time(&mut self, stage: Timed, time: Duration) {
        self.times[stage as usize] += time;
    }

    pub(super) fn add_unit_tick(&mut self, tally: &unit::Tally, units: usize) {
        self.unit_steps += units as u64;
        self.contacts += tally.contacts;
        for (stage, time) in
            [Timed::Units, Timed::Grid, Timed::Contacts].into_iter().zip(tally.times)
        {
            self.add_time(stage, time);
        }
    }

    pub(super) fn add_missile_tick(&mut self, tally: &Tally, missile_time: Duration) {
        self.ticks += 1;
        self.launched += tally.launched;
        for (count, outcome) in [
            (&mut self.arrived, Outcome::Arrived),
            (&mut self.landed, Outcome::Landed),
            (&mut self.expired, Outcome::Expired),
            (&mut self.hit, Outcome::Hit),
            (&mut self.intercepted, Outcome::Intercepted),
            (&mut self.docked, Outcome::Docked),
            (&mut self.removed, Outcome::Removed),
        ] {
            *count += tally.outcomes[outcome as usize];
        }
        self.missile_steps += tally.steps;
        self.lane_steps += tally.lanes;
        self.migrations += tally.migrations;

        // Threads run these three back to back on each shard, so they share the wall time by how
        // busy the threads were with each.
        let busy: Duration = tally.busy.iter().sum();
        if !busy.is_zero() {
            for (stage, own) in
                [Timed::Launch, Timed::Missiles, Timed::Resolve].into_iter().zip(tally.busy)
            {
                self.add_time(stage, missile_time.mul_f64(own.div_duration_f64(busy)));
            }
        }
    }
}
