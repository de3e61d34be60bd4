//! What the tasks of a contact stage share, and searching it.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::lanes::{Lanes, V2};
use crate::space::{Circle, CircleTree, LazyTree};
use crate::unit::index::{Grids, INTANGIBLE, SLOT};
use crate::unit::physics::Context;
use crate::unit::table::Table;

/// A search of the grids wastes nothing up to this many tests for each body.
pub(super) const FREE_TESTS: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Snapshot<'a> {
    pub table: &'a Table,
    pub grids: &'a Grids,
    /// The grids' tangible circles, if they are too piled up for the grids.
    pub tree: &'a LazyTree,
    /// By slot: the rank up to which a body kept its pushes. It alone writes that, in one pass, and the
    /// others read it in a later one. It is atomic only so that tasks can share the list.
    pub cutoffs: &'a [AtomicU32],
    pub context: &'a Context<'a>,
}

/// Whether a circle is not far smaller than a body.
#[inline(always)]
pub(super) fn is_peer(own_radius: f32, radius: f32) -> bool {
    2.0 * radius >= own_radius
}

impl Snapshot<'_> {
    #[inline(always)]
    pub fn post_cutoff(&self, slot: u32, rank: u32) {
        self.cutoffs[slot as usize].store(rank, Relaxed);
    }

    #[inline(always)]
    pub fn cutoff(&self, slot: u32) -> u32 {
        self.cutoffs[slot as usize].load(Relaxed)
    }

    /// Whether a circle of the grids is the current one of a body that collides.
    #[inline(always)]
    pub fn is_tangible(&self, id: u32) -> bool {
        id & INTANGIBLE == 0 && self.grids.holds(id)
    }

    /// Visits the other tangible circles that touch `probe`, whose id is that of a body of this radius.
    #[inline(always)]
    pub fn around<L: Lanes>(
        &self,
        probe: Circle,
        radius: f32,
        mut visit: impl FnMut(Circle) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if let Some(tree) = self.tree.get() {
            return in_tree(tree, probe, radius, &mut visit);
        }
        let (mut tested, mut flow) = (0, ControlFlow::Continue(()));
        for grid in [&self.grids.moving, &self.grids.resting] {
            if flow.is_continue() && grid.len() > 0 {
                flow = grid.overlapping_counted::<L>(
                    probe,
                    &mut tested,
                    #[inline(always)]
                    |other| {
                        let is_wanted =
                            (other.id ^ probe.id) & SLOT != 0 && self.is_tangible(other.id);
                        if is_wanted { visit(other) } else { ControlFlow::Continue(()) }
                    },
                );
            }
        }
        if tested > FREE_TESTS {
            self.count_waste(tested - FREE_TESTS);
        }
        flow
    }

    /// A search can stop at so many peers, but a grid may first test any number of other circles:
    /// those of a pile close by, or those that are small or intangible. A tree passes over them.
    #[cold]
    pub fn count_waste(&self, tests: usize) {
        let Grids { moving, resting, .. } = self.grids;
        self.tree.waste(tests, moving.len() + resting.len(), &|circles| {
            let all = moving.circles().iter().chain(resting.circles());
            circles.extend(all.filter(|circle| self.is_tangible(circle.id)));
        });
    }
}

/// Peers come first, so that a body in a heap gives up before it lists any small ones.
#[inline(never)]
fn in_tree(
    tree: &CircleTree,
    probe: Circle,
    own_radius: f32,
    visit: &mut impl FnMut(Circle) -> ControlFlow<()>,
) -> ControlFlow<()> {
    [true, false].into_iter().try_for_each(|wants_peers| {
        let reach =
            |radius| (!wants_peers || is_peer(own_radius, radius)).then_some(radius + probe.radius);
        tree.within(V2::new(probe.x, probe.y), reach, |other| {
            let is_wanted = is_peer(own_radius, other.radius) == wants_peers;
            if is_wanted && (probe.id ^ other.id) & SLOT != 0 {
                visit(other)
            } else {
                ControlFlow::Continue(())
            }
        })
    })
}
