//! The dtype of each kind of row, by its name.

use enfilade::{Damage, Event, PlatformEvent, TriggerEvent, UnitEvent, VineEvent};
use pyo3::prelude::*;

use crate::error::{Result, invalid};
use crate::record::{Id, Layout, Row};
use crate::{batch, journal, missiles, pawns, scenery, statuses, terrain, traces, units};

const LAYOUTS: &[&[(&str, Layout)]] = &[
    &[("id", Id::LAYOUT)],
    batch::LAYOUTS,
    journal::LAYOUTS,
    missiles::LAYOUTS,
    pawns::LAYOUTS,
    scenery::LAYOUTS,
    statuses::LAYOUTS,
    terrain::LAYOUTS,
    traces::LAYOUTS,
    units::LAYOUTS,
];

/// The name and the dtype of each field.
#[pyfunction]
pub fn layout(name: &str) -> Result<Vec<(String, &'static str)>> {
    Ok(match name {
        "event" => journal::EventLayout::of::<Event>().fields,
        "damage" => journal::EventLayout::of::<Damage>().fields,
        "unit_event" => journal::EventLayout::of::<UnitEvent>().fields,
        "platform_event" => journal::EventLayout::of::<PlatformEvent>().fields,
        "vine_event" => journal::EventLayout::of::<VineEvent>().fields,
        "trigger_event" => journal::EventLayout::of::<TriggerEvent>().fields,
        _ => {
            let found = LAYOUTS.iter().copied().flatten().find(|(known, _)| *known == name);
            let (_, layout) = found.ok_or_else(|| invalid("the layout", name, "a known one"))?;
            layout.iter().map(|&(field, dtype)| (field.into(), dtype)).collect()
        }
    })
}
