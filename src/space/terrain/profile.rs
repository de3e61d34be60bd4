//! The ground under a straight move, square by square, in lanes.

use super::Terrain;
use crate::lanes::{Lanes, Mask, V3};

/// A walk along the ground under a move. Times are in moves, and heights are above the move's start.
pub(crate) struct Profile<'a, L: Lanes> {
    terrain: &'a Terrain,
    start: V3<L>,
    motion: V3<L>,
    lines: [GridLines<L>; 2],
    reached: Sample<L>,
    /// How far the start had to be raised to be clear of the ground.
    raised: L,
    /// The most by which rounding may put a height out.
    pub rounding: L,
}

/// A point of the ground under a move.
#[derive(Clone, Copy)]
pub(crate) struct Sample<L> {
    pub time: L,
    pub height: L,
}

impl<'a, L: Lanes> Profile<'a, L> {
    /// For the `wanted` lanes, around which no slope is over `steepest`.
    #[inline(always)]
    pub fn new(
        terrain: &'a Terrain,
        wanted: L::Mask,
        start: V3<L>,
        motion: V3<L>,
        steepest: L,
    ) -> Self {
        let (origin, scale) = (terrain.origin, 1.0 / terrain.spacing());
        let size = start.x.abs() + start.y.abs() + (origin.x.abs() + origin.y.abs());
        let rounding = (size * steepest + start.z.abs() + 1.0) * (2.0 * f32::EPSILON);
        let ground = terrain.height_for(wanted, start.x, start.y);
        // From exactly on the ground, rounding would decide the slope to the nearest of it.
        let raised = (ground + rounding - start.z).at_least(L::zero());
        Self {
            terrain,
            start: start.with_z(start.z + raised),
            motion,
            lines: [
                GridLines::new((start.x - origin.x) * scale, motion.x * scale, terrain.last.x),
                GridLines::new((start.y - origin.y) * scale, motion.y * scale, terrain.last.y),
            ],
            reached: Sample { time: L::zero(), height: (ground - start.z).at_most(-rounding) },
            raised,
            rounding,
        }
    }

    #[inline(always)]
    pub fn time(&self) -> L {
        self.reached.time
    }

    /// How far the start is above the ground, until the walk begins.
    #[inline(always)]
    pub fn altitude(&self) -> L {
        -self.reached.height - self.raised
    }

    /// Takes the `walking` lanes across one square, or up to `until`. Gives the middle and the end.
    #[inline(always)]
    pub fn cross_square(&mut self, walking: L::Mask, until: L) -> [Sample<L>; 2] {
        let (from, [across, along]) = (self.reached, &mut self.lines);
        let time = across.next().at_most(along.next()).at_most(until);
        let time = walking.select(time.at_least(from.time), from.time);
        across.pass(walking, time);
        along.pass(walking, time);

        let halfway = (from.time + time) * 0.5;
        let point = walking.select3(self.start + self.motion * halfway, V3::zero());
        let relief = self.terrain.relief(point.x, point.y);
        // Across a bilinear square the height is a quadratic, whose mean slope is that at its middle.
        let rate = relief.slope.x * self.motion.x + relief.slope.y * self.motion.y;
        let height = walking.select(from.height + rate * (time - from.time), from.height);
        self.reached = Sample { time, height };
        [Sample { time: halfway, height: relief.height - self.start.z }, self.reached]
    }

    /// Walks the `wanted` lanes to the end of the move. Gives a rise over the move with which none of it
    /// is under the ground: the `proposed` one if that will do, and otherwise the least, but for rounding
    /// and for twisted squares.
    #[inline(always)]
    pub fn rise_to_clear(&mut self, wanted: L::Mask, proposed: L) -> L {
        let mut rise = L::splat(f32::NEG_INFINITY);
        loop {
            let (walking, from) = (wanted & self.time().is_lt(L::one()), self.reached);
            if !walking.any() {
                let will_do =
                    proposed.is_ge(rise + (self.raised - self.rounding).at_least(L::zero()));
                return will_do.select(proposed, rise + self.raised + self.rounding);
            }
            let [middle, end] = self.cross_square(walking, L::one());
            // A quadratic lies within the triangle of its Bezier points.
            let control = middle.height * 2.0 - (from.height + end.height) * 0.5;
            let needed =
                (control / middle.time.nonzero()).at_least(end.height / end.time.nonzero());
            let has_moved = walking & end.time.is_gt(from.time);
            rise = has_moved.select(rise.at_least(needed), rise);
        }
    }
}

/// The grid's lines that a move has yet to cross along one axis. Lengths are in samples.
struct GridLines<L> {
    distance: L,
    count: L,
    time_per_sample: L,
}

impl<L: Lanes> GridLines<L> {
    #[inline(always)]
    fn new(start: L, motion: L, last: f32) -> Self {
        let (last, is_before) = (L::splat(last), start.is_lt(L::zero()));
        let (whole, _) = start.within(L::zero(), last).whole();
        let behind = is_before.select(-L::one(), whole);
        let advances = motion.is_gt(L::zero());
        Self {
            distance: advances.select(behind + 1.0 - start, start - behind),
            count: advances.select(last - behind, behind + 1.0),
            time_per_sample: L::one() / motion.abs().nonzero(),
        }
    }

    /// When the next is crossed.
    #[inline(always)]
    fn next(&self) -> L {
        let time = self.distance * self.time_per_sample;
        self.count.is_gt(L::zero()).select(time, L::splat(f32::INFINITY))
    }

    #[inline(always)]
    fn pass(&mut self, walking: L::Mask, time: L) {
        let passed = (walking & self.next().is_le(time)).select(L::one(), L::zero());
        (self.distance, self.count) = (self.distance + passed, self.count - passed);
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::store::KeyedRng;

    #[test]
    fn the_rise_to_clear_matches_a_search_in_small_steps() {
        for trial in 0..3000 {
            let draw = |counter| KeyedRng::new(0, trial).unit(0_u32, counter) * 2.0 - 1.0;
            // Odd trials have the same heights in each row, and so no twisted squares.
            let sample =
                |index: u32| 3.0 * draw(10 + if trial % 2 == 1 { index % 6 } else { index });
            let terrain = Terrain::from_heights(6, 6, (0..36).map(sample).collect()).unwrap();
            let terrain = terrain.placed(Vec2::splat(-2.0), 0.75).unwrap();
            let (x, y) = (4.0 * draw(0), 4.0 * draw(1));
            let start = V3::new(x, y, terrain.height(x, y) + 0.1 + draw(2).abs());
            let motion = V3::new(draw(3), if trial % 3 == 0 { 0.0 } else { draw(4) }, 0.0) * 6.0;

            let needed = |step: u16| {
                let time = f32::from(step) / 4000.0;
                let point = start + motion * time;
                (terrain.height(point.x, point.y) - start.z) / time
            };
            let least = (1..=4000).map(needed).fold(f32::MIN, f32::at_least);
            let mut profile = Profile::new(&terrain, true, start, motion, terrain.steepest());
            let rise = profile.rise_to_clear(true, f32::MIN);
            assert!(rise >= least - 1.0e-3, "trial {trial}: {rise} is under {least}");
            let is_tight = rise <= least + 0.1 + 0.05 * least.abs();
            assert!(trial % 2 == 0 || is_tight, "trial {trial}: {rise} is far over {least}");
        }
    }
}
