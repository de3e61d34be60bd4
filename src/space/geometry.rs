//! Tracing through all of the scenery and the terrain at once.

use super::shapes::Sweep;
use super::trace::Solids;
use super::{Decks, Terrain};
use crate::model::trace::{Hit, Trace};

/// All that a trace can strike but units. It only reads, so any number of threads can share it.
#[derive(Clone, Copy)]
pub(crate) struct Geometry<'a> {
    pub terrain: Option<&'a Terrain>,
    pub solids: &'a Solids,
    pub decks: Decks<'a>,
}

impl Geometry<'_> {
    /// The trace must have passed [`Trace::check`].
    pub fn trace(&self, trace: &Trace) -> Option<Hit> {
        let first = trace_fixtures(trace, self.terrain, self.solids);
        if trace.platforms { self.decks.trace(&Sweep::of(trace), first) } else { first }
    }
}

/// The first hit on the things that never move.
pub(crate) fn trace_fixtures(
    trace: &Trace,
    terrain: Option<&Terrain>,
    solids: &Solids,
) -> Option<Hit> {
    let sweep = Sweep::of(trace);
    let ground = terrain.filter(|_| trace.terrain).and_then(|terrain| terrain.trace(&sweep));
    let solid = trace.solids.then(|| solids.trace(&sweep, &[trace.ignore])).flatten();
    Hit::first(ground, solid.map(|hit| Hit { struck: solids.owner_for(hit.struck), ..hit }))
}
