//! The `[terrain]` table.

use std::path::{Path, PathBuf};

use glam::Vec2;
use serde::Deserialize;

use super::basin::BasinTable;
use crate::limits::{COORDINATE, MAGNITUDE};
use crate::scenario::layout::{PaintTable, at_least, check_on_terrain};
use crate::scenario::read::{Location, check_number, in_folder};
use crate::{Heightmap, Hills, Result, Terrain};

/// Each is worked out for every sample.
const BASINS: usize = 64;

/// The ground. Its heights come from exactly one of `flat`, `hills`, `image` and `grid`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Terrain"))]
#[serde(deny_unknown_fields)]
pub(crate) struct TerrainTable {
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
    /// The length of its sides, up to 32,768 cells. The area is at most 8,192 by 8,192.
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

/// A PNG, or raw 16-bit samples in a `.r16` or `.raw` file. The top row has the greatest Y.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
struct ImageTable {
    /// The path, relative to the scenario.
    file: PathBuf,
    /// How a pixel gives a height. The default is `grey`.
    #[serde(default)]
    encoding: Encoding,
    /// For `grey`: the height of black, in cells. The default is 0.
    black: Option<f32>,
    /// For `grey`, which needs it: the height of white, in cells.
    white: Option<f32>,
    /// For the other encodings: the metres of height in a cell. The default is 1.
    metres_per_cell: Option<f32>,
    /// That of a raw file. The default is `little`.
    byte_order: Option<ByteOrder>,
    /// Whether the first column has the greatest X.
    #[serde(default)]
    flip_x: bool,
    /// Whether the first row has the least Y, as in Unity's raw files.
    #[serde(default)]
    flip_y: bool,
    /// The columns and rows, which a raw file needs unless it is square.
    samples: Option<[usize; 2]>,
    /// Where the bottom left sample is.
    #[serde(default)]
    origin: [f32; 2],
    /// The cells from one sample to the next. The default is 1.
    spacing: Option<f32>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "snake_case")]
enum Encoding {
    /// Shades from `black` to `white`.
    #[default]
    Grey,
    /// Mapbox's colours for metres above the sea.
    TerrainRgb,
    /// Mapzen's colours for metres above the sea.
    Terrarium,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "snake_case")]
enum ByteOrder {
    Little,
    Big,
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
    pub fn compile(&self, folder: &Path, loc: Location<'_>) -> Result<Terrain> {
        let surfaces = loc
            .key("surfaces")
            .each(&self.surfaces, |paint, loc| Ok((paint.compile(loc)?, loc)))?;
        let level = self.water_level.unwrap_or(0.0);
        loc.key("water_level").blame(check_number(
            "the water level",
            level,
            -COORDINATE..=COORDINATE,
        ))?;
        let mut terrain = match (&self.flat, &self.hills, &self.image, &self.grid) {
            (Some(flat), None, None, None) => flat.compile(loc.key("flat")),
            (None, Some(hills), None, None) => hills.compile(loc.key("hills")),
            (None, None, Some(image), None) => image.compile(folder, loc.key("image")),
            (None, None, None, Some(grid)) => grid.compile(loc.key("grid")),
            _ => Err(loc.fault("expected exactly one of `flat`, `hills`, `image` and `grid`")),
        }?;
        terrain.set_water_level(self.water_level)?;
        if let Some(mask) = &self.mask {
            loc.key("mask").blame(terrain.paint_image(in_folder(folder, mask)))?;
        }
        for ((region, surface), loc) in surfaces {
            check_on_terrain(&terrain, &region, surface, loc)?;
            terrain.paint(&region, surface)?;
        }
        Ok(terrain)
    }
}

impl FlatTable {
    fn compile(&self, loc: Location<'_>) -> Result<Terrain> {
        let size = loc.key("size").number(self.size, 1.0..=2.0 * COORDINATE)?;
        let Vec2 { x, y } = size * loc.scale.stretch();
        loc.key("size").blame_scaled(Terrain::flat(at_least(at_least(x, y), 1.0)))
    }
}

