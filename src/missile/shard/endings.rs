//! The flights that ended in the latest tick, in columns. They are kept to be drawn.

use bytemuck::Zeroable;

use crate::lanes::{
    BLOCK, Column, Frame, Lanes, Mask, V3, each_at_up_to, first_lanes, kernel, lowest_lanes,
};
use crate::missile::flight::{Missile, Packed, ZEROS, resting_place};
use crate::missile::plan::{Context, Layout};
use crate::missile::records::CoreColumns;
use crate::model::{Outcome, Struck};
use crate::space::Targets;
use crate::store::{Record, record};

record! {
    /// What drawing needs to know of a missile's latest tick. It starts as the core does.
    struct Trail / TrailColumns {
        frame: Frame,
        /// Its true position at each end of its move.
        position: V3,
        previous: V3,
        aim: V3,
        target: u32,
        slot: u32,
        /// The place in the table of its phase; during a blend, the outgoing one.
        phase: u32,
        /// When in the tick its move ended.
        fraction: f32,
        /// If it arrived, how it moved in the tick before. If something stopped it, how it would have moved in this one.
        course: V3,
        /// Its overlays' offset, until [`Endings::finish`] adds that to its position.
        offset: V3,
        earlier_frame: Frame,
    }
}

/// How many of a trail's first columns are the core's.
const OF_CORE: usize = std::mem::offset_of!(TrailColumns, phase) / size_of::<Column>();
const _: () =
    assert!(std::mem::offset_of!(TrailColumns, slot) == std::mem::offset_of!(CoreColumns, slot));

impl Trail {
    /// Of a missile that flies on, from its true position.
    pub fn of(Missile { core, earlier_frame, leg, .. }: Missile, position: V3) -> Self {
        let (frame, previous, aim, target) = (core.frame, core.previous, core.aim, core.target);
        let (slot, phase, fraction) = (core.slot, leg.thrust.phase, 1.0);
        Self {
            frame,
            position,
            previous,
            aim,
            target,
            slot,
            phase,
            fraction,
            earlier_frame,
            ..Self::default()
        }
    }
}

/// How a flight ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fate {
    pub outcome: Outcome,
    pub struck: Option<Struck>,
    /// Its row of the target table, once the tick is concluded.
    pub target: u32,
    /// Whether its missile lives on.
    pub has_turned_back: bool,
    pub was_blending: bool,
    /// Whether it was stopped at a place of its own, and not where its move ended.
    pub was_stopped: bool,
}

/// Their order is that of the pools, so it must not show in what is done with them.
#[derive(Default)]
pub(crate) struct Endings {
    trails: Vec<TrailColumns>,
    pub fates: Vec<Fate>,
    has_earlier_frames: bool,
}

impl Endings {
    #[inline]
    pub fn len(&self) -> usize {
        self.fates.len()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.fates.clear();
    }

    /// A headless world reads no trail after the tick, so its shards borrow their thread's.
    #[inline]
    pub fn swap_trails(&mut self, spare: &mut Self) {
        std::mem::swap(&mut self.trails, &mut spare.trails);
    }

    #[inline(always)]
    pub fn trail(&self, index: usize) -> Trail {
        let trail = Trail::read(&self.trails[index / BLOCK], index % BLOCK);
        if self.has_earlier_frames { trail } else { Trail { earlier_frame: trail.frame, ..trail } }
    }

    /// Adds missiles whose flights end where their moves did. `course` is for those that arrived.
    #[inline(always)]
    pub fn append<L: Lanes>(&mut self, ended: Packed, course: Option<&[Column]>, outcome: Outcome) {
        let Packed { layout, block, mut lanes, ends_at, .. } = ended;
        let (none, was_blending) = (&ZEROS[..V3::WIDTH], layout.key.incoming.is_some());
        let parts = [
            &block[..OF_CORE],
            &block[Layout::LEG..][..1],
            std::slice::from_ref(ends_at),
            course.unwrap_or(none),
            if layout.key.has_overlays() { &block[layout.overlays..][..V3::WIDTH] } else { none },
            layout.earlier_frame.map_or(&[][..], |offset| &block[offset..][..Frame::WIDTH]),
        ];
        self.has_earlier_frames = layout.earlier_frame.is_some();
        while lanes != 0 {
            let (index, first) = (self.len() / BLOCK, self.len() % BLOCK);
            if index == self.trails.len() {
                self.trails.push(TrailColumns::zeroed());
            }
            let from = lowest_lanes(lanes, BLOCK - first);
            let count = from.count_ones() as usize;
            let to = if first == 0 { u16::MAX } else { first_lanes(count) << first };
            L::move_lanes(
                parts,
                from,
                bytemuck::cast_slice_mut(&mut self.trails[index..=index]),
                to,
            );
            let fate = Fate {
                outcome,
                struck: None,
                target: Targets::FIXED_POINT,
                has_turned_back: false,
                was_blending,
                was_stopped: false,
            };
            self.fates.extend(std::iter::repeat_n(fate, count));
            lanes ^= from;
        }
    }

    /// Has a flight end at a true position and a fraction of the tick of its own.
    #[inline]
    pub fn stop(&mut self, index: usize, (position, fraction): (V3, f32), struck: Option<Struck>) {
        let (trail, lane) = (&mut self.trails[index / BLOCK], index % BLOCK);
        position.write(&mut trail.position, lane);
        fraction.write(&mut trail.fraction, lane);
        self.fates[index] = Fate { struck, was_stopped: true, ..self.fates[index] };
    }

    #[inline]
    pub fn set_course(&mut self, index: usize, course: V3) {
        course.write(&mut self.trails[index / BLOCK].course, index % BLOCK);
    }

    /// Works out where the flights that were not stopped came to rest. It follows their last [`Self::append`].
    #[inline]
    pub fn finish(&mut self, context: &Context) {
        if !self.fates.is_empty() {
            come_to_rest(context.backend, &mut self.trails, &self.fates, context);
        }
    }
}

kernel! {
    fn come_to_rest(trails: &mut [TrailColumns], fates: &[Fate], context: &Context) = rest_all
}

#[inline(always)]
fn rest_all<L: Lanes>(trails: &mut [TrailColumns], fates: &[Fate], context: &Context) {
    for (trail, fates) in trails.iter_mut().zip(fates.chunks(BLOCK)) {
        let mut stopped = Column::default();
        stopped.0.iter_mut().zip(fates).for_each(|(flag, fate)| *flag = fate.was_stopped.into());
        for at in each_at_up_to::<L>(fates.len()) {
            let position = trail.position.get(at);
            let ends = [trail.previous.get(at), position + trail.offset.get(at)];
            let rested = resting_place(at, ends, &trail.phase, context);
            trail.position.set(at, at.flagged(&stopped, 1).select3(position, rested));
            trail.fraction.set(at, trail.fraction.get(at).at_most(L::one()));
        }
    }
}

impl Clone for Endings {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let used = source.len().div_ceil(BLOCK).min(source.trails.len());
        source.trails[..used].clone_into(&mut self.trails);
        self.fates.clone_from(&source.fates);
        self.has_earlier_frames = source.has_earlier_frames;
    }
}

impl std::fmt::Debug for Endings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(&self.fates).finish()
    }
}
