//! Policies, and the observations that they and learners go by.

use std::sync::Arc;

use super::units::with_query_scratch;
use crate::combat::Field;
use crate::model::{Observation, Policy, Result, UnitId};
use crate::world::change::{Change, of};
use crate::world::engine::Engine;
use crate::world::entry::World;

impl World {
    /// Adds a policy, which [`Order::policy`](crate::Order::policy) starts. If there is one of its name, the pawns that
    /// follow that go on with this.
    ///
    /// # Errors
    ///
    /// If the name is not 1 to 256 bytes, or the world has 256 others.
    pub fn add_policy(&mut self, name: &str, policy: &Policy) -> Result<()> {
        self.submit(of::AddPolicy { name: &name.into(), policy })
    }

    /// The policy of a name.
    pub fn policy(&self, name: &str) -> Option<&Policy> {
        let library = &self.peek().state.controllers.shared.library;
        library.policy(library.find_policy(name)?)
    }

    /// What a unit knows of the fight around it, or `None` if it was removed. It holds no enemy that its team does not see.
    pub fn observe(&self, unit: UnitId) -> Option<Observation> {
        self.read(|Engine { state, scratch, settings, .. }| {
            let (table, combat) = (&state.units.table, &state.combat);
            let (field, slot) = (
                Field { table, combat, setting: &state.setting(settings.backend) },
                table.find(unit)?,
            );
            let index = (&scratch.units.index, settings.backend);
            Some(
                field.observation(
                    slot,
                    &with_query_scratch(|found| field.notice(slot, index, found)),
                ),
            )
        })
    }
}

impl Change for of::AddPolicy<'_> {
    type Made = ();

    fn check(self, _: &Engine) -> Result<()> {
        Ok(())
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        let library = Arc::make_mut(&mut engine.state.controllers.shared.library);
        library.add_policy(self.name, self.policy.clone())
    }
}
