//! Asking for routes.

use std::cell::Cell;
use std::sync::Arc;

use glam::Vec2;

use crate::lanes::V2;
use crate::model::{Result, Route, RouteQuery};
use crate::navigation::{self, Ground, Map, Passage, SearchScratch};
use crate::store::Workers;
use crate::unit::slope_of;
use crate::world::engine::Engine;
use crate::world::entry::World;

impl World {
    /// The route that a pawn would take, or `None` if it could not set out, as from inside a wall. It changes no
    /// state, and takes no account of other bodies.
    ///
    /// # Errors
    ///
    /// If a number is out of range.
    pub fn find_route(&self, query: &RouteQuery) -> Result<Option<Route>> {
        self.read(|engine| {
            engine.ask_of_map(query, |map, [from, goal], is_in_bounds, scratch| {
                let route = |points: Vec<V2>, is_there| Route {
                    points: [query.from]
                        .into_iter()
                        .chain(points.into_iter().map(Vec2::from))
                        .collect(),
                    arrives: is_there && is_in_bounds,
                };
                let Some(map) = map else { return Some(route(vec![goal], true)) };
                let reach = map.reach(from, goal, scratch)?;
                let found = navigation::Route::to(map, from, reach, Arc::default(), scratch)?;
                Some(route(found.into_points(map, from, scratch), reach.is_there))
            })
        })
    }

    /// Whether [`Self::find_route`] would give one that arrives. It needs no search, and so costs far less.
    ///
    /// # Errors
    ///
    /// If a number is out of range.
    pub fn is_reachable(&self, query: &RouteQuery) -> Result<bool> {
        self.read(|engine| {
            engine.ask_of_map(query, |map, [from, goal], is_in_bounds, _| {
                is_in_bounds && map.is_none_or(|map| map.joins(from, goal))
            })
        })
    }
}

impl Engine {
    /// `ask` gets no map if the straight line is clear. It also gets the ends, and whether the goal was in bounds.
    fn ask_of_map<T>(
        &self,
        query: &RouteQuery,
        ask: impl FnOnce(Option<&Map>, [V2; 2], bool, &mut SearchScratch) -> T,
    ) -> Result<T> {
        thread_local!(static SCRATCH: Cell<SearchScratch> = Cell::default());
        query.check()?;
        let (physics, maps) =
            (&self.state.rules.physics, &self.state.controllers.shared.journeys.maps);
        let ends @ [from, goal] =
            [query.from, query.to].map(|point| physics.confine(point.into(), query.radius));
        let map = self.state.terrain.as_ref().and_then(|terrain| {
            // A host may ask from the tasks of the world's own pool.
            let (ground, workers) = (Ground { terrain, bounds: physics.bounds }, &Workers::new(1));
            let passage = Passage::new(terrain, query.radius, &query.body, slope_of(&query.body));
            (!maps.clearance(ground, passage, workers).sees_from(from, goal))
                .then(|| maps.map(ground, passage, workers))
        });
        let mut scratch = SCRATCH.take();
        let answer = ask(
            map.as_ref(),
            ends,
            physics.has_room_near(query.to.into(), query.radius, 0.0),
            &mut scratch,
        );
        SCRATCH.set(scratch);
        Ok(answer)
    }
}
