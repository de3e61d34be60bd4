//! Adding, commanding and reading platforms, and their parts of a tick.

use crate::lanes::{V2, V3};
use crate::model::platform::Stimulus;
use crate::model::{
    Error, Platform, PlatformId, PlatformKind, PlatformPose, PlatformStatus, Result, StageEvent,
    UnitEventKind,
};
use crate::platform::Platforms;
use crate::space::shapes::Sweep;
use crate::space::{Circle, Deck, DeckSource, Decks};
use crate::store::SHARD;
use crate::world::change::{Batch, Change, of};
use crate::world::engine::{Engine, SceneryScratch, report_scenery};
use crate::world::entry::World;
use crate::world::state::State;

/// How far beyond its sphere a pawn can use a platform, in cells.
const USE_REACH: f32 = 1.0;

impl World {
    /// Adds a platform. Traces meet it at once, and it makes its first move in the next tick.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, or the world is full.
    pub fn add_platform(&mut self, platform: Platform) -> Result<PlatformId> {
        self.submit(of::AddPlatform { platform: &platform })
    }

    /// Adds all of the platforms and appends their ids to `ids`, or adds none.
    ///
    /// # Errors
    ///
    /// As for [`Self::add_platform`].
    pub fn add_platforms(
        &mut self,
        platforms: &[Platform],
        ids: &mut Vec<PlatformId>,
    ) -> Result<()> {
        self.submit_all(platforms.iter().map(|platform| of::AddPlatform { platform }), |id| {
            ids.push(id)
        })
    }

    /// Removes a platform. Missiles that were fired at it fly on to its last position.
    ///
    /// # Errors
    ///
    /// If it does not exist.
    pub fn remove_platform(&mut self, platform: PlatformId) -> Result<()> {
        self.submit(of::RemovePlatform { platform: &platform })
    }

    /// Sends a moving platform to its end, or back to its start, after its delay. Unlike a missile or
    /// a use, this works while it is held, and the delay begins anew. A freezing platform takes no
    /// notice.
    ///
    /// # Errors
    ///
    /// If it does not exist.
    pub fn set_active(&mut self, platform: PlatformId, active: bool) -> Result<()> {
        self.submit(of::SetActive { platform: &platform, active: &active })
    }

    /// Stops a platform of either kind where it is, with its spin and any delay, or lets it go on.
    ///
    /// # Errors
    ///
    /// If it does not exist.
    pub fn set_frozen(&mut self, platform: PlatformId, frozen: bool) -> Result<()> {
        self.submit(of::SetFrozen { platform: &platform, frozen: &frozen })
    }

    /// Flips whether a moving platform is active, or whether a freezing one is frozen.
    ///
    /// # Errors
    ///
    /// If it does not exist.
    pub fn toggle(&mut self, platform: PlatformId) -> Result<()> {
        self.submit(of::Toggle { platform: &platform })
    }

    /// How many platforms there are.
    pub fn platform_count(&self) -> usize {
        self.peek().state.scenery.platforms.len()
    }

    /// A platform as it is now, or `None` if it was removed.
    pub fn platform(&self, id: PlatformId) -> Option<PlatformStatus> {
        self.read(|engine| engine.state.scenery.platforms.status(id))
    }

    /// A platform as it was added, or `None` if it was removed.
    pub fn platform_definition(&self, id: PlatformId) -> Option<&Platform> {
        self.peek().state.scenery.platforms.get(id)
    }

    /// One of the poses of [`Self::read_platform_poses`], or `None` if the platform was removed.
    pub fn platform_pose(&self, id: PlatformId, fraction: f32) -> Option<PlatformPose> {
        self.read(|engine| engine.state.scenery.platforms.pose(id, fraction))
    }

    /// Replaces the contents of `out` with the platforms to draw, in id order, at a fraction of the
    /// way through the latest tick. The fraction is clamped from 0 to 1. Only these poses shake.
    pub fn read_platform_poses(&self, fraction: f32, out: &mut Vec<(PlatformId, PlatformPose)>) {
        self.read(|engine| {
            let platforms = &engine.state.scenery.platforms;
            let ids = platforms.slots().map(|slot| platforms.id(slot));
            out.clear();
            out.extend(ids.filter_map(|id| Some((id, platforms.pose(id, fraction)?))));
        })
    }
}

impl Change for of::AddPlatform<'_> {
    type Made = PlatformId;

    fn check(self, _: &Engine) -> Result<()> {
        self.platform.check()
    }

    fn make(self, engine: &mut Engine) -> Result<PlatformId> {
        engine.scratch.scenery.decks.expire();
        engine.state.scenery.platforms.spawn(self.platform.clone())
    }

    fn check_batch(batch: impl Batch<Self>, engine: &Engine) -> Result<()> {
        engine.state.scenery.platforms.check_room(batch.len())
    }
}

impl Change for of::RemovePlatform<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine.check_platform(*self.platform)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        let platforms = &engine.state.scenery.platforms;
        if let Some(deck) = platforms.deck(self.platform.0.slot()).filter(Deck::has_moved) {
            let Circle { x, y, radius, .. } = deck.circle();
            let near = engine.units_near(V2::new(x, y), radius);
            engine.state.units.throw_riders(&near, &deck, &engine.state.rules.physics);
        }
        engine.state.scenery.platforms.remove(*self.platform);
        Ok(())
    }
}

