//! What `run` and `stress` report, as text and as JSON.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use enfilade::{Footing, Outcome, Playback, Stats, UnitStatus};
use hdrhistogram::Histogram;
use indicatif::HumanCount;
use serde::{Serialize, Serializer};

use crate::output::printable;
use crate::subject::Subject;

/// The text always has the first so many outcomes, and the rest only if a flight had them.
const USUAL_OUTCOMES: usize = 3;
/// The stale commands that the text lists.
const STALE_LISTED: usize = 5;

#[derive(Serialize)]
pub struct Summary {
    /// The tick that it stopped at, and the one that it began at.
    pub ticks: u64,
    first_tick: u64,
    pub interrupted: bool,
    seed: u64,
    hash: String,
    /// `None` unless it began from a save or played a replay.
    hashes_verified: Option<bool>,
    stale_count: u64,
    stale_commands: Vec<StaleCommand>,
    pub simd: &'static str,
    pub threads: usize,
    /// The wall time spent stepping.
    pub seconds: f64,
    simulated_seconds: f64,
    pub tick_ms: TickTimes,
    /// By the number of cores. Only a run on one thread has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub projected_speedup: Option<BTreeMap<usize, f64>>,
    /// Each stage's total, in milliseconds.
    #[serde(serialize_with = "as_object")]
    stages: Vec<(&'static str, f64)>,
    #[serde(flatten, serialize_with = "as_counters")]
    pub stats: Stats,
    in_air: usize,
    units: usize,
    /// The units that are left in each team that has any.
    teams: BTreeMap<u8, usize>,
    lane_fill: f64,
    migrations_per_tick: f64,
    /// The pawns in each tier, the nearest first.
    tiers: Vec<usize>,
    ns_per_unit_step: f64,
    platforms: usize,
    riders: usize,
    vines: usize,
    vine_points: usize,
    triggers: usize,
    firings: u64,
    #[serde(skip)]
    has: Contents,
}

/// What was in the run. The text leaves out the lines and stages of what was not.
struct Contents {
    missiles: bool,
    bodies: bool,
    pawns: bool,
    platforms: bool,
    vines: bool,
    triggers: bool,
    weapons: bool,
    munitions: bool,
    mortals: bool,
}

impl Contents {
    fn of(subject: &dyn Subject, units: &[UnitStatus]) -> Self {
        let (world, stats) = (subject.world(), subject.world().stats());
        let pawns = stats.decisions > 0 || units.iter().any(|unit| unit.controller.is_some());
        let any_stands = units.iter().any(|unit| unit.footing != Footing::Flying);
        Self {
            missiles: stats.missile_steps > 0 || world.missile_count() > 0,
            bodies: pawns || any_stands || stats.contacts > 0,
            pawns,
            platforms: world.platform_count() > 0
                || subject.simulation().is_some_and(|run| run.platform_sets().next().is_some()),
            vines: world.vines().next().is_some()
                || subject.simulation().is_some_and(|run| run.vine_sets().next().is_some()),
            triggers: trigger_count(subject) > 0,
            weapons: world.weapons().len() > 0,
            munitions: world.munitions().len() > 0,
            mortals: stats.deaths > 0 || units.iter().any(|unit| unit.health.is_some()),
        }
    }

