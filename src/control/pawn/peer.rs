//! What a controller can see of other units.

use std::fmt;

use glam::Vec3;

use crate::combat::{Combat, Setting};
use crate::control::shared::Shared;
use crate::model::{Movers, UnitId};
use crate::space::{Geometry, LazyTree};
use crate::trigger::Triggers;
use crate::unit::{Context, Index, Table};

/// What scripts and orders see of the world, beside its units.
pub(crate) struct Surroundings<'a> {
    pub geometry: Geometry<'a>,
    pub triggers: &'a Triggers,
    pub movers: &'a Movers,
    pub combat: &'a Combat,
    pub setting: Setting<'a>,
}

/// All that controllers read. None of it changes while they run.
#[derive(Clone, Copy)]
pub(crate) struct Snapshot<'a> {
    pub table: &'a Table,
    pub index: &'a Index,
    pub context: &'a Context<'a>,
    pub surroundings: &'a Surroundings<'a>,
    pub shared: &'a Shared,
    /// For the names that have many nodes. There are none outside a stage.
    pub node_trees: &'a [LazyTree],
    pub seed: u64,
    pub tick: u64,
}

/// A unit, as a [`Pawn`](crate::Pawn) sees it.
#[derive(Clone, Copy)]
pub struct Peer<'a> {
    pub(in crate::control) slot: usize,
    pub(in crate::control) snapshot: &'a Snapshot<'a>,
}

impl Peer<'_> {
    /// Its id.
    #[inline]
    pub fn id(self) -> UnitId {
        self.snapshot.table.id(self.slot)
    }

    /// The host's tag.
    #[inline]
    pub fn tag(self) -> u64 {
        self.snapshot.table.tags[self.slot]
    }

    /// Its centre, in cells.
    #[inline]
    pub fn position(self) -> Vec3 {
        self.snapshot.table.position(self.slot)
    }

    /// As [`UnitStatus::velocity`](crate::UnitStatus::velocity).
    #[inline]
    pub fn velocity(self) -> Vec3 {
        self.snapshot.table.velocity(self.slot, self.snapshot.context.physics)
    }

    /// Its size, in cells.
    #[inline]
    pub fn radius(self) -> f32 {
        self.snapshot.table.radius(self.slot)
    }

    /// Its team.
    #[inline]
    pub fn team(self) -> Option<u8> {
        self.snapshot.table.teams[self.slot].number()
    }

    /// The health that it has left, if it can die.
    #[inline]
    pub fn health(self) -> Option<f32> {
        self.snapshot.table.health(self.slot)
    }

    /// Whether it has a controller.
    #[inline]
    pub fn is_pawn(self) -> bool {
        self.snapshot.table.is_pawn(self.slot)
    }
}

impl fmt::Debug for Peer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Peer").field(&self.id()).finish()
    }
}
