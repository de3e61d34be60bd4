//! Whether a shot's arc clears the ground.
//!
//! An exact trace of a line that skims hills visits every square under it. So heights are first sampled in lanes, and
//! the steepest slope around bounds the ground between them. Only the stretches that this leaves in doubt are traced.

use crate::lanes::{BLOCK, Backend, Column, Ints, Lanes, V3, each_at, kernel};
use crate::space::Terrain;
use crate::space::shapes::Sweep;

/// The most stretches. A `u128` has a bit for each.
const STRETCHES: usize = u128::BITS as usize;
/// An arc is traced as at least this many straight lines, unless it rises less than this many cells.
const CHORDS: usize = 8;
const STRAIGHT: f32 = 0.05;
/// In cells: what a sample must settle its stretch by, for rounding.
const MARGIN: f32 = 0.01;

/// The path of a ball along a parabola. Places on it are shares of the offset.
#[derive(Clone, Copy)]
pub(crate) struct Parabola {
    pub from: V3,
    pub offset: V3,
    /// How far its middle is above the straight line.
    pub bulge: f32,
    /// The share at which it ends.
    pub end: f32,
    pub radius: f32,
}

impl Parabola {
    #[inline(always)]
    pub fn at<L: Lanes>(&self, share: L) -> V3<L> {
        let (&Self { from, offset, .. }, rise) =
            (self, share * (L::one() - share) * (4.0 * self.bulge));
        V3::new(
            share * offset.x + from.x,
            share * offset.y + from.y,
            share * offset.z + from.z + rise,
        )
    }

    /// The straight sweeps that stand for it.
    #[inline]
    pub fn chords(&self) -> impl Iterator<Item = Sweep> {
        let count = self.chord_count();
        (0..count).map(move |chord| self.chord([chord, chord + 1], count))
    }

    #[inline]
    fn chord_count(&self) -> usize {
        if self.bulge.abs() > STRAIGHT { CHORDS } else { 1 }
    }

    /// Between the ends of two of `count` equal parts.
    #[inline]
    fn chord(&self, ends: [usize; 2], count: usize) -> Sweep {
        let [from, to] = ends.map(|end| self.at(self.end * end as f32 / count as f32));
        Sweep::new(from, to, self.radius)
    }
}

/// A bit for each stretch: those that are under the ground at their middles, and those that may touch it.
#[derive(Default)]
struct Samples {
    buried: u128,
    doubtful: u128,
}

impl Terrain {
    /// A point of an arc at which it is in the ground, if it has any. That need not be the first.
    pub(crate) fn obstructs(&self, arc: &Parabola, backend: Backend) -> Option<V3> {
        let squares = arc.end * arc.offset.flat_length() / self.spacing();
        let (count, mut samples) =
            ((squares as usize).clamp(1, STRETCHES).next_multiple_of(BLOCK), Samples::default());
        sample_arc(backend, self, arc, count, &mut samples);
        if samples.buried != 0 {
            // The middle of the first run is the likeliest to stop other arcs too.
            let first = samples.buried.trailing_zeros();
            let middle = first + (samples.buried >> first).trailing_ones() / 2;
            return Some(arc.at((middle as f32 + 0.5) * (arc.end / count as f32)));
        }
        while samples.doubtful != 0 {
            let first = samples.doubtful.trailing_zeros() as usize;
            let len = ((samples.doubtful >> first).trailing_ones() as usize)
                .min(count / arc.chord_count());
            samples.doubtful ^= u128::MAX >> (STRETCHES - len) << first;
            let sweep = arc.chord([first, first + len], count);
            if let Some(hit) = self.trace(&sweep) {
                return Some(sweep.at(hit.distance));
            }
        }
        None
    }
}

kernel! {
    fn sample_arc(terrain: &Terrain, arc: &Parabola, count: usize, samples: &mut Samples) = sample
}

#[inline(always)]
fn sample<L: Lanes>(terrain: &Terrain, arc: &Parabola, count: usize, samples: &mut Samples) {
    let share = arc.end / count as f32;
    let run = L::splat(0.5 * share * arc.offset.flat_length() + arc.radius + MARGIN);
    // A stretch is within this height of its middle.
    let drop = 0.5 * share * (arc.offset.z.abs() + 4.0 * arc.bulge.abs());
    for first in (0..count).step_by(BLOCK) {
        for at in each_at::<L>() {
            let middle = Column::LANES.ints(at).to_float() + (first as f32 + 0.5);
            let V3 { x, y, z } = arc.at(middle * share);
            let (altitude, [_, slope]) =
                (z - arc.radius - terrain.height(x, y), terrain.highest_and_steepest(x, y, run));
            let is_buried = altitude.is_lt(L::splat(-MARGIN));
            let is_doubtful = altitude.is_le(slope * run + (drop + MARGIN));
            samples.buried |= u128::from(at.bits(is_buried)) << first;
            samples.doubtful |= u128::from(at.bits(is_doubtful)) << first;
        }
        if samples.buried != 0 {
            return;
        }
    }
}
