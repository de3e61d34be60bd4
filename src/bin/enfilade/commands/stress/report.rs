//! What `stress` reports of one count.

use std::fmt;

use indicatif::HumanCount;
use serde::Serialize;

use crate::summary::{Summary, counted, ratio};

pub const REAL_TIME_TICKS: f64 = 32.0;

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub summary: Summary,
    pub missiles: usize,
    pub movers: usize,
    pub ns_per_missile_step: f64,
    /// What the process holds in RAM after the last tick, where the system tells.
    pub memory_bytes: Option<usize>,
    real_time_missiles: u64,
}

impl Report {
    /// Call it while the world is alive, as it measures the memory.
    pub fn new(summary: Summary, missiles: usize, movers: usize) -> Self {
        let steps = summary.stats.missile_steps as f64;
        Self {
            missiles,
            movers,
            ns_per_missile_step: ratio(summary.seconds * 1.0e9, steps),
            memory_bytes: memory_stats::memory_stats().map(|memory| memory.physical_mem),
            real_time_missiles: (ratio(steps, summary.seconds) / REAL_TIME_TICKS) as u64,
            summary,
        }
    }
}

/// An estimate of capacity, to the two figures that it is good for.
pub fn roughly(missiles: u64) -> HumanCount {
    let step = 10_u64.pow(missiles.max(10).ilog10() - 1);
    HumanCount(missiles / step * step)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "stress of {}: {}", counted(self.movers, "mover"), self.summary)?;
        if let Some(bytes) = self.memory_bytes {
            writeln!(f, "  memory    {:.1} MB for the whole process", bytes as f64 / 1.0e6)?;
        }
        if self.summary.ticks == 0 {
            return Ok(());
        }
        let capacity = roughly(self.real_time_missiles);
        writeln!(f, "  cost      {:.1} ns a missile a tick", self.ns_per_missile_step)?;
        writeln!(f, "  capacity  about {capacity} missiles at {REAL_TIME_TICKS} ticks a second")
    }
}
