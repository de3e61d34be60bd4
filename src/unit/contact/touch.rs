//! Finding each body's contacts, by sweeping it and its neighbours along their steps.
//!
//! The two sides of a contact work it out apart. Every operation here is symmetric, so they get the
//! same bits but for the sign.

use std::ops::{ControlFlow, Range};

use super::impulse::{Nudge, Summary};
use super::{Snapshot, Task};
use crate::lanes::{At, BLOCK, Column, Lanes, Mask, Prefetch, V2, each_at, kernel};
use crate::model::Ice;
use crate::space::{Circle, Overlaps};
use crate::store::{lanes_of, mix};
use crate::unit::circles::{ASLEEP, INTANGIBLE, SLOT};
use crate::unit::rows::{Motion, Rows, footing};

/// The most contacts that a body keeps.
const KEPT: usize = 8;
/// A body with more neighbours than this that are not far smaller is in a heap. It has no contacts,
/// and only makes its way out. That keeps a heap's cost from growing with its square.
const HEAP: usize = 192;
/// How many bodies' neighbours are listed before they are tested.
const BATCH: usize = 512;
/// These are shares of the sum of the radii: an overlap that is let be, the most of an old overlap
/// that one tick undoes, and the overlap at which a walker can push no further into another.
const SLOP: f32 = 0.002;
const UNDONE: f32 = 0.3;
const YIELD: f32 = 0.03;

/// One side of a collision.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub own: u32,
    /// Its slot and its flags.
    pub other: u32,
    /// Lower for deeper contacts. It is the same on both sides, and differs among one body's.
    pub rank: u32,
    /// Away from the other.
    pub normal: V2,
    /// This side's share of keeping the two apart.
    pub push: V2,
    /// The share of its own advance on the other that it must take back.
    pub firmness: f32,
    /// How fast the slides close, or 0.
    pub approach: f32,
    pub restitution: f32,
    /// Own and other. Off the ice they are 0, since only a slide can take an impulse.
    pub inverse_masses: [f32; 2],
    /// What was left of the tick when they met.
    pub seconds_left: f32,
    /// Whether each has the other's centre inside it.
    pub is_buried: bool,
}

pub(super) enum Seekers<'a> {
    /// A run of the moving grid.
    Awake(Range<usize>),
    Asleep(&'a [u32]),
}

kernel! {
    pub(super) fn find_contacts(task: &mut Task, seekers: Seekers, snapshot: &Snapshot) = find
}

#[inline(always)]
fn find<L: Lanes>(task: &mut Task, seekers: Seekers, snapshot: &Snapshot) {
    task.contacts.clear();
    task.sleepers.clear();
    task.nudges.clear();
    let grids = snapshot.grids;
    let all = match &seekers {
        Seekers::Awake(run) => run.clone(),
        Seekers::Asleep(slots) => 0..slots.len(),
    };
    for first in all.clone().step_by(BATCH) {
        let batch = first..all.end.min(first + BATCH);
        task.pairs.clear();
        let mut search = Search { task, snapshot, seeker: u32::MAX, first_pair: 0, peers: 0 };
        match seekers {
            Seekers::Awake(_) => grids.moving.overlaps_of::<L>(batch, &grids.resting, &mut search),
            Seekers::Asleep(slots) => {
                for &slot in &slots[batch] {
                    search.around_sleeper::<L>(slot);
                }
            }
        }
        let first_contact = task.contacts.len();
        for pairs in task.pairs.chunks(BLOCK) {
            test_pairs::<L>(pairs, snapshot, &mut task.contacts);
        }
        task.keep_the_deepest(first_contact, snapshot);
    }
}

struct Search<'a> {
    task: &'a mut Task,
    snapshot: &'a Snapshot<'a>,
    seeker: u32,
    first_pair: usize,
    peers: usize,
}

impl Search<'_> {
    #[inline(always)]
    fn around_sleeper<L: Lanes>(&mut self, slot: u32) {
        let ([x, y, _, radius], grids) =
            (self.snapshot.table.places[slot as usize], self.snapshot.grids);
        let own = Circle { x, y, radius, id: slot | ASLEEP };
        for grid in [&grids.moving, &grids.resting] {
            let flow = grid.overlapping::<L>(
                own,
                #[inline(always)]
                |other| {
                    if other.id & SLOT == slot {
                        ControlFlow::Continue(())
                    } else {
                        self.found(own, other)
                    }
                },
            );
            if flow.is_break() {
                break;
            }
        }
    }

    #[cold]
    fn give_up(&mut self, slot: u32) {
        self.task.pairs.truncate(self.first_pair);
        Summary::NO_CONTACTS.post(slot, self.snapshot);
        self.task.nudges.push(Nudge::escape(slot, self.snapshot));
    }
}

