//! Traces through all of a world.

use super::units::with_room;
use super::{Stage, State, World};
use crate::lanes::{Backend, DefaultFloatMode};
use crate::model::{Hit, Result, Struck, Surface, Trace};
use crate::space::Decks;
use crate::space::trace::{Scenery, Shape, Sweep};
use crate::unit::{Index, Table};

/// The traces in one task, and the fewest that are worth a thread.
const CHUNK: usize = 64;
const TRACES_FOR_A_THREAD: usize = 128;

impl World {
    /// The first thing that a trace strikes in the world as it is now, if any. A unit is a sphere of
    /// [`Surface::Ground`].
    ///
    /// Only what is near its way is tested. The first trace after platforms or units have moved
    /// sorts them into a grid.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range.
    pub fn trace(&self, trace: Trace) -> Result<Option<Hit>> {
        let _mode = DefaultFloatMode::enter();
        trace.check()?;
        Ok(self.tracer().trace(&trace))
    }

    /// Replaces the contents of `hits` with what [`Self::trace`] gives for each trace. A large batch
    /// runs on the world's threads.
    ///
    /// # Errors
    ///
    /// As for [`Self::trace`]. Then `hits` is left as it was.
    pub fn trace_all(&self, traces: &[Trace], hits: &mut Vec<Option<Hit>>) -> Result<()> {
        let (_mode, tracer) = (DefaultFloatMode::enter(), self.tracer());
        traces.iter().try_for_each(Trace::check)?;
        hits.resize(traces.len(), None);
        let chunks = traces.chunks(CHUNK).zip(hits.chunks_mut(CHUNK));
        let useful_threads = traces.len() / TRACES_FOR_A_THREAD;
        self.settings.workers.for_each(useful_threads, chunks, |(), (traces, hits)| {
            traces.iter().zip(hits).for_each(|(trace, hit)| *hit = tracer.trace(trace));
        });
        Ok(())
    }

    fn tracer(&self) -> Tracer<'_> {
        let (table, index) = (&self.state.units.table, &self.scratch.units.index);
        Tracer { scenery: self.scenery(), table, index, backend: self.settings.backend }
    }

    #[inline]
    pub(super) fn scenery(&self) -> Scenery<'_> {
        let State { terrain, stage: Stage { solids, platforms, .. }, .. } = &self.state;
        let (index, backend) = (&self.scratch.stage.decks, self.settings.backend);
        Scenery {
            terrain: terrain.as_ref(),
            solids,
            decks: Decks { source: platforms, index, backend },
        }
    }
}

/// All that a trace can strike. Threads can share it.
pub(super) struct Tracer<'a> {
    pub scenery: Scenery<'a>,
    pub table: &'a Table,
    pub index: &'a Index,
    pub backend: Backend,
}

impl Tracer<'_> {
    fn trace(&self, trace: &Trace) -> Option<Hit> {
        let (first, table) = (self.scenery.trace(trace), self.table);
        if !trace.units || table.slots.len() == 0 {
            return first;
        }
        let sweep = Sweep::of(trace);
        let strike = |slot: usize| {
            let sphere = Shape::sphere(table.position(slot).into(), table.places[slot][3]);
            let (contact, unit) = (sphere.sweep(&sweep)?, table.id(slot));
            (trace.ignore != Some(unit)).then(|| contact.on(Struck::Unit(unit), Surface::Ground))
        };
        with_room(|slots| {
            sweep.in_pieces(first, |centre, range| {
                self.index.touching(table, centre, range, self.backend, slots);
                slots.iter().map(|&slot| strike(slot as usize)).fold(None, Hit::first)
            })
        })
    }
}
