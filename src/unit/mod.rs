//! Units: spheres that drift, or that the host moves.

use glam::Vec3;
use wide::f32x4;

use crate::lanes::V3;
use crate::model::limits::ENTITIES;
use crate::model::{Error, Handle, Result, Unit, UnitId};
use crate::space::{Bounds, Targets, Terrain};
use crate::store::{Digest, Slots, clone_reusing_buffers};

#[derive(Clone, Copy, Debug, Default)]
struct Cold {
    hover: Option<f32>,
    tag: u64,
}

/// Every unit of a world, by slot. A removed one stays, still, until its slot is used again.
#[derive(Debug, Default)]
pub(crate) struct Units {
    slots: Slots,
    /// Rows of the target table, so that moving and publishing a unit is one vector addition.
    rows: Vec<[f32; 4]>,
    velocities: Vec<[f32; 4]>,
    cold: Vec<Cold>,
    hovering: usize,
}

clone_reusing_buffers!(Units { slots, rows, velocities, cold, hovering });

impl Units {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn check(&self, id: UnitId) -> Result<()> {
        if self.holds(id) { Ok(()) } else { Err(Error::NoSuchUnit(id)) }
    }

    #[inline]
    fn holds(&self, id: UnitId) -> bool {
        self.slots.holds(id.0.slot(), id.0.generation())
    }

    #[inline(always)]
    pub fn get(&self, id: UnitId) -> Option<Unit> {
        self.holds(id).then(|| self.unit(id.0.slot()))
    }

    #[inline(always)]
    fn unit(&self, slot: usize) -> Unit {
        let ([x, y, z, radius], Cold { hover, tag }) = (self.rows[slot], self.cold[slot]);
        let velocity = Vec3::from_slice(&self.velocities[slot]);
        Unit { position: Vec3::new(x, y, z), velocity, radius, hover, tag }
    }

    pub fn iter(&self) -> impl Iterator<Item = (UnitId, Unit)> {
        let id = |slot| UnitId(Handle::new(slot, self.slots.generation(slot)));
        self.slots.iter().map(move |slot| (id(slot), self.unit(slot)))
    }

    /// The id must have passed [`Self::check`].
    #[inline]
    pub fn set_position(&mut self, id: UnitId, position: Vec3) {
        position.write_to_slice(&mut self.rows[id.0.slot()]);
    }

    /// The id must have passed [`Self::check`].
    #[inline]
    pub fn set_velocity(&mut self, id: UnitId, velocity: Vec3) {
        velocity.write_to_slice(&mut self.velocities[id.0.slot()]);
    }

    /// Refuses a number of spawns for which there are no slots.
    pub fn check_room(&self, count: usize) -> Result<()> {
        let fits = count <= ENTITIES - self.rows.len() || count <= ENTITIES - self.slots.taken();
        if fits { Ok(()) } else { Err(FULL) }
    }

    pub fn spawn(
        &mut self,
        unit: Unit,
        terrain: Option<&Terrain>,
        targets: &mut Targets,
    ) -> Result<UnitId> {
        let (slot, generation) = self.slots.claim(ENTITIES).ok_or(FULL)?;
        if slot >= self.rows.len() {
            self.rows.resize(slot + 1, Targets::row(V3::zero(), None));
            self.velocities.resize(slot + 1, [0.0; 4]);
            self.cold.resize(slot + 1, Cold::default());
        }
        self.rows[slot] = Targets::row(unit.position.into(), Some(unit.radius));
        self.velocities[slot] = V3::from(unit.velocity).row(0.0);
        self.cold[slot] = Cold { hover: unit.hover, tag: unit.tag };
        self.hovering += usize::from(unit.hover.is_some());
        follow_ground(&mut self.rows[slot], unit.hover, terrain);
        targets.introduce(slot, self.rows[slot]);
        Ok(UnitId(Handle::new(slot, generation)))
    }

    pub fn remove(&mut self, id: UnitId) {
        let (Some(unit), slot) = (self.get(id), id.0.slot()) else { return };
        self.slots.release(slot);
        self.rows[slot] = Targets::row(unit.position.into(), None);
        (self.velocities[slot], self.cold[slot]) = Default::default();
        self.hovering -= usize::from(unit.hover.is_some());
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
        let (low, high) = (bounds.low.row(f32::MIN), bounds.high.row(f32::MAX));
        let mut outside = f32x4::ZERO;
        for (row, &velocity) in self.rows.iter_mut().zip(&self.velocities) {
            let moved = f32x4::from(*row) + f32x4::from(velocity) * seconds;
            outside |= moved.simd_lt(f32x4::from(low)) | moved.simd_gt(f32x4::from(high));
            *row = moved.to_array();
        }
        if outside.any() {
            for (row, velocity) in self.rows.iter().zip(&mut self.velocities) {
                *velocity = std::array::from_fn(|axis| match velocity[axis] {
                    speed if row[axis] < low[axis] => speed.abs(),
                    speed if row[axis] > high[axis] => -speed.abs(),
                    speed => speed,
                });
            }
        }
        if self.hovering > 0 {
            for (row, cold) in self.rows.iter_mut().zip(&self.cold) {
                follow_ground(row, cold.hover, terrain);
            }
        }
        targets.publish(&self.rows);
        // Missiles see the removed units' rows in this very tick, and let go of them.
        self.slots.recycle();
    }

    pub fn hash(&self, targets: &Targets) -> u64 {
        let mut slots = Digest::new(b"untslots");
        self.slots.digest(&mut slots);
        (0..self.rows.len()).fold(slots.finish(), |sum, slot| {
            let (mut digest, unit) = (Digest::new(b"units   "), self.unit(slot));
            let (last_seen, _) = targets.after(Targets::row_of(slot));
            for vector in [unit.position.into(), unit.velocity.into(), last_seen] {
                digest.add_vector(vector);
            }
            for word in
                [slot as u32, unit.radius.to_bits(), unit.hover.map_or(u32::MAX, f32::to_bits)]
            {
                digest.add(word);
            }
            digest.add(unit.tag);
            sum.wrapping_add(digest.finish())
        })
    }
}

const FULL: Error = Error::Full { what: "units", limit: ENTITIES };

#[inline(always)]
fn follow_ground([x, y, z, _]: &mut [f32; 4], hover: Option<f32>, terrain: Option<&Terrain>) {
    if let Some(height) = hover {
        *z = terrain.map_or(0.0, |terrain| terrain.height(*x, *y)) + height;
    }
}
