//! A bounding volume hierarchy of moving spheres, for searches that a grid would make quadratic.
//!
//! A grid's cells are no smaller than its circles, so it cannot tell apart a crowd in one cell, and it
//! is slow to find the nearest of a crowd that is far off. The tree halves any set, however packed.
//! Each node knows its lowest id, so ties are pruned too. The grid's own tree holds still circles in
//! the plane, which cannot order swept hits or part units that are one above another.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::lanes::{Lanes, V2, V3};

/// The most spheres in a leaf.
const LEAF: usize = 8;
/// Rounding moves a sphere test by less than this share of the lengths in it.
const ROUNDING: f32 = 4.0e-6;

/// A sphere's centre and radius as a tick begins and ends.
pub(crate) type Rows = [[f32; 4]; 2];

/// A key and an id. The lower key wins, and then the lower id.
pub(super) type Candidate = (f32, u32);

/// Which spheres a search is for: those that have any of some marks, and perhaps only those that are free.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted {
    pub marks: u64,
    pub only_free: bool,
}

/// Gives a sphere's marks by its id: all of them, and the same again if it is free.
pub(super) type MarksOf<'a> = &'a dyn Fn(u32) -> [u64; 2];

/// The least and the greatest of each number of some spheres.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    low: Rows,
    high: Rows,
}

impl Extent {
    /// No more than [`edge_distance`] to any of them as the tick ends. That holds after rounding too,
    /// since each operation is monotonic, and it is exact if they are all the same.
    #[inline]
    pub fn least_edge_distance(&self, from: V2) -> f32 {
        let (low, high) = (self.low[1], self.high[1]);
        let nearest = V2::new(from.x.within(low[0], high[0]), from.y.within(low[1], high[1]));
        edge_distance(from, nearest, high[3])
    }

    #[inline]
    pub fn is_one_sphere(&self) -> bool {
        self.low == self.high
    }

    /// A sphere that holds them all through the tick, with room for the rounding of a test whose own
    /// lengths add up to `size`. If they are all the same it is that very sphere.
    #[inline]
    pub fn enclosing_sphere(&self, size: f32) -> Rows {
        if self.is_one_sphere() {
            return self.low;
        }
        let point = |[x, y, z, _]: [f32; 4]| V3::new(x, y, z);
        let halves = [0, 1].map(|end| (point(self.high[end]) - point(self.low[end])) * 0.5);
        let centres = [0, 1].map(|end| point(self.low[end]) + halves[end]);
        let spread = halves[0].length_squared().at_least(halves[1].length_squared()).sqrt();
        let radius = self.high[1][3] + spread;
        let size = size + radius + centres[0].length() + centres[1].length();
        centres.map(|centre| centre.row(radius + size * ROUNDING))
    }
}

/// From a point to the edge of a disc, or 0 from inside it.
#[inline(always)]
pub(crate) fn edge_distance(from: V2, centre: V2, radius: f32) -> f32 {
    ((centre - from).length() - radius).at_least(0.0)
}

/// Node `n` has the children `2n + 1` and `2n + 2`, which halve its run of the spheres.
#[derive(Debug, Default)]
pub(super) struct SphereTree {
    spheres: Vec<(Rows, u32)>,
    nodes: Vec<(Extent, u32)>,
    /// By node: the marks of the spheres under it, and of those that were free when it was last searched.
    marks: Vec<(u64, AtomicU64)>,
}

impl SphereTree {
    pub fn rebuild(&mut self, spheres: impl Iterator<Item = (Rows, u32)>) {
        self.spheres.clear();
        self.spheres.extend(spheres);
        // The order that they come in is a grid's, which must not show in an approximate search.
        self.spheres.sort_unstable_by_key(|&(_, id)| id);
        let leaves = self.spheres.len().div_ceil(LEAF).next_power_of_two();
        self.nodes.resize(2 * leaves, Default::default());
        if !self.spheres.is_empty() {
            split(&mut self.nodes, 0, &mut self.spheres);
        }
    }

    /// Lets searches pass over the nodes that have nothing [`Wanted`].
    pub fn mark(&mut self, marks_of: MarksOf) {
        fn fill(
            all: &mut [(u64, AtomicU64)],
            node: usize,
            spheres: &[(Rows, u32)],
            marks_of: MarksOf,
        ) -> [u64; 2] {
            let (left, right) = spheres.split_at(spheres.len() / 2);
            let marks = match spheres.len() <= LEAF {
                true => union(spheres.iter().map(|&(_, id)| marks_of(id))),
                false => union([
                    fill(all, 2 * node + 1, left, marks_of),
                    fill(all, 2 * node + 2, right, marks_of),
                ]),
            };
            all[node] = (marks[0], marks[1].into());
            marks
        }
        self.marks.resize_with(self.nodes.len(), Default::default);
        fill(&mut self.marks, 0, &self.spheres, marks_of);
    }

