//! The `[ice]` table.

use serde::Deserialize;

use super::site::Site;
use crate::model::{ClassicIce, Ice, PhysicalIce, Result};

/// One of the two models, with any constants that are not to be the defaults.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Ice"))]
#[serde(rename_all = "snake_case")]
pub(super) enum IceTable {
    Physical(PhysicalIce),
    Classic(ClassicIce),
}

impl IceTable {
    pub fn compile(&self, site: Site<'_>) -> Result<Ice> {
        let (ice, site) = match *self {
            Self::Physical(ice) => (Ice::from(ice), site.key("physical")),
            Self::Classic(ice) => (Ice::from(ice), site.key("classic")),
        };
        ice.fault().map_or(Ok(ice), |(key, error)| Err(site.key(key).fault(error)))
    }
}
