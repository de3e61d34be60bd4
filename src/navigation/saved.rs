//! Routes in a save, with the searches that are under route.

use std::collections::VecDeque;
use std::fmt;

use glam::Vec2;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::cell::Cell;
use super::field::Field;
use super::ground::{Goal, Passage};
use super::guidance::Guidance;
use super::navigator::{FIELDS, Navigator, PATHS_AT_ONCE, Route, RouteId};
use super::path::{Path, PathState};
use crate::model::limits::{COORDINATE, ENTITIES, MAGNITUDE, check_number, check_point};
use crate::model::{Handle, Result, ensure, in_record};
use crate::store::{SavedSlots, Slots};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedNavigator {
    #[serde(rename = "ways", deserialize_with = "read_routes")]
    routes: SavedSlots<SavedRoute>,
    fields: Vec<RouteId>,
    waiting: VecDeque<RouteId>,
    searching: VecDeque<RouteId>,
}

#[derive(Serialize, Deserialize)]
struct SavedRoute {
    id: RouteId,
    #[serde(rename = "way")]
    route: Route,
}

/// A search of a few scattered cells takes megabytes of tiles, so searches are counted as they come.
fn read_routes<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<SavedSlots<SavedRoute>, D::Error> {
    #[derive(Deserialize)]
    struct Lists {
        live: LiveRoutes,
        released: Vec<Handle>,
        free: Vec<Handle>,
    }
    let Lists { live: LiveRoutes(live), released, free } = Lists::deserialize(deserializer)?;
    Ok(SavedSlots { live, released, free })
}

struct LiveRoutes(Vec<SavedRoute>);

impl<'de> Deserialize<'de> for LiveRoutes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for LiveRoutes {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of routes")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        let mut searches = 0;
        while let Some(saved) = list.next_element::<SavedRoute>()? {
            searches += usize::from(has_search(&saved.route));
            if searches > FIELDS + PATHS_AT_ONCE {
                return Err(de::Error::custom(
                    "there are more searches than a world makes at once",
                ));
            }
            self.0.push(saved);
        }
        Ok(self)
    }
}

fn has_search(route: &Route) -> bool {
    let Route::Path(path) = route else { return true };
    matches!(path.state, PathState::Searching { .. } | PathState::Smoothing { .. })
}

impl Navigator {
    pub fn save(&self) -> SavedNavigator {
        let Self { slots, routes, fields, waiting, searching, has_released: _ } = self;
        let route = |slot: usize| routes[slot].clone().expect("a live slot has a route");
        SavedNavigator {
            routes: slots
                .save(|id| SavedRoute { id: RouteId { handle: id }, route: route(id.slot()) }),
            fields: fields.clone(),
            waiting: waiting.clone(),
            searching: searching.clone(),
        }
    }

    pub fn load(saved: SavedNavigator) -> Result<Self> {
        let SavedNavigator { routes: saved_routes, fields, waiting, searching } = saved;
        let slots =
            in_record("routes", Slots::load(&saved_routes, ENTITIES, |route| route.id.handle))?;
        let are_fields =
            saved_routes.live.iter().filter(|saved| matches!(saved.route, Route::Field { .. }));
        let mut listed = fields.clone();
        listed.sort_unstable_by_key(|id| id.handle);
        let is_listed = are_fields.map(|saved| saved.id).eq(listed);
        ensure(is_listed && fields.len() <= FIELDS, "the list of flow fields is wrong")?;
        let (mut routes, has_released) =
            (vec![None; slots.in_use()], !saved_routes.released.is_empty());
        for SavedRoute { id: RouteId { handle: id }, route } in saved_routes.live {
            in_record(format_args!("route {id}"), check_route(&route))?;
            routes[id.slot()] = Some(route);
        }
        Ok(Self { slots, routes, fields, waiting, searching, has_released })
    }
}

fn check_route(route: &Route) -> Result<()> {
    match route {
        Route::Path(path) => check_path(path),
        Route::Field { field, users } => {
            ensure((1..=ENTITIES).contains(users), "its count of users is wrong")?;
            check_field(field)
        }
    }
}

fn check_path(path: &Path) -> Result<()> {
    check_passage(path.passage)?;
    check_point("its start", path.from)?;
    check_point("its goal", path.to)?;
    let has_corners = |corners: &[Cell]| ensure(!corners.is_empty(), "it has no corners");
    match &path.state {
        PathState::Waiting | PathState::Stale => Ok(()),
        PathState::Searching { goal, search, start } => {
            check_goal(goal)?;
            ensure(search.aim == Some(*start), "it does not search for its start")?;
            search.check(goal.footing)
        }
        PathState::Smoothing { goal, search, corners, at } => {
            check_goal(goal)?;
            has_corners(corners)?;
            ensure(search.aim.is_some() && search.has_settled(*at), "it has left its search")?;
            search.check(goal.footing)
        }
        PathState::Found { goal, corners } => check_goal(goal).and(has_corners(corners)),
        PathState::Failed { why, .. } => check_verdict(*why),
    }
}

fn check_field(field: &Field) -> Result<()> {
    check_passage(field.passage)?;
    check_verdict(field.beyond)?;
    let check_served = |&point: &Vec2| check_point("a point that it serves", point);
    field.wanted.iter().chain([&field.point]).try_for_each(check_served)?;
    field.goal.iter().try_for_each(|goal| check_goal(goal).and(field.search.check(goal.footing)))
}

fn check_passage(Passage { radius, slope, wading, swims: _, bounds }: Passage) -> Result<()> {
    check_number("its radius", radius, 0.0, COORDINATE)?;
    check_number("its slope", slope, 0.0, MAGNITUDE)?;
    check_number("its wading depth", wading, 0.0, MAGNITUDE)?;
    bounds.into_iter().try_for_each(|corner| check_point("its bounds", corner))
}

fn check_goal(goal: &Goal) -> Result<()> {
    check_point("its goal", goal.point)
}

fn check_verdict(verdict: Guidance) -> Result<()> {
    ensure(
        !matches!(verdict, Guidance::Corner(_) | Guidance::Goal(_)),
        "it fails with a point to go",
    )
}
