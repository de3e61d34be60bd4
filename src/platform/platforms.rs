//! Every platform of a world.

use std::fmt;

use super::shard::{SHARD, Shard};
use super::traveller::Traveller;
use crate::lanes::{Backend, Lanes, V3};
use crate::model::limits::ENTITIES;
use crate::model::platform::{Platform, PlatformEvent, PlatformPose, PlatformStatus, Stimulus};
use crate::model::{Error, Handle, PlatformId, Result, Surface};
use crate::space::{Deck, DeckSource, Placement};
use crate::store::{Digest, Hashed, Slots, Workers, state};

/// Fewer platforms than this are stepped sooner than another thread wakes.
pub(super) const AWAKE_FOR_A_THREAD: usize = 8192;

pub(super) const FULL: Error = Error::Full { what: "platforms", limit: ENTITIES };

state! {
    /// Every platform of a world, by slot.
    #[derive(Default)]
    pub(crate) struct Platforms {
        pub(super) slots: Slots,
        pub(super) shards: Vec<Shard> => by(digest_live),
        /// That of the latest tick.
        pub(super) tick_rate: f32 => derived,
        /// The side to which shakes went in the latest tick. Only drawing reads it.
        pub(super) shakes_positive: bool => derived,
        /// Whether any slot waits to be recycled.
        pub(super) released: bool => derived,
    }
}

impl Platforms {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Refuses a number of spawns for which there are no slots.
    pub fn check_room(&self, count: usize) -> Result<()> {
        let is_roomy = count <= ENTITIES - self.shards.len() * SHARD;
        if is_roomy || count <= ENTITIES - self.slots.taken() { Ok(()) } else { Err(FULL) }
    }

    /// The definition must have passed [`Platform::check`].
    pub fn spawn(&mut self, platform: Platform) -> Result<PlatformId> {
        let (slot, generation) = self.slots.claim(ENTITIES).ok_or(FULL)?;
        if slot / SHARD >= self.shards.len() {
            self.shards.resize_with(slot / SHARD + 1, Shard::default);
        }
        let id = PlatformId(Handle::new(slot, generation));
        self.shards[slot / SHARD].insert(slot % SHARD, Traveller::new(id, platform));
        Ok(id)
    }

    /// This and the other commands tell whether they changed anything. A stale id changes nothing.
    pub fn remove(&mut self, id: PlatformId) -> bool {
        let Some(slot) = self.slot(id) else { return false };
        self.slots.release(slot);
        self.shards[slot / SHARD].remove(slot % SHARD);
        self.released = true;
        true
    }

    /// Sends a moving platform to its end or its start. If it is held, the delay begins anew.
    pub fn set_active(&mut self, id: PlatformId, active: bool) -> bool {
        self.command(id, |traveller| traveller.set_active(active))
    }

    /// Stops or releases a platform of either kind, with its spin and any delay or pause.
    pub fn set_frozen(&mut self, id: PlatformId, frozen: bool) -> bool {
        self.command(id, |traveller| traveller.set_frozen(frozen))
    }

    /// Sets a platform off, if it is available and heeds the stimulus. A moving one is sent the
    /// other way. A freezing one is frozen, or if it already is, a use releases it.
    pub fn stimulate(&mut self, id: PlatformId, stimulus: Stimulus) -> bool {
        self.command(id, |traveller| traveller.stimulate(stimulus))
    }

    /// Has a platform that pinned a body in this tick do as it is set to. Gives whether it took its move
    /// back.
    pub fn obstruct(&mut self, id: PlatformId) -> bool {
        let slot = self.slot(id);
        slot.is_some_and(|slot| self.shards[slot / SHARD].obstruct(slot % SHARD, self.tick_rate))
    }

    fn command(&mut self, id: PlatformId, apply: impl FnOnce(&mut Traveller) -> bool) -> bool {
        let Some(slot) = self.slot(id) else { return false };
        let shard = &mut self.shards[slot / SHARD];
        let changed = shard.travellers[slot % SHARD].as_mut().is_some_and(apply);
        if changed {
            shard.interrupt(slot % SHARD);
        }
        changed
    }

    /// Plays a tick, and appends its events by id and then by time. The rate must never change.
    #[inline(never)]
    pub fn step(
        &mut self,
        tick_rate: f32,
        backend: Backend,
        workers: &Workers,
        events: &mut Vec<PlatformEvent>,
    ) {
        (self.tick_rate, self.shakes_positive) = (tick_rate, !self.shakes_positive);
        let awake: usize = self.shards.iter().map(|shard| shard.awake).sum();
        let busy = self.shards.iter_mut().filter(|shard| shard.awake > 0);
        let step = |(): &mut (), shard: &mut Shard| shard.step(tick_rate, backend);
        workers.for_each(awake / AWAKE_FOR_A_THREAD, busy, step);
        self.shards.iter_mut().for_each(|shard| events.append(&mut shard.events));
        if std::mem::take(&mut self.released) {
            self.slots.recycle();
            self.shards.truncate(self.slots.in_use().div_ceil(SHARD));
            self.shards.iter_mut().for_each(Shard::drop_empty_blocks);
        }
    }

