//! A k-d tree of circles, for searches that a grid or a scan would make quadratic.
//!
//! It is implicit and balanced: node `n` has the children `2n` and `2n + 1`, and each splits its
//! circles at the median. Nodes know their least id, so even circles on one point are told apart.
//! Every bound is computed as the exact test is, and rounding is monotonic, so no margin is needed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::circle::Circle;
use super::meter::count_steps;
use crate::lanes::{Lanes, V2};

/// The most circles in a leaf.
const LEAF: usize = 8;
/// What a build costs for each circle, in tests of one circle by a plain search.
const BUILD_COST: usize = 32;

/// The bounds of some circles' centres, their largest radius and their least id.
#[derive(Clone, Copy, Debug)]
struct Node {
    low: V2,
    high: V2,
    largest: f32,
    first_id: u32,
}

impl Node {
    const EMPTY: Self = Self {
        low: V2 { x: f32::MAX, y: f32::MAX },
        high: V2 { x: f32::MIN, y: f32::MIN },
        largest: 0.0,
        first_id: CircleTree::HIDDEN,
    };

    #[inline]
    fn of(&Circle { x, y, radius, id }: &Circle) -> Self {
        Self { low: V2::new(x, y), high: V2::new(x, y), largest: radius, first_id: id }
    }

    fn around(circles: &[Circle]) -> Self {
        let shown = circles.iter().filter(|circle| circle.id != CircleTree::HIDDEN);
        shown.map(Self::of).fold(Self::EMPTY, Self::union)
    }

    #[inline]
    fn union(self, other: Self) -> Self {
        Self {
            low: V2::new(self.low.x.at_most(other.low.x), self.low.y.at_most(other.low.y)),
            high: V2::new(self.high.x.at_least(other.high.x), self.high.y.at_least(other.high.y)),
            largest: self.largest.at_least(other.largest),
            first_id: self.first_id.min(other.first_id),
        }
    }

    #[inline]
    fn squared_distance(&self, point: V2) -> f32 {
        count_steps(1);
        let gap = |at: f32, low: f32, high: f32| (low - at).at_least(at - high).at_least(0.0);
        V2::new(gap(point.x, self.low.x, self.high.x), gap(point.y, self.low.y, self.high.y))
            .length_squared()
    }
}

#[derive(Debug, Default)]
pub(crate) struct CircleTree {
    circles: Vec<Circle>,
    /// The root is at 1, and the leaves are the second half.
    nodes: Vec<Node>,
}

#[derive(Debug, Default)]
pub(crate) struct NearestScratch {
    /// Of a best-first search: a key, and a node or else 0 for a circle.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    /// Of the circles that may be among the nearest few.
    keys: Vec<u64>,
}

/// Orders by a distance that is not negative, and then by id.
#[inline]
fn key(distance: f32, id: u32) -> u64 {
    u64::from(distance.to_bits()) << 32 | u64::from(id)
}

/// A search for the nearest few. Candidates are cut down by selection now and then, which costs far
/// less than keeping them in a heap.
struct Shortlist<'a, F> {
    point: V2,
    limit: usize,
    is_wanted: F,
    keys: &'a mut Vec<u64>,
    /// No key from this one up can make the list.
    bound: u64,
}

impl<F: Fn(u32) -> bool> Shortlist<'_, F> {
    #[inline]
    fn key(&self, node: &Node) -> u64 {
        key(node.squared_distance(self.point), node.first_id)
    }

    fn search(&mut self, tree: &CircleTree, node: usize) {
        if tree.is_leaf(node) {
            for circle in &tree.circles[tree.span(node)] {
                let key = self.key(&Node::of(circle));
                if key < self.bound
                    && circle.id != CircleTree::HIDDEN
                    && (self.is_wanted)(circle.id)
                {
                    self.keys.push(key);
                }
            }
            if self.keys.len() > self.limit.saturating_add(self.limit / 2) {
                self.cut();
            }
            return;
        }
        let [one, other] =
            [2 * node, 2 * node + 1].map(|child| (self.key(&tree.nodes[child]), child));
        for (key, child) in if one < other { [one, other] } else { [other, one] } {
            if key < self.bound {
                self.search(tree, child);
            }
        }
    }

    fn cut(&mut self) {
        if self.keys.len() > self.limit {
            self.bound = *self.keys.select_nth_unstable(self.limit).1;
            self.keys.truncate(self.limit);
        }
    }
}

