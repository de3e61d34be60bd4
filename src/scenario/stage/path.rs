//! A platform's `path` and `rumbles`, and the `[[markers]]` tables.

use serde::Deserialize;

use crate::model::{Path, PathBuilder, Result, Rumble};
use crate::scenario::site::Site;

/// Where a path's points come from.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Path"))]
#[serde(rename_all = "snake_case")]
pub(super) enum PathTable {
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
pub(in crate::scenario) struct MarkerTable {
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
pub(super) struct RumbleTable {
    /// The point at which the stretch begins, counted from 0.
    from: u32,
    /// The direction of the shake.
    axis: [f32; 3],
    /// How far it shakes each way, in cells.
    strength: f32,
    /// The speed on this stretch, in cells a second. The default is the platform's.
    speed: Option<f32>,
}

pub(super) fn through_points(points: &[[f32; 3]], site: Site<'_>) -> Result<PathBuilder> {
    let points = site.items(points).map(|(&point, site)| site.point(point));
    points.collect::<Result<Vec<_>>>().map(Path::through)
}

/// `site` is that of the platforms, whose scale the markers take.
pub(super) fn through_markers(
    name: &str,
    markers: &[(&MarkerTable, Site<'_>)],
    site: Site<'_>,
) -> Result<PathBuilder> {
    let mut own = Vec::new();
    for &(marker, mut marker_site) in markers {
        marker_site.scale = site.scale;
        own.push((name, marker.number, marker_site.key("point").point(marker.point)?));
    }
    if own.is_empty() {
        return Err(site.fault("no marker names these platforms"));
    }
    Ok(Path::from_markers(name, own))
}

/// `site` is that of the platforms.
pub(super) fn build(
    mut path: PathBuilder,
    rumbles: &[RumbleTable],
    site: Site<'_>,
) -> Result<Path> {
    let plain = path.clone();
    site.key("path").blame(plain.clone().build())?;
    for (index, (table, site)) in site.key("rumbles").items(rumbles).enumerate() {
        if rumbles[..index].iter().any(|earlier| earlier.from == table.from) {
            return Err(site.key("from").fault("that stretch has a rumble already"));
        }
        let rumble =
            Rumble { speed: table.speed, ..Rumble::new(table.axis.into(), table.strength) };
        site.blame(plain.clone().spline(false).rumble(table.from, rumble).build())?;
        path = path.rumble(table.from, rumble);
    }
    site.key("path").blame(path.build())
}
