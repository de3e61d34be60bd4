//! The spheres of barriers and jammers, and finding those that a missile may meet.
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
/// How far a zone can move, in cells, before the table must be made anew.
const SLACK: f32 = 0.5;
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

    fn ball(&self) -> Ball {
        let (radius, drift) =
            (self.rows[1][3], 0.5 * (self.centre(1.0) - self.centre(0.0)).length() + 0.05);
        let inner =
            if self.kind == ZoneKind::Jammer { 0.0 } else { (radius - drift).at_least(0.0) };
        Ball { outer: self.centre(0.5).row(radius + drift), inner }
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
    /// What each zone was sorted by.
    bounds: Vec<Bound>,
}

/// A zone's team, and a ball that holds it.
type Bound = (Team, [f32; 4]);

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
        self.balls.clear();
        self.balls.extend(self.all.iter().map(Zone::ball));
        let zones = || self.all.iter().zip(&self.balls).map(|(zone, ball)| (zone.team, ball.outer));
        let is_within = |((team, [x, y, z, radius]), &(its_team, bound)): (Bound, &Bound)| {
            team == its_team
                && V3::new(x - bound[0], y - bound[1], z - bound[2]).length() + radius <= bound[3]
        };
        if self.bounds.len() != self.all.len() || !zones().zip(&self.bounds).all(is_within) {
            self.bounds.clear();
            self.bounds
                .extend(zones().map(|(team, [x, y, z, radius])| (team, [x, y, z, radius + SLACK])));
            self.sort_bounds(backend, workers);
        }
    }

    fn sort_bounds(&mut self, backend: Backend, workers: &Workers) {
        let all = &self.bounds;
        self.grids.clear(u32::MAX);
        self.grids.sort(
            all.iter().fold(0, |layers, (team, _)| layers | 1 << team.index()),
            (all.len().div_ceil(SHARD), all.len()),
            backend,
            workers,
            |layer, part, circles| {
                let zones = (0..).zip(all).skip(part * SHARD).take(SHARD);
                let own = zones.filter(|(_, (team, _))| team.index() == layer);
                circles.extend(own.map(|(id, &(_, [x, y, _, radius]))| Circle {
                    x,
                    y,
                    radius,
                    id,
                }));
                [f32::MIN, f32::MAX]
            },
        );

        let spans = all.iter().map(|&(_, [x, y, _, radius])| {
            [x, y].map(|at| {
                square_at(at - radius - HALF_MOVE)..square_at(at + radius + HALF_MOVE) + 1
            })
        });
        let count = spans.clone().map(|[columns, rows]| columns.len() * rows.len()).sum::<usize>();
        let is_listed = count <= MOST_SQUARES * all.len().min(1024) + 64 * all.len();
        self.hashes.clear();
        self.listed.clear();
        for (zone, [columns, rows]) in (0..).zip(spans).take_while(|_| is_listed) {
            let hashes =
                rows.flat_map(|row| columns.clone().map(move |column| hash_of::<f32>(column, row)));
            self.hashes.extend(hashes);
            self.listed.resize(self.hashes.len(), zone);
        }
        let (hashes, len) = (&self.hashes, self.hashes.len().next_power_of_two());
        self.squares.sort(&self.listed, len.div_ceil(2), |index| {
            hashes[index] as usize & (len.div_ceil(2) - 1)
        });
        let mask = 2 * len as u32 - 1;
        self.roofs.clear();
        self.roofs.resize(mask as usize + 1, NO_ROOF);
        for (hash, &zone) in hashes.iter().zip(&self.listed) {
            let (roof, (team, [.., z, radius])) =
                (&mut self.roofs[(hash & mask) as usize], all[zone as usize]);
            let team = team.index() as u32;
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
