//! A page's courses that need steering, packed side by side.
//!
//! Over hills about a third of all missiles do, so nearly every vector has one. Steering costs many times what
//! packing does.

use super::steering::{Course, Margin, Steered};
use crate::lanes::{BLOCK, Ints, Lanes, Mask, Queue, V3};
use crate::missile::records::{Deflection, SteeringRates};
use crate::space::Terrain;
use crate::store::PAGE_BLOCKS;

/// A core path's course has all of the fields, and an overlay's only the first.
const FIELDS: usize = 16;
const OVERLAY_FIELDS: usize = 11;
const _: () = assert!(PAGE_BLOCKS * BLOCK <= Queue::<FIELDS>::CAPACITY);

const IS_LOW: u32 = 1;
const IS_FIRST: u32 = 2;
const IS_LAST: u32 = 4;
const HOLDS_NEAR_GOAL: u32 = 8;

/// Push some vectors, [steer](Self::steer) them all, and pop them in the same order.
#[derive(Default)]
pub(crate) struct Courses(Queue<FIELDS>);

impl Courses {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    pub(super) fn push<L: Lanes>(&mut self, wanted: L::Mask, course: &Course<L>) {
        let &Course { start, motion, steepest, deflection, ticks_to_goal, longest, .. } = course;
        let Margin { clearance, held, lookahead, acceleration, holds_near_goal, to_goal } =
            course.margin;
        let flags = flag::<L>(course.is_low, IS_LOW)
            | flag::<L>(course.is_first, IS_FIRST)
            | flag::<L>(course.is_last, IS_LAST)
            | flag::<L>(holds_near_goal, HOLDS_NEAR_GOAL);
        #[rustfmt::skip]
        let fields = [
            start.x, start.y, start.z, motion.x, motion.y, motion.z,
            steepest, deflection.0, ticks_to_goal, longest, L::from_bits(flags),
            clearance, held, lookahead, acceleration, to_goal,
        ];
        self.0.push(wanted, &fields[..if course.is_core { FIELDS } else { OVERLAY_FIELDS }]);
    }

    /// All must be of core paths, or none.
    #[inline(always)]
    pub(super) fn steer<L: Lanes>(
        &mut self,
        is_core: bool,
        terrain: &Terrain,
        rates: SteeringRates,
    ) {
        for first in self.0.take_vectors::<L>() {
            let Steered { motion, deflection, is_cut_short, altitude } =
                self.course::<L>(first, is_core).steer(terrain, rates);
            let cut = is_cut_short.select(L::one(), L::zero());
            self.0.set(first, [motion.x, motion.y, motion.z, deflection.0, altitude, cut]);
        }
    }

    /// The motion and the altitude of a lane that is not `wanted` mean nothing.
    #[inline(always)]
    pub(super) fn pop<L: Lanes>(&mut self, wanted: L::Mask) -> Steered<L> {
        let [x, y, z, slope, altitude, cut] = self.0.pop::<L, _>(wanted);
        Steered {
            motion: V3::new(x, y, z),
            deflection: Deflection(wanted.select(slope, Deflection::none().0)),
            is_cut_short: wanted & cut.is_gt(L::zero()),
            altitude,
        }
    }

    #[inline(always)]
    fn course<L: Lanes>(&self, first: usize, is_core: bool) -> Course<L> {
        #[rustfmt::skip]
        let [
            x, y, z, east, north, up,
            steepest, deflection, ticks_to_goal, longest, flags,
            clearance, held, lookahead, acceleration, to_goal,
        ] = self.0.get::<L, FIELDS>(first);
        let (flags, mut margin) = (flags.to_bits(), Margin::none());
        if is_core {
            let holds_near_goal = flags.has(HOLDS_NEAR_GOAL);
            margin = Margin { clearance, held, lookahead, acceleration, holds_near_goal, to_goal };
        }
        Course {
            start: V3::new(x, y, z),
            motion: V3::new(east, north, up),
            is_low: flags.has(IS_LOW),
            steepest,
            deflection: Deflection(deflection),
            is_first: flags.has(IS_FIRST),
            is_last: if is_core { flags.has(IS_LAST) } else { L::no_lanes() },
            ticks_to_goal,
            longest,
            is_core,
            margin,
        }
    }
}

#[inline(always)]
fn flag<L: Lanes>(lanes: L::Mask, bit: u32) -> L::Ints {
    lanes.select(L::from_bits(L::Ints::repeat(bit)), L::zero()).to_bits()
}
