//! Runs Enfilade beside other engines and against itself, and prints the ratios.
//!
//! ```sh
//! cargo run --profile peers -p peers -- missiles [CATALOG]...
//! cargo run --profile peers -p peers -- ground
//! cargo run --profile peers -p peers -- armies
//! cargo run --profile peers -p peers -- stage
//! cargo run --profile peers -p peers -- battle
//! ```

#![allow(clippy::disallowed_methods, reason = "peers need not give the same bits everywhere")]
#![allow(clippy::disallowed_types, reason = "the same")]

mod armies;
mod battle;
#[allow(dead_code, reason = "the tests of routes use the rest")]
#[path = "../../../benches/scenery/cells.rs"]
mod cells;
mod ground;
mod missiles;
mod race;
mod scenery;

use std::alloc::System;
use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Runs Enfilade beside other engines and against itself, and prints the ratios.
#[derive(Parser)]
enum Contest {
    /// Missiles, beside hecs, bevy_ecs and a plain stream of their bytes
    Missiles {
        /// The catalogs whose movers make up the mix, in order [default: the built-in movers]
        catalogs: Vec<PathBuf>,
    },
    /// Discs on ice, beside Rapier, and pawns with and without tiers of detail
    Ground,
    /// Routes beside pathfinding, and a crowd beside dodgy_2d
    Armies,
    /// Platforms beside missiles, sleeping scripts, and traces
    Stage,
    /// The scene `battle` by size and threads, hits on the way, checkpoints and the state hash
    Battle,
}

fn main() -> Result<(), Box<dyn Error>> {
    match Contest::parse() {
        Contest::Missiles { catalogs } => missiles::run(catalogs),
        Contest::Ground => Ok(ground::run()?),
        Contest::Armies => Ok(armies::run()?),
        Contest::Stage => Ok(scenery::run()?),
        Contest::Battle => Ok(battle::run()?),
    }
}
