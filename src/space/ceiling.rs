//! A coarse map of the highest ground, which lets most of what is high up skip the terrain.

use crate::lanes::{Lanes, Mask};

/// Samples along the side of a tile.
pub(super) const TILE: usize = 4;

#[derive(Debug)]
pub(super) struct Ceiling {
    /// For each tile, the highest sample in it or in any tile that touches it.
    tiles: Vec<f32>,
    tile_columns: usize,
    highest: f32,
}

impl Ceiling {
    pub fn new(columns: usize, heights: &[f32]) -> Self {
        let rows = heights.len() / columns;
        let (tile_columns, tile_rows) = (columns.div_ceil(TILE), rows.div_ceil(TILE));
        let near = |tile: usize, samples: usize| {
            tile.saturating_sub(1) * TILE..((tile + 2) * TILE + 1).min(samples)
        };
        let mut tiles = Vec::with_capacity(tile_columns * tile_rows);
        for tile_row in 0..tile_rows {
            for tile_column in 0..tile_columns {
                let samples = near(tile_row, rows)
                    .flat_map(|row| &heights[row * columns..][near(tile_column, columns)]);
                tiles.push(highest(samples));
            }
        }
        Self { highest: highest(tiles.iter()), tiles, tile_columns }
    }

    /// The highest ground within a tile of a point on the sample grid, where that is `near_enough`,
    /// and elsewhere the highest of all.
    #[inline(always)]
    pub fn above<L: Lanes>(&self, x: L, y: L, near_enough: L::Mask) -> L {
        let (_, columns) = (x * (1.0 / TILE as f32)).whole();
        let (_, rows) = (y * (1.0 / TILE as f32)).whole();
        let [nearby, ..] = L::from_rows(
            #[inline(always)]
            |lane| {
                [self.tiles[rows[lane] as usize * self.tile_columns + columns[lane] as usize]; 4]
            },
        );
        near_enough.select(nearby, L::splat(self.highest))
    }
}

fn highest<'a>(heights: impl Iterator<Item = &'a f32>) -> f32 {
    heights.fold(f32::NEG_INFINITY, |highest, height| height.at_least(highest))
}

#[cfg(test)]
mod tests {
    use crate::space::Hills;
    use crate::store::Dice;

    #[test]
    fn no_ground_within_the_radius_is_above_the_ceiling() {
        let terrain = Hills::new(40.0).height(20.0).wavelength(9.0).generate().unwrap();
        for trial in 0..20_000 {
            let draw = |counter| Dice::new(0, trial).unit(0_u32, counter) * 2.0 - 1.0;
            let (x, y, radius) = (draw(0) * 25.0, draw(1) * 25.0, draw(2).abs() * 8.0);
            let ground = terrain.height(x + draw(3) * radius, y + draw(4) * radius);
            assert!(ground <= terrain.ceiling(x, y, radius) + 1.0e-4, "{x}, {y}, {radius}");
        }
    }
}
