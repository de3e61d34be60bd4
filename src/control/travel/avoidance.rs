//! Steering clear of other bodies ahead of time.
//!
//! Sixteen velocities are tried at once, one in each lane. Each costs by how far it is from the one that is wanted,
//! and by how soon and how squarely it would run into each neighbour, after Karamouzas, Skinner and Guy. That needs
//! no linear program, and always has an answer.

use super::journey::Rows;
use super::scene::Scene;
use crate::lanes::{BLOCK, Column, Lanes, Mask, V2, each_at, kernel};
use crate::model::{Drive, Footing};
use crate::navigation::Clearance;
use crate::store::SHARD;
use crate::unit::{Conduct, Helm, QueryScratch};

/// The candidates: shares of the wanted velocity, ahead and to the left.
#[rustfmt::skip]
const CANDIDATES: [[f32; 2]; BLOCK] = [
    [1.0, 0.0], [0.985, -0.173], [0.985, 0.173], [0.927, -0.374], [0.927, 0.374], [0.788, -0.615], [0.788, 0.615],
    [0.529, -0.848], [0.529, 0.848], [0.087, -0.9], [0.087, 0.9], [0.7, 0.0], [0.5, -0.3], [0.5, 0.3], [0.4, 0.0],
    [0.1, 0.0],
];
/// The most neighbours that are heeded.
const NEIGHBOURS: usize = 10;
/// How far ahead it looks, in seconds, and so that fast ones do not ask about whole crowds, in its own radii.
const HORIZON: f32 = 1.25;
const RANGE: (f32, f32) = (4.0, 8.0);
/// The share of their radii that two keep between them.
const MARGIN: f32 = 0.08;
/// The costs: of a collision, of slowing, of changing its mind, and of passing on the left. One that would rather
/// turn than slow keeps a crowd flowing, and the last makes opposing streams agree on a side.
const COLLISION: f32 = 1.5;
const SLOWING: f32 = 2.5;
const CHANGE: f32 = 0.15;
const LEFT: f32 = 0.03;
/// The share of that for an idle ally, which will step aside.
const IDLE: f32 = 0.25;
/// How many of the best are tried against walls.
const TRIES: usize = 4;

pub(super) struct Traveller {
    slot: usize,
    place: V2,
    /// The velocity that it wants, and how it swerved from that last time.
    wanted: V2,
    swerve: V2,
    /// The seconds until it stops, if that is soon.
    horizon: f32,
    /// Where it will stop, and how near to that. A body that is there cannot be avoided.
    end: Option<(V2, f32)>,
    squeezes: bool,
    /// What slowing costs it. One that is getting nowhere stands, and does not run to and fro.
    slowing: f32,
    /// Whether it can steer at all.
    avoids: bool,
}

impl Traveller {
    #[inline]
    pub fn of(
        Rows { slot, place, journey, helm, .. }: &Rows,
        Scene { table, tick, .. }: &Scene,
    ) -> Self {
        let (offset, speed) = (journey.aim() - *place, journey.speed());
        let end = journey.aims_at_end().then(|| (journey.aim(), journey.reach()));
        let left = end.map_or(HORIZON, |(_, reach)| (offset.length() - reach) / speed.nonzero());
        let can_steer = match table.footing(*slot) {
            Footing::Ice => false,
            Footing::Flying => table.profile(*slot).body.drive != Drive::Winged,
            _ => true,
        };
        // Those that set out with it have no velocity yet.
        let has_set_out = journey.since != *tick as u32 || !table.step(*slot).is_zero();
        Self {
            slot: *slot,
            place: *place,
            wanted: offset.direction() * speed,
            swerve: helm.swerve,
            horizon: left.at_most(HORIZON),
            end,
            squeezes: journey.squeeze > 0,
            slowing: if journey.stalled < 4 { SLOWING } else { 0.0 },
            avoids: has_set_out
                && can_steer
                && left > 0.0
                && speed > 0.0
                && table.is_collider(*slot),
        }
    }
}

/// A neighbour, as the traveller sees it.
#[derive(Clone, Copy, Default)]
pub(super) struct Neighbour {
    offset: [f32; 2],
    velocity: [f32; 2],
    reach: f32,
    /// The cost of running into it, over the reach and the wanted speed.
    weight: f32,
}

