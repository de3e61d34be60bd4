//! Reinforcements, which keep a group's number up.

use serde::Deserialize;

use crate::Result;
use crate::scenario::layout::{PlaceTable, Shape};
use crate::scenario::read::Location;

/// Waves of new units, each of which brings the group back up to its `count`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Reinforce"))]
#[serde(deny_unknown_fields)]
pub(crate) struct WavesTable {
    /// The ticks from one wave to the next.
    every: u32,
    /// Where they come in. The default is the group's place.
    from: Option<PlaceTable>,
}

pub(crate) struct Waves {
    period: u64,
    pub entry: Option<Shape>,
}

impl WavesTable {
    pub fn compile(&self, loc: Location<'_>) -> Result<Waves> {
        Ok(Waves {
            period: loc.key("every").whole(self.every, 1..=u32::MAX)?.into(),
            entry: self.from.as_ref().map(|place| place.shape(loc.key("from"))).transpose()?,
        })
    }
}

impl Waves {
    /// They keep time with the scenario's ticks, also during the warm-up.
    pub fn is_due(&self, world_tick: u64, warm_up: u64) -> bool {
        world_tick.abs_diff(warm_up).is_multiple_of(self.period)
    }
}
