//! Bringing the fog up to date, once a tick.

use super::relief::{Patch, Patches, Relief};
use super::viewshed::{Viewshed, ViewshedScratch, reach_of};
use crate::combat::field::Field;
use crate::combat::fog::grid::{Area, Key, SIDE, Tile, find_key, nearest_point, tiles_between};
use crate::combat::fog::{Fog, View, Viewer};
use crate::lanes::{Lanes, Prefetch, V2, V3};
use crate::store::{PerThread, Workers, lengthen};

/// The fewest and the most viewers in one task, and the viewers and the paintings that are worth a thread.
const PARTS: [usize; 2] = [128, 1024];
const VIEWERS_FOR_A_THREAD: usize = 1024;
const PAINTINGS_FOR_A_THREAD: usize = 256;
/// A viewer looks again once it has moved by a cell, or has stopped this many cells from where it last looked.
const STEP: f32 = 0.25;
/// Among more viewers than this, one that moves looks again only after this share of its sight. Over smooth ground it
/// does so half as often, coarsely, and from halfway to where it next will.
const THRONG: usize = 1024;
const STRIDE: f32 = 1.0 / 7.0;
/// In a throng, a viewer is asked whether it has stopped once in so many ticks.
const STOP_PERIOD: u64 = 8;
/// The seconds for which what is no longer seen may still be shown.
const AFTERGLOW: f32 = 0.25;
/// How many of a list of spans are looked through for the next.
const RECENT: usize = 4;
/// How many viewers ahead a viewshed's bits are prefetched. What leads to those is, twice as far ahead.
const AHEAD: usize = 8;
/// An eye is at least this many cells above its unit's centre.
const EYE: f32 = 1.0;

/// What one task's viewers have changed.
#[derive(Debug, Default)]
struct Movers {
    /// Those that have looked again.
    slots: Vec<usize>,
    /// The spans that they have left, and those that they have come to. Neighbouring slots mostly have the same.
    left: Vec<Span>,
    entered: Vec<Span>,
}

/// The side of a viewer's latest view, with its first and its last tile. Each band goes through them all, so they
/// are small.
type Span = (u8, [Key; 2]);

#[derive(Debug, Default)]
pub(crate) struct SightScratch {
    relief: Relief,
    /// By slot.
    viewsheds: Vec<Viewshed>,
    spans: Vec<Span>,
    /// Whether those are known to be of the viewers as the latest tick left them.
    pub is_current: bool,
    /// For each task.
    movers: Vec<Movers>,
    threads: PerThread<ViewshedScratch>,
    /// The slots that a band paints.
    painted: PerThread<Vec<usize>>,
}

impl SightScratch {
    pub fn prefetch_all(&self) {
        Prefetch::start(&self.spans[..]);
        self.viewsheds.iter().take(32).for_each(Viewshed::prefetch_all);
    }
}

/// What all viewers go by in a tick.
struct Survey<'a> {
    field: &'a Field<'a>,
    relief: &'a Relief,
    changes: &'a [Area],
    is_throng: bool,
    /// Whether nothing can hide anything.
    is_open: bool,
    is_current: bool,
}

impl Fog {
    /// The field has no fog meanwhile.
    #[inline(never)]
    pub fn update(&mut self, field: &Field, scratch: &mut SightScratch, workers: &Workers) {
        let (
            SightScratch { relief, viewsheds, spans, is_current, movers, threads, painted },
            setting,
        ) = (scratch, field.setting);
        lengthen(viewsheds, self.viewers.len(), Viewshed::default);
        lengthen(spans, self.viewers.len(), Span::default);
        let len = workers.task_len(self.viewers.len(), PARTS);
        movers.resize_with(self.viewers.len().div_ceil(len), Movers::default);
        self.changes.iter().for_each(|area| relief.forget(area));
        let survey = Survey {
            field,
            relief,
            changes: &self.changes,
            is_throng: self.count > THRONG,
            is_open: setting.solids.len() == 0
                && setting.terrain.is_none_or(|terrain| terrain.level().is_some()),
            is_current: std::mem::replace(is_current, true),
        };
        // One that no viewer has now may be wanted again after a rollback, so all are gone through.
        for viewshed in viewsheds
            .iter_mut()
            .take_while(|_| !self.changes.is_empty())
            .filter(|it| survey.is_changed(&it.viewer))
        {
            viewshed.viewer = Viewer::default();
        }
        let tasks = self
            .viewers
            .as_mut_slice()
            .chunks_mut(len)
            .zip(viewsheds.chunks_mut(len).zip(spans.chunks_mut(len)))
            .zip(&mut *movers)
            .enumerate();
        threads.for_each(
            workers,
            self.count / VIEWERS_FOR_A_THREAD,
            tasks,
            |scratch, (index, (rows, movers))| {
                survey.look(index * len, rows, movers, scratch);
            },
        );
        self.changes.clear();
        for &(side, corners) in movers.iter().flat_map(|it| &it.entered) {
            tiles_between(corners).for_each(|key| _ = self.grid_mut(side.into()).index_of(key));
        }
        movers
            .iter()
            .flat_map(|it| &it.left)
            .for_each(|&(side, corners)| self.rub_out(side, corners));
        self.paint(
            (movers, viewsheds, spans),
            (setting.tick, setting.physics.tick_rate),
            (painted, workers),
        );
    }

