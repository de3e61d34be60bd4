//! One missile, copied out of its pool to be shown or saved.

use crate::lanes::{Column, Frame, V3};
use crate::missile::drivers::Leg;
use crate::missile::overlay::Sway;
use crate::missile::plan::{Layout, Plans};
use crate::missile::records::{Core, Mix};
use crate::store::Record;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Missile {
    pub core: Core,
    /// Its frame before the latest tick, or its present one if the world does not keep that.
    pub earlier_frame: Frame,
    /// Its phase; during a blend, the outgoing one.
    pub leg: Leg,
    /// The blend in progress, and the incoming phase.
    pub blend: Option<(Mix, Leg)>,
}

impl Missile {
    #[inline]
    pub fn read(block: &[Column], lane: usize, layout: &Layout) -> Self {
        let incoming = |driver| Leg::read(driver, &block[layout.mix + Mix::WIDTH..], lane);
        Self {
            core: Core::read_from(block, 0, lane),
            earlier_frame: Frame::read_from(block, layout.earlier_frame.unwrap_or(0), lane),
            leg: Leg::read(layout.key.driver, &block[Layout::LEG..], lane),
            blend: layout
                .key
                .incoming
                .map(|it| (Mix::read_from(block, layout.mix, lane), incoming(it))),
        }
    }

    pub fn write(&self, block: &mut [Column], lane: usize, layout: &Layout) {
        self.core.write_to(block, 0, lane);
        if let Some(offset) = layout.earlier_frame {
            self.earlier_frame.write_to(block, offset, lane);
        }
        self.leg.write(&mut block[Layout::LEG..], lane);
        if let Some((mix, incoming)) = &self.blend {
            mix.write_to(block, layout.mix, lane);
            incoming.write(&mut block[layout.mix + Mix::WIDTH..], lane);
        }
    }

    /// The pool that it belongs in.
    pub fn pool(&self, probes: bool, plans: &Plans) -> usize {
        let phase = &plans.phases[self.leg.thrust.phase as usize];
        usize::from(probes)
            + if self.blend.is_some() { phase.blend_pool } else { phase.pool } as usize
    }
}

/// From a missile's core position to its true one.
#[inline(always)]
pub(crate) fn overlay_offset(block: &[Column], lane: usize, layout: &Layout) -> V3 {
    if layout.key.has_overlays() {
        Sway::read_from(block, layout.overlays, lane).offset
    } else {
        V3::zero()
    }
}
