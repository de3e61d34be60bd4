//! Rays and swept spheres.

use enfilade::{Trace, UnitId, Vec3};
use pyo3::prelude::*;

use crate::error::Result;
use crate::record::{Array, Layout, Name, Row, input, output, row, struck_fields};
use crate::world::World;

pub const LAYOUTS: &[(&str, Layout)] = &[("trace", TraceRow::LAYOUT), ("hit", HitRow::LAYOUT)];

row!(TraceRow {
    start: Vec3,
    end: Vec3,
    radius: f32,
    terrain: bool,
    solids: bool,
    platforms: bool,
    units: bool,
    ignore: u64,
});

row!(HitRow {
    hit: bool,
    point: Vec3,
    normal: Vec3,
    distance: f32,
    struck_kind: Name,
    struck: u64,
    surface: Name,
});

#[pyfunction]
pub fn trace<'py>(py: Python<'py>, world: &World, rows: &[u8]) -> Result<Array<'py>> {
    let traces = input(rows, |row: TraceRow| {
        let mut trace = Trace::ray(row.start, row.end).radius(row.radius);
        trace.ignore = UnitId::from_bits(row.ignore);
        Ok(trace.terrain(row.terrain).solids(row.solids).platforms(row.platforms).units(row.units))
    })?;
    let mut hits = Vec::new();
    py.detach(|| world.read(|world| Ok(world.trace_all(&traces, &mut hits)?)))?;
    let rows = hits.iter().map(Option::as_ref).map(|hit| {
        let (struck_kind, struck) = struck_fields(hit.map(|hit| hit.struck));
        HitRow {
            hit: hit.is_some(),
            point: hit.map_or(Vec3::NAN, |hit| hit.point),
            normal: hit.map_or(Vec3::NAN, |hit| hit.normal),
            distance: hit.map_or(f32::NAN, |hit| hit.distance),
            struck_kind,
            struck,
            surface: Name(hit.map_or("", |hit| hit.surface.name())),
        }
    });
    output(py, rows)
}
