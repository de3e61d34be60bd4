//! Which pool a missile belongs in, and where that pool's blocks keep each record.

use crate::lanes::{At, Column, Frame, Lanes};
use crate::missile::drivers::{DriverKind, Thrust};
use crate::missile::overlay::{OverlayKinds, SwayColumns, overlays_width};
use crate::missile::records::{Clearance, Core, Mix, Probe};
use crate::store::{Record, view};

/// The kernels that a missile needs. It names no mover, so hundreds of movers share a few pools
/// and lanes stay full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PoolKey {
    pub driver: DriverKind,
    /// The next phase's driver, during a blend.
    pub incoming: Option<DriverKind>,
    pub overlays: OverlayKinds,
    /// Whether it has the passes of [`Probe`].
    pub probes: bool,
}

impl PoolKey {
    #[inline(always)]
    pub fn has_overlays(&self) -> bool {
        self.overlays[0].is_some()
    }
}

/// The first column of each record in a block, in order: the core, the leg, any blend with its
/// incoming leg, any overlays, any probe, the clearance in a world with terrain, and the frame from
/// before the latest tick in a world that is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub key: PoolKey,
    pub mix: usize,
    pub overlays: usize,
    pub probe: Option<usize>,
    pub clearance: Option<usize>,
    /// Only drawing reads it, so it is left out of the hash.
    pub earlier_frame: Option<usize>,
    pub width: usize,
}

/// What decides the records that all of a world's missiles have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parts {
    pub has_terrain: bool,
    pub is_drawn: bool,
}

impl Layout {
    pub const LEG: usize = Core::WIDTH;

    pub fn new(key: PoolKey, Parts { has_terrain, is_drawn }: Parts) -> Self {
        let mix = Self::LEG + key.driver.width();
        let overlays = mix + key.incoming.map_or(0, |driver| Mix::WIDTH + driver.width());
        let probe = overlays + overlays_width(key.overlays);
        let end = probe + if key.probes { Probe::WIDTH } else { 0 };
        let hashed = end + if has_terrain { Clearance::WIDTH } else { 0 };
        let width = hashed + if is_drawn { Frame::WIDTH } else { 0 };
        let (probe, clearance) = (key.probes.then_some(probe), has_terrain.then_some(end));
        Self {
            key,
            mix,
            overlays,
            probe,
            clearance,
            earlier_frame: is_drawn.then_some(hashed),
            width,
        }
    }

    /// The driver and the first column of its leg, and of any incoming one.
    #[inline(always)]
    pub fn legs(&self) -> [Option<(DriverKind, usize)>; 2] {
        [
            Some((self.key.driver, Self::LEG)),
            self.key.incoming.map(|it| (it, self.mix + Mix::WIDTH)),
        ]
    }

    #[inline(always)]
    pub fn newest_leg(&self) -> (DriverKind, usize) {
        self.legs()[1].unwrap_or((self.key.driver, Self::LEG))
    }

    /// The share of their speed that any overlays leave to the core path. `rest` are the columns after the core.
    #[inline(always)]
    pub fn pace<L: Lanes>(&self, rest: &[Column], at: At<L>) -> L {
        if self.key.has_overlays() {
            view::<SwayColumns>(rest, self.overlays - Self::LEG).pace.get(at)
        } else {
            L::one()
        }
    }

    /// The places in the table of a missile's outgoing phase and of its newest one.
    #[inline(always)]
    pub fn phases(&self, block: &[Column], lane: usize) -> [u32; 2] {
        let phase = Thrust::read_from(block, Self::LEG, lane).phase;
        [phase, phase + u32::from(self.key.incoming.is_some())]
    }
}
