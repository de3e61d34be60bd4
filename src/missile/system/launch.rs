//! Queueing launches, which takes each a slot. All else waits for the tick.

use super::missiles::Missiles;
use crate::missile::records::{Payload, span_of};
use crate::missile::shard::Shard;
use crate::model::limits::ENTITIES;
use crate::model::{Error, Handle, Launch, MissileId, Munition, Result};
use crate::store::{Runs, Slots, Workers};

/// Queueing this many takes about as long as waking a thread.
const LAUNCHES_FOR_A_THREAD: usize = 512;

/// Launches, in lists that threads can share out.
pub(crate) trait LaunchLists<'a>:
    DoubleEndedIterator<Item = &'a [Launch]> + Clone + Send + Sync
{
}

impl<'a, I: DoubleEndedIterator<Item = &'a [Launch]> + Clone + Send + Sync> LaunchLists<'a> for I {}

/// What [`Missiles::launch_lists`] gives.
#[derive(Debug, Default)]
pub(crate) struct Launched {
    pub ids: Vec<MissileId>,
    /// Where each shard's begin.
    offsets: Vec<u32>,
}

impl Missiles {
    /// How many more there can be.
    #[inline]
    pub fn room(&self) -> usize {
        ENTITIES - self.len
    }

    #[inline]
    pub fn check_room(&self, count: usize) -> Result<()> {
        if count <= self.room() {
            return Ok(());
        }
        Err(Error::Full { what: "missiles", limit: ENTITIES })
    }

    /// Queues a checked launch. The missile takes to the air in the step that follows `tick`.
    #[inline]
    pub fn launch(
        &mut self,
        launch: &Launch,
        payload: Option<Payload>,
        munitions: &[Munition],
        tick: u64,
    ) -> MissileId {
        let key = launch.key.unwrap_or(self.launches);
        self.count_launches(1);
        self.open_shard();
        self.shards[self.first_open].queue_launch(launch, payload, munitions, key, tick)
    }

    /// As [`Self::launch`] for the first `count` of the lists' launches, and to the same ids. Each shard is
    /// given as many as it has room for, and queues them by itself.
    pub fn launch_lists<'a>(
        &mut self,
        (lists, count): (impl LaunchLists<'a>, usize),
        payload_of: impl Fn(&Launch) -> Option<Payload> + Sync,
        (munitions, tick): (&[Munition], u64),
        workers: &Workers,
        Launched { ids, offsets }: &mut Launched,
    ) {
        ids.resize(count, MissileId(Handle::new(0, 1)));
        if count == 0 {
            return;
        }
        let first_key = self.launches;
        self.count_launches(count);
        self.open_shard();
        let (first_shard, mut given) = (self.first_open, 0);
        offsets.clear();
        offsets.push(0);
        loop {
            given = count.min(given + self.shard_or_new().room());
            offsets.push(given as u32);
            if given == count {
                break;
            }
            self.first_open += 1;
        }

        let shares =
            Runs { list: ids, offsets }.zip(&*offsets).zip(&mut self.shards[first_shard..]);
        let shares = shares.filter(|((ids, _), _)| !ids.is_empty());
        workers.for_each(count / LAUNCHES_FOR_A_THREAD, shares, |(), ((ids, &first), shard)| {
            Shard::reserve(shard.size, &mut shard.queued, ids.len());
            Shard::reserve(shard.size, &mut shard.queued_lines, ids.len());
            let launches = lists.clone().flatten().skip(first as usize);
            for ((id, launch), number) in
                ids.iter_mut().zip(launches).zip(first_key + u64::from(first)..)
            {
                let key = launch.key.unwrap_or(number);
                *id = shard.queue_launch(launch, payload_of(launch), munitions, key, tick);
            }
        });
    }

    #[inline]
    fn count_launches(&mut self, count: usize) {
        self.launches += count as u64;
        self.len += count;
        self.shards.note(self.len);
    }

    /// Moves `first_open` on to a shard that has room.
    #[inline]
    fn open_shard(&mut self) {
        while self.shard_or_new().room() == 0 {
            self.first_open += 1;
        }
    }

    #[inline]
    fn shard_or_new(&mut self) -> &Shard {
        if self.first_open == self.shards.len() {
            self.shards.push(Shard::new(span_of(self.first_open), Slots::default()));
        }
        &self.shards[self.first_open]
    }
}
