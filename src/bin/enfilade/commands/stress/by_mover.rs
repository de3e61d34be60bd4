//! What each mover's flights cost, and why.

use std::fmt;

use anyhow::Result;
use enfilade::{Driver, Mover, RunSettings, Scenario, Simulation};
use serde::Serialize;

use crate::output::Columns;

/// The flights that are timed together: enough to fill the lanes, and few enough to stay in the cache.
const FLIGHTS: usize = 2048;
/// Each mover is timed this often, by turns with the others, and its best counts.
pub const ROUNDS: usize = 3;
/// The stages that missiles make work for. The targets' own motion is in none of them.
const STAGES: [&str; 4] = ["launch", "missiles", "resolve", "events"];
/// A figure is a reason once it is this many times the median mover's.
const HIGH: f64 = 1.5;

#[derive(Serialize)]
pub struct MoverCost {
    mover: String,
    pub ns_per_flight: f64,
    ns_per_step: f64,
    /// Means over its flights.
    steps: f64,
    pool_changes: f64,
    /// The share of them that ran out of time.
    expired: f64,
    reason: String,
    #[serde(skip)]
    traits: Vec<&'static str>,
}

impl MoverCost {
    /// Takes the stress scene of one mover, and times one salvo from its launch until the last of it has ended.
    pub fn measure(mover: &Mover, scene: Scenario, settings: &RunSettings) -> Result<Self> {
        let salvo = [("keep", ""), ("ramp", ""), ("salvo", &FLIGHTS.to_string())];
        let scene = salvo.iter().try_fold(scene.set("warm_up", "0")?, |scene, (key, value)| {
            scene.set(&format!("launchers.stress.{key}"), value)
        })?;
        let mut simulation = scene.start(&settings.clone().threads(1).headless(true))?;
        let (start, mut in_air, mut traits) = (simulation.checkpoint(), Vec::new(), Vec::new());
        let goes_on = |it: &Simulation| it.tick() == 0 || it.world().missile_count() > 0;
        // This pass is not timed, so it can look at the flights, and it gets the world's memory ready.
        while goes_on(&simulation) {
            simulation.step()?;
            if simulation.tick().is_power_of_two() {
                simulation.world().read_missiles(&mut in_air);
                for missile in &in_air {
                    let found = [
                        (missile.position != missile.core_position, "overlays"),
                        (missile.blend.is_some(), "blends"),
                        (missile.driver == Driver::Parabola, "a parabola"),
                    ];
                    let new = found.into_iter().filter(|it| it.0 && !traits.contains(&it.1));
                    traits.extend(Vec::from_iter(new.map(|it| it.1)));
                }
            }
        }
        simulation.restore(&start);
        simulation.reset_stats();
        while goes_on(&simulation) {
            simulation.step()?;
        }
        traits.extend(simulation.world().terrain().map(|_| "keeping clear of the terrain"));
        let stats = simulation.world().stats();
        let stages = stats.stages().filter(|(name, _)| STAGES.contains(name));
        let (nanoseconds, flights) =
            (stages.map(|(_, time)| time.as_nanos() as f64).sum::<f64>(), FLIGHTS as f64);
        Ok(Self {
            mover: mover.name().into(),
            ns_per_flight: nanoseconds / flights,
            ns_per_step: nanoseconds / stats.missile_steps.max(1) as f64,
            steps: stats.missile_steps as f64 / flights,
            pool_changes: stats.migrations as f64 / flights,
            expired: stats.expired as f64 / flights,
            reason: String::new(),
            traits,
        })
    }

    /// Takes the median mover's steps, and its cost for each.
    fn explain(&self, [steps, ns_per_step]: [f64; 2]) -> String {
        let mut reasons = Vec::new();
        if self.expired >= 0.005 {
            reasons.push(format!(
                "{:.0}% never arrive, and fly until they expire",
                100.0 * self.expired
            ));
        } else if self.steps >= HIGH * steps {
            reasons.push(format!("long flights, {:.1} times the median", self.steps / steps));
        }
        if self.ns_per_step >= HIGH * ns_per_step {
            let is_brief = self.steps * HIGH <= steps;
            let others = [
                (self.pool_changes >= 0.5, "changes of driver"),
                (is_brief, "few ticks to share the launch and the end"),
            ];
            let causes = Vec::from_iter(
                self.traits.iter().copied().chain(others.iter().filter(|it| it.0).map(|it| it.1)),
            );
            reasons.push(format!(
                "dear steps{}{}",
                if causes.is_empty() { "" } else { ", from " },
                causes.join(", ")
            ));
        }
        if reasons.is_empty() {
            let with = Vec::from_iter(self.traits.iter().map(|it| format!(", with {it}"))).concat();
            reasons.push(format!("{:.0} ordinary steps{with}", self.steps));
        }
        reasons.join("; ")
    }
}

/// The dearest flight first.
#[derive(Serialize)]
pub struct ByMover(Vec<MoverCost>);

impl ByMover {
    pub fn new(mut costs: Vec<MoverCost>) -> Self {
        let median = |part: fn(&MoverCost) -> f64| {
            let mut all = Vec::from_iter(costs.iter().map(part));
            all.sort_by(f64::total_cmp);
            all.get(all.len().saturating_sub(1) / 2).copied().unwrap_or_default()
        };
        let medians = [median(|it| it.steps), median(|it| it.ns_per_step)];
        costs.iter_mut().for_each(|cost| cost.reason = cost.explain(medians));
        costs.sort_by(|one, other| other.ns_per_flight.total_cmp(&one.ns_per_flight));
        Self(costs)
    }
}

impl fmt::Display for ByMover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Columns::new(&["mover", "ns a flight", "steps", "ns a step", "reason"]);
        for MoverCost { mover, ns_per_flight, ns_per_step, steps, reason, .. } in &self.0 {
            let figures =
                [format!("{ns_per_flight:.0}"), format!("{steps:.1}"), format!("{ns_per_step:.1}")];
            table.row([mover.clone()].into_iter().chain(figures).chain([reason.clone()]));
        }
        table.fmt(f)
    }
}
