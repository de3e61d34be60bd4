//! The `[terrain]` table.

use std::path::{Path, PathBuf};

use glam::Vec2;
use serde::Deserialize;

use super::basin::BasinTable;
use super::inputs::in_folder;
use super::paint::{self, PaintTable};
use super::site::Site;
use crate::formats::Heightmap;
use crate::lanes::Lanes;
use crate::model::Result;
use crate::model::limits::{COORDINATE, check_number};
use crate::space::{Hills, Terrain};

/// Each is worked out for every sample.
const BASINS: u64 = 64;

/// The ground. Its heights come from exactly one of `flat`, `hills`, `image` and `grid`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Terrain"))]
#[serde(deny_unknown_fields)]
pub(super) struct TerrainTable {
    flat: Option<FlatTable>,
    hills: Option<HillsTable>,
    image: Option<ImageTable>,
    grid: Option<GridTable>,
    /// The height of the water, in cells. By default there is none.
    water_level: Option<f32>,
    /// A PNG, relative to the scenario, that is stretched over the terrain: white is ground, blue
    /// is ice and black is blocked. The top row has the greatest Y.
    mask: Option<PathBuf>,
    /// Regions that are painted over the mask, in the order written.
    #[serde(default)]
    surfaces: Vec<PaintTable>,
}

/// Level ground at height 0, on a square centred on the origin.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
struct FlatTable {
    /// The side of the square, in cells.
    size: f32,
}

/// Rolling hills on a rectangle centred on the origin.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
struct HillsTable {
    /// The length of its sides, up to 8,192 cells.
    size: f32,
    /// Its length along Y, if that is not `size`.
    depth: Option<f32>,
    /// The height that no hill exceeds, in cells. The default is 6.
    height: Option<f32>,
    /// The usual distance from one hilltop to the next, in cells. The default is 48.
    wavelength: Option<f32>,
    /// Picks another landscape.
    #[serde(default)]
    seed: u64,
    /// Hollows that go below 0, for lakes.
    #[serde(default)]
    #[cfg_attr(test, schemars(length(max = BASINS)))]
    basins: Vec<BasinTable>,
}

/// A grey PNG, or raw 16-bit samples in a `.r16` file. The top row has the greatest Y.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
struct ImageTable {
    /// The path, relative to the scenario.
    file: PathBuf,
    /// The height of black, in cells.
    #[serde(default)]
    black: f32,
    /// The height of white, in cells.
    white: f32,
    /// The columns and rows, which a raw file needs unless it is square.
    samples: Option<[usize; 2]>,
    /// Where the bottom left sample is.
    #[serde(default)]
    origin: [f32; 2],
    /// The cells from one sample to the next. The default is 1.
    spacing: Option<f32>,
}

/// Heights written out.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
struct GridTable {
    /// Rows of heights in cells. X grows along a row, and Y from one row to the next.
    heights: Vec<Vec<f32>>,
    /// Where the first sample is.
    #[serde(default)]
    origin: [f32; 2],
    /// The cells from one sample to the next. The default is 1.
    spacing: Option<f32>,
}

impl TerrainTable {
    pub fn compile(&self, folder: &Path, site: Site<'_>) -> Result<Terrain> {
        let surfaces = site.key("surfaces").items(&self.surfaces);
        let surfaces = surfaces.map(|(paint, site)| Ok((paint.compile(site)?, site)));
        let surfaces = surfaces.collect::<Result<Vec<_>>>()?;
        let level = self.water_level.unwrap_or(0.0);
        site.key("water_level").blame(check_number(
            "the water level",
            level,
            -COORDINATE,
            COORDINATE,
        ))?;
        let mut terrain = match (&self.flat, &self.hills, &self.image, &self.grid) {
            (Some(flat), None, None, None) => flat.compile(site.key("flat")),
            (None, Some(hills), None, None) => hills.compile(site.key("hills")),
            (None, None, Some(image), None) => image.compile(folder, site.key("image")),
            (None, None, None, Some(grid)) => grid.compile(site.key("grid")),
            _ => Err(site.fault("expected exactly one of `flat`, `hills`, `image` and `grid`")),
        }?;
        terrain.set_water_level(self.water_level)?;
        if let Some(mask) = &self.mask {
            site.key("mask").blame(terrain.paint_image(in_folder(folder, mask)))?;
        }
        for ((region, surface), site) in surfaces {
            paint::check_on(&terrain, &region, surface, site)?;
            terrain.paint(&region, surface)?;
        }
        Ok(terrain)
    }
}

