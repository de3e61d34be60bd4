//! Pawns in a save, and all that they share.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::controllers::Controllers;
use super::registry::Registry;
use super::shard::Shard;
use crate::control::pawn::Pending;
use crate::control::schedule::PawnRow;
use crate::control::shared::PawnAnimation;
use crate::control::travel::Journey;
use crate::lanes::V2;
use crate::model::limits::{FAR_OFF, OBSERVERS, SCRIPTS, check_name, check_vector};
use crate::model::{Agent, Error, Policy, Result, Target, UnitId, ensure, in_record};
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
    /// Where the ground has changed since the latest tick.
    #[serde(default)]
    ground_changes: Vec<[V2; 2]>,
    #[serde(default)]
    policies: Vec<(String, Policy)>,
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
    /// Format 1 has none, so its controllers start theirs afresh.
    #[serde(default, rename = "travel")]
    journey: Option<Journey>,
    animation: Option<SavedAnimation>,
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
        Ok(SavedControl {
            pawns: slots
                .map(|slot| self.save_pawn(table.id(slot), registry))
                .collect::<Result<_>>()?,
            observers: observers.clone(),
            observed: *observed,
            pending: pending.clone(),
            scripts: shared.library.scripts().map(SavedScript::of).collect(),
            nodes: shared.nodes.iter().map(|(name, nodes)| (name.into(), nodes.into())).collect(),
            agents: shared.animations.agents().cloned().collect(),
            ground_changes: shared.journeys.changes.clone(),
            policies: shared
                .library
                .policies()
                .map(|(name, it)| (name.into(), it.clone()))
                .collect(),
        })
    }

    fn save_pawn(&self, id: UnitId, registry: &Registry) -> Result<SavedPawn> {
        let (slot, shared) = (id.0.slot(), &self.shared);
        let shard = &self.shards[slot / SHARD];
        let row = shard.rows[slot % SHARD];
        let group = shard.group(slot);
        let state = group.states.save(group.members.rank(slot)).ok_or_else(|| {
            let kind = registry.kinds[usize::from(row.kind)].name();
            Error::Unsavable(format!(
                "the `{kind}` state of unit {id} does not read back as it was"
            ))
        })?;
        let journey = shared.journeys.of(slot).cloned();
        let animation = shared.animations.of(slot).map(|(&animation, _)| {
            let unsettled = shared.animations.is_unsettled(slot);
            SavedAnimation { animation, unsettled }
        });
        let [woken, listens, listed] =
            [&shard.woken, &shard.listeners, &shard.listed].map(|set| set.contains(slot));
        Ok(SavedPawn { id, state, row, woken, listens, listed, journey, animation })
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
        for (name, policy) in saved.policies {
            ensure(library.find_policy(&name).is_none(), "two policies have one name")?;
            library.add_policy(&name, policy)?;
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

        for V2 { x, y } in saved.ground_changes.as_flattened() {
            check_vector("a corner of changed ground", [*x, *y, 0.0].into(), FAR_OFF)?;
        }
        loaded.shared.journeys.changes = saved.ground_changes;

        ensure(
            saved.pawns.is_sorted_by(|one, next| one.id < next.id),
            "the pawns are out of order",
        )?;
        for pawn in &saved.pawns {
            in_record(format_args!("pawn {}", pawn.id), loaded.load_pawn(pawn, table, registry))?;
        }
        loaded.shards.iter_mut().for_each(Shard::list_alarms);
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

        if let Some(journey) = &pawn.journey {
            ensure(row.has_journey, "it has a journey that it was not sent on")?;
            journey.check()?;
            self.shared.journeys.set(slot, Some(journey.clone()));
        }
        pawn.animation.iter().try_for_each(|&SavedAnimation { animation, unsettled }| {
            self.shared.animations.load_next(slot, animation, unsettled)
        })
    }
}
