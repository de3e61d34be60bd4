//! The `[[vines]]` tables.

use glam::Vec3;
use serde::Deserialize;

use super::spread::Spread;
use crate::model::{Result, Vine, VineId};
use crate::scenario::place::PlaceTable;
use crate::scenario::site::Site;
use crate::world::World;

/// A set of like vines. It takes root at the start, unless a command adds it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Vines"))]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct VineTable {
    /// What platforms, commands and event files know it by.
    pub name: String,
    /// Where the traces that find their first surfaces start.
    place: PlaceTable,
    /// How many there are. The default is 1, or one for each of a list of points.
    count: Option<u32>,
    /// Puts each spot this many cells above the ground.
    height: Option<f32>,
    /// The way that the first trace goes, and the vine after it. The default is straight down.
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

#[derive(Debug)]
pub(in crate::scenario) struct VineSet {
    pub name: String,
    template: Vine,
    spread: Spread,
    turned: bool,
    first_seed: Option<u64>,
}

impl VineTable {
    pub fn compile(&self, site: Site<'_>) -> Result<VineSet> {
        let direction =
            site.key("direction").direction(self.direction.unwrap_or([0.0, 0.0, -1.0]))?;
        if self.turned && direction.x == 0.0 && direction.y == 0.0 {
            return Err(site.key("turned").fault("it needs a `direction` that is not upright"));
        }
        let (plain, check) = (Vine::new(Vec3::ZERO, direction).tag(self.tag), Vine::check);
        // The offset is at most the step, so the least one lets the step be judged alone.
        let mut vine = site.key("step").set(plain.offset(0.01), self.step, Vine::step, check)?;
        let offset = self.offset.or(Some(plain.offset));
        vine = site.key("offset").set(vine, offset, Vine::offset, check)?;
        vine = site.key("reach").set(vine, self.reach, Vine::reach, check)?;
        vine = site.key("max_points").set(vine, self.max_points, Vine::max_points, check)?;
        vine = site.key("rate").set(vine, self.rate, Vine::rate, check)?;
        vine = site.key("fan").set(vine, self.fan, |vine, fan| Vine { fan, ..vine }, check)?;
        let traces = |vine, fan_traces| Vine { fan_traces, ..vine };
        Ok(VineSet {
            name: self.name.clone(),
            template: site.key("fan_traces").set(vine, self.fan_traces, traces, check)?,
            spread: Spread::compile(
                ("vines", &self.name),
                &self.place,
                self.count,
                self.height,
                site,
            )?,
            turned: self.turned,
            first_seed: self.seed,
        })
    }
}

impl VineSet {
    pub fn count(&self) -> u32 {
        self.spread.count
    }

    pub fn add(&self, members: &mut Vec<VineId>, world: &mut World) -> Result<()> {
        let mut chance = self.spread.chance(members.len(), world);
        let first_seed = self.first_seed.unwrap_or_else(|| chance.draw().bits());
        for index in 0..self.spread.count {
            let mut vine = self.template.seed(first_seed.wrapping_add(index.into()));
            vine.start = self.spread.spot(index, &mut chance, world);
            if self.turned {
                // At a length of 1, no turn can take it out of range.
                let way = vine.direction.normalize();
                vine.direction = chance.draw().direction().rotate(way.truncate()).extend(way.z);
            }
            members.push(world.add_vine(vine)?);
        }
        members.sort_unstable();
        Ok(())
    }
}
