//! Sampling every thread, and drawing the samples. The benchmarks include this module too.

pub(super) mod names;

use std::io::{self, Write};
use std::path::Path;

use findshlibs::{SharedLibrary, TargetSharedLibrary};
use names::{BETWEEN_TICKS, readable_stack};
use pprof::flamegraph::{self, Options};
use pprof::{Frames, ProfilerGuard, ProfilerGuardBuilder, Symbol};

/// A prime, so that the samples do not fall in step with the ticks.
const SAMPLES_A_SECOND: i32 = 997;
const FEW_SAMPLES: isize = 50;

pub struct Sampler(ProfilerGuard<'static>);

impl Sampler {
    pub fn start() -> pprof::Result<Self> {
        let builder = ProfilerGuardBuilder::default().frequency(SAMPLES_A_SECOND);
        #[cfg(any(
            target_arch = "x86_64",
            target_arch = "aarch64",
            target_arch = "riscv64",
            target_arch = "loongarch64"
        ))]
        let builder = builder.blocklist(&libraries_unsafe_to_unwind());
        builder.build().map(Self)
    }

    /// Writes the SVG, and gives a warning if it cannot be trusted.
    pub fn draw(self, subtitle: String, out: impl Write) -> io::Result<Option<String>> {
        let report = self.0.report().build_unresolved().map_err(io::Error::other)?;
        // Finding the names is slow, and is no part of what is being measured.
        drop(self);

        let samples: isize = report.data.values().sum();
        let mut lines: Vec<_> = (report.data.into_iter())
            .map(|(frames, count)| format!("{} {count}", folded(&frames.into())))
            .collect();
        let warning = if samples < FEW_SAMPLES {
            Some(format!("the flamegraph has too few samples ({samples}); run more --ticks"))
        } else {
            let cause = "the binary may be stripped, or built with `debug = \"line-tables-only\"`";
            let is_nameless = lines.iter().all(|line| line.starts_with(BETWEEN_TICKS));
            is_nameless.then(|| format!("no stage was found in the flamegraph's samples; {cause}"))
        };
        if lines.is_empty() {
            lines.push("the run was too short to sample 1".into());
        }

        let mut options = Options::default();
        options.title = "Enfilade: processor time of all threads".into();
        options.subtitle = Some(subtitle);
        options.deterministic = true;
        let lines = lines.iter().map(String::as_str);
        flamegraph::from_lines(&mut options, lines, out).map_err(io::Error::other)?;
        Ok(warning)
    }
}

/// Unwinding from inside these can deadlock, so pprof drops the samples that land in them, on the
/// CPUs where it can tell. It looks for each text anywhere in the path of all that is loaded, so it
/// is given whole paths, and none that is a part of the program's own.
#[allow(dead_code, reason = "other CPUs have no blocklist")]
fn libraries_unsafe_to_unwind() -> Vec<String> {
    let program = std::env::current_exe().unwrap_or_default();
    let mut paths = Vec::new();
    TargetSharedLibrary::each(|library| {
        let path = Path::new(library.name());
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if ["libc", "libgcc", "pthread", "vdso"].iter().any(|word| name.contains(word)) {
            paths.push(path.to_string_lossy().into_owned());
        }
    });
    paths.retain(|path| !program.to_string_lossy().contains(path));
    paths
}

/// A stack from the root up, with semicolons between the names.
fn folded(stack: &Frames) -> String {
    // A frame's last symbol is the function itself. The others were inlined into it, and are there
    // only in a build with debug information.
    let functions = stack.frames.iter().rev().filter_map(|symbols| symbols.last());
    readable_stack(&functions.map(Symbol::name).collect::<Vec<_>>()).join(";")
}
