//! The `[[nodes]]` tables: what scripts' names stand for.

use glam::Vec3;
use serde::Deserialize;

use crate::limits::NODES;
use crate::scenario::layout::{Footprint, PlaceTable, Scatter, lifted};
use crate::scenario::members::Members;
use crate::scenario::read::{Context, Location, Selector};
use crate::{Body, Result, Target, Unit, World};

/// How far a random node is from any wall, in cells.
const CLEARANCE: f32 = 1.0;

/// A name for scripts. To each pawn it means the nearest of its nodes.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Nodes"))]
#[serde(deny_unknown_fields)]
pub(crate) struct NodeTable {
    /// What scripts call it.
    pub name: String,
    /// Spots, or all the members of a group or of a set of platforms.
    place: PlaceTable,
    /// How many spots there are. The default is 1, or one for each of a list of points.
    count: Option<u32>,
    /// Puts each spot this many cells above the ground.
    height: Option<f32>,
}

pub(crate) struct NodeSet {
    pub name: String,
    source: NodeSource,
}

enum NodeSource {
    /// Random ones are drawn where a pawn can stand.
    Spots(Scatter, Footprint),
    Selector(Selector),
}

impl NodeTable {
    pub fn compile(&self, context: &Context<'_>, loc: Location<'_>) -> Result<NodeSet> {
        const FOLLOWS: &str = "it is for spots, not for a group or platforms";
        loc.key("name").name(&self.name)?;
        let selector = self.place.selector(context.names, loc.key("place"))?;
        loc.refuse_any(&[
            ("name", self.name.eq_ignore_ascii_case("intruder"), "scripts have that as a keyword"),
            ("count", selector.is_some() && self.count.is_some(), FOLLOWS),
            ("height", selector.is_some() && self.height.is_some(), FOLLOWS),
        ])?;
        let source = match selector {
            Some(selector) => NodeSource::Selector(selector),
            None => {
                let scatter = Scatter::compile(
                    ("nodes", &self.name),
                    &self.place,
                    self.count,
                    self.height,
                    loc,
                )?;
                loc.key("count").at_most("the count", scatter.count.into(), NODES)?;
                let pawn = Unit::at(Vec3::ZERO).radius(CLEARANCE).body(Body::new());
                NodeSource::Spots(scatter, Footprint::new(&pawn, context.bounds))
            }
        };
        Ok(NodeSet { name: self.name.clone(), source })
    }
}

impl NodeSet {
    pub fn selector(&self) -> Option<Selector> {
        if let NodeSource::Selector(selector) = self.source { Some(selector) } else { None }
    }

    /// Gives the world these nodes, with the members that there are now, or up to `most` spots.
    pub fn publish(&self, members: &Members, most: usize, world: &mut World) -> Result<()> {
        let nodes: Vec<_> = match &self.source {
            NodeSource::Selector(selector) => members.living(*selector, world).collect(),
            NodeSource::Spots(scatter @ Scatter { shape, count, height, .. }, footprint) => {
                let mut rng = scatter.rng(0, world);
                let spot = |index| footprint.spot(shape, index, *count, &mut rng, world);
                (0..*count)
                    .take(most)
                    .map(spot)
                    .map(|spot| Target::Point(lifted(spot, *height, world)))
                    .collect()
            }
        };
        world.set_nodes(&self.name, &nodes)
    }
}
