//! The `[[nodes]]` tables: what scripts' names stand for.

use glam::Vec3;
use serde::Deserialize;

use super::spread::Spread;
use crate::model::limits::{NODES, check_name};
use crate::model::{Body, Result, Target, Unit};
use crate::scenario::footprint::Footprint;
use crate::scenario::members::{Members, Party};
use crate::scenario::place::{PlaceTable, lifted};
use crate::scenario::scene::Setting;
use crate::scenario::site::Site;
use crate::world::World;

/// How far a random node is from any wall, in cells.
const ROOM: f32 = 1.0;

/// A name for scripts. To each pawn it means the nearest of its nodes.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Nodes"))]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct NodeTable {
    /// What scripts call it.
    pub name: String,
    /// Spots, or all the members of a group or of a set of platforms.
    place: PlaceTable,
    /// How many spots there are. The default is 1, or one for each of a list of points.
    count: Option<u32>,
    /// Puts each spot this many cells above the ground.
    height: Option<f32>,
}

#[derive(Debug)]
pub(in crate::scenario) struct NodeSet {
    pub name: String,
    source: Source,
}

#[derive(Debug)]
enum Source {
    /// Random ones are drawn where a pawn can stand.
    Spots(Spread, Footprint),
    Party(Party),
}

impl NodeTable {
    pub fn compile(&self, setting: &Setting<'_>, site: Site<'_>) -> Result<NodeSet> {
        const FOLLOWS: &str = "it is for spots, not for a group or platforms";
        site.key("name").blame(check_name("the length of the name", &self.name))?;
        let party = self.place.party(setting.names, site.key("place"))?;
        site.refuse_any([
            ("name", self.name.eq_ignore_ascii_case("intruder"), "scripts have that as a keyword"),
            ("count", party.is_some() && self.count.is_some(), FOLLOWS),
            ("height", party.is_some() && self.height.is_some(), FOLLOWS),
        ])?;
        let source = match party {
            Some(party) => Source::Party(party),
            None => {
                let spread = Spread::compile(
                    ("nodes", &self.name),
                    &self.place,
                    self.count,
                    self.height,
                    site,
                )?;
                site.key("count").at_most("the count", spread.count.into(), NODES as u64)?;
                let pawn = Unit::at(Vec3::ZERO).radius(ROOM).body(Body::new());
                Source::Spots(spread, Footprint::new(&pawn, setting.bounds))
            }
        };
        Ok(NodeSet { name: self.name.clone(), source })
    }
}

impl NodeSet {
    pub fn party(&self) -> Option<Party> {
        if let Source::Party(party) = self.source { Some(party) } else { None }
    }

    /// Gives the world these nodes, with the members that there are now.
    pub fn publish(&self, members: &Members, world: &mut World) -> Result<()> {
        let nodes: Vec<_> = match &self.source {
            Source::Party(party) => members.living(*party, world).collect(),
            Source::Spots(spread @ Spread { shape, count, height, .. }, footprint) => {
                let mut chance = spread.chance(0, world);
                let spot = |index| footprint.spot(shape, index, *count, &mut chance, world);
                (0..*count)
                    .map(spot)
                    .map(|spot| Target::Point(lifted(spot, *height, world)))
                    .collect()
            }
        };
        world.set_nodes(&self.name, &nodes)
    }
}
