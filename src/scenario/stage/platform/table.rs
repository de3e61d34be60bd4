//! The `[[platforms]]` tables, and their checks.

use glam::Vec3;
use serde::Deserialize;

use super::{Course, PlatformSet};
use crate::model::limits::{COORDINATE, MAGNITUDE, check_vector};
use crate::model::{Path, Platform, PlatformKind, PlatformRotation, Result, Surface};
use crate::scenario::number_or::{NumberOr, Random};
use crate::scenario::place::PlaceTable;
use crate::scenario::scene::Setting;
use crate::scenario::site::Site;
use crate::scenario::stage::path::{self, MarkerTable, PathTable, RumbleTable};
use crate::scenario::stage::spread::Spread;

/// A set of like platforms. It is there from the start, unless a command adds it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Platforms"))]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct PlatformTable {
    /// What other tables and event files know it by.
    pub name: String,
    /// The points that the middle of each deck goes through.
    path: PathTable,
    /// Whether the path curves smoothly through its points. By default only a vine's does.
    spline: Option<bool>,
    /// Whether the path goes on from its last point to its first.
    #[serde(default)]
    closed: bool,
    /// The stretches on which it shakes.
    #[serde(default)]
    rumbles: Vec<RumbleTable>,
    /// Each platform has the path's points counted from a spot of this place.
    place: Option<PlaceTable>,
    /// How many there are. The default is 1, or one for each of a list of points in `place`.
    count: Option<u32>,
    /// Puts each spot this many cells above the ground.
    height: Option<f32>,
    /// What is added to every point of the path, in cells.
    #[serde(default)]
    offset: [f32; 3],
    /// The length, width and thickness, in cells. The default is 2 by 2 by 0.25.
    size: Option<[f32; 3]>,
    /// In cells a second. The default is 1.
    speed: Option<f32>,
    /// How many cells from its start each begins, or `random`.
    start: Option<NumberOr<Random>>,
    /// What makes it go. The default is `moving`.
    kind: Option<KindTable>,
    /// Whether the ends are swapped.
    #[serde(default)]
    switched: bool,
    /// Whether a moving platform begins active.
    active: Option<bool>,
    /// Whether it begins frozen.
    #[serde(default)]
    frozen: bool,
    /// The seconds for which each change holds a moving platform. The default is 1.
    delay: Option<f32>,
    /// How far it is drawn to each side while it is held, in cells. The default is 0.05.
    shake: Option<f32>,
    /// The seconds that a freezing platform waits at each end of an open path. The default is 1.
    pause: Option<f32>,
    /// Has it turn with the path, in place of `yaw` and `spin`.
    rotation: Option<RotationTable>,
    /// Its heading at first, in degrees counter-clockwise from +X.
    yaw: Option<f32>,
    /// What its heading gains, in degrees a second.
    spin: Option<f32>,
    /// Whether a missile that arrives at it sets it off. By default it does.
    on_missile: Option<bool>,
    /// Whether a pawn's use sets it off. By default it does.
    on_use: Option<bool>,
    /// What its deck is like to stand on.
    #[serde(default)]
    surface: Surface,
    /// A number for the host to read from each.
    #[serde(default)]
    tag: u64,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "snake_case")]
enum KindTable {
    /// It runs to its end while active, and back while not.
    Moving,
    /// It runs until frozen: to and fro on an open path, and round a closed one.
    Freezing,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "snake_case")]
enum RotationTable {
    /// It points along the path.
    Path,
    /// It takes the path's heading but stays level, which suits riders.
    PathYaw,
}

