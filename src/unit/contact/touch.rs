//! Whether and how two bodies collide, by sweeping them along their steps.
//!
//! The two sides of a contact work it out apart. Every operation here is symmetric, so they get the
//! same bits but for the sign.

use super::manners::{Bearing, Manners};
use super::snapshot::Snapshot;
use super::sweep::ENTANGLED;
use super::sweep::{are_level, slides, time_of_impact};
use crate::lanes::{
    At, BLOCK, Column, Lanes, Mask, Prefetch, V2, each_at_up_to, first_lanes, lanes_of,
};
use crate::model::{Footing, Ice};
use crate::store::{Record, mix, record};
use crate::unit::index::{ASLEEP, SLOT};
use crate::unit::table::{FootingCode, Motion, Rows};

/// These are shares of the sum of the radii: an overlap that is let be, the most of an old overlap
/// that one tick undoes, the gap that that leaves, and the overlap at which a walker can push no
/// further into another.
const SLOP: f32 = 0.002;
const UNDONE: f32 = 0.3;
const GAP: f32 = 0.02;
const YIELD: f32 = 0.03;
/// How many times as readily a pawn that steps aside gives way.
const COURTESY: f32 = 8.0;

/// A pair that closes, of which either slides.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Seed {
    pub slots: [u32; 2],
    /// Where the first is.
    pub place: V2,
}

/// One side of a push.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub own: u32,
    /// Its slot and its flags.
    pub other: u32,
    /// Lower for deeper contacts. It is the same on both sides, and differs among one body's.
    pub rank: u32,
    /// Whether each has the other's centre inside it.
    pub is_buried: bool,
    /// Whether the other will not be shoved.
    pub is_unyielding: bool,
    pub response: Response,
}

record! {
    /// What one side must do about a push.
    struct Response / ResponseColumns {
        /// Away from the other.
        normal: V2,
        /// Its share of keeping the two apart.
        push: V2,
        /// The share of its own advance on the other that it must take back.
        firmness: f32,
    }
}

struct Side<L: Lanes> {
    end: V2<L>,
    z: L,
    radius: L,
    slide: V2<L>,
    step: V2<L>,
    inverse_mass: L,
    on_ice: L::Mask,
}

impl<L: Lanes> Side<L> {
    #[inline(always)]
    fn load(at: At<L>, slots: &Column, snapshot: &Snapshot) -> Self {
        let [x, y, z, radius] = at.gather(slots, &snapshot.table.positions, |row| *row);
        let [slide_x, slide_y, step_x, step_y] =
            at.gather(slots, &snapshot.table.motions, Motion::first);
        let [_, inverse_mass, footing, _] =
            at.gather(slots, &snapshot.table.motions, Motion::second);
        let (slide, step) = (V2::new(slide_x, slide_y), V2::new(step_x, step_y));
        let on_ice = FootingCode::from_row(footing).is(Footing::Ice);
        Self { end: V2::new(x, y), z, radius, slide, step, inverse_mass, on_ice }
    }
}

/// Where two bodies first touch, in the lanes in which they do.
struct Meeting<L: Lanes> {
    happens: L::Mask,
    /// Whether they are closing then.
    closes: L::Mask,
    normal: V2<L>,
    /// Between their centres then, and the sum of their radii.
    distance: L,
    reach: L,
    /// How far they are into each other at the end of the tick, along the normal.
    depth: L,
    /// The part of that which comes of this tick's steps.
    intrusion: L,
}

