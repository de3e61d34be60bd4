//! Solving one island, with a queue of predicted impacts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use super::disc::{Approach, Disc};
use super::islands::Islands;
use super::member::Member;
use crate::lanes::{Lanes, V2};
use crate::space::meter::count_steps;
use crate::unit::contact::snapshot::{Snapshot, is_peer};
use crate::unit::contact::task::Nudge;
use crate::unit::index::SLOT;

/// A body that is struck halts if it has more peers than this near its path, or more with their
/// centres inside it. That keeps the cost of a heap linear.
const MOST_PEERS: u32 = 768;
const MOST_BURIED: u32 = 32;

/// What an island is solved against.
pub(super) struct Round<'a> {
    pub number: u32,
    pub islands: &'a Islands,
    pub snapshot: &'a Snapshot<'a>,
    pub top_speed: f32,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    member: u32,
    next: u32,
}

/// The earliest comes first. Of those at one time the fastest does, as it would across equal gaps.
/// The bits of numbers that are not negative are in their order.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Event {
    time: u32,
    speed: Reverse<u32>,
    slots: [u32; 2],
    members: [u32; 2],
    turns: [u32; 2],
    halts: bool,
}

#[derive(Debug, Default)]
pub(super) struct Solver {
    members: Vec<Member>,
    links: Vec<Link>,
    queue: BinaryHeap<Reverse<Event>>,
    found: Vec<u32>,
    /// Whether any island that it solved has met another, since this was last cleared.
    pub has_met_another: bool,
}

impl Solver {
    #[inline(always)]
    pub fn solve<L: Lanes>(
        &mut self,
        island: u32,
        seeds: impl Iterator<Item = [u32; 2]>,
        round: &Round,
    ) {
        self.members.clear();
        self.links.clear();
        for [one, other] in seeds {
            let one = self.find(one, round).unwrap_or_else(|| self.add(one, round));
            let other = self.find(other, round).unwrap_or_else(|| self.add(other, round));
            self.predict(one, other, 0.0);
        }
        while let Some(Reverse(event)) = self.queue.pop() {
            let (time, members) = (f32::from_bits(event.time), self.act_on(&event, round));
            for &member in members {
                self.link_neighbours::<L>(member, time, island, round);
            }
            for &member in members {
                self.predict_all(member, time);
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
        let (time, seconds) = (f32::from_bits(event.time), round.snapshot.context.physics.seconds);
        (one.impacts, other.impacts) = (one.impacts + 1, other.impacts + 1);
        one.disc.bounce(&mut other.disc, time, round.top_speed, seconds);
        if event.halts {
            one.halt(time);
            other.halt(time);
        } else {
            let speed = f32::from_bits(event.speed.0);
            let shoved = (one.disc.shove(&mut other.disc, time) / speed).at_most(1.0);
            one.deflect(other.disc.radius, shoved);
            other.deflect(one.disc.radius, shoved);
        }
        let first = if one.turns == event.turns[0] { 1 } else { 0 };
        &event.members[first..if other.turns == event.turns[1] { 1 } else { 2 }]
    }

    /// What the latest island's impacts did to each body, and how many it had.
    #[inline(always)]
    pub fn results(&self) -> impl Iterator<Item = (Nudge, u32)> {
        let struck = self.members.iter().filter(|member| member.impacts > 0);
        struck.map(|member| (member.disc.nudge(), member.impacts))
    }

    #[inline(always)]
    fn find(&self, slot: u32, round: &Round) -> Option<u32> {
        let member = round.islands.member(slot);
        (self.members.get(member as usize)?.disc.slot == slot).then_some(member)
    }

    #[inline(always)]
    fn add(&mut self, slot: u32, round: &Round) -> u32 {
        let member = self.members.len() as u32;
        round.islands.set_member(slot, member);
        self.members.push(Member::new(Disc::load(slot, round.snapshot.table)));
        member
    }

    /// Links a member, both ways, to every body that it may meet on its new path.
    #[inline(always)]
    fn link_neighbours<L: Lanes>(&mut self, member: u32, now: f32, island: u32, round: &Round) {
        let own = &mut self.members[member as usize];
        let Some(probe) = own.next_probe(now) else { return };
        let (Disc { end, radius, .. }, mut peers, mut buried) = (own.disc, 0, 0);
        self.found.clear();
        let flow = round.snapshot.around::<L>(
            probe,
            radius,
            #[inline(always)]
            |other| {
                self.found.push(other.id & SLOT);
                if is_peer(radius, other.radius) {
                    let distance_squared = (V2::new(other.x, other.y) - end).length_squared();
                    peers += 1;
                    buried += u32::from(distance_squared < radius * radius);
                }
                let is_heap = peers > MOST_PEERS || buried > MOST_BURIED;
                if is_heap { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        if flow.is_break() {
            return own.halt(now);
        }
        (own.searched, own.buried) = (probe, buried);
        let mut link = own.first_link;
        while let Some(&Link { member: other, next }) = self.links.get(link as usize) {
            (self.members[other as usize].listed_by, link) = (member, next);
        }
        for index in 0..self.found.len() {
            let slot = self.found[index];
            let other = match self.find(slot, round) {
                Some(other) => other,
                None if round.islands.claim(slot, island, round.number) => self.add(slot, round),
                None => {
                    // It goes on without that body, to find what else the next round must join.
                    self.has_met_another = true;
                    continue;
                }
            };
            if self.members[other as usize].listed_by != member {
                self.link(member, other);
                self.link(other, member);
            }
        }
    }

    #[inline(always)]
    fn link(&mut self, from: u32, to: u32) {
        let first = &mut self.members[from as usize].first_link;
        let next = std::mem::replace(first, self.links.len() as u32);
        self.links.push(Link { member: to, next });
    }

    #[inline(always)]
    fn predict_all(&mut self, member: u32, now: f32) {
        let mut link = self.members[member as usize].first_link;
        while let Some(&Link { member: other, next }) = self.links.get(link as usize) {
            self.predict(member, other, now);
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
        if let Some((Approach { time, speed }, halts)) = one.next_impact(other, now) {
            self.queue.push(Reverse(Event {
                time: time.to_bits(),
                speed: Reverse(speed.to_bits()),
                slots: [one.disc.slot, other.disc.slot],
                members,
                turns: [one.turns, other.turns],
                halts,
            }));
        }
    }
}
