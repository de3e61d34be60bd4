//! The rows of platforms, and their paths and previews.

use enfilade::{Platform, PlatformId, PlatformPose, PlatformStatus, Vec3, World};

use super::columns::{BOX, SPEED, box_row, named};
use crate::names::Names;
use crate::viewer::table::Value::{Name, Number};
use crate::viewer::table::{Line, NAME, Table};

/// A curved path is drawn in this many straight pieces for each of its points.
const PIECES_PER_POINT: usize = 12;

pub struct Platforms {
    pub table: Table,
    poses: Vec<(PlatformId, PlatformPose)>,
}

impl Platforms {
    pub fn new(budget: usize) -> Self {
        let headings =
            [&BOX[..], &[SPEED, ("set", NAME), ("surface", NAME), ("state", NAME)]].concat();
        Self { table: Table::new("platforms", &headings, budget), poses: Vec::new() }
    }

    pub fn record(&mut self, world: &World, tick: u64, names: &Names<'_>) {
        world.read_platform_poses(1.0, &mut self.poses);
        for &(id, pose) in &self.poses {
            let found = world.platform_definition(id).zip(world.platform(id));
            let Some((platform, status)) = found else { continue };
            if self.table.lacks(id.to_bits()) {
                self.table.draw(id.to_bits(), Line::Polyline, &polyline(platform));
                self.table.draw(id.to_bits(), Line::Poses, &previews(platform));
            }
            let more = [
                Number(status.velocity.length()),
                Name(names.platform_set(id)),
                named(platform.surface.name()),
                named(state(status)),
            ];
            let row = box_row([pose.forward, pose.up, platform.size], &more);
            self.table.push(id.to_bits(), tick, pose.position, &row);
        }
    }
}

fn state(status: PlatformStatus) -> &'static str {
    match status {
        PlatformStatus { frozen: true, .. } => "frozen",
        PlatformStatus { available: false, .. } => "held",
        PlatformStatus { velocity: Vec3::ZERO, .. } => "still",
        _ => "moving",
    }
}

fn polyline(Platform { path, offset, .. }: &Platform) -> Vec<Vec3> {
    let mut points = path.points().to_vec();
    points.extend(path.is_closed().then_some(points[0]));
    // Only a curve is longer than the straight lines between its points.
    let straight: f32 = points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    if path.length() > straight * 1.0001 {
        let pieces = PIECES_PER_POINT * points.len();
        let point = |index| path.point_at(path.length() * index as f32 / pieces as f32);
        points = (0..=pieces).map(point).collect();
    }
    points.into_iter().map(|point| point + offset).collect()
}

fn previews(platform: &Platform) -> Vec<Vec3> {
    // The world has checked it, so there is no error.
    let mut poses = platform.preview().unwrap_or_default();
    poses.dedup();
    poses.into_iter().flat_map(|pose| [pose.position, pose.forward, pose.up]).collect()
}