impl Overlaps for Search<'_> {
    #[inline(always)]
    fn seeks(&self, id: u32) -> bool {
        id & (ASLEEP | INTANGIBLE) == 0
    }

    #[inline(always)]
    fn found(&mut self, own: Circle, other: Circle) -> ControlFlow<()> {
        if other.id & INTANGIBLE != 0 || !self.snapshot.grids.holds(other.id) {
            return ControlFlow::Continue(());
        }
        let (slot, is_new) = (own.id & SLOT, own.id != self.seeker);
        self.first_pair = if is_new { self.task.pairs.len() } else { self.first_pair };
        self.peers =
            if is_new { 0 } else { self.peers } + usize::from(2.0 * other.radius >= own.radius);
        self.seeker = own.id;
        if self.peers > HEAP {
            self.give_up(slot);
            return ControlFlow::Break(());
        }
        if own.id & other.id & ASLEEP == 0 {
            self.task.pairs.push([slot, other.id]);
            self.snapshot.table.prefetch(slot as usize);
            Prefetch::entry(self.snapshot.summaries, slot as usize).next::<1>();
        }
        ControlFlow::Continue(())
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
    profile: L,
}

impl<L: Lanes> Side<L> {
    #[inline(always)]
    fn load(at: At<L>, slots: &Column, snapshot: &Snapshot) -> Self {
        let [x, y, z, radius] = at.gather(slots, &snapshot.table.places, |place| *place);
        let [slide_x, slide_y, step_x, step_y] =
            at.gather(slots, &snapshot.table.motions, Motion::first);
        let [_, inverse_mass, footing, profile] =
            at.gather(slots, &snapshot.table.motions, Motion::second);
        let (slide, step) = (V2::new(slide_x, slide_y), V2::new(step_x, step_y));
        let on_ice = footing::is(footing, footing::ICE);
        Self { end: V2::new(x, y), z, radius, slide, step, inverse_mass, on_ice, profile }
    }

    #[inline(always)]
    fn restitution(&self, at: At<L>, snapshot: &Snapshot) -> L {
        at.look_up(&at.spill(self.profile), snapshot.table.profiles.all(), |profile| {
            profile.agility
        })[3]
    }
}

