//! The rows of solids and vines.

use std::collections::HashMap;

use enfilade::{Form, Solid, SolidId, Vec3, VineId, World, direction_at, vec3};

use super::columns::{BOX, box_row, named};
use crate::names::Names;
use crate::viewer::table::Value::{Name, Number};
use crate::viewer::table::{Line, NAME, Table};

pub struct Solids {
    pub table: Table,
    solids: Vec<(SolidId, Solid)>,
}

impl Solids {
    pub fn new(budget: usize) -> Self {
        let headings = [&BOX[..], &[("shape", NAME), ("surface", NAME)]].concat();
        Self { table: Table::new("solids", &headings, budget), solids: Vec::new() }
    }

    pub fn record(&mut self, world: &World, tick: u64) {
        world.read_solids(&mut self.solids);
        for &(id, solid) in &self.solids {
            let Some((shape, centre, around)) = box_around(solid.form) else { continue };
            let row = box_row(around, &[named(shape), named(solid.surface.name())]);
            self.table.push(id.to_bits(), tick, centre, &row);
        }
    }
}

/// A form's name, and the centre, the axes and the size of the box that just holds it.
fn box_around(form: Form) -> Option<(&'static str, Vec3, [Vec3; 3])> {
    Some(match form {
        Form::Box { centre, size, yaw, pitch, roll, .. } => {
            let [level, pitch, roll] = [yaw, pitch, roll].map(direction_at);
            let forward = (level * pitch.x).extend(pitch.y);
            let up = (level * -pitch.y).extend(pitch.x);
            ("box", centre, [forward, up * roll.x + up.cross(forward) * roll.y, size])
        }
        Form::Sphere { centre, radius, .. } => {
            ("sphere", centre, [Vec3::X, Vec3::Z, Vec3::splat(2.0 * radius)])
        }
        Form::Capsule { ends: [from, to], radius, .. } => {
            let forward = (to - from).normalize_or(Vec3::X);
            let size = vec3(from.distance(to), 0.0, 0.0) + 2.0 * radius;
            ("capsule", from.midpoint(to), [forward, forward.any_orthonormal_vector(), size])
        }
        _ => return None,
    })
}

/// A vine's position is its tip.
pub struct Vines {
    pub table: Table,
    /// How many points of each are recorded.
    drawn: HashMap<VineId, usize>,
}

impl Vines {
    pub fn new(budget: usize) -> Self {
        let table = Table::new("vines", &[("set", NAME), ("points", 1.0)], budget);
        Self { table, drawn: HashMap::new() }
    }

    pub fn record(&mut self, world: &World, tick: u64, names: &Names<'_>) {
        for (id, points) in world.vines() {
            let Some(&tip) = points.last() else { continue };
            let drawn = self.drawn.insert(id, points.len()).unwrap_or(0);
            if drawn < points.len() {
                self.table.draw(id.to_bits(), Line::Polyline, &points[drawn..]);
            }
            let row = [Name(names.vine_set(id)), Number(points.len() as f32)];
            self.table.push(id.to_bits(), tick, tip, &row);
        }
    }
}