impl<L: Lanes> Meeting<L> {
    /// `parting` gives the normal for two that are on the same spot.
    #[inline(always)]
    fn of(own: &Side<L>, other: &Side<L>, parting: impl FnOnce() -> V2<L>) -> Self {
        let (end, step, reach) =
            (own.end - other.end, own.step - other.step, own.radius + other.radius);
        let start = end - step;
        let (meets, time) = time_of_impact(start, step, reach);
        let time = time.at_most(L::one());
        let between = start + step * time;
        let distance = between.length();
        let mut normal = between * (L::one() / distance.nonzero());
        let coincide = distance.is_lt(reach * 1.0e-6);
        if coincide.any() {
            normal = V2::select(coincide, parting(), normal);
        }
        let depth = reach - end.dot(normal);
        let happens = meets & depth.is_gt(L::zero()) & are_level(own.z - other.z, reach, distance);
        let closing = -step.dot(normal);
        let intrusion = (closing * (L::one() - time)).within(L::zero(), depth);
        Self {
            happens,
            closes: closing.is_gt(L::zero()),
            normal,
            distance,
            reach,
            depth,
            intrusion,
        }
    }

    /// One side's push, and its firmness. If either slides, the intrusion is left to their impact.
    ///
    /// Walkers shoulder each other aside, but one that is already well into another takes back its own
    /// advance, and the overlap too. Otherwise the pressure of a crowd would crush those in its middle.
    #[inline(always)]
    fn push(
        &self,
        [own, other]: [&Side<L>; 2],
        both_walk: L::Mask,
        manners: &Manners<L>,
    ) -> (V2<L>, L) {
        let (&Self { normal, reach, depth, intrusion, .. }, step) = (self, own.step - other.step);
        let old_overlap = depth - intrusion;
        let &Manners { are_enemies, stands, is_withstood, makes_way, is_let_by, .. } = manners;
        let softness = (makes_way | is_let_by).select(L::splat(YIELD * COURTESY), L::splat(YIELD));
        let firmness = (old_overlap / (reach * softness)).at_most(L::one());
        let firmness = (both_walk & !stands).select(firmness, L::zero());
        let firmness = (is_withstood | are_enemies).select(L::one(), firmness);

        // A light one that is wedged among heavy ones would take minutes to part them. So at rest,
        // mass counts by its root.
        let are_at_rest = own.step.is_zero() & other.step.is_zero();
        let own_give = are_at_rest.select(own.inverse_mass.sqrt(), own.inverse_mass);
        let other_give = are_at_rest.select(other.inverse_mass.sqrt(), other.inverse_mass);
        let own_give = makes_way.select(own_give * COURTESY, own_give);
        let other_give = is_let_by.select(other_give * COURTESY, other_give);
        let by_mass = is_withstood.select(L::one(), own_give / (own_give + other_give));
        let by_mass = stands.select(L::zero(), by_mass);
        let advance = (-own.step.dot(normal)).at_least(L::zero());
        let other_advance = other.step.dot(normal).at_least(L::zero());
        let by_blame = (advance + by_mass * 1.0e-4) / (advance + other_advance + 1.0e-4);
        let by_blame = (stands | is_withstood).select(by_mass, by_blame);
        // Two at rest part a little further than they need, which lets a jam settle far sooner.
        let gap = are_at_rest.select((old_overlap * 4.0).at_most(reach * GAP), L::zero());
        let parting = old_overlap * 0.8 + gap;
        let undone = parting.at_most(reach * UNDONE) * (by_mass + (by_blame - by_mass) * firmness);
        let shoved = both_walk.select(intrusion * by_mass * (L::one() - firmness), L::zero());
        let apart = shoved + undone;

        // Two that meet head on would otherwise lean on each other for ever.
        let sideways = step.dot(normal.left());
        let is_head_on = both_walk & (sideways.abs() * 8.0).is_lt(intrusion);
        let share = makes_way.select(L::one(), are_enemies.select(by_blame, by_mass) * 0.25);
        let sidestep = sideways.is_lt(L::zero()).select(-intrusion, intrusion) * share;
        (normal * apart + (normal.left() * sidestep).only(is_head_on | makes_way), firmness)
    }
}

