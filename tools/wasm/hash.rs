//! A WebAssembly module that plays a scene. `tools/check-machines` builds it, and `run.mjs` calls it.

use enfilade::{Result, RunSettings, Scenario};

/// The state hash of the built-in scene of this number. An error is a trap.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
pub extern "C" fn final_hash(scene: usize, scale: f64, ticks: u32) -> u64 {
    let name = Scenario::builtin_names().nth(scene).expect("there is such a scene");
    play(name, scale, ticks).expect("the scene runs")
}

fn play(name: &str, scale: f64, ticks: u32) -> Result<u64> {
    let mut simulation = Scenario::builtin(name)?.scale(scale)?.start(&RunSettings::new())?;
    for _ in 0..ticks {
        simulation.step()?;
    }
    Ok(simulation.world().state_hash().to_bits())
}
