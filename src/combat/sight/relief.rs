//! The heights that hide things: the ground's, and those of the solids that stand on it.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use crate::combat::field::Setting;
use crate::combat::fog::grid::{Area, SIDE};
use crate::lanes::{Lanes, V2, V3};
use crate::model::UnitId;
use crate::space::Terrain;
use crate::space::shapes::Sweep;

/// A solid raises the points that are within this many cells of it, so a thin wall has no holes.
const BREADTH: f32 = 0.49;
/// One sees under a solid that is this many cells above the ground.
const HEADROOM: f32 = 2.0;

/// Ground is smooth if no point is further than this from the mean of its two neighbours along an axis, in cells.
const SMOOTH: f32 = 0.125;
/// The most heights that are kept.
const MOST_HEIGHTS: usize = 1 << 25;

/// A height's last bit tells whether it is that of a solid.
#[inline(always)]
pub(super) fn is_solid(height: f32) -> bool {
    height.to_bits() & 1 == 1
}

fn marked(height: f32, is_solid: bool) -> f32 {
    f32::from_bits(height.to_bits() & !1 | u32::from(is_solid))
}

/// The heights of a square, row by row.
#[derive(Debug)]
pub(super) struct Patch {
    pub area: Area,
    pub heights: Vec<f32>,
    /// Whether it has no solid and no edge, so that every other point tells all.
    pub is_smooth: bool,
}

impl Patch {
    /// A building does not hide things from itself.
    pub fn new(area: Area, setting: &Setting, own: Option<UnitId>) -> Self {
        let (heights, side) =
            (survey(area, setting, own), (area.high[0] - area.low[0] + 1) as usize);
        let is_even = |at: usize, step: usize| {
            (0.5 * (heights[at - step] + heights[at + step]) - heights[at]).abs() <= SMOOTH
        };
        let mut inner = (1..side - 1).flat_map(|row| row * side + 1..(row + 1) * side - 1);
        let is_smooth = !heights.iter().any(|&it| is_solid(it))
            && inner.all(|at| is_even(at, 1) && is_even(at, side));
        Self { area, heights, is_smooth }
    }

    #[inline(always)]
    pub fn side(&self) -> i32 {
        self.area.high[0] - self.area.low[0] + 1
    }

    #[inline(always)]
    pub fn index_of(&self, [x, y]: [i32; 2]) -> i32 {
        (y - self.area.low[1]) * self.side() + x - self.area.low[0]
    }
}

fn survey(area: Area, setting: &Setting, own: Option<UnitId>) -> Vec<f32> {
    let (Area { low, high }, columns) = (area, (area.high[0] - area.low[0] + 1) as usize);
    let mut heights = Vec::with_capacity(columns * columns);
    // The ground goes on level from the terrain's edges, and most of a small map's patches are out there.
    let (first, last) = setting.terrain.map(Terrain::extent).unwrap_or_default();
    let changes = |axis: usize, at: i32| {
        at == low[axis] || (first[axis] - 2.0..=last[axis] + 2.0).contains(&(at as f32))
    };
    for y in low[1]..=high[1] {
        if !changes(1, y) {
            heights.extend_from_within(heights.len() - columns..);
            continue;
        }
        let mut height = 0.0;
        heights.extend((low[0]..=high[0]).map(|x| {
            if changes(0, x) {
                height = marked(setting.ground(V2::new(x as f32, y as f32)), false);
            }
            height
        }));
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
    heights
}

/// The patches that have been surveyed. They overlap, so that any viewer's surroundings are all in one.
#[derive(Debug, Default)]
pub(super) struct Relief(RwLock<BTreeMap<[i32; 3], Arc<Patch>>>);

/// A task's way to the patches. It keeps the latest, which the next viewer is likely to need too.
pub(super) struct Patches<'a> {
    relief: &'a Relief,
    latest: Option<([i32; 3], Arc<Patch>)>,
}

impl Patches<'_> {
    /// One that has all points within `reach` of a point along each axis.
    #[inline]
    pub fn around(&mut self, point: [i32; 2], reach: i32, setting: &Setting) -> &Patch {
        let apron =
            (reach as u32).next_multiple_of(if reach > SIDE { SIDE as u32 } else { 16 }) as i32;
        let side = apron.max(SIDE);
        let [x, y] = point.map(|at| at.div_euclid(side) * side);
        self.latest.take_if(|latest| latest.0 != [apron, x, y]);
        let area =
            Area { low: [x - apron, y - apron], high: [x, y].map(|at| at + side - 1 + apron) };
        &self
            .latest
            .get_or_insert_with(|| ([apron, x, y], self.relief.get([apron, x, y], area, setting)))
            .1
    }
}

impl Relief {
    pub fn patches(&self) -> Patches<'_> {
        Patches { relief: self, latest: None }
    }

    fn get(&self, key: [i32; 3], area: Area, setting: &Setting) -> Arc<Patch> {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key).cloned();
        known.unwrap_or_else(|| {
            let patch = Arc::new(Patch::new(area, setting, None));
            let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
            if all.len() * patch.heights.len() > MOST_HEIGHTS {
                all.clear();
            }
            all.insert(key, Arc::clone(&patch));
            patch
        })
    }

    pub fn forget(&mut self, area: &Area) {
        self.0
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .retain(|_, patch| !patch.area.overlaps(area));
    }
}
