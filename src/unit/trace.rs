//! Traces through the terrain, the scenery and the units at once.

use super::index::Index;
use super::table::Table;
use crate::lanes::Backend;
use crate::model::{Hit, Struck, Surface, Trace};
use crate::space::Geometry;
use crate::space::shapes::{Shape, Sweep};

/// All that a trace can strike. Threads can share it.
pub(crate) struct Tracer<'a> {
    pub geometry: Geometry<'a>,
    pub table: &'a Table,
    pub index: &'a Index,
    pub backend: Backend,
}

impl Tracer<'_> {
    /// The trace must have passed [`Trace::check`].
    pub fn trace(&self, trace: &Trace, slots: &mut Vec<u32>) -> Option<Hit> {
        let (first, table) = (self.geometry.trace(trace), self.table);
        if !trace.units || table.slots.len() == 0 {
            return first;
        }
        let sweep = Sweep::of(trace);
        let strike = |slot: usize| {
            let sphere = Shape::sphere(table.position(slot).into(), table.radius(slot));
            let (contact, unit) = (sphere.sweep(&sweep)?, table.id(slot));
            (trace.ignore != Some(unit)).then(|| contact.on(Struck::Unit(unit), Surface::Ground))
        };
        sweep.in_pieces(first, |centre, range| {
            self.index.touching(table, centre, range, self.backend, slots);
            slots.iter().map(|&slot| strike(slot as usize)).fold(None, Hit::first)
        })
    }
}
