//! Vines in a save.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::plant::Plant;
use super::tip::Tip;
use super::vines::{MOST_VINES, Vines};
use crate::model::limits::{COORDINATE, MAGNITUDE, UNIT_VECTOR, check_number, check_vector};
use crate::model::{Result, Vine, VineId, VineStop, ensure, in_record};
use crate::store::{SavedSlots, Slots};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedVine {
    id: VineId,
    definition: Vine,
    points: Vec<Vec3>,
    stop: Option<VineStop>,
    age: u64,
    /// These four are of the tip, which is at the last point.
    normal: Vec3,
    heading: Vec3,
    bearing: f32,
    steps: f32,
}

impl Vines {
    pub fn save(&self) -> SavedSlots<SavedVine> {
        self.slots.save(|id| {
            let Plant { vine, ref points, stop, tip, age, .. } = self.plants[id.slot()];
            let Tip { point: _, normal, heading, bearing, steps } = tip;
            let (id, points) = (VineId(id), points.clone());
            let (normal, heading) = (normal.into(), heading.into());
            SavedVine { id, definition: vine, points, stop, age, normal, heading, bearing, steps }
        })
    }

    pub fn load(saved: SavedSlots<SavedVine>, tick: u64) -> Result<Self> {
        let slots = in_record("vines", Slots::load(&saved, MOST_VINES, |vine| vine.id.0))?;
        let mut plants = vec![Plant::new(Vine::new(Vec3::ZERO, Vec3::X)); slots.in_use()];
        let growing = saved.live.iter().filter(|vine| vine.stop.is_none());
        let growing = growing.map(|vine| vine.id).collect();
        for vine in saved.live {
            let id = vine.id;
            plants[id.0.slot()] = in_record(format_args!("vine {id}"), vine.into_plant(tick))?;
        }
        Ok(Self { slots, plants, growing })
    }
}

impl SavedVine {
    fn into_plant(self, tick: u64) -> Result<Plant> {
        let Self { id: _, definition, points, stop, age, normal, heading, bearing, steps } = self;
        definition.check()?;
        let room = definition.max_points as usize - usize::from(stop.is_none());
        ensure(points.len() <= room, "it has too many points")?;
        ensure(age <= tick, "it is older than its world")?;
        points.iter().try_for_each(|&point| check_vector("a point", point, COORDINATE))?;
        check_vector("its normal", normal, UNIT_VECTOR)?;
        check_vector("its heading", heading, UNIT_VECTOR)?;
        check_number("its bearing", bearing, -MAGNITUDE, MAGNITUDE)?;
        check_number("its steps", steps, 0.0, MAGNITUDE)?;
        let point = points.last().copied().unwrap_or_default().into();
        let tip = Tip { point, normal: normal.into(), heading: heading.into(), bearing, steps };
        let mut plant = Plant::new(definition);
        (plant.stop, plant.tip, plant.age) = (stop, tip, age);
        points.into_iter().for_each(|point| plant.push(point));
        Ok(plant)
    }
}
