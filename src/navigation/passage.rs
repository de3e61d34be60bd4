//! What decides where a body can go.

use glam::Vec2;

use crate::lanes::{Lanes, V2};
use crate::model::{Body, Surface};
use crate::space::Terrain;

/// The least and the greatest radius that routes allow for, in the terrain's cells.
const THINNEST: f32 = 1.0 / 16.0;
const WIDEST: f32 = 32.0;
/// Radii are rounded up to this share of a cell, so that bodies of random sizes share their graphs.
const GRAIN: f32 = 1.0 / 200.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Passage {
    pub radius: f32,
    pub(super) limits: Limits,
}

/// What hinders a body, beside walls. It leaves out what its terrain lacks, so that more bodies agree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Limits {
    /// The steepest rise for each cell, and the highest step.
    slope: Option<[f32; 2]>,
    /// The deepest water that it walks through, and whether it swims in deeper.
    water: Option<(f32, bool)>,
}

impl Passage {
    /// `slope` is the body's limit, as a rise for each cell.
    pub fn new(terrain: &Terrain, radius: f32, body: &Body, slope: f32) -> Self {
        let size = terrain.surfaces().size;
        let grains = (radius / (size * GRAIN) - 0.01).ceil();
        let slope = (terrain.steepest() > slope).then_some([slope, body.step_height]);
        let swims = body.swim_speed > 0.0;
        let minds_water = terrain.water_level().is_some() && (!swims || slope.is_some());
        Self {
            radius: (grains * GRAIN).within(THINNEST, WIDEST) * size,
            limits: Limits { slope, water: minds_water.then_some((body.swim_depth, swims)) },
        }
    }
}

impl Limits {
    /// Whether there may be a cliff or deep water within `reach` of a point, along either axis.
    #[inline]
    pub fn may_hinder(self, terrain: &Terrain, point: Vec2, reach: f32) -> bool {
        if self.slope.is_none() && self.water.is_none() {
            return false;
        }
        let steepest = terrain.steepest_near(point.x, point.y, reach);
        let may_drown = |(level, (depth, swims)): (f32, (f32, bool))| {
            !swims && terrain.height(point.x, point.y) - 1.5 * reach * steepest < level - depth
        };
        self.slope.is_some_and(|[slope, _]| steepest > slope)
            || terrain.water_level().zip(self.water).is_some_and(may_drown)
    }

    /// Whether any of a cell is too steep or too deep. A bilinear square is most so at its corners.
    pub fn hinders(self, terrain: &Terrain, middle: Vec2) -> bool {
        // Just inside them, so as not to meet the slope of the next square.
        let reach = 0.49 * terrain.surfaces().size;
        let is_ice = terrain.surfaces().at(middle) == Surface::Ice;
        [(-reach, -reach), (reach, -reach), (-reach, reach), (reach, reach)].iter().any(|(x, y)| {
            let point = V2::new(middle.x + x, middle.y + y);
            let relief = terrain.relief(point.x, point.y);
            let depth = terrain.water_level().map_or(f32::MIN, |level| level - relief.height);
            match self.water {
                _ if is_ice && depth > 0.0 => false,
                Some((wading, swims)) if depth > wading => !swims,
                _ => self.slope.is_some_and(|limits| terrain.is_steep(point, relief.slope, limits)),
            }
        })
    }
}
