//! Keeps the routes that pawns have asked for, and shares each tick's work among them.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::cell::{Area, Cell};
use super::field::Field;
use super::ground::{Ground, Passage};
use super::guidance::Guidance;
use super::path::Path;
use super::work::{self, LARGEST_STEP, Work};
use crate::model::limits::{ENTITIES, check_point};
use crate::model::{Error, Handle, Result};
use crate::space::Terrain;
use crate::store::{Digest, Hashed, SHARD, Slots, Workers, state};

/// The most fields at once.
pub(super) const FIELDS: usize = 32;
/// A path holds tiles only while it is searched, so this bounds the memory of any number of them.
pub(super) const PATHS_AT_ONCE: usize = 8;
/// The work that a search does before the next has its turn.
const TURN: u32 = 4096;

state! {
    copy
    /// Names a path or a flow field.
    #[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(transparent)]
    pub(crate) struct RouteId {
        pub(super) handle: Handle,
    }
}

/// Checkpoints share a route until it next changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Route {
    #[serde(rename = "Route")]
    Path(Arc<Path>),
    Field {
        field: Arc<Field>,
        users: usize,
    },
}

state! {
    /// All the paths and flow fields of a world, found or not.
    #[derive(Debug, Default)]
    pub(crate) struct Navigator {
        pub(super) slots: Slots,
        pub(super) routes: Vec<Option<Route>> => by(digest_routes),
        pub(super) fields: Vec<RouteId>,
        /// Paths that wait to begin, oldest first. Released ones are dropped as they come up.
        pub(super) waiting: VecDeque<RouteId>,
        /// The searches under route, which take turns.
        pub(super) searching: VecDeque<RouteId>,
        pub(super) has_released: bool => derived,
    }
}

impl Navigator {
    /// About 0.2 ms of searching.
    pub const DEFAULT_BUDGET: u32 = 40_000;

    /// Asks for one pawn's path.
    pub fn path(&mut self, passage: Passage, from: Vec2, goal: Vec2) -> Result<RouteId> {
        check_ends(from, goal)?;
        let id = self.add(Route::Path(Arc::new(Path::new(passage, from, goal))))?;
        self.waiting.push_back(id);
        Ok(id)
    }

    /// Adds a user at `from` to the field for a goal, which is made if there is none.
    pub fn field(
        &mut self,
        terrain: &Terrain,
        passage: Passage,
        from: Vec2,
        goal: Vec2,
    ) -> Result<RouteId> {
        check_ends(from, goal)?;
        let shared = self.fields.iter().copied().find(|&id| {
            matches!(self.route(id), Some(Route::Field { field, .. })
                if field.point == goal && field.passage.is_like(passage, terrain.surfaces()))
        });
        let id = shared.map_or_else(|| self.add_field(Field::new(passage, goal)), Ok)?;
        if let Some(Route::Field { users, .. }) = self.route_mut(id) {
            *users += 1;
        }
        self.rejoin(terrain, id, from);
        Ok(id)
    }

    pub fn has_field(&self, goal: Vec2) -> bool {
        self.fields.iter().any(
            |&id| matches!(self.route(id), Some(Route::Field { field, .. }) if field.point == goal),
        )
    }

    /// Searches again for a pawn that is astray: a path starts anew, and a field grows.
    pub fn rejoin(&mut self, terrain: &Terrain, id: RouteId, from: Vec2) {
        match self.route_mut(id) {
            Some(Route::Path(path)) if !path.is_pending() => {
                *path = Arc::new(path.starting_at(from));
                self.waiting.push_back(id);
            }
            Some(Route::Field { field, .. }) if field.lacks(terrain, from) => {
                let was_pending = field.is_pending();
                Arc::make_mut(field).extend_to(from);
                self.searching.extend((!was_pending).then_some(id));
            }
            _ => {}
        }
    }

    /// Ends one use of a route. A field lasts until its last user has released it.
    pub fn release(&mut self, id: RouteId) {
        match self.route_mut(id) {
            None => {}
            Some(Route::Field { users: users @ 2.., .. }) => *users -= 1,
            Some(_) => {
                self.routes[id.handle.slot()] = None;
                self.slots.release(id.handle.slot());
                self.has_released = true;
                self.fields.retain(|&other| other != id);
                self.searching.retain(|&other| other != id);
            }
        }
    }

