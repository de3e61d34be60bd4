//! The rows of missiles, each from the spot where it was launched to the one where it ended.

use std::collections::HashMap;

use enfilade::{
    Event, EventKind, MissileId, MissilePose, MissileStatus, Mover, Outcome, Struck, Target, Vec3,
    World, angle_of, vec2,
};

use super::columns::{SPEED, TARGET, locate, numeral, reference_row};
use crate::names::Names;
use crate::viewer::table::Value::{self, Name, Number};
use crate::viewer::table::{Heading, NAME, Table};

const HEADINGS: &[Heading] = &[
    SPEED,
    ("yaw", 0.25),
    ("pitch", 0.25),
    ("mover", NAME),
    ("launcher", NAME),
    ("team", NAME),
    ("phase", NAME),
    ("driver", NAME),
    ("launch tick", 1.0),
];
/// What only the row of an ending has.
const ENDING: [Heading; 2] = [("struck", NAME), ("missed by", 100.0)];
/// The page shows no speed that is below 0.
const UNKNOWN_SPEED: f32 = -1.0;

pub struct Missiles {
    pub table: Table,
    poses: Vec<MissilePose>,
    /// How far from their true positions those with attachments were last drawn. An ending tells
    /// only the true one.
    offsets: HashMap<MissileId, Vec3>,
}

impl Missiles {
    pub fn new(budget: usize) -> Self {
        let table = Table::new("missiles", &[HEADINGS, &TARGET, &ENDING].concat(), budget);
        Self { table, poses: Vec::new(), offsets: HashMap::new() }
    }

    pub fn record(&mut self, world: &World, tick: u64, names: &Names<'_>) {
        let Self { table, poses, offsets } = self;
        let row = Row { world, tick, names };
        if tick > 0 {
            world.read_missile_poses(0.0, poses);
            for pose in &*poses {
                if table.lacks(pose.id.to_bits()) {
                    row.push(table, tick - 1, pose, world.missile(pose.id));
                }
            }
        }
        for event in world.events() {
            if let EventKind::Ended(outcome) = event.kind {
                let position = event.position + offsets.get(&event.missile).unwrap_or(&Vec3::ZERO);
                let values = ending_row(event, outcome, world);
                table.end(
                    event.missile.to_bits(),
                    position,
                    &values,
                    outcome.name(),
                    event.fraction,
                );
            }
        }
        offsets.clear();
        world.read_missile_poses(1.0, poses);
        for pose in &*poses {
            let status = table.wants(pose.id.to_bits()).then(|| world.missile(pose.id));
            let Some(status) = status.flatten() else { continue };
            if !pose.position.abs_diff_eq(status.position, 1.0e-3) {
                offsets.insert(pose.id, pose.position - status.position);
            }
            row.push(table, tick, pose, Some(status));
        }
    }
}

/// The values for [`ENDING`]. The target is measured where the tick leaves it.
fn ending_row(event: &Event, outcome: Outcome, world: &World) -> [Value<'static>; 2] {
    let struck_target = match (event.struck, event.target) {
        (Some(Struck::Unit(struck)), Target::Unit(target)) => struck == target,
        (Some(Struck::Platform(struck)), Target::Platform(target)) => struck == target,
        _ => false,
    };
    let has_missed = !struck_target && !matches!(outcome, Outcome::Arrived | Outcome::Docked);
    let target = locate(event.target, world).filter(|_| has_missed);
    let distance = target.map_or(0.0, |target| target.distance(event.position));
    [Name(event.struck.map(Struck::name)), Number(distance)]
}

/// What all of a tick's rows are made from.
struct Row<'a> {
    world: &'a World,
    tick: u64,
    names: &'a Names<'a>,
}

impl Row<'_> {
    /// A missile that ends in its first tick never has a status.
    fn push(
        &self,
        table: &mut Table,
        tick: u64,
        pose: &MissilePose,
        status: Option<MissileStatus>,
    ) {
        let level = pose.forward.truncate();
        let age = status.map_or(1.0, |status| status.seconds * self.world.tick_rate());
        let [kind, slot, generation] = reference_row(status.map(|status| status.target));
        let row = [
            Number(status.map_or(UNKNOWN_SPEED, |status| status.velocity.length())),
            Number(angle_of(level)),
            Number(angle_of(vec2(level.length(), pose.forward.z))),
            Name(self.world.movers().get(pose.mover).map(Mover::name)),
            Name(self.names.launcher(pose.tag)),
            numeral(status.and_then(|status| status.team)),
            numeral(Some(status.map_or(0, |status| status.phase))),
            Name(status.map(|status| status.driver.name())),
            Number(self.tick as f32 - age),
            kind,
            slot,
            generation,
            Name(None),
            Number(0.0),
        ];
        table.push(pose.id.to_bits(), tick, pose.position, &row);
    }
}
