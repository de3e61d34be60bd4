//! A search in a save: the cells that it has looked at, and its frontier.

use std::cmp::Reverse;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::cell::{Area, Cell};
use super::search::{Search, TILES, entry};
use super::tiles::{Mark, Node};
use super::work::Work;
use crate::model::limits::TERRAIN_SIDE;
use crate::model::{Result, ensure};

/// More than any path costs, and little enough that no sum overflows.
const DEAREST: u32 = 1 << 30;
/// The step that takes a search past its limit can add this many tiles.
const LAST_TILES: usize = 3;

#[derive(Serialize, Deserialize)]
struct SavedSearch {
    explored: Area,
    aim: Option<Cell>,
    /// Stretches of rows, in order.
    strips: Vec<Strip>,
    /// Each cell with the cost at which it was offered, the next to be taken first.
    frontier: Vec<(Cell, u32)>,
}

/// Known cells from `first` on along X. Each has a mark, a cost, and a move to its `toward`.
#[derive(Serialize, Deserialize)]
struct Strip {
    first: Cell,
    cells: Vec<(char, u32, i16, i16)>,
}

const SYMBOLS: [(char, Mark); 3] = [('#', Mark::Closed), ('o', Mark::Open), ('.', Mark::Settled)];

impl Serialize for Search {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut strips: Vec<Strip> = Vec::new();
        for (cell, Node { mark, cost, toward }) in self.tiles.known() {
            let symbol = SYMBOLS.iter().find(|known| known.1 == mark).map_or('?', |known| known.0);
            let saved = (symbol, cost, toward.x - cell.x, toward.y - cell.y);
            match strips.last_mut() {
                Some(strip) if strip.first.moved((strip.cells.len() as i16, 0)) == cell => {
                    strip.cells.push(saved);
                }
                _ => strips.push(Strip { first: cell, cells: vec![saved] }),
            }
        }
        let entries = self.frontier.clone().into_sorted_vec().into_iter().rev();
        let offer = |Reverse(entry): Reverse<u128>| {
            (Cell::from_bits(entry as u32), (entry >> 64) as u32 - (entry >> 32) as u32)
        };
        let frontier = entries.map(offer).collect();
        SavedSearch { explored: self.explored, aim: self.aim, strips, frontier }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Search {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedSearch::deserialize(deserializer)?.into_search().map_err(de::Error::custom)
    }
}

impl SavedSearch {
    fn into_search(self) -> Result<Search, &'static str> {
        const OFF: &str = "a search has a cell that is off any terrain";
        let cell = |x: i32, y: i32| {
            let is_on = |at| (0..=TERRAIN_SIDE as i32).contains(&at);
            (is_on(x) && is_on(y)).then_some(Cell { x: x as i16, y: y as i16 }).ok_or(OFF)
        };
        let mut search = Search { explored: self.explored, aim: self.aim, ..Search::default() };
        for Strip { first, cells } in self.strips {
            for (x, (symbol, cost, across, up)) in (i32::from(first.x)..).zip(cells) {
                let (known, y) = (SYMBOLS.iter().find(|known| known.0 == symbol), first.y.into());
                let mark = known.ok_or("a search has an unknown mark")?.1;
                let toward = cell(x + i32::from(across), y + i32::from(up))?;
                search.tiles.set(cell(x, y)?, Node { mark, cost, toward }, &mut Work::default());
                if search.tiles.len() > TILES + LAST_TILES {
                    return Err("a search is larger than its limit");
                }
            }
        }
        for (cell, cost) in self.frontier {
            if cost > DEAREST || !is_reached(search.tiles.get(cell)) {
                return Err("a search's frontier has a cell that it has not reached");
            }
            search.frontier.push(entry(cell, cost, search.aim));
        }
        Ok(search)
    }
}

fn is_reached(node: Node) -> bool {
    node.mark == Mark::Settled || (node.mark == Mark::Open && node.cost != u32::MAX)
}

impl Search {
    pub(super) fn has_settled(&self, cell: Cell) -> bool {
        self.tiles.get(cell).mark == Mark::Settled
    }

    /// Refuses a search in which following the cells could lead anywhere but to the goal.
    pub(super) fn check(&self, goal: Cell) -> Result<()> {
        let leads_on = |(cell, node): (Cell, Node)| {
            let is_downhill =
                self.has_settled(node.toward) && self.tiles.get(node.toward).cost < node.cost;
            let is_a_move = self.aim.is_none() || cell.moves_to(node.toward) == 1;
            node.cost <= DEAREST
                && if cell == goal { node.toward == goal } else { is_downhill && is_a_move }
        };
        let mut reached = self.tiles.known().filter(|&(_, node)| is_reached(node));
        ensure(reached.all(leads_on), "its search does not lead to its goal")
    }
}
