//! Solids in a save.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Leaf, MOST_SOLIDS, Shape, Solids, Table, Tree, share};
use crate::model::{Result, Solid, SolidId, in_record};
use crate::store::{SavedSlots, Slots};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedSolid {
    id: SolidId,
    definition: Solid,
}

impl Solids {
    pub fn save(&self) -> SavedSlots<SavedSolid> {
        let Table { slots, entries } = &*self.table;
        slots.save(|id| SavedSolid { id: SolidId(id), definition: entries[id.slot()].0 })
    }

    pub fn load(saved: &SavedSlots<SavedSolid>) -> Result<Self> {
        let slots = in_record("solids", Slots::load(saved, MOST_SOLIDS, |solid| solid.id.0))?;
        let entry = |solid: Solid| (solid, Shape::of(solid.form));
        let mut entries = vec![entry(Solid::sphere(Vec3::ZERO, 0.0)); slots.in_use()];
        let mut leaves = Vec::with_capacity(saved.live.len());
        for &SavedSolid { id, definition } in &saved.live {
            in_record(format_args!("solid {id}"), definition.check())?;
            entries[id.0.slot()] = entry(definition);
            leaves.push(Leaf(entries[id.0.slot()].1.bounds(), id.0.slot() as u32));
        }
        let shares = saved.live.iter().map(|solid| share(solid.id.0.slot(), solid.definition));
        let hash = shares.fold(0, u64::wrapping_add);
        let index = (!leaves.is_empty()).then(|| Tree::build(&mut leaves));
        Ok(Self { table: Arc::new(Table { slots, entries }), index, hash })
    }
}
