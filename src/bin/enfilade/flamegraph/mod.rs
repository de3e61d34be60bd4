//! `--flamegraph`. It samples with pprof, which needs Unix's signals.

#[cfg(unix)]
mod file;
#[cfg(unix)]
mod sampler;
#[cfg(all(test, unix))]
mod tests;

#[cfg(unix)]
pub use file::Flamegraph;

/// On this system there can be none.
#[cfg(not(unix))]
pub enum Flamegraph {}

#[cfg(not(unix))]
impl Flamegraph {
    pub fn start(_path: &std::path::Path) -> anyhow::Result<Self> {
        anyhow::bail!(
            "--flamegraph needs Linux, macOS or another Unix; the summary's table of stages works \
             everywhere"
        )
    }

    pub fn finish(
        self,
        _world: &enfilade::World,
        _ticks: u64,
        _passes: usize,
    ) -> anyhow::Result<()> {
        match self {}
    }
}
