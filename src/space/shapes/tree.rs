//! A hierarchy of bounding boxes that stays balanced as it is changed.
//!
//! A branch has up to four children, whose boxes are tested at once. It is split twice at the median of its boxes'
//! centres, and is built afresh once it has seen as many changes as it had boxes. So the depth is logarithmic
//! whatever the order of the changes, and each costs the square of a logarithm on average.

use std::sync::Arc;

use glam::Vec3;
use wide::f32x4;

use super::aabb::rounding_error;
use super::{Aabb, Sweep};
use crate::lanes::{Lanes, V3, lanes_of};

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

#[derive(Clone, Debug, Default)]
struct Branch {
    /// The children's boxes, by axis.
    lows: [f32x4; 3],
    highs: [f32x4; 3],
    /// A bit for each child that there is. There are at least two.
    present: u16,
    children: [Option<Node>; 4],
    /// Between the halves, and within each of them.
    splits: [Split; 3],
    changes_left: u32,
}

/// Leaves with lesser keys than this along an axis are on its first side.
#[derive(Clone, Copy, Debug, Default)]
struct Split {
    axis: u8,
    key: (f32, u32),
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

impl Split {
    /// Orders some leaves about the median of their longest axis, and gives its two sides. The first may be empty.
    fn of(leaves: &mut [Leaf]) -> (Self, [&mut [Leaf]; 2]) {
        let point = |leaf: &Leaf| Aabb::around(leaf.place(), V3::zero());
        let places = leaves.iter().map(point).fold(point(&leaves[0]), Aabb::union);
        let V3 { x, y, z } = places.high - places.low;
        let (axis, half) = (if z > x.at_least(y) { 2 } else { u8::from(y > x) }, leaves.len() / 2);
        let (_, median, _) = leaves.select_nth_unstable_by(half, |a, b| {
            a.key(axis).0.total_cmp(&b.key(axis).0).then(a.1.cmp(&b.1))
        });
        (Self { axis, key: median.key(axis) }, leaves.split_at_mut(half).into())
    }

    fn side_of(&self, leaf: Leaf) -> usize {
        usize::from(leaf.key(self.axis) >= self.key)
    }
}

impl Tree {
    /// There must be at least one leaf.
    pub fn build(leaves: &mut [Leaf]) -> Self {
        if let [Leaf(bounds, slot)] = *leaves {
            return Self { bounds, node: Node::Leaf(slot) };
        }
        let mut branch = Branch { changes_left: leaves.len() as u32, ..Branch::default() };
        let halves;
        (branch.splits[0], halves) = Split::of(leaves);
        for (half, leaves) in halves.into_iter().enumerate() {
            let quarters;
            (branch.splits[1 + half], quarters) = Split::of(leaves);
            for (index, leaves) in (2 * half..).zip(quarters).filter(|it| !it.1.is_empty()) {
                branch.put(index, Self::build(leaves));
            }
        }
        Self { bounds: branch.bounds(), node: Node::Branch(Arc::new(branch)) }
    }

