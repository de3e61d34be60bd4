//! Combat's part of a world's state.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::arms::{Arms, Run};
use super::bookings::Bookings;
use super::defences::{Defence, Defences};
use super::definitions::CombatDefinitions;
use super::emitters::{Emitter, Emitters};
use super::fog::Fog;
use super::rows::Rows;
use super::traits::Traits;
use crate::lanes::Prefetch;
use crate::model::{MissileId, SolidId, Team, Unit, UnitId};
use crate::store::state;

state! {
    #[derive(Debug, Default)]
    pub(crate) struct Combat {
        /// Checkpoints share them until one is added.
        pub definitions: Arc<CombatDefinitions>,
        pub traits: Rows<Traits>,
        /// How many of those have a solid.
        pub(super) buildings: usize => derived,
        pub defences: Defences,
        pub emitters: Emitters,
        pub arms: Arms,
        pub bookings: Bookings => derived,
        /// The units that each link of a chain has struck before.
        pub chains: BTreeMap<MissileId, Vec<UnitId>>,
        pub fog: Fog,
    }
}

impl Combat {
    /// Takes in a unit that has been checked and spawned, with its box if it is a building.
    pub fn add(&mut self, id: UnitId, unit: &Unit, team: Team, solid: Option<SolidId>) {
        let slot = id.0.slot();
        self.set_traits(slot, Traits { classes: unit.classes, solid });
        self.defences.set(slot, Defence::of(unit));
        self.emitters.by_unit.extend(Emitter::of(unit).map(|emitter| (id, emitter)));
        self.arms.arm(slot, &unit.all_weapons().collect());
        self.arms.set_stance(slot, unit.stance);
        unit.sight.into_iter().for_each(|sight| self.fog.add_viewer(slot, sight, team));
    }

    /// See [`World::prefetch`](crate::World::prefetch).
    pub fn prefetch_all(&self) {
        Prefetch::start(&*self.traits);
        Prefetch::start(&*self.defences.rows);
        Prefetch::start(&*self.fog.viewers);
        self.fog.grids.iter().for_each(|grid| {
            Prefetch::start(&grid.keys[..]);
            Prefetch::start(&grid.tiles[..]);
        });
        for Run { layers, aims } in self.arms.runs.iter().take(1) {
            Prefetch::start(&**aims);
            layers.iter().for_each(|layer| {
                Prefetch::start(&*layer.mounts);
                Prefetch::start(&*layer.due);
            });
        }
    }

    /// Gives its box, if it was a building.
    pub fn remove(&mut self, id: UnitId) -> Option<SolidId> {
        let (slot, solid) = (id.0.slot(), self.traits.get(id.0.slot()).solid);
        self.set_traits(slot, Traits::default());
        self.defences.set(slot, Defence::default());
        self.emitters.by_unit.remove(&id);
        self.arms.remove(slot);
        self.bookings.clear(slot);
        self.fog.remove_viewer(slot);
        solid
    }

    pub fn set_traits(&mut self, slot: usize, traits: Traits) {
        self.buildings += usize::from(traits.solid.is_some());
        self.buildings -= usize::from(self.traits.get(slot).solid.is_some());
        self.traits.set(slot, traits);
    }
}
