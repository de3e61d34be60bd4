//! How steep the ground is near each point, which spares most bodies a search for cliffs.

use crate::lanes::{Indices, Ints, Lanes, Mask};

/// A byte counts a slope in these steps, rounding up. The greatest stands for any that is steeper.
const STEP: f32 = 1.0 / 32.0;

/// A pyramid of bytes. At level `k` each is for a block of 2 to the `k` squares a side, and bounds the
/// slope in that block and in those that touch it.
#[derive(Debug)]
pub(super) struct Steepness(Vec<Level>);

#[derive(Debug)]
struct Level {
    columns: usize,
    bytes: Vec<u8>,
}

impl Steepness {
    pub fn new(columns: usize, heights: &[f32], spacing: f32) -> Self {
        let lines = heights.chunks_exact(columns);
        let squares = lines.clone().zip(lines.skip(1)).flat_map(|(south, north)| {
            south.windows(2).zip(north.windows(2)).map(|(south, north)| {
                // A bilinear square is steepest at a corner.
                let along = (south[1] - south[0]).abs().at_least((north[1] - north[0]).abs());
                let across = (north[0] - south[0]).abs().at_least((north[1] - south[1]).abs());
                ((along * along + across * across).sqrt() / (spacing * STEP) + 1.0) as u8
            })
        });
        let (mut own, mut levels) =
            (Level { columns: columns - 1, bytes: squares.collect() }, vec![]);
        loop {
            levels.push(own.dilated());
            if own.bytes.len() == 1 {
                return Self(levels);
            }
            own = own.halved();
        }
    }

    /// For each lane, the byte that bounds the slope within `reach` squares of one.
    #[inline(always)]
    pub fn codes<L: Lanes>(&self, columns: L::Ints, rows: L::Ints, reach: L::Ints) -> L {
        let (mut codes, mut left) = (L::zero(), !L::no_lanes());
        // Nearly always the first level or two serve all.
        for (shift, level) in (0..).zip(&self.0) {
            let is_last = shift as usize + 1 == self.0.len();
            let served = if is_last {
                left
            } else {
                left & reach.lesser(L::Ints::repeat(1 << shift)).is_eq(reach)
            };
            if served.any() {
                let places = rows
                    .shifted_right(shift)
                    .times(level.columns as u32)
                    .wrapping_add(columns.shifted_right(shift));
                let places = Indices::<L>::new(places);
                let place_of = places.reader();
                codes = served.select(
                    L::from_counts(
                        #[inline(always)]
                        |lane| level.bytes[place_of(lane)].into(),
                    ),
                    codes,
                );
                left = left & !served;
                if !left.any() {
                    break;
                }
            }
        }
        codes
    }

    /// The slope that a code stands for, on a terrain with none over `steepest`.
    #[inline(always)]
    pub fn slope<L: Lanes>(code: L, steepest: f32) -> L {
        let steepest = L::splat(steepest);
        code.is_lt(L::splat(u8::MAX.into())).select((code * STEP).at_most(steepest), steepest)
    }
}

impl Level {
    /// Each byte becomes the greatest of itself and its eight neighbours.
    fn dilated(&self) -> Self {
        let (columns, mut bytes) = (self.columns, self.bytes.clone());
        let raise = |to: &mut [u8], from: &[u8]| {
            to.iter_mut().zip(from).for_each(|(to, from)| *to = (*to).max(*from));
        };
        raise(&mut bytes[columns..], &self.bytes);
        raise(&mut bytes, &self.bytes[columns..]);
        let mut own = vec![0; columns];
        for line in bytes.chunks_exact_mut(columns) {
            own.copy_from_slice(line);
            raise(&mut line[1..], &own);
            raise(line, &own[1..]);
        }
        Self { columns, bytes }
    }

    fn halved(&self) -> Self {
        let bytes = self.bytes.chunks(2 * self.columns).flat_map(|lines| {
            let (south, north) = (&lines[..self.columns], &lines[lines.len() - self.columns..]);
            let greatest = |(a, b): (&[u8], &[u8])| a.iter().chain(b).fold(0, |x, y| x.max(*y));
            south.chunks(2).zip(north.chunks(2)).map(greatest)
        });
        Self { columns: self.columns.div_ceil(2), bytes: bytes.collect() }
    }
}

#[cfg(test)]
mod tests {
    use crate::space::Hills;
    use crate::store::KeyedRng;

    #[test]
    fn no_ground_within_reach_is_steeper_than_the_bound() {
        let terrain = Hills::new(45.0).height(30.0).wavelength(9.0).generate().unwrap();
        for trial in 0..20_000 {
            let draw = |counter| KeyedRng::new(0, trial).unit(0_u32, counter) * 2.0 - 1.0;
            let share = draw(2) * draw(2);
            let (x, y, reach) = (draw(0) * 25.0, draw(1) * 25.0, share * share * 70.0);
            let slope = terrain.relief(x + draw(3) * reach, y + draw(4) * reach).slope.length();
            assert!(slope <= terrain.steepest_near(x, y, reach) * 1.0001, "{x}, {y}, {reach}");
        }
    }
}
