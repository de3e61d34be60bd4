//! A platform's `path` and `rumbles`, and the `[[markers]]` tables.

use serde::Deserialize;

use crate::scenario::read::Location;
use crate::{Path, PathBuilder, Result, Rumble};

/// Where a path's points come from.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Path"))]
#[serde(rename_all = "snake_case")]
pub(crate) enum PathTable {
    /// These, from 1 to 4,096.
    Points(Vec<[f32; 3]>),
    /// The markers that name these platforms, in the order of their numbers.
    Markers,
    /// Each vine of the set of this name gets a platform, once it has stopped growing.
    Vines(String),
}

/// A point of a path, for platforms whose `path` is `markers`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Marker"))]
#[serde(deny_unknown_fields)]
pub(crate) struct MarkerTable {
    /// The name of the set of platforms.
    pub platforms: String,
    /// Its rank along the path. The numbers can have gaps.
    number: u32,
    /// Where it is.
    point: [f32; 3],
}

/// A stretch of a path on which the drawn platform shakes.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Rumble"))]
#[serde(deny_unknown_fields)]
pub(crate) struct RumbleTable {
    /// The point at which the stretch begins, counted from 0.
    from: u32,
    /// The direction of the shake.
    axis: [f32; 3],
    /// How far it shakes each way, in cells.
    strength: f32,
    /// The speed on this stretch, in cells a second. The default is the platform's.
    speed: Option<f32>,
}

pub(crate) fn through_points(points: &[[f32; 3]], loc: Location<'_>) -> Result<PathBuilder> {
    loc.each(points, |&point, loc| loc.point(point)).map(Path::through)
}

/// `loc` is that of the platforms, whose scale the markers take.
pub(crate) fn through_markers(
    name: &str,
    markers: &[(&MarkerTable, Location<'_>)],
    loc: Location<'_>,
) -> Result<PathBuilder> {
    let mut own = Vec::new();
    for &(marker, mut marker_loc) in markers {
        marker_loc.scale = loc.scale;
        own.push((name, marker.number, marker_loc.key("point").point(marker.point)?));
    }
    if own.is_empty() {
        return Err(loc.fault("no marker names these platforms"));
    }
    Ok(Path::from_markers(name, own))
}

/// `loc` is that of the platforms.
pub(crate) fn build_path(
    mut path: PathBuilder,
    rumbles: &[RumbleTable],
    loc: Location<'_>,
) -> Result<Path> {
    let plain = path.clone();
    loc.key("path").blame(plain.clone().build())?;
    let mut stretches = std::collections::BTreeSet::new();
    for (table, loc) in loc.key("rumbles").items(rumbles) {
        if !stretches.insert(table.from) {
            return Err(loc.key("from").fault("that stretch has a rumble already"));
        }
        let rumble =
            Rumble { speed: table.speed, ..Rumble::new(table.axis.into(), table.strength) };
        loc.blame(plain.clone().spline(false).rumble(table.from, rumble).build())?;
        path = path.rumble(table.from, rumble);
    }
    loc.key("path").blame(path.build())
}
