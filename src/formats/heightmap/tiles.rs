//! Elevation tiles of web maps, which pack metres into red, green and blue.

use super::png::Picture;
use super::samples::Samples;

/// No planet's relief is greater. A tile that is read in the other encoding lies beyond this.
const GREATEST_METRES: f64 = 25_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TileEncoding {
    TerrainRgb,
    Terrarium,
}

impl TileEncoding {
    pub(super) fn heights(
        self,
        picture: &Picture,
        metres_per_cell: f32,
    ) -> Result<Samples<f32>, String> {
        let size @ (columns, rows) = picture.size;
        let mut values = Vec::with_capacity(columns * rows);
        for (index, pixel) in picture.pixels().enumerate() {
            let [red, green, blue, alpha] = pixel.map(|channel| (channel >> 8) as u8);
            let packed = f64::from(u32::from_be_bytes([0, red, green, blue]));
            let metres = match self {
                // Transparency marks where there is no data.
                _ if alpha == 0 => 0.0,
                Self::TerrainRgb => (packed - 100_000.0) / 10.0,
                Self::Terrarium => packed / 256.0 - 32_768.0,
            };
            if metres.abs() > GREATEST_METRES {
                return Err(self.misfit(index % columns, index / columns, metres));
            }
            values.push((metres / f64::from(metres_per_cell)) as f32);
        }
        Ok(Samples { size, values })
    }

    fn misfit(self, x: usize, y: usize, metres: f64) -> String {
        let (name, other) = match self {
            Self::TerrainRgb => ("Terrain-RGB", "terrarium"),
            Self::Terrarium => ("Terrarium", "terrain_rgb"),
        };
        format!(
            "the image is not {name}, since the pixel at {x}, {y} would be {metres:.0} m high; \
             its `encoding` may be `{other}` or `grey`"
        )
    }
}
