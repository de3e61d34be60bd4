//! Sampling every thread, and drawing the samples.

use std::path::Path;

use anyhow::{Context, Result};
use enfilade::World;
use pprof::flamegraph::{self, Options};
use pprof::{Frames, ProfilerGuard, ProfilerGuardBuilder, Symbol};

use super::names::{BETWEEN_TICKS, readable_stack};
use crate::messages;
use crate::output::OutputFile;
use crate::summary::counted;

/// A prime, so that the samples do not fall in step with the ticks.
const SAMPLES_A_SECOND: i32 = 997;
/// Unwinding from inside these can deadlock, so samples that land in them are dropped.
const UNSAFE_TO_UNWIND: [&str; 4] = ["libc", "libgcc", "pthread", "vdso"];
const FEW_SAMPLES: usize = 50;

pub struct Flamegraph {
    file: OutputFile,
    profiler: ProfilerGuard<'static>,
}

impl Flamegraph {
    pub fn start(path: &Path) -> Result<Self> {
        let file = OutputFile::create(path)?;
        let builder = ProfilerGuardBuilder::default().frequency(SAMPLES_A_SECOND);
        let profiler = builder.blocklist(&UNSAFE_TO_UNWIND).build();
        Ok(Self { file, profiler: profiler.context("pprof cannot run on this system")? })
    }

    pub fn finish(self, world: &World) -> Result<()> {
        let Self { mut file, profiler } = self;
        let report = profiler.report().build_unresolved().context("cannot read the profile")?;
        // Finding the names is slow, and is no part of what is being measured.
        drop(profiler);

        let samples = report.data.values().sum::<isize>() as usize;
        let mut lines: Vec<_> = (report.data.into_iter())
            .map(|(frames, count)| format!("{} {count}", folded(&frames.into())))
            .collect();
        if samples < FEW_SAMPLES {
            let samples = counted(samples, "sample");
            messages::warn(format_args!("the flamegraph has only {samples}; run more --ticks"));
        } else if lines.iter().all(|line| line.starts_with(BETWEEN_TICKS)) {
            messages::warn(
                "no stage was found in the flamegraph's samples; the binary may be stripped, or \
                 built with `debug = \"line-tables-only\"`",
            );
        }
        if lines.is_empty() {
            lines.push("the run was too short to sample 1".into());
        }

        let mut options = Options::default();
        options.title = "Enfilade: processor time of all threads".into();
        options.subtitle = Some(format!(
            "{}, {} on {}",
            counted(world.stats().ticks as usize, "tick"),
            world.simd(),
            counted(world.threads(), "thread"),
        ));
        options.deterministic = true;
        flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), &mut file)?;
        file.commit()
    }
}

/// A stack from the root up, with semicolons between the names.
fn folded(stack: &Frames) -> String {
    // A frame's last symbol is the function itself. The others were inlined into it, and are there
    // only in a build with debug information.
    let functions = stack.frames.iter().rev().filter_map(|symbols| symbols.last());
    readable_stack(&functions.map(Symbol::name).collect::<Vec<_>>()).join(";")
}
