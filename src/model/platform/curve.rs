//! Cubic curves, and cutting a stretch of a path into arcs whose parameter is distance.

use crate::lanes::{Lanes, V3};

/// A polyline's platform turns through a corner over this many cells on each side of it.
const CORNER_REACH: f32 = 1.0;
/// How far from 1 the speed along an arc may be where it is sampled.
const SPEED_TOLERANCE: f32 = 0.003;
/// The cosine of the most that an arc may turn, 25 degrees, so that frames can be blended along it.
const LEAST_ALIGNMENT: f32 = 0.906;
/// The least share of a stretch's parameter that an arc covers. Only a hairpin gets down to it.
const FINEST_CUT: f32 = 1.0 / 256.0;
/// Three-point Gauss-Legendre quadrature from 0 to 1, as places and weights.
const QUADRATURE: [(f32, f32); 3] =
    [(0.112_701_66, 5.0 / 18.0), (0.5, 8.0 / 18.0), (0.887_298_35, 5.0 / 18.0)];

/// The coefficients of 1, t, t^2 and t^3.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cubic<L = f32>(pub [V3<L>; 4]);

impl<L: Lanes> Cubic<L> {
    #[inline(always)]
    pub fn at(&self, t: L) -> V3<L> {
        let [a, b, c, d] = self.0;
        a + (b + (c + d * t) * t) * t
    }
}

impl Cubic {
    #[inline]
    pub fn line(start: V3, slope: V3) -> Self {
        Self([start, slope, V3::zero(), V3::zero()])
    }

    /// From the origin at 0 to `chord` at 1, with a slope given at each end.
    fn hermite(chord: V3, [first, last]: [V3; 2]) -> Self {
        let (first_bend, last_bend) = (chord - first, last - chord);
        Self([V3::zero(), first, first_bend * 2.0 - last_bend, last_bend - first_bend])
    }

    #[inline]
    pub fn slope(&self, t: f32) -> V3 {
        let [_, b, c, d] = self.0;
        b + (c * 2.0 + d * (3.0 * t)) * t
    }

    /// The same curve, with a parameter that is 0 at `from` and gains 1 in each `step`.
    #[inline]
    pub fn rebased(&self, from: f32, step: f32) -> Self {
        let [_, _, c, d] = self.0;
        let (square, cube) = ((c + d * (3.0 * from)) * step * step, d * step * step * step);
        Self([self.at(from), self.slope(from) * step, square, cube])
    }
}

/// A curve that is travelled at a speed of 1 as its parameter goes from 0 to `length`.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub curve: Cubic,
    pub length: f32,
}

/// Cuts a straight stretch where the turns for its corners end and begin.
pub(super) fn cut_line(from: V3, to: V3, out: &mut Vec<Arc>) {
    let (length, direction) = ((to - from).length(), (to - from).normalized());
    let reach = CORNER_REACH.at_most(length / 2.0);
    let parts = [
        (from, reach),
        (from + direction * reach, length - 2.0 * reach),
        (to - direction * reach, reach),
    ];
    for (start, length) in parts.into_iter().filter(|&(_, length)| length > 0.0) {
        out.push(Arc { curve: Cubic::line(start, direction), length });
    }
}

/// Cuts a stretch of a centripetal Catmull-Rom spline, which cannot loop between two points however
/// they are spaced. `neighbours` are the chords of the stretches before and after.
pub(super) fn cut_spline(from: V3, to: V3, neighbours: [V3; 2], out: &mut Vec<Arc>) {
    let (scale, direction) = ((to - from).length(), (to - from).normalized());
    let slopes = neighbours.map(|chord| {
        let weight = chord.length().sqrt();
        (direction + chord.normalized()) * (weight / (weight + scale.sqrt()))
    });
    let spline = Spline { shape: Cubic::hermite(direction, slopes), from, scale };
    // An arc with a reversal at each end would have nowhere at which it faces along the path.
    spline.cut(0.0, 0.5, out);
    spline.cut(0.5, 0.5, out);
}

/// One stretch, scaled to a chord of 1 from the origin so that rounding is the same everywhere.
struct Spline {
    shape: Cubic,
    from: V3,
    scale: f32,
}

impl Spline {
    /// Halves a span of the parameter until an arc fits each part.
    fn cut(&self, start: f32, span: f32, out: &mut Vec<Arc>) {
        let (mut chord, mut length) = (V3::zero(), 0.0);
        for (place, weight) in QUADRATURE {
            let part = self.shape.slope(start + span * place) * (span * weight);
            (chord, length) = (chord + part, length + part.length());
        }
        let straight = chord.normalized();
        let ends = [start, start + span].map(|t| self.shape.slope(t).direction_or(straight));
        let mut fit = Cubic::hermite(chord * (1.0 / length), ends);
        let is_even = |t| (fit.slope(t).length() - 1.0).abs() <= SPEED_TOLERANCE;
        if ends[0].dot(ends[1]) < LEAST_ALIGNMENT || ![0.2, 0.5, 0.8].into_iter().all(is_even) {
            if span > FINEST_CUT {
                self.cut(start, span / 2.0, out);
                return self.cut(start + span / 2.0, span / 2.0, out);
            }
            (fit, length) = (Cubic::line(V3::zero(), straight), chord.length());
        }
        let (Cubic([_, b, c, d]), length) = (fit, length * self.scale);
        let (first, per_cell) = (self.from + self.shape.at(start) * self.scale, 1.0 / length);
        out.push(Arc { curve: Cubic([first, b, c * per_cell, d * per_cell * per_cell]), length });
    }
}
