//! Platforms as plain boxes, and the grid that finds them.
//!
//! The first query after a change builds the grid, so a world that never asks pays nothing.

use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::shapes::{Shape, Sweep};
use super::{Circle, Grid, Intake};
use crate::lanes::{Backend, Frame, Lanes, V2, V3, kernel};
use crate::model::{Hit, PlatformId, Struck, Surface};
use crate::store::{SHARD, Workers};

/// The true middle of a platform's top face, and its orthonormal frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub position: V3,
    pub frame: Frame,
}

/// A platform's box at each end of the latest tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deck {
    pub id: PlatformId,
    /// Along the frame's forward, left and up.
    pub half_size: V3,
    pub before: Placement,
    pub after: Placement,
}

impl Deck {
    /// Its box as it is now.
    #[inline]
    pub fn shape(&self) -> Shape {
        Shape::cuboid(self.centre(self.after), self.half_size, self.after.frame)
    }

    /// The centre and the radius of the largest ball in that box.
    pub fn inner_ball(&self) -> (V3, f32) {
        let V3 { x, y, z } = self.half_size;
        (self.centre(self.after), x.at_most(y).at_most(z))
    }

    #[inline]
    fn centre(&self, Placement { position, frame }: Placement) -> V3 {
        position - frame.up * self.half_size.z
    }

    /// The centre and the radius of a ball that holds the box all through the tick.
    pub fn outer_ball(&self) -> (V3, f32) {
        let (from, to) = (self.centre(self.before), self.centre(self.after));
        (from.lerp(to, 0.5), self.half_size.length() + 0.5 * (to - from).length())
    }

    /// Its box as the tick began.
    pub fn shape_before(&self) -> Shape {
        Shape::cuboid(self.centre(self.before), self.half_size, self.before.frame)
    }

    /// Its box at its present height, when it has made a share of the rest of its move.
    #[inline]
    pub fn shape_at(&self, share: f32) -> Shape {
        let (before, after) = (self.before, self.after);
        if share >= 1.0 {
            return self.shape();
        }
        let position = before.position.lerp(after.position, share).with_z(after.position.z);
        let turned = before.frame != after.frame;
        let frame = if turned { before.frame.mixed(after.frame, share) } else { after.frame };
        Shape::cuboid(self.centre(Placement { position, frame }), self.half_size, frame)
    }

    #[inline]
    pub fn has_moved(&self) -> bool {
        self.before != self.after
    }

    /// How far it went up in the latest tick, if it did.
    #[inline]
    pub fn rise(&self) -> f32 {
        (self.after.position.z - self.before.position.z).at_least(0.0)
    }

    /// The least height of any part of it, at either end of the tick.
    #[inline]
    pub fn lowest(&self) -> f32 {
        self.shape_before().heights().start.at_most(self.shape().heights().start)
    }

    /// How far it took the part of it that began the tick at a point.
    #[inline]
    pub fn travel_of(&self, point: V3) -> V3 {
        let turned = self.before.frame != self.after.frame;
        if turned {
            self.carried(point) - point
        } else {
            self.after.position - self.before.position
        }
    }

    /// The furthest that any part of it within `radius` of a point went in the ground plane.
    pub fn travel_near(&self, point: V3, radius: f32) -> f32 {
        let (before, after) = (self.before.frame, self.after.frame);
        let turn = (after.forward - before.forward).length() + (after.up - before.up).length();
        self.travel_of(point).flat_length() + turn * radius
    }

    /// Where a point would be now, had it been fixed to the deck as the tick began.
    pub fn carried(&self, point: V3) -> V3 {
        let (before, after) = (self.before.frame, self.after.frame);
        let offset = point - self.before.position;
        self.after.position
            + after.forward * offset.dot(before.forward)
            + after.left() * offset.dot(before.left())
            + after.up * offset.dot(before.up)
    }

    /// A circle that holds the box at both ends of the tick, with room for rounding.
    #[inline]
    pub fn circle(&self) -> Circle {
        let (from, to) = (self.centre(self.before), self.centre(self.after));
        let V3 { x, y, .. } = from.lerp(to, 0.5);
        let radius = self.half_size.length() + 0.5 * (to - from).flat_length();
        let rounding = (x.abs() + y.abs() + radius) * 1.0e-5;
        Circle { x, y, radius: radius + rounding, id: self.id.0.slot() as u32 }
    }

    /// Whether that circle is within `range` of a point.
    #[inline]
    pub fn is_near(&self, point: V2, range: f32) -> bool {
        let Circle { x, y, radius, .. } = self.circle();
        (point - V2::new(x, y)).length() < radius + 0.999 * range
    }
}

