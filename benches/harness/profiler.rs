//! Lets `--profile-time` write flamegraphs. pprof's own adapter is for an older criterion.

#[path = "../../src/bin/enfilade/flamegraph/sampler/mod.rs"]
mod sampler;

use std::fs::{self, File};
use std::path::Path;

use criterion::profiler::Profiler;
use sampler::Sampler;

#[derive(Default)]
pub struct Flamegraphs(Option<Sampler>);

impl Profiler for Flamegraphs {
    fn start_profiling(&mut self, _benchmark: &str, _folder: &Path) {
        self.0 = Some(Sampler::start().expect("pprof runs on this system"));
    }

    fn stop_profiling(&mut self, benchmark: &str, folder: &Path) {
        let Some(sampler) = self.0.take() else { return };
        let path = folder.join("flamegraph.svg");
        let file = fs::create_dir_all(folder).and_then(|()| File::create(&path));
        let file = file.expect("criterion's folder can be written to");
        if let Some(warning) =
            sampler.draw(benchmark.into(), file).expect("the profile can be drawn")
        {
            eprintln!("warning: {warning}");
        }
        eprintln!("Wrote {}", path.display());
    }
}
