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

    /// One that is underway to the same point only changes its speed and its reach.
    pub fn begin(&mut self, slot: usize, trip: Trip, ends: [V2; 2], is_clear: bool, tick: u64) {
        let old = self.take(slot).filter(|old| old.state == Travel::Underway);
        let mut journey = Journey::new(trip, ends, is_clear, tick);
        match old {
            Some(old) if (old.trip.point, old.trip.purpose) == (trip.point, trip.purpose) => {
                journey = Journey { trip, ..old };
            }
            Some(old) => journey.take_over(old),
            None => {}
        }
        self.insert(slot, journey);
    }

    pub fn insert(&mut self, slot: usize, journey: Journey) {
        lengthen(&mut self.rows, slot + 1, || None);
        lengthen(&mut self.underway, slot / 64 + 1, || 0);
        self.underway[slot / 64] |= u64::from(journey.state == Travel::Underway) << (slot % 64);
        self.rows[slot] = Some(journey);
    }

    pub fn take(&mut self, slot: usize) -> Option<Journey> {
        let journey = self.rows.get_mut(slot)?.take();
        self.underway[slot / 64] &= !(1 << (slot % 64));
        journey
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
