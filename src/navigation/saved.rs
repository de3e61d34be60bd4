//! Ways in a save, with the searches that are under way.

use std::collections::VecDeque;
use std::fmt;

use glam::Vec2;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::cell::Cell;
use super::field::Field;
use super::ground::{Goal, Passage};
use super::navigator::{FIELDS, Navigator, ROUTES_AT_ONCE, Way};
use super::route::{Route, Stage};
use super::{Guidance, WayId};
use crate::model::limits::{COORDINATE, ENTITIES, MAGNITUDE, check_number, check_point};
use crate::model::{Handle, Result, ensure, in_record};
use crate::store::{SavedSlots, Slots};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedNavigator {
    #[serde(deserialize_with = "read_ways")]
    ways: SavedSlots<SavedWay>,
    fields: Vec<WayId>,
    waiting: VecDeque<WayId>,
    searching: VecDeque<WayId>,
    history: u64,
}

#[derive(Serialize, Deserialize)]
struct SavedWay {
    id: WayId,
    way: Way,
}

/// A search of a few scattered cells takes megabytes of tiles, so searches are counted as they come.
fn read_ways<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SavedSlots<SavedWay>, D::Error> {
    #[derive(Deserialize)]
    struct Routes {
        live: LiveWays,
        released: Vec<Handle>,
        free: Vec<Handle>,
    }
    let Routes { live: LiveWays(live), released, free } = Routes::deserialize(deserializer)?;
    Ok(SavedSlots { live, released, free })
}

struct LiveWays(Vec<SavedWay>);

impl<'de> Deserialize<'de> for LiveWays {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for LiveWays {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of ways")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        let mut searches = 0;
        while let Some(saved) = list.next_element::<SavedWay>()? {
            searches += usize::from(has_search(&saved.way));
            if searches > FIELDS + ROUTES_AT_ONCE {
                return Err(de::Error::custom(
                    "there are more searches than a world makes at once",
                ));
            }
            self.0.push(saved);
        }
        Ok(self)
    }
}

fn has_search(way: &Way) -> bool {
    let Way::Route(route) = way else { return true };
    matches!(route.stage, Stage::Searching { .. } | Stage::Smoothing { .. })
}

impl Navigator {
    pub fn save(&self) -> SavedNavigator {
        let Self { slots, ways, fields, waiting, searching, has_released: _, history } = self;
        let way = |slot: usize| ways[slot].clone().expect("a live slot has a way");
        SavedNavigator {
            ways: slots.save(|id| SavedWay { id: WayId(id), way: way(id.slot()) }),
            fields: fields.clone(),
            waiting: waiting.clone(),
            searching: searching.clone(),
            history: *history,
        }
    }

    pub fn load(saved: SavedNavigator) -> Result<Self> {
        let SavedNavigator { ways: roll, fields, waiting, searching, history } = saved;
        let slots = in_record("ways", Slots::load(&roll, ENTITIES, |way| way.id.0))?;
        let are_fields = roll.live.iter().filter(|saved| matches!(saved.way, Way::Field { .. }));
        let mut listed = fields.clone();
        listed.sort_unstable_by_key(|id| id.0);
        let is_listed = are_fields.map(|saved| saved.id).eq(listed);
        ensure(is_listed && fields.len() <= FIELDS, "the list of flow fields is wrong")?;
        let (mut ways, has_released) = (vec![None; roll.slots_used()], !roll.released.is_empty());
        for SavedWay { id: WayId(id), way } in roll.live {
            in_record(format_args!("way {id}"), check_way(&way))?;
            ways[id.slot()] = Some(way);
        }
        Ok(Self { slots, ways, fields, waiting, searching, has_released, history })
    }
}

fn check_way(way: &Way) -> Result<()> {
    match way {
        Way::Route(route) => check_route(route),
        Way::Field { field, users } => {
            ensure((1..=ENTITIES).contains(users), "its count of users is wrong")?;
            check_field(field)
        }
    }
}

fn check_route(route: &Route) -> Result<()> {
    check_passage(route.passage)?;
    check_point("its start", route.from)?;
    check_point("its goal", route.to)?;
    let has_corners = |corners: &[Cell]| ensure(!corners.is_empty(), "it has no corners");
    match &route.stage {
        Stage::Waiting | Stage::Stale => Ok(()),
        Stage::Searching { goal, search, start } => {
            check_goal(goal)?;
            ensure(search.aim == Some(*start), "it does not search for its start")?;
            search.check(goal.footing)
        }
        Stage::Smoothing { goal, search, corners, at } => {
            check_goal(goal)?;
            has_corners(corners)?;
            ensure(search.aim.is_some() && search.has_settled(*at), "it has left its search")?;
            search.check(goal.footing)
        }
        Stage::Found { goal, corners } => check_goal(goal).and(has_corners(corners)),
        Stage::Failed { why, .. } => check_verdict(*why),
    }
}

fn check_field(field: &Field) -> Result<()> {
    check_passage(field.passage)?;
    check_verdict(field.beyond)?;
    let check_place = |&place: &Vec2| check_point("a place that it serves", place);
    field.wanted.iter().chain([&field.point]).try_for_each(check_place)?;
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
        "it fails with a place to go",
    )
}
