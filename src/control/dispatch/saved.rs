//! Pawns in a save, and all that they share.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::controllers::Controllers;
use super::registry::Registry;
use super::shard::Shard;
use crate::control::pawn::Pending;
use crate::control::schedule::PawnRow;
use crate::control::shared::{PawnAnimation, RouteRequest};
use crate::model::limits::{ENTITIES, OBSERVERS, SCRIPTS, check_name, check_point};
use crate::model::{Agent, Error, Result, Target, UnitId, ensure, in_record};
use crate::navigation::{Navigator, RouteId, SavedNavigator};
use crate::script::Script;
use crate::store::{SHARD, Untyped};
use crate::unit::Table;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedControl {
    /// In id order.
    pawns: Vec<SavedPawn>,
    observers: Vec<Target>,
    observed: usize,
    #[serde(rename = "mail")]
    pending: Pending,
    /// Every version, the oldest first.
    scripts: Vec<SavedScript>,
    nodes: BTreeMap<String, Vec<Target>>,
    agents: Vec<Agent>,
    /// The slots that wait for a route. Some may have withdrawn, or have no unit by now.
    #[serde(rename = "way_queue")]
    route_queue: VecDeque<u32>,
    navigator: SavedNavigator,
}

/// It is compiled only once the scripts have been counted.
#[derive(Serialize, Deserialize)]
struct SavedScript {
    name: String,
    text: String,
}

impl SavedScript {
    fn of(script: &Script) -> Self {
        Self { name: script.name().into(), text: script.text().into() }
    }
}

#[derive(Serialize, Deserialize)]
struct SavedPawn {
    id: UnitId,
    /// Its controller's.
    state: Untyped,
    #[serde(rename = "seat")]
    row: PawnRow,
    woken: bool,
    listens: bool,
    /// Whether its turn is still kept for it, which it is for a while after it becomes dormant.
    listed: bool,
    #[serde(rename = "journey")]
    request: Option<SavedRequest>,
    animation: Option<SavedAnimation>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum SavedRequest {
    Queued {
        goal: Vec2,
        may_share: bool,
    },
    #[serde(rename = "On")]
    Granted {
        goal: Vec2,
        #[serde(rename = "way")]
        route: RouteId,
        is_field: bool,
    },
    Refused {
        goal: Vec2,
    },
}

#[derive(Serialize, Deserialize)]
struct SavedAnimation {
    #[serde(rename = "performer")]
    animation: PawnAnimation,
    unsettled: bool,
}

impl Controllers {
    pub fn save(&self, table: &Table, registry: &Registry) -> Result<SavedControl> {
        let Self { shards: _, counts: _, size: _, observers, observed, pending, shared } = self;
        let slots = table.slots.iter().filter(|&slot| self.pawn(slot, table).is_some());
        let (library, routes) = (&shared.library, &shared.routes);
        Ok(SavedControl {
            pawns: slots
                .map(|slot| self.save_pawn(table.id(slot), registry))
                .collect::<Result<_>>()?,
            observers: observers.clone(),
            observed: *observed,
            pending: pending.clone(),
            scripts: library.scripts().map(SavedScript::of).collect(),
            nodes: shared.nodes.iter().map(|(name, nodes)| (name.into(), nodes.into())).collect(),
            agents: shared.animations.agents().cloned().collect(),
            route_queue: routes.queue().clone(),
            navigator: routes.navigator.save(),
        })
    }

    fn save_pawn(&self, id: UnitId, registry: &Registry) -> Result<SavedPawn> {
        let (slot, shared) = (id.0.slot(), &self.shared);
        let shard = &self.shards[slot / SHARD];
        let row = shard.rows[slot % SHARD];
        let group = shard.kinds[usize::from(row.kind)].as_ref().expect("a pawn is in a group");
        let state = group.states.save(group.members.rank(slot)).ok_or_else(|| {
            let kind = registry.kinds[usize::from(row.kind)].name();
            Error::Unsavable(format!(
                "the `{kind}` state of unit {id} does not read back as it was"
            ))
        })?;
        let request = shared.routes.request(slot).map(|request| match request {
            RouteRequest::Queued { goal, may_share } => {
                SavedRequest::Queued { goal: goal.into(), may_share }
            }
            RouteRequest::Granted { goal, route, is_field } => {
                SavedRequest::Granted { goal: goal.into(), route, is_field }
            }
            RouteRequest::Refused { goal } => SavedRequest::Refused { goal: goal.into() },
        });
        let animation = shared.animations.of(slot).map(|(&animation, _)| {
            let unsettled = shared.animations.is_unsettled(slot);
            SavedAnimation { animation, unsettled }
        });
        let [woken, listens, listed] =
            [&shard.woken, &shard.listeners, &shard.listed].map(|set| set.contains(slot));
        Ok(SavedPawn { id, state, row, woken, listens, listed, request, animation })
    }

