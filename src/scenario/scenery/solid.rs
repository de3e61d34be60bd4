//! The `[[solids]]` tables.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::limits::{COORDINATE, MAGNITUDE};
use crate::scenario::layout::{PlaceTable, Scatter, at_most, lifted, within_limits};
use crate::scenario::read::{Context, Location, NumberOr, Random};
use crate::{Form, Region, Result, Solid, SolidId, Surface, World, direction_at_turns};

/// A set of like obstacles to traces. It is there from the start, unless a command adds it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Solids"))]
#[serde(deny_unknown_fields)]
pub(crate) struct SolidTable {
    /// What commands know it by.
    pub name: String,
    /// The shape of each.
    shape: FormTable,
    /// Where their middles are.
    place: PlaceTable,
    /// How many there are. The default is 1, or one for each of a list of points.
    count: Option<u32>,
    /// The degrees by which each is turned counter-clockwise, or `random`.
    yaw: Option<NumberOr<Random>>,
    /// Whether each rests on the ground, whatever the height of its spot.
    #[serde(default)]
    on_ground: bool,
    /// Whether each is a wall to bodies and routes too.
    #[serde(default)]
    blocks: bool,
    /// What a trace that strikes one reports.
    #[serde(default)]
    surface: Surface,
    /// A number for the host to read from each.
    #[serde(default)]
    tag: u64,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Form"))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum FormTable {
    /// A box.
    Box {
        /// The whole lengths of its edges along its own X, Y and Z, in cells.
        size: [f32; 3],
        /// The degrees by which its X is raised.
        #[serde(default)]
        pitch: f32,
        /// The degrees by which its Z is then tipped toward its Y.
        #[serde(default)]
        roll: f32,
    },
    /// A ball.
    Sphere {
        /// In cells.
        radius: f32,
    },
    /// All that is within a radius of a line.
    Capsule {
        /// From the centre of one round end to that of the other, in cells.
        span: [f32; 3],
        /// In cells.
        radius: f32,
    },
}

pub(crate) struct SolidSet {
    pub name: String,
    form: FormTable,
    scatter: Scatter,
    /// `None` for a random one.
    yaw: Option<f32>,
    on_ground: bool,
    blocks: bool,
    surface: Surface,
    tag: u64,
}

impl SolidTable {
    pub fn compile(&self, context: &Context<'_>, loc: Location<'_>) -> Result<SolidSet> {
        let Self { shape: form, on_ground, blocks, surface, tag, .. } = *self;
        let is_round = matches!(form, FormTable::Sphere { .. });
        loc.refuse_any(&[(
            "yaw",
            is_round && self.yaw.is_some(),
            "a sphere is the same at any yaw",
        )])?;
        if blocks {
            context.need_terrain(loc.key("blocks"))?;
        }
        if let FormTable::Capsule { span, .. } = form {
            loc.key("shape").key("capsule").key("span").vector(span, COORDINATE)?;
        }
        loc.key("shape").blame(form.at(Vec3::ZERO, 0.0).validate())?;
        let yaw = self.yaw.as_ref().map_or(Some(0.0), |yaw| yaw.number);
        loc.key("yaw").number(yaw.unwrap_or(0.0), -MAGNITUDE..=MAGNITUDE)?;
        let scatter = Scatter::compile(("solids", &self.name), &self.place, self.count, None, loc)?;
        Ok(SolidSet {
            name: self.name.clone(),
            form,
            scatter,
            yaw,
            on_ground,
            blocks,
            surface,
            tag,
        })
    }
}

impl FormTable {
    fn at(self, centre: Vec3, yaw: f32) -> Solid {
        match self {
            Self::Box { size, pitch, roll } => {
                Solid::turned_cuboid(centre, size.into(), yaw, pitch, roll)
            }
            Self::Sphere { radius } => Solid::sphere(centre, radius),
            Self::Capsule { span: [x, y, z], radius } => {
                let half = heading(yaw).rotate(Vec2::new(x, y)).extend(z) / 2.0;
                Solid::capsule(within_limits(centre - half), within_limits(centre + half), radius)
            }
        }
    }
}

impl SolidSet {
    pub fn count(&self) -> u32 {
        self.scatter.count
    }

