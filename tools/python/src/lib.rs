//! The compiled half of the Python package. The Python half, in `python/enfilade`, checks and
//! broadcasts arguments and has the documentation. Arrays cross as bytes; see [`record`].

mod error;
mod float_mode;
mod journal;
mod layout;
mod missiles;
mod record;
mod settings;
mod sight;
mod sweep;
mod terrain;
mod traces;
mod units;
mod world;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::float_mode::call_in_default_float_mode;
    #[pymodule_export]
    use crate::layout::layout;
    #[pymodule_export]
    use crate::missiles::{
        add_munition, add_weapon, launch, missile_poses, missiles, mover, movers, remove_missiles,
        retarget,
    };
    #[pymodule_export]
    use crate::settings::{builtin_scenarios, scenario_text};
    #[pymodule_export]
    use crate::sight::{fog, sees, set_alliances};
    #[pymodule_export]
    use crate::sweep::{check_sweep, run_sweep, sweep_count_names};
    #[pymodule_export]
    use crate::terrain::Terrain;
    #[pymodule_export]
    use crate::traces::trace;
    #[pymodule_export]
    use crate::units::{
        attack, order, remove_units, set_controllers, set_stance, set_teams, set_units,
        set_weapons, spawn, unit_poses, units, units_within,
    };
    #[pymodule_export]
    use crate::world::{Checkpoint, World, counter_names, damage, events, unit_events};
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
