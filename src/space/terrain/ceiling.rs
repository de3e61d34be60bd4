//! A pyramid of coarse maps of the highest and the steepest ground, which lets most of what is high up
//! skip the terrain.

use crate::lanes::{Ints, Lanes, Mask, gather_runs};

/// Samples along the side of a tile of the finest level. Each further level doubles that.
const TILE: usize = 4;

/// The highest sample in some squares, and the greatest rise in them from one sample to the next.
type Extremes = [f32; 2];

#[derive(Debug)]
pub(super) struct Ceiling {
    /// For each tile of each level, those of it and of any tile that touches it.
    tiles: Vec<Extremes>,
    /// From the finest to one with a single tile.
    levels: Vec<Level>,
    overall: Extremes,
}

#[derive(Clone, Copy, Debug)]
struct Level {
    first_tile: usize,
    columns: usize,
}

impl Ceiling {
    pub fn new(columns: usize, heights: &[f32]) -> Self {
        let rows = heights.len() / columns;
        let (tile_columns, tile_rows) = (columns.div_ceil(TILE), rows.div_ceil(TILE));
        let mut own = vec![NOTHING; tile_columns * tile_rows];
        let lines = heights.chunks_exact(columns);
        for (row, (south, north)) in lines.clone().zip(lines.skip(1)).enumerate() {
            for (column, (south, north)) in south.windows(2).zip(north.windows(2)).enumerate() {
                let tile = &mut own[row / TILE * tile_columns + column / TILE];
                *tile = greater(*tile, of_square(south, north));
            }
        }
        let (mut tiles, mut levels, mut columns) = (Vec::new(), Vec::new(), tile_columns);
        loop {
            levels.push(Level { first_tile: tiles.len(), columns });
            tiles.extend((0..own.len()).map(|tile| with_neighbours(&own, columns, tile)));
            if let [overall] = own[..] {
                return Self { tiles, levels, overall };
            }
            (own, columns) = (halved(&own, columns), columns.div_ceil(2));
        }
    }

    #[inline(always)]
    pub fn highest(&self) -> f32 {
        self.overall[0]
    }

    #[inline(always)]
    pub fn greatest_rise(&self) -> f32 {
        self.overall[1]
    }

    /// Bounds on the extremes within `radius` samples of a point on the sample grid.
    #[inline(always)]
    pub fn around<L: Lanes>(&self, x: L, y: L, radius: L) -> [L; 2] {
        let is_wide = radius.is_gt(L::splat(TILE as f32));
        let tiles = if is_wide.any() { self.tiles_over(x, y, radius) } else { self.tiles_at(x, y) };
        let [height, rise, ..] = gather_runs(
            tiles,
            &self.tiles,
            1,
            #[inline(always)]
            |tile| {
                let [height, rise] = tile[0];
                [height, rise, height, rise]
            },
        );
        [height, rise]
    }

    #[inline(always)]
    fn tiles_at<L: Lanes>(&self, x: L, y: L) -> L::Ints {
        let (_, columns) = (x * (1.0 / TILE as f32)).whole();
        let (_, rows) = (y * (1.0 / TILE as f32)).whole();
        rows.times(self.levels[0].columns as u32).wrapping_add(columns)
    }

    /// Each lane's tile, of the finest level whose tiles are as wide as its radius.
    #[inline(always)]
    fn tiles_over<L: Lanes>(&self, x: L, y: L, radius: L) -> L::Ints {
        let (mut first, mut columns) = (L::zero(), L::splat(self.levels[0].columns as f32));
        let mut scale = L::splat(1.0 / TILE as f32);
        for level in &self.levels[1..] {
            let is_too_fine = (radius * scale).is_gt(L::one());
            if !is_too_fine.any() {
                break;
            }
            scale = is_too_fine.select(scale * 0.5, scale);
            first = is_too_fine.select(L::splat(level.first_tile as f32), first);
            columns = is_too_fine.select(L::splat(level.columns as f32), columns);
        }
        // The largest terrain has under 2^23 tiles, so floats count them exactly.
        (first + (y * scale).whole().0 * columns + (x * scale).whole().0).whole().1
    }
}

const NOTHING: Extremes = [f32::NEG_INFINITY, 0.0];

fn greater(one: Extremes, other: Extremes) -> Extremes {
    [one[0].at_least(other[0]), one[1].at_least(other[1])]
}

fn with_neighbours(tiles: &[Extremes], columns: usize, tile: usize) -> Extremes {
    let near = |index: usize, count: usize| index.saturating_sub(1)..(index + 2).min(count);
    near(tile / columns, tiles.len() / columns)
        .flat_map(|row| &tiles[row * columns..][near(tile % columns, columns)])
        .copied()
        .fold(NOTHING, greater)
}

/// Merges each two by two tiles.
fn halved(tiles: &[Extremes], columns: usize) -> Vec<Extremes> {
    let width = columns.div_ceil(2);
    let mut merged = vec![NOTHING; width * (tiles.len() / columns).div_ceil(2)];
    for (index, &tile) in tiles.iter().enumerate() {
        let parent = &mut merged[index / columns / 2 * width + index % columns / 2];
        *parent = greater(*parent, tile);
    }
    merged
}

/// A bilinear square is highest and steepest at its corners.
fn of_square(south: &[f32], north: &[f32]) -> Extremes {
    let along = (south[1] - south[0]).abs().at_least((north[1] - north[0]).abs());
    let across = (north[0] - south[0]).abs().at_least((north[1] - south[1]).abs());
    let highest = south[0].at_least(south[1]).at_least(north[0].at_least(north[1]));
    [highest, (along * along + across * across).sqrt()]
}

#[cfg(test)]
mod tests {
    use crate::space::Hills;
    use crate::store::KeyedRng;

    #[test]
    fn no_ground_within_the_radius_is_above_the_ceiling() {
        let terrain = Hills::new(40.0).height(20.0).wavelength(9.0).generate().unwrap();
        for trial in 0..20_000 {
            let draw = |counter| KeyedRng::new(0, trial).unit(0_u32, counter) * 2.0 - 1.0;
            let (x, y, radius) = (draw(0) * 25.0, draw(1) * 25.0, draw(2).abs() * 20.0);
            let ground = terrain.height(x + draw(3) * radius, y + draw(4) * radius);
            assert!(
                ground <= terrain.highest_and_steepest(x, y, radius)[0] + 1.0e-4,
                "{x}, {y}, {radius}"
            );
            let (east, north) = (draw(3) * radius * 0.7, draw(4) * radius * 0.7);
            let ground = terrain.height(x + east, y + north);
            assert!(terrain.may_rise_to(ground - 1.0e-4, x, y, radius, true), "{x}, {y}, {radius}");
        }
    }
}
