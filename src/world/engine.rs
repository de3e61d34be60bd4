//! The inside of a world: its state, how it is run, and its buffers.

use std::mem::swap;
use std::sync::Arc;

use super::state::{Rules, Scenery, State};
use super::stats::Stats;
use super::unit_paths::UnitPaths;
use crate::combat;
use crate::control;
use crate::lanes::Backend;
use crate::missile;
use crate::model::{
    Command, Damage, Event, EventMask, Packet, PlatformEvent, PlatformId, StageEvent, Strike,
    UnitEvent, UnitId, VineEvent,
};
use crate::space::{DeckIndex, Decks, Terrain};
use crate::store::{Elastic, Joined, Workers};
use crate::trigger::{Cascade, SensorScratch};
use crate::unit;

/// What commands and ticks work on. It runs in the default float mode, and knows nothing of
/// recording, so what a tick commands is never recorded.
pub(super) struct Engine {
    pub state: State,
    pub settings: Settings,
    pub scratch: Scratch,
    /// Tells when the scratch is far larger than the world needs.
    scratch_demand: Elastic<()>,
    pub stats: Stats,
}

/// How a world is run. None of it affects the state.
#[derive(Debug)]
pub(super) struct Settings {
    pub backend: Backend,
    pub workers: Workers,
    pub events: EventMask,
    pub timing: bool,
}

/// Buffers that can be thrown away between ticks.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub controllers: Box<control::Scratch>,
    pub units: Box<unit::Scratch>,
    pub missiles: missile::Scratch,
    pub scenery: SceneryScratch,
    pub combat: Box<combat::Scratch>,
    /// What pawns' orders have just asked of their weapons.
    pub engagements: Vec<(usize, combat::Engagement)>,
    pub commands: Vec<(UnitId, Command)>,
    pub events: Joined<Event>,
    pub launched: missile::Launched,
    pub unit_events: Vec<UnitEvent>,
    pub damage: Vec<Damage>,
    pub strikes: Vec<Strike>,
    pub packets: Vec<Packet>,
    /// Those of one tick, on their way to `packets`.
    pub new_packets: Vec<Packet>,
}

/// The bulk of a scratch: all but its reports and its caches. Worlds that take turns on a thread can share one, which
/// then stays in the cache.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    controllers: Box<control::Scratch>,
    units: Box<unit::Scratch>,
    missiles: missile::Scratch,
    combat: Box<combat::Scratch>,
}

impl Scratch {
    pub fn trade(&mut self, Buffers { controllers, units, missiles, combat }: &mut Buffers) {
        swap(&mut self.controllers, controllers);
        swap(&mut self.units, units);
        swap(&mut self.missiles, missiles);
        swap(&mut self.combat, combat);
        swap(&mut self.units.index, &mut units.index);
        swap(&mut self.combat.sight, &mut combat.sight);
    }

    pub fn clear_reports(&mut self) {
        self.events.clear();
        self.unit_events.clear();
        self.scenery.events.clear();
        self.scenery.cascade.deferred.clear();
        self.damage.clear();
        self.strikes.clear();
        self.packets.clear();
    }
}

#[derive(Debug, Default)]
pub(super) struct SceneryScratch {
    pub decks: DeckIndex,
    /// The pawns that used what is near them in this tick, in id order.
    pub users: Vec<UnitId>,
    pub paths: UnitPaths,
    pub sensors: Vec<SensorScratch>,
    pub cascade: Cascade,
    /// These two are on their way to `events`.
    pub platform_events: Vec<PlatformEvent>,
    pub vine_events: Vec<VineEvent>,
    pub events: Vec<StageEvent>,
    /// Where this tick's begin, for a platform that takes its move back.
    pub first_event: usize,
    /// The platforms that pinned a body.
    pub crushers: Vec<PlatformId>,
}

/// Empties one system's events into the scenery's, or drops them if the mask says so.
pub(super) fn report_scenery<T>(
    events: &mut Vec<T>,
    wrap: impl Fn(T) -> StageEvent,
    mask: EventMask,
    out: &mut Vec<StageEvent>,
) {
    if mask.contains(EventMask::STAGE) {
        out.extend(events.drain(..).map(wrap));
    }
    events.clear();
}

impl Engine {
    pub fn new(state: State, settings: Settings) -> Self {
        Self {
            state,
            settings,
            scratch: Scratch::default(),
            scratch_demand: Elastic::default(),
            stats: Stats::default(),
        }
    }

    /// Drops the latest tick's events, and all of the scratch if a population has come and gone.
    pub fn clear_scratch(&mut self) {
        let (State { units, missiles, scenery, .. }, scratch) = (&self.state, &mut self.scratch);
        let entities =
            units.len() + missiles.len() + scenery.platforms.len() + scenery.solids.len();
        let events = scratch.events.len()
            + scratch.unit_events.len()
            + scratch.scenery.events.len()
            + scratch.damage.len();
        scratch.clear_reports();
        self.scratch_demand.fit(entities + events, |()| *scratch = Scratch::default());
    }

    pub fn restore(&mut self, state: &State) {
        // Viewsheds hold for as long as the ground and the solids are the same.
        let is_same_place = Arc::ptr_eq(&self.state.rules, &state.rules)
            && self.state.scenery.solids.hash() == state.scenery.solids.hash();
        if !is_same_place || self.state.combat.fog.has_changes() || state.combat.fog.is_unused() {
            self.scratch.combat.sight = Default::default();
        }
        self.scratch.combat.sight.is_current = false;
        self.state.copy_from(state, &self.settings.workers);
        self.scratch.units.index.reset();
        self.scratch.scenery.decks.expire();
        self.scratch.clear_reports();
    }

    #[inline]
    pub fn tick_rate(&self) -> f32 {
        self.state.rules.physics.tick_rate
    }
}

impl Rules {
    #[inline]
    pub fn for_units<'a>(
        &'a self,
        terrain: &'a Option<Terrain>,
        scenery: &'a Scenery,
        index: &'a DeckIndex,
        settings: &Settings,
    ) -> unit::Context<'a> {
        let decks = Decks { source: &scenery.platforms, index, backend: settings.backend };
        unit::Context {
            physics: &self.physics,
            terrain: terrain.as_ref(),
            decks: (!decks.is_empty()).then_some(decks),
            backend: settings.backend,
            reports_footing: settings.events.contains(EventMask::FOOTING),
        }
    }
}
