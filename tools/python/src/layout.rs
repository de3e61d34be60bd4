//! The dtype of each kind of row, by its name.

use enfilade::{Damage, Event, UnitEvent};
use pyo3::prelude::*;

use crate::error::{Result, invalid};
use crate::record::{Id, Layout, Row};
use crate::{journal, missiles, terrain, traces, units};

const LAYOUTS: &[&[(&str, Layout)]] =
    &[&[("id", Id::LAYOUT)], missiles::LAYOUTS, terrain::LAYOUTS, traces::LAYOUTS, units::LAYOUTS];

/// The name and the dtype of each field.
#[pyfunction]
pub fn layout(name: &str) -> Result<Vec<(String, &'static str)>> {
    Ok(match name {
        "event" => journal::EventLayout::of::<Event>().fields,
        "damage" => journal::EventLayout::of::<Damage>().fields,
        "unit_event" => journal::EventLayout::of::<UnitEvent>().fields,
        _ => {
            let found = LAYOUTS.iter().copied().flatten().find(|(known, _)| *known == name);
            let (_, layout) = found.ok_or_else(|| invalid("the layout", name, "a known one"))?;
            layout.iter().map(|&(field, dtype)| (field.into(), dtype)).collect()
        }
    })
}