/// The value for [`Helm::swerve`].
pub(super) fn swerve(
    own: &Traveller,
    scene: &Scene,
    walls: Option<&Clearance>,
    found: &mut QueryScratch,
) -> V2 {
    if !own.avoids {
        return Helm::STRAIGHT;
    }
    let (Scene { table, index, physical, .. }, slot) = (scene, own.slot);
    let (radius, speed) = (table.radius(slot), own.wanted.length());
    let range = (2.0 * radius + speed * HORIZON).within(RANGE.0 * radius, RANGE.1 * radius);
    // Those behind it are left to do the avoiding, which halves the area to search.
    let ahead = own.place + own.wanted * (0.3 * range / speed.nonzero());
    index.nearest_few(table, (ahead, 0.7 * range), NEIGHBOURS + 1, physical.backend, found);
    let (mut neighbours, mut count) = ([Neighbour::default(); NEIGHBOURS + 1], 0);
    for other in found.slots.iter().map(|&other| other as usize).filter(|&other| other != slot) {
        let (place, reach) = (table.point(other), radius + table.radius(other));
        let is_level = (table.position(other).z - table.position(slot).z).abs() < reach;
        let is_at_end =
            own.end.is_some_and(|(end, within)| (place - end).length() < reach + within);
        let withstands = table.withstands(other, slot);
        let step = table.step(other);
        let is_in_way = is_level
            && table.is_collider(other)
            && !(own.squeezes && table.lets_through(other, slot));
        let is_quarry = is_at_end && (step.is_zero() || own.end.is_some_and(|it| it.1 >= reach));
        if is_in_way && !is_quarry {
            let is_pawn = table.groups[other / SHARD].pawns.contains(other);
            let is_idle = is_pawn && table.conducts[other] == Conduct::Plain && step.is_zero();
            let (offset, velocity) = (place - own.place, step * physical.physics.tick_rate);
            neighbours[count] = Neighbour {
                offset: [offset.x, offset.y],
                velocity: [velocity.x, velocity.y],
                reach: reach * (1.0 + MARGIN),
                weight: if is_idle && !withstands { IDLE * COLLISION } else { COLLISION }
                    / (reach * speed).nonzero(),
            };
            count += 1;
        }
    }
    if count == 0 {
        return Helm::STRAIGHT;
    }
    let mut costs = Column::default();
    price(physical.backend, own, &neighbours[..count], &mut costs);
    for _ in 0..TRIES {
        // Costs are positive, so they order as their bits do.
        let best = (0..BLOCK).min_by_key(|&lane| costs.0[lane]).unwrap_or(0);
        let [ahead, left] = CANDIDATES[best];
        let step = (own.wanted * ahead + own.wanted.left() * left).capped(1.5 * radius);
        if left == 0.0
            || walls.is_none_or(|it| it.sees_as(own.place, own.place + step, 0.7 * it.radius))
        {
            return V2::new(ahead, left);
        }
        costs.0[best] = u32::MAX;
    }
    Helm::STRAIGHT
}

kernel! {
    fn price(own: &Traveller, neighbours: &[Neighbour], costs: &mut Column) = price_all
}

#[inline(always)]
fn price_all<L: Lanes>(own: &Traveller, neighbours: &[Neighbour], costs: &mut Column) {
    const fn column(axis: usize) -> Column {
        let (mut bits, mut lane) = ([0; BLOCK], 0);
        while lane < BLOCK {
            bits[lane] = CANDIDATES[lane][axis].to_bits();
            lane += 1;
        }
        Column(bits)
    }
    const SHARES: [Column; 2] = [column(0), column(1)];
    let splat = |[x, y]: [f32; 2]| V2::new(L::splat(x), L::splat(y));
    for at in each_at::<L>() {
        let share = V2::new(SHARES[0].get(at), SHARES[1].get(at));
        let wanted = splat([own.wanted.x, own.wanted.y]);
        let velocity = wanted * share.x + wanted.left() * share.y;
        let mut cost = (share - splat([1.0, 0.0])).length_squared()
            + (L::one() - share.length()).at_least(L::zero()) * own.slowing
            + (share - splat([own.swerve.x, own.swerve.y])).length_squared() * CHANGE
            + share.y.at_least(L::zero()) * LEFT;
        for other in neighbours {
            let (offset, closing) = (splat(other.offset), velocity - splat(other.velocity));
            let (squared_speed, approach) = (closing.length_squared(), closing.dot(offset));
            let gap = offset.length_squared() - other.reach * other.reach;
            let discriminant = approach * approach - squared_speed * gap;
            let root = discriminant.at_least(L::zero()).sqrt();
            let seconds = (gap / (approach + root).nonzero()).at_least(L::zero());
            let collides = approach.is_gt(L::zero()) & discriminant.is_gt(L::zero());
            // The root is the speed of impact times the reach, so a graze or a slow touch costs little.
            let urgency = (L::splat(own.horizon) - seconds).at_least(L::zero()) / (seconds + 0.25);
            cost = cost + collides.select(root * urgency * other.weight, L::zero());
        }
        costs.set(at, cost);
    }
}
