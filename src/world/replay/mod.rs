//! Replays: a save, and all that a world was told from there on.

mod playback;
mod recording;

use std::fmt;
use std::sync::Arc;

pub use playback::Playback;
pub(super) use recording::Recording;
use serde::{Deserialize, Serialize};

use super::StateHash;
use crate::archive::{self, Contents, Kind, Packed, RULES_VERSION};
use crate::model::limits::LAST_TICK;
use crate::model::{Result, ensure};
use crate::store::{decode, encode};

/// The most entries of one tick. At the last, a second list of reactions can stand for the commands.
const NOTED_AT_ONCE: usize = 3;

/// The start of a stretch of a world's life, every command that it was given, and hashes along the
/// way. Clones share it all.
///
/// ```
/// use enfilade::{Replay, Solid, Vec3, World};
///
/// let mut world = World::builder().build()?;
/// world.start_recording(32);
/// world.add_solid(Solid::sphere(Vec3::X, 1.0))?;
/// world.step();
/// let bytes = world.replay()?.to_bytes();
///
/// let mut playback = Replay::from_bytes(&bytes)?.play(World::builder())?;
/// playback.step()?;
/// assert_eq!(playback.world().state_hash(), world.state_hash());
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone)]
pub struct Replay {
    rules_version: u32,
    pub(super) body: Arc<ReplayBody>,
}

/// Its ticks leave out any warm-up.
#[derive(Serialize, Deserialize)]
pub(super) struct ReplayBody {
    first_tick: u64,
    last_tick: u64,
    /// After all of the commands.
    pub last_hash: StateHash,
    /// A whole save.
    #[serde(with = "serde_bytes")]
    pub start: Vec<u8>,
    /// In the order in which they happened.
    entries: Vec<Entry>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    /// How many ticks were complete.
    pub tick: u64,
    pub noted: Noted,
}

/// Between two ticks these come in this order.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Noted {
    Hash(StateHash),
    /// A list of commands that belong with the tick before, as those of a scenario's triggers do.
    Reactions(Packed),
    /// A list of commands that lead up to the next tick.
    Commands(Packed),
}

impl Noted {
    pub fn list(&self) -> Option<&Packed> {
        match self {
            Self::Hash(_) => None,
            Self::Reactions(list) | Self::Commands(list) => Some(list),
        }
    }
}

impl ReplayBody {
    /// The most that its start or a list of its commands unpacks to. A start with no sound header is
    /// refused when it is opened.
    fn largest_part(&self) -> u64 {
        let lists = self.entries.iter().filter_map(|entry| entry.noted.list());
        lists.map(|list| list.size).fold(archive::size_of_body(&self.start).unwrap_or(0), u64::max)
    }
}

impl Replay {
    /// Reads what [`Self::to_bytes`] gave, in this release or an earlier one.
    ///
    /// # Errors
    ///
    /// [`Error::Save`](crate::Error::Save) with the reason.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Contents { rules_version, body } = archive::open(Kind::Replay, bytes)?;
        let body: ReplayBody = decode(&body)?;
        let entries = body.entries.iter().map(|entry| entry.tick);
        let ticks = [body.first_tick].into_iter().chain(entries).chain([body.last_tick, LAST_TICK]);
        ensure(ticks.is_sorted(), "its ticks are out of order")?;
        let mut by_tick = body.entries.chunk_by(|one, next| one.tick == next.tick);
        ensure(by_tick.all(|noted| noted.len() <= NOTED_AT_ONCE), "a tick has too many entries")?;
        // Its parts are packed twice over, which must not let them grow twice over.
        archive::check_growth(bytes, body.largest_part())?;
        Ok(Self { rules_version, body: Arc::new(body) })
    }

    /// The contents of a replay file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = encode(&self.body).expect("a replay is plain data");
        archive::seal(Kind::Replay, self.rules_version, &body, self.body.largest_part())
    }

    /// How many ticks were complete when it began. A scenario's warm-up is not counted.
    pub fn first_tick(&self) -> u64 {
        self.body.first_tick
    }

    /// How many were complete when it ended.
    pub fn last_tick(&self) -> u64 {
        self.body.last_tick
    }

    /// Whether it was recorded under this release's rules. If not, it plays with its hashes
    /// unchecked, and may go otherwise than it did.
    pub fn is_verifiable(&self) -> bool {
        self.rules_version == RULES_VERSION
    }

    pub(super) fn entries(&self) -> &[Entry] {
        &self.body.entries
    }

    /// What was noted while this many ticks were complete.
    pub(super) fn noted_at(&self, tick: u64) -> impl Iterator<Item = &Noted> {
        let later = &self.entries()[self.entries().partition_point(|entry| entry.tick < tick)..];
        later.iter().take_while(move |entry| entry.tick == tick).map(|entry| &entry.noted)
    }

    /// The hash as a tick left the world, if it was noted.
    pub(super) fn hash_at(&self, tick: u64) -> Option<StateHash> {
        self.noted_at(tick)
            .find_map(|noted| if let Noted::Hash(hash) = noted { Some(*hash) } else { None })
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ticks = self.first_tick()..self.last_tick();
        f.debug_struct("Replay").field("ticks", &ticks).finish_non_exhaustive()
    }
}
