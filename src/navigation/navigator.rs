//! Keeps the ways that pawns have asked for, and shares each tick's work among them.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::cell::{Area, Cell};
use super::field::Field;
use super::ground::{Ground, Passage};
use super::route::Route;
use super::work::{self, LARGEST_STEP, Work};
use super::{Guidance, WayId};
use crate::model::limits::{ENTITIES, check_point};
use crate::model::{Error, Handle, Result};
use crate::space::Terrain;
use crate::store::{Digest, Slots, clone_reusing_buffers};

/// The most fields at once.
pub(super) const FIELDS: usize = 32;
/// A route holds tiles only while it is searched, so this bounds the memory of any number of them.
pub(super) const ROUTES_AT_ONCE: usize = 8;
/// The work that a search does before the next has its turn.
const TURN: u32 = 4096;

/// Checkpoints share a way until it next changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Way {
    Route(Arc<Route>),
    Field { field: Arc<Field>, users: usize },
}

/// All the routes and fields of a world, found or not.
#[derive(Debug, Default)]
pub(crate) struct Navigator {
    pub(super) slots: Slots,
    pub(super) ways: Vec<Option<Way>>,
    pub(super) fields: Vec<WayId>,
    /// Routes that wait to begin, oldest first. Released ones are dropped as they come up.
    pub(super) waiting: VecDeque<WayId>,
    /// The searches under way, which take turns.
    pub(super) searching: VecDeque<WayId>,
    pub(super) has_released: bool,
    /// A hash of every change so far, which saves visiting the ways.
    pub(super) history: u64,
}

clone_reusing_buffers!(Navigator {
    slots,
    ways,
    fields,
    waiting,
    searching,
    has_released,
    history
});

impl Navigator {
    /// About 0.2 ms of searching.
    pub const DEFAULT_BUDGET: u32 = 40_000;

    /// Asks for one pawn's route.
    pub fn route(&mut self, passage: Passage, from: Vec2, goal: Vec2) -> Result<WayId> {
        check_ends(from, goal)?;
        let id = self.add(Way::Route(Arc::new(Route::new(passage, from, goal))))?;
        self.waiting.push_back(id);
        self.record_request(b"navroute", id, passage, from, goal);
        Ok(id)
    }

    /// Adds a user at `from` to the field for a goal, which is made if there is none.
    pub fn field(
        &mut self,
        terrain: &Terrain,
        passage: Passage,
        from: Vec2,
        goal: Vec2,
    ) -> Result<WayId> {
        check_ends(from, goal)?;
        let shared = self.fields.iter().copied().find(|&id| {
            matches!(self.way(id), Some(Way::Field { field, .. })
                if field.point == goal && field.passage.is_like(passage, terrain.surfaces()))
        });
        let id = shared.map_or_else(|| self.add_field(Field::new(passage, goal)), Ok)?;
        if let Some(Way::Field { users, .. }) = self.way_mut(id) {
            *users += 1;
        }
        self.rejoin(terrain, id, from);
        self.record_request(b"navfield", id, passage, from, goal);
        Ok(id)
    }

    pub fn has_field(&self, goal: Vec2) -> bool {
        self.fields.iter().any(
            |&id| matches!(self.way(id), Some(Way::Field { field, .. }) if field.point == goal),
        )
    }

    /// Searches again for a pawn that is astray: a route starts anew, and a field grows.
    pub fn rejoin(&mut self, terrain: &Terrain, id: WayId, from: Vec2) {
        match self.way_mut(id) {
            Some(Way::Route(route)) if !route.is_pending() => {
                *route = Arc::new(route.starting_at(from));
                self.waiting.push_back(id);
            }
            Some(Way::Field { field, .. }) if field.lacks(terrain, from) => {
                let was_pending = field.is_pending();
                Arc::make_mut(field).extend_to(from);
                self.searching.extend((!was_pending).then_some(id));
            }
            _ => return,
        }
        self.record(b"navagain", [id.0.slot() as u64, bits(from)]);
    }

    /// Ends one use of a way. A field lasts until its last user has released it.
    pub fn release(&mut self, id: WayId) {
        match self.way_mut(id) {
            None => return,
            Some(Way::Field { users: users @ 2.., .. }) => *users -= 1,
            Some(_) => {
                self.ways[id.0.slot()] = None;
                self.slots.release(id.0.slot());
                self.has_released = true;
                self.fields.retain(|&other| other != id);
                self.searching.retain(|&other| other != id);
            }
        }
        self.record(b"navleave", [id.0.slot() as u64]);
    }

    /// What a pawn should do next. `leg` is its own note of how far along a route it is, and
    /// starts at 0.
    #[inline]
    pub fn guide(&self, terrain: &Terrain, id: WayId, position: Vec2, leg: &mut u32) -> Guidance {
        match self.way(id) {
            Some(Way::Field { field, .. }) => field.guide(terrain, position),
            Some(Way::Route(route)) => route.guide(terrain, position, leg),
            None => Guidance::Unreachable,
        }
    }

