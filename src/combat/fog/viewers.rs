//! Who looks from where, and what each side sees.

use serde::{Deserialize, Serialize};

use super::grid::{Area, Grid, Key, find_key, nearest_point, tiles_between};
use crate::combat::rows::Rows;
use crate::lanes::{Lanes, V2, V3};
use crate::model::limits::TEAMS;
use crate::model::{Alliances, Team, Visibility};
use crate::store::state;

/// Any more changes to the solids in a tick are taken together.
const MOST_CHANGES: usize = 32;

state! {
    copy
    /// All that a viewshed follows from, but for the terrain and the solids.
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    pub(in crate::combat) struct View {
        /// Where its unit's centre was.
        pub anchor: V3,
        /// Where its eye is, and how high.
        pub place: V2,
        pub eye: f32,
        /// Whether only every other point is tested. Its place is then a point, on smooth ground.
        pub is_coarse: bool,
        pub side: u8,
        pub flies: bool,
    }
}

state! {
    copy
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    pub(in crate::combat) struct Viewer {
        /// In cells, or 0 for a unit that is no viewer.
        pub sight: f32,
        /// That which is painted.
        pub view: Option<View>,
    }
}

impl Viewer {
    /// What it may see. Its eye may be at any of the four points round it.
    #[inline(always)]
    pub fn area(&self, view: &View) -> Area {
        Area::around(nearest_point(view.place), self.sight as i32 + 1)
    }
}

state! {
    #[derive(Debug, Default)]
    pub(crate) struct Fog {
        pub(in crate::combat) viewers: Rows<Viewer>,
        pub(in crate::combat) count: usize => derived,
        /// A bit for each team that has had a viewer, and for each side that has such a team.
        pub(in crate::combat) teams: u32,
        pub(in crate::combat) sides: u32 => derived,
        /// By side, up to the last that has any tiles.
        pub(in crate::combat) grids: Vec<Grid>,
        /// Where solids have come or gone since the latest tick.
        pub(in crate::combat) changes: Vec<Area> => serialised,
    }
}

impl Fog {
    /// Whether no team has ever been under it.
    #[inline]
    pub fn is_unused(&self) -> bool {
        self.teams == 0
    }

    #[inline(always)]
    pub fn hides_from(&self, team: Team) -> bool {
        self.sides >> team.index() & 1 == 1
    }

    #[inline]
    pub fn sight_of(&self, slot: usize) -> Option<f32> {
        Some(self.viewers.get(slot).sight).filter(|&sight| sight > 0.0)
    }

    pub fn add_viewer(&mut self, slot: usize, sight: f32, team: Team) {
        // One that sees nothing still puts its team under fog.
        self.viewers.set(slot, Viewer { sight: sight.at_least(f32::MIN_POSITIVE), view: None });
        self.count += 1;
        self.note_team(slot, team);
    }

    /// Follows a unit's joining a team.
    pub fn note_team(&mut self, slot: usize, team: Team) {
        self.close_view(slot);
        if let Some(number) = team.number().filter(|_| self.sight_of(slot).is_some()) {
            (self.teams, self.sides) = (self.teams | 1 << number, self.sides | 1 << team.index());
        }
    }

    pub fn remove_viewer(&mut self, slot: usize) {
        self.close_view(slot);
        self.count -= usize::from(self.sight_of(slot).is_some());
        self.viewers.set(slot, Viewer::default());
    }

    fn close_view(&mut self, slot: usize) {
        let (viewer, view) =
            (self.viewers.get(slot), self.viewers.edit(slot, |viewer| viewer.view.take()));
        view.iter().for_each(|view| self.rub_out(view.side, viewer.area(view).corner_tiles()));
    }

    #[inline]
    pub(in crate::combat) fn rub_out(&mut self, side: u8, corners: [Key; 2]) {
        let Some(grid) = self.grids.get_mut(usize::from(side)) else { return };
        for key in tiles_between(corners) {
            find_key(&grid.keys, key).into_iter().for_each(|index| grid.is_stale[index] = true);
        }
    }

