//! Which seeds must be solved together: a lock-free union-find, and each body's claim.
//!
//! An island is known by its root, which is its lowest seed. A thread may come upon a seed that another
//! has only just planted, so claims and parents are released and acquired. The rest is read only in a
//! later pass.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use crate::lanes::Prefetch;
use crate::store::lengthen;

#[derive(Debug)]
struct Node {
    parent: AtomicU32,
    /// Its root as this round began.
    island: AtomicU32,
    /// For a root: the latest round in which its island is to be solved.
    due: AtomicU32,
}

#[derive(Debug)]
struct Claim {
    /// A seed of the island that has the body, counted from `Islands::first`.
    seed: AtomicU32,
    /// Where that island's solver keeps it. The solver checks this, since it may be stale.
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
        let node = || Node { parent: 0.into(), island: 0.into(), due: 0.into() };
        lengthen(&mut self.nodes, seeds, node);
        lengthen(&mut self.claims, slots, || Claim { seed: u32::MAX.into(), member: 0.into() });
    }

    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        Prefetch::entry(&self.claims, slot as usize).next::<1>();
    }

    /// Joins a seed to those that share a body with it. Its island is due in round 0.
    #[inline(always)]
    pub fn plant(&self, seed: u32, slots: [u32; 2]) {
        let node = &self.nodes[seed as usize];
        node.parent.store(seed, Relaxed);
        node.due.store(0, Relaxed);
        for slot in slots {
            if let Some(holder) = self.holder_or(slot, seed) {
                self.join(seed, holder, 0);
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

    /// Gives whether a body is an island's to solve. If it is another's, the two are joined, and are
    /// due in the next round.
    #[inline(always)]
    pub fn claim(&self, slot: u32, island: u32, round: u32) -> bool {
        let is_foreign = |&holder: &u32| self.nodes[holder as usize].island.load(Relaxed) != island;
        let rival = self.holder_or(slot, island).filter(is_foreign);
        rival.inspect(|&rival| self.join(island, rival, round + 1)).is_none()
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

    fn join(&self, mut one: u32, mut other: u32, due: u32) {
        loop {
            (one, other) = (self.root(one), self.root(other));
            let (low, high) = (one.min(other), one.max(other));
            let parent = &self.nodes[high as usize].parent;
            if low == high || parent.compare_exchange(high, low, Release, Relaxed).is_ok() {
                return self.nodes[low as usize].due.store(due, Relaxed);
            }
        }
    }

    pub fn join_all(&mut self, due: u32) {
        self.nodes[..self.len as usize].iter_mut().for_each(|node| *node.parent.get_mut() = 0);
        *self.nodes[0].due.get_mut() = due;
    }

    /// Notes which island a seed is in, as a round begins, and gives that if it is due.
    #[inline(always)]
    pub fn enter(&self, seed: u32, round: u32) -> Option<u32> {
        let island = self.root(seed);
        self.nodes[seed as usize].island.store(island, Relaxed);
        (self.nodes[island as usize].due.load(Relaxed) == round).then_some(island)
    }

    /// Whether what an island came to in a round still stands.
    #[inline(always)]
    pub fn stands(&self, island: u32, round: u32) -> bool {
        let Node { parent, due, .. } = &self.nodes[island as usize];
        parent.load(Relaxed) == island && due.load(Relaxed) == round
    }
}
