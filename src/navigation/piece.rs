//! Convex obstacles, and finding room for a disc among them.

use smallvec::SmallVec;

use crate::lanes::{Lanes, V2};
use crate::space::shapes::{Gap, Shape};

/// The most pushes that fit a disc, and the most times that a line is halved.
const PUSHES: usize = 6;
const HALVINGS: u32 = 7;

#[derive(Clone, Copy, Debug)]
pub(super) enum Piece {
    /// A run of cells.
    Cells {
        middle: V2,
        half: V2,
    },
    Solid(Shape),
    /// All that is behind a side of the world's bounds.
    Bound {
        point: V2,
        normal: V2,
    },
}

impl Piece {
    #[inline]
    pub fn gap(&self, point: V2) -> Gap {
        match *self {
            Self::Cells { middle, half } => Gap::from_rectangle(half, point - middle),
            Self::Solid(ref shape) => shape.gap(point),
            Self::Bound { point: on, normal } => Gap { normal, distance: (point - on).dot(normal) },
        }
    }
}

/// A point, and how it stands to something convex.
type Sounding = (V2, Gap);

/// A distance that no point of a line is within, and where along it that is least. The distance from
/// anything convex is convex, so it lies above its tangents at the ends.
#[inline]
fn least_gap((from, first): Sounding, (to, last): Sounding) -> (f32, f32) {
    let (falling, rising) = (first.normal.dot(to - from), last.normal.dot(to - from));
    if falling >= 0.0 || rising <= 0.0 {
        return (first.distance.at_most(last.distance), 0.5);
    }
    let share = (first.distance - last.distance + rising) / (rising - falling);
    (first.distance + falling * share, share.within(0.05, 0.95))
}

/// Whether all of a line is this far from a solid.
pub(super) fn is_clear_of(shape: &Shape, [from, to]: [V2; 2], radius: f32) -> bool {
    shape.is_level_and_clear_of([from, to], radius).unwrap_or_else(|| {
        is_clear_within(shape, [(from, shape.gap(from)), (to, shape.gap(to))], radius, 2 * HALVINGS)
    })
}

fn is_clear_within(shape: &Shape, [from, to]: [Sounding; 2], radius: f32, cuts: u32) -> bool {
    let (least, share) = least_gap(from, to);
    if least >= radius || cuts == 0 || from.1.distance < radius || to.1.distance < radius {
        return least >= radius;
    }
    let point = from.0 + (to.0 - from.0) * share;
    let nearest = (point, shape.gap(point));
    nearest.1.distance >= radius
        && is_clear_within(shape, [from, nearest], radius, cuts - 1)
        && is_clear_within(shape, [nearest, to], radius, cuts - 1)
}

/// A disc, and the pieces that are near it.
pub(super) struct Surroundings {
    pub pieces: SmallVec<[Piece; 16]>,
    pub radius: f32,
    /// How far rounding may take it into one.
    pub slack: f32,
}

impl Surroundings {
    /// The nearest place where it fits, if that is within `limit` of a point.
    pub fn fit(&self, point: V2, limit: f32) -> Option<V2> {
        let (mut place, mut previous) = (point, V2::zero());
        for _ in 0..PUSHES {
            let gaps = self.pieces.iter().map(|piece| piece.gap(place));
            let deepest =
                gaps.reduce(|one, other| if other.distance < one.distance { other } else { one });
            let Some(Gap { normal, distance }) =
                deepest.filter(|gap| gap.distance < self.radius - self.slack / 2.0)
            else {
                return Some(place);
            };
            // In a wedge it goes along the previous side, since pushing to and fro converges slowly.
            let along = normal - previous * previous.dot(normal).at_most(0.0);
            place = place + along * ((self.radius - distance) / along.dot(normal).at_least(1.0e-6));
            previous = normal;
            if (place - point).length() > limit {
                break;
            }
        }
        None
    }

    /// Whether it can go between two places where it fits, sliding round what it grazes. The line is halved,
    /// and its middle pushed clear, until each part has room. In a gap that is too narrow, that fails.
    pub fn links(&self, from: V2, to: V2) -> bool {
        self.links_within(from, to, HALVINGS)
    }

    fn links_within(&self, from: V2, to: V2, halvings: u32) -> bool {
        let (mut least, mut next) = (f32::MAX, f32::MAX);
        for piece in &self.pieces {
            let (gap, _) = least_gap((from, piece.gap(from)), (to, piece.gap(to)));
            (least, next) = (least.at_most(gap), next.at_most(least.at_least(gap)));
        }
        // Going round the nearest takes it nearer to the next by as much.
        if least > 0.5 * self.radius && least / 2.0 + next / 2.0 >= self.radius - self.slack {
            return true;
        }
        let middle = || self.fit((from + to) * 0.5, 0.6 * (to - from).length());
        (halvings > 0).then(middle).flatten().is_some_and(|middle| {
            self.links_within(from, middle, halvings - 1)
                && self.links_within(middle, to, halvings - 1)
        })
    }
}
