//! What a body would stand on, or float at.

use super::rows::footing;
use crate::lanes::{Lanes, Mask, V2};
use crate::space::Terrain;

/// What a body can walk over. See `Profile::limits`.
#[derive(Clone, Copy)]
pub(super) struct Limits<L> {
    pub slope: L,
    pub step_height: L,
    pub hover: L,
    pub swim_depth: L,
}

impl<L> From<[L; 4]> for Limits<L> {
    #[inline(always)]
    fn from([slope, step_height, hover, swim_depth]: [L; 4]) -> Self {
        Self { slope, step_height, hover, swim_depth }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Floor<L: Lanes> {
    pub height: L,
    /// The rise for each cell. It is zero on water, frozen or not.
    pub slope: V2<L>,
    pub ice: L::Mask,
    pub deep: L::Mask,
    /// Steeper than the limit, for more than a step's height.
    pub steep: L::Mask,
    /// No blocked cell is nearer than this.
    pub clearance: L,
}

impl<L: Lanes> Floor<L> {
    #[inline(always)]
    pub fn at(point: V2<L>, limits: &Limits<L>, terrain: Option<&Terrain>) -> Self {
        let (none, clearance) = (L::no_lanes(), L::splat(f32::MAX));
        let mut floor = Self {
            height: L::zero(),
            slope: V2::zero(),
            ice: none,
            deep: none,
            steep: none,
            clearance,
        };
        let Some(terrain) = terrain else { return floor };
        let patch = terrain.surfaces().patch(point.x, point.y);
        (floor.ice, floor.clearance) = (patch.ice, patch.clearance);
        match terrain.level() {
            Some(height) => floor.height = L::splat(height),
            None => {
                let relief = terrain.relief(point.x, point.y);
                (floor.height, floor.slope) = (relief.height, relief.slope);
            }
        }
        if let Some(water) = terrain.water_level() {
            let afloat = L::splat(water) - floor.ice.select(L::zero(), limits.swim_depth);
            let on_water = afloat.is_gt(floor.height);
            floor.deep = on_water & !floor.ice;
            floor.height = on_water.select(afloat, floor.height);
            floor.slope = floor.slope.only(!on_water);
        }
        let sheer = floor.slope.length_squared().is_gt(limits.slope * limits.slope);
        if sheer.any() {
            // An even slope at the limit rises two steps across this span, and a low ledge one.
            let reach =
                (limits.step_height / limits.slope).at_least(L::splat(terrain.spacing() / 16.0));
            let along = floor.slope.direction() * reach;
            let (above, below) = (point + along, point - along);
            let rise = terrain.height(above.x, above.y) - terrain.height(below.x, below.y);
            floor.steep = sheer & rise.is_gt(limits.step_height);
        }
        floor
    }

    /// The footing of a body that it holds up.
    #[inline(always)]
    pub fn footing(&self) -> L {
        let dry = self.steep.select(L::splat(footing::SLIPPING), L::splat(footing::GROUND));
        self.ice.select(L::splat(footing::ICE), self.deep.select(L::splat(footing::SWIMMING), dry))
    }
}
