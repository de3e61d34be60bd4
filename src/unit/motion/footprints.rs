//! A coarse map of the decks, which spares the bodies that are far from them all a query.

use crate::lanes::{Lanes, V2};
use crate::space::Decks;

/// The side of a tile, and how far round a deck tiles are marked, in cells.
const TILE: f32 = 8.0;
const MARGIN: f32 = 2.0;
/// What reaches further than this counts as being everywhere.
const WIDEST: f32 = 32.0 * TILE;

#[derive(Debug, Default)]
pub(crate) struct Footprints {
    /// For each tile, how low any platform that is near it comes. Tiles are hashed, so some share an entry.
    tiles: Vec<f32>,
    lowest: f32,
}

impl Footprints {
    pub(super) fn mark(&mut self, decks: Decks) {
        let Self { tiles: all, lowest: lowest_of_all } = self;
        all.clear();
        all.resize((32 * decks.source.count()).next_power_of_two().max(4096), f32::MAX);
        let mut everywhere = f32::MAX;
        *lowest_of_all = f32::MAX;
        decks.source.for_each_slot(&mut |slot| {
            let Some(deck) = decks.source.deck(slot) else { return };
            let (circle, lowest) = (deck.circle(), deck.lowest());
            let reach = circle.radius + MARGIN;
            *lowest_of_all = lowest_of_all.at_most(lowest);
            if reach > WIDEST {
                return everywhere = everywhere.at_most(lowest);
            }
            for index in tiles(V2::new(circle.x, circle.y), reach, all.len()) {
                all[index] = all[index].at_most(lowest);
            }
        });
        if everywhere < f32::MAX {
            all.iter_mut().for_each(|lowest| *lowest = lowest.at_most(everywhere));
        }
    }

    /// Whether a platform may be within `reach` of a point, and come as low as a height.
    #[inline]
    pub(super) fn has_any_below(&self, height: f32, point: V2, reach: f32) -> bool {
        let is_low = |index: usize| self.tiles[index] < f32::MAX && self.tiles[index] <= height;
        match reach {
            _ if reach > WIDEST / 4.0 => true,
            _ if height < self.lowest => false,
            ..=MARGIN => is_low(index(tile(point.x), tile(point.y), self.tiles.len())),
            _ => tiles(point, reach - MARGIN, self.tiles.len()).any(is_low),
        }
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
    // `floor` is a call into the C library, unless the whole program is built for SSE4.
    let toward_zero = (coordinate / TILE) as i32;
    toward_zero - i32::from(toward_zero as f32 > coordinate / TILE)
}
