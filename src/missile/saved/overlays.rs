//! A missile's overlays in a save.

use serde::{Deserialize, Serialize};

use crate::lanes::{Column, V3};
use crate::missile::overlay::{Cycle, Envelope, Layer, Motion, Sway, layer_width};
use crate::missile::plan::{Layout, Plans};
use crate::missile::records::PlanId;
use crate::missile::records::{check_numbers, open_ended};
use crate::model::limits::{FAR_OFF, check_number, check_vector};
use crate::model::mover::OverlayKind;
use crate::model::{Result, ensure, malformed};
use crate::store::Record;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedOverlays {
    offset: V3,
    slowest_pace: f32,
    /// One for each of its mover's overlays that has any effect.
    layers: Vec<Layer>,
}

impl SavedOverlays {
    pub fn read(block: &[Column], lane: usize, layout: &Layout) -> Self {
        let Sway { offset, slowest_pace, pace: _ } = Sway::read_from(block, layout.overlays, lane);
        let mut next = layout.overlays + Sway::WIDTH;
        let layers = layout.key.overlays.into_iter().flatten().map(|kind| {
            let first = next;
            next += layer_width(kind);
            Layer::read(kind, block, first, lane)
        });
        Self { offset, slowest_pace, layers: layers.collect() }
    }

    /// The layout must be that of one of the mover's pools.
    pub fn write(
        &self,
        (block, lane): (&mut [Column], usize),
        layout: &Layout,
        (mover, pace): (PlanId, f32),
        plans: &Plans,
    ) -> Result<()> {
        let (&Self { offset, slowest_pace, ref layers }, rows) =
            (self, plans.mover(mover).overlays);
        ensure(layers.len() == rows.iter().flatten().count(), "its overlays are not its mover's")?;
        check_vector("its overlays' offset", offset.into(), FAR_OFF)?;
        check_number("its slowest pace", slowest_pace, 0.0, 1.0)?;
        let mut next = Sway { offset, pace, slowest_pace }.write_to(block, layout.overlays, lane);
        for (&Layer { envelope, motion }, row) in layers.iter().zip(rows.into_iter().flatten()) {
            let [knot, reserve, phases_planned] =
                [envelope.knot, envelope.reserve, envelope.phases_planned].map(open_ended);
            check_numbers(&Envelope { knot, reserve, phases_planned, ..envelope })?;
            match (&motion, plans.overlays[row as usize].kind) {
                (Motion::Cycle(cycle), OverlayKind::Wave | OverlayKind::Orbit) => {
                    check_cycle(cycle)
                }
                (Motion::Swing(swing), OverlayKind::Revolver) => check_numbers(swing),
                _ => Err(malformed("an overlay is not of its mover's kind")),
            }?;
            next =
                Layer { envelope: Envelope { row, ..envelope }, motion }.write(block, next, lane);
        }
        Ok(())
    }
}

/// Catching up with its half cycles is a loop, which must be short.
fn check_cycle(cycle: &Cycle) -> Result<()> {
    check_number("the rest of its half cycle", cycle.to_next_half, -2.0, f32::INFINITY)?;
    ensure(cycle.halves < 1 << 30, "it has been through too many half cycles")?;
    check_numbers(&Cycle { to_next_half: 0.0, ..*cycle })
}