impl FlatTable {
    fn compile(&self, site: Site<'_>) -> Result<Terrain> {
        let size = site.key("size").number(self.size, 1.0..=2.0 * COORDINATE)?;
        let Vec2 { x, y } = size * site.scale.stretch();
        site.key("size").blame_scaled(Terrain::flat(x.at_least(y).at_least(1.0)))
    }
}

impl HillsTable {
    fn compile(&self, site: Site<'_>) -> Result<Terrain> {
        let size = site.key("size").number(self.size, 1.0..=COORDINATE)?;
        let depth = site.key("depth").number(self.depth.unwrap_or(size), 1.0..=COORDINATE)?;
        let Vec2 { x, y } = Vec2::new(size, depth) * site.scale.stretch();
        let mut hills = Hills::new(x.at_least(1.0)).depth(y.at_least(1.0)).seed(self.seed);
        if let Some(height) = self.height {
            hills = hills.height(site.key("height").cells(height)?);
        }
        if let Some(wavelength) = self.wavelength {
            hills = hills.wavelength(site.key("wavelength").number(wavelength, 1.0..=COORDINATE)?);
        }
        site.key("basins").unscaled().at_most("their number", self.basins.len() as u64, BASINS)?;
        let basins = site.key("basins").items(&self.basins).map(|(one, site)| one.compile(site));
        let basins = basins.collect::<Result<Vec<_>>>()?;
        let dig = |point, height| basins.iter().fold(height, |height, one| one.dig(point, height));
        let longest = if y > x && self.depth.is_some() { "depth" } else { "size" };
        site.key(longest).blame_scaled(hills.generate_with(dig))
    }
}

impl ImageTable {
    fn compile(&self, folder: &Path, site: Site<'_>) -> Result<Terrain> {
        let black = site.key("black").number(self.black, -COORDINATE..=COORDINATE)?;
        let white = site.key("white").number(self.white, -COORDINATE..=COORDINATE)?;
        let mut heightmap = Heightmap::new(black, white);
        if let Some([columns, rows]) = self.samples {
            heightmap = heightmap.samples(columns, rows);
        }
        let terrain = site.key("file").blame(heightmap.load(in_folder(folder, &self.file)))?;
        placed(terrain, self.origin, self.spacing, site)
    }
}

impl GridTable {
    fn compile(&self, site: Site<'_>) -> Result<Terrain> {
        let columns = self.heights.first().map_or(0, Vec::len);
        for (row, site) in site.key("heights").items(&self.heights) {
            if row.len() != columns {
                let found = row.len();
                return Err(
                    site.fault(format_args!("found a row of {found}; the first has {columns}"))
                );
            }
        }
        let terrain = Terrain::from_heights(columns, self.heights.len(), self.heights.concat());
        placed(site.key("heights").blame(terrain)?, self.origin, self.spacing, site)
    }
}

/// Given heights cannot be extended as hills can, so a scale stretches them.
fn placed(
    terrain: Terrain,
    origin: [f32; 2],
    spacing: Option<f32>,
    site: Site<'_>,
) -> Result<Terrain> {
    if !site.scale.is_even() {
        return Err(site.fault("its samples are square, so it cannot go with `scale_along`"));
    }
    let origin = site.key("origin").level_point(origin)?;
    let spacing = spacing.unwrap_or(1.0) * site.scale.reach();
    site.key("spacing").blame_scaled(terrain.placed(origin, spacing))
}
