//! A whole scenario: its text, its top table, and its compiled form.

mod compile;
mod compiled;
mod description;
mod table;
mod usage;

pub(super) use compiled::Scene;
pub use description::Scenario;
pub(super) use table::{SceneTable, WARM_UP_TICKS, world_movers};
