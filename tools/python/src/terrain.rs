//! Terrain, which Python treats as a value that never changes.

use std::path::PathBuf;

use enfilade::{Heightmap, Hills, Surface, Vec2, WorldBuilder};
use pyo3::prelude::*;

use crate::error::{Result, invalid, parse};
use crate::record::{Array, Field, Name, input, output, row};
use crate::settings::with;

#[pyclass(frozen, module = "enfilade._native")]
pub struct Terrain(pub enfilade::Terrain);

row!(PointRow { point: Vec2 });
row!(GroundRow { height: f32, surface: Name });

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
    fn heightmap(
        path: PathBuf,
        black: f32,
        white: f32,
        size: Option<(usize, usize)>,
    ) -> Result<Self> {
        let map = Heightmap::new(black, white);
        Ok(Self(with(map, size, |map, (columns, rows)| map.samples(columns, rows)).load(path)?))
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
