//! Enfilade as a plugin for Bevy. `docs/bevy.md` is its manual.

mod axes;
mod poses;
mod step;
#[cfg(test)]
mod tests;

use bevy_app::{App, FixedUpdate, Plugin, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::*;
pub use enfilade;
use enfilade::{Damage, DeferredAction, Event, Packet, StageEvent, Strike, UnitEvent};

pub use axes::{from_y_up, to_y_up};
pub use poses::{Entities, MissileTransform, Missiles, Platform, Unit};
pub use step::{Report, Sim, StepFailed};

/// Steps the [`Sim`] resource while there is one, and shows it to Bevy. It needs Bevy's `TimePlugin`.
#[derive(Debug, Default)]
pub struct EnfiladePlugin;

/// The plugin's systems, to order others by.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EnfiladeSystems {
    /// In `FixedUpdate`: runs one tick, and writes its [`Report`]s. Give commands before it.
    Step,
    /// After the frame's ticks and before `Update`: sets the `Transform`s and [`Missiles`].
    Pose,
}

impl Plugin for EnfiladePlugin {
    fn build(&self, app: &mut App) {
        let posing =
            (poses::units, poses::platforms, poses::missiles).in_set(EnfiladeSystems::Pose);
        app.init_resource::<Entities>()
            .init_resource::<Missiles>()
            .add_message::<Report<Event>>()
            .add_message::<Report<Damage>>()
            .add_message::<Report<UnitEvent>>()
            .add_message::<Report<StageEvent>>()
            .add_message::<Report<Strike>>()
            .add_message::<Report<DeferredAction>>()
            .add_message::<Report<Packet>>()
            .add_message::<StepFailed>()
            .add_systems(FixedUpdate, step::step.in_set(EnfiladeSystems::Step))
            .add_systems(
                RunFixedMainLoop,
                (
                    step::match_tick_rate.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
                    posing.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
                ),
            );
    }
}

/// Runs the manual's code as a test.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