#[inline(always)]
fn test_pairs<L: Lanes>(pairs: &[[u32; 2]], snapshot: &Snapshot, contacts: &mut Vec<Contact>) {
    let (mut owns, mut others) = (Column::default(), Column::default());
    for lane in 0..BLOCK {
        let [own, other] = pairs[lane.min(pairs.len() - 1)];
        (owns.0[lane], others.0[lane]) = (own, other & SLOT);
    }
    let (mut columns, mut touching, mut buried) = ([Column::default(); 11], 0, 0);
    for at in each_at::<L>() {
        let (own, other) = (Side::load(at, &owns, snapshot), Side::load(at, &others, snapshot));
        let (end, step, reach) =
            (own.end - other.end, own.step - other.step, own.radius + other.radius);
        let start = end - step;
        let (gap, closing) = (start.length_squared() - reach * reach, -start.dot(step));
        let discriminant = closing * closing - step.length_squared() * gap;
        let overlapped = gap.is_le(L::zero());
        let meets = closing.is_gt(L::zero()) & discriminant.is_gt(L::zero());
        let time = gap / (closing + discriminant.at_least(L::zero()).sqrt()).nonzero();
        let time = overlapped.select(L::zero(), time.at_most(L::one()));
        let between = start + step * time;
        let distance = between.length();
        let mut normal = between * (L::one() / distance.nonzero());
        let coincide = distance.is_lt(reach * 1.0e-6);
        if coincide.any() {
            let [x, y, ..] = at.gather_with(|lane| parting(owns.0[lane], others.0[lane]));
            normal = V2::select(coincide, V2::new(x, y), normal);
        }
        let depth = reach - end.dot(normal);
        // The level distance is allowed for, so that bodies on a slope still meet.
        let are_level = (own.z - other.z).abs().is_le(reach + distance);
        let mut touches = (overlapped | meets) & depth.is_gt(reach * SLOP) & are_level;
        let mut slides = [own.on_ice, other.on_ice];
        if matches!(snapshot.context.physics.ice, Ice::Classic(_)) {
            touches = touches & !(own.on_ice & other.on_ice);
            slides = [L::no_lanes(); 2];
        }
        touching |= at.bits(touches);
        buried |= at.bits(distance.is_lt(own.radius.at_most(other.radius)));

        let left = L::one() - time;
        let intrusion = (-step.dot(normal) * left).within(L::zero(), depth);
        let old_overlap = depth - intrusion;
        let by_mass = own.inverse_mass / (own.inverse_mass + other.inverse_mass);
        // Walkers shoulder each other aside, but one that is already well into another takes back
        // its own advance, and the overlap too. Otherwise the pressure of a crowd would crush those in its middle.
        let walk = !(slides[0] | slides[1]);
        let firmness = walk.select((old_overlap / (reach * YIELD)).at_most(L::one()), L::zero());
        let (advance, other_advance) = (
            (-own.step.dot(normal)).at_least(L::zero()),
            other.step.dot(normal).at_least(L::zero()),
        );
        let blame = (advance + by_mass * 1.0e-4) / (advance + other_advance + 1.0e-4);
        let undone =
            (old_overlap * 0.8).at_most(reach * UNDONE) * (by_mass + (blame - by_mass) * firmness);
        let mut push = normal * (intrusion * by_mass * (L::one() - firmness) + undone);
        // Two that meet head on would otherwise lean on each other for ever.
        let sideways = step.dot(normal.left());
        let is_head_on = walk & (sideways.abs() * 8.0).is_lt(intrusion);
        let sidestep = sideways.is_lt(L::zero()).select(-intrusion, intrusion) * (by_mass * 0.25);
        push = push + (normal.left() * sidestep).only(is_head_on);

        let approach = (-(own.slide - other.slide).dot(normal)).at_least(L::zero());
        let values = [
            normal.x,
            normal.y,
            push.x,
            push.y,
            walk.select(L::zero(), approach),
            own.restitution(at, snapshot).at_most(other.restitution(at, snapshot)),
            slides[0].select(own.inverse_mass, L::zero()),
            slides[1].select(other.inverse_mass, L::zero()),
            left * snapshot.context.physics.seconds,
            (L::one() - depth / reach).within(L::zero(), L::one()) * 250.0 + 1.0,
            firmness,
        ];
        for (column, value) in columns.iter_mut().zip(values) {
            column.set(at, value);
        }
    }
    for lane in lanes_of(touching & !(u32::MAX << pairs.len()) as u8) {
        let ([own, other], value) = (pairs[lane], |column: usize| columns[column].lane(lane));
        contacts.push(Contact {
            own,
            other,
            rank: (value(9) as u32) << 24 | (own ^ other & SLOT),
            normal: V2::new(value(0), value(1)),
            push: V2::new(value(2), value(3)),
            firmness: value(10),
            approach: value(4),
            restitution: value(5),
            inverse_masses: [value(6), value(7)],
            seconds_left: value(8),
            is_buried: buried >> lane & 1 == 1,
        });
    }
}

/// Which way one of two bodies on the same spot leaves the other.
#[cold]
fn parting(own: u32, other: u32) -> [f32; 4] {
    let pair = u64::from(own.min(other)) << 32 | u64::from(own.max(other));
    let way = V2::from_angle((mix(pair) >> 44) as f32 / (1 << 20) as f32).direction();
    if own < other { [way.x, way.y, 0.0, 0.0] } else { [-way.x, -way.y, 0.0, 0.0] }
}

impl Task {
    /// Caps and orders the contacts from `first` on, and posts each body's summary.
    #[inline(always)]
    fn keep_the_deepest(&mut self, first: usize, snapshot: &Snapshot) {
        let (mut start, mut kept) = (first, first);
        while let Some(&Contact { own, .. }) = self.contacts.get(start) {
            let len =
                self.contacts[start..].iter().take_while(|contact| contact.own == own).count();
            let (mut contacts, mut cutoff) = (&mut self.contacts[start..start + len], u32::MAX);
            if len > KEPT {
                cutoff =
                    contacts.select_nth_unstable_by_key(KEPT - 1, |contact| contact.rank).1.rank;
                contacts = &mut contacts[..KEPT];
            }
            contacts.sort_unstable_by_key(|contact| contact.other & SLOT);
            let approach = contacts.iter().fold(0.0, |sum, contact| sum + contact.approach);
            Summary { cutoff, approach }.post(own, snapshot);
            let sleepers = contacts.iter().filter(|contact| contact.other & ASLEEP != 0);
            self.sleepers.extend(sleepers.map(|contact| contact.other & SLOT));
            if kept != start {
                self.contacts.copy_within(start..start + len.min(KEPT), kept);
            }
            (start, kept) = (start + len, kept + len.min(KEPT));
        }
        self.contacts.truncate(kept);
    }
}
