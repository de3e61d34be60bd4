//! A sparse grid of points, in square tiles.

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};

use crate::lanes::{Lanes, V2};
use crate::model::limits::COORDINATE;
use crate::store::{Digest, Hashed, Workers, state};

/// The points along a tile's side.
pub(in crate::combat) const SIDE: i32 = 64;

/// A tile's row, and then its column. They sort so. The origin is in the middle of a tile, so a small map has just one.
pub(in crate::combat) type Key = [i16; 2];

/// The points of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(in crate::combat) struct Area {
    pub low: [i32; 2],
    pub high: [i32; 2],
}

/// The nearest point to a place. Nothing is seen outside the world.
#[inline(always)]
pub(in crate::combat) fn nearest_point(place: V2) -> [i32; 2] {
    const LIMIT: f32 = 2.0 * COORDINATE;
    // The cast rounds toward zero, which is down for what is positive.
    [place.x, place.y].map(|at| {
        (f64::from(at.within(-LIMIT, LIMIT)) + (f64::from(LIMIT) + 0.5)) as i32 - LIMIT as i32
    })
}

#[inline(always)]
pub(in crate::combat) fn corner_of([row, column]: Key) -> [i32; 2] {
    [column, row].map(|at| i32::from(at) * SIDE - SIDE / 2)
}

#[inline(always)]
pub(in crate::combat) fn tiles_between(
    [[south, west], [north, east]]: [Key; 2],
) -> impl Iterator<Item = Key> {
    (south..north + 1).flat_map(move |row| (west..east + 1).map(move |column| [row, column]))
}

impl Area {
    #[inline(always)]
    pub fn between(corners: [V2; 2]) -> Self {
        Self { low: nearest_point(corners[0]), high: nearest_point(corners[1]) }
    }

    #[inline(always)]
    pub fn around(point: [i32; 2], reach: i32) -> Self {
        Self { low: point.map(|at| at - reach), high: point.map(|at| at + reach) }
    }

    #[inline(always)]
    pub fn of(key: Key) -> Self {
        Self { low: corner_of(key), high: corner_of(key).map(|at| at + SIDE - 1) }
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.low[axis] <= other.high[axis] && other.low[axis] <= self.high[axis])
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    /// The first and the last of its tiles.
    #[inline(always)]
    pub fn corner_tiles(&self) -> [Key; 2] {
        [self.low, self.high].map(|[x, y]| [y, x].map(|at| (at + SIDE / 2).div_euclid(SIDE) as i16))
    }

    #[inline(always)]
    pub fn tiles(self) -> impl Iterator<Item = Key> {
        tiles_between(self.corner_tiles())
    }

    /// Its columns and its rows in a tile that it overlaps, counted from that tile's corner.
    #[inline(always)]
    pub fn within(&self, key: Key) -> [RangeInclusive<usize>; 2] {
        let corner = corner_of(key);
        [0, 1].map(|axis| {
            (self.low[axis] - corner[axis]).max(0) as usize
                ..=(self.high[axis] - corner[axis]).min(SIDE - 1) as usize
        })
    }
}

/// A bit for each point, row by row.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::combat) struct Tile {
    /// Whether the ground is seen, and whether what flies over it is.
    pub seen: [[u64; 2]; SIDE as usize],
    pub explored: [u64; SIDE as usize],
}

impl Hashed for Tile {
    fn digest(&self, digest: &mut Digest, _: &Workers) {
        digest.add_words(self);
    }
}

state! {
    /// The tiles that a side has had any part of in range.
    #[derive(Debug, Default)]
    pub(in crate::combat) struct Grid {
        pub keys: Vec<Key> => serialised,
        pub tiles: Vec<Tile>,
        /// Whether each may show what is no longer seen.
        pub is_stale: Vec<bool>,
        /// The tick from which those can be painted afresh.
        pub rests_until: u64,
    }
}

/// As a binary search of some keys, which are in order.
#[inline(always)]
pub(in crate::combat) fn find_key(keys: &[Key], key: Key) -> Result<usize, usize> {
    let rank = |[row, column]: Key| i32::from(row) * (1 << 16) + i32::from(column);
    keys.binary_search_by_key(&rank(key), |&key| rank(key))
}

impl Grid {
    #[inline(always)]
    pub fn tile(&self, key: Key) -> Option<&Tile> {
        find_key(&self.keys, key).ok().map(|index| &self.tiles[index])
    }

    /// Adds the tile if need be, which moves the later ones along.
    #[inline]
    pub fn index_of(&mut self, key: Key) -> usize {
        find_key(&self.keys, key).unwrap_or_else(|index| {
            self.keys.insert(index, key);
            self.tiles.insert(index, Tile::zeroed());
            self.is_stale.insert(index, false);
            index
        })
    }
}
