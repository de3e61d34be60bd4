//! Platforms: boxes that travel paths.
//!
//! Nearly every tick of a platform is quiet: it stays on one piece of its path, or waits. Lanes
//! play those ticks (`run`). The rest go to plain code (`traveller`), which holds all the rules and
//! then tells the lanes how long the next quiet run is. A platform at rest sleeps until a command.

mod definition;
mod platforms;
mod run;
mod saved;
mod shard;
#[cfg(test)]
mod tests;
mod traveller;

pub(crate) use platforms::Platforms;
pub(crate) use saved::SavedPlatforms;
