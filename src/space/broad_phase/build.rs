//! Filling the layers from the target table and the scenery.

use super::layer::NO_HEIGHTS;
use super::team_grids::TeamGrids;
use crate::lanes::{Backend, Lanes, V3};
use crate::model::{Munition, Team};
use crate::space::trace::Solids;
use crate::space::{Circle, DeckSource, Targets};
use crate::store::{SHARD, Workers};

/// The units or the balls that one task goes through for one layer.
const PART: usize = SHARD / 2;

#[derive(Debug, Default)]
pub(crate) struct BroadPhase {
    /// A team's layer is its index, and its circles' ids are unit slots.
    pub grids: TeamGrids,
    /// A ball round each solid, and round each platform. The circles' ids are places in these.
    pub(super) balls: [Vec<[f32; 4]>; 2],
    /// The hash of the solids that are sorted.
    solids: Option<u64>,
}

impl BroadPhase {
    pub const SOLIDS: u32 = 1 << Team::COUNT;
    pub const PLATFORMS: u32 = Self::SOLIDS << 1;
    pub const UNITS: u32 = Self::SOLIDS - 1;
    pub const ALL: u32 = Self::UNITS | Self::SOLIDS | Self::PLATFORMS;

    /// The layers that a missile of a team hits.
    #[inline]
    pub fn layers_hit_by(munition: &Munition, team: Team) -> u32 {
        team.bits_of(munition.hits_units)
            | (Self::SOLIDS * u32::from(munition.hits_solids))
            | (Self::PLATFORMS * u32::from(munition.hits_platforms))
    }

    /// The circles and the nodes that this thread's searches have tested since it was last asked.
    #[cfg(test)]
    pub fn take_work() -> usize {
        super::layer::WORK.take()
    }

    /// Sorts the units as the target table shows them, if they are among `layers`. `teams` is by slot.
    pub fn sort_units(
        &mut self,
        layers: u32,
        targets: &Targets,
        teams: &[Team],
        backend: Backend,
        workers: &Workers,
    ) {
        self.grids.clear(Self::UNITS);
        if layers & Self::UNITS == 0 {
            return;
        }
        let [before, after] = targets.moves();
        let present = teams.iter().fold(0, |present, team| present | 1 << team.index());
        let parts = (teams.len().div_ceil(PART), teams.len());
        self.grids.sort(present, parts, backend, workers, |layer, part, circles| {
            let (mut heights, units) = (NO_HEIGHTS, teams.iter().zip(before.iter().zip(after)));
            for (slot, (team, (&before, &after))) in units.enumerate().skip(part * PART).take(PART)
            {
                if team.index() == layer && !Targets::is_gone(after) {
                    circles.push(circle(slot, [before, after], &mut heights));
                }
            }
            heights
        });
    }

    /// Sorts the solids and the platforms, as far as they are among `layers`.
    pub fn sort_scenery(
        &mut self,
        mut layers: u32,
        solids: &Solids,
        decks: &dyn DeckSource,
        backend: Backend,
        workers: &Workers,
    ) {
        let [fixed, moving] = &mut self.balls;
        self.grids.clear(Self::PLATFORMS);
        layers &= Self::SOLIDS | Self::PLATFORMS;
        if layers & Self::SOLIDS == 0 || self.solids.replace(solids.hash()) == Some(solids.hash()) {
            layers &= !Self::SOLIDS;
        } else {
            fixed.clear();
            fixed.extend(solids.balls().map(ball));
        }
        if layers & Self::PLATFORMS != 0 {
            moving.clear();
            decks.for_each_slot(&mut |slot| {
                moving.extend(decks.deck(slot).map(|deck| ball(deck.outer_ball())));
            });
        }
        let most = moving.len().max(if layers & Self::SOLIDS == 0 { 0 } else { fixed.len() });
        self.grids.sort(
            layers,
            (most.div_ceil(PART), most),
            backend,
            workers,
            |layer, part, circles| {
                let (mut heights, balls) = (NO_HEIGHTS, &self.balls[layer - Team::COUNT]);
                let balls = balls.iter().enumerate().skip(part * PART).take(PART);
                circles.extend(balls.map(|(id, &ball)| circle(id, [ball; 2], &mut heights)));
                heights
            },
        );
    }
}

/// Room for rounding, in cells.
#[inline]
fn allowance(x: f32, y: f32, size: f32) -> f32 {
    1.0e-3 + (x.abs() + y.abs() + size) * 2.0e-6
}

fn ball((centre, radius): (V3, f32)) -> [f32; 4] {
    centre.row(radius + 4.0 * allowance(centre.x, centre.y, radius + centre.z.abs()))
}

/// The circle for a sphere's move, which also widens `heights` to take it in.
#[inline]
fn circle(id: usize, [before, after]: [[f32; 4]; 2], heights: &mut [f32; 2]) -> Circle {
    let (east, north) = (0.5 * (after[0] - before[0]), 0.5 * (after[1] - before[1]));
    let (x, y) = (before[0] + east, before[1] + north);
    let size = after[3] + east.abs() + north.abs();
    let reach = after[3] + allowance(before[2], after[2], after[3]);
    heights[0] = heights[0].at_most(after[2].at_most(before[2]) - reach);
    heights[1] = heights[1].at_least(after[2].at_least(before[2]) + reach);
    Circle { x, y, radius: size + allowance(x, y, size), id: id as u32 }
}
