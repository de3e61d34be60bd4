//! Replays: a save, and all that a world was told from there on.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::saved::save;
use crate::archive::{self, Contents, Kind, RULES_VERSION};
use crate::lanes::DefaultFloatMode;
use crate::model::limits::LAST_TICK;
use crate::model::{Error, Result, ensure};
use crate::store::{decode, encode};
use crate::world::engine::Engine;
use crate::world::entry::World;
use crate::world::recording::{Entry, Noted};
use crate::world::state::{State, StateHash};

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

impl World {
    /// All that has been [recorded](Self::start_recording) so far. Recording goes on.
    ///
    /// # Errors
    ///
    /// If it is not recording, and as for [`Self::save`].
    pub fn replay(&self) -> Result<Replay> {
        let lack = || Error::Lacks { owner: "the world".into(), what: "recording" };
        let (_mode, recording) = (DefaultFloatMode::enter(), self.recording().ok_or_else(lack)?);
        let warm_up = self.warm_up.min(recording.start.tick);
        let mut entries = recording.entries(self.tick());
        entries.iter_mut().for_each(|entry| entry.tick -= warm_up);
        let first =
            Engine::new(State::clone(&recording.start), Self::builder().threads(1).settings()?);
        let body = ReplayBody {
            first_tick: first.state.tick - warm_up,
            last_tick: self.tick() - warm_up,
            last_hash: self.state_hash(),
            start: save(&first, warm_up, None)?,
            entries,
        };
        Ok(Replay { rules_version: RULES_VERSION, body: Arc::new(body) })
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
        let Contents { rules_version, body, .. } = archive::open(Kind::Replay, bytes)?;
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
        archive::seal(Kind::Replay, self.rules_version, &body)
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
    /// unchecked, and may go otherwise than it did, so that some of its commands are
    /// [stale](crate::Playback::stale_commands).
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
