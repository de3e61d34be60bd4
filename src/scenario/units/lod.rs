//! The `[lod]` table and the observers, which together say how often pawns decide.

use std::sync::Arc;

use glam::Vec3;
use serde::Deserialize;

use crate::scenario::members::Members;
use crate::scenario::read::{Location, Selector, Symbols};
use crate::{Lod, Result, Target, Tier, UnitId, World};

/// The tiers of detail. They take effect once there is an observer.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Lod"))]
#[serde(deny_unknown_fields)]
pub(crate) struct LodTable {
    /// The nearest first. By default they begin at 0, 32, 64, 96 and 128 cells.
    #[cfg_attr(test, schemars(length(min = 1, max = crate::limits::TIERS)))]
    tiers: Option<Vec<Tier>>,
    /// The share by which a pawn must be past the start of a further tier to move out to it. The
    /// default is 0.1.
    hysteresis: Option<f32>,
}

impl LodTable {
    pub fn compile(&self, loc: Location<'_>) -> Result<Lod> {
        let mut lod = self.tiers.clone().map_or_else(Lod::default, Lod::new);
        if let Some(hysteresis) = self.hysteresis {
            if lod.tiers.len() == 1 {
                return Err(loc.key("hysteresis").fault("it needs two tiers or more"));
            }
            lod.hysteresis = loc.key("hysteresis").number(hysteresis, 0.0..=1.0)?;
        }
        let loc = loc.key("tiers");
        lod.tiers.iter_mut().for_each(|tier| tier.distance *= loc.scale.reach());
        for (index, (tier, loc)) in loc.items(self.tiers.as_deref().unwrap_or(&[])).enumerate() {
            if let Some((key, error)) = lod.invalid_field(index) {
                return loc.key(key).blame_scaled(Err(error));
            }
            lod.tiers[index].cap = tier.cap.map(|cap| loc.key("cap").count(cap)).transpose()?;
        }
        loc.blame_scaled(lod.validate()).map(|()| lod)
    }
}

/// What pawns' distances are measured from.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Observer"))]
#[serde(rename_all = "snake_case")]
pub(crate) enum ObserverTable {
    /// A spot in the ground plane.
    Point([f32; 2]),
    /// Each unit of the group of this name. The scale then leaves its count alone.
    Group(String),
    /// Each platform of the set of this name, likewise.
    Platforms(String),
}

#[derive(Clone, Default)]
pub(crate) struct Observers {
    pub points: Arc<[Vec3]>,
    pub selectors: Arc<[Selector]>,
    /// A unit that observes because it set a trigger off.
    pub cause: Option<UnitId>,
}

impl Observers {
    pub fn compile(
        tables: &[ObserverTable],
        names: &Symbols<'_>,
        loc: Location<'_>,
    ) -> Result<Self> {
        let (mut points, mut selectors) = (Vec::new(), Vec::new());
        for (table, loc) in loc.items(tables) {
            match table {
                ObserverTable::Point(point) => {
                    points.push(loc.key("point").level_point(*point)?.extend(0.0));
                }
                ObserverTable::Group(name) => {
                    selectors.push(names.units(name, loc.key("group"))?.into())
                }
                ObserverTable::Platforms(name) => selectors
                    .push(Selector::Platforms(names.platforms.find(name, loc.key("platforms"))?)),
            }
        }
        Ok(Self { points: points.into(), selectors: selectors.into(), cause: None })
    }

    /// The same, with a unit in place of [`Selector::Cause`].
    pub fn with_cause(&self, cause: Option<UnitId>) -> Self {
        let others = self.selectors.iter().copied().filter(|&one| one != Selector::Cause);
        let cause = cause.filter(|_| self.selectors.contains(&Selector::Cause));
        Self { points: self.points.clone(), selectors: others.collect(), cause }
    }

    /// Makes these the world's observers, with the members that there are now, up to `most`.
    pub fn publish(&self, members: &Members, most: usize, world: &mut World) -> Result<()> {
        let followed = self.selectors.iter().flat_map(|&selector| members.living(selector, world));
        let points = self.points.iter().map(|&point| Target::Point(point));
        let cause = self.cause.filter(|&unit| world.has_unit(unit)).map(Target::Unit);
        let targets: Vec<_> = points.chain(followed).chain(cause).take(most).collect();
        world.set_observers(&targets)
    }
}
