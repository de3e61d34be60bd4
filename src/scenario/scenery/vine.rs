//! The `[[vines]]` tables.

use glam::Vec3;
use serde::Deserialize;

use crate::scenario::layout::{PlaceTable, Scatter};
use crate::scenario::read::Location;
use crate::{Result, Vine, VineId, World};

/// A set of like vines. It takes root at the start, unless a command adds it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Vines"))]
#[serde(deny_unknown_fields)]
pub(crate) struct VineTable {
    /// What platforms, commands and event files know it by.
    pub name: String,
    /// Where the traces that find their first surfaces start.
    place: PlaceTable,
    /// How many there are. The default is 1, or one for each of a list of points.
    count: Option<u32>,
    /// Puts each spot this many cells above the ground.
    height: Option<f32>,
    /// The direction of the first trace, and of the vine after it. The default is straight down.
    direction: Option<[f32; 3]>,
    /// Whether each vine turns the direction about Z by a random angle.
    #[serde(default)]
    turned: bool,
    /// How far the first trace goes, in cells. The default is 64.
    reach: Option<f32>,
    /// How far it reaches for each further point, in cells. The default is 0.5.
    step: Option<f32>,
    /// How far its points are from the surface, in cells. The default is 0.1.
    offset: Option<f32>,
    /// The number of points at which it is complete. The default is 64.
    max_points: Option<u32>,
    /// The width of its fan of traces, in degrees. A wider one wanders more. The default is 60.
    fan: Option<f32>,
    /// The number of traces in the fan. The default is 13.
    fan_traces: Option<u32>,
    /// The points that it grows in a second. The default is 8.
    rate: Option<f32>,
    /// Picks the first vine's turns, and each later one has the next number. The default comes from
    /// the scenario's seed.
    seed: Option<u64>,
    /// A number for the host to read from each.
    #[serde(default)]
    tag: u64,
}

pub(crate) struct VineSet {
    pub name: String,
    template: Vine,
    scatter: Scatter,
    turned: bool,
    first_seed: Option<u64>,
}

impl VineTable {
    pub fn compile(&self, loc: Location<'_>) -> Result<VineSet> {
        let direction =
            loc.key("direction").direction(self.direction.unwrap_or([0.0, 0.0, -1.0]))?;
        if self.turned && direction.x == 0.0 && direction.y == 0.0 {
            return Err(loc.key("turned").fault("it needs a `direction` that is not upright"));
        }
        let (plain, check) = (Vine::new(Vec3::ZERO, direction).tag(self.tag), Vine::validate);
        // The offset is at most the step, so the least one lets the step be judged alone.
        let mut vine = loc.key("step").set(plain.offset(0.01), self.step, Vine::step, check)?;
        let offset = self.offset.or(Some(plain.offset));
        vine = loc.key("offset").set(vine, offset, Vine::offset, check)?;
        vine = loc.key("reach").set(vine, self.reach, Vine::reach, check)?;
        vine = loc.key("max_points").set(vine, self.max_points, Vine::max_points, check)?;
        vine = loc.key("rate").set(vine, self.rate, Vine::rate, check)?;
        vine = loc.key("fan").set(vine, self.fan, |vine, fan| Vine { fan, ..vine }, check)?;
        let traces = |vine, fan_traces| Vine { fan_traces, ..vine };
        Ok(VineSet {
            name: self.name.clone(),
            template: loc.key("fan_traces").set(vine, self.fan_traces, traces, check)?,
            scatter: Scatter::compile(
                ("vines", &self.name),
                &self.place,
                self.count,
                self.height,
                loc,
            )?,
            turned: self.turned,
            first_seed: self.seed,
        })
    }
}

impl VineSet {
    pub fn count(&self) -> u32 {
        self.scatter.count
    }

    pub fn add(&self, count: u32, members: &mut Vec<VineId>, world: &mut World) -> Result<()> {
        let mut rng = self.scatter.rng(members.len(), world);
        let first_seed = self.first_seed.unwrap_or_else(|| rng.draw().bits());
        for index in 0..count {
            let mut vine = self.template.seed(first_seed.wrapping_add(index.into()));
            vine.start = self.scatter.spot(index, &mut rng, world);
            if self.turned {
                // At a length of 1, no turn can take it out of range.
                let heading = vine.direction.normalize();
                vine.direction =
                    rng.draw().direction().rotate(heading.truncate()).extend(heading.z);
            }
            members.push(world.add_vine(vine)?);
        }
        members.sort_unstable();
        Ok(())
    }
}