/// Of up to a block of pairs, appends those that have an impact, and the first's side of each push.
#[inline(always)]
pub(super) fn test_pairs<L: Lanes>(
    pairs: &[[u32; 2]],
    snapshot: &Snapshot,
    seeds: &mut Vec<Seed>,
    contacts: &mut Vec<Contact>,
) {
    let (mut owns, mut others, physics) =
        (Column::default(), Column::default(), snapshot.context.physics);
    for lane in 0..BLOCK {
        let [own, other] = pairs[lane.min(pairs.len() - 1)];
        (owns.0[lane], others.0[lane]) = (own, other & SLOT);
    }
    let (mut out, mut shallowness): (ResponseColumns, Column) =
        (bytemuck::Zeroable::zeroed(), Column::default());
    let (mut striking, mut pushing, mut buried, mut unyielding) = (0, 0, 0, 0);
    for at in each_at_up_to::<L>(pairs.len()) {
        let (own, other) = (Side::load(at, &owns, snapshot), Side::load(at, &others, snapshot));
        let meeting = Meeting::of(
            &own,
            &other,
            #[inline(always)]
            || {
                let [x, y, ..] = at.gather_with(|lane| parting(owns.0[lane], others.0[lane]));
                V2::new(x, y)
            },
        );
        let (happens, both_walk) = match physics.ice {
            Ice::Physical(_) => {
                let either = slides(own.on_ice, own.slide) | slides(other.on_ice, other.slide);
                (meeting.happens, !either)
            }
            Ice::Classic(_) => (meeting.happens & !(own.on_ice & other.on_ice), !L::no_lanes()),
        };
        striking |= at.bits(happens & meeting.closes & !both_walk);
        let overlap = both_walk.select(meeting.depth, meeting.depth - meeting.intrusion);
        let pushes = happens & overlap.is_gt(meeting.reach * SLOP);
        if !pushes.any() {
            continue;
        }
        let manners = Manners::of(
            Bearing::load(at, &owns, (own.inverse_mass, !own.step.is_zero()), snapshot),
            Bearing::load(at, &others, (other.inverse_mass, !other.step.is_zero()), snapshot),
            [
                both_walk,
                own.step.is_zero()
                    & other.step.is_zero()
                    & overlap.is_gt(meeting.reach * ENTANGLED),
            ],
        );
        pushing |= at.bits(pushes & !manners.passes);
        unyielding |= at.bits((manners.is_withstood | manners.are_enemies) & !manners.stands);
        buried |= at.bits(meeting.distance.is_lt(own.radius.at_most(other.radius)));
        shallowness.set(at, (L::one() - meeting.depth / meeting.reach).within(L::zero(), L::one()));
        let (push, firmness) = meeting.push([&own, &other], both_walk, &manners);
        out.normal.set(at, meeting.normal);
        out.push.set(at, push);
        out.firmness.set(at, firmness);
    }
    let used = first_lanes(pairs.len());
    for lane in lanes_of(striking & used) {
        let [own, other] = pairs[lane];
        if own < other & SLOT || other & ASLEEP != 0 {
            seeds.push(Seed {
                slots: [own, other & SLOT],
                place: snapshot.table.point(own as usize),
            });
        }
    }
    for lane in lanes_of(pushing & used) {
        let [own, other] = pairs[lane];
        let rank = ((shallowness.lane(lane) * 250.0 + 1.0) as u32) << 24 | (own ^ other & SLOT);
        let (is_buried, response) = (buried >> lane & 1 == 1, Response::read(&out, lane));
        let is_unyielding = unyielding >> lane & 1 == 1;
        Prefetch::entry(snapshot.cutoffs, own as usize).next::<1>();
        contacts.push(Contact { own, other, rank, is_buried, is_unyielding, response });
    }
}

/// The direction in which one of two bodies on the same spot leaves the other.
#[cold]
fn parting(own: u32, other: u32) -> [f32; 4] {
    let pair = u64::from(own.min(other)) << 32 | u64::from(own.max(other));
    let away = V2::from_angle((mix(pair) >> 44) as f32 / (1 << 20) as f32).direction();
    if own < other { [away.x, away.y, 0.0, 0.0] } else { [-away.x, -away.y, 0.0, 0.0] }
}
