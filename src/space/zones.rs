//! The spheres of barriers and jammers, sorted anew for each tick that has any.
//!
//! Every missile must be tested against them, whatever its munition. So a coarse table of the ground plane rules out
//! most with one look-up.

use super::approach::Approach;
use super::broad_phase::{Rows, TeamGrids};
use super::grid::Circle;
use crate::lanes::{Backend, V2, V3};
use crate::model::{Team, Teams, UnitId};
use crate::store::{SHARD, Workers};

/// The table's squares along a side, after which it repeats, and the cells along a square's.
const SQUARES: i32 = 256;
const SQUARE: f32 = 4.0;
/// The table holds for moves of up to this many cells.
const LONGEST_MOVE: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ZoneKind {
    Barrier { points: f32, reflects: bool },
    Jammer,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Zone {
    pub unit: UnitId,
    pub team: Team,
    pub kind: ZoneKind,
    pub rows: Rows,
}

impl Zone {
    /// The share of a move at which it comes in from outside. The move takes the part of the tick between two fractions.
    #[inline]
    pub fn entry(&self, [from, to]: [V3; 2], fractions: [f32; 2]) -> Option<f32> {
        let [start, end] = fractions.map(|fraction| self.centre(fraction));
        let (offset, radius) = (from - start, self.rows[1][3]);
        let approach = Approach::new(offset, (to - from) - (end - start));
        let enters = offset.length_squared() > radius * radius && approach.miss(radius) <= 0.0;
        enters.then(|| approach.entry(radius))
    }

    /// As the tick ends.
    #[inline]
    pub fn holds(&self, point: V3) -> bool {
        (point - self.centre(1.0)).length() <= self.rows[1][3]
    }

    #[inline]
    fn centre(&self, fraction: f32) -> V3 {
        let [before, after] = self.rows.map(|[x, y, z, _]| V3::new(x, y, z));
        before.lerp(after, fraction)
    }

    fn circle(&self, id: usize) -> Circle {
        let (V3 { x, y, .. }, drift) = (self.centre(0.5), self.centre(1.0) - self.centre(0.0));
        Circle { x, y, radius: self.rows[1][3] + 0.5 * drift.flat_length() + 0.05, id: id as u32 }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Zones {
    /// In the order of their units, a barrier before a jammer.
    pub all: Vec<Zone>,
    grids: TeamGrids,
    /// A bit for each square that any is near.
    squares: Vec<u64>,
}

impl Zones {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn sort(&mut self, zones: impl Iterator<Item = Zone>, backend: Backend, workers: &Workers) {
        self.all.clear();
        self.all.extend(zones.filter(|zone| zone.team.number().is_some()));
        if self.all.is_empty() {
            return;
        }
        let (all, layers) =
            (&self.all, self.all.iter().fold(0, |layers, zone| layers | 1 << zone.team.index()));
        self.grids.clear(u32::MAX);
        self.grids.sort(
            layers,
            (all.len().div_ceil(SHARD), all.len()),
            backend,
            workers,
            |layer, part, circles| {
                let zones = all.iter().enumerate().skip(part * SHARD).take(SHARD);
                circles.extend(
                    zones.filter(|it| it.1.team.index() == layer).map(|(id, zone)| zone.circle(id)),
                );
                [f32::MIN, f32::MAX]
            },
        );
        self.squares.clear();
        self.squares.resize((SQUARES * SQUARES / 64) as usize, 0);
        for Circle { x, y, radius, .. } in all.iter().map(|zone| zone.circle(0)) {
            let span = |at: f32| {
                let [first, last] =
                    [-1.0, 1.0].map(|side| square_at(at + side * (radius + LONGEST_MOVE)));
                first..=last.min(first.saturating_add(SQUARES - 1))
            };
            for bit in span(y).flat_map(|row| span(x).map(move |column| bit_of(column, row))) {
                self.squares[bit / 64] |= 1 << (bit % 64);
            }
        }
    }

    /// Whether any may be near a move.
    #[inline(always)]
    pub fn may_meet(&self, [from, to]: [V3; 2]) -> bool {
        let bit = bit_of(square_at(to.x), square_at(to.y));
        (self.squares[bit / 64] >> (bit % 64) & 1 == 1)
            | ((to - from).length_squared() > LONGEST_MOVE * LONGEST_MOVE)
    }

    /// Visits those of a team's enemies that may be near a move, each with its index, in no order.
    #[inline]
    pub fn near(&self, team: Team, [from, to]: [V3; 2], mut visit: impl FnMut(usize, &Zone)) {
        let (middle, range) = (from.lerp(to, 0.5), 0.5 * (to - from).flat_length());
        self.grids.around(team.bits_of(Teams::Enemies), V2::new(middle.x, middle.y), range, |id| {
            visit(id as usize, &self.all[id as usize]);
        });
    }

    /// The barrier of a unit that has one.
    pub fn barrier_of(&self, unit: UnitId) -> &Zone {
        &self.all[self.all.partition_point(|zone| zone.unit < unit)]
    }
}

/// Rounding toward zero makes the squares beside the axes larger, which does no harm.
#[inline(always)]
fn square_at(coordinate: f32) -> i32 {
    (coordinate * (1.0 / SQUARE)) as i32
}

#[inline(always)]
fn bit_of(column: i32, row: i32) -> usize {
    ((row & (SQUARES - 1)) * SQUARES + (column & (SQUARES - 1))) as usize
}
