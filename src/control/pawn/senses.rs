//! What a pawn can find out: traces, its team's sight, and its observation.

use glam::Vec2;

use super::handle::Pawn;
use super::peer::{Peer, Snapshot};
use crate::combat::Noticed;
use crate::model::{Hit, Observation, Trace, Visibility};
use crate::unit::Tracer;

impl Pawn<'_> {
    /// As [`World::trace`](crate::World::trace), but one with a number out of range strikes nothing.
    pub fn trace(&self, trace: Trace) -> Option<Hit> {
        let Snapshot { table, index, context, surroundings, .. } = *self.snapshot;
        let tracer =
            Tracer { geometry: surroundings.geometry, table, index, backend: context.backend };
        trace.check().ok()?;
        tracer.trace(&trace, &mut self.outbox.borrow_mut().found.slots)
    }

    /// As [`World::sees`](crate::World::sees) for its team. One with no team sees all.
    #[inline]
    pub fn sees(&self, other: Peer) -> bool {
        self.field().sees(self.snapshot.table.teams[self.slot], other.slot)
    }

    /// As [`World::visibility`](crate::World::visibility) for its team. One with no team sees all.
    pub fn visibility(&self, point: Vec2) -> Visibility {
        let (fog, team) =
            (&self.snapshot.surroundings.combat.fog, self.snapshot.table.teams[self.slot]);
        let mut found = [Visibility::Unexplored];
        if !point.is_nan() {
            fog.read(team, (point.into(), 1), &mut found);
        }
        found[0]
    }

    /// As [`World::observe`](crate::World::observe).
    pub fn observe(&self) -> Observation {
        self.field().observation(self.slot, &self.notice())
    }

    pub(in crate::control) fn notice(&self) -> Noticed {
        let Snapshot { index, context, .. } = *self.snapshot;
        self.field().notice(
            self.slot,
            (index, context.backend),
            &mut self.outbox.borrow_mut().found,
        )
    }
}
