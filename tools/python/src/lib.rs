//! The compiled half of the Python package. The Python half, in `python/enfilade`, checks and
//! broadcasts arguments and has the documentation. Arrays cross as bytes; see [`record`].

mod engine;
mod error;
mod journal;
mod missiles;
mod record;
mod settings;
mod sweep;
mod terrain;
mod traces;
mod units;
mod world;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::journal::{damage, events, unit_events};
    #[pymodule_export]
    use crate::missiles::{
        add_munition, add_weapon, launch, missile_poses, missiles, mover, movers, remove_missiles,
        retarget,
    };
    #[pymodule_export]
    use crate::record::layout;
    #[pymodule_export]
    use crate::settings::{builtin_scenarios, scenario_text};
    #[pymodule_export]
    use crate::sweep::{check_sweep, run_sweep};
    #[pymodule_export]
    use crate::terrain::Terrain;
    #[pymodule_export]
    use crate::traces::trace;
    #[pymodule_export]
    use crate::units::{
        attack, move_units, order, remove_units, set_controllers, set_healths, set_teams,
        set_velocities, set_weapons, spawn, unit_poses, units, units_within,
    };
    #[pymodule_export]
    use crate::world::{Checkpoint, World};
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
