//! The `[lod]` table and the observers, which together say how often pawns decide.

use std::sync::Arc;

use glam::Vec3;
use serde::Deserialize;

use super::members::{Members, Party};
use super::scene::Directory;
use super::site::Site;
#[cfg(test)]
use crate::model::limits::TIERS;
use crate::model::{Lod, Result, Target, Tier};
use crate::world::World;

/// The tiers of detail. They take effect once there is an observer.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Lod"))]
#[serde(deny_unknown_fields)]
pub(super) struct LodTable {
    /// The nearest first. By default they begin at 0, 32, 64, 96 and 128 cells.
    #[cfg_attr(test, schemars(length(min = 1, max = TIERS)))]
    tiers: Option<Vec<Tier>>,
    /// The share by which a pawn must be past the start of a further tier to move out to it. The
    /// default is 0.1.
    hysteresis: Option<f32>,
}

impl LodTable {
    pub fn compile(&self, site: Site<'_>) -> Result<Lod> {
        let mut lod = self.tiers.clone().map_or_else(Lod::default, Lod::new);
        if let Some(hysteresis) = self.hysteresis {
            if lod.tiers.len() == 1 {
                return Err(site.key("hysteresis").fault("it needs two tiers or more"));
            }
            lod.hysteresis = site.key("hysteresis").number(hysteresis, 0.0..=1.0)?;
        }
        let site = site.key("tiers");
        lod.tiers.iter_mut().for_each(|tier| tier.distance *= site.scale.reach());
        for (index, (tier, site)) in site.items(self.tiers.as_deref().unwrap_or(&[])).enumerate() {
            lod.check_tier(index).or_else(|(key, error)| site.key(key).blame_scaled(Err(error)))?;
            lod.tiers[index].cap = tier.cap.map(|cap| site.key("cap").count(cap)).transpose()?;
        }
        site.blame_scaled(lod.check()).map(|()| lod)
    }
}

/// What pawns' distances are measured from.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Observer"))]
#[serde(rename_all = "snake_case")]
pub(super) enum ObserverTable {
    /// A spot in the ground plane.
    Point([f32; 2]),
    /// Each unit of the group of this name. The scale then leaves its count alone.
    Group(String),
    /// Each platform of the set of this name, likewise.
    Platforms(String),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Observers {
    pub points: Arc<[Vec3]>,
    pub parties: Arc<[Party]>,
}

impl Observers {
    pub fn compile(
        tables: &[ObserverTable],
        names: &Directory<'_>,
        site: Site<'_>,
    ) -> Result<Self> {
        let (mut points, mut parties) = (Vec::new(), Vec::new());
        for (table, site) in site.items(tables) {
            match table {
                ObserverTable::Point(point) => {
                    points.push(site.key("point").level_point(*point)?.extend(0.0));
                }
                ObserverTable::Group(name) => {
                    parties.push(Party::Group(names.groups.find(name, site.key("group"))?))
                }
                ObserverTable::Platforms(name) => parties
                    .push(Party::Platforms(names.platforms.find(name, site.key("platforms"))?)),
            }
        }
        Ok(Self { points: points.into(), parties: parties.into() })
    }

    /// Makes these the world's observers, with the members that there are now.
    pub fn appoint(&self, members: &Members, world: &mut World) -> Result<()> {
        let followed = self.parties.iter().flat_map(|&party| members.living(party, world));
        let points = self.points.iter().map(|&point| Target::Point(point));
        let targets: Vec<_> = points.chain(followed).collect();
        world.set_observers(&targets)
    }
}
