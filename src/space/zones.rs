//! The spheres of barriers and jammers, sorted anew for each tick that has any.
//!
//! Every missile must be tested against them, whatever its munition. So a hash table of squares of the ground plane
//! rules out nearly all from their positions alone.

use super::approach::Approach;
use super::broad_phase::{Rows, TeamGrids};
use super::grid::Circle;
use crate::lanes::{Backend, Ints, Lanes, Mask, V2, V3, gather_runs};
use crate::model::{Team, Teams, UnitId};
use crate::store::{Buckets, SHARD, Workers};

/// The cells along a square's side, and the most squares that are listed for each zone on average.
const SQUARE: f32 = 4.0;
const MOST_SQUARES: usize = 1024;
/// The table holds for moves that end within this many cells of their middles.
const HALF_MOVE: f32 = 1.5;
/// The squares along each axis. All that is further out is in the last.
const SQUARES: f32 = 65_536.0;

/// The part of a roof that is a team, and what it is if the zones are of several.
const TEAM: u32 = 0xff;
const SEVERAL: u32 = 0xfe;
const NO_ROOF: u32 = f32::MIN.to_bits();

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
    /// The zones that are near each square, by its hash. It is empty if they are too large to list.
    squares: Buckets<u32>,
    /// By more bits of that hash: a height that none of those reaches, whose lowest byte is the index of their team.
    roofs: Vec<u32>,
    /// Each square's hash with each of those, before they are sorted.
    hashes: Vec<u32>,
    listed: Vec<u32>,
    balls: Vec<Ball>,
}

