//! A bit for each cell that a kind of body cannot enter: painted walls, cliffs and deep water.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::passage::Limits;
use crate::lanes::{Lanes, V2, lanes_of};
use crate::space::Terrain;
use crate::store::Workers;

/// The rows of a band.
const BAND: usize = 32;

/// The first and the last column and row of some cells, or of some tiles.
pub(super) type Area = [RangeInclusive<i32>; 2];

/// Past the terrain's edges, the edge cells go on.
#[derive(Clone, Debug)]
pub(super) struct Obstacles {
    pub limits: Limits,
    columns: i32,
    rows: i32,
    /// In a row.
    words: usize,
    /// Checkpoints share those that have not changed. One with no obstacle is `None`. After its own rows each has
    /// their union, by which most lines pass it over.
    bands: Vec<Option<Arc<Vec<u64>>>>,
    is_empty: bool,
}

impl Obstacles {
    pub fn new(terrain: &Terrain, limits: Limits, workers: &Workers) -> Self {
        let (columns, rows) = (terrain.surfaces().columns, terrain.surfaces().rows);
        let (words, bands) = (columns.div_ceil(64), vec![None; rows.div_ceil(BAND)]);
        let (columns, rows) = (columns as i32, rows as i32);
        let mut obstacles = Self { limits, columns, rows, words, bands, is_empty: true };
        obstacles.update(terrain, &[0..=columns - 1, 0..=rows - 1], workers);
        obstacles
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// Reads some of the terrain's cells again.
    pub fn update(&mut self, terrain: &Terrain, area: &Area, workers: &Workers) {
        let [columns, rows] = area.clone().map(|it| *it.start() as usize..=*it.end() as usize);
        let (limits, words) = (self.limits, self.words);
        let bands = self.bands.iter_mut().enumerate().take(rows.end() / BAND + 1);
        let useful_threads = (rows.clone().count() * columns.clone().count()) >> 16;
        workers.for_each(useful_threads, bands.skip(rows.start() / BAND), |(), (index, band)| {
            for row in (index * BAND..(index + 1) * BAND).filter(|row| rows.contains(row)) {
                for word in columns.start() / 64..=columns.end() / 64 {
                    let (bits, at) =
                        (read_word(terrain, limits, row, word), row % BAND * words + word);
                    if bits != band.as_ref().map_or(0, |band| band[at]) {
                        let band =
                            band.get_or_insert_with(|| Arc::new(vec![0; (BAND + 1) * words]));
                        let (rows, union) = Arc::make_mut(band).split_at_mut(BAND * words);
                        rows[at] = bits;
                        union[word] =
                            rows[word..].iter().step_by(words).fold(0, |all, row| all | row);
                    }
                }
            }
            band.take_if(|band| band.iter().all(|&word| word == 0));
        });
        self.is_empty = self.bands.iter().all(Option::is_none);
    }

    #[inline(always)]
    fn row(&self, row: i32) -> Option<&[u64]> {
        let row = row.clamp(0, self.rows - 1) as usize;
        Some(&self.bands[row / BAND].as_ref()?[row % BAND * self.words..][..self.words])
    }

    /// The cells of a row from a column on.
    #[inline]
    pub fn window(&self, row: i32, first: i32) -> u128 {
        let Some(words) = self.row(row) else { return 0 };
        let word = |index: i32| match usize::try_from(index) {
            Ok(index) if index < words.len() => words[index],
            Ok(_) => (words[words.len() - 1] >> 63).wrapping_neg(),
            Err(_) => (words[0] & 1).wrapping_neg(),
        };
        let [low, middle, high] = [0, 1, 2].map(|next| u128::from(word((first >> 6) + next)));
        (middle << 64 | low) >> (first & 63) | high << 64 << (64 - (first & 63))
    }

    /// Whether a disc that slides along a line overlaps any. Lengths are in the terrain's cells, from its
    /// origin. In each row it covers one run, which is tested a word at a time.
    pub fn meet(&self, from: V2, to: V2, radius: f32) -> bool {
        if self.is_empty {
            return false;
        }
        let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
        let cell = |at: f32, count: i32| (at as i32).clamp(0, count - 1);
        let (first, last) = (cell(low.y - radius, self.rows), cell(high.y + radius, self.rows));
        // The further cell is room for rounding.
        let widest = [from.x.at_most(to.x) - radius - 1.0, from.x.at_least(to.x) + radius + 1.0];
        let widest = widest.map(|x| cell(x, self.columns) as usize);
        let is_near = |band: &Arc<Vec<u64>>| has_any(&band[BAND * self.words..], widest);
        if !self.bands[first as usize / BAND..=last as usize / BAND].iter().flatten().any(is_near) {
            return false;
        }
        let mirrored = |point: V2| V2::new(-point.x, point.y);
        let (east, west) =
            (Flank::new(low, high, radius), Flank::new(mirrored(low), mirrored(high), radius));
        (first..=last).any(|row| {
            let Some(words) = self.row(row) else { return false };
            let south = if row == 0 { f32::MIN } else { row as f32 };
            let north = if row == self.rows - 1 { f32::MAX } else { (row + 1) as f32 };
            let run = [-west.furthest(south, north), east.furthest(south, north)];
            has_any(
                words,
                [cell(run[0], self.columns) as usize, cell(run[1], self.columns) as usize],
            )
        })
    }
}

/// Whether any bit is set from the first to the last of some.
#[inline(always)]
fn has_any(words: &[u64], [first, last]: [usize; 2]) -> bool {
    (first / 64..last / 64 + 1).any(|word| {
        let after = if word == first / 64 { u64::MAX << (first % 64) } else { u64::MAX };
        let before = if word == last / 64 { u64::MAX >> (63 - last % 64) } else { u64::MAX };
        words[word] & after & before != 0
    })
}

/// The east side of a capsule: an arc, a straight part and an arc.
struct Flank {
    ends: [V2; 2],
    radius: f32,
    /// From an end to the straight part.
    offset: V2,
    /// The run of that part for each cell of its rise.
    lean: f32,
}

impl Flank {
    #[inline(always)]
    fn new(low: V2, high: V2, radius: f32) -> Self {
        let line = high - low;
        let (offset, lean) = (-line.direction().left() * radius, line.x / line.y.nonzero());
        Self { ends: [low, high], radius, offset, lean }
    }

