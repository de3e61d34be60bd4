//! Solving one square's islands, with a queue of predicted impacts.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::ops::ControlFlow::{Break, Continue};

use super::disc::{Approach, Disc};
use super::islands::Islands;
use super::member::Member;
use crate::lanes::{Lanes, V2};
use crate::space::Circle;
use crate::space::meter::count_steps;
use crate::unit::contact::snapshot::{Snapshot, is_peer};
use crate::unit::index::SLOT;

/// A body that is struck halts if it has more peers than this near its path, or more with their
/// centres inside it. That keeps the cost of a heap linear.
const MOST_PEERS: u32 = 768;
const MOST_BURIED: u32 = 32;
/// One search serves both bodies of an impact, unless it finds more than this.
const FEW: usize = 8;

/// What a square is solved against.
pub(super) struct Round<'a> {
    pub islands: &'a Islands,
    pub snapshot: &'a Snapshot<'a>,
    pub top_speed: f32,
}

impl Round<'_> {
    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        self.snapshot.table.prefetch(slot as usize);
        self.islands.prefetch(slot);
    }
}

#[derive(Clone, Copy, Debug)]
struct Link {
    member: u32,
    next: u32,
}

#[derive(Debug, PartialEq, Eq)]
struct Event {
    /// From the top: the time, the speed inverted, the slots, and whether it halts them. So the earliest comes first, and of those at one
    /// time the fastest, as it would across equal gaps. The bits of numbers that are not negative are in their order.
    key: u128,
    members: [u32; 2],
    turns: [u32; 2],
}

/// Of two with one key, at most one is not void. Comparing only keys takes no branch.
impl Ord for Event {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl PartialOrd for Event {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Event {
    #[inline(always)]
    fn key_of(Approach { time, speed }: Approach, [one, other]: [u32; 2], halts: bool) -> u128 {
        [time.to_bits(), !speed.to_bits(), one, other << 1 | u32::from(halts)]
            .into_iter()
            .fold(0, |key, part| key << 32 | u128::from(part))
    }

    #[inline(always)]
    fn halts(&self) -> bool {
        self.key & 1 == 1
    }

    #[inline(always)]
    fn approach(&self) -> Approach {
        Approach {
            time: f32::from_bits((self.key >> 96) as u32),
            speed: f32::from_bits(!(self.key >> 64) as u32),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Solver {
    members: Vec<Member>,
    links: Vec<Link>,
    queue: BinaryHeap<Reverse<Event>>,
    found: Vec<Circle>,
    /// Seeds whose islands have met those of other squares.
    pub contested: Vec<u32>,
}

impl Solver {
    #[inline(always)]
    pub fn solve<L: Lanes>(&mut self, seeds: impl Iterator<Item = (u32, [u32; 2])>, round: &Round) {
        self.members.clear();
        self.links.clear();
        for (seed, [one, other]) in seeds {
            let one = self.find(one, round).unwrap_or_else(|| self.add(one, seed, round));
            let other = self.find(other, round).unwrap_or_else(|| self.add(other, seed, round));
            self.predict(one, other, 0.0);
        }
        while let Some(Reverse(event)) = self.queue.pop() {
            let (time, members) = (event.approach().time, self.act_on(&event, round));
            let is_shared = self.search_for_both::<L>(members, time, round);
            // These two are parting, so they need no prediction for each other unless one halts.
            let mut parting = &event.members[..];
            for &member in members {
                let own = &self.members[member as usize];
                let Some(probe) = own.next_probe(time) else { continue };
                let is_listed = is_shared || self.search::<L>(probe, own.disc.radius, round);
                if !(is_listed && self.link_found(member, probe, round)) {
                    self.members[member as usize].halt(time);
                    parting = &[];
                }
            }
            for &member in members {
                self.predict_all(member, parting, time);
            }
        }
    }

    /// Gives the members whose paths an event changed.
    #[inline(always)]
    fn act_on<'a>(&mut self, event: &'a Event, round: &Round) -> &'a [u32] {
        let pair = [event.members[0] as usize, event.members[1] as usize];
        let [one, other] = self.members.get_disjoint_mut(pair).expect("an event is of two members");
        if one.turns != event.turns[0] || other.turns != event.turns[1] {
            return &[];
        }
        let (Approach { time, speed }, seconds) =
            (event.approach(), round.snapshot.context.physics.seconds);
        (one.impacts, other.impacts) = (one.impacts + 1, other.impacts + 1);
        one.disc.bounce(&mut other.disc, time, round.top_speed, seconds);
        if event.halts() {
            one.halt(time);
            other.halt(time);
        } else {
            let shoved = (one.disc.shove(&mut other.disc, time) / speed).at_most(1.0);
            one.deflect(other.disc.radius, shoved);
            other.deflect(one.disc.radius, shoved);
        }
        let first = if one.turns == event.turns[0] { 1 } else { 0 };
        &event.members[first..if other.turns == event.turns[1] { 1 } else { 2 }]
    }

    /// The latest square's members that had any impact.
    #[inline(always)]
    pub fn struck(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.impacts > 0)
    }

