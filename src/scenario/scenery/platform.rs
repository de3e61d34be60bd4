//! The `[[platforms]]` tables: sets of like platforms, and seats for their riders.

use glam::Vec3;
use serde::Deserialize;

use super::path::{
    MarkerTable, PathTable, RumbleTable, build_path, through_markers, through_points,
};
use crate::limits::{COORDINATE, MAGNITUDE};
use crate::scenario::layout::{PlaceTable, Rng, Scatter, Shape, within_limits};
use crate::scenario::read::{Context, Location, NumberOr, Random, check_vector};
use crate::{
    OnCrush, Path, Platform, PlatformId, PlatformKind, PlatformRotation, Result, Surface, World,
};

/// A set of like platforms. It is there from the start, unless a command adds it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Platforms"))]
#[serde(deny_unknown_fields)]
pub(crate) struct PlatformTable {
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
    /// What it does when it pins a body.
    #[serde(default)]
    on_crush: OnCrush,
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
        markers: &[(&MarkerTable, Location<'_>)],
        is_observer: bool,
        context: &Context<'_>,
        loc: Location<'_>,
    ) -> Result<PlatformSet> {
        self.refuse_idle_keys(loc)?;
        if let Some((_, loc)) = markers.first().filter(|_| !matches!(self.path, PathTable::Markers))
        {
            return Err(loc.key("platforms").fault("those platforms' `path` is not `markers`"));
        }
        // A path that is counted from a spot is a size, not a place.
        let path_loc = if self.place.is_some() { loc.unscaled() } else { loc }.key("path");
        let points = match &self.path {
            PathTable::Points(points) => through_points(points, path_loc.key("points"))?,
            PathTable::Markers => through_markers(&self.name, markers, path_loc)?,
            PathTable::Vines(_) => Path::through([Vec3::ZERO]),
        };
        let points = points.spline(self.spline.unwrap_or(false)).closed(self.closed);
        let template = self.template(build_path(points, &self.rumbles, loc)?, loc)?;
        let source = match &self.path {
            PathTable::Vines(name) => PathSource::Vines {
                set: context.names.vines.find(name, path_loc.key("vines"))?,
                spline: self.spline.unwrap_or(true),
            },
            _ => PathSource::Shared(self.scatter(&template, is_observer, loc)?),
        };
        let starts_at_random = self.start.as_ref().is_some_and(|start| start.number.is_none());
        Ok(PlatformSet { name: self.name.clone(), template, source, starts_at_random })
    }

    fn scatter(
        &self,
        template: &Platform,
        is_observer: bool,
        loc: Location<'_>,
    ) -> Result<Scatter> {
        let place = self.place.as_ref().unwrap_or(&PlaceTable::Point([0.0; 3]));
        let mut scatter =
            Scatter::compile(("platforms", &self.name), place, self.count, self.height, loc)?;
        if is_observer {
            scatter.count =
                loc.unscaled().key("count").count(self.count.unwrap_or(place.natural_count()))?;
        }
        let reach = scatter.shape.reach() + Vec3::Z * scatter.height.unwrap_or(0.0);
        for &point in template.path.points() {
            let furthest = reach + (point + template.offset).abs();
            let checked = check_vector("the path's furthest reach", furthest, COORDINATE);
            loc.key("place").blame_scaled(checked)?;
        }
        Ok(scatter)
    }

    fn template(&self, path: Path, loc: Location<'_>) -> Result<Platform> {
        let angle = |key, degrees: Option<f32>| {
            loc.key(key).number(degrees.unwrap_or(0.0), -MAGNITUDE..=MAGNITUDE)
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
            on_crush: self.on_crush,
            surface: self.surface,
            tag: self.tag,
            ..plain
        };
        let start = self.start.as_ref().and_then(|start| start.number);
        // On a path that the scale stretches, it begins at the same share of the way.
        let stretch = if self.place.is_some() { 1.0 } else { loc.scale.reach() };
        let is_skewed = start.is_some() && self.place.is_none() && !loc.scale.is_even();
        loc.refuse_any(&[("start", is_skewed, "with `scale_along`, a number needs a `place`")])?;
        let start = start.map(|cells| cells * stretch);
        let check = Platform::validate;
        platform =
            loc.key("offset").set(platform, Some(self.offset.into()), Platform::offset, check)?;
        platform =
            loc.key("size").set(platform, self.size.map(Vec3::from), Platform::size, check)?;
        platform = loc.key("speed").set(platform, self.speed, Platform::speed, check)?;
        platform = loc.key("start").set(platform, start, Platform::start, check)?;
        platform = loc.key("delay").set(platform, self.delay, Platform::delay, check)?;
        platform = loc.key("shake").set(platform, self.shake, Platform::shake, check)?;
        loc.key("pause").set(platform, self.pause, Platform::pause, check)
    }

    fn freezes(&self) -> bool {
        matches!(self.kind, Some(KindTable::Freezing))
    }

    /// Refuses each key that the others would leave without effect.
    fn refuse_idle_keys(&self, loc: Location<'_>) -> Result<()> {
        const GROWN: &str = "it cannot go with a path of `vines`";
        const MOVING: &str = "it is for a `moving` platform";
        const TURNS: &str = "it cannot go with `rotation`";
        let (freezes, turns) = (self.freezes(), self.rotation.is_some());
        let is_grown = matches!(self.path, PathTable::Vines(_));
        loc.refuse_any(&[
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

pub(crate) struct PlatformSet {
    pub name: String,
    pub template: Platform,
    source: PathSource,
    starts_at_random: bool,
}

enum PathSource {
    /// The template's path, from each spot.
    Shared(Scatter),
    Vines {
        set: usize,
        spline: bool,
    },
}

impl PlatformSet {
    /// The set of vines that it travels.
    pub fn vines(&self) -> Option<usize> {
        if let PathSource::Vines { set, .. } = self.source { Some(set) } else { None }
    }

    /// How many a command adds.
    pub fn count(&self) -> u32 {
        if let PathSource::Shared(scatter) = &self.source { scatter.count } else { 0 }
    }

    pub fn add(&self, count: u32, members: &mut Vec<PlatformId>, world: &mut World) -> Result<()> {
        let PathSource::Shared(scatter) = &self.source else { return Ok(()) };
        let mut rng = scatter.rng(members.len(), world);
        for index in 0..count {
            let mut platform = self.template.clone();
            platform.offset += scatter.spot(index, &mut rng, world);
            if self.starts_at_random {
                platform.start = platform.path.length() * rng.draw().fraction(23);
            }
            members.push(world.add_platform(platform)?);
        }
        members.sort_unstable();
        Ok(())
    }

    /// Puts a platform on the points of a vine that has stopped, unless it is too short to travel.
    pub fn mount(
        &self,
        vine: &[Vec3],
        members: &mut Vec<PlatformId>,
        world: &mut World,
    ) -> Result<()> {
        let (PathSource::Vines { spline, .. }, [_, _, ..]) = (&self.source, vine) else {
            return Ok(());
        };
        let Platform { offset, ref path, .. } = self.template;
        let points = vine.iter().map(|&point| within_limits(point + offset));
        let path = Path::through(points).spline(*spline).closed(path.is_closed()).build()?;
        let id =
            world.add_platform(Platform { path, offset: Vec3::ZERO, ..self.template.clone() })?;
        members.insert(members.partition_point(|&other| other < id), id);
        Ok(())
    }

    /// Points on the decks for the feet of `count` riders, or none if there is no deck. The decks
    /// take riders in turn, and each has its own in a grid.
    pub fn seats(&self, count: u32, members: &[PlatformId], world: &World) -> Vec<Vec3> {
        let decks = members.iter().filter_map(|&id| Some((id, world.platform_pose(id, 1.0)?)));
        let decks: Vec<_> = decks.collect();
        let (grid, deck_count) =
            (Shape::Grid(Vec3::ZERO, self.template.size.truncate()), decks.len() as u32);
        let seat = |rider: u32| {
            let deck = rider.checked_rem(deck_count)?;
            let (id, pose) = decks[deck as usize];
            let aboard = (count - deck).div_ceil(deck_count);
            let spot = grid.spot((rider / deck_count).into(), aboard, &mut Rng::new(0, 0, 0));
            // The pose's own position shakes.
            let middle = world.platform(id)?.position;
            Some(middle + pose.forward * spot.x + pose.up.cross(pose.forward) * spot.y)
        };
        (0..count).map_while(seat).collect()
    }
}
