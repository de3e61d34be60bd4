//! The heights that hide things: the ground's, and those of the solids that stand on it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::grid::{Area, Key, SIDE};
use crate::combat::field::Setting;
use crate::lanes::{Lanes, V2, V3};
use crate::model::UnitId;
use crate::space::shapes::Sweep;

/// A solid raises the points that are within this many cells of it, so a thin wall has no holes.
const BREADTH: f32 = 0.49;
/// One sees under a solid that is this many cells above the ground.
const HEADROOM: f32 = 2.0;

/// A height's last bit tells whether it is that of a solid.
#[inline(always)]
pub(super) fn is_solid(height: f32) -> bool {
    height.to_bits() & 1 == 1
}

fn marked(height: f32, is_solid: bool) -> f32 {
    f32::from_bits(height.to_bits() & !1 | u32::from(is_solid))
}

/// Replaces the contents of `heights` with those of an area, row by row. A building does not hide things from itself.
pub(super) fn survey(area: Area, setting: &Setting, own: Option<UnitId>, heights: &mut Vec<f32>) {
    let (Area { low, high }, columns) = (area, (area.high[0] - area.low[0] + 1) as usize);
    heights.clear();
    for y in low[1]..=high[1] {
        heights.extend(
            (low[0]..=high[0]).map(|x| marked(setting.ground(V2::new(x as f32, y as f32)), false)),
        );
    }
    let middle = V2::new((low[0] + high[0]) as f32, (low[1] + high[1]) as f32) * 0.5;
    setting.solids.near(middle, 0.5 * columns as f32 + 1.0, |solid, shape| {
        let bounds = shape.bounds();
        let under = Area::between([
            bounds.low.plane() - V2::new(1.0, 1.0),
            bounds.high.plane() + V2::new(1.0, 1.0),
        ]);
        let [columns_under, rows] =
            [0, 1].map(|axis| under.low[axis].max(low[axis])..=under.high[axis].min(high[axis]));
        for [x, y] in rows
            .filter(|_| own.is_none() || solid.owner != own)
            .flat_map(|y| columns_under.clone().map(move |x| [x, y]))
        {
            let (point, height) = (
                V2::new(x as f32, y as f32),
                &mut heights[(y - low[1]) as usize * columns + (x - low[0]) as usize],
            );
            let [above, below] =
                [bounds.high.z + 1.0, bounds.low.z - 1.0].map(|z| V3::new(point.x, point.y, z));
            let meets = |from, to| {
                shape
                    .sweep(&Sweep::new(from, to, BREADTH))
                    .map(|contact| contact.distance + BREADTH)
            };
            let stands = |_: &f32| {
                meets(below, above)
                    .is_some_and(|rise| below.z + rise < setting.ground(point) + HEADROOM)
            };
            if let Some(top) = meets(above, below)
                .map(|fall| above.z - fall)
                .filter(|&top| top > setting.ground(point))
                .filter(stands)
            {
                *height = marked(top.at_least(*height), true).at_least(marked(*height, true));
            }
        }
    });
}

/// The tiles that have been surveyed.
#[derive(Debug, Default)]
pub(super) struct Relief(BTreeMap<Key, OnceLock<Vec<f32>>>);

impl Relief {
    /// Makes room for a tile, which the first thread that needs it surveys.
    #[inline]
    pub fn expect(&mut self, key: Key) {
        self.0.entry(key).or_default();
    }

    pub fn forget(&mut self, area: &Area) {
        self.0.retain(|&key, _| !Area::of(key).overlaps(area));
    }

    /// As [`survey`], for a square whose tiles are expected.
    #[inline]
    pub fn copy(&self, area: Area, setting: &Setting, heights: &mut Vec<f32>) {
        let side = (area.high[0] - area.low[0] + 1) as usize;
        heights.resize(side * side, 0.0);
        for key in area.tiles() {
            let tile = self.0[&key].get_or_init(|| {
                let mut tile = Vec::new();
                survey(Area::of(key), setting, None, &mut tile);
                tile
            });
            let ([columns, rows], [x, y]) = (area.within(key), Area::of(key).low);
            let first = (y + *rows.start() as i32 - area.low[1]) as usize * side
                + (x + *columns.start() as i32 - area.low[0]) as usize;
            for (row, out) in rows.zip(heights[first..].chunks_mut(side)) {
                let row = &tile[row * SIDE as usize..][columns.clone()];
                out[..row.len()].copy_from_slice(row);
            }
        }
    }
}
