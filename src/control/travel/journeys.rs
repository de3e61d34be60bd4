//! Every pawn's journey, and the maps that they go by.

use glam::Vec2;

use super::journey::{Journey, Travel, Trip};
use crate::lanes::{Lanes, Prefetch, V2};
use crate::navigation::Maps;
use crate::space::Terrain;
use crate::store::{Digest, Hashed, SHARD, Workers, lengthen, state};

/// Any more areas that change in one tick are merged with the last.
const MOST_CHANGES: usize = 32;

state! {
    #[derive(Debug, Default)]
    pub(crate) struct Journeys {
        /// By slot, up to the last pawn that has had one.
        pub(super) rows: Vec<Option<Journey>> => by(digest_rows),
        /// A bit for each that is underway.
        pub(super) underway: Vec<u64> => derived,
        /// The corners of the areas where the ground has changed since the latest tick.
        pub changes: Vec<[V2; 2]>,
        pub maps: Maps => derived,
    }
}

impl Journeys {
    #[inline]
    pub fn of(&self, slot: usize) -> Option<&Journey> {
        self.rows.get(slot)?.as_ref()
    }

    #[inline]
    pub fn prefetch(&self, slot: usize) {
        Prefetch::entry(&self.rows, slot).all();
    }

    pub fn prefetch_all(&self) {
        Prefetch::start(&self.rows[..]);
        Prefetch::start(&self.underway[..]);
    }

    /// Gives rows to so many slots.
    #[inline]
    pub fn make_room(&mut self, slots: usize) {
        lengthen(&mut self.rows, slots, || None);
        lengthen(&mut self.underway, slots.div_ceil(64), || 0);
    }

    /// From the `first` up to the last that has any rows.
    #[inline]
    pub fn shards(
        &mut self,
        first: usize,
    ) -> impl DoubleEndedIterator<Item = JourneyShard<'_>> + ExactSizeIterator {
        let shards = self.rows[first * SHARD..]
            .chunks_mut(SHARD)
            .zip(self.underway[first * SHARD / 64..].chunks_mut(SHARD / 64));
        shards.map(|(rows, underway)| JourneyShard { rows, underway })
    }

    pub fn set(&mut self, slot: usize, journey: Option<Journey>) {
        self.make_room(if journey.is_some() { slot + 1 } else { 0 });
        if slot < self.rows.len() {
            JourneyShard { rows: &mut self.rows, underway: &mut self.underway }
                .replace(slot, journey);
        }
    }

    /// Follows a change to the ground between two corners.
    pub fn ground_changed(&mut self, terrain: &Terrain, [low, high]: [Vec2; 2], workers: &Workers) {
        self.maps.terrain_changed(terrain, [low, high], workers);
        if self.underway.iter().any(|&bits| bits != 0) {
            let last = (self.changes.len() >= MOST_CHANGES).then(|| self.changes.pop()).flatten();
            let [from, to] = last.unwrap_or([low, high].map(V2::from));
            self.changes.push([
                V2::new(low.x.at_most(from.x), low.y.at_most(from.y)),
                V2::new(high.x.at_least(to.x), high.y.at_least(to.y)),
            ]);
        }
    }

    pub fn shrink_to_fit(&mut self) {
        while self.rows.pop_if(|journey| journey.is_none()).is_some() {}
        self.rows.shrink_to_fit();
        self.underway.truncate(self.rows.len().div_ceil(64));
        self.underway.shrink_to_fit();
    }

    fn digest_rows(&self, digest: &mut Digest, workers: &Workers) {
        let shards = self.rows.chunks(SHARD).enumerate();
        digest.add(workers.sum(self.rows.len() / SHARD, shards, |(shard, rows)| {
            let journeys =
                (shard * SHARD..).zip(rows).filter_map(|(slot, it)| Some((slot, it.as_ref()?)));
            journeys.fold(0, |sum, (slot, journey)| {
                let mut digest = Digest::new(b"journey ");
                digest.add(slot as u64);
                journey.digest(&mut digest, workers);
                sum.wrapping_add(digest.finish())
            })
        }));
    }
}

/// The journeys of one shard, by slot in it.
pub(crate) struct JourneyShard<'a> {
    rows: &'a mut [Option<Journey>],
    underway: &'a mut [u64],
}

impl JourneyShard<'_> {
    #[inline]
    pub fn prefetch(&self, slot: usize) {
        Prefetch::entry(self.rows, slot).all();
    }

    /// One that is underway to the same point only changes its speed and its reach.
    #[inline]
    pub fn begin(
        &mut self,
        slot: usize,
        trip: Trip,
        ends: [V2; 2],
        is_clear: bool,
        tick: u64,
    ) -> &Journey {
        let old = self.rows[slot].take().filter(|old| old.state == Travel::Underway);
        let mut journey = Journey::new(trip, ends, is_clear, tick);
        match old {
            Some(old) if (old.trip.point, old.trip.purpose) == (trip.point, trip.purpose) => {
                journey = Journey { trip, ..old };
            }
            Some(old) => journey.take_over(old),
            None => {}
        }
        self.underway[slot / 64] |= 1 << (slot % 64);
        self.rows[slot].insert(journey)
    }

    #[inline]
    pub fn replace(&mut self, slot: usize, journey: Option<Journey>) {
        let is_underway = journey.as_ref().is_some_and(|it| it.state == Travel::Underway);
        let word = &mut self.underway[slot / 64];
        *word = *word & !(1 << (slot % 64)) | u64::from(is_underway) << (slot % 64);
        self.rows[slot] = journey;
    }
}
