//! The rows of units.

use enfilade::{Form, Target, UnitEventKind, UnitPose, UnitStatus, World};

use super::columns::{PLATFORM, SPEED, TARGET, named, numeral, reference_row};
use crate::names::Names;
use crate::viewer::coding::STEPS_PER_CELL;
use crate::viewer::table::Value::{Name, Number};
use crate::viewer::table::{Heading, NAME, Table};

const HEADINGS: &[Heading] = &[
    SPEED,
    ("yaw", 0.5),
    ("radius", STEPS_PER_CELL),
    ("team", NAME),
    ("health", 1.0),
    ("group", NAME),
    ("controller", NAME),
    ("tier", NAME),
    ("footing", NAME),
    ("state", NAME),
    ("order", NAME),
    ("shield", 1.0),
    ("turrets", 1.0),
    ("turret 1", 0.5),
    ("turret 2", 0.5),
    ("barrier", 1.0),
    ("barrier radius", STEPS_PER_CELL),
    ("jammer range", STEPS_PER_CELL),
    ("length", STEPS_PER_CELL),
    ("width", STEPS_PER_CELL),
    ("roof", STEPS_PER_CELL),
];

pub struct Units {
    pub table: Table,
    poses: Vec<UnitPose>,
}

impl Units {
    pub fn new(budget: usize) -> Self {
        Self {
            table: Table::new("units", &[HEADINGS, &TARGET, &PLATFORM].concat(), budget),
            poses: Vec::new(),
        }
    }

    pub fn record(&mut self, world: &World, tick: u64, names: &Names<'_>) {
        for event in world.unit_events().iter().filter(|it| it.kind == UnitEventKind::Died) {
            self.table.end(event.unit.to_bits(), event.position, &[], event.kind.name(), 1.0);
        }
        world.read_unit_poses(1.0, &mut self.poses);
        let has_turret = Vec::from_iter(world.weapons().map(|(_, weapon)| weapon.turret.is_some()));
        let mut values = Vec::new();
        for &UnitPose { id, position, yaw, turrets, .. } in &self.poses {
            let status =
                self.table.wants(id.to_bits()).then(|| world.unit(id).zip(world.defences(id)));
            let Some((unit, defences)) = status.flatten() else { continue };
            let weapons = (0..).map_while(|place| world.weapon_status(id, place)).zip(turrets);
            let mut turrets = weapons
                .filter(|(status, _)| has_turret[status.weapon.index()])
                .map(|(_, degrees)| degrees);
            let turrets = [turrets.next(), turrets.next()];
            let [length, width, roof] = match defences.building {
                Some(Form::Box { centre, size, .. }) => {
                    [size.x, size.y, centre.z + size.z / 2.0 - position.z]
                }
                _ => [0.0; 3],
            };
            let target = reference_row(unit.target.map(Target::Unit));
            let platform = reference_row(unit.platform.map(Target::Platform));
            let row = [
                Number(unit.velocity.length()),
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
                Name(unit.order),
                Number(unit.shield.map_or(0.0, f32::ceil)),
                Number(turrets.iter().flatten().count() as f32),
                Number(turrets[0].unwrap_or(0.0)),
                Number(turrets[1].unwrap_or(0.0)),
                Number(defences.barrier.map_or(0.0, |(_, points)| points.floor())),
                Number(defences.barrier.map_or(0.0, |(barrier, _)| barrier.radius)),
                Number(defences.jammer.map_or(0.0, |jammer| jammer.range)),
                Number(length),
                Number(width),
                Number(roof),
            ];
            values.clear();
            values.extend(row.into_iter().chain(target).chain(platform));
            self.table.push(id.to_bits(), tick, position, &values);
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
