//! The terrain in a save.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Surfaces, Terrain};
use crate::model::limits::{TERRAIN_SIDE, fits_a_terrain};
use crate::model::{Result, Surface, ensure, malformed};

const SYMBOLS: [(char, Surface); 3] =
    [('.', Surface::Ground), ('~', Surface::Ice), ('#', Surface::Blocked)];

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedTerrain {
    origin: Vec2,
    spacing: f32,
    columns: usize,
    /// Row by row.
    heights: Arc<Vec<f32>>,
    cover: SavedCover,
}

/// All that can change about a terrain.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedCover {
    water_level: Option<f32>,
    cell_size: f32,
    columns: usize,
    rows: usize,
    /// A symbol for each cell of each row, or no rows if nothing was ever painted.
    surfaces: Vec<String>,
}

impl Terrain {
    pub(crate) fn save(&self) -> SavedTerrain {
        SavedTerrain {
            origin: self.extent().0,
            spacing: self.spacing(),
            columns: self.samples().1,
            heights: Arc::clone(&self.heights),
            cover: self.save_cover(),
        }
    }

    pub(crate) fn save_cover(&self) -> SavedCover {
        let &Surfaces { size, columns, rows, .. } = self.surfaces();
        let symbol = |column, row| SYMBOLS[self.surfaces.get(column, row) as usize].0;
        let row = |row| (0..columns as i32).map(|column| symbol(column, row)).collect();
        let painted_rows = if self.surfaces.is_painted() { rows as i32 } else { 0 };
        let surfaces = (0..painted_rows).map(row).collect();
        SavedCover { water_level: self.water_level(), cell_size: size, columns, rows, surfaces }
    }

    pub(crate) fn load(saved: SavedTerrain) -> Result<Self> {
        let SavedTerrain { origin, spacing, columns, heights, cover } = saved;
        let rows = heights.len().checked_div(columns).unwrap_or(0);
        let bare = Self::from_heights(columns, rows, Arc::unwrap_or_clone(heights))?;
        bare.placed(origin, spacing)?.with_cover(&cover)
    }

    pub(crate) fn with_cover(mut self, saved: &SavedCover) -> Result<Self> {
        let &SavedCover { water_level, cell_size, columns, rows, ref surfaces } = saved;
        let (origin, extent) = (self.extent().0, self.last * self.spacing());
        let covers = |cells: usize, length: f32| {
            (1..TERRAIN_SIDE).contains(&cells) && (cells as f32 - length / cell_size).abs() < 1.5
        };
        let fits = covers(columns, extent.x)
            && covers(rows, extent.y)
            && fits_a_terrain(columns + 1, rows + 1);
        ensure(fits && (1.0e-9..1.0e9).contains(&cell_size), "its cells do not cover it")?;
        self.set_water_level(water_level)?;
        self.surfaces = Surfaces::blank(origin, cell_size, columns, rows);
        if !surfaces.is_empty() {
            let is_whole =
                surfaces.len() == rows && surfaces.iter().all(|row| row.len() == columns);
            ensure(is_whole, "it has not a surface for each cell")?;
            let surface =
                |found| SYMBOLS.iter().find(|(symbol, _)| *symbol == found).map(|known| known.1);
            let mask: Option<Vec<_>> =
                surfaces.iter().flat_map(|row| row.chars()).map(surface).collect();
            self.paint_mask(
                columns,
                rows,
                &mask.ok_or_else(|| malformed("a surface is unknown"))?,
            )?;
        }
        Ok(self)
    }
}