    /// Notes that a solid has come or gone between two corners.
    pub fn note_solid(&mut self, [low, high]: [V2; 2]) {
        if !self.is_unused() {
            let area = Area::between([low - V2::new(1.0, 1.0), high + V2::new(1.0, 1.0)]);
            let area = if self.changes.len() < MOST_CHANGES {
                area
            } else {
                self.changes.drain(..).fold(area, Area::union)
            };
            self.changes.push(area);
        }
    }

    /// Whether any such change has yet to be seen.
    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Each new side has explored all that any of its teams had. It sees again as the next tick ends.
    pub fn realign(&mut self, [old, new]: [&Alliances; 2]) {
        let grids = std::mem::take(&mut self.grids);
        let mut moves =
            Vec::from_iter((0..TEAMS).map(|team| [old, new].map(|it| it.team(Some(team)).index())));
        moves.sort_unstable();
        moves.dedup();
        for (from, to) in moves.into_iter().filter_map(|[from, to]| Some((grids.get(from)?, to))) {
            for (&key, tile) in from.keys.iter().zip(&from.tiles) {
                let grid = self.grid_mut(to);
                let index = grid.index_of(key);
                let explored = &mut grid.tiles[index].explored;
                explored.iter_mut().zip(tile.explored).for_each(|(row, more)| *row |= more);
            }
        }
        self.viewers.as_mut_slice().iter_mut().for_each(|viewer| viewer.view = None);
        self.find_sides(new);
    }

    pub(in crate::combat) fn find_sides(&mut self, alliances: &Alliances) {
        let teams = (0..TEAMS).filter(|team| self.teams >> team & 1 == 1);
        self.sides = teams.fold(0, |sides, team| sides | 1 << alliances.team(Some(team)).index());
    }

    #[inline]
    pub(in crate::combat) fn grid_mut(&mut self, side: usize) -> &mut Grid {
        self.grids.resize_with(self.grids.len().max(side + 1), Grid::default);
        &mut self.grids[side]
    }

    /// Whether a team that is under it sees any of the points between two corners: the ground, or what is `aloft`.
    #[inline]
    pub fn shows_any(&self, team: Team, corners: [V2; 2], aloft: bool) -> bool {
        let (Some(grid), area) = (self.grids.get(team.index()), Area::between(corners)) else {
            return false;
        };
        let shows = |key, tile: &super::grid::Tile| {
            let [columns, rows] = area.within(key);
            let bits = (u64::MAX << columns.start()) & (u64::MAX >> (63 - columns.end()));
            tile.seen[rows].iter().any(|row| row[usize::from(aloft)] & bits != 0)
        };
        // A huge unit is over more tiles than there are.
        if area.high[0] - area.low[0] > 256 {
            return grid
                .keys
                .iter()
                .zip(&grid.tiles)
                .any(|(&key, tile)| Area::of(key).overlaps(&area) && shows(key, tile));
        }
        area.tiles().any(|key| grid.tile(key).is_some_and(|tile| shows(key, tile)))
    }

    /// Fills rows of so many columns with what a team knows of the points from the one nearest to a corner on.
    pub fn read(&self, team: Team, (corner, columns): (V2, usize), out: &mut [Visibility]) {
        out.fill(if self.hides_from(team) { Visibility::Unexplored } else { Visibility::Visible });
        let Some(grid) =
            self.grids.get(team.index()).filter(|_| self.hides_from(team) && !out.is_empty())
        else {
            return;
        };
        let low = nearest_point(corner);
        let area = Area {
            low,
            high: [low[0] + columns as i32 - 1, low[1] + (out.len() / columns) as i32 - 1],
        };
        for (key, tile) in area.tiles().filter_map(|key| Some((key, grid.tile(key)?))) {
            let ([own_columns, rows], [x, y]) = (area.within(key), Area::of(key).low);
            for row in rows {
                let first = (y + row as i32 - low[1]) as usize * columns
                    + (x + *own_columns.start() as i32 - low[0]) as usize;
                for (column, out) in own_columns.clone().zip(&mut out[first..]) {
                    let known =
                        (tile.explored[row] >> column & 1) + (tile.seen[row][0] >> column & 1);
                    *out = [Visibility::Unexplored, Visibility::Explored, Visibility::Visible]
                        [known as usize];
                }
            }
        }
    }
}
