//! What the passes of a tick hand on, for one run of units.

use std::ops::Range;

use crate::lanes::V3;
use crate::model::{Launch, MissileId, Struck, UnitEvent, UnitId, WeaponId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Quarry {
    Unit(UnitId),
    Missile(MissileId),
}

/// A weapon that is on target, and has a shot to fire or an attack to begin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Volley {
    pub slot: usize,
    pub place: usize,
    pub weapon: WeaponId,
    /// The shots that are left of its attack.
    pub shots: u16,
    pub quarry: Quarry,
    /// Whether it may have another target, if this one is taken care of.
    pub may_switch: bool,
    /// Whether it can turn its unit.
    pub steers: bool,
    /// Whether it is to hold its fire after all.
    pub holds: bool,
}

/// The shot of a weapon that strikes at once, or one tick of a beam.
#[derive(Clone, Debug)]
pub(super) struct Ray {
    pub unit: UnitId,
    pub weapon: WeaponId,
    pub ends: [V3; 2],
    /// The share of a blow that it deals.
    pub part: f32,
    /// What it gets to, or else what stops it.
    pub reaches: Option<Quarry>,
    pub struck: Option<Struck>,
    /// Where the units that it passes through are in the list of those.
    pub pierced: Range<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub(super) volleys: Vec<Volley>,
    /// The units that turn to aim, with their new facings.
    pub turns: Vec<(usize, f32)>,
    /// The pawns that have found another enemy to go after, or lost the one that they had.
    pub woken: Vec<usize>,
    pub launches: Vec<Launch>,
    pub events: Vec<UnitEvent>,
    /// The units that their own attacks kill.
    pub spent: Vec<UnitId>,
    pub(super) rays: Vec<Ray>,
    /// Each with the share of its ray at which it is touched.
    pub(super) pierced: Vec<(f32, UnitId)>,
}

impl Batch {
    pub(super) fn clear(&mut self) {
        self.volleys.clear();
        self.turns.clear();
        self.woken.clear();
        self.launches.clear();
        self.events.clear();
        self.spent.clear();
        self.rays.clear();
        self.pierced.clear();
    }
}