    /// The greatest X between two Ys.
    #[inline(always)]
    fn furthest(&self, south: f32, north: f32) -> f32 {
        let &Self { ends: [low, high], radius, offset, lean } = self;
        let y = if lean > 0.0 { high.y } else { low.y }.within(south, north);
        let arc =
            |end: V2| end.x + (radius * radius - (y - end.y) * (y - end.y)).at_least(0.0).sqrt();
        match y - offset.y {
            level if level <= low.y => arc(low),
            level if level >= high.y => arc(high),
            level => low.x + offset.x + (level - low.y) * lean,
        }
    }
}

fn read_word(terrain: &Terrain, limits: Limits, row: usize, word: usize) -> u64 {
    let cells = terrain.surfaces();
    let middle = |bit: usize| {
        let column = (word * 64 + bit).min(cells.columns - 1);
        cells.corner_of(column as i32, row as i32) + cells.size / 2.0
    };
    let mut bits = cells.blocked_bits(row, word * 64);
    for first in (0..64).step_by(16) {
        if limits.may_hinder(terrain, middle(first + 8), 9.0 * cells.size) {
            for bit in lanes_of(!(bits >> first) as u16).map(|bit| first + bit) {
                let hinders = limits.may_hinder(terrain, middle(bit), cells.size / 2.0)
                    && limits.hinders(terrain, middle(bit));
                bits |= u64::from(hinders) << bit;
            }
        }
    }
    bits
}
