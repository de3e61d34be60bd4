//! A flow field: the next corner from every cell, out as far as the pawns that use it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::cell::{Area, Cell, STRAIGHT};
use super::ground::{Goal, Ground, Passage};
use super::guidance::Guidance;
use super::search::Search;
use super::tiles::Mark;
use super::work::{self, Work};
use crate::space::Terrain;
use crate::store::state;

/// A field grows this far past its furthest pawn, so that a jostled one is still on it.
const SPARE_COST: u32 = 16 * STRAIGHT;

state! {
    #[derive(Debug, Serialize, Deserialize)]
    pub(super) struct Field {
        pub passage: Passage => serialised,
        pub point: Vec2,
        /// Known once the search has begun, if a pawn can be there.
        pub goal: Option<Goal> => serialised,
        pub search: Search,
        /// Points that it has yet to cover, and the footing of the last one.
        pub wanted: Vec<Vec2>,
        sought: Option<Cell> => serialised,
        /// The cost of the last cell settled, and the cost up to which it is to grow.
        reached: u32,
        horizon: u32,
        /// The answer for a pawn that it does not cover.
        pub beyond: Guidance => serialised,
    }
}

impl Field {
    pub fn new(passage: Passage, point: Vec2) -> Self {
        Self {
            passage,
            point,
            goal: None,
            search: Search::default(),
            wanted: Vec::new(),
            sought: None,
            reached: 0,
            horizon: 0,
            beyond: Guidance::Astray,
        }
    }

    pub fn is_pending(&self) -> bool {
        self.beyond == Guidance::Pending
    }

    /// Whether more searching could help a pawn at a point.
    pub fn lacks(&self, terrain: &Terrain, point: Vec2) -> bool {
        matches!(self.beyond, Guidance::Pending | Guidance::Astray)
            && self.search.tiles.get(Cell::of(terrain.surfaces(), point)).mark != Mark::Settled
    }

    pub fn extend_to(&mut self, point: Vec2) {
        self.wanted.push(point);
        (self.sought, self.beyond) = (None, Guidance::Pending);
    }

    pub fn depends_on(&self, area: Area) -> bool {
        self.search.explored.overlaps(area)
    }

    /// A field that has found nothing yet, and will grow as far as this one did.
    pub fn afresh(&self) -> Self {
        Self {
            wanted: self.wanted.clone(),
            horizon: self.horizon.max(self.reached),
            beyond: Guidance::Pending,
            ..Self::new(self.passage, self.point)
        }
    }

    /// Takes one step of the search.
    pub fn advance(&mut self, ground: &Ground, work: &mut Work) {
        if self.goal.is_none() {
            return self.begin(ground, work);
        }
        match (self.sought.map(|cell| self.search.tiles.get(cell)), self.wanted.last()) {
            (Some(node), _) if node.mark == Mark::Settled => {
                self.horizon = self.horizon.max(node.cost + SPARE_COST);
                self.sought = None;
                self.wanted.pop();
            }
            (None, Some(&point)) => {
                work.spent += work::ERRAND;
                self.sought = ground.footing(point, work);
                self.wanted.pop_if(|_| self.sought.is_none());
            }
            (None, None) if self.reached > self.horizon => self.beyond = Guidance::Astray,
            _ => match self.search.advance(ground, work) {
                Ok(Some(cell)) => self.reached = self.search.tiles.get(cell).cost,
                Ok(None) => {}
                Err(failure) => self.end(failure),
            },
        }
    }

    fn begin(&mut self, ground: &Ground, work: &mut Work) {
        self.goal = ground.goal(self.point, work);
        if let Some(goal) = self.goal {
            self.search = Search::new(goal.footing, None, work);
        } else {
            let cell = ground.cell_under(self.point);
            self.search.explored = Area::between(cell, cell);
            self.end(Guidance::Unreachable);
        }
    }

    fn end(&mut self, failure: Guidance) {
        (self.wanted, self.sought, self.beyond) = (Vec::new(), None, failure);
    }

    #[inline]
    pub fn guide(&self, terrain: &Terrain, position: Vec2) -> Guidance {
        let Some(goal) = &self.goal else { return self.beyond };
        let cell = Cell::of(terrain.surfaces(), position);
        let node = self.search.tiles.get(cell);
        if goal.is_at_hand(terrain, position) {
            Guidance::Goal(goal.point)
        } else if node.mark == Mark::Settled {
            Guidance::toward(node.toward, goal, terrain.surfaces())
        } else {
            self.guide_from_outside(terrain, position)
        }
    }

    fn guide_from_outside(&self, terrain: &Terrain, position: Vec2) -> Guidance {
        match Ground::new(terrain, self.passage).footing(position, &mut Work::default()) {
            Some(cell) if self.search.tiles.get(cell).mark == Mark::Settled => {
                Guidance::Corner(cell.middle(terrain.surfaces()))
            }
            Some(_) => self.beyond,
            None => Guidance::Unreachable,
        }
    }
}