    /// Paints the movers, and all else on the stale tiles of each side that is due. A task has a band of tiles.
    fn paint(
        &mut self,
        (movers, viewsheds, spans): (&[Movers], &[Viewshed], &[Span]),
        (tick, tick_rate): (u64, f32),
        (painted, workers): (&mut PerThread<Vec<usize>>, &Workers),
    ) {
        let (mut repainted, mut count) =
            (0_u32, movers.iter().map(|it| it.slots.len()).sum::<usize>());
        for (side, grid) in self.grids.iter_mut().enumerate() {
            // The sides take turns, so that no tick has them all.
            if repainted == 0 && grid.rests_until <= tick && grid.is_stale.contains(&true) {
                grid.rests_until = tick + (AFTERGLOW * tick_rate) as u64;
                (repainted, count) = (1 << side, count + self.count);
            }
        }
        let (viewers, threads) =
            (&self.viewers, (count / PAINTINGS_FOR_A_THREAD).clamp(1, workers.planned_threads()));
        let bands =
            self.grids.iter_mut().enumerate().filter(|_| count > 0).flat_map(|(side, grid)| {
                let len = grid.keys.len().div_ceil(threads).max(1);
                grid.keys
                    .chunks(len)
                    .zip(grid.tiles.chunks_mut(len))
                    .zip(grid.is_stale.chunks_mut(len))
                    .map(move |band| (side, band))
            });
        painted.for_each(workers, threads, bands, |slots, (side, ((keys, tiles), is_stale))| {
            let (first, last) = (keys[0], keys[keys.len() - 1]);
            let is_near = |&slot: &usize| {
                let (its_side, [[south, west], [north, east]]) = spans[slot];
                usize::from(its_side) == side
                    && (south.max(first[0])..north.min(last[0]) + 1)
                        .any(|row| first <= [row, east] && [row, west] <= last)
            };
            if repainted >> side & 1 == 1 {
                tiles
                    .iter_mut()
                    .zip(&*is_stale)
                    .filter(|it| *it.1)
                    .for_each(|(tile, _)| tile.seen = [[0; 2]; SIDE as usize]);
                slots.clear();
                slots.extend((0..viewers.len()).filter(is_near));
                for (area, viewshed) in views(slots, viewers, viewsheds) {
                    each_tile(&area, keys, |index| {
                        if is_stale[index] {
                            viewshed.paint(&area, keys[index], &mut tiles[index]);
                        }
                    });
                }
                is_stale.fill(false);
            }
            slots.clear();
            slots.extend(movers.iter().flat_map(|it| &it.slots).copied().filter(is_near));
            for (area, viewshed) in views(slots, viewers, viewsheds) {
                each_tile(&area, keys, |index| {
                    let (key, tile) = (keys[index], &mut tiles[index]);
                    viewshed.paint(&area, key, tile);
                    let (Tile { seen, explored }, [_, rows]) = (tile, area.within(key));
                    explored[rows.clone()]
                        .iter_mut()
                        .zip(&seen[rows])
                        .for_each(|(explored, seen)| *explored |= seen[0]);
                });
            }
        });
    }
}

/// The area and the viewshed of each of some slots that has a view.
#[inline(always)]
fn views<'a>(
    slots: &[usize],
    viewers: &[Viewer],
    viewsheds: &'a [Viewshed],
) -> impl Iterator<Item = (Area, &'a Viewshed)> {
    slots.iter().enumerate().filter_map(move |(index, &slot)| {
        if let Some(&later) = slots.get(index + 2 * AHEAD) {
            Prefetch::entry(viewers, later).next::<1>();
            Prefetch::entry(viewsheds, later).next::<2>();
        }
        slots.get(index + AHEAD).into_iter().for_each(|&later| viewsheds[later].prefetch_all());
        Some((viewers[slot].area(viewers[slot].view.as_ref()?), &viewsheds[slot]))
    })
}

/// Visits the place among some keys of each of an area's tiles that is there.
#[inline(always)]
fn each_tile(area: &Area, keys: &[Key], mut visit: impl FnMut(usize)) {
    let [[south, west], [north, east]] = area.corner_tiles();
    for row in south.max(keys[0][0])..north.min(keys[keys.len() - 1][0]) + 1 {
        let mut index = find_key(keys, [row, west]).unwrap_or_else(|later| later);
        while keys.get(index).is_some_and(|key| key[0] == row && key[1] <= east) {
            visit(index);
            index += 1;
        }
    }
}

