//! Which seeds must be solved together: a lock-free union-find, and each body's claim.
//!
//! An island is known by its root, which is its lowest seed. A thread may come upon a seed that another
//! has only just planted, so claims and parents are released and acquired. The rest is read only in a
//! later pass.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use crate::lanes::Prefetch;
use crate::store::lengthen;
use crate::unit::contact::touch::Seed;

#[derive(Debug, Default)]
struct Node {
    parent: AtomicU32,
    /// The latest round in which it was due, and the square in which it then was.
    round: AtomicU32,
    square: AtomicU32,
    /// For a root: the latest round in which its island is to be solved.
    due: AtomicU32,
    /// The bits of its X and its Y.
    place: [AtomicU32; 2],
}

#[derive(Debug)]
struct Claim {
    /// A seed of the island that has the body, counted from `Islands::first`.
    seed: AtomicU32,
    /// Where that square's solver keeps it. The solver checks this, since it may be stale.
    member: AtomicU32,
}

#[derive(Debug, Default)]
pub(super) struct Islands {
    /// By seed.
    nodes: Vec<Node>,
    /// By slot.
    claims: Vec<Claim>,
    /// Each tick numbers its seeds after the last one's, so claims lapse without being cleared.
    first: u32,
    len: u32,
}

impl Islands {
    /// Makes each of `seeds` an island, once [`Self::plant`] has been called for it.
    pub fn begin(&mut self, seeds: usize, slots: usize) {
        (self.first, self.len) = (self.first + self.len, seeds as u32);
        if self.first.checked_add(self.len).is_none() {
            self.first = 0;
            self.claims.clear();
        }
        lengthen(&mut self.nodes, seeds, Node::default);
        lengthen(&mut self.claims, slots, || Claim { seed: u32::MAX.into(), member: 0.into() });
    }

    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        Prefetch::entry(&self.claims, slot as usize).next::<1>();
    }

    /// Joins a seed to those that share a body with it. Its island is due in round 0.
    #[inline(always)]
    pub fn plant(&self, seed: u32, &Seed { slots, place }: &Seed) {
        let node = &self.nodes[seed as usize];
        node.parent.store(seed, Relaxed);
        node.due.store(0, Relaxed);
        node.place[0].store(place.x.to_bits(), Relaxed);
        node.place[1].store(place.y.to_bits(), Relaxed);
        for slot in slots {
            if let Some(holder) = self.holder_or(slot, seed) {
                self.join(seed, holder);
            }
        }
    }

    /// The seed that holds a body. If none does, `seed` now will.
    #[inline(always)]
    fn holder_or(&self, slot: u32, seed: u32) -> Option<u32> {
        let is_free = |claim: u32| claim.wrapping_sub(self.first) >= self.len;
        let take = |claim| is_free(claim).then_some(self.first + seed);
        let taken = self.claims[slot as usize].seed.fetch_update(AcqRel, Acquire, take);
        taken.err().map(|claim| claim - self.first)
    }

    /// Joins a seed to the island that has a body, if any does. Gives whether the body is for that seed's square to solve.
    #[inline(always)]
    pub fn claim(&self, slot: u32, seed: u32) -> bool {
        let turn = |seed: u32| {
            let Node { round, square, .. } = &self.nodes[seed as usize];
            (round.load(Relaxed), square.load(Relaxed))
        };
        self.holder_or(slot, seed).is_none_or(|holder| {
            self.join(seed, holder);
            turn(holder) == turn(seed)
        })
    }

    #[inline(always)]
    pub fn member(&self, slot: u32) -> u32 {
        self.claims[slot as usize].member.load(Relaxed)
    }

    #[inline(always)]
    pub fn set_member(&self, slot: u32, member: u32) {
        self.claims[slot as usize].member.store(member, Relaxed);
    }

    /// Finds a root, with path halving.
    #[inline(always)]
    fn root(&self, mut seed: u32) -> u32 {
        let parent_of = |seed: u32| &self.nodes[seed as usize].parent;
        loop {
            let parent = parent_of(seed).load(Acquire);
            if parent == seed {
                return seed;
            }
            let grandparent = parent_of(parent).load(Acquire);
            parent_of(seed).store(grandparent, Release);
            seed = grandparent;
        }
    }

    #[inline(always)]
    pub fn join(&self, mut one: u32, mut other: u32) {
        while one != other {
            (one, other) = (self.root(one), self.root(other));
            let (low, high) = (one.min(other), one.max(other));
            let parent = &self.nodes[high as usize].parent;
            if low != high && parent.compare_exchange(high, low, Release, Relaxed).is_ok() {
                return;
            }
        }
    }

    /// Has a seed's island solved in a round. It follows all of the joins before that.
    pub fn postpone(&mut self, seed: u32, round: u32) {
        self.nodes[self.root(seed) as usize].due.store(round, Relaxed);
    }

    pub fn join_all(&mut self, due: u32) {
        self.nodes[..self.len as usize].iter_mut().for_each(|node| *node.parent.get_mut() = 0);
        *self.nodes[0].due.get_mut() = due;
    }

    /// If a seed is due in a round, gives the square in which its root is. The origin is in the middle of one.
    #[inline(always)]
    pub fn enter(&self, seed: u32, round: u32, squares_per_cell: f32) -> Option<u32> {
        let (own, root) = (&self.nodes[seed as usize], &self.nodes[self.root(seed) as usize]);
        (root.due.load(Relaxed) == round).then(|| {
            let index = |axis: usize| {
                (f32::from_bits(root.place[axis].load(Relaxed)) * squares_per_cell + 32_768.5)
                    as u32
            };
            let square = index(1) << 16 ^ index(0);
            own.round.store(round, Relaxed);
            own.square.store(square, Relaxed);
            square
        })
    }

    /// Whether what a seed's island came to in a round still stands.
    #[inline(always)]
    pub fn stands(&self, seed: u32, round: u32) -> bool {
        self.nodes[seed as usize].round.load(Relaxed) == round
    }
}
