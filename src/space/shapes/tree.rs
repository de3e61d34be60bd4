//! A hierarchy of bounding boxes that stays balanced as it is changed.
//!
//! A branch is split at the median of its boxes' centres, and is built afresh once it has seen as
//! many changes as it had boxes. So the depth is logarithmic whatever the order of the changes,
//! and each costs the square of a logarithm on average.

use std::sync::Arc;

use glam::Vec3;

use super::aabb::rounding_error;
use super::{Aabb, Sweep};
use crate::lanes::{Lanes, V3};

/// Up to this length in cells a sweep's own box is a tight enough test of branches, and is cheaper.
const SHORT: f32 = 4.0;

/// One or more boxes, each with a slot. Clones share the branches that neither has changed.
#[derive(Clone, Debug)]
pub(in crate::space) struct Tree {
    bounds: Aabb,
    node: Node,
}

#[derive(Clone, Debug)]
enum Node {
    Leaf(u32),
    Branch(Arc<Branch>),
}

#[derive(Clone, Debug)]
struct Branch {
    children: [Tree; 2],
    axis: u8,
    /// Leaves with lesser keys than this are in the first child.
    split: (f32, u32),
    changes_left: u32,
}

/// A box and its slot.
#[derive(Clone, Copy)]
pub(in crate::space) struct Leaf(pub Aabb, pub u32);

impl Leaf {
    /// Twice the centre, which orders the same.
    fn place(&self) -> V3 {
        self.0.low + self.0.high
    }

    /// The slot tells apart boxes with the same centre.
    fn key(&self, axis: u8) -> (f32, u32) {
        // Adding 0 leaves one zero, so that `<` and `total_cmp` agree.
        (Vec3::from(self.place())[axis.into()] + 0.0, self.1)
    }
}

impl Tree {
    /// There must be at least one leaf.
    pub fn build(leaves: &mut [Leaf]) -> Self {
        if let [Leaf(bounds, slot)] = *leaves {
            return Self { bounds, node: Node::Leaf(slot) };
        }
        let point = |leaf: &Leaf| Aabb::around(leaf.place(), V3::zero());
        let places = leaves.iter().map(point).fold(point(&leaves[0]), Aabb::union);
        let V3 { x, y, z } = places.high - places.low;
        let axis = if z > x.at_least(y) { 2 } else { u8::from(y > x) };
        let (count, half) = (leaves.len(), leaves.len() / 2);
        let (_, median, _) = leaves.select_nth_unstable_by(half, |a, b| {
            a.key(axis).0.total_cmp(&b.key(axis).0).then(a.1.cmp(&b.1))
        });
        let split = median.key(axis);
        let children = [Self::build(&mut leaves[..half]), Self::build(&mut leaves[half..])];
        let bounds = children[0].bounds.union(children[1].bounds);
        let branch = Branch { children, axis, split, changes_left: count as u32 };
        Self { bounds, node: Node::Branch(Arc::new(branch)) }
    }

    pub fn insert(&mut self, leaf: Leaf) {
        match &mut self.node {
            Node::Branch(branch) if branch.changes_left > 0 => {
                let branch = Arc::make_mut(branch);
                let side = branch.note_change(leaf);
                branch.children[side].insert(leaf);
                self.bounds = self.bounds.union(leaf.0);
            }
            _ => {
                let mut leaves = vec![leaf];
                self.overlapping(&self.bounds, &mut |leaf| leaves.push(leaf));
                *self = Self::build(&mut leaves);
            }
        }
    }

    /// Takes out a leaf that was put in, unless it is the only one. Gives whether it did.
    pub fn remove(&mut self, leaf: Leaf) -> bool {
        let Node::Branch(branch) = &mut self.node else { return false };
        let branch = Arc::make_mut(branch);
        let side = branch.note_change(leaf);
        if branch.children[side].remove(leaf) {
            self.bounds = branch.children[0].bounds.union(branch.children[1].bounds);
        } else {
            *self = branch.children[1 - side].clone();
        }
        true
    }

    #[inline(always)]
    pub fn overlapping(&self, bounds: &Aabb, visit: &mut impl FnMut(Leaf)) {
        if self.bounds.overlaps(bounds) {
            self.gather(bounds, visit);
        }
    }

    /// Goes down in a loop, and recurses only where both children overlap.
    fn gather(&self, bounds: &Aabb, visit: &mut impl FnMut(Leaf)) {
        let mut tree = self;
        loop {
            let children = match &tree.node {
                &Node::Leaf(slot) => return visit(Leaf(tree.bounds, slot)),
                Node::Branch(branch) => &branch.children,
            };
            let (first, second) =
                (children[0].bounds.overlaps(bounds), children[1].bounds.overlaps(bounds));
            // Which one overlaps cannot be predicted, so it is an index and not a jump.
            if first == second {
                if !first {
                    return;
                }
                children[0].gather(bounds, visit);
            }
            tree = &children[usize::from(second)];
        }
    }