    /// Visits each sphere whose key and id are below `limit`, which a visit may lower, and gives how
    /// many keys it took. The key of several spheres must be no more than that of any one, and `None`
    /// only if each one's is.
    ///
    /// A marked tree can be given a `filter`. It then learns which spheres have ceased to be free, which they may do
    /// only between the searches of one thread.
    pub fn search(
        &self,
        filter: Option<(Wanted, MarksOf)>,
        key: &impl Fn(&Extent) -> Option<f32>,
        limit: &mut Candidate,
        visit: &mut impl FnMut(Candidate, &mut Candidate),
    ) -> usize {
        self.descend((0, &self.spheres), filter, key, limit, visit)
    }

    fn descend(
        &self,
        (node, spheres): (usize, &[(Rows, u32)]),
        filter: Option<(Wanted, MarksOf)>,
        key: &impl Fn(&Extent) -> Option<f32>,
        limit: &mut Candidate,
        visit: &mut impl FnMut(Candidate, &mut Candidate),
    ) -> usize {
        let free = |node: usize| self.marks[node].1.load(Relaxed);
        if filter.is_some_and(|(it, _)| {
            it.marks & if it.only_free { free(node) } else { self.marks[node].0 } == 0
        }) {
            return 0;
        }
        let learner = filter.filter(|(wanted, _)| wanted.only_free).map(|(_, marks_of)| marks_of);
        let learn = |marks: u64| {
            if marks != free(node) {
                self.marks[node].1.store(marks, Relaxed);
            }
        };
        if spheres.len() <= LEAF {
            learner
                .into_iter()
                .for_each(|marks_of| learn(union(spheres.iter().map(|&(_, id)| marks_of(id)))[1]));
            for &(rows, id) in spheres {
                let found = key(&Extent { low: rows, high: rows }).map(|key| (key, id));
                if let Some(found) = found.filter(|found| found < limit) {
                    visit(found, limit);
                }
            }
            return spheres.len();
        }
        let (left, right) = spheres.split_at(spheres.len() / 2);
        let mut children = [(2 * node + 1, left), (2 * node + 2, right)].map(|child| {
            let (extent, lowest_id) = &self.nodes[child.0];
            (key(extent).map(|key| (key, *lowest_id)), child)
        });
        if children[1].0 < children[0].0 {
            children.reverse();
        }
        let mut work = children.len();
        for (best, child) in children {
            if best.is_some_and(|best| best < *limit) {
                work += self.descend(child, filter, key, limit, visit);
            }
        }
        learner.into_iter().for_each(|_| learn(free(2 * node + 1) | free(2 * node + 2)));
        work
    }
}

fn union(marks: impl IntoIterator<Item = [u64; 2]>) -> [u64; 2] {
    marks.into_iter().fold([0; 2], |all, own| [all[0] | own[0], all[1] | own[1]])
}

/// Splits at the median of whichever number varies most, and among equals by id.
fn split(nodes: &mut [(Extent, u32)], node: usize, spheres: &mut [(Rows, u32)]) {
    let (mut low, mut high, mut lowest_id) = (spheres[0].0, spheres[0].0, u32::MAX);
    for (rows, id) in &*spheres {
        let ends = low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut());
        for ((low, high), &number) in ends.zip(rows.as_flattened()) {
            (*low, *high) = (number.at_most(*low), number.at_least(*high));
        }
        lowest_id = lowest_id.min(*id);
    }
    nodes[node] = (Extent { low, high }, lowest_id);
    if spheres.len() > LEAF {
        let width = |axis: usize| high.as_flattened()[axis] - low.as_flattened()[axis];
        let axis =
            (1..8).fold(0, |widest, axis| if width(axis) > width(widest) { axis } else { widest });
        let middle = spheres.len() / 2;
        spheres.select_nth_unstable_by(middle, |(one, id), (other, other_id)| {
            one.as_flattened()[axis].total_cmp(&other.as_flattened()[axis]).then(id.cmp(other_id))
        });
        let (left, right) = spheres.split_at_mut(middle);
        split(nodes, 2 * node + 1, left);
        split(nodes, 2 * node + 2, right);
    }
}