    #[inline(always)]
    fn find(&self, slot: u32, round: &Round) -> Option<u32> {
        let member = round.islands.member(slot);
        (self.members.get(member as usize)?.disc.slot == slot).then_some(member)
    }

    #[inline(always)]
    fn add(&mut self, slot: u32, seed: u32, round: &Round) -> u32 {
        let member = self.members.len() as u32;
        round.islands.set_member(slot, member);
        self.members.push(Member::new(Disc::load(slot, round.snapshot.table), seed));
        member
    }

    /// Lists the circles near the new paths of two that were not struck before, and gives whether it
    /// did. Searching is half the cost of a lone impact.
    #[inline(always)]
    fn search_for_both<L: Lanes>(&mut self, members: &[u32], now: f32, round: &Round) -> bool {
        let &[one, other] = members else { return false };
        let (one, other) = (&self.members[one as usize], &self.members[other as usize]);
        if one.turns > 1 || other.turns > 1 {
            return false;
        }
        self.found.clear();
        let flow = round.snapshot.around::<L>(
            Circle { id: SLOT, ..one.probe(now).union(other.probe(now)) },
            0.0,
            #[inline(always)]
            |circle| {
                self.found.push(circle);
                round.prefetch(circle.id & SLOT);
                if self.found.len() > FEW { Break(()) } else { Continue(()) }
            },
        );
        flow.is_continue()
    }

    /// Lists the circles that touch the probe of a body of this radius, unless they are too many.
    #[inline(always)]
    fn search<L: Lanes>(&mut self, probe: Circle, radius: f32, round: &Round) -> bool {
        let mut peers = 0;
        self.found.clear();
        let flow = round.snapshot.around::<L>(
            probe,
            radius,
            #[inline(always)]
            |circle| {
                self.found.push(circle);
                round.prefetch(circle.id & SLOT);
                peers += u32::from(is_peer(radius, circle.radius));
                if peers > MOST_PEERS { Break(()) } else { Continue(()) }
            },
        );
        flow.is_continue()
    }

    /// Links a member, both ways, to each listed body that touches its probe, unless it is in a heap.
    #[inline(always)]
    fn link_found(&mut self, member: u32, probe: Circle, round: &Round) -> bool {
        let own = &mut self.members[member as usize];
        let (Disc { slot, end, radius, .. }, seed, mut buried) = (own.disc, own.seed, 0);
        let is_near = |other: &Circle| other.id & SLOT != slot && other.touches(&probe);
        for other in &self.found {
            let is_inside = (V2::new(other.x, other.y) - end).length_squared() < radius * radius;
            buried += u32::from(is_inside && is_near(other) && is_peer(radius, other.radius));
        }
        if buried > MOST_BURIED {
            return false;
        }
        (own.searched, own.buried) = (probe, buried);
        let mut link = own.first_link;
        while let Some(&Link { member: other, next }) = self.links.get(link as usize) {
            (self.members[other as usize].listed_by, link) = (member, next);
        }
        for index in 0..self.found.len() {
            if !is_near(&self.found[index]) {
                continue;
            }
            let slot = self.found[index].id & SLOT;
            let other = match self.find(slot, round) {
                Some(other) => {
                    round.islands.join(seed, self.members[other as usize].seed);
                    other
                }
                None if round.islands.claim(slot, seed) => self.add(slot, seed, round),
                None => {
                    // It goes on without that body, to find what else the next round must join.
                    self.contested.push(seed);
                    continue;
                }
            };
            if self.members[other as usize].listed_by != member {
                self.link(member, other);
                self.link(other, member);
            }
        }
        true
    }

    #[inline(always)]
    fn link(&mut self, from: u32, to: u32) {
        let first = &mut self.members[from as usize].first_link;
        let next = std::mem::replace(first, self.links.len() as u32);
        self.links.push(Link { member: to, next });
    }

    #[inline(always)]
    fn predict_all(&mut self, member: u32, except: &[u32], now: f32) {
        let mut link = self.members[member as usize].first_link;
        while let Some(&Link { member: other, next }) = self.links.get(link as usize) {
            if except.iter().all(|&member| member != other) {
                self.predict(member, other, now);
            }
            link = next;
        }
    }

    /// Queues the next impact of two members, if they have one.
    #[inline(always)]
    fn predict(&mut self, one: u32, other: u32, now: f32) {
        count_steps(1);
        let is_in_order =
            self.members[one as usize].disc.slot < self.members[other as usize].disc.slot;
        let members = if is_in_order { [one, other] } else { [other, one] };
        let (one, other) = (&self.members[members[0] as usize], &self.members[members[1] as usize]);
        if let Some((approach, halts)) = one.next_impact(other, now) {
            self.queue.push(Reverse(Event {
                key: Event::key_of(approach, [one.disc.slot, other.disc.slot], halts),
                members,
                turns: [one.turns, other.turns],
            }));
        }
    }
}
