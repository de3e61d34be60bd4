//! Terrain, which Python treats as a value that never changes.

use std::path::PathBuf;

use enfilade::{Heightmap, Hills, Surface, Vec2, WorldBuilder};
use pyo3::prelude::*;

use crate::error::{Result, invalid, parse};
use crate::record::{Array, Field, Layout, Name, Row, input, output, row};
use crate::settings::{choose, with};

pub const LAYOUTS: &[(&str, Layout)] =
    &[("point", PointRow::LAYOUT), ("ground", GroundRow::LAYOUT)];

#[pyclass(frozen, module = "enfilade._native")]
pub struct Terrain(pub enfilade::Terrain);

row!(PointRow { point: Vec2 });
row!(GroundRow { height: f32, surface: Name });

/// The keywords of `Terrain.heightmap`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct HeightmapFormat {
    encoding: String,
    black: Option<f32>,
    white: Option<f32>,
    metres_per_cell: Option<f32>,
    samples: Option<(usize, usize)>,
    byte_order: Option<String>,
    flip_x: bool,
    flip_y: bool,
}

impl HeightmapFormat {
    fn resolve(self) -> Result<Heightmap> {
        type Make<From> = fn(From) -> Heightmap;
        let tiles: [(_, Option<Make<f32>>); 3] = [
            ("grey", None),
            ("terrain_rgb", Some(Heightmap::terrain_rgb)),
            ("terrarium", Some(Heightmap::terrarium)),
        ];
        let tile = choose("encoding", &self.encoding, &tiles)?;
        let mut map = match (tile, self.black, self.white, self.metres_per_cell) {
            (None, Some(black), Some(white), None) => Heightmap::new(black, white),
            (Some(tile), None, None, metres) => tile(metres.unwrap_or(1.0)),
            _ => {
                let expected =
                    "`black` and `white` with `grey`, and `metres_per_cell` only with another";
                return Err(invalid("encoding", format_args!("`{}`", self.encoding), expected));
            }
        };
        if let Some(name) = &self.byte_order {
            let orders: [(_, Make<Heightmap>); 2] =
                [("little", Heightmap::little_endian), ("big", Heightmap::big_endian)];
            map = choose("byte_order", name, &orders)?(map);
        }
        let map = with(map, self.samples, |map, (columns, rows)| map.samples(columns, rows));
        Ok(map.flip_x(self.flip_x).flip_y(self.flip_y))
    }
}

#[pymethods]
impl Terrain {
    #[staticmethod]
    fn from_heights(columns: usize, rows: usize, heights: &[u8]) -> Result<Self> {
        let heights = heights.chunks_exact(f32::SIZE).map(f32::read).collect();
        Ok(Self(enfilade::Terrain::from_heights(columns, rows, heights)?))
    }

    #[staticmethod]
    fn flat(size: f32) -> Result<Self> {
        Ok(Self(enfilade::Terrain::flat(size)?))
    }

    #[staticmethod]
    fn hills(size: f32, depth: f32, height: f32, wavelength: f32, seed: u64) -> Result<Self> {
        let hills = Hills::new(size).depth(depth).height(height).wavelength(wavelength);
        Ok(Self(hills.seed(seed).generate()?))
    }

    #[staticmethod]
    fn heightmap(path: PathBuf, format: HeightmapFormat) -> Result<Self> {
        Ok(Self(format.resolve()?.load(path)?))
    }

    /// Terrain has no format of its own, so it is pickled in the save of an empty world.
    fn save(&self) -> Result<Vec<u8>> {
        Ok(WorldBuilder::default().terrain(self.0.clone()).build()?.save()?)
    }

    #[staticmethod]
    fn load(save: &[u8]) -> Result<Self> {
        let terrain = WorldBuilder::default().load(save)?.terrain().cloned();
        terrain.map(Self).ok_or_else(|| invalid("the save", "without terrain", "one with it"))
    }

    fn placed(&self, origin: [f32; 2], spacing: f32) -> Result<Self> {
        Ok(Self(self.0.clone().placed(origin.into(), spacing)?))
    }

    fn with_water(&self, level: Option<f32>) -> Result<Self> {
        let mut terrain = self.0.clone();
        terrain.set_water_level(level)?;
        Ok(Self(terrain))
    }

    fn painted(&self, columns: usize, rows: usize, mask: &Bound<'_, PyAny>) -> Result<Self> {
        let mask: Vec<Surface> = parse("surfaces", mask)?;
        let mut terrain = self.0.clone();
        terrain.paint_mask(columns, rows, &mask)?;
        Ok(Self(terrain))
    }

    fn water_level(&self) -> Option<f32> {
        self.0.water_level()
    }

    fn extent(&self) -> ((f32, f32), (f32, f32)) {
        let (low, high) = self.0.extent();
        (low.into(), high.into())
    }

    fn ground_at<'py>(&self, py: Python<'py>, points: &[u8]) -> Result<Array<'py>> {
        let ground = input(points, |PointRow { point }| {
            if !point.is_finite() {
                return Err(invalid("a point", point, "finite numbers"));
            }
            let surface = Name(self.0.surface_at(point).name());
            Ok(GroundRow { height: self.0.height_at(point), surface })
        })?;
        output(py, ground.into_iter())
    }
}