    /// Marks the bodies in the table that are pawns.
    pub fn load(
        saved: SavedControl,
        table: &mut Table,
        registry: &Registry,
        tick: u64,
        tick_rate: f32,
    ) -> Result<Self> {
        let SavedControl { observers, observed, pending, .. } = saved;
        ensure(observers.len().max(observed) <= OBSERVERS, "there are too many observers")?;
        observers
            .iter()
            .try_for_each(|observer| observer.check_if_point("an observer's position"))?;
        let mut loaded = Self { observers, observed, pending, ..Self::default() };

        let library = Arc::make_mut(&mut loaded.shared.library);
        ensure(saved.scripts.len() <= SCRIPTS, "there are more scripts than a world can hold")?;
        for SavedScript { name, text } in saved.scripts {
            library.add(Script::compile(&name, &text)?)?;
        }
        for (name, nodes) in &saved.nodes {
            check_name("the length of a node's name", name)?;
            nodes.iter().try_for_each(|node| node.check_if_point("a node's position"))?;
            loaded.set_nodes(name, nodes)?;
        }
        for agent in saved.agents {
            ensure(
                loaded.shared.animations.agent(&agent.name).is_err(),
                "two agents have one name",
            )?;
            loaded.shared.animations.load(agent, tick_rate, tick)?;
        }

        let routes = &mut loaded.shared.routes;
        routes.navigator = Navigator::load(saved.navigator)?;
        for slot in saved.route_queue.into_iter().map(|slot| slot as usize) {
            ensure(slot < ENTITIES && !routes.is_queued(slot), "the queue for routes is wrong")?;
            routes.enqueue(slot);
        }

        ensure(
            saved.pawns.is_sorted_by(|one, next| one.id < next.id),
            "the pawns are out of order",
        )?;
        for pawn in &saved.pawns {
            in_record(format_args!("pawn {}", pawn.id), loaded.load_pawn(pawn, table, registry))?;
        }
        loaded.shards.iter_mut().for_each(|shard| shard.list_alarms(tick));
        loaded.size.note(loaded.counts.total());
        Ok(loaded)
    }

    /// Pawns must come in id order.
    fn load_pawn(
        &mut self,
        pawn: &SavedPawn,
        table: &mut Table,
        registry: &Registry,
    ) -> Result<()> {
        let (slot, row) = (table.slot(pawn.id)?, pawn.row);
        ensure(table.is_body(slot), "it has no body")?;
        ensure(usize::from(row.kind) < registry.kinds.len(), "its kind of controller is unknown")?;
        ensure(registry.tiers.has_turn(row.tier, row.turn), "its tier has no such turn")?;
        table.groups[slot / SHARD].pawns.insert(slot);
        self.counts.count(&registry.tiers, &row);

        self.shards.resize_with(slot / SHARD + 1, Shard::default);
        let shard = &mut self.shards[slot / SHARD];
        shard.add(slot, row, table, registry).states.load_next(&pawn.state)?;
        shard.woken.set(slot, pawn.woken);
        shard.listeners.set(slot, pawn.listens);
        if pawn.listed {
            shard.list(slot % SHARD, &registry.tiers);
        }

        if let Some(request) = pawn.request {
            let (goal, request) = match request {
                SavedRequest::Queued { goal, may_share } => {
                    (goal, RouteRequest::Queued { goal: goal.into(), may_share })
                }
                SavedRequest::Granted { goal, route, is_field } => {
                    (goal, RouteRequest::Granted { goal: goal.into(), route, is_field })
                }
                SavedRequest::Refused { goal } => {
                    (goal, RouteRequest::Refused { goal: goal.into() })
                }
            };
            check_point("its goal", goal)?;
            let routes = &mut self.shared.routes;
            let agrees = routes.is_queued(slot) == matches!(request, RouteRequest::Queued { .. });
            ensure(agrees, "its request is at odds with the queue for routes")?;
            routes.set_request(slot, request);
        }
        pawn.animation.iter().try_for_each(|&SavedAnimation { animation, unsettled }| {
            self.shared.animations.load_next(slot, animation, unsettled)
        })
    }
}
