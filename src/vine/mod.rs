//! Vines: lines of points that grow over surfaces.

mod saved;
#[cfg(test)]
mod tests;
mod tip;

use glam::Vec3;

pub(crate) use self::saved::SavedVine;
use self::tip::Tip;
use crate::lanes::V3;
use crate::model::trace::{Hit, Trace};
use crate::model::vine::{Vine, VineEvent, VineEventKind, VineStop};
use crate::model::{Error, Handle, Result, VineId};
use crate::store::{Digest, Slots, clone_reusing_buffers, mix};

const MOST_VINES: usize = 1 << 16;

/// A vine, as far as it has grown.
#[derive(Debug)]
pub(crate) struct Plant {
    pub vine: Vine,
    pub points: Vec<Vec3>,
    /// Why it stopped, once it has.
    pub stop: Option<VineStop>,
    tip: Tip,
    /// The ticks for which it has grown.
    age: u64,
    /// The definition and every tip so far, so that hashing need not visit the points.
    history: u64,
}

clone_reusing_buffers!(Plant { vine, points, stop, tip, age, history });

impl Plant {
    fn new(vine: Vine) -> Self {
        let Vine {
            start,
            direction,
            reach,
            seed,
            step,
            offset,
            max_points,
            fan,
            fan_traces,
            rate,
            tag,
        } = vine;
        let mut digest = Digest::new(b"vine    ");
        let vectors =
            [start.into(), direction.into(), V3::new(reach, step, offset), V3::new(fan, rate, 0.0)];
        vectors.into_iter().for_each(|vector| digest.add_vector(vector));
        [seed, tag, max_points.into(), fan_traces.into()]
            .into_iter()
            .for_each(|word| digest.add(word));
        Self {
            vine,
            points: Vec::new(),
            stop: None,
            tip: Tip::default(),
            age: 0,
            history: digest.finish(),
        }
    }

    fn step(
        &mut self,
        tick_rate: f32,
        trace: &impl Fn(&Trace) -> Option<Hit>,
        mut report: impl FnMut(VineEventKind),
    ) {
        // Counting from the start, unlike adding up each tick's share, cannot drift.
        let grown = self.age as f64 * f64::from(self.vine.rate) / f64::from(tick_rate);
        // Vines that are planted together would otherwise all grow in the same few ticks.
        let head_start = (mix(self.vine.seed) >> 56) as f64 / 256.0;
        let due = 1 + (grown + head_start) as u64;
        self.age += 1;
        while self.stop.is_none() && (self.points.len() as u64) < due {
            self.stop = self.grow(trace, &mut report).err();
        }
        if let Some(stop) = self.stop {
            report(VineEventKind::Stopped(stop));
        }
    }

    fn grow(
        &mut self,
        trace: &impl Fn(&Trace) -> Option<Hit>,
        report: &mut impl FnMut(VineEventKind),
    ) -> Result<(), VineStop> {
        let index = self.points.len() as u32;
        self.tip = if index == 0 {
            Tip::root(&self.vine, trace)
        } else {
            self.tip.next(&self.vine, trace)
        }?;
        let mut digest = Digest::new(&self.history.to_le_bytes());
        self.tip.digest(&mut digest);
        self.history = digest.finish();
        let (point, normal) = (self.tip.point.into(), self.tip.normal.into());
        self.points.push(point);
        report(VineEventKind::Grew { index, point, normal });
        if index + 1 < self.vine.max_points { Ok(()) } else { Err(VineStop::Complete) }
    }
}

/// Every vine of a world, by slot.
#[derive(Debug, Default)]
pub(crate) struct Vines {
    slots: Slots,
    plants: Vec<Plant>,
    /// The vines that have not stopped, in order.
    growing: Vec<VineId>,
}

clone_reusing_buffers!(Vines { slots, plants, growing });

impl crate::store::Hashed for Vines {
    fn digest(&self, digest: &mut crate::store::Digest, _: &crate::store::Workers) {
        digest.add(self.hash());
    }
}

impl Vines {
    /// The vine must have passed [`Vine::check`]. It takes root in the next step.
    pub fn add(&mut self, vine: Vine) -> Result<VineId> {
        let full = Error::Full { what: "vines", limit: MOST_VINES };
        let (slot, generation) = self.slots.claim(MOST_VINES).ok_or(full)?;
        self.plants.resize_with(self.plants.len().max(slot + 1), || Plant::new(vine));
        self.plants[slot] = Plant::new(vine);
        let id = VineId(Handle::new(slot, generation));
        self.growing.insert(self.growing.partition_point(|&other| other < id), id);
        Ok(id)
    }

    /// Gives the definition, if the vine was there.
    pub fn remove(&mut self, id: VineId) -> Option<Vine> {
        let vine = self.get(id)?.vine;
        self.slots.release(id.0.slot());
        self.slots.recycle();
        self.plants[id.0.slot()].points = Vec::new();
        if let Ok(place) = self.growing.binary_search(&id) {
            self.growing.remove(place);
        }
        Some(vine)
    }

    pub fn get(&self, id: VineId) -> Option<&Plant> {
        self.slots.holds(id.0.slot(), id.0.generation()).then(|| &self.plants[id.0.slot()])
    }

    /// In the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (VineId, &Plant)> {
        let id = |slot| VineId(Handle::new(slot, self.slots.generation(slot)));
        self.slots.iter().map(move |slot| (id(slot), &self.plants[slot]))
    }

    /// Grows the points that are due in a tick, and appends the events in the order of the ids.
    pub fn step(
        &mut self,
        tick_rate: f32,
        trace: impl Fn(&Trace) -> Option<Hit>,
        events: &mut Vec<VineEvent>,
    ) {
        self.growing.retain(|&vine| {
            let plant = &mut self.plants[vine.0.slot()];
            let tag = plant.vine.tag;
            plant.step(tick_rate, &trace, |kind| events.push(VineEvent { kind, vine, tag }));
            plant.stop.is_none()
        });
    }

    /// Covers the vines and the ids that come next. It is 0 if there never was a vine.
    pub fn hash(&self) -> u64 {
        if self.plants.is_empty() {
            return 0;
        }
        let mut digest = Digest::new(b"vines   ");
        self.slots.digest(&mut digest);
        for (_, plant) in self.iter() {
            let stop = plant.stop.map_or(0, |stop| stop as u64 + 1);
            [plant.history, plant.age, stop].into_iter().for_each(|word| digest.add(word));
        }
        digest.finish()
    }
}