    /// Visits the slots whose boxes a sweep passes through, the nearer ones mostly first. `visit`
    /// gives the distance beyond which nothing matters any more.
    #[inline]
    pub fn along(&self, sweep: &Sweep, mut visit: impl FnMut(u32) -> f32) {
        let mut probe = Probe::new(sweep);
        if sweep.length <= SHORT {
            let end = Aabb::around(sweep.at(sweep.length), probe.start.high - sweep.from);
            self.overlapping(&probe.start.union(end), &mut |Leaf(bounds, slot)| {
                if probe.meets(&bounds) {
                    probe.limit = visit(slot);
                }
            });
        } else if probe.meets(&self.bounds) {
            self.descend(&mut probe, &mut visit);
        }
    }

    fn descend(&self, probe: &mut Probe, visit: &mut impl FnMut(u32) -> f32) {
        match &self.node {
            &Node::Leaf(slot) => probe.limit = visit(slot),
            Node::Branch(branch) => {
                let near = usize::from(probe.per_cell[branch.axis.into()] < 0.0);
                for child in [&branch.children[near], &branch.children[1 - near]] {
                    if probe.meets(&child.bounds) {
                        child.descend(probe, visit);
                    }
                }
            }
        }
    }
}

impl Branch {
    /// Gives the child in which the leaf belongs.
    fn note_change(&mut self, leaf: Leaf) -> usize {
        self.changes_left = self.changes_left.saturating_sub(1);
        usize::from(leaf.key(self.axis) >= self.split)
    }
}

/// A sweep, made ready to be tested against many boxes with no division and no branch.
struct Probe {
    /// The box around the sphere at its start.
    start: Aabb,
    /// The distance that it travels for each cell along each axis.
    per_cell: Vec3,
    limit: f32,
}

impl Probe {
    #[inline]
    fn new(sweep: &Sweep) -> Self {
        let size = V3::new(sweep.length, sweep.radius, 0.0);
        let radius = sweep.radius + rounding_error(sweep.from) + rounding_error(size);
        let per_cell = |rate: f32| 1.0 / rate.abs().nonzero().times_sign_of(rate);
        Self {
            start: Aabb::around(sweep.from, V3::new(radius, radius, radius)),
            per_cell: Vec3::from(sweep.direction).map(per_cell),
            limit: sweep.length,
        }
    }

    #[inline(always)]
    fn meets(&self, bounds: &Aabb) -> bool {
        let one = Vec3::from(bounds.low - self.start.high) * self.per_cell;
        let other = Vec3::from(bounds.high - self.start.low) * self.per_cell;
        let (mut enter, mut exit) = (0.0, self.limit);
        for axis in 0..3 {
            enter = one[axis].at_most(other[axis]).at_least(enter);
            exit = one[axis].at_least(other[axis]).at_most(exit);
        }
        enter <= exit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn depth(tree: &Tree) -> usize {
        let Node::Branch(branch) = &tree.node else { return 0 };
        1 + depth(&branch.children[0]).max(depth(&branch.children[1]))
    }

    #[test]
    fn the_worst_orders_leave_it_shallow_and_selective() {
        const COUNT: u32 = 100_000;
        let in_a_row: fn(u32) -> V3 = |slot| V3::X * (slot as f32 * 0.5);
        let in_a_grid: fn(u32) -> V3 =
            |slot| V3::new((slot % 300) as f32, (slot / 300) as f32, 0.0);
        for (place, most_visits) in [(in_a_row, 1), (in_a_grid, 1), (|_| V3::Z, COUNT)] {
            let leaf = |slot| Leaf(Aabb::around(place(slot), V3::new(0.1, 0.1, 0.1)), slot);
            let mut tree = Tree::build(&mut [leaf(0)]);
            (1..COUNT).for_each(|slot| tree.insert(leaf(slot)));
            assert!(depth(&tree) <= 42, "{}", depth(&tree));

            let (target, mut visits) = (place(COUNT / 2), 0);
            tree.along(&Sweep::new(target + V3::Z * 9.0, target, 0.0), |_| {
                visits += 1;
                9.0
            });
            assert_eq!(visits, most_visits);
            assert!((1..COUNT).all(|slot| tree.remove(leaf(slot))));
            assert!(matches!(tree.node, Node::Leaf(0)));
        }
    }
}
