//! One pawn's path: an A* search, of which only the corners are kept.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::cell::{Area, Cell};
use super::ground::{Goal, Ground, Passage};
use super::guidance::Guidance;
use super::search::{SIGHT, Search};
use super::work::{self, Work};
use crate::space::Terrain;
use crate::store::{Digest, Hashed, Workers, state};

/// Smoothing takes up to this many cells of a straight run at once.
const STRIDE: u16 = 8;

state! {
    #[derive(Debug, Serialize, Deserialize)]
    pub(super) struct Path {
        pub passage: Passage => serialised,
        pub from: Vec2,
        pub to: Vec2,
        #[serde(rename = "stage")]
        pub state: PathState,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum PathState {
    Waiting,
    Searching {
        goal: Goal,
        search: Box<Search>,
        start: Cell,
    },
    /// Following the search's cells from the start, as far as `at`.
    Smoothing {
        goal: Goal,
        search: Box<Search>,
        corners: Vec<Cell>,
        at: Cell,
    },
    Found {
        goal: Goal,
        corners: Vec<Cell>,
    },
    Failed {
        why: Guidance,
        explored: Area,
    },
    /// The terrain has changed under it, and only the pawn knows where to start again.
    Stale,
}

impl Hashed for PathState {
    fn digest(&self, digest: &mut Digest, workers: &Workers) {
        // Serialising a search would visit every cell.
        match self {
            Self::Searching { goal, search, start } => {
                digest.add_serialised(&("searching", goal, start));
                search.digest(digest, workers);
            }
            Self::Smoothing { goal, search, corners, at } => {
                digest.add_serialised(&("smoothing", goal, corners, at));
                search.digest(digest, workers);
            }
            _ => digest.add_serialised(self),
        }
    }
}

impl Path {
    pub fn new(passage: Passage, from: Vec2, to: Vec2) -> Self {
        Self { passage, from, to, state: PathState::Waiting }
    }

    pub fn is_pending(&self) -> bool {
        matches!(
            self.state,
            PathState::Waiting | PathState::Searching { .. } | PathState::Smoothing { .. }
        )
    }

    pub fn starting_at(&self, from: Vec2) -> Self {
        Self::new(self.passage, from, self.to)
    }

    pub fn depends_on(&self, area: Area) -> bool {
        match &self.state {
            PathState::Waiting | PathState::Stale => false,
            PathState::Searching { search, .. } | PathState::Smoothing { search, .. } => {
                search.explored.overlaps(area)
            }
            PathState::Found { corners, .. } => {
                corners.windows(2).any(|leg| Area::between(leg[0], leg[1]).overlaps(area))
            }
            PathState::Failed { explored, .. } => explored.overlaps(area),
        }
    }

    /// The path with all that it has found forgotten.
    pub fn afresh(&self) -> Self {
        Self {
            state: if self.is_pending() { PathState::Waiting } else { PathState::Stale },
            ..*self
        }
    }

    /// Takes one step of the search.
    pub fn advance(&mut self, ground: &Ground, work: &mut Work) {
        match &mut self.state {
            PathState::Waiting => self.state = self.begin(ground, work),
            PathState::Searching { goal, search, start } => match search.advance(ground, work) {
                Ok(Some(at)) if at == *start => {
                    let (goal, search) = (*goal, std::mem::take(search));
                    self.state = PathState::Smoothing { goal, search, corners: vec![at], at };
                }
                Ok(_) => {}
                Err(why) => self.state = PathState::Failed { why, explored: search.explored },
            },
            PathState::Smoothing { goal, corners, at, .. } if *at == goal.footing => {
                corners.push(*at);
                self.state = PathState::Found { goal: *goal, corners: std::mem::take(corners) };
            }
            PathState::Smoothing { search, corners, at, .. } => {
                work.spent += work::ERRAND;
                let (corner, next) = (corners[corners.len() - 1], end_of_run(search, *at));
                if corner.moves_to(next) > SIGHT || !ground.sees(corner, next, work) {
                    corners.push(*at);
                }
                *at = next;
            }
            PathState::Found { .. } | PathState::Failed { .. } | PathState::Stale => {}
        }
    }

    fn begin(&self, ground: &Ground, work: &mut Work) -> PathState {
        let Some((goal, start)) = ground.goal(self.to, work).zip(ground.footing(self.from, work))
        else {
            let explored = Area::between(ground.cell_under(self.from), ground.cell_under(self.to));
            return PathState::Failed { why: Guidance::Unreachable, explored };
        };
        let search = Box::new(Search::new(goal.footing, Some(start), work));
        PathState::Searching { goal, search, start }
    }

    /// `leg` is the index of the corner that the pawn was last sent to.
    pub fn guide(&self, terrain: &Terrain, position: Vec2, leg: &mut u32) -> Guidance {
        let guidance = match &self.state {
            PathState::Found { goal, corners } => {
                follow(&Ground::new(terrain, self.passage), goal, corners, position, leg)
            }
            PathState::Failed { why, .. } => *why,
            PathState::Stale => Guidance::Astray,
            _ => Guidance::Pending,
        };
        if !matches!(guidance, Guidance::Corner(_) | Guidance::Goal(_)) {
            *leg = 0;
        }
        guidance
    }
}

/// Where the search's path from a cell first turns, within a stride.
fn end_of_run(search: &Search, from: Cell) -> Cell {
    let heading = |cell: Cell| cell.heading(search.tiles.get(cell).toward);
    let step = heading(from);
    let mut end = from.moved(step);
    while from.moves_to(end) < STRIDE && heading(end) == step {
        end = end.moved(step);
    }
    end
}

fn follow(
    ground: &Ground,
    goal: &Goal,
    corners: &[Cell],
    position: Vec2,
    leg: &mut u32,
) -> Guidance {
    let (cell, work) = (Cell::of(ground.surfaces, position), &mut Work::default());
    if goal.is_at_hand(ground.terrain, position) {
        return Guidance::Goal(goal.point);
    }
    match ground.footing(position, work) {
        Some(footing) if footing == cell => {}
        Some(footing) => return Guidance::Corner(footing.middle(ground.surfaces)),
        None => return Guidance::Unreachable,
    }
    // The furthest corner in sight, of those near the one that it was sent to. That one can drop out
    // of a cell's sight on the way to it, and a pawn that then turned back would shuttle for ever.
    let present = (*leg as usize).min(corners.len() - 1);
    let candidates = present.saturating_sub(1)..corners.len().min(present + 3);
    let Some(index) = candidates.rev().find(|&index| {
        cell.moves_to(corners[index]) <= 2 * SIGHT
            && (ground.sees(cell, corners[index], work)
                || (index == present && ground.is_open_along(position, corners[index], work)))
    }) else {
        return Guidance::Astray;
    };
    *leg = index as u32;
    Guidance::toward(corners[index], goal, ground.surfaces)
}