impl HillsTable {
    fn compile(&self, loc: Location<'_>) -> Result<Terrain> {
        let size = loc.key("size").number(self.size, 1.0..=COORDINATE)?;
        let depth = loc.key("depth").number(self.depth.unwrap_or(size), 1.0..=COORDINATE)?;
        let Vec2 { x, y } = Vec2::new(size, depth) * loc.scale.stretch();
        let mut hills = Hills::new(at_least(x, 1.0)).depth(at_least(y, 1.0)).seed(self.seed);
        if let Some(height) = self.height {
            hills = hills.height(loc.key("height").cells(height)?);
        }
        if let Some(wavelength) = self.wavelength {
            hills = hills.wavelength(loc.key("wavelength").number(wavelength, 1.0..=COORDINATE)?);
        }
        loc.key("basins").unscaled().at_most("their number", self.basins.len() as u64, BASINS)?;
        let basins = loc.key("basins").each(&self.basins, BasinTable::compile)?;
        let dig = |point, height| basins.iter().fold(height, |height, one| one.dig(point, height));
        let longest = if y > x && self.depth.is_some() { "depth" } else { "size" };
        loc.key(longest).blame_scaled(hills.generate_with(dig))
    }
}

impl ImageTable {
    fn compile(&self, folder: &Path, loc: Location<'_>) -> Result<Terrain> {
        const SHADES: &str = "it is for the `grey` encoding";
        let is_grey = self.encoding == Encoding::Grey;
        let is_png = self.file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
        loc.refuse_any(&[
            ("black", !is_grey && self.black.is_some(), SHADES),
            ("white", !is_grey && self.white.is_some(), SHADES),
            (
                "metres_per_cell",
                is_grey && self.metres_per_cell.is_some(),
                "it needs another `encoding`",
            ),
            ("byte_order", is_png && self.byte_order.is_some(), "it is for a raw file"),
        ])?;
        let height = |key, cells| loc.key(key).number(cells, -COORDINATE..=COORDINATE);
        let metres = self.metres_per_cell.unwrap_or(1.0);
        let metres = loc.key("metres_per_cell").number(metres, 0.001..=MAGNITUDE)?;
        let heightmap = match self.encoding {
            Encoding::Grey => {
                let white = self.white.ok_or_else(|| loc.fault("`white` is missing"))?;
                Heightmap::new(height("black", self.black.unwrap_or(0.0))?, height("white", white)?)
            }
            Encoding::TerrainRgb => Heightmap::terrain_rgb(metres),
            Encoding::Terrarium => Heightmap::terrarium(metres),
        };
        let mut heightmap = match self.byte_order {
            Some(ByteOrder::Little) => heightmap.little_endian(),
            Some(ByteOrder::Big) => heightmap.big_endian(),
            None => heightmap,
        };
        heightmap = heightmap.flip_x(self.flip_x).flip_y(self.flip_y);
        if let Some([columns, rows]) = self.samples {
            heightmap = heightmap.samples(columns, rows);
        }
        let terrain = loc.key("file").blame(heightmap.load(in_folder(folder, &self.file)))?;
        placed(terrain, self.origin, self.spacing, loc)
    }
}

impl GridTable {
    fn compile(&self, loc: Location<'_>) -> Result<Terrain> {
        let columns = self.heights.first().map_or(0, Vec::len);
        for (row, loc) in loc.key("heights").items(&self.heights) {
            if row.len() != columns {
                let found = row.len();
                return Err(
                    loc.fault(format_args!("found a row of {found}; the first has {columns}"))
                );
            }
        }
        let terrain = Terrain::from_heights(columns, self.heights.len(), self.heights.concat());
        placed(loc.key("heights").blame(terrain)?, self.origin, self.spacing, loc)
    }
}

/// Given heights cannot be extended as hills can, so a scale stretches them.
fn placed(
    terrain: Terrain,
    origin: [f32; 2],
    spacing: Option<f32>,
    loc: Location<'_>,
) -> Result<Terrain> {
    if !loc.scale.is_even() {
        return Err(loc.fault("its samples are square, so it cannot go with `scale_along`"));
    }
    let origin = loc.key("origin").level_point(origin)?;
    let spacing = spacing.unwrap_or(1.0) * loc.scale.reach();
    loc.key("spacing").blame_scaled(terrain.placed(origin, spacing))
}
