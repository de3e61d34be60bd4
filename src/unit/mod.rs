//! Units: spheres that drift, or that the host moves.

use glam::Vec3;

use crate::lanes::V3;
use crate::model::limits::ENTITIES;
use crate::model::{Error, Handle, Result, Unit, UnitId};
use crate::space::{Bounds, Targets, Terrain};
use crate::store::{Digest, Slots, clone_reusing_buffers};

/// Every unit of a world, by slot.
#[derive(Debug, Default)]
pub(crate) struct Units {
    slots: Slots,
    /// A removed unit stays in its slot, still, until the slot is used again.
    units: Vec<Unit>,
}

clone_reusing_buffers!(Units { slots, units });

impl Units {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn check(&self, id: UnitId) -> Result<()> {
        let exists = self.slots.holds(id.0.slot(), id.0.generation());
        if exists { Ok(()) } else { Err(Error::NoSuchUnit(id)) }
    }

    #[inline]
    pub fn get(&self, id: UnitId) -> Option<&Unit> {
        let slot = id.0.slot();
        self.slots.holds(slot, id.0.generation()).then(|| &self.units[slot])
    }

    /// A unit whose id has passed [`Self::check`].
    #[inline]
    pub fn checked_mut(&mut self, id: UnitId) -> &mut Unit {
        &mut self.units[id.0.slot()]
    }

    pub fn iter(&self) -> impl Iterator<Item = (UnitId, &Unit)> {
        let id = |slot| UnitId(Handle::new(slot, self.slots.generation(slot)));
        self.slots.iter().map(move |slot| (id(slot), &self.units[slot]))
    }

    /// Refuses a number of spawns for which there are no slots.
    pub fn check_room(&self, count: usize) -> Result<()> {
        let fits = count <= ENTITIES - self.units.len() || count <= ENTITIES - self.slots.taken();
        if fits { Ok(()) } else { Err(Error::Full { what: "units", limit: ENTITIES }) }
    }

    pub fn spawn(
        &mut self,
        mut unit: Unit,
        terrain: Option<&Terrain>,
        targets: &mut Targets,
    ) -> Result<UnitId> {
        let full = || Error::Full { what: "units", limit: ENTITIES };
        let (slot, generation) = self.slots.claim(ENTITIES).ok_or_else(full)?;
        follow_ground(&mut unit, terrain);
        self.units.resize(self.units.len().max(slot + 1), unit);
        self.units[slot] = unit;
        targets.introduce(slot, Targets::row(unit.position.into(), Some(unit.radius)));
        Ok(UnitId(Handle::new(slot, generation)))
    }

    pub fn remove(&mut self, id: UnitId) {
        if let Some(&Unit { position, .. }) = self.get(id) {
            self.slots.release(id.0.slot());
            *self.checked_mut(id) = Unit::at(position);
        }
    }

    /// Moves every unit through a tick, and shows missiles where that leaves them.
    #[inline(never)]
    pub fn step(
        &mut self,
        seconds: f32,
        bounds: Bounds,
        terrain: Option<&Terrain>,
        targets: &mut Targets,
    ) {
        let (low, high) = (Vec3::from(bounds.low), Vec3::from(bounds.high));
        for (slot, (unit, row)) in self.units.iter_mut().zip(targets.publish()).enumerate() {
            unit.position += unit.velocity * seconds;
            if !bounds.contains(V3::from(unit.position)) {
                let leaving = (unit.position.cmplt(low) & unit.velocity.cmplt(Vec3::ZERO))
                    | (unit.position.cmpgt(high) & unit.velocity.cmpgt(Vec3::ZERO));
                unit.velocity = Vec3::select(leaving, -unit.velocity, unit.velocity);
            }
            follow_ground(unit, terrain);
            *row =
                Targets::row(unit.position.into(), self.slots.is_live(slot).then_some(unit.radius));
        }
        // Missiles see the removed units' rows in this very tick, and let go of them.
        self.slots.recycle();
    }

    pub fn hash(&self, targets: &Targets) -> u64 {
        let mut slots = Digest::new(b"untslots");
        self.slots.digest(&mut slots);
        self.units.iter().enumerate().fold(slots.finish(), |sum, (slot, unit)| {
            let mut digest = Digest::new(b"units   ");
            let (last_seen, _) = targets.after(Targets::row_of(slot));
            for vector in [unit.position.into(), unit.velocity.into(), last_seen] {
                digest.add_vector(vector);
            }
            let hover = unit.hover.map_or(u32::MAX, f32::to_bits);
            [slot as u32, unit.radius.to_bits(), hover]
                .into_iter()
                .for_each(|word| digest.add(word));
            digest.add(unit.tag);
            sum.wrapping_add(digest.finish())
        })
    }
}

#[inline]
fn follow_ground(unit: &mut Unit, terrain: Option<&Terrain>) {
    if let Some(height) = unit.hover {
        let ground = terrain.map_or(0.0, |terrain| terrain.height_at(unit.position.truncate()));
        unit.position.z = ground + height;
    }
}