impl CircleTree {
    /// The id of a circle that no search finds.
    pub const HIDDEN: u32 = u32::MAX;

    /// `fill` lists the circles, whose ids must differ.
    pub fn build(&mut self, fill: impl FnOnce(&mut Vec<Circle>)) {
        self.circles.clear();
        fill(&mut self.circles);
        self.split();
    }

    #[inline(never)]
    fn split(&mut self) {
        let leaves = self.circles.len().div_ceil(LEAF).next_power_of_two();
        self.nodes.resize(2 * leaves, Node::EMPTY);
        for node in 1..2 * leaves {
            let (span, before_middle) = (self.span(node), self.span(2 * node).len());
            let circles = &mut self.circles[span];
            self.nodes[node] = Node::around(circles);
            if node < leaves {
                let size = self.nodes[node].high - self.nodes[node].low;
                let along = |circle: &Circle| if size.x >= size.y { circle.x } else { circle.y };
                circles.select_nth_unstable_by(before_middle, |one, other| {
                    along(one).total_cmp(&along(other)).then(one.id.cmp(&other.id))
                });
            }
        }
    }

    #[inline]
    fn span(&self, node: usize) -> Range<usize> {
        let (depth, len) = (node.ilog2(), self.circles.len() as u64);
        let start = |rank: usize| ((rank as u64 * len) >> depth) as usize;
        start(node - (1 << depth))..start(node + 1 - (1 << depth))
    }

    #[inline]
    fn is_leaf(&self, node: usize) -> bool {
        2 * node >= self.nodes.len()
    }

    pub fn circles(&self) -> &[Circle] {
        &self.circles
    }

    /// Replaces one of [`Self::circles`], and refits the nodes above it.
    pub fn replace(&mut self, index: usize, circle: Circle) {
        self.circles[index] = circle;
        let mut node = 1;
        while !self.is_leaf(node) {
            node = 2 * node + usize::from(index >= self.span(2 * node).end);
        }
        self.nodes[node] = Node::around(&self.circles[self.span(node)]);
        while node > 1 {
            node /= 2;
            self.nodes[node] = self.nodes[2 * node].union(self.nodes[2 * node + 1]);
        }
    }

    /// Visits each circle whose centre is within `reach(radius)` of a point. The reach must not fall as
    /// the radius rises.
    pub fn within(
        &self,
        point: V2,
        reach: impl Fn(f32) -> Option<f32>,
        mut visit: impl FnMut(Circle) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let is_near = |node: &Node| {
            node.first_id != Self::HIDDEN
                && reach(node.largest).is_some_and(|far| node.squared_distance(point) <= far * far)
        };
        let mut node = 1;
        loop {
            if is_near(&self.nodes[node]) {
                if !self.is_leaf(node) {
                    node *= 2;
                    continue;
                }
                let circles = self.circles[self.span(node)].iter();
                circles.filter(|one| is_near(&Node::of(one))).try_for_each(|&one| visit(one))?;
            }
            // On to the next sibling of this node or of an ancestor.
            node = (node + 1) >> (node + 1).trailing_zeros();
            if node == 1 {
                return ControlFlow::Continue(());
            }
        }
    }

    /// The least id of those whose centres are within `range` of a point, by branch and bound.
    pub fn first_within(&self, point: V2, range: f32) -> Option<u32> {
        Some(self.least_id(1, point, range * range, Self::HIDDEN)).filter(|&id| id != Self::HIDDEN)
    }

