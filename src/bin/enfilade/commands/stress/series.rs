//! What `stress` reports of a series of counts.

use std::fmt;

use indicatif::HumanCount;
use serde::Serialize;

use super::report::{REAL_TIME_TICKS, Report, roughly};
use crate::plot::{Picture, Timing, draw_timings};
use crate::summary::{counted, ratio};

const REAL_TIME_MS: f64 = 1000.0 / REAL_TIME_TICKS;

#[derive(Serialize)]
pub(super) struct Series {
    /// A run for each count, the least first. There is at least one.
    series: Vec<Report>,
    interrupted: bool,
    /// Where the mean tick passes real time, if that is between two of the counts.
    real_time_limit: Option<u64>,
}

fn timing(report: &Report) -> Timing {
    let summary = &report.summary;
    let mean = ratio(1000.0 * summary.seconds, summary.ticks as f64);
    Timing { missiles: report.missiles, mean, p99: summary.tick_ms.p99 }
}

/// The count at which the mean first passes real time, on a line between the runs on each side.
fn real_time_limit(timings: &[Timing]) -> Option<u64> {
    let first_slow = timings.iter().position(|timing| timing.mean > REAL_TIME_MS)?;
    let (fast, slow) = (&timings[first_slow.checked_sub(1)?], &timings[first_slow]);
    let share = (REAL_TIME_MS - fast.mean) / (slow.mean - fast.mean);
    Some(fast.missiles as u64 + (share * (slow.missiles - fast.missiles) as f64) as u64)
}

impl Series {
    pub fn new(series: Vec<Report>, interrupted: bool) -> Self {
        let timings: Vec<_> = series.iter().map(timing).collect();
        Self { series, interrupted, real_time_limit: real_time_limit(&timings) }
    }

    pub fn into_first(mut self) -> Report {
        self.series.swap_remove(0)
    }

    fn first(&self) -> &Report {
        &self.series[0]
    }

    pub fn draw(&self) -> Picture {
        let timings: Vec<_> = self.series.iter().map(timing).collect();
        draw_timings(&timings, REAL_TIME_MS, &[self.setting(), self.verdict()])
    }

    fn setting(&self) -> String {
        let Report { movers, summary, .. } = self.first();
        format!(
            "{} for {} at each count, with {} on {}",
            counted(*movers, "mover"),
            counted(summary.ticks as usize, "tick"),
            summary.simd,
            counted(summary.threads, "thread"),
        )
    }

    fn verdict(&self) -> String {
        let verdict = match self.real_time_limit {
            Some(limit) => format!("up to about {} missiles keep", roughly(limit)),
            None if self.first().summary.ticks == 0 => return "nothing was timed".into(),
            None if timing(self.first()).mean > REAL_TIME_MS => "no count keeps".into(),
            None => "every count that was timed keeps".into(),
        };
        format!("{verdict} to {REAL_TIME_TICKS} ticks a second")
    }
}

impl fmt::Display for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "stress of {}\n", self.setting())?;
        writeln!(f, "    missiles   mean ms  median ms    p99 ms  ns a missile  memory MB")?;
        for report in &self.series {
            let Timing { missiles, mean, p99 } = timing(report);
            let missiles = HumanCount(missiles as u64).to_string();
            let (median, cost) = (report.summary.tick_ms.p50, report.ns_per_missile_step);
            let memory = report.memory_bytes.map(|bytes| format!("{:.1}", bytes as f64 / 1.0e6));
            write!(f, "{missiles:>12}{mean:>10.3}{median:>11.3}{p99:>10.3}{cost:>14.1}")?;
            writeln!(f, "{:>11}", memory.as_deref().unwrap_or("?"))?;
        }
        writeln!(f, "\n  {}", self.verdict())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_lies_between_the_runs_on_each_side_of_real_time() {
        let limit = |runs: &[(usize, f64)]| {
            let timing = |&(missiles, mean)| Timing { missiles, mean, p99: mean };
            real_time_limit(&runs.iter().map(timing).collect::<Vec<_>>())
        };
        assert_eq!(limit(&[(10, 1.0), (1000, 21.25), (5000, 61.25), (9000, 200.0)]), Some(2000));
        assert_eq!(limit(&[(10, 1.0), (1000, 31.25)]), None);
        assert_eq!(limit(&[(10, 40.0), (1000, 50.0)]), None);
    }
}
