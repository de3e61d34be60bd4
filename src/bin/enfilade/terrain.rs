//! `--terrain` and its flags.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use enfilade::{Error, Heightmap, Hills, Terrain};
use toml_writer::ToTomlValue;

use crate::messages::BadUsage;

const DEFAULT_HEIGHT: f32 = 6.0;

#[derive(Args)]
pub struct TerrainOptions {
    /// Add a ground: generated hills, or a PNG or r16 heightmap with a sample to each cell
    #[arg(long, value_name = "hills|FILE")]
    terrain: Option<PathBuf>,
    /// The height of the highest hill, or of white in a heightmap [default: 6]
    #[arg(long, value_name = "CELLS", requires = "terrain", allow_negative_numbers = true)]
    terrain_height: Option<f32>,
    #[command(flatten)]
    file: HeightmapOptions,
}

#[derive(Args, Default, PartialEq)]
struct HeightmapOptions {
    /// The size of a raw heightmap that is not square
    #[arg(long, value_name = "COLUMNS,ROWS", requires = "terrain", value_parser = size)]
    terrain_samples: Option<(usize, usize)>,
    /// A raw heightmap's byte order [default: little]
    #[arg(long, value_name = "ORDER", requires = "terrain", ignore_case = true)]
    terrain_byte_order: Option<ByteOrder>,
    /// The heightmap's first column has the greatest X
    #[arg(long, requires = "terrain")]
    terrain_flip_x: bool,
    /// The heightmap's first row has the least Y, as in Unity's raw files
    #[arg(long, requires = "terrain")]
    terrain_flip_y: bool,
    /// How the heightmap's pixels hold heights [default: grey]
    #[arg(long, value_name = "ENCODING", requires = "terrain", ignore_case = true)]
    terrain_encoding: Option<Encoding>,
    /// The metres of an elevation tile's heights that make one cell [default: 1]
    #[arg(long, value_name = "M", requires = "terrain", allow_negative_numbers = true)]
    terrain_metres_per_cell: Option<f32>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ByteOrder {
    Little,
    Big,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Encoding {
    #[value(alias = "gray")]
    Grey,
    #[value(name = "terrain_rgb", alias = "terrain-rgb")]
    TerrainRgb,
    Terrarium,
}

pub struct Ground {
    /// The keys of a scenario's `[terrain]`.
    pub table: String,
    pub centre: [f64; 2],
}

impl TerrainOptions {
    /// The heightmap's file, if there is one.
    pub fn paths(&self) -> &[PathBuf] {
        if self.terrain.as_deref().is_some_and(is_hills) { &[] } else { self.terrain.as_slice() }
    }

    /// Hills cover at least `reach` cells each way from the origin, up to 2,048. Beyond that they
    /// would take seconds to make.
    pub fn load(&self, reach: f32) -> Result<Option<Terrain>> {
        let Some(path) = &self.terrain else { return Ok(None) };
        if !is_hills(path) {
            return Ok(Some(self.heightmap()?.load(path).map_err(with_flags_for_keys)?));
        }
        let reach = (reach.ceil() as u32).clamp(1, 2048);
        Ok(Some(Hills::new(2.0 * reach as f32).height(self.hills_height()?).generate()?))
    }

    /// The ground for something of a size along X and Y. With no flag it is level.
    pub fn for_scenario(&self, [length, width]: [f64; 2]) -> Result<Ground> {
        let Some(path) = self.paths().first() else {
            let height = self.hills_height()?;
            let table = match self.terrain {
                Some(_) => {
                    format!("hills = {{ size = {length}, depth = {width}, height = {height} }}")
                }
                None => format!("flat.size = {}", length.max(width)),
            };
            return Ok(Ground { table, centre: [0.0; 2] });
        };
        let (low, high) = self.heightmap()?.load(path).map_err(with_flags_for_keys)?.extent();
        let (file, size) = (&self.file, high - low);
        ensure!(
            f64::from(size.x) >= length && f64::from(size.y) >= width,
            "{} is {} by {} cells; expected at least {length} by {width}",
            path.display(),
            size.x,
            size.y
        );
        let word = |value: Option<PossibleValue>| value.map(|it| it.get_name().to_toml_value());
        let is_grey = file.terrain_encoding.is_none_or(|it| it == Encoding::Grey);
        let keys = [
            ("file", Some(std::path::absolute(path)?.to_string_lossy().to_toml_value())),
            ("encoding", word(file.terrain_encoding.and_then(|it| it.to_possible_value()))),
            ("white", is_grey.then(|| self.terrain_height.unwrap_or(DEFAULT_HEIGHT).to_string())),
            ("metres_per_cell", file.terrain_metres_per_cell.map(|it| it.to_string())),
            ("byte_order", word(file.terrain_byte_order.and_then(|it| it.to_possible_value()))),
            ("samples", file.terrain_samples.map(|(columns, rows)| format!("[{columns}, {rows}]"))),
            ("flip_x", file.terrain_flip_x.then(|| "true".into())),
            ("flip_y", file.terrain_flip_y.then(|| "true".into())),
        ];
        let lines =
            keys.into_iter().filter_map(|(key, value)| Some(format!("image.{key} = {}", value?)));
        Ok(Ground {
            table: Vec::from_iter(lines).join("\n"),
            centre: (0.5 * (low + high)).to_array().map(f64::from),
        })
    }

    fn hills_height(&self) -> Result<f32> {
        let usage = BadUsage("hills take --terrain-height alone; the other flags are a file's");
        ensure!(self.file == HeightmapOptions::default(), usage);
        Ok(self.terrain_height.unwrap_or(DEFAULT_HEIGHT))
    }

    fn heightmap(&self) -> Result<Heightmap, BadUsage> {
        let (file, metres) = (&self.file, self.file.terrain_metres_per_cell);
        let encoding = file.terrain_encoding.unwrap_or(Encoding::Grey);
        let mut heightmap = match (encoding, self.terrain_height, metres) {
            (Encoding::Grey, white, None) => Heightmap::new(0.0, white.unwrap_or(DEFAULT_HEIGHT)),
            (Encoding::TerrainRgb, None, _) => Heightmap::terrain_rgb(metres.unwrap_or(1.0)),
            (Encoding::Terrarium, None, _) => Heightmap::terrarium(metres.unwrap_or(1.0)),
            _ => {
                return Err(BadUsage(
                    "a grey heightmap is scaled by --terrain-height, and an elevation tile by \
                     --terrain-metres-per-cell",
                ));
            }
        };
        if let Some((columns, rows)) = file.terrain_samples {
            heightmap = heightmap.samples(columns, rows);
        }
        heightmap = match file.terrain_byte_order {
            Some(ByteOrder::Little) => heightmap.little_endian(),
            Some(ByteOrder::Big) => heightmap.big_endian(),
            None => heightmap,
        };
        Ok(heightmap.flip_x(file.terrain_flip_x).flip_y(file.terrain_flip_y))
    }
}

fn is_hills(argument: &Path) -> bool {
    argument.as_os_str().eq_ignore_ascii_case("hills")
}

/// The library's advice names a scenario's keys, each of which is a flag here.
fn with_flags_for_keys(mut error: Error) -> Error {
    if let Error::File { diagnostics, .. } = &mut error {
        for message in diagnostics.iter_mut().map(|diagnostic| &mut diagnostic.message) {
            for key in ["samples", "byte_order", "encoding"] {
                let flag = format!("`--terrain-{}`", key.replace('_', "-"));
                *message = message.replace(&format!("`{key}`"), &flag);
            }
        }
    }
    error
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once([',', 'x']).and_then(|(columns, rows)| {
        Some((columns.trim().parse().ok()?, rows.trim().parse().ok()?))
    });
    numbers.ok_or("expected two whole numbers with a comma between them, as in 513,257")
}
