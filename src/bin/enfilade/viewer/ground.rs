//! The terrain's heights, and its surfaces and water as they change. `web/ground.js` reads them.

use enfilade::{Surface, Terrain, Vec2, vec2};
use serde::Serialize;

use super::coding::{FRAME_BYTES, STEPS_PER_CELL, difference, pack, put, quantise};

/// The most squares along a side. Larger terrain is drawn more coarsely.
const MOST_SQUARES: usize = 1024;
/// Each square is allowed this much of the budget. That leaves even noise under a third of it.
const BUDGET_PER_SQUARE: usize = 20;

#[derive(Serialize)]
pub struct Ground {
    low: Vec2,
    high: Vec2,
    /// The squares between heights, along X and Y.
    squares: [usize; 2],
    /// The cells that have a surface, along X and Y.
    cells: [usize; 2],
    /// Whether the terrain has more detail than those.
    coarse: bool,
    /// Row by row: the order of difference, and the series.
    heights: String,
    changes: Vec<Change>,
    #[serde(skip)]
    latest: Option<(u64, Option<f32>)>,
    #[serde(skip)]
    bytes: usize,
}

/// The ground from a tick on.
#[derive(Serialize)]
pub struct Change {
    tick: u64,
    water: Option<f32>,
    /// A byte for each cell, if any differs from before.
    surfaces: Option<String>,
}

impl Change {
    pub fn bytes(&self) -> usize {
        2 * FRAME_BYTES + self.surfaces.as_ref().map_or(0, String::len)
    }
}

impl Ground {
    pub fn new(terrain: &Terrain, budget: usize) -> Self {
        let (low, high) = terrain.extent();
        let most = MOST_SQUARES.min((budget / BUDGET_PER_SQUARE).isqrt());
        let count = |side: f32| (high - low).to_array().map(|span| (span / side).round() as usize);
        // Surfaces have cells of 1, unless the heights are closer than that.
        let spacing = terrain.spacing();
        let wanted = [spacing, if spacing < 1.0 { spacing } else { 1.0 }].map(count);
        let [squares, cells] = wanted.map(|counts| counts.map(|count| count.clamp(1, most)));
        let mut bytes = Vec::new();
        for row in 0..=squares[1] {
            let point = |column| low + (high - low) * share([column, row], 0.0, squares);
            let height = |column| quantise(terrain.height_at(point(column)), STEPS_PER_CELL);
            let mut series: Vec<_> = (0..=squares[0]).map(height).collect();
            let order = difference(&mut series);
            put(order as i32, &mut bytes);
            series.truncate(if order == 0 { 1 } else { series.len() });
            series.into_iter().for_each(|value| put(value, &mut bytes));
        }
        let heights = pack(&bytes);
        Self {
            low,
            high,
            squares,
            cells,
            coarse: [squares, cells] != wanted,
            bytes: heights.len(),
            heights,
            changes: Vec::new(),
            latest: None,
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// How the terrain differs from when this was last asked, if it does.
    pub fn change(&mut self, terrain: &Terrain, tick: u64) -> Option<Change> {
        let (hash, water) = (terrain.surface_hash(), terrain.water_level());
        let before = self.latest.replace((hash, water));
        let is_repainted = before.is_none_or(|(before, _)| before != hash);
        let surfaces = is_repainted.then(|| pack(&self.surfaces(terrain)));
        (before != self.latest).then_some(Change { tick, water, surfaces })
    }

    pub fn push(&mut self, change: Change) {
        self.bytes += change.bytes();
        self.changes.push(change);
    }

    fn surfaces(&self, terrain: &Terrain) -> Vec<u8> {
        let [columns, rows] = self.cells;
        let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row]));
        let middles =
            cells.map(|at| self.low + (self.high - self.low) * share(at, 0.5, self.cells));
        let code = |point| match terrain.surface_at(point) {
            Surface::Ice => 1,
            Surface::Blocked => 2,
            _ => 0,
        };
        middles.map(code).collect()
    }
}

/// How far across a grid a point in one of its squares is, from 0 to 1.
fn share([column, row]: [usize; 2], within: f32, [columns, rows]: [usize; 2]) -> Vec2 {
    (vec2(column as f32, row as f32) + within) / vec2(columns as f32, rows as f32)
}
