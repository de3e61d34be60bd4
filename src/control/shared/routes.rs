//! Which pawn follows which route, and the queue of those that wait for one.

use std::collections::VecDeque;

use glam::Vec2;

use crate::lanes::V2;
use crate::navigation::{Navigator, Passage, RouteId};
use crate::space::{Bounds, Terrain};
use crate::store::{Digest, Hashed, SHARD, SlotSet, Workers, lengthen, state};
use crate::unit::Table;

/// The most pawns that are given a route in one tick.
const JOINS: usize = 512;
/// This many that ask for one goal together share a flow field.
const GROUP: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) enum RouteRequest {
    Queued { goal: V2, may_share: bool },
    Granted { goal: V2, route: RouteId, is_field: bool },
    Refused { goal: V2 },
}

impl Hashed for RouteRequest {
    fn digest(&self, digest: &mut Digest, workers: &Workers) {
        match *self {
            Self::Queued { goal, may_share } => (0_u8, (goal, may_share)).digest(digest, workers),
            Self::Granted { goal, route, is_field } => {
                ((1_u8, goal), (route, is_field)).digest(digest, workers)
            }
            Self::Refused { goal } => (2_u8, goal).digest(digest, workers),
        }
    }
}

state! {
    #[derive(Debug, Default)]
    pub(crate) struct Routes {
        pub navigator: Navigator,
        /// By slot, up to the last pawn that has needed one.
        requests: Vec<Option<RouteRequest>> => by(digest_requests),
        /// A pawn that withdraws stays in it, so no slot is there twice however often its orders change.
        queue: VecDeque<u32>,
        /// By shard: the slots in the queue.
        queued: Vec<SlotSet> => derived,
    }
}

impl Routes {
    #[inline]
    pub fn request(&self, slot: usize) -> Option<RouteRequest> {
        *self.requests.get(slot)?
    }

    pub fn set_request(&mut self, slot: usize, request: RouteRequest) {
        lengthen(&mut self.requests, slot + 1, || None);
        self.requests[slot] = Some(request);
    }

    pub fn queue(&self) -> &VecDeque<u32> {
        &self.queue
    }

    pub fn is_queued(&self, slot: usize) -> bool {
        self.queued.get(slot / SHARD).is_some_and(|queued| queued.contains(slot))
    }

    /// The slot must not be in the queue.
    pub fn enqueue(&mut self, slot: usize) {
        lengthen(&mut self.queued, slot / SHARD + 1, SlotSet::default);
        self.queued[slot / SHARD].insert(slot);
        self.queue.push_back(slot as u32);
    }

    pub fn ask(&mut self, slot: usize, goal: V2, may_share: bool) {
        self.release(slot);
        if !self.is_queued(slot) {
            self.enqueue(slot);
        }
        self.set_request(slot, RouteRequest::Queued { goal, may_share });
    }

    pub fn release(&mut self, slot: usize) {
        if let Some(RouteRequest::Granted { route, .. }) =
            self.requests.get_mut(slot).and_then(Option::take)
        {
            self.navigator.release(route);
        }
    }

    pub fn rejoin(&mut self, slot: usize, table: &Table, terrain: Option<&Terrain>) {
        if let (Some(RouteRequest::Granted { route, .. }), Some(terrain)) =
            (self.request(slot), terrain)
        {
            self.navigator.rejoin(terrain, route, table.point(slot).into());
        }
    }

    /// Does a tick's share of the searching. `batch` is scratch.
    #[inline(never)]
    pub fn step(
        &mut self,
        table: &Table,
        terrain: &Terrain,
        bounds: Bounds,
        batch: &mut Vec<([u32; 2], u32)>,
    ) {
        if self.queue.len() > 2 * table.slots.len() + SHARD {
            self.drop_withdrawn();
        }
        batch.clear();
        for _ in 0..JOINS {
            let Some(slot) = self.queue.pop_front() else { break };
            self.queued[slot as usize / SHARD].set(slot as usize, false);
            if let Some(RouteRequest::Queued { goal, .. }) = self.request(slot as usize) {
                batch.push(([goal.x, goal.y].map(f32::to_bits), slot));
            }
        }
        batch.sort_unstable();
        for group in batch.chunk_by(|one, next| one.0 == next.0) {
            for slot in group.iter().map(|&(_, slot)| slot as usize) {
                let Some(RouteRequest::Queued { goal, may_share }) = self.request(slot) else {
                    continue;
                };
                let (passage, from, to) =
                    (passage(table, slot, bounds), table.point(slot).into(), goal.into());
                let shares = may_share && (group.len() >= GROUP || self.navigator.has_field(to));
                let field =
                    shares.then(|| self.navigator.field(terrain, passage, from, to).ok()).flatten();
                let route = field.or_else(|| self.navigator.path(passage, from, to).ok());
                let granted =
                    |route| RouteRequest::Granted { goal, route, is_field: field.is_some() };
                self.requests[slot] = Some(route.map_or(RouteRequest::Refused { goal }, granted));
            }
        }
        self.navigator.step(terrain, Navigator::DEFAULT_BUDGET);
    }

    /// Most of the queue is of pawns that have been removed.
    #[cold]
    fn drop_withdrawn(&mut self) {
        self.queued = Vec::new();
        for slot in std::mem::take(&mut self.queue) {
            if self.request(slot as usize).is_some() {
                self.enqueue(slot as usize);
            }
        }
    }

    pub fn shrink_to_fit(&mut self) {
        while self.requests.pop_if(|request| request.is_none()).is_some() {}
        while self.queued.pop_if(|queued| queued.is_empty()).is_some() {}
        self.requests.shrink_to_fit();
        self.queued.shrink_to_fit();
        self.queue.shrink_to_fit();
    }

    fn digest_requests(&self, digest: &mut Digest, workers: &Workers) {
        for (slot, &request) in self.requests.iter().enumerate() {
            request.into_iter().for_each(|request| (slot, request).digest(digest, workers));
        }
    }
}

pub(crate) fn passage(table: &Table, slot: usize, Bounds { low, high }: Bounds) -> Passage {
    let (profile, radius) = (table.profile(slot), table.radius(slot));
    Passage {
        radius,
        slope: profile.slope(),
        wading: profile.body.swim_depth,
        swims: profile.body.swim_speed > 0.0,
        bounds: [Vec2::new(low.x, low.y), Vec2::new(high.x, high.y)],
    }
}
