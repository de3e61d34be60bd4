//! A page's courses that need steering, packed side by side.
//!
//! Over hills about a third of all missiles do, so nearly every vector has one. Steering costs many times what
//! packing does.

use super::steering::{Course, Margin, Steered};
use crate::lanes::{BLOCK, Ints, Lanes, Mask, V3};
use crate::missile::records::{Deflection, SteeringRates};
use crate::space::Terrain;
use crate::store::PAGE_BLOCKS;

/// The lanes that are not wanted all use this entry, so that copying needs no branch.
const SPARE: u8 = u8::MAX;
const _: () = assert!((PAGE_BLOCKS + 1) * BLOCK < SPARE as usize);

const IS_LOW: u32 = 1;
const IS_FIRST: u32 = 2;
const IS_LAST: u32 = 4;
const HOLDS_NEAR_GOAL: u32 = 8;

/// A course, and later what came of it.
type Entry = [[f32; 4]; 4];

/// A queue: push some vectors, [steer](Self::steer) them all, and pop them in the same order.
pub(crate) struct Courses {
    /// A byte indexes it, which needs no check.
    entries: Box<[Entry; 256]>,
    next: u8,
}

impl Default for Courses {
    fn default() -> Self {
        Self {
            entries: vec![Entry::default(); 256].try_into().expect("it has that length"),
            next: 0,
        }
    }
}

impl Courses {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.next = 0;
    }

    #[inline(always)]
    pub(super) fn push<L: Lanes>(&mut self, wanted: L::Mask, course: &Course<L>) {
        let (places, &Course { start, motion, margin, .. }) =
            (self.take_places::<L>(wanted), course);
        let flags = flag::<L>(course.is_low, IS_LOW)
            | flag::<L>(course.is_first, IS_FIRST)
            | flag::<L>(course.is_last, IS_LAST)
            | flag::<L>(margin.holds_near_goal, HOLDS_NEAR_GOAL);
        self.put(&places, 0, [start.x, start.y, start.z, course.steepest]);
        self.put(&places, 1, [motion.x, motion.y, motion.z, course.deflection.0]);
        self.put(
            &places,
            2,
            [course.ticks_to_goal, course.longest, L::from_bits(flags), margin.to_goal],
        );
        if course.is_core {
            self.put(
                &places,
                3,
                [margin.clearance, margin.held, margin.lookahead, margin.acceleration],
            );
        }
    }

    /// All must be of core paths, or none.
    #[inline(always)]
    pub(super) fn steer<L: Lanes>(
        &mut self,
        is_core: bool,
        terrain: &Terrain,
        rates: SteeringRates,
    ) {
        let len = std::mem::take(&mut self.next);
        for first in (0..len).step_by(L::WIDTH) {
            // The last vector is filled with copies.
            let places: [u8; BLOCK] = std::array::from_fn(|lane| (first + lane as u8).min(len - 1));
            let Steered { motion, deflection, is_cut_short, altitude } =
                self.course::<L>(&places, is_core).steer(terrain, rates);
            let cut = is_cut_short.select(L::one(), L::zero());
            self.put(&places, 0, [motion.x, motion.y, motion.z, deflection.0]);
            self.put(&places, 1, [altitude, cut, altitude, cut]);
        }
    }

    /// The motion and the altitude of a lane that is not `wanted` mean nothing.
    #[inline(always)]
    pub(super) fn pop<L: Lanes>(&mut self, wanted: L::Mask) -> Steered<L> {
        let places = self.take_places::<L>(wanted);
        let ([x, y, z, slope], [altitude, cut, ..]) =
            (self.get::<L>(&places, 0), self.get::<L>(&places, 1));
        Steered {
            motion: V3::new(x, y, z),
            deflection: Deflection(wanted.select(slope, Deflection::none().0)),
            is_cut_short: wanted & cut.is_gt(L::zero()),
            altitude,
        }
    }

    #[inline(always)]
    fn course<L: Lanes>(&self, places: &[u8; BLOCK], is_core: bool) -> Course<L> {
        let [x, y, z, steepest] = self.get::<L>(places, 0);
        let [east, north, up, deflection] = self.get::<L>(places, 1);
        let [ticks_to_goal, longest, flags, to_goal] = self.get::<L>(places, 2);
        let (flags, mut margin) = (flags.to_bits(), Margin::none());
        if is_core {
            let [clearance, held, lookahead, acceleration] = self.get(places, 3);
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

    #[inline(always)]
    fn take_places<L: Lanes>(&mut self, wanted: L::Mask) -> [u8; BLOCK] {
        let (bits, mut places) = (wanted.bits(), [SPARE; BLOCK]);
        for (lane, place) in places[..L::WIDTH].iter_mut().enumerate() {
            let is_wanted = (bits >> lane & 1) as u8;
            *place = self.next | is_wanted.wrapping_sub(1);
            self.next += is_wanted;
        }
        places
    }

    #[inline(always)]
    fn put<L: Lanes>(&mut self, places: &[u8; BLOCK], row: usize, values: [L; 4]) {
        L::to_rows(
            values,
            #[inline(always)]
            |lane, values| self.entries[usize::from(places[lane])][row] = values,
        );
    }

    #[inline(always)]
    fn get<L: Lanes>(&self, places: &[u8; BLOCK], row: usize) -> [L; 4] {
        L::from_rows(
            #[inline(always)]
            |lane| self.entries[usize::from(places[lane])][row],
        )
    }
}

#[inline(always)]
fn flag<L: Lanes>(lanes: L::Mask, bit: u32) -> L::Ints {
    lanes.select(L::from_bits(L::Ints::repeat(bit)), L::zero()).to_bits()
}