impl PlatformTable {
    /// `markers` are those that name it.
    pub fn compile(
        &self,
        markers: &[(&MarkerTable, Site<'_>)],
        is_observer: bool,
        setting: &Setting<'_>,
        site: Site<'_>,
    ) -> Result<PlatformSet> {
        self.refuse_idle_keys(site)?;
        if let Some((_, site)) =
            markers.first().filter(|_| !matches!(self.path, PathTable::Markers))
        {
            return Err(site.key("platforms").fault("those platforms' `path` is not `markers`"));
        }
        // A path that is counted from a spot is a size, not a place.
        let path_site = if self.place.is_some() { site.unscaled() } else { site }.key("path");
        let points = match &self.path {
            PathTable::Points(points) => path::through_points(points, path_site.key("points"))?,
            PathTable::Markers => path::through_markers(&self.name, markers, path_site)?,
            PathTable::Vines(_) => Path::through([Vec3::ZERO]),
        };
        let points = points.spline(self.spline.unwrap_or(false)).closed(self.closed);
        let template = self.template(path::build(points, &self.rumbles, site)?, site)?;
        let course = match &self.path {
            PathTable::Vines(name) => Course::Vines {
                set: setting.names.vines.find(name, path_site.key("vines"))?,
                spline: self.spline.unwrap_or(true),
            },
            _ => Course::Shared(self.spread(&template, is_observer, site)?),
        };
        let starts_at_random = self.start.as_ref().is_some_and(|start| start.number.is_none());
        Ok(PlatformSet { name: self.name.clone(), template, course, starts_at_random })
    }

    fn spread(&self, template: &Platform, is_observer: bool, site: Site<'_>) -> Result<Spread> {
        let place = self.place.as_ref().unwrap_or(&PlaceTable::Point([0.0; 3]));
        let mut spread =
            Spread::compile(("platforms", &self.name), place, self.count, self.height, site)?;
        if is_observer {
            spread.count =
                site.unscaled().key("count").count(self.count.unwrap_or(place.natural_count()))?;
        }
        let reach = spread.shape.reach() + Vec3::Z * spread.height.unwrap_or(0.0);
        for &point in template.path.points() {
            let furthest = reach + (point + template.offset).abs();
            let checked = check_vector("the path's furthest reach", furthest, COORDINATE);
            site.key("place").blame_scaled(checked)?;
        }
        Ok(spread)
    }

    fn template(&self, path: Path, site: Site<'_>) -> Result<Platform> {
        let angle = |key, degrees: Option<f32>| {
            site.key(key).number(degrees.unwrap_or(0.0), -MAGNITUDE..=MAGNITUDE)
        };
        let rotation = match self.rotation {
            Some(RotationTable::Path) => PlatformRotation::Path,
            Some(RotationTable::PathYaw) => PlatformRotation::PathYaw,
            None => PlatformRotation::Own {
                yaw: angle("yaw", self.yaw)?,
                spin: angle("spin", self.spin)?,
            },
        };
        let plain = Platform::on(path);
        let mut platform = Platform {
            kind: if self.freezes() { PlatformKind::Freezing } else { PlatformKind::Moving },
            switched: self.switched,
            active: self.active.unwrap_or(plain.active),
            frozen: self.frozen,
            rotation,
            on_missile: self.on_missile.unwrap_or(plain.on_missile),
            on_use: self.on_use.unwrap_or(plain.on_use),
            surface: self.surface,
            tag: self.tag,
            ..plain
        };
        let start = self.start.as_ref().and_then(|start| start.number);
        // On a path that the scale stretches, it begins at the same share of the way.
        let stretch = if self.place.is_some() { 1.0 } else { site.scale.reach() };
        let is_skewed = start.is_some() && self.place.is_none() && !site.scale.is_even();
        site.refuse_any([("start", is_skewed, "with `scale_along`, a number needs a `place`")])?;
        let start = start.map(|cells| cells * stretch);
        let check = Platform::check;
        platform =
            site.key("offset").set(platform, Some(self.offset.into()), Platform::offset, check)?;
        platform =
            site.key("size").set(platform, self.size.map(Vec3::from), Platform::size, check)?;
        platform = site.key("speed").set(platform, self.speed, Platform::speed, check)?;
        platform = site.key("start").set(platform, start, Platform::start, check)?;
        platform = site.key("delay").set(platform, self.delay, Platform::delay, check)?;
        platform = site.key("shake").set(platform, self.shake, Platform::shake, check)?;
        site.key("pause").set(platform, self.pause, Platform::pause, check)
    }

    fn freezes(&self) -> bool {
        matches!(self.kind, Some(KindTable::Freezing))
    }

    /// Refuses each key that the others would leave without effect.
    fn refuse_idle_keys(&self, site: Site<'_>) -> Result<()> {
        const GROWN: &str = "it cannot go with a path of `vines`";
        const MOVING: &str = "it is for a `moving` platform";
        const TURNS: &str = "it cannot go with `rotation`";
        let (freezes, turns) = (self.freezes(), self.rotation.is_some());
        let is_grown = matches!(self.path, PathTable::Vines(_));
        site.refuse_any([
            ("place", is_grown && self.place.is_some(), GROWN),
            ("count", is_grown && self.count.is_some(), GROWN),
            ("start", is_grown && self.start.is_some(), GROWN),
            ("rumbles", is_grown && !self.rumbles.is_empty(), GROWN),
            ("height", self.place.is_none() && self.height.is_some(), "it needs `place`"),
            ("active", freezes && self.active.is_some(), MOVING),
            ("delay", freezes && self.delay.is_some(), MOVING),
            ("shake", freezes && self.shake.is_some(), MOVING),
            ("shake", self.delay == Some(0.0) && self.shake.is_some(), "it needs a `delay`"),
            ("pause", !freezes && self.pause.is_some(), "it is for a `freezing` platform"),
            ("pause", self.closed && self.pause.is_some(), "a closed path has no ends"),
            ("yaw", turns && self.yaw.is_some(), TURNS),
            ("spin", turns && self.spin.is_some(), TURNS),
        ])
    }
}
