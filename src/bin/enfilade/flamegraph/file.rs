//! A flamegraph that is being recorded for a file.

use std::path::Path;

use anyhow::{Context, Result};
use enfilade::World;

use super::sampler::Sampler;
use crate::messages;
use crate::output::OutputFile;
use crate::summary::counted;

pub struct Flamegraph {
    file: OutputFile,
    sampler: Sampler,
}

impl Flamegraph {
    pub fn start(path: &Path) -> Result<Self> {
        let file = OutputFile::create(path)?;
        Ok(Self { file, sampler: Sampler::start().context("pprof cannot run on this system")? })
    }

    pub fn finish(mut self, world: &World, ticks: u64, passes: usize) -> Result<()> {
        let again = if passes > 1 { format!(" run {passes} times") } else { String::new() };
        let ticks = counted(ticks as usize, "tick") + &again;
        let subtitle =
            format!("{ticks}, {} on {}", world.simd(), counted(world.threads(), "thread"));
        let drawn = self.sampler.draw(subtitle, &mut self.file);
        if let Some(warning) = drawn.context("cannot draw the flamegraph")? {
            messages::warn(warning);
        }
        self.file.commit()
    }
}
