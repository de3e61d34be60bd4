//! The constants that are gathered as a phase begins or ends.

use bytemuck::{Pod, Zeroable, must_cast};

use super::core::Core;
use super::draw::{Draw, Draws};
use super::outro::Marks;
use crate::lanes::{At, Column, Ints, Lanes, Mask};
use crate::model::Varied;

/// A phase's constants for the start of a leg, whose meaning only its driver knows.
pub(crate) type StartRows = [[f32; 4]; 5];

/// What every change of phase reads comes first, in one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct PhaseRules {
    pub control: Control,
    pub exits: Exits,
    /// The speed and the acceleration, as a [`varied_row`].
    pub thrust: [f32; 4],
    /// An [`outro_row`](super::outro_row).
    pub outro: [f32; 4],
    pub start: StartRows,
    /// The least and the greatest speed.
    pub limits: [f32; 4],
    /// The scales of the overlays that have any effect, as a [`varied_row`].
    pub scales: [f32; 4],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Control {
    /// Infinite if there is none.
    pub timeout: f32,
    /// Its place in its mover.
    pub index: u32,
    pub flags: u32,
    /// The place in their table of its mover's overlays that have any effect.
    pub first_overlay: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Exits {
    /// The pool of the next phase, and that of the blend into it.
    pub next_pool: u32,
    pub blend_pool: u32,
    /// As in [`Mix`](super::Mix).
    pub blend_lead: f32,
    /// The most that the next phase starts at, if this one's outro switches to it with no blend.
    /// Otherwise it is infinite.
    pub next_speed: f32,
}

impl Control {
    pub const IS_LAST: u32 = 1;
    /// It stands still until its timeout, whatever its outro says.
    pub const WAITS: u32 = 2;
    /// Without this it goes on at the speed of the phase before.
    pub const SETS_SPEED: u32 = 4;
    /// It takes a set time, which overlays must not stretch.
    pub const KEEPS_TIME: u32 = 8;
    pub const NEVER_ARRIVES: u32 = 16;
    /// Its arrival test ignores height for a point, and for any other target.
    pub const FLAT_FOR_POINTS: u32 = 32;
    pub const FLAT: u32 = 64;
    /// It is an arc that starts at the velocity of its launch, and ends at its target's height.
    pub const FALLS: u32 = 128;
}

/// The base and the range of each of two numbers.
pub(crate) fn varied_row(first: Varied, second: Varied) -> [f32; 4] {
    [first.base, first.range, second.base, second.range]
}

/// A phase for each lane, with its [`Control`].
#[derive(Clone, Copy)]
pub(crate) struct PhaseLanes<'a, L: Lanes> {
    pub at: At<L>,
    /// Their places in the table.
    pub places: &'a Column,
    table: &'a [PhaseRules],
    pub timeout: L,
    pub index: L::Ints,
    flags: L::Ints,
    pub first_overlay: L::Ints,
}

impl<'a, L: Lanes> PhaseLanes<'a, L> {
    #[inline(always)]
    pub fn new(at: At<L>, places: &'a Column, table: &'a [PhaseRules]) -> Self {
        let [timeout, index, flags, overlay] =
            at.look_up(places, table, |it| must_cast(it.control));
        let (index, flags, first_overlay) = (index.to_bits(), flags.to_bits(), overlay.to_bits());
        Self { at, places, table, timeout, index, flags, first_overlay }
    }

    /// Other phases of the same table.
    #[inline(always)]
    pub fn others<'b>(&self, places: &'b Column) -> PhaseLanes<'b, L>
    where
        'a: 'b,
    {
        PhaseLanes::new(self.at, places, self.table)
    }

    /// The lanes that have any of these flags.
    #[inline(always)]
    pub fn has(&self, flags: u32) -> L::Mask {
        self.flags.has(flags)
    }

    #[inline(always)]
    pub fn row(&self, pick: impl Fn(&PhaseRules) -> [f32; 4]) -> [L; 4] {
        self.at.look_up(self.places, self.table, pick)
    }

    #[inline(always)]
    pub fn marks(&self, draws: Draws<L>) -> Marks<L> {
        Marks::draw(self.row(|it| it.outro), draws, Draw::Outro, self.index)
    }

    #[inline(always)]
    pub fn tests_flat(&self, is_at_point: L::Mask) -> L::Mask {
        self.has(Control::FLAT) | (self.has(Control::FLAT_FOR_POINTS) & is_at_point)
    }

    /// The values of [`Core::reach`] and [`Core::depth`].
    #[inline(always)]
    pub fn arrival_test(&self, impact_range: L, is_at_point: L::Mask) -> [L; 2] {
        [
            self.has(Control::NEVER_ARRIVES).select(L::splat(Core::UNREACHABLE), impact_range),
            self.tests_flat(is_at_point).select(L::zero(), L::one()),
        ]
    }
}