impl Change for of::SetActive<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine.check_platform(*self.platform)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.scenery.platforms.set_active(*self.platform, *self.active);
        Ok(())
    }
}

impl Change for of::SetFrozen<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine.check_platform(*self.platform)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.scenery.platforms.set_frozen(*self.platform, *self.frozen);
        Ok(())
    }
}

impl Change for of::Toggle<'_> {
    type Made = ();

    fn check(self, _: &Engine) -> Result<()> {
        Ok(())
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        let (platform, platforms) = (self.platform, &engine.state.scenery.platforms);
        let found = platforms.get(*platform).zip(platforms.status(*platform));
        let (definition, status) = found.ok_or(Error::NoSuchPlatform(*platform))?;
        match definition.kind {
            PlatformKind::Moving => {
                engine.change(of::SetActive { platform, active: &!status.active })
            }
            PlatformKind::Freezing => {
                engine.change(of::SetFrozen { platform, frozen: &!status.frozen })
            }
        }
    }
}

impl Engine {
    pub fn check_platform(&self, id: PlatformId) -> Result<()> {
        self.state.scenery.platforms.slot(id).map(drop).ok_or(Error::NoSuchPlatform(id))
    }

    #[inline(never)]
    pub fn move_platforms(&mut self) {
        let (tick_rate, settings) = (self.tick_rate(), &self.settings);
        let (platforms, scratch) = (&mut self.state.scenery.platforms, &mut self.scratch.scenery);
        scratch.first_event = scratch.events.len();
        let events = &mut scratch.platform_events;
        platforms.step(tick_rate, settings.backend, &settings.workers, events);
        report_scenery(events, StageEvent::Platform, settings.events, &mut scratch.events);
        if platforms.moved().next().is_some() {
            scratch.decks.expire();
        }
    }

    /// Has the platforms carry and push bodies. One that pins a body may take its move back, which can
    /// leave another pinning one. None moves again, so that comes to an end.
    #[inline(never)]
    pub fn meet_decks(&mut self) {
        let Self { state, settings, scratch, .. } = self;
        let SceneryScratch { decks, events, first_event, crushers, .. } = &mut scratch.scenery;
        let context = state.rules.for_units(&state.terrain, &state.scenery, decks, settings);
        state.units.begin_tick(&context, &mut scratch.units);
        loop {
            let context = state.rules.for_units(&state.terrain, &state.scenery, decks, settings);
            state.units.meet_decks(&context, &mut scratch.units, &settings.workers);
            let pins = scratch.units.reports.iter().flat_map(|report| &report.pins);
            crushers.clear();
            crushers.extend(pins.map(|&(_, platform)| platform));
            crushers.sort_unstable();
            crushers.dedup();
            crushers.retain(|&platform| state.scenery.platforms.obstruct(platform));
            if crushers.is_empty() {
                break;
            }
            decks.expire();
            let is_taken_back = |event: &mut StageEvent| {
                matches!(event, StageEvent::Platform(event)
                    if event.kind.is_of_travel() && crushers.binary_search(&event.platform).is_ok())
            };
            events.extract_if(*first_event.., is_taken_back).for_each(drop);
        }
        state.units.keep_new_pins(&mut scratch.units.reports);
        for (shard, report) in scratch.units.reports.iter().enumerate() {
            for &(slot, platform) in &report.pins {
                state.report(shard * SHARD + slot as usize, UnitEventKind::Crushed(platform));
            }
        }
    }

    /// Lists this tick's users for the sensors, and has each set off a platform in its reach.
    #[inline(never)]
    pub fn act_on_uses(&mut self) {
        let State { units, controllers, scenery, .. } = &mut self.state;
        let (table, scratch) = (&units.table, &mut self.scratch.scenery);
        scratch.users.clear();
        if scenery.platforms.len() == 0 && scenery.triggers.is_idle() {
            return;
        }
        let uses =
            controllers.pending.events.iter().filter(|event| event.kind == UnitEventKind::Used);
        scratch.users.extend(uses.map(|event| event.unit));
        scratch.users.sort_unstable();
        scratch.users.dedup();
        for slot in scratch.users.iter().filter_map(|&user| table.find(user)) {
            let (source, backend) = (&scenery.platforms, self.settings.backend);
            let decks = Decks { source, index: &scratch.decks, backend };
            let (from, reach) = (table.position(slot).into(), table.radius(slot) + USE_REACH);
            if let Some(platform) = nearest_usable(source, decks, from, reach) {
                scenery.platforms.stimulate(platform, Stimulus::Use);
            }
        }
    }
}

/// Of the platforms that heed a use, the one whose box is nearest. The lower id wins a tie.
fn nearest_usable(platforms: &Platforms, decks: Decks, from: V3, reach: f32) -> Option<PlatformId> {
    let (ball, mut nearest) = (Sweep::new(from, from, reach), None);
    decks.near(V2::new(from.x, from.y), reach, |deck| {
        let heeds = platforms.get(deck.id).is_some_and(|platform| platform.on_use);
        if let Some(contact) = deck.shape().sweep(&ball).filter(|_| heeds) {
            // It is negative from inside the box.
            let gap = (from - contact.point).dot(contact.normal);
            if nearest.is_none_or(|nearest| (gap, deck.id) < nearest) {
                nearest = Some((gap, deck.id));
            }
        }
    });
    nearest.map(|(_, id)| id)
}
