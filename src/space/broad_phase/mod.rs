//! All that missiles can hit and weapons can fire at, sorted anew for each tick that needs it.
//!
//! Each team has a grid of its own, and so have solids and platforms. A circle holds its owner all
//! through the tick. It is scratch, and only ever narrows down exact tests.

mod moves;
mod team_grids;

pub(crate) use moves::{Batch, Move, Moves, Touched};
pub(crate) use team_grids::TeamGrids;

use super::trace::Solids;
use super::{Circle, DeckSource, Targets};
use crate::lanes::{Backend, Lanes, V3};
use crate::model::{Munition, Team};
use crate::store::{SHARD, Workers};

const NO_HEIGHTS: [f32; 2] = [f32::MAX, f32::MIN];

#[derive(Debug, Default)]
pub(crate) struct BroadPhase {
    /// A team's rank is its index, and its circles' ids are unit slots.
    pub ranks: TeamGrids,
    /// A ball round each solid, and round each platform. The circles' ids are places in these.
    balls: [Vec<[f32; 4]>; 2],
    /// The hash of the solids that are sorted.
    solids: Option<u64>,
}

impl BroadPhase {
    pub const SOLIDS: u32 = 1 << Team::COUNT;
    pub const PLATFORMS: u32 = Self::SOLIDS << 1;
    pub const UNITS: u32 = Self::SOLIDS - 1;
    pub const ALL: u32 = Self::UNITS | Self::SOLIDS | Self::PLATFORMS;

    /// The ranks that a missile of a team hits.
    #[inline]
    pub fn ranks_hit_by(munition: &Munition, team: Team) -> u32 {
        team.bits_of(munition.hits_units)
            | (Self::SOLIDS * u32::from(munition.hits_solids))
            | (Self::PLATFORMS * u32::from(munition.hits_platforms))
    }

    /// Sorts the units as the target table shows them, if they are among `ranks`. `teams` is by slot.
    pub fn sort_units(
        &mut self,
        ranks: u32,
        targets: &Targets,
        teams: &[Team],
        backend: Backend,
        workers: &Workers,
    ) {
        self.ranks.dismiss(Self::UNITS);
        if ranks & Self::UNITS == 0 {
            return;
        }
        let [before, after] = targets.moves();
        let present = teams.iter().fold(0, |present, team| present | 1 << team.index());
        self.ranks.sort(present, teams.len() / SHARD, backend, workers, |rank, circles| {
            let mut heights = NO_HEIGHTS;
            for (slot, (team, (&before, &after))) in
                teams.iter().zip(before.iter().zip(after)).enumerate()
            {
                // A removed unit has a negative radius.
                if team.index() == rank && after[3] >= 0.0 {
                    circles.push(circle(slot, [before, after], &mut heights));
                }
            }
            heights
        });
    }

    /// Sorts the solids and the platforms, as far as they are among `ranks`.
    pub fn sort_scenery(
        &mut self,
        mut ranks: u32,
        solids: &Solids,
        decks: &dyn DeckSource,
        backend: Backend,
        workers: &Workers,
    ) {
        let [fixed, moving] = &mut self.balls;
        self.ranks.dismiss(Self::PLATFORMS);
        ranks &= Self::SOLIDS | Self::PLATFORMS;
        if ranks & Self::SOLIDS == 0 || self.solids.replace(solids.hash()) == Some(solids.hash()) {
            ranks &= !Self::SOLIDS;
        } else {
            fixed.clear();
            fixed.extend(solids.balls().map(ball));
        }
        if ranks & Self::PLATFORMS != 0 {
            moving.clear();
            decks.for_each_slot(&mut |slot| {
                moving.extend(decks.deck(slot).map(|deck| ball(deck.outer_ball())));
            });
        }
        self.ranks.sort(ranks, 1, backend, workers, |rank, circles| {
            let (mut heights, balls) =
                (NO_HEIGHTS, self.balls[rank - Team::COUNT].iter().enumerate());
            circles.extend(balls.map(|(id, &ball)| circle(id, [ball; 2], &mut heights)));
            heights
        });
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