/// A ball round a zone's move, and the radius of one that is inside a barrier all through it.
#[derive(Clone, Copy, Debug, Default)]
struct Ball {
    outer: [f32; 4],
    inner: f32,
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
        let spans = |zone: &Zone| {
            let Circle { x, y, radius, .. } = zone.circle(0);
            [x, y].map(|at| {
                square_at(at - radius - HALF_MOVE)..square_at(at + radius + HALF_MOVE) + 1
            })
        };
        let count = all
            .iter()
            .map(|zone| spans(zone).map(|span| span.len()).iter().product::<usize>())
            .sum::<usize>();
        self.hashes.clear();
        self.listed.clear();
        self.balls.clear();
        for zone in
            all.iter().take_while(|_| count <= MOST_SQUARES * all.len().min(1024) + 64 * all.len())
        {
            let ([columns, rows], centre) = (spans(zone), zone.centre(0.5));
            let (radius, drift) =
                (zone.rows[1][3], 0.5 * (zone.centre(1.0) - zone.centre(0.0)).length() + 0.05);
            let inner =
                if zone.kind == ZoneKind::Jammer { 0.0 } else { (radius - drift).at_least(0.0) };
            let hashes =
                rows.flat_map(|row| columns.clone().map(move |column| hash_of::<f32>(column, row)));
            self.hashes.extend(hashes);
            self.listed.resize(self.hashes.len(), self.balls.len() as u32);
            self.balls.push(Ball { outer: centre.row(radius + drift), inner });
        }
        let (hashes, len) = (&self.hashes, self.hashes.len().next_power_of_two());
        self.squares.sort(&self.listed, len.div_ceil(2), |index| {
            hashes[index] as usize & (len.div_ceil(2) - 1)
        });
        let mask = 2 * len as u32 - 1;
        self.roofs.clear();
        self.roofs.resize(mask as usize + 1, NO_ROOF);
        for (hash, &zone) in hashes.iter().zip(&self.listed) {
            let (roof, [.., z, radius]) =
                (&mut self.roofs[(hash & mask) as usize], self.balls[zone as usize].outer);
            let team = all[zone as usize].team.index() as u32;
            let team = if *roof == NO_ROOF || *roof & TEAM == team { team } else { SEVERAL };
            // The margin is more than the lowest byte can take off.
            let top = z + radius + (z.abs() + radius) * 1.0e-4;
            *roof = f32::from_bits(*roof).at_least(top).to_bits() & !TEAM | team;
        }
    }

    /// The lanes whose moves are near any zone of another team, which is given by its index if it is known. It is far cheaper than
    /// [`Self::may_meet`].
    #[inline(always)]
    pub fn may_near<L: Lanes>(
        &self,
        ends @ [from, to]: [V3<L>; 2],
        teams: Option<L::Ints>,
    ) -> L::Mask {
        if self.listed.is_empty() {
            return !L::no_lanes();
        }
        let (hash, is_long) = Self::square_of(ends);
        let [roof, ..] = gather_runs::<L, _>(
            hash & L::Ints::repeat(self.roofs.len() as u32 - 1),
            &self.roofs,
            1,
            #[inline(always)]
            |run| [f32::from_bits(run[0]); 4],
        );
        let is_own = teams.map_or(
            L::no_lanes(),
            #[inline(always)]
            |teams| (roof.to_bits() & L::Ints::repeat(TEAM)).is_eq(teams),
        );
        is_long | (!is_own & from.z.at_most(to.z).is_le(roof))
    }

    /// The hash of each move's square, and the moves that are too long for that to hold.
    #[inline(always)]
    fn square_of<L: Lanes>([from, to]: [V3<L>; 2]) -> (L::Ints, L::Mask) {
        let middle = from.lerp(to, L::splat(0.5));
        let hash = hash_of::<L>(square_at(middle.x), square_at(middle.y));
        let is_long =
            (to - from).flat().length_squared().is_gt(L::splat(4.0 * HALF_MOVE * HALF_MOVE));
        (hash, is_long)
    }

    /// Where the zones near each move begin and end in the table, and the moves that it does not hold for.
    #[inline(always)]
    fn listings<L: Lanes>(&self, ends: [V3<L>; 2]) -> ([L::Ints; 2], L::Mask) {
        if self.listed.is_empty() {
            return ([L::Ints::repeat(0); 2], !L::no_lanes());
        }
        let (hash, is_long) = Self::square_of(ends);
        let [first, end, ..] = gather_runs::<L, _>(
            hash & L::Ints::repeat(self.squares.starts().len() as u32 - 2),
            self.squares.starts(),
            2,
            #[inline(always)]
            |run| [run[0], run[1], run[0], run[1]].map(f32::from_bits),
        );
        ([first.to_bits(), end.to_bits()], is_long)
    }

    /// The lanes whose moves may go into a barrier, or end in a jammer.
    #[inline(always)]
    pub fn may_meet<L: Lanes>(&self, [from, to]: [V3<L>; 2]) -> L::Mask {
        let (([mut next, end], mut met), motion) = (self.listings([from, to]), to - from);
        let last = L::Ints::repeat(self.listed.len().saturating_sub(1) as u32);
        let mut pending = !met & !next.is_eq(end);
        while pending.any() {
            let [index, ..] = gather_runs::<L, _>(
                next.lesser(last),
                &self.squares.items,
                1,
                #[inline(always)]
                |run| [f32::from_bits(run[0]); 4],
            );
            let (index, all) = (index.to_bits(), &self.balls);
            let [x, y, z, outer] = gather_runs::<L, _>(
                index,
                all,
                1,
                #[inline(always)]
                |run| run[0].outer,
            );
            let [inner, ..] = gather_runs::<L, _>(
                index,
                all,
                1,
                #[inline(always)]
                |run| [run[0].inner; 4],
            );
            let start = from - V3::new(x, y, z);
            let is_outside = start.length_squared().is_ge(inner * inner);
            met = met
                | (pending
                    & is_outside
                    & Approach::new(start, motion).miss(outer).is_le(L::zero()));
            next = next.plus(1);
            // Those that have met one go on too, so that a turn need not wait for the one before.
            pending = pending & !next.is_eq(end);
        }
        met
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

#[inline(always)]
fn square_at<L: Lanes>(coordinate: L) -> L::Ints {
    (coordinate * (1.0 / SQUARE) + SQUARES / 2.0).within(L::zero(), L::splat(SQUARES)).whole().1
}

#[inline(always)]
fn hash_of<L: Lanes>(column: L::Ints, row: L::Ints) -> L::Ints {
    row.times(0x9e37_79b1).wrapping_add(column)
}
