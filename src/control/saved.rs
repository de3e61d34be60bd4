//! Pawns in a save, and all that they share.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::animations::Performer;
use super::routes::Journey;
use super::{Controllers, Mail, Roster, Seat, Shard};
use crate::model::limits::{OBSERVERS, SCRIPTS, check_name, check_point};
use crate::model::{Agent, Error, Result, Target, UnitId, ensure, in_record};
use crate::navigation::{Navigator, SavedNavigator, WayId};
use crate::script::Script;
use crate::store::{SHARD, Untyped};
use crate::unit::Table;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedControl {
    /// In id order.
    pawns: Vec<SavedPawn>,
    observers: Vec<Target>,
    observed: usize,
    mail: Mail,
    /// Every version, the oldest first.
    scripts: Vec<SavedScript>,
    nodes: BTreeMap<String, Vec<Target>>,
    library_history: u64,
    agents: Vec<Agent>,
    /// The slots that wait for a way. Some may have withdrawn, or have no unit by now.
    way_queue: VecDeque<u32>,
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
    seat: Seat,
    woken: bool,
    listens: bool,
    /// Whether its turn is still kept for it, which it is for a while after it becomes dormant.
    listed: bool,
    journey: Option<SavedJourney>,
    animation: Option<SavedAnimation>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum SavedJourney {
    Queued { goal: Vec2, may_share: bool },
    On { goal: Vec2, way: WayId, is_field: bool },
    Refused { goal: Vec2 },
}

#[derive(Serialize, Deserialize)]
struct SavedAnimation {
    performer: Performer,
    unsettled: bool,
}

impl Controllers {
    pub fn save(&self, table: &Table, roster: &Roster) -> Result<SavedControl> {
        let Self { shards: _, loads: _, observers, observed, mail, shared } = self;
        let slots = table.slots.iter().filter(|&slot| self.seat(slot, table).is_some());
        let (library, routes) = (&shared.library, &shared.routes);
        Ok(SavedControl {
            pawns: slots
                .map(|slot| self.save_pawn(table.id(slot), roster))
                .collect::<Result<_>>()?,
            observers: observers.clone(),
            observed: *observed,
            mail: mail.clone(),
            scripts: library.versions.iter().map(|(script, _)| SavedScript::of(script)).collect(),
            nodes: library.nodes.clone(),
            library_history: library.history,
            agents: shared.animations.agents().cloned().collect(),
            way_queue: routes.queue.clone(),
            navigator: routes.navigator.save(),
        })
    }

    fn save_pawn(&self, id: UnitId, roster: &Roster) -> Result<SavedPawn> {
        let (slot, shared) = (id.0.slot(), &self.shared);
        let shard = &self.shards[slot / SHARD];
        let seat = shard.seats[slot % SHARD];
        let crew = shard.crews[usize::from(seat.kind)].as_ref().expect("a pawn is in a crew");
        let state = crew.states.save(crew.members.rank(slot)).ok_or_else(|| {
            let kind = roster.kinds[usize::from(seat.kind)].name();
            Error::Unsavable(format!(
                "the `{kind}` state of unit {id} does not read back as it was"
            ))
        })?;
        let journey = match shared.routes.journeys.get(slot).copied().unwrap_or_default() {
            Journey::None | Journey::Withdrawn => None,
            Journey::Queued(goal, may_share) => {
                Some(SavedJourney::Queued { goal: goal.into(), may_share })
            }
            Journey::On(goal, way, is_field) => {
                Some(SavedJourney::On { goal: goal.into(), way, is_field })
            }
            Journey::Refused(goal) => Some(SavedJourney::Refused { goal: goal.into() }),
        };
        let animation = shared.animations.of(slot).map(|(&performer, _)| {
            let unsettled = shared.animations.troupes[slot / SHARD].unsettled.contains(slot);
            SavedAnimation { performer, unsettled }
        });
        let [woken, listens, listed] =
            [&shard.woken, &shard.listeners, &shard.listed].map(|set| set.contains(slot));
        Ok(SavedPawn { id, state, seat, woken, listens, listed, journey, animation })
    }

    /// Marks the bodies in the table that are pawns.
    pub fn load(
        saved: SavedControl,
        table: &mut Table,
        roster: &Roster,
        tick: u64,
        tick_rate: f32,
    ) -> Result<Self> {
        let SavedControl { observers, observed, mail, .. } = saved;
        ensure(observers.len().max(observed) <= OBSERVERS, "there are too many observers")?;
        observers
            .iter()
            .try_for_each(|observer| observer.check_if_point("an observer's position"))?;
        let mut loaded = Self { observers, observed, mail, ..Self::default() };

        let library = Arc::make_mut(&mut loaded.shared.library);
        ensure(saved.scripts.len() <= SCRIPTS, "there are more scripts than a world can hold")?;
        for SavedScript { name, text } in saved.scripts {
            library.add_script(Script::compile(&name, &text)?)?;
        }
        for (name, nodes) in &saved.nodes {
            check_name("the length of a node's name", name)?;
            nodes.iter().try_for_each(|node| node.check_if_point("a node's position"))?;
            library.set_nodes(name, nodes)?;
        }
        library.history = saved.library_history;
        for agent in saved.agents {
            ensure(
                loaded.shared.animations.agent(&agent.name).is_err(),
                "two agents have one name",
            )?;
            loaded.shared.animations.load(agent, tick_rate, tick)?;
        }

        let routes = &mut loaded.shared.routes;
        routes.navigator = Navigator::load(saved.navigator)?;
        for &slot in &saved.way_queue {
            let is_new = (slot as usize) < table.places.len()
                && matches!(
                    std::mem::replace(routes.journey_mut(slot as usize), Journey::Withdrawn),
                    Journey::None
                );
            ensure(is_new, "the queue for ways is wrong")?;
        }
        routes.queue = saved.way_queue;

        ensure(
            saved.pawns.is_sorted_by(|one, next| one.id < next.id),
            "the pawns are out of order",
        )?;
        for pawn in &saved.pawns {
            in_record(format_args!("pawn {}", pawn.id), loaded.load_pawn(pawn, table, roster))?;
        }
        loaded.shards.iter_mut().for_each(|shard| shard.list_alarms(tick));
        Ok(loaded)
    }

    /// Pawns must come in id order.
    fn load_pawn(&mut self, pawn: &SavedPawn, table: &mut Table, roster: &Roster) -> Result<()> {
        let (slot, seat) = (table.slot(pawn.id)?, pawn.seat);
        ensure(table.is_body(slot), "it has no body")?;
        ensure(usize::from(seat.kind) < roster.kinds.len(), "its kind of controller is unknown")?;
        ensure(roster.tiers.has_turn(seat.tier, seat.turn), "its tier has no such turn")?;
        table.groups[slot / SHARD].pawns.insert(slot);
        self.loads.count(&roster.tiers, &seat);

        self.shards.resize_with(slot / SHARD + 1, Shard::default);
        let shard = &mut self.shards[slot / SHARD];
        shard.enrol(slot, seat, table, roster).states.load_next(&pawn.state)?;
        shard.woken.set(slot, pawn.woken);
        shard.listeners.set(slot, pawn.listens);
        if pawn.listed {
            shard.list(slot % SHARD, &roster.tiers);
        }

        if let Some(journey) = pawn.journey {
            let (goal, journey) = match journey {
                SavedJourney::Queued { goal, may_share } => {
                    (goal, Journey::Queued(goal.into(), may_share))
                }
                SavedJourney::On { goal, way, is_field } => {
                    (goal, Journey::On(goal.into(), way, is_field))
                }
                SavedJourney::Refused { goal } => (goal, Journey::Refused(goal.into())),
            };
            check_point("its goal", goal)?;
            let before = std::mem::replace(self.shared.routes.journey_mut(slot), journey);
            let agrees =
                matches!(before, Journey::Withdrawn) == matches!(journey, Journey::Queued(..));
            ensure(agrees, "its journey is at odds with the queue for ways")?;
        }
        pawn.animation.iter().try_for_each(|&SavedAnimation { performer, unsettled }| {
            self.shared.animations.load_next(slot, performer, unsettled)
        })
    }
}
