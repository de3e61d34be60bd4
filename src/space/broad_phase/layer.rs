//! One team's units, or the solids, or the platforms: a grid, and a tree for when that is too slow.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::tree::{MarksOf, Rows, SphereTree};
use crate::lanes::{Backend, Lanes};
use crate::space::{Circle, Grid, Intake};
use crate::store::Workers;

pub(super) const NO_HEIGHTS: [f32; 2] = [f32::MAX, f32::MIN];
/// With cells this much wider than a unit, most missiles' moves are within two rows.
const MARGIN: f32 = 1.25;
/// Building the tree costs about as much as testing each circle this many times.
const BUILD_COST: usize = 32;

#[cfg(test)]
thread_local! {
    /// The circles and the nodes that this thread's searches have tested.
    pub(super) static WORK: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// The tree is built once a stage's searches have wasted as much as it costs, so ordinary scenes
/// never pay for it. Threads race to that point, which is harmless: both give the same answers.
#[derive(Debug)]
pub(super) struct Layer {
    pub grid: Grid,
    /// The heights that nothing in it reaches below and above.
    pub heights: [f32; 2],
    /// See [`is_pile`].
    pub is_pile: bool,
    /// The circles and the heights of each part that it is built from.
    pub intakes: Vec<Intake>,
    pub part_heights: Vec<[f32; 2]>,
    waste: AtomicUsize,
    tree: OnceLock<SphereTree>,
    /// The buffers of an earlier tree.
    spare: Mutex<SphereTree>,
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            grid: Grid::with_margin(MARGIN),
            heights: [0.0; 2],
            is_pile: false,
            intakes: Vec::new(),
            part_heights: Vec::new(),
            waste: AtomicUsize::new(0),
            tree: OnceLock::new(),
            spare: Mutex::default(),
        }
    }
}

/// Whether they are very many, and 16 or more to each square cell of their bounds. Unlike
/// [`Layer::is_crowded`] it depends on nothing but the circles, so a result may depend on it.
fn is_pile(circles: &[Circle]) -> bool {
    const FEWEST: usize = 1024;
    const DENSITY: f32 = 16.0;
    if circles.len() < FEWEST {
        return false;
    }
    let (mut low, mut high) = ([f32::MAX; 2], [f32::MIN; 2]);
    // A few circles are enough to show that an ordinary army is too wide.
    circles.chunks(64).all(|some| {
        for circle in some {
            low = [circle.x.at_most(low[0]), circle.y.at_most(low[1])];
            high = [circle.x.at_least(high[0]), circle.y.at_least(high[1])];
        }
        (high[0] - low[0] + 1.0) * (high[1] - low[1] + 1.0) * DENSITY <= circles.len() as f32
    })
}

impl Layer {
    pub fn build(&mut self, backend: Backend, workers: &Workers) {
        self.grid.build(&mut self.intakes, backend, workers);
        let widen =
            |[low, high]: [f32; 2], part: &[f32; 2]| [low.at_most(part[0]), high.at_least(part[1])];
        self.heights = self.part_heights.iter().fold(NO_HEIGHTS, widen);
        self.is_pile = is_pile(self.grid.circles());
    }

    /// Counts the tests that a search made. Those beyond what is `fair` for it are waste.
    #[inline]
    pub fn charge(&self, work: usize, fair: usize) {
        #[cfg(test)]
        WORK.set(WORK.get() + work);
        if work > fair {
            self.waste.fetch_add(work - fair, Relaxed);
        }
    }

    /// Whether searches should take the tree.
    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.waste.load(Relaxed) > self.tree_cost()
    }

    fn tree_cost(&self) -> usize {
        BUILD_COST * self.grid.len()
    }

    /// The tree of the circles that `rows_of` has a sphere for. The first call decides which those are.
    pub fn tree(
        &self,
        rows_of: &dyn Fn(Circle) -> Option<Rows>,
        marks_of: Option<MarksOf>,
    ) -> &SphereTree {
        self.tree.get_or_init(|| {
            let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
            spare.rebuild(
                self.grid.circles().iter().filter_map(|&one| Some((rows_of(one)?, one.id))),
            );
            marks_of.into_iter().for_each(|marks_of| spare.mark(marks_of));
            self.charge(self.tree_cost(), usize::MAX);
            std::mem::take(&mut spare)
        })
    }

    /// Starts a stage whose searches want other circles than the last one's did.
    pub fn reset(&mut self) {
        self.waste = AtomicUsize::new(0);
        if let Some(tree) = self.tree.take() {
            self.spare = Mutex::new(tree);
        }
    }

    /// Has the tree built anew if searches through it have wasted that much again, as they do on the dead.
    pub fn refresh(&mut self) {
        if *self.waste.get_mut() > 2 * self.tree_cost() {
            self.reset();
            self.waste = AtomicUsize::new(self.tree_cost() + 1);
        }
    }
}
