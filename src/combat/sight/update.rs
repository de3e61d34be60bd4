//! Bringing the fog up to date, once a tick.

use std::sync::Arc;

use super::fog::{Fog, View, Viewer};
use super::grid::{Area, Key, SIDE};
use super::relief::{Relief, survey};
use super::viewshed::{Viewshed, ViewshedScratch};
use crate::combat::field::Field;
use crate::lanes::Lanes;
use crate::store::{Buckets, PerThread, Workers, lengthen};

/// The viewers in one task, and the viewsheds and the paintings that are worth a thread.
const PART: usize = 512;
const VIEWSHEDS_FOR_A_THREAD: usize = 64;
const PAINTINGS_FOR_A_THREAD: usize = 1024;
/// A viewer looks again once it has moved by this share of its sight and by a cell, or has stopped this many cells
/// from where it last looked.
const STRIDE: f32 = 1.0 / 6.0;
const STEP: f32 = 0.25;
/// The seconds for which what is no longer seen may still be shown.
const AFTERGLOW: f32 = 0.25;
/// An eye is at least this many cells above its unit's centre.
const EYE: f32 = 1.0;

#[derive(Debug, Default)]
pub(crate) struct SightScratch {
    relief: Relief,
    /// By slot.
    viewsheds: Vec<Viewshed>,
    parts: Vec<Part>,
    threads: PerThread<ViewshedScratch>,
    /// Each with the number of its tile among those of all sides.
    paintings: Vec<(u32, u32)>,
    by_tile: Buckets<(u32, u32)>,
}

/// The lists of one task.
#[derive(Debug, Default)]
struct Part {
    /// The viewers that look again, as they were.
    movers: Vec<(usize, Viewer)>,
    /// A slot, and the place in its side's grid of a tile to paint its viewshed on.
    paintings: Vec<(u32, u32)>,
    /// The slots whose viewsheds are needed and out of date.
    outdated: Vec<usize>,
}

impl Fog {
    /// The field has no fog meanwhile.
    #[inline(never)]
    pub fn update(&mut self, field: &Field, scratch: &mut SightScratch, workers: &Workers) {
        let (count, setting) = (self.viewers.len(), field.setting);
        let SightScratch { relief, viewsheds, parts, threads, paintings, by_tile } = scratch;
        lengthen(viewsheds, count, Viewshed::default);
        parts.resize_with(count.div_ceil(PART), Part::default);
        self.changes.iter().for_each(|area| relief.forget(area));
        let tasks = self
            .viewers
            .as_mut_slice()
            .chunks_mut(PART)
            .zip(viewsheds.chunks_mut(PART))
            .zip(&mut *parts)
            .enumerate();
        workers.for_each(count / (8 * PART), tasks, |(), (index, ((viewers, viewsheds), part))| {
            part.find_movers(index * PART, (viewers, viewsheds), &self.changes, field);
        });
        // A viewshed that no viewer has now may be wanted again after a rollback.
        if !self.changes.is_empty() {
            viewsheds[count..].iter_mut().for_each(|it| it.viewer = Viewer::default());
            self.changes.clear();
        }
        for &(slot, old) in parts.iter().flat_map(|part| &part.movers) {
            let new = self.viewers[slot];
            if let Some(view) = new.view {
                new.area(&view)
                    .tiles()
                    .for_each(|key| _ = self.grid_mut(view.side.into()).index_of(key));
            }
            old.view.iter().for_each(|view| self.rub_out(view.side, old.area(view)));
        }

        let mut repainted = 0_u32;
        for (side, grid) in self.grids.iter_mut().enumerate() {
            if grid.rests_until <= setting.tick && grid.is_stale.contains(&true) {
                grid.rests_until = setting.tick + (AFTERGLOW * setting.physics.tick_rate) as u64;
                repainted |= 1 << side;
            }
        }
        if repainted == 0 && parts.iter().all(|part| part.movers.is_empty()) {
            return;
        }
        let tasks = parts.iter_mut().zip(viewsheds.chunks(PART)).enumerate();
        workers.for_each(
            if repainted == 0 { 1 } else { count / (2 * PART) },
            tasks,
            |(), (index, (part, viewsheds))| {
                part.find_paintings(index * PART, viewsheds, self, repainted);
            },
        );

        let is_open = setting.solids.len() == 0
            && setting.terrain.is_none_or(|terrain| terrain.level().is_some());
        let outdated =
            || parts.iter().flat_map(|part| &part.outdated).map(|&slot| self.viewers[slot]);
        for (viewer, view) in
            outdated().filter_map(|it| Some((it, it.view.filter(|view| !is_open && !view.flies)?)))
        {
            Viewshed::surroundings(&viewer, &view).tiles().for_each(|key| relief.expect(key));
        }
        let tasks = parts.iter().zip(viewsheds.chunks_mut(PART));
        threads.for_each(
            workers,
            outdated().count() / VIEWSHEDS_FOR_A_THREAD,
            tasks,
            |scratch, (part, viewsheds)| {
                for &slot in &part.outdated {
                    let (viewer, viewshed) = (self.viewers[slot], &mut viewsheds[slot % PART]);
                    let Some(view) = viewer.view else { continue };
                    viewshed.open(viewer, &view);
                    if !is_open && !view.flies {
                        match (Viewshed::surroundings(&viewer, &view), field.shape(slot)) {
                            (area, Some(_)) => survey(
                                area,
                                setting,
                                Some(field.table.id(slot)),
                                &mut scratch.heights,
                            ),
                            (area, None) => relief.copy(area, setting, &mut scratch.heights),
                        }
                        viewshed.shade(&view, scratch);
                    }
                }
            },
        );
        self.paint((parts, viewsheds, repainted), (paintings, by_tile), workers);
    }

