//! The records of a missile's overlays.

use serde::{Deserialize, Serialize};

use super::envelope::Envelope;
use super::motion::{Cycle, Motion, Swing};
use super::plan::OverlayKinds;
use crate::lanes::{Column, V3};
use crate::model::mover::OverlayKind;
use crate::store::{Record, record};

record! {
    /// What a missile's overlays share.
    struct Sway / SwayColumns {
        /// From the core position to the true one.
        offset: V3,
        /// The share of its speed that they leave to the core path, and the least that that may be.
        pace: f32,
        slowest_pace: f32,
    }
}

/// One overlay of one missile.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Layer {
    pub envelope: Envelope,
    pub motion: Motion,
}

impl Layer {
    pub fn read(kind: OverlayKind, columns: &[Column], offset: usize, lane: usize) -> Self {
        let motion = match kind {
            OverlayKind::Revolver => {
                Motion::Swing(Record::read_from(columns, offset + Envelope::WIDTH, lane))
            }
            _ => Motion::Cycle(Record::read_from(columns, offset + Envelope::WIDTH, lane)),
        };
        Self { envelope: Envelope::read_from(columns, offset, lane), motion }
    }

    /// Gives the offset of what follows.
    pub fn write(&self, columns: &mut [Column], offset: usize, lane: usize) -> usize {
        let offset = self.envelope.write_to(columns, offset, lane);
        match &self.motion {
            Motion::Cycle(cycle) => cycle.write_to(columns, offset, lane),
            Motion::Swing(swing) => swing.write_to(columns, offset, lane),
        }
    }
}

pub(crate) fn layer_width(kind: OverlayKind) -> usize {
    Envelope::WIDTH + if kind == OverlayKind::Revolver { Swing::WIDTH } else { Cycle::WIDTH }
}

/// How many columns a missile's overlays take: the sway, then each one's envelope and motion.
pub(crate) fn overlays_width(kinds: OverlayKinds) -> usize {
    let layers: usize = kinds.into_iter().flatten().map(layer_width).sum();
    if layers == 0 { 0 } else { Sway::WIDTH + layers }
}
