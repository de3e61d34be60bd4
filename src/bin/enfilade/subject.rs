//! What a run steps and reports on: a scenario's simulation, or the playback of a replay.

use std::time::Duration;

use enfilade::{Playback, Result, Simulation, StageEvent, World};

pub trait Subject {
    fn world(&self) -> &World;
    /// Neither counts a warm-up.
    fn tick(&self) -> u64;
    fn last_tick(&self) -> u64;
    fn step(&mut self) -> Result<()>;
    fn save(&self) -> Result<Vec<u8>>;
    fn stage_events(&self) -> &[StageEvent];
    fn stages(&self) -> Vec<(&'static str, Duration)>;
    fn simulation(&self) -> Option<&Simulation>;
    fn simulation_mut(&mut self) -> Option<&mut Simulation>;
    fn playback(&self) -> Option<&Playback>;
}

impl Subject for Simulation {
    fn world(&self) -> &World {
        self.world()
    }

    fn tick(&self) -> u64 {
        self.tick()
    }

    fn last_tick(&self) -> u64 {
        self.last_tick()
    }

    fn step(&mut self) -> Result<()> {
        self.step().map(drop)
    }

    fn save(&self) -> Result<Vec<u8>> {
        self.save()
    }

    fn stage_events(&self) -> &[StageEvent] {
        self.stage_events()
    }

    fn stages(&self) -> Vec<(&'static str, Duration)> {
        self.stages().collect()
    }

    fn simulation(&self) -> Option<&Simulation> {
        Some(self)
    }

    fn simulation_mut(&mut self) -> Option<&mut Simulation> {
        Some(self)
    }

    fn playback(&self) -> Option<&Playback> {
        None
    }
}

/// A playback, with the time that its steps have taken.
pub struct TimedPlayback {
    pub playback: Playback,
    pub stepping: Duration,
}

impl Subject for TimedPlayback {
    fn world(&self) -> &World {
        self.playback.world()
    }

    fn tick(&self) -> u64 {
        self.playback.tick()
    }

    fn last_tick(&self) -> u64 {
        self.playback.replay().last_tick()
    }

    fn step(&mut self) -> Result<()> {
        let start = std::time::Instant::now();
        self.playback.step()?;
        self.stepping += start.elapsed();
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        self.playback.save()
    }

    fn stage_events(&self) -> &[StageEvent] {
        self.world().stage_events()
    }

    /// All but the world's own work counts as `commands`: unpacking and applying them, and hashing.
    fn stages(&self) -> Vec<(&'static str, Duration)> {
        let stats = self.world().stats();
        let rest = self.stepping.saturating_sub(stats.stages().map(|(_, time)| time).sum());
        std::iter::once(("commands", rest)).chain(stats.stages()).collect()
    }

    fn simulation(&self) -> Option<&Simulation> {
        None
    }

    fn simulation_mut(&mut self) -> Option<&mut Simulation> {
        None
    }

    fn playback(&self) -> Option<&Playback> {
        Some(&self.playback)
    }
}
