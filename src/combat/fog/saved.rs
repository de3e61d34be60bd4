//! The fog in a save.

use serde::{Deserialize, Serialize};

use super::grid::{Area, Grid, Key, Tile};
use super::viewers::{Fog, Viewer};
use crate::lanes::V3;
use crate::model::limits::{FAR_OFF, SIGHT, TEAMS, check_number, check_vector};
use crate::model::{Result, UnitId, ensure};
use crate::unit::Table;

/// No tile is further from the origin than this many.
const FURTHEST: i16 = 4096;

#[derive(Default, Serialize, Deserialize)]
pub(in crate::combat) struct SavedFog {
    viewers: Vec<(UnitId, Viewer)>,
    teams: u32,
    sides: Vec<SavedGrid>,
    changes: Vec<Area>,
}

#[derive(Serialize, Deserialize)]
struct SavedGrid {
    /// Each with whether it is stale, and its words.
    tiles: Vec<(Key, bool, Vec<u64>)>,
    rests_until: u64,
}

impl Fog {
    pub(in crate::combat) fn save(&self, table: &Table) -> SavedFog {
        let sides = self.grids.iter().map(|Grid { keys, tiles, is_stale, rests_until }| {
            let words = tiles
                .iter()
                .map(|tile| bytemuck::cast_slice(std::slice::from_ref::<Tile>(tile)).to_vec());
            let tiles = keys
                .iter()
                .zip(is_stale)
                .zip(words)
                .map(|((&key, &is_stale), words)| (key, is_stale, words));
            SavedGrid { tiles: tiles.collect(), rests_until: *rests_until }
        });
        SavedFog {
            viewers: self.viewers.save(table),
            teams: self.teams,
            sides: sides.collect(),
            changes: self.changes.clone(),
        }
    }

    pub(in crate::combat) fn load(
        SavedFog { viewers, teams, sides, changes }: SavedFog,
        table: &Table,
    ) -> Result<Self> {
        ensure(sides.len() <= TEAMS.into() && changes.len() <= 64, "it has too many parts")?;
        let mut fog = Self { teams, changes, ..Self::default() };
        fog.find_sides(&table.alliances);
        for (unit, viewer) in viewers {
            check_number("a unit's sight", viewer.sight, f32::MIN_POSITIVE, SIGHT)?;
            if let Some(view) = viewer.view {
                for point in [view.anchor, V3::new(view.place.x, view.place.y, view.eye)] {
                    check_vector("a viewpoint", point.into(), FAR_OFF)?;
                }
                ensure(view.side < TEAMS, "a viewer is on no side")?;
            }
            fog.viewers.set(table.slot(unit)?, viewer);
        }
        fog.count = fog.viewers.filled().count();
        for SavedGrid { tiles, rests_until } in sides {
            let mut grid = Grid { rests_until, ..Grid::default() };
            for (key, is_stale, words) in tiles {
                let is_in_place = grid.keys.last().is_none_or(|&last| last < key)
                    && key.iter().all(|at| (-FURTHEST..FURTHEST).contains(at));
                let tile =
                    bytemuck::try_pod_read_unaligned::<Tile>(bytemuck::cast_slice(&words)).ok();
                let tile = tile.filter(|tile| {
                    is_in_place
                        && tile
                            .seen
                            .iter()
                            .zip(tile.explored)
                            .all(|(seen, all)| seen[0] & !all == 0)
                });
                ensure(tile.is_some(), "a tile is malformed")?;
                grid.keys.push(key);
                grid.tiles.extend(tile);
                grid.is_stale.push(is_stale);
            }
            fog.grids.push(grid);
        }
        Ok(fog)
    }
}