    /// What a pawn should do next. `leg` is its own note of how far along a path it is, and
    /// starts at 0.
    #[inline]
    pub fn guide(&self, terrain: &Terrain, id: RouteId, position: Vec2, leg: &mut u32) -> Guidance {
        match self.route(id) {
            Some(Route::Field { field, .. }) => field.guide(terrain, position),
            Some(Route::Path(path)) => path.guide(terrain, position, leg),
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
            if self.route_mut(id).is_some_and(|route| route.search(terrain, until, &mut work)) {
                self.searching.push_back(id);
            }
        }
        self.trim();
        work.spent
    }

    /// Forgets what was found near a rectangle in which surfaces, heights or water have changed.
    pub fn terrain_changed(&mut self, terrain: &Terrain, low: Vec2, high: Vec2) {
        let surfaces = terrain.surfaces();
        let changed = Area::between(Cell::of(surfaces, low), Cell::of(surfaces, high));
        // A wall closes the cells within a margin, a footing may be a margin from its point, and
        // a search looks one cell past those that it settles.
        let felt = |passage: Passage| changed.widened(2 * passage.margin(surfaces) + 1);
        for slot in self.slots.iter() {
            let id = || RouteId { handle: Handle::new(slot, self.slots.generation(slot)) };
            match &mut self.routes[slot] {
                Some(Route::Path(path)) if path.depends_on(felt(path.passage)) => {
                    *path = Arc::new(path.afresh());
                    // It goes to the back, so that a door that never rests cannot hold up others.
                    if path.is_pending() {
                        self.searching.retain(|&other| other != id());
                        self.waiting.push_back(id());
                    }
                }
                Some(Route::Field { field, .. }) if field.depends_on(felt(field.passage)) => {
                    self.searching.extend((!field.is_pending()).then(id));
                    *field = Arc::new(field.afresh());
                }
                _ => {}
            }
        }
    }

    fn digest_routes(&self, digest: &mut Digest, workers: &Workers) {
        for route in self.slots.iter().flat_map(|slot| &self.routes[slot]) {
            match route {
                Route::Path(path) => path.digest(digest, workers),
                Route::Field { field, users } => {
                    field.digest(digest, workers);
                    users.digest(digest, workers);
                }
            }
        }
    }

    /// Gives memory back once most of it is unused.
    fn trim(&mut self) {
        if self.routes.capacity() > 4 * self.slots.in_use() + SHARD {
            self.routes.truncate(self.slots.in_use());
            self.routes.shrink_to_fit();
        }
        if self.waiting.capacity() > 4 * self.waiting.len() + SHARD {
            self.waiting.shrink_to_fit();
        }
    }

    /// A path that begins joins the back, so a stream of new ones cannot starve the others.
    fn next_turn(&mut self) -> Option<RouteId> {
        let is_path = |&&id: &&RouteId| !matches!(self.route(id), Some(Route::Field { .. }));
        if self.searching.iter().filter(is_path).count() < PATHS_AT_ONCE {
            self.searching.extend(self.waiting.pop_front());
        }
        self.searching.pop_front()
    }

    #[inline]
    fn route(&self, RouteId { handle }: RouteId) -> Option<&Route> {
        let is_live = self.slots.holds(handle.slot(), handle.generation());
        is_live.then(|| self.routes[handle.slot()].as_ref())?
    }

    fn route_mut(&mut self, RouteId { handle }: RouteId) -> Option<&mut Route> {
        let is_live = self.slots.holds(handle.slot(), handle.generation());
        is_live.then(|| self.routes[handle.slot()].as_mut())?
    }

    fn add(&mut self, route: Route) -> Result<RouteId> {
        let full = Error::Full { what: "routes", limit: ENTITIES };
        let (slot, generation) = self.slots.claim(ENTITIES).ok_or(full)?;
        self.routes.resize(self.routes.len().max(slot + 1), None);
        self.routes[slot] = Some(route);
        Ok(RouteId { handle: Handle::new(slot, generation) })
    }

    fn add_field(&mut self, field: Field) -> Result<RouteId> {
        if self.fields.len() == FIELDS {
            return Err(Error::Full { what: "flow fields", limit: FIELDS });
        }
        let id = self.add(Route::Field { field: Arc::new(field), users: 0 })?;
        self.fields.push(id);
        Ok(id)
    }
}

impl Route {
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
            Self::Path(path) => {
                let (ground, path) = (Ground::new(terrain, path.passage), Arc::make_mut(path));
                repeat(until, work, |work| {
                    path.advance(&ground, work);
                    path.is_pending()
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
    check_point("a route's start", from)?;
    check_point("a route's goal", goal)
}
