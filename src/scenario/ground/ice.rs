//! The `[ice]` table.

use serde::Deserialize;

use crate::scenario::read::Location;
use crate::{ClassicIce, Ice, PhysicalIce, Result};

/// One of the two models, with any constants that are not to be the defaults.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Ice"))]
#[serde(rename_all = "snake_case")]
pub(crate) enum IceTable {
    Physical(PhysicalIce),
    Classic(ClassicIce),
}

impl IceTable {
    pub fn compile(&self, loc: Location<'_>) -> Result<Ice> {
        let (ice, loc) = match *self {
            Self::Physical(ice) => (Ice::from(ice), loc.key("physical")),
            Self::Classic(ice) => (Ice::from(ice), loc.key("classic")),
        };
        ice.invalid_field().map_or(Ok(ice), |(key, error)| Err(loc.key(key).fault(error)))
    }
}