    /// The slot of a platform that still exists.
    #[inline]
    pub fn slot(&self, id: PlatformId) -> Option<usize> {
        self.slots.holds(id.0.slot(), id.0.generation()).then(|| id.0.slot())
    }

    /// The live slots, in order.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.slots.iter()
    }

    /// The latest occupant of a slot.
    #[inline]
    pub fn id(&self, slot: usize) -> PlatformId {
        PlatformId(Handle::new(slot, self.slots.generation(slot)))
    }

    /// Where the platform in a slot was before the latest tick.
    #[inline]
    pub fn before(&self, slot: usize) -> Placement {
        self.shards[slot / SHARD].before(slot % SHARD)
    }

    /// Where it is now.
    #[inline]
    pub fn after(&self, slot: usize) -> Placement {
        self.shards[slot / SHARD].after(slot % SHARD)
    }

    /// Half of its box along `forward`, `left` and `up`. The centre is that far below the deck.
    #[inline]
    pub fn half_size(&self, slot: usize) -> V3 {
        self.shards[slot / SHARD].half_sizes[slot % SHARD]
    }

    /// The slots for which [`Self::before`] and [`Self::after`] differ, in order.
    pub fn moved(&self) -> impl Iterator<Item = usize> {
        let shards = self.shards.iter().enumerate();
        shards.flat_map(|(number, shard)| shard.moved().map(move |index| number * SHARD + index))
    }

    /// The definition, as it was spawned.
    #[inline]
    pub fn get(&self, id: PlatformId) -> Option<&Platform> {
        self.traveller(self.slot(id)?).map(|traveller| &traveller.platform)
    }

    #[inline]
    fn traveller(&self, slot: usize) -> Option<&Traveller> {
        self.shards[slot / SHARD].travellers[slot % SHARD].as_ref()
    }

    pub fn status(&self, id: PlatformId) -> Option<PlatformStatus> {
        let slot = self.slot(id)?;
        let (traveller, lag) = (self.traveller(slot)?, self.shards[slot / SHARD].lag(slot % SHARD));
        let (before, after) = (self.before(slot).position, self.after(slot).position);
        Some(PlatformStatus {
            position: after.into(),
            velocity: ((after - before) * self.tick_rate).into(),
            distance: (traveller.distance + traveller.step(self.tick_rate) * f64::from(lag)) as f32,
            active: traveller.active,
            frozen: traveller.frozen,
            available: traveller.is_available(),
            tag: traveller.platform.tag,
        })
    }

    /// How to draw a platform at a fraction of the latest tick. Only this has the shake in it.
    pub fn pose(&self, id: PlatformId, fraction: f32) -> Option<PlatformPose> {
        let (slot, fraction) = (self.slot(id)?, fraction.within(0.0, 1.0));
        let (traveller, before, after) =
            (self.traveller(slot)?, self.before(slot), self.after(slot));
        let turned = before.frame != after.frame;
        let frame = if turned { before.frame.mixed(after.frame, fraction) } else { after.frame };
        let shake = match traveller.piece().rumble {
            _ if traveller.is_held() => frame.left() * traveller.platform.shake,
            Some(rumble) if traveller.is_travelling() => {
                V3::from(rumble.axis).normalized() * rumble.strength
            }
            _ => V3::zero(),
        };
        let swing = if self.shakes_positive { 2.0 * fraction - 1.0 } else { 1.0 - 2.0 * fraction };
        let position = before.position.lerp(after.position, fraction) + shake * swing;
        Some(PlatformPose::new(position, frame))
    }

    /// Empty shards add nothing, not even to a count.
    fn digest_live(&self, digest: &mut Digest, workers: &Workers) {
        self.shards.iter().for_each(|shard| shard.digest(digest, workers));
    }
}

impl DeckSource for Platforms {
    fn count(&self) -> usize {
        self.len()
    }

    fn for_each_slot(&self, visit: &mut dyn FnMut(usize)) {
        self.slots().for_each(visit);
    }

    #[inline]
    fn deck(&self, slot: usize) -> Option<Deck> {
        self.slots.is_live(slot).then(|| Deck {
            id: self.id(slot),
            half_size: self.half_size(slot),
            before: self.before(slot),
            after: self.after(slot),
        })
    }

    fn has(&self, id: PlatformId) -> bool {
        self.slot(id).is_some()
    }

    fn surface(&self, id: PlatformId) -> Surface {
        self.get(id).map(|platform| platform.surface).unwrap_or_default()
    }
}

impl fmt::Debug for Platforms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Platforms").field("len", &self.len()).finish_non_exhaustive()
    }
}