    pub fn add(&self, count: u32, members: &mut Vec<SolidId>, world: &mut World) -> Result<()> {
        let mut rng = self.scatter.rng(members.len(), world);
        for index in 0..count {
            let mut centre = self.scatter.spot(index, &mut rng, world);
            let yaw = self.yaw.unwrap_or_else(|| 360.0 * rng.draw().fraction(23));
            if self.on_ground {
                centre.z = RoundedBox::of(self.form.at(centre, yaw).form).resting_height(world);
            }
            let solid = self.form.at(within_limits(centre), yaw);
            let solid = solid.surface(self.surface).tag(self.tag).blocks(self.blocks);
            members.push(world.add_solid(solid)?);
        }
        Ok(())
    }

    /// In format 1 a wall is a solid that does not block, with the cells under it painted.
    pub fn migrate_from_format_1(&self, members: &mut [SolidId], world: &mut World) -> Result<()> {
        for id in members.iter_mut().filter(|_| self.blocks) {
            let Some(solid) = world.solid(*id).filter(|solid| !solid.blocks) else { continue };
            for region in RoundedBox::of(solid.form).ground_regions() {
                world.paint(&region, Surface::Ground)?;
            }
            world.remove_solid(*id)?;
            *id = world.add_solid(solid.blocks(true))?;
        }
        Ok(())
    }
}

fn heading(degrees: f32) -> Vec2 {
    direction_at_turns(degrees % 360.0 / 360.0)
}

/// Any form, as a box with a radius round it. A capsule's box is a line, and a sphere's a point.
struct RoundedBox {
    centre: Vec3,
    /// From the centre to the middles of three faces, none of which looks down.
    halves: [Vec3; 3],
    radius: f32,
}

impl RoundedBox {
    fn of(form: Form) -> Self {
        let (centre, halves, radius) = match form {
            Form::Sphere { centre, radius } => (centre, [Vec3::ZERO; 3], radius),
            Form::Capsule { ends: [from, to], radius } => {
                ((from + to) / 2.0, [(to - from) / 2.0, Vec3::ZERO, Vec3::ZERO], radius)
            }
            Form::Box { centre, size, yaw, pitch, roll } => {
                let [yaw, pitch, roll] = [yaw, pitch, roll].map(heading);
                let (forward, level) = ((yaw * pitch.x).extend(pitch.y), yaw.perp().extend(0.0));
                let up = forward.cross(level) * roll.x + level * roll.y;
                let edges = [forward * size.x, up.cross(forward) * size.y, up * size.z];
                (centre, edges.map(|edge| edge / 2.0), 0.0)
            }
        };
        Self { centre, halves: halves.map(|half| if half.z < 0.0 { -half } else { half }), radius }
    }

    /// The height of its centre with its foot on the lowest ground under its middle and its corners,
    /// so that a wall on a slope has no gap under it.
    fn resting_height(&self, world: &World) -> f32 {
        let [a, b, c] = self.halves;
        let corners = [a + b, a - b, b - a, -a - b, c].map(|corner| self.centre + corner - c);
        let grounds = corners.map(|corner| lifted(corner, Some(0.0), world).z);
        grounds.into_iter().fold(f32::MAX, at_most) + a.z + b.z + c.z + self.radius
    }

    /// Regions that together cover the ground under it.
    fn ground_regions(&self) -> Vec<Region> {
        let level = |point| within_limits(point).truncate();
        let face = |middle: Vec3, a: Vec3, b: Vec3| {
            let corners = [a + b, a - b, -a - b, b - a].map(|corner| level(middle + corner));
            (a.truncate().perp_dot(b.truncate()) != 0.0).then(|| Region::Polygon(corners.into()))
        };
        let Self { centre, halves: [a, b, c], radius } = *self;
        if radius == 0.0 {
            let faces = [(a, b, c), (b, c, a), (c, a, b)].into_iter();
            return faces.filter_map(|(out, a, b)| face(centre + out, a, b)).collect();
        }
        let across = (a.truncate().perp().normalize_or_zero() * radius).extend(0.0);
        let ends = [centre - a, centre + a].map(|end| Region::Disc(level(end), radius));
        ends.into_iter().chain(face(centre, a, across)).collect()
    }
}
