//! The rows of units.

use enfilade::{Target, UnitEventKind, UnitPose, UnitStatus, World};

use super::columns::{TARGET, named, numeral, target_row};
use crate::names::Names;
use crate::viewer::coding::STEPS_PER_CELL;
use crate::viewer::table::Value::{Name, Number};
use crate::viewer::table::{Heading, NAME, Table};

const HEADINGS: &[Heading] = &[
    ("yaw", 0.5),
    ("radius", STEPS_PER_CELL),
    ("team", NAME),
    ("health", 1.0),
    ("group", NAME),
    ("controller", NAME),
    ("tier", NAME),
    ("footing", NAME),
    ("state", NAME),
];

pub struct Units {
    pub table: Table,
    poses: Vec<UnitPose>,
}

impl Units {
    pub fn new(budget: usize) -> Self {
        Self {
            table: Table::new("units", &[HEADINGS, &TARGET].concat(), budget),
            poses: Vec::new(),
        }
    }

    pub fn record(&mut self, world: &World, tick: u64, names: &Names<'_>) {
        for event in world.unit_events().iter().filter(|it| it.kind == UnitEventKind::Died) {
            self.table.end(event.unit.to_bits(), event.position, event.kind.name(), 1.0);
        }
        world.read_unit_poses(1.0, &mut self.poses);
        for &UnitPose { id, position, yaw, .. } in &self.poses {
            let status = self.table.wants(id.to_bits()).then(|| world.unit(id));
            let Some(unit) = status.flatten() else { continue };
            let [kind, slot, generation] = target_row(unit.target.map(Target::Unit));
            let row = [
                Number(yaw),
                Number(unit.radius),
                numeral(unit.team),
                // Only a unit that cannot die has 0.
                Number(unit.health.map_or(0.0, f32::ceil)),
                Name(names.group(id)),
                Name(unit.controller.and_then(|id| world.controller_name(id))),
                numeral(unit.controller.map(|_| unit.tier)),
                named(unit.footing.name()),
                named(state(&unit)),
                kind,
                slot,
                generation,
            ];
            self.table.push(id.to_bits(), tick, position, &row);
        }
    }
}

fn state(unit: &UnitStatus) -> &'static str {
    match unit {
        UnitStatus { carried: true, .. } => "carried",
        UnitStatus { asleep: true, .. } => "asleep",
        UnitStatus { platform: Some(_), .. } => "riding",
        _ => "awake",
    }
}
