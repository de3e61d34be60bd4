//! A coarse map of the decks, which spares the bodies that are far from them all a query.

use crate::lanes::{Lanes, V2};
use crate::space::Decks;

/// The side of a tile, and how far round a deck tiles are marked, in cells.
const TILE: f32 = 8.0;
const MARGIN: f32 = 2.0;
/// What reaches further than this counts as being everywhere.
const WIDEST: f32 = 32.0 * TILE;

/// For each tile, how low any platform that is near it comes. Tiles are hashed, so some share an entry.
#[derive(Debug, Default)]
pub(crate) struct Footprints(Vec<f32>);

impl Footprints {
    pub(super) fn mark(&mut self, decks: Decks) {
        self.0.clear();
        self.0.resize((32 * decks.source.count()).next_power_of_two().max(4096), f32::MAX);
        let mut everywhere = f32::MAX;
        decks.source.for_each_slot(&mut |slot| {
            let Some(deck) = decks.source.deck(slot) else { return };
            let (circle, lowest) = (deck.circle(), deck.lowest());
            let reach = circle.radius + MARGIN;
            if reach > WIDEST {
                return everywhere = everywhere.at_most(lowest);
            }
            for index in tiles(V2::new(circle.x, circle.y), reach, self.0.len()) {
                self.0[index] = self.0[index].at_most(lowest);
            }
        });
        if everywhere < f32::MAX {
            self.0.iter_mut().for_each(|lowest| *lowest = lowest.at_most(everywhere));
        }
    }

    /// No platform within `reach` of a point comes lower than this. It is `f32::MAX` if there is none.
    #[inline]
    pub(super) fn lowest_near(&self, point: V2, reach: f32) -> f32 {
        if reach <= MARGIN {
            return self.0[index(tile(point.x), tile(point.y), self.0.len())];
        }
        if reach > WIDEST / 4.0 {
            return f32::MIN;
        }
        let tiles = tiles(point, reach - MARGIN, self.0.len());
        tiles.fold(f32::MAX, |lowest, index| lowest.at_most(self.0[index]))
    }
}

#[inline]
fn tiles(point: V2, reach: f32, len: usize) -> impl Iterator<Item = usize> {
    let span = move |at: f32| tile(at - reach)..tile(at + reach) + 1;
    span(point.y).flat_map(move |row| span(point.x).map(move |column| index(column, row, len)))
}

#[inline]
fn index(column: i32, row: i32, len: usize) -> usize {
    (row as u32).wrapping_mul(0x9e37_79b9).wrapping_add(column as u32) as usize & (len - 1)
}

#[inline]
fn tile(coordinate: f32) -> i32 {
    (coordinate / TILE).floor() as i32
}