    pub fn insert(&mut self, leaf: Leaf) {
        match &mut self.node {
            Node::Branch(branch) if branch.changes_left > 0 => {
                let branch = Arc::make_mut(branch);
                let index = branch.note_change(leaf);
                let mut child = branch.take(index);
                child.iter_mut().for_each(|child| child.insert(leaf));
                branch.put(index, child.unwrap_or_else(|| Self::build(&mut [leaf])));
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
        let index = branch.note_change(leaf);
        let mut child = branch.take(index).expect("the leaf was put in");
        if child.remove(leaf) {
            branch.put(index, child);
        }
        self.bounds = branch.bounds();
        if branch.present.is_power_of_two() {
            *self = branch.take(branch.present.ilog2() as usize).expect("it is present");
        }
        true
    }

    #[inline(always)]
    pub fn overlapping(&self, bounds: &Aabb, visit: &mut impl FnMut(Leaf)) {
        match &self.node {
            _ if !self.bounds.overlaps(bounds) => {}
            &Node::Leaf(slot) => visit(Leaf(self.bounds, slot)),
            Node::Branch(branch) => branch.gather(&[bounds.low, bounds.high].map(splat), visit),
        }
    }

    /// Visits the slots whose boxes a sweep may pass through, the nearer ones mostly first. `visit`
    /// gives the distance beyond which nothing matters any more.
    #[inline]
    pub fn along(&self, sweep: &Sweep, mut visit: impl FnMut(u32) -> f32) {
        match &self.node {
            &Node::Leaf(slot) => _ = visit(slot),
            Node::Branch(branch) => branch.descend(&mut Probe::new(sweep), &mut visit),
        }
    }
}

impl Branch {
    /// Gives the child in which the leaf belongs.
    fn note_change(&mut self, leaf: Leaf) -> usize {
        self.changes_left = self.changes_left.saturating_sub(1);
        let half = self.splits[0].side_of(leaf);
        2 * half + self.splits[1 + half].side_of(leaf)
    }

    fn put(&mut self, index: usize, Tree { bounds, node }: Tree) {
        for (rows, corner) in [(&mut self.lows, bounds.low), (&mut self.highs, bounds.high)] {
            (0..3).for_each(|axis| rows[axis].as_mut_array()[index] = Vec3::from(corner)[axis]);
        }
        (self.children[index], self.present) = (Some(node), self.present | 1 << index);
    }

    fn take(&mut self, index: usize) -> Option<Tree> {
        self.present &= !(1 << index);
        Some(Tree { node: self.children[index].take()?, bounds: self.bounds_of(index) })
    }

    #[inline(always)]
    fn bounds_of(&self, index: usize) -> Aabb {
        let corner = |rows: &[f32x4; 3]| Vec3::from(rows.map(|row| row.as_array()[index])).into();
        Aabb { low: corner(&self.lows), high: corner(&self.highs) }
    }

    fn bounds(&self) -> Aabb {
        let each = lanes_of(self.present).map(|index| self.bounds_of(index));
        each.reduce(Aabb::union).expect("it has a child")
    }

    fn gather(&self, corners @ [low, high]: &[[f32x4; 3]; 2], visit: &mut impl FnMut(Leaf)) {
        let along =
            |axis: usize| self.lows[axis].simd_le(high[axis]) & low[axis].simd_le(self.highs[axis]);
        for index in lanes_of((along(0) & along(1) & along(2)).to_bitmask() as u16 & self.present) {
            match &self.children[index % 4] {
                &Some(Node::Leaf(slot)) => visit(Leaf(self.bounds_of(index % 4), slot)),
                Some(Node::Branch(branch)) => branch.gather(corners, visit),
                None => {}
            }
        }
    }

    fn descend(&self, probe: &mut Probe, visit: &mut impl FnMut(u32) -> f32) {
        let (mut enter, mut exit) = (f32x4::ZERO, f32x4::splat(probe.limit));
        for axis in 0..3 {
            let one = (self.lows[axis] - probe.high[axis]) * probe.per_cell[axis];
            let other = (self.highs[axis] - probe.low[axis]) * probe.per_cell[axis];
            (enter, exit) =
                (one.fast_min(other).fast_max(enter), one.fast_max(other).fast_min(exit));
        }
        let (mut met, enter) =
            (enter.simd_le(exit).to_bitmask() as u16 & self.present, enter.to_array());
        // The distances are not negative, so they order as their bits do.
        while let Some(index) = lanes_of(met).min_by_key(|index| enter[index % 4].abs().to_bits()) {
            met ^= 1 << index;
            match &self.children[index % 4] {
                _ if enter[index % 4] > probe.limit => return,
                &Some(Node::Leaf(slot)) => probe.limit = visit(slot),
                Some(Node::Branch(branch)) => branch.descend(probe, visit),
                None => {}
            }
        }
    }
}

/// A sweep, made ready to be tested against many boxes with no division and no branch.
struct Probe {
    /// The corners of the box around the sphere at its start.
    low: [f32x4; 3],
    high: [f32x4; 3],
    /// The distance that it travels for each cell along each axis.
    per_cell: [f32x4; 3],
    limit: f32,
}

impl Probe {
    #[inline]
    fn new(sweep: &Sweep) -> Self {
        let size = V3::new(sweep.length, sweep.radius, 0.0);
        let radius = sweep.radius + rounding_error(sweep.from) + rounding_error(size);
        let Aabb { low, high } = Aabb::around(sweep.from, V3::new(radius, radius, radius));
        let per_cell = |rate: f32| 1.0 / rate.abs().nonzero().times_sign_of(rate);
        let per_cell = splat(Vec3::from(sweep.direction).map(per_cell).into());
        Self { low: splat(low), high: splat(high), per_cell, limit: sweep.length }
    }
}

#[inline(always)]
fn splat(V3 { x, y, z }: V3) -> [f32x4; 3] {
    [x, y, z].map(f32x4::splat)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn depth(node: &Node) -> usize {
        let Node::Branch(branch) = node else { return 0 };
        1 + branch.children.iter().flatten().map(depth).max().unwrap()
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
            assert!(depth(&tree.node) <= 24, "{}", depth(&tree.node));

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