    /// Searches for at most `budget` units of work, or 4,096 if that is more. Gives the work done.
    pub fn step(&mut self, terrain: &Terrain, budget: u32) -> u32 {
        if std::mem::take(&mut self.has_released) {
            self.slots.recycle();
        }
        let last_start = budget.saturating_sub(LARGEST_STEP);
        let mut work = Work::default();
        while work.spent <= last_start {
            let Some(id) = self.next_turn() else { break };
            let until = last_start.min(work.spent + TURN);
            work.spent += work::ERRAND;
            if self.way_mut(id).is_some_and(|way| way.search(terrain, until, &mut work)) {
                self.searching.push_back(id);
            }
        }
        if work.spent > 0 {
            self.record(b"navsteps", [work.spent.into(), work.trail]);
        }
        work.spent
    }

    /// Forgets what was found near a rectangle in which surfaces, heights or water have changed.
    pub fn terrain_changed(&mut self, terrain: &Terrain, low: Vec2, high: Vec2) {
        let surfaces = terrain.surfaces();
        let changed = Area::between(Cell::of(surfaces, low), Cell::of(surfaces, high));
        // A wall closes the cells within a margin, a footing may be a margin from its point, and
        // a search looks one cell past those that it settles.
        let felt = |passage: Passage| changed.widened(2 * passage.margin(surfaces) + 1);
        for slot in 0..self.ways.len() {
            let id = || WayId(Handle::new(slot, self.slots.generation(slot)));
            match &mut self.ways[slot] {
                Some(Way::Route(route)) if route.depends_on(felt(route.passage)) => {
                    *route = Arc::new(route.afresh());
                    // It goes to the back, so that a door that never rests cannot hold up others.
                    if route.is_pending() {
                        self.searching.retain(|&other| other != id());
                        self.waiting.push_back(id());
                    }
                }
                Some(Way::Field { field, .. }) if field.depends_on(felt(field.passage)) => {
                    self.searching.extend((!field.is_pending()).then(id));
                    *field = Arc::new(field.afresh());
                }
                _ => continue,
            }
            self.record(b"navstale", [slot as u64]);
        }
    }

    /// The same for two navigators that were asked the same and found the same. It starts at 0.
    pub fn hash(&self) -> u64 {
        self.history
    }

    /// A route that begins joins the back, so a stream of new ones cannot starve the others.
    fn next_turn(&mut self) -> Option<WayId> {
        let is_route = |&&id: &&WayId| !matches!(self.way(id), Some(Way::Field { .. }));
        if self.searching.iter().filter(is_route).count() < ROUTES_AT_ONCE {
            self.searching.extend(self.waiting.pop_front());
        }
        self.searching.pop_front()
    }

    #[inline]
    fn way(&self, WayId(handle): WayId) -> Option<&Way> {
        let is_live = self.slots.holds(handle.slot(), handle.generation());
        is_live.then(|| self.ways[handle.slot()].as_ref())?
    }

    fn way_mut(&mut self, WayId(handle): WayId) -> Option<&mut Way> {
        let is_live = self.slots.holds(handle.slot(), handle.generation());
        is_live.then(|| self.ways[handle.slot()].as_mut())?
    }

    fn add(&mut self, way: Way) -> Result<WayId> {
        let full = Error::Full { what: "routes", limit: ENTITIES };
        let (slot, generation) = self.slots.claim(ENTITIES).ok_or(full)?;
        self.ways.resize(self.ways.len().max(slot + 1), None);
        self.ways[slot] = Some(way);
        Ok(WayId(Handle::new(slot, generation)))
    }

    fn add_field(&mut self, field: Field) -> Result<WayId> {
        if self.fields.len() == FIELDS {
            return Err(Error::Full { what: "flow fields", limit: FIELDS });
        }
        let id = self.add(Way::Field { field: Arc::new(field), users: 0 })?;
        self.fields.push(id);
        Ok(id)
    }

    fn record_request(&mut self, kind: &[u8; 8], id: WayId, by: Passage, from: Vec2, goal: Vec2) {
        let limits = [Vec2::new(by.radius, by.slope), Vec2::new(by.wading, by.swims.into())];
        let words = [from, goal].into_iter().chain(limits).map(bits);
        self.record(kind, words.chain([id.0.slot() as u64]));
    }

    fn record(&mut self, kind: &[u8; 8], words: impl IntoIterator<Item = u64>) {
        let mut digest = Digest::new(kind);
        words.into_iter().chain([self.history]).for_each(|word| digest.add(word));
        self.history = digest.finish();
    }
}

impl Way {
    /// Takes one step, and more until the work passes `until`. Gives whether there is more to do.
    fn search(&mut self, terrain: &Terrain, until: u32, work: &mut Work) -> bool {
        fn repeat(until: u32, work: &mut Work, mut step: impl FnMut(&mut Work) -> bool) -> bool {
            while step(work) {
                if work.spent > until {
                    return true;
                }
            }
            false
        }
        match self {
            Self::Route(route) => {
                let (ground, route) = (Ground::new(terrain, route.passage), Arc::make_mut(route));
                repeat(until, work, |work| {
                    route.advance(&ground, work);
                    route.is_pending()
                })
            }
            Self::Field { field, .. } => {
                let (ground, field) = (Ground::new(terrain, field.passage), Arc::make_mut(field));
                repeat(until, work, |work| {
                    field.advance(&ground, work);
                    field.is_pending()
                })
            }
        }
    }
}

fn check_ends(from: Vec2, goal: Vec2) -> Result<()> {
    check_point("a way's start", from)?;
    check_point("a way's goal", goal)
}

fn bits(point: Vec2) -> u64 {
    u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits())
}
