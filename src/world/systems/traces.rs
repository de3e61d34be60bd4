//! Traces through all of a world.

use super::units::with_scratch;
use crate::model::{Hit, Result, Trace};
use crate::space::{Decks, Geometry};
use crate::unit::Tracer;
use crate::world::engine::Engine;
use crate::world::entry::World;
use crate::world::state::{Scenery, State};

/// The traces in one task, and the fewest that are worth a thread.
const CHUNK: usize = 64;
const TRACES_FOR_A_THREAD: usize = 128;

impl World {
    /// The first thing that a trace strikes in the world as it is now, if any. A unit is a sphere of
    /// [`Surface::Ground`](crate::Surface::Ground).
    ///
    /// Only what is near its way is tested. The first trace after platforms or units have moved
    /// sorts them into a grid.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range.
    pub fn trace(&self, trace: Trace) -> Result<Option<Hit>> {
        self.read(|engine| {
            trace.check()?;
            Ok(with_scratch(|slots| engine.tracer().trace(&trace, slots)))
        })
    }

    /// Replaces the contents of `hits` with what [`Self::trace`] gives for each trace. A large batch
    /// runs on the world's threads.
    ///
    /// # Errors
    ///
    /// As for [`Self::trace`]. Then `hits` is left as it was.
    pub fn trace_all(&self, traces: &[Trace], hits: &mut Vec<Option<Hit>>) -> Result<()> {
        self.read(|engine| {
            let tracer = engine.tracer();
            traces.iter().try_for_each(Trace::check)?;
            hits.resize(traces.len(), None);
            let chunks = traces.chunks(CHUNK).zip(hits.chunks_mut(CHUNK));
            let useful_threads = traces.len() / TRACES_FOR_A_THREAD;
            engine.settings.workers.for_each(useful_threads, chunks, |(), (traces, hits)| {
                with_scratch(|slots| {
                    traces
                        .iter()
                        .zip(hits)
                        .for_each(|(trace, hit)| *hit = tracer.trace(trace, slots));
                });
            });
            Ok(())
        })
    }
}

impl Engine {
    fn tracer(&self) -> Tracer<'_> {
        let (table, index) = (&self.state.units.table, &self.scratch.units.index);
        Tracer { geometry: self.geometry(), table, index, backend: self.settings.backend }
    }

    #[inline]
    pub fn geometry(&self) -> Geometry<'_> {
        let State { terrain, scenery: Scenery { solids, platforms, .. }, .. } = &self.state;
        let (index, backend) = (&self.scratch.scenery.decks, self.settings.backend);
        Geometry {
            terrain: terrain.as_ref(),
            solids,
            decks: Decks { source: platforms, index, backend },
        }
    }
}