    fn least_id(&self, node: usize, point: V2, squared_range: f32, best: u32) -> u32 {
        let is_better =
            |node: &Node| node.first_id < best && node.squared_distance(point) <= squared_range;
        if !is_better(&self.nodes[node]) {
            return best;
        }
        if self.is_leaf(node) {
            let circles = self.circles[self.span(node)].iter().map(Node::of);
            return circles.filter(is_better).fold(best, |best, one| best.min(one.first_id));
        }
        let is_swapped = self.nodes[2 * node + 1].first_id < self.nodes[2 * node].first_id;
        let first = 2 * node + usize::from(is_swapped);
        let best = self.least_id(first, point, squared_range, best);
        self.least_id(first ^ 1, point, squared_range, best)
    }

    /// The ids of the `limit` nearest that are wanted and whose centres are within `range` of a point,
    /// in no order. The lower id wins a tie.
    pub fn nearest_few(
        &self,
        (point, range): (V2, f32),
        limit: usize,
        is_wanted: impl Fn(u32) -> bool,
        NearestScratch { keys, .. }: &mut NearestScratch,
    ) -> impl Iterator<Item = u32> {
        keys.clear();
        let bound = key(range * range, Self::HIDDEN);
        let mut shortlist = Shortlist { point, limit, is_wanted, keys, bound };
        shortlist.search(self, 1);
        shortlist.cut();
        keys.iter().map(|&key| key as u32)
    }

    /// The ids of the circles whose centres are within `range` of a point, ordered by `measure` of
    /// the squared distance and then by id. The measure must not fall as that rises.
    pub fn nearest<'a>(
        &'a self,
        point: V2,
        range: f32,
        measure: impl Fn(f32) -> f32 + 'a,
        NearestScratch { queue, .. }: &'a mut NearestScratch,
    ) -> impl Iterator<Item = u32> + 'a {
        let entry = move |node: &Node, index: usize| {
            let squared = node.squared_distance(point);
            let key = key(measure(squared), node.first_id);
            let is_near = node.first_id != Self::HIDDEN && squared <= range * range;
            is_near.then_some(Reverse((key, index as u32)))
        };
        queue.clear();
        queue.extend(entry(&self.nodes[1], 1));
        std::iter::from_fn(move || {
            loop {
                let Reverse((key, node)) = queue.pop()?;
                match node as usize {
                    0 => return Some(key as u32),
                    leaf if self.is_leaf(leaf) => {
                        let circles = self.circles[self.span(leaf)].iter();
                        let entries = circles.filter_map(|circle| entry(&Node::of(circle), 0));
                        entries.for_each(|entry| queue.push(entry));
                    }
                    node => {
                        let children =
                            (2 * node..2 * node + 2).map(|at| entry(&self.nodes[at], at));
                        children.flatten().for_each(|entry| queue.push(entry));
                    }
                }
            }
        })
    }
}

/// A tree that is built once plain searches have wasted as much work as building it takes. So it
/// costs nothing where they suit. Both must give the same answers, since threads race to build it.
#[derive(Debug, Default)]
pub(crate) struct LazyTree {
    wasted: AtomicUsize,
    built: OnceLock<CircleTree>,
    /// The buffers of the last one.
    spare: Mutex<CircleTree>,
}

impl LazyTree {
    #[inline]
    pub fn get(&self) -> Option<&CircleTree> {
        self.built.get()
    }

    #[inline]
    pub fn get_mut(&mut self) -> Option<&mut CircleTree> {
        self.built.get_mut()
    }

    /// Counts circles that were tested in vain. If it is time, `fill` lists up to `len` for the tree.
    #[cold]
    pub fn waste(&self, tests: usize, len: usize, fill: &dyn Fn(&mut Vec<Circle>)) {
        #[cfg(test)]
        if super::meter::WITHOUT_TREES.get() {
            return;
        }
        if self.wasted.fetch_add(tests, Relaxed).saturating_add(tests) > BUILD_COST * len {
            self.built.get_or_init(|| {
                let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
                let mut tree = std::mem::take(&mut *spare);
                tree.build(fill);
                tree
            });
        }
    }

    /// Forgets the tree and the count, since the circles have changed.
    #[inline]
    pub fn expire(&mut self) {
        *self.wasted.get_mut() = 0;
        if let Some(tree) = self.built.take() {
            self.spare = tree.into();
        }
    }
}