/// Whatever owns the platforms. Their boxes are read where they lie, and never copied in bulk.
pub(crate) trait DeckSource: Sync {
    fn count(&self) -> usize;
    /// Visits the slots that are in use.
    fn for_each_slot(&self, visit: &mut dyn FnMut(usize));
    /// `None` for a slot that is not in use.
    fn deck(&self, slot: usize) -> Option<Deck>;
    fn has(&self, id: PlatformId) -> bool;
    fn surface(&self, id: PlatformId) -> Surface;
}

#[derive(Debug, Default)]
struct Sorted {
    grid: Grid,
    circles: Vec<Circle>,
    intakes: Vec<Intake>,
}

/// The grid of a [`DeckSource`]'s bounding circles.
#[derive(Debug, Default)]
pub(crate) struct DeckIndex {
    ready: OnceLock<Sorted>,
    /// The buffers while the grid is out of date.
    spare: Mutex<Sorted>,
}

impl DeckIndex {
    /// To be called when a platform has moved or been added. One that is removed is passed over.
    pub fn expire(&mut self) {
        if let Some(sorted) = self.ready.take() {
            *self.spare.get_mut().unwrap_or_else(PoisonError::into_inner) = sorted;
        }
    }

    fn grid(&self, source: &dyn DeckSource, backend: Backend) -> &Grid {
        let sort = || {
            let mut sorted =
                std::mem::take(&mut *self.spare.lock().unwrap_or_else(PoisonError::into_inner));
            let Sorted { grid, circles, intakes } = &mut sorted;
            circles.clear();
            source.for_each_slot(&mut |slot| {
                circles.extend(source.deck(slot).map(|deck| deck.circle()));
            });
            intakes.resize_with(circles.len().div_ceil(SHARD), Intake::default);
            for (intake, circles) in intakes.iter_mut().zip(circles.chunks(SHARD)) {
                intake.fill(circles.len(), |room| room[..circles.len()].copy_from_slice(circles));
            }
            // The other threads may be waiting for this very call.
            grid.build(intakes, backend, &Workers::new(1));
            sorted
        };
        &self.ready.get_or_init(sort).grid
    }
}

/// A view of all platforms, which any number of threads can share.
#[derive(Clone, Copy)]
pub(crate) struct Decks<'a> {
    pub source: &'a dyn DeckSource,
    pub index: &'a DeckIndex,
    pub backend: Backend,
}

impl Decks<'_> {
    pub fn is_empty(&self) -> bool {
        self.source.count() == 0
    }

    /// Builds the grid now, if a query would have to.
    pub fn prepare(&self) {
        self.index.grid(self.source, self.backend);
    }

    pub fn get(&self, id: PlatformId) -> Option<Deck> {
        self.source.deck(id.0.slot()).filter(|deck| deck.id == id)
    }

    /// Visits each deck that is within `range` of a point in the ground plane, or was as the latest
    /// tick began. Some that are further come too. Neither they nor the order may show in a result.
    pub fn near(&self, centre: V2, range: f32, mut visit: impl FnMut(Deck)) {
        if self.is_empty() {
            return;
        }
        let probe = Circle { x: centre.x, y: centre.y, radius: range, id: 0 };
        let grid = self.index.grid(self.source, self.backend);
        deck_query(self.backend, grid, probe, &mut |slot| {
            self.source.deck(slot).into_iter().for_each(&mut visit);
        });
    }

    /// The nearer of `first` and the sweep's first hit on a deck.
    pub fn trace(&self, sweep: &Sweep, first: Option<Hit>) -> Option<Hit> {
        if self.is_empty() {
            return first;
        }
        sweep.in_pieces(first, |centre, range| {
            let mut first = None;
            self.near(centre, range, |deck| {
                if let Some(contact) = deck.shape().sweep(sweep) {
                    let hit = contact.on(Struck::Platform(deck.id), self.source.surface(deck.id));
                    first = Hit::first(first, Some(hit));
                }
            });
            first
        })
    }
}

kernel! {
    fn deck_query(grid: &Grid, probe: Circle, visit: &mut dyn FnMut(usize)) = overlapping
}

#[inline(always)]
fn overlapping<L: Lanes>(grid: &Grid, probe: Circle, visit: &mut dyn FnMut(usize)) {
    _ = grid.overlapping::<L>(
        probe,
        #[inline(always)]
        |circle| {
            visit(circle.id as usize);
            ControlFlow::Continue(())
        },
    );
}
