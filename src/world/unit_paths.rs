//! How the units moved in a tick, for sensors to sweep.

use std::ops::ControlFlow;

use crate::control::{Detours, MOST_CORNERS};
use crate::lanes::{Lanes, V2, V3};
use crate::space::{Circle, LazyTree, Targets};
use crate::store::{Bits, SHARD};
use crate::trigger::PathPoint;
use crate::unit::{Groups, Table};

/// The longest move, in cells, that is found by widening a search of the units' grid. Longer ones are
/// kept apart, so that one fast unit does not make every sensor search far and wide.
const SHORT_MOVE: f32 = 2.0;

pub(super) type PathBuffer = [PathPoint; MOST_CORNERS + 2];

/// Scratch that only a world with swept sensors fills.
#[derive(Debug, Default)]
pub(super) struct UnitPaths {
    /// The units that were put somewhere before the tick's motion, and where, by slot. The target table
    /// has them come from their old places, but they cross nothing on the way.
    placed: Vec<(usize, V3)>,
    /// No short move strays further than this from where its unit is now.
    pub margin: f32,
    /// A circle round each long move.
    long_moves: Vec<Circle>,
    tree: LazyTree,
}

impl UnitPaths {
    pub fn clear(&mut self) {
        self.placed.clear();
        self.long_moves.clear();
        self.tree.expire();
        self.margin = 0.0;
    }

    /// To be called just before the units move.
    pub fn begin(&mut self, table: &Table) {
        self.clear();
        for_each_slot(
            table,
            |groups| &groups.awake,
            |slot| {
                let position = V3::from(table.position(slot));
                if position != table.targets.after(Targets::row_of(slot)).0 {
                    self.placed.push((slot, position));
                }
            },
        );
    }

    /// To be called once they are where the tick leaves them.
    pub fn finish(&mut self, table: &Table, detours: &Detours) {
        let (mut buffer, mut longest) = (PathBuffer::default(), 0.0);
        for_each_slot(
            table,
            |groups| groups.awake.or(&groups.lagging),
            |slot| {
                let points = self.trace(slot, table, detours, &mut buffer);
                let furthest_from = |centre: V2| {
                    let gaps = points.iter().map(|point| level(point.position) - centre);
                    gaps.map(V2::length_squared).fold(0.0, f32::at_least)
                };
                let squared = furthest_from(table.point(slot));
                if squared <= SHORT_MOVE * SHORT_MOVE {
                    longest = squared.at_least(longest);
                } else {
                    let centre =
                        level(points[0].position + points[points.len() - 1].position) * 0.5;
                    let radius = furthest_from(centre).sqrt() * 1.001;
                    self.long_moves.push(Circle {
                        x: centre.x,
                        y: centre.y,
                        radius,
                        id: slot as u32,
                    });
                }
            },
        );
        self.margin = longest.sqrt() * 1.001;
    }

    /// A unit's path.
    #[inline]
    pub fn trace<'a>(
        &self,
        slot: usize,
        table: &Table,
        detours: &Detours,
        buffer: &'a mut PathBuffer,
    ) -> &'a [PathPoint] {
        let (start, end) = self.ends(slot, table, detours);
        buffer[0] = PathPoint { share: 0.0, position: start };
        let mut last = 1;
        // A command may have put it elsewhere since it decided.
        let corners = detours.corners(slot).filter(|corner| corner.from == level(start));
        for corner in corners.take(MOST_CORNERS) {
            let position = V3::new(corner.point.x, corner.point.y, start.z);
            buffer[last] = PathPoint { share: corner.share, position };
            last += 1;
        }
        buffer[last] = PathPoint { share: 1.0, position: end };
        &buffer[..=last]
    }

    /// Where a unit's motion began and ended.
    #[inline]
    pub fn ends(&self, slot: usize, table: &Table, detours: &Detours) -> (V3, V3) {
        let start = match self.placed.binary_search_by_key(&slot, |&(slot, _)| slot) {
            Ok(index) => self.placed[index].1,
            Err(_) => table.position_before(slot),
        };
        // A correction that is shorter than the move amends it, and a longer one is a teleport.
        let now = V3::from(table.position(slot));
        let is_teleport =
            |&end: &V3| level(now - end).length() > level(end - start).length() + 1.0e-3;
        (start, detours.uncorrected(slot).filter(is_teleport).unwrap_or(now))
    }

    /// Adds to some sorted slots those of the long moves that may have come within range of a point.
    pub fn add_long_moves(&self, centre: V2, range: f32, slots: &mut Vec<u32>) {
        let count = slots.len();
        if let Some(tree) = self.tree.get() {
            _ = tree.within(
                centre,
                |radius| Some(range + radius),
                |circle| {
                    slots.push(circle.id);
                    ControlFlow::Continue(())
                },
            );
        } else if !self.long_moves.is_empty() {
            let is_near = |&&Circle { x, y, radius, .. }: &&Circle| {
                (V2::new(x, y) - centre).length_squared() <= (range + radius) * (range + radius)
            };
            slots.extend(self.long_moves.iter().filter(is_near).map(|circle| circle.id));
            let all = self.long_moves.len();
            self.tree.waste(all, all, &|circles| circles.extend(&self.long_moves));
        }
        if slots.len() > count {
            slots.sort_unstable();
            slots.dedup();
        }
    }
}

/// Visits the units that exist and are in a set.
#[inline]
fn for_each_slot<'a, Set: Bits>(
    table: &'a Table,
    set: impl Fn(&'a Groups) -> Set,
    mut visit: impl FnMut(usize),
) {
    for (shard, groups) in table.groups.iter().enumerate() {
        set(groups).and(groups.live()).iter().for_each(|slot| visit(shard * SHARD + slot));
    }
}

fn level(point: V3) -> V2 {
    V2::new(point.x, point.y)
}
