//! The compiled half of the Python package. The Python half, in `python/enfilade`, checks and
//! broadcasts arguments and has the documentation. Arrays cross as bytes; see [`record`].

mod batch;
mod error;
mod float_mode;
mod journal;
mod layout;
mod missiles;
mod pawns;
mod policies;
mod record;
mod scenery;
mod settings;
mod sight;
mod statuses;
mod sweep;
mod terrain;
mod traces;
mod unit_types;
mod units;
mod world;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::batch::Batch;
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
    use crate::pawns::{
        animations, deliver, find_route, is_reachable, observers, order, set_agents,
        set_controllers,
    };
    #[pymodule_export]
    use crate::policies::{add_policy, observe};
    #[pymodule_export]
    use crate::scenery::{is_occupied, platform_poses, platforms, solids, trigger, vines};
    #[pymodule_export]
    use crate::settings::{builtin_scenarios, scenario_text};
    #[pymodule_export]
    use crate::sight::{are_allied, fog, is_under_fog, sees, set_alliances};
    #[pymodule_export]
    use crate::statuses::{
        body, defences, nearest_unit, unit_poses, units, units_near, weapon_statuses,
    };
    #[pymodule_export]
    use crate::sweep::{check_sweep, run_sweep, sweep_count_names};
    #[pymodule_export]
    use crate::terrain::Terrain;
    #[pymodule_export]
    use crate::traces::trace;
    #[pymodule_export]
    use crate::unit_types::UnitTypes;
    #[pymodule_export]
    use crate::units::{
        arm, attack, remove_units, set_stance, set_teams, set_units, set_weapons, spawn,
    };
    #[pymodule_export]
    use crate::world::{Checkpoint, World, counter_names};
    #[pymodule_export]
    const ACTIONS: usize = enfilade::Policy::ACTIONS;
    #[pymodule_export]
    const INPUTS: usize = enfilade::Policy::INPUTS;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