    fn has_work_for(&self, stage: &str) -> bool {
        match stage {
            "launch" | "missiles" | "resolve" => self.missiles,
            "grid" | "contacts" => self.bodies,
            "controllers" | "navigation" => self.pawns,
            "platforms" => self.platforms,
            "vines" => self.vines,
            "triggers" => self.triggers,
            "muster" | "weapons" => self.weapons || self.munitions,
            "damage" => self.missiles && (self.mortals || self.munitions),
            _ => true,
        }
    }
}

/// A scenario's triggers count whether they are there now or not.
fn trigger_count(subject: &dyn Subject) -> usize {
    let written = subject.simulation().map_or(0, |simulation| simulation.trigger_names().count());
    written.max(subject.world().triggers().count())
}

#[derive(Serialize)]
pub struct TickTimes {
    pub p50: f64,
    pub p99: f64,
    max: f64,
}

#[derive(Serialize)]
struct StaleCommand {
    tick: u64,
    command: &'static str,
    error: String,
}

impl StaleCommand {
    fn of(stale: &enfilade::StaleCommand) -> Self {
        Self { tick: stale.tick, command: stale.command.name(), error: stale.error.to_string() }
    }
}

fn as_object<S: Serializer>(entries: &[(&str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().copied())
}

/// The summary's own `ticks` is the tick that it stopped at.
fn as_counters<S: Serializer>(stats: &Stats, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(stats.counters().filter(|&(name, _)| name != "ticks"))
}

/// A quotient, or 0 where a run was too short to have one.
pub fn ratio(amount: f64, per: f64) -> f64 {
    if per > 0.0 { amount / per } else { 0.0 }
}

/// A count and its noun, as in "1 mover" and "1,200 movers".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count as u64), if count == 1 { "" } else { "s" })
}

impl Summary {
    pub fn new(
        subject: &dyn Subject,
        stepping: Duration,
        tick_nanoseconds: &Histogram<u64>,
        firings: u64,
        interrupted: bool,
    ) -> Self {
        let world = subject.world();
        let (stats, mut units) = (world.stats(), Vec::new());
        world.read_units(&mut units);
        let mut teams = BTreeMap::new();
        for team in units.iter().filter_map(|unit| unit.team) {
            *teams.entry(team).or_default() += 1;
        }

        let playback = subject.playback();
        let hashes_verified = match playback {
            Some(playback) => Some(playback.replay().is_verifiable()),
            None => subject.simulation().and_then(|simulation| simulation.hash_was_verified()),
        };
        let stale_commands = playback.map_or(&[][..], Playback::stale_commands);
        let quantile = |share| tick_nanoseconds.value_at_quantile(share) as f64 / 1.0e6;
        let in_ms = |(name, time): (_, Duration)| (name, time.as_nanos() as f64 / 1.0e6);
        Self {
            ticks: subject.tick(),
            first_tick: subject.tick() - stats.ticks,
            interrupted,
            seed: world.seed(),
            hash: world.state_hash().to_string(),
            hashes_verified,
            stale_count: playback.map_or(0, Playback::stale_count),
            stale_commands: stale_commands.iter().map(StaleCommand::of).collect(),
            simd: world.simd().name(),
            threads: world.threads(),
            seconds: stepping.as_secs_f64(),
            simulated_seconds: stats.ticks as f64 / f64::from(world.tick_rate()),
            tick_ms: TickTimes { p50: quantile(0.5), p99: quantile(0.99), max: quantile(1.0) },
            projected_speedup: None,
            stages: subject.stages().into_iter().map(in_ms).collect(),
            stats,
            in_air: world.missile_count(),
            units: world.unit_count(),
            teams,
            lane_fill: stats.lane_fill(),
            migrations_per_tick: ratio(stats.migrations as f64, stats.ticks as f64),
            tiers: world.tier_counts().into(),
            ns_per_unit_step: ratio(stepping.as_nanos() as f64, stats.unit_steps as f64),
            platforms: world.platform_count(),
            riders: units.iter().filter(|unit| unit.platform.is_some()).count(),
            vines: world.vines().count(),
            vine_points: world.vines().map(|(_, points)| points.len()).sum(),
            triggers: trigger_count(subject),
            firings,
            has: Contents::of(subject, &units),
        }
    }

    fn ticks_run(&self) -> u64 {
        self.ticks - self.first_tick
    }

    fn mean(&self, total: u64) -> HumanCount {
        HumanCount(ratio(total as f64, self.ticks_run() as f64).round() as u64)
    }

    fn write_missiles(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "  missiles  {} in the air on average", self.mean(self.stats.missile_steps))?;
        let (mut usual, mut others) = (String::new(), Vec::new());
        for (index, (outcome, count)) in self.stats.outcomes().enumerate() {
            let remark = if outcome == Outcome::Hit { " on the way" } else { "" };
            let phrase = format!("{} {}{remark}", HumanCount(count), outcome.name());
            if index < USUAL_OUTCOMES {
                usual += &format!(", {phrase}");
            } else if count > 0 {
                others.push(phrase);
            }
        }
        writeln!(f, "  flights   {} launched{usual}", HumanCount(self.stats.launched))?;
        if !others.is_empty() {
            writeln!(f, "            {}", others.join(", "))?;
        }
        writeln!(
            f,
            "  pools     {} in use, lanes {:.1}% full, {:.1} migrations a tick",
            self.stats.pools,
            100.0 * self.lane_fill,
            self.migrations_per_tick,
        )
    }

