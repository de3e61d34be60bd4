//! Adding, commanding and reading platforms, and their parts of a tick.

use super::{State, World, stage};
use crate::lanes::{DefaultFloatMode, V2, V3};
use crate::model::platform::Stimulus;
use crate::model::{
    Command, Error, Platform, PlatformId, PlatformKind, PlatformPose, PlatformStatus, Result,
    StageEvent, UnitEventKind,
};
use crate::platform::Platforms;
use crate::space::Decks;
use crate::space::trace::Sweep;

/// How far beyond its sphere a pawn can use a platform, in cells.
const USE_REACH: f32 = 1.0;

impl World {
    /// Adds a platform. Traces meet it at once, and it makes its first move in the next tick.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, or the world is full.
    pub fn add_platform(&mut self, platform: Platform) -> Result<PlatformId> {
        let _mode = DefaultFloatMode::enter();
        platform.check()?;
        self.scratch.stage.decks.expire();
        let id = self.state.stage.platforms.spawn(platform.clone())?;
        self.record(|| Command::AddPlatform(platform));
        Ok(id)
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
        let _mode = DefaultFloatMode::enter();
        self.state.stage.platforms.check_room(platforms.len())?;
        platforms.iter().try_for_each(Platform::check)?;
        platforms.iter().try_for_each(|one| self.add_platform(one.clone()).map(|id| ids.push(id)))
    }

    /// Removes a platform. Missiles that were fired at it fly on to its last position.
    ///
    /// # Errors
    ///
    /// If it does not exist.
    pub fn remove_platform(&mut self, platform: PlatformId) -> Result<()> {
        self.check_platform(platform)?;
        self.state.stage.platforms.remove(platform);
        self.record(|| Command::RemovePlatform(platform));
        Ok(())
    }

    /// Sends a moving platform to its end, or back to its start, after its delay. Unlike a missile or
    /// a use, this works while it is held, and the delay begins anew. A freezing platform takes no
    /// notice.
    ///
    /// # Errors
    ///
    /// If it does not exist.
    pub fn set_active(&mut self, platform: PlatformId, active: bool) -> Result<()> {
        self.check_platform(platform)?;
        self.state.stage.platforms.set_active(platform, active);
        self.record(|| Command::SetActive(platform, active));
        Ok(())
    }

    /// Stops a platform of either kind where it is, with its spin and any delay, or lets it go on.
    ///
    /// # Errors
    ///
    /// If it does not exist.
    pub fn set_frozen(&mut self, platform: PlatformId, frozen: bool) -> Result<()> {
        self.check_platform(platform)?;
        self.state.stage.platforms.set_frozen(platform, frozen);
        self.record(|| Command::SetFrozen(platform, frozen));
        Ok(())
    }

    /// How many platforms there are.
    pub fn platform_count(&self) -> usize {
        self.state.stage.platforms.len()
    }

    /// A platform as it is now, or `None` if it was removed.
    pub fn platform(&self, id: PlatformId) -> Option<PlatformStatus> {
        let _mode = DefaultFloatMode::enter();
        self.state.stage.platforms.status(id)
    }

    /// A platform as it was added, or `None` if it was removed.
    pub fn platform_definition(&self, id: PlatformId) -> Option<&Platform> {
        self.state.stage.platforms.get(id)
    }

    /// Replaces the contents of `out` with the platforms to draw, in id order, at a fraction of the
    /// way through the latest tick. The fraction is clamped from 0 to 1. Only these poses shake.
    pub fn read_platform_poses(&self, fraction: f32, out: &mut Vec<(PlatformId, PlatformPose)>) {
        let (_mode, platforms) = (DefaultFloatMode::enter(), &self.state.stage.platforms);
        let ids = platforms.slots().map(|slot| platforms.id(slot));
        out.clear();
        out.extend(ids.filter_map(|id| Some((id, platforms.pose(id, fraction)?))));
    }

    pub(super) fn check_platform(&self, id: PlatformId) -> Result<()> {
        self.state.stage.platforms.slot(id).map(drop).ok_or(Error::NoSuchPlatform(id))
    }

    pub(super) fn toggle(&mut self, id: PlatformId) -> Result<()> {
        let platforms = &self.state.stage.platforms;
        let found = platforms.get(id).zip(platforms.status(id));
        let (platform, status) = found.ok_or(Error::NoSuchPlatform(id))?;
        match platform.kind {
            PlatformKind::Moving => self.set_active(id, !status.active),
            PlatformKind::Freezing => self.set_frozen(id, !status.frozen),
        }
    }

    #[inline(never)]
    pub(super) fn move_platforms(&mut self) {
        let (tick_rate, settings) = (self.tick_rate(), &self.settings);
        let (platforms, scratch) = (&mut self.state.stage.platforms, &mut self.scratch.stage);
        let events = &mut scratch.platform_events;
        platforms.step(tick_rate, settings.backend, &settings.workers, events);
        stage::report(events, StageEvent::Platform, settings.events, &mut scratch.events);
        if platforms.moved().next().is_some() {
            scratch.decks.expire();
        }
    }

    /// Lists this tick's users for the sensors, and has each set off a platform in its reach.
    #[inline(never)]
    pub(super) fn act_on_uses(&mut self) {
        let State { units, controllers, stage, .. } = &mut self.state;
        let (table, scratch) = (&units.table, &mut self.scratch.stage);
        scratch.users.clear();
        if stage.platforms.len() == 0 && stage.triggers.is_idle() {
            return;
        }
        let uses = controllers.mail.events.iter().filter(|event| event.kind == UnitEventKind::Used);
        scratch.users.extend(uses.map(|event| event.unit));
        scratch.users.sort_unstable();
        scratch.users.dedup();
        for slot in scratch.users.iter().filter_map(|&user| table.find(user)) {
            let (source, backend) = (&stage.platforms, self.settings.backend);
            let decks = Decks { source, index: &scratch.decks, backend };
            let (from, reach) = (table.position(slot).into(), table.places[slot][3] + USE_REACH);
            if let Some(platform) = nearest_usable(source, decks, from, reach) {
                stage.platforms.stimulate(platform, Stimulus::Use);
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
