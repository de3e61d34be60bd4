//! Combat's part of a world's state.

use std::sync::Arc;

use super::definitions::CombatDefinitions;
use super::weapons::WeaponStates;
use crate::store::state;

state! {
    #[derive(Debug, Default)]
    pub(crate) struct Combat {
        /// Checkpoints share them until one is added.
        pub definitions: Arc<CombatDefinitions>,
        pub weapons: WeaponStates,
    }
}
