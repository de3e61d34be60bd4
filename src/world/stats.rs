//! Counts and times, for profiling. They are not part of the state.

use std::time::Duration;

use crate::lanes::DefaultFloatMode;
use crate::missile::Tally;
use crate::model::{Outcome, with_outcomes};
use crate::unit;

macro_rules! stages {
    ($($variant:ident = $name:literal,)*) => {
        /// A timed part of a tick.
        #[derive(Clone, Copy)]
        pub(super) enum Stage { $($variant,)* }

        const STAGE_NAMES: &[&str] = &[$($name),*];
    };
}

stages! {
    Platforms = "platforms",
    Vines = "vines",
    Controllers = "controllers",
    Navigation = "navigation",
    Units = "units",
    Grid = "grid",
    Contacts = "contacts",
    // Programs read this name from the JSON.
    BroadPhase = "muster",
    Launch = "launch",
    Missiles = "missiles",
    Resolve = "resolve",
    Damage = "damage",
    Sight = "sight",
    Weapons = "weapons",
    Events = "events",
    Triggers = "triggers",
}

/// Lists the counters, among them one for each outcome.
macro_rules! counters {
    ($($(#[$doc:meta])* $variant:ident = $outcome:ident;)*) => {
        stats! {
            /// Ticks stepped.
            ticks: u64,
            /// Missiles that began their first tick.
            launched: u64,
            $(
                #[doc = concat!("Flights that ended as [`Outcome::", stringify!($variant), "`].")]
                $outcome: u64,
            )*
            /// Units that died.
            deaths: u64,
            /// The missiles in the air, summed over the ticks.
            missile_steps: u64,
            /// The units, summed over the ticks.
            unit_steps: u64,
            /// The times that a pawn was due to decide.
            decisions: u64,
            /// The searches for routes.
            route_searches: u64,
            /// The pawns that a tick left waiting for a route, summed over the ticks.
            route_waits: u64,
            /// The impacts and pushes between bodies, summed over the ticks.
            contacts: u64,
            /// The units that are asleep now.
            asleep: usize,
            /// Moves of a missile from one pool to another, at a change of driver or a blend.
            migrations: u64,
            /// The pools that hold a missile now: the combinations of drivers and overlays in the air.
            pools: usize,
            /// The size of the missiles in those pools, which is what the kernels go through each tick.
            pool_bytes: usize,
        }

        impl Stats {
            /// Each outcome, with the number of flights that ended so.
            pub fn outcomes(&self) -> impl Iterator<Item = (Outcome, u64)> + use<> {
                [$((Outcome::$variant, self.$outcome)),*].into_iter()
            }

            /// The counters of what happened, as against the work that it took: `launched`, each
            /// outcome, and `deaths`.
            pub fn results(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
                [("launched", self.launched), $((stringify!($outcome), self.$outcome),)* ("deaths", self.deaths)].into_iter()
            }

            fn add_outcomes(&mut self, counts: &[u64; Outcome::COUNT]) {
                $(self.$outcome += counts[Outcome::$variant as usize];)*
            }
        }
    };
}

macro_rules! stats {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        /// The work that a world has done. Ticks that were rolled back and run again count twice.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct Stats {
            $($(#[$doc])* pub $name: $type,)*
            pub(super) lane_steps: u64,
            pub(super) times: [Duration; STAGE_NAMES.len()],
        }

        impl Stats {
            /// The name and the value of each public field, in order.
            pub fn counters(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
                [$((stringify!($name), self.$name as u64)),*].into_iter()
            }
        }
    };
}

with_outcomes!(counters);

impl Stats {
    /// The share of the SIMD lanes stepped that held a missile, from 0 to 1.
    pub fn lane_fill(&self) -> f64 {
        DefaultFloatMode::run(|| {
            if self.lane_steps == 0 {
                1.0
            } else {
                self.missile_steps as f64 / self.lane_steps as f64
            }
        })
    }

    /// Each stage of a tick, in order, with the wall time spent in it. The times are 0 unless the
    /// world was built with [`timing`](crate::WorldBuilder::timing).
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        STAGE_NAMES.iter().copied().zip(self.times)
    }

    pub(super) fn add_time(&mut self, stage: Stage, time: Duration) {
        self.times[stage as usize] += time;
    }

    pub(super) fn add_unit_tick(&mut self, tally: &unit::Tally, units: usize) {
        self.unit_steps += units as u64;
        self.contacts += tally.contacts;
        for (stage, time) in
            [Stage::Units, Stage::Grid, Stage::Contacts].into_iter().zip(tally.times)
        {
            self.add_time(stage, time);
        }
    }

    pub(super) fn add_missile_tick(&mut self, tally: &Tally, missile_time: Duration) {
        self.ticks += 1;
        self.launched += tally.launched;
        self.add_outcomes(&tally.outcomes);
        self.missile_steps += tally.steps;
        self.lane_steps += tally.lanes;
        self.migrations += tally.migrations;

        // Threads run these three back to back on each shard, so they share the wall time by how
        // busy the threads were with each.
        let busy: Duration = tally.busy.iter().sum();
        if !busy.is_zero() {
            for (stage, own) in
                [Stage::Launch, Stage::Missiles, Stage::Resolve].into_iter().zip(tally.busy)
            {
                self.add_time(stage, missile_time.mul_f64(own.div_duration_f64(busy)));
            }
        }
    }
}