impl Survey<'_> {
    fn look(
        &self,
        first: usize,
        (viewers, (viewsheds, spans)): (&mut [Viewer], (&mut [Viewshed], &mut [Span])),
        Movers { slots, left, entered }: &mut Movers,
        scratch: &mut ViewshedScratch,
    ) {
        let patches = &mut self.relief.patches();
        slots.clear();
        left.clear();
        entered.clear();
        for ((slot, viewer), (viewshed, span)) in (first..)
            .zip(viewers)
            .zip(viewsheds.iter_mut().zip(spans))
            .filter(|((_, viewer), _)| viewer.sight > 0.0)
        {
            let moves = self.has_moved(slot, viewer)
                || (!self.changes.is_empty() && self.is_changed(viewer));
            let span_of = |viewer: &Viewer| {
                viewer.view.map(|view| (view.side, viewer.area(&view).corner_tiles()))
            };
            if moves {
                let old = span_of(viewer);
                viewer.view = self.view_of(slot, viewer, patches);
                slots.push(slot);
                left.extend(
                    old.filter(|old| !left[left.len().saturating_sub(RECENT)..].contains(old)),
                );
                entered.extend(span_of(viewer).filter(|&new| Some(new) != old));
            }
            if moves || !self.is_current {
                *span = span_of(viewer).unwrap_or(*span);
            }
            if moves || (!self.is_current && viewshed.viewer != *viewer) {
                self.work_out(slot, viewer, viewshed, patches, scratch);
            }
        }
    }

    fn is_changed(&self, viewer: &Viewer) -> bool {
        let surroundings =
            viewer.view.map(|view| Area::around(nearest_point(view.place), reach_of(viewer.sight)));
        surroundings.is_some_and(|own| self.changes.iter().any(|area| area.overlaps(&own)))
    }

    #[inline(always)]
    fn has_moved(&self, slot: usize, viewer: &Viewer) -> bool {
        let (table, tick) = (self.field.table, self.field.setting.tick);
        let Some(view) = &viewer.view else { return table.teams[slot].number().is_some() };
        let position = V3::from(table.position(slot));
        let stride = if self.is_throng { (STRIDE * viewer.sight).at_least(1.0) } else { 1.0 };
        let (moved, stride) = (
            (position - view.anchor).length_squared(),
            if view.is_coarse { 2.0 * stride } else { stride },
        );
        let may_stop = !self.is_throng || (tick + slot as u64 / 64).is_multiple_of(STOP_PERIOD);
        moved >= stride * stride
            || (may_stop
                && (moved >= STEP * STEP || view.is_coarse)
                && table.position_before(slot) == position)
    }

    #[inline(never)]
    fn view_of(&self, slot: usize, viewer: &Viewer, patches: &mut Patches) -> Option<View> {
        let (field, setting, team) = (self.field, self.field.setting, self.field.table.teams[slot]);
        let (anchor, flies) = (V3::from(field.table.position(slot)), field.flies(slot));
        let (place, eye) = (anchor.plane(), field.top(slot).z.at_least(anchor.z + EYE));
        let view = View {
            anchor,
            place,
            eye,
            is_coarse: false,
            side: team.number().map(|_| team.index() as u8)?,
            flies,
        };
        let heading = (anchor - field.table.position_before(slot)).plane().direction();
        if !self.is_throng || heading.is_zero() || field.shape(slot).is_some() {
            return Some(view);
        }
        let ahead = nearest_point(place + heading * (STRIDE * viewer.sight));
        let (is_open, point) = (self.is_open || flies, V2::new(ahead[0] as f32, ahead[1] as f32));
        let is_coarse = is_open || patches.around(ahead, reach_of(viewer.sight), setting).is_smooth;
        let rise = || if is_open { 0.0 } else { setting.ground(point) - setting.ground(place) };
        Some(if is_coarse {
            View { place: point, eye: eye + rise(), is_coarse, ..view }
        } else {
            view
        })
    }

    #[inline(never)]
    fn work_out(
        &self,
        slot: usize,
        viewer: &Viewer,
        viewshed: &mut Viewshed,
        patches: &mut Patches,
        scratch: &mut ViewshedScratch,
    ) {
        let (Some(view), field) = (&viewer.view, self.field) else { return };
        viewshed.open(*viewer, view, scratch);
        let (point, reach) = (nearest_point(view.place), reach_of(viewer.sight));
        match field.shape(slot) {
            _ if self.is_open || view.flies => {}
            Some(_) => viewshed.shade(
                view,
                &Patch::new(Area::around(point, reach), field.setting, Some(field.table.id(slot))),
                field.setting.backend,
                scratch,
            ),
            None => viewshed.shade(
                view,
                patches.around(point, reach, field.setting),
                field.setting.backend,
                scratch,
            ),
        }
    }
}
