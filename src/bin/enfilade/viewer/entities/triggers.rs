//! The rows of those triggers that watch an area.

use std::collections::HashSet;

use enfilade::{Region, Sensor, StageEvent, TriggerEventKind, Vec2, Vec3, World, vec2};

use super::columns::{locate, named};
use crate::viewer::coding::STEPS_PER_CELL;
use crate::viewer::table::Value::Number;
use crate::viewer::table::{Heading, Line, NAME, Table};

const HEADINGS: &[Heading] =
    &[("name", NAME), ("sensor", NAME), ("range", STEPS_PER_CELL), ("state", NAME)];

pub struct Triggers {
    pub table: Table,
}

/// What a sensor watches: a circle, or else a polygon.
struct Area {
    centre: Vec3,
    range: f32,
    corners: Vec<Vec2>,
}

impl Triggers {
    pub fn new(budget: usize) -> Self {
        Self { table: Table::new("triggers", HEADINGS, budget) }
    }

    pub fn record(&mut self, world: &World, tick: u64) {
        let firing = |event: &StageEvent| match event {
            StageEvent::Trigger(it) if it.kind == TriggerEventKind::Fired => Some(it.trigger),
            _ => None,
        };
        let fired: HashSet<_> = world.stage_events().iter().filter_map(firing).collect();
        for (id, trigger) in world.triggers() {
            let Some((sensor, area)) = watched(&trigger.sensor, world) else { continue };
            if self.table.lacks(id.to_bits()) && !area.corners.is_empty() {
                let corners: Vec<_> = area.corners.iter().map(|at| at.extend(0.0)).collect();
                self.table.draw(id.to_bits(), Line::Polyline, &corners);
            }
            let state = match world.is_occupied(id) {
                _ if fired.contains(&id) => "fired",
                Ok(true) => "occupied",
                _ => "idle",
            };
            let row = [named(&trigger.name), named(sensor), Number(area.range), named(state)];
            self.table.push(id.to_bits(), tick, area.centre, &row);
        }
    }
}

fn watched(sensor: &Sensor, world: &World) -> Option<(&'static str, Area)> {
    let around =
        |target, range| Some(Area { centre: locate(target, world)?, range, corners: vec![] });
    Some(match *sensor {
        Sensor::Enter(ref region) => ("enter", area_of(region, world)?),
        Sensor::Leave(ref region) => ("leave", area_of(region, world)?),
        Sensor::Use(target, range) => ("use", around(target, range)?),
        Sensor::Sight(target, range) => ("sight", around(target, range)?),
        _ => return None,
    })
}

fn area_of(region: &Region, world: &World) -> Option<Area> {
    let (centre, range, corners) = match *region {
        Region::Disc(centre, radius) => (centre, radius, vec![]),
        Region::Rectangle(low, high) => {
            (low.midpoint(high), 0.0, vec![low, vec2(high.x, low.y), high, vec2(low.x, high.y)])
        }
        Region::Polygon(ref corners) => {
            (corners.iter().sum::<Vec2>() / corners.len() as f32, 0.0, corners.clone())
        }
        _ => return None,
    };
    let height = world.terrain().map_or(0.0, |terrain| terrain.height_at(centre));
    Some(Area { centre: centre.extend(height), range, corners })
}