    fn write_units(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [units, asleep] = [self.units, self.stats.asleep].map(|count| HumanCount(count as u64));
        if self.has.bodies {
            writeln!(f, "  units     {units}, of which {asleep} asleep")?;
            writeln!(f, "  contacts  {} a tick", self.mean(self.stats.contacts))?;
        } else {
            writeln!(f, "  units     {units}")?;
        }
        if !self.teams.is_empty() {
            let teams: Vec<_> = (self.teams.iter())
                .map(|(team, &left)| format!("{} in team {team}", HumanCount(left as u64)))
                .collect();
            writeln!(f, "  left      {}", teams.join(", "))?;
        }
        if self.has.mortals {
            writeln!(f, "  deaths    {}", HumanCount(self.stats.deaths))?;
        }
        if self.has.pawns {
            let tiers: Vec<_> =
                self.tiers.iter().map(|&count| HumanCount(count as u64).to_string()).collect();
            writeln!(f, "  decisions {} a tick", self.mean(self.stats.decisions))?;
            writeln!(f, "  tiers     {} pawns, the nearest first", tiers.join(" / "))?;
        }
        // With missiles or scenery in the run, much of the time is not the units'.
        if !(self.has.missiles || self.has.platforms || self.has.vines) && self.stats.unit_steps > 0
        {
            writeln!(f, "  cost      {:.1} ns a unit a tick", self.ns_per_unit_step)?;
        }
        Ok(())
    }

    fn write_scenery(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = [
            (self.has.platforms, "platforms", self.platforms, counted(self.riders, "rider")),
            (self.has.vines, "vines", self.vines, counted(self.vine_points, "point")),
            (
                self.has.triggers,
                "triggers",
                self.triggers,
                counted(self.firings as usize, "firing"),
            ),
        ];
        for (_, label, count, detail) in lines.into_iter().filter(|&(is_shown, ..)| is_shown) {
            writeln!(f, "  {label:<10}{}, with {detail}", HumanCount(count as u64))?;
        }
        Ok(())
    }

    fn write_verification(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.hashes_verified {
            Some(true) => writeln!(f, "  file      hashes verified")?,
            Some(false) => writeln!(f, "  file      hashes not verified: it is of earlier rules")?,
            None => {}
        }
        if self.stale_count > 0 {
            let commands = counted(self.stale_count as usize, "command");
            writeln!(f, "  stale     {commands} passed over, beginning with")?;
        }
        for StaleCommand { tick, command, error } in self.stale_commands.iter().take(STALE_LISTED) {
            writeln!(f, "            {command} at tick {tick}: {}", printable(error))?;
        }
        Ok(())
    }

    fn write_stages(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total: f64 = self.stages.iter().map(|(_, ms)| ms).sum();
        writeln!(f, "  {:<12}{:>10}{:>11}{:>8}", "stage", "total ms", "ms a tick", "share")?;
        for &(name, ms) in self.stages.iter().filter(|(name, _)| self.has.has_work_for(name)) {
            let (per_tick, share) = (ratio(ms, self.ticks_run() as f64), 100.0 * ratio(ms, total));
            let bar = "#".repeat((share / 4.0).round() as usize);
            let row = format!("  {name:<12}{ms:>10.1}{per_tick:>11.3}{share:>7.1}%  {bar}");
            writeln!(f, "{}", row.trim_end())?;
        }
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seconds, simulated_seconds, simd, seed, hash, .. } = self;
        let TickTimes { p50, p99, max } = self.tick_ms;
        if self.first_tick > 0 {
            write!(f, "from tick {}, ", HumanCount(self.first_tick))?;
        }
        writeln!(
            f,
            "{} ({simulated_seconds:.1} s) in {seconds:.3} s, {:.1} times real time, \
             with {simd} on {}\n",
            counted(self.ticks_run() as usize, "tick"),
            ratio(*simulated_seconds, *seconds),
            counted(self.threads, "thread"),
        )?;
        if self.has.missiles {
            self.write_missiles(f)?;
        }
        self.write_units(f)?;
        self.write_scenery(f)?;
        writeln!(f, "  tick      {p50:.3} ms median, {p99:.3} ms p99, {max:.3} ms longest")?;
        if let Some(speedups) = self.projected_speedup.as_ref().filter(|_| self.ticks_run() > 0) {
            let each = Vec::from_iter(
                speedups.iter().map(|(cores, gain)| format!("{gain:.1} on {cores}")),
            );
            writeln!(
                f,
                "  projected {} cores, leaving out memory bandwidth",
                each.join(", ").replacen(" on", " times as fast on", 1)
            )?;
        }
        writeln!(f, "  hash      {hash} from seed {seed}")?;
        self.write_verification(f)?;
        writeln!(f)?;
        self.write_stages(f)
    }
}