    /// The stale tiles of the `repainted` sides are cleared first.
    fn paint(
        &mut self,
        (parts, viewsheds, repainted): (&[Part], &[Viewshed], u32),
        (paintings, by_tile): (&mut Vec<(u32, u32)>, &mut Buckets<(u32, u32)>),
        workers: &Workers,
    ) {
        let mut firsts = [0; u32::BITS as usize];
        self.grids
            .iter()
            .enumerate()
            .for_each(|(side, grid)| firsts[side + 1] = firsts[side] + grid.keys.len() as u32);
        paintings.clear();
        paintings.extend(parts.iter().flat_map(|part| &part.paintings).filter_map(
            |&(slot, tile)| {
                Some((slot, firsts[usize::from(self.viewers[slot as usize].view?.side)] + tile))
            },
        ));
        by_tile.sort(paintings, firsts[self.grids.len()] as usize, |index| {
            paintings[index].1 as usize
        });
        let tiles = self.grids.iter_mut().enumerate().flat_map(|(side, grid)| {
            let tiles = grid.keys.iter().zip(&mut grid.tiles).zip(&mut grid.is_stale).enumerate();
            tiles.map(move |(index, ((&key, tile), is_stale))| {
                let is_cleared = repainted >> side & 1 == 1 && std::mem::take(is_stale);
                (key, tile, is_cleared, firsts[side] as usize + index)
            })
        });
        let tiles = tiles.filter(|&(_, _, is_cleared, number)| {
            is_cleared || !by_tile.addressed_to(number).is_empty()
        });
        workers.for_each(
            paintings.len() / PAINTINGS_FOR_A_THREAD,
            tiles,
            |(), (key, tile, is_cleared, number)| {
                let tile = Arc::make_mut(tile);
                if is_cleared {
                    tile.seen = [[0; 2]; SIDE as usize];
                }
                by_tile
                    .addressed_to(number)
                    .iter()
                    .for_each(|&(slot, _)| viewsheds[slot as usize].paint(key, tile));
                tile.explored
                    .iter_mut()
                    .zip(&tile.seen)
                    .for_each(|(explored, seen)| *explored |= seen[0]);
            },
        );
    }
}

impl Part {
    fn find_movers(
        &mut self,
        first: usize,
        (viewers, viewsheds): (&mut [Viewer], &mut [Viewshed]),
        changes: &[Area],
        field: &Field,
    ) {
        let table = field.table;
        self.movers.clear();
        for ((slot, viewer), viewshed) in (first..).zip(viewers).zip(viewsheds) {
            let is_changed = |it: &Viewer| {
                it.view.is_some_and(|view| {
                    changes.iter().any(|area| area.overlaps(&Viewshed::surroundings(it, &view)))
                })
            };
            if !changes.is_empty() && is_changed(&viewshed.viewer) {
                viewshed.viewer = Viewer::default();
            }
            if viewer.sight == 0.0 {
                continue;
            }
            let (place, team, height) =
                (table.point(slot), table.teams[slot], table.position(slot).z);
            let stays = viewer.view.map_or(team.number().is_none(), |view| {
                let rise = height - view.height;
                let moved = (place - view.place).length_squared() + rise * rise;
                let stride = (STRIDE * viewer.sight).at_least(1.0);
                let is_near = moved < STEP * STEP
                    || (moved < stride * stride
                        && table.position_before(slot) != table.position(slot).into());
                is_near && usize::from(view.side) == team.index()
            });
            if !stays || (!changes.is_empty() && is_changed(viewer)) {
                self.movers.push((slot, *viewer));
                let eye = field.top(slot).z.at_least(height + EYE);
                viewer.view = team.number().map(|_| View {
                    place,
                    height,
                    eye,
                    side: team.index() as u8,
                    flies: field.flies(slot),
                });
            }
        }
    }

    /// A mover is painted on all of its tiles, and any other viewer on those that are being painted afresh.
    fn find_paintings(&mut self, first: usize, viewsheds: &[Viewshed], fog: &Fog, repainted: u32) {
        let Self { movers, paintings, outdated } = self;
        paintings.clear();
        outdated.clear();
        let mut list = |slot: usize, has_moved: bool| {
            let (viewer, count) = (&fog.viewers[slot], paintings.len());
            let Some(view) =
                viewer.view.filter(|view| has_moved || repainted >> view.side & 1 == 1)
            else {
                return;
            };
            let Some(grid) = fog.grids.get(usize::from(view.side)) else { return };
            let tiles = viewer.area(&view).tiles().filter_map(|key: Key| grid.find(key).ok());
            tiles
                .filter(|&tile| has_moved || grid.is_stale[tile])
                .for_each(|tile| paintings.push((slot as u32, tile as u32)));
            outdated.extend(
                (paintings.len() > count && viewsheds[slot - first].viewer != *viewer)
                    .then_some(slot),
            );
        };
        let mut movers = movers.iter().map(|mover| mover.0).peekable();
        if repainted == 0 {
            return movers.for_each(|slot| list(slot, true));
        }
        (first..fog.viewers.len().min(first + PART))
            .for_each(|slot| list(slot, movers.next_if_eq(&slot).is_some()));
    }
}
