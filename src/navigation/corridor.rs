//! What stands near one path. Pulling a path taut tests hundreds of lines, which all stay within its box.

use smallvec::SmallVec;

use super::clearance::{box_round, stretches};
use super::map::{Blocker, Map};
use super::piece::is_clear_of;
use crate::lanes::{Lanes, V2};
use crate::space::shapes::Shape;

/// With this many solids, their tree is quicker than a list.
const MOST_SOLIDS: usize = 32;

pub(super) struct Corridor<'a> {
    map: &'a Map<'a>,
    /// Each has the middle and the half size of its box. It is cut short once it has too many.
    solids: SmallVec<[(V2, V2, &'a Shape); MOST_SOLIDS]>,
    blockers: &'a [Blocker],
}

impl<'a> Corridor<'a> {
    /// The path must have a point.
    pub fn new(map: &'a Map<'a>, path: &[V2], blockers: &'a mut Vec<Blocker>) -> Self {
        let corner = |pick: fn(f32, f32) -> f32| {
            path.iter().fold(path[0], |most, it| V2::new(pick(most.x, it.x), pick(most.y, it.y)))
        };
        let corners = [corner(f32::at_most), corner(f32::at_least)];
        // The second radius is room for rounding.
        let whole = box_round(corners, 2.0 * map.clearance.radius);
        let mut solids = SmallVec::new();
        map.clearance.ground.terrain.walls().near(whole.0, whole.1, |_, shape| {
            if solids.len() < MOST_SOLIDS {
                let bounds = shape.bounds();
                let (middle, half) = box_round([bounds.low.plane(), bounds.high.plane()], 0.0);
                solids.push((middle, half, shape));
            }
        });
        let is_near = |it: &&Blocker| overlap(whole, (it.centre, V2::new(it.radius, it.radius)));
        blockers.clear();
        blockers.extend(map.blockers.iter().filter(is_near));
        Self { map, solids, blockers }
    }

    /// As [`Map::sees`].
    pub fn sees(&self, from: V2, to: V2) -> bool {
        let (clearance, radius) = (&self.map.clearance, self.map.clearance.grazing_radius());
        let misses = |ends: [V2; 2]| {
            let swept = box_round(ends, radius);
            (self.solids.iter()).all(|&(middle, half, shape)| {
                !overlap(swept, (middle, half)) || is_clear_of(shape, ends, radius)
            })
        };
        let is_open = match self.solids.len() {
            0..MOST_SOLIDS => {
                clearance.misses_cells(from, to, radius) && stretches(from, to).all(misses)
            }
            _ => clearance.sees(from, to),
        };
        is_open && !Blocker::any_bars(self.blockers, [from, to], clearance.radius)
    }
}

#[inline]
fn overlap((middle, half): (V2, V2), (other, its_half): (V2, V2)) -> bool {
    let (apart, reach) = (other - middle, half + its_half);
    (apart.x.abs() <= reach.x) & (apart.y.abs() <= reach.y)
}
