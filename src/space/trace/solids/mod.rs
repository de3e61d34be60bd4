//! A world's solids.

mod saved;

use std::sync::Arc;

pub(crate) use saved::SavedSolid;

use crate::lanes::{V2, V3};
use crate::model::solid::Solid;
use crate::model::trace::{Hit, Struck};
use crate::model::{Error, Handle, Result, SolidId, UnitId};
use crate::space::shapes::{Aabb, Leaf, Shape, Sweep, Tree};
use crate::store::{Digest, Hashed, Slots, Workers, shorten, state};

const MOST_SOLIDS: usize = crate::model::limits::SOLIDS;
const FULL: Error = Error::Full { what: "solids", limit: MOST_SOLIDS };

state! {
    /// Every solid of a world. Checkpoints share them until one is added or removed.
    #[derive(Debug, Default)]
    pub(crate) struct Solids {
        table: Arc<Table> => by(digest_slots),
        index: Option<Tree> => derived,
        /// A sum over the solids, so that hashing a world need not visit them.
        hash: u64,
    }
}

#[derive(Clone, Debug, Default)]
struct Table {
    slots: Slots,
    entries: Vec<(Solid, Shape)>,
}

impl Solids {
    pub fn len(&self) -> usize {
        self.table.slots.len()
    }

    /// Refuses a number of solids for which there are no slots.
    pub fn check_room(&self, count: usize) -> Result<()> {
        if count <= MOST_SOLIDS - self.len() { Ok(()) } else { Err(FULL) }
    }

    /// The solid must have passed [`Solid::check`].
    pub fn add(&mut self, solid: Solid) -> Result<SolidId> {
        let table = Arc::make_mut(&mut self.table);
        let (slot, generation) = table.slots.claim(MOST_SOLIDS).ok_or(FULL)?;
        let entry = (solid, Shape::of(solid.form));
        table.entries.resize(table.entries.len().max(slot + 1), entry);
        table.entries[slot] = entry;
        let leaf = Leaf(entry.1.bounds(), slot as u32);
        match &mut self.index {
            Some(index) => index.insert(leaf),
            None => self.index = Some(Tree::build(&mut [leaf])),
        }
        self.hash = self.hash.wrapping_add(share(slot, solid));
        Ok(SolidId(Handle::new(slot, generation)))
    }

    /// Gives the solid, if it was there.
    pub fn remove(&mut self, id: SolidId) -> Option<Solid> {
        let (solid, slot) = (self.get(id)?, id.0.slot());
        let table = Arc::make_mut(&mut self.table);
        table.slots.free(slot);
        let leaf = Leaf(table.entries[slot].1.bounds(), slot as u32);
        self.index.take_if(|index| !index.remove(leaf));
        shorten(&mut table.entries, table.slots.in_use());
        self.hash = self.hash.wrapping_sub(share(slot, solid));
        Some(solid)
    }

    pub fn get(&self, id: SolidId) -> Option<Solid> {
        let slot = id.0.slot();
        self.table.slots.holds(slot, id.0.generation()).then(|| self.table.entries[slot].0)
    }

    /// In the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (SolidId, Solid)> {
        self.table.slots.iter().map(|slot| (self.id(slot), self.table.entries[slot].0))
    }

    /// The centre and the radius of a ball round each.
    pub fn balls(&self) -> impl Iterator<Item = (V3, f32)> {
        self.table.slots.iter().map(|slot| self.table.entries[slot].1.ball())
    }

    /// The slots and the shapes of those that block.
    pub fn walls(&self) -> impl Iterator<Item = (u32, Shape)> {
        let entries = self.table.slots.iter().map(|slot| (slot as u32, &self.table.entries[slot]));
        entries.filter(|(_, (solid, _))| solid.blocks).map(|(slot, (_, shape))| (slot, *shape))
    }

    /// That of a solid that exists.
    #[inline]
    pub fn shape(&self, id: SolidId) -> &Shape {
        &self.table.entries[id.0.slot()].1
    }

    /// The building whose box a solid is, in place of that solid.
    #[inline]
    pub fn owner_for(&self, struck: Struck) -> Struck {
        let Struck::Solid(id) = struck else { return struck };
        self.table.entries[id.0.slot()].0.owner.map_or(struck, Struck::Unit)
    }

    /// Visits those that may be within `reach` of a point along each axis of the ground plane, in no order.
    #[inline]
    pub fn near(&self, point: V2, reach: f32, mut visit: impl FnMut(&Solid, &Shape)) {
        let Some(index) = &self.index else { return };
        let column = Aabb::around(V3::new(point.x, point.y, 0.0), V3::new(reach, reach, f32::MAX));
        index.overlapping(&column, &mut |Leaf(_, slot)| {
            let (solid, shape) = &self.table.entries[slot as usize];
            visit(solid, shape);
        });
    }

    /// It passes through the boxes of the buildings that are `ignored`.
    #[inline]
    pub fn trace(&self, sweep: &Sweep, ignored: &[Option<UnitId>]) -> Option<Hit> {
        let mut first = None;
        self.index.as_ref()?.along(sweep, |slot| {
            let (solid, shape) = &self.table.entries[slot as usize];
            let is_ignored = solid.owner.is_some() && ignored.contains(&solid.owner);
            if let Some(contact) = shape.sweep(sweep).filter(|_| !is_ignored) {
                let hit = contact.on(Struck::Solid(self.id(slot as usize)), solid.surface);
                first = Hit::first(first, Some(hit));
            }
            first.map_or(sweep.length, |hit| hit.distance)
        });
        first
    }

    /// One that [`Self::trace`] could hit, if there is any. It need not be the first.
    #[inline]
    pub fn any_in_way(&self, sweep: &Sweep, ignored: &[Option<UnitId>]) -> Option<SolidId> {
        let mut found = None;
        self.index.as_ref()?.along(sweep, |slot| {
            found = Some(self.id(slot as usize)).filter(|&id| self.stops(id, sweep, ignored));
            if found.is_some() { -1.0 } else { sweep.length }
        });
        found
    }

    /// Whether a trace would hit a solid that exists, were nothing else in its way.
    #[inline]
    pub fn stops(&self, id: SolidId, sweep: &Sweep, ignored: &[Option<UnitId>]) -> bool {
        let (solid, shape) = &self.table.entries[id.0.slot()];
        !(solid.owner.is_some() && ignored.contains(&solid.owner)) && shape.sweep(sweep).is_some()
    }

    /// It changes with the solids, and costs nothing to read.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    fn digest_slots(&self, digest: &mut Digest, workers: &Workers) {
        Hashed::digest(&self.table.slots, digest, workers);
    }

    fn id(&self, slot: usize) -> SolidId {
        SolidId(Handle::new(slot, self.table.slots.generation(slot)))
    }
}

/// What one solid adds to the hash.
fn share(slot: usize, solid: Solid) -> u64 {
    let mut digest = Digest::new(b"solid   ");
    digest.add_serialised(&(slot as u64, solid));
    digest.finish()
}
