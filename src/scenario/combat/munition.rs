//! The `[[munitions]]` tables, and their checks.

use serde::Deserialize;

use crate::scenario::read::{Context, Location};
use crate::{Bounces, Chain, Cluster, Munition, Result, Splash, SplashShape, Teams, WhenLost};

/// What a missile hits on its way, what it does where it ends, and how it keeps after its target.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Munition"))]
#[serde(deny_unknown_fields)]
pub(crate) struct MunitionTable {
    /// What weapons and launchers know it by.
    pub name: String,
    /// The missile's size, up to 256 cells. It counts in hits and adds to the impact range.
    radius: Option<f32>,
    /// Whether the ground stops it.
    #[serde(default)]
    hits_terrain: bool,
    /// Whether solids stop it.
    #[serde(default)]
    hits_solids: bool,
    /// Whether platforms stop it.
    #[serde(default)]
    hits_platforms: bool,
    /// The units that it hits on its way.
    #[serde(default)]
    hits_units: Teams,
    /// How many units, up to 1,000, it passes through before the next one stops it.
    pierce: Option<u16>,
    /// What it does around the place where it arrives, lands or is stopped.
    splash: Option<SplashTable>,
    /// Whether it heads for where a moving target will be.
    #[serde(default)]
    leads: bool,
    /// What it does when its target is gone. The default is `fly_on`.
    when_lost: Option<WhenLostTable>,
    /// Whether point defence fires at it.
    #[serde(default)]
    interceptable: bool,
    /// The mover on which it goes back to the unit that fired it.
    return_mover: Option<String>,
    /// What it is to point defence that has `targets`.
    #[serde(default)]
    classes: Vec<String>,
    /// The missiles that it launches where it ends.
    cluster: Option<ClusterTable>,
    /// Has it go on from the unit that it strikes to the nearest enemy that it has not struck.
    chain: Option<Chain>,
    /// The mover of a chain's further missiles. By default they fly as the first did.
    chain_mover: Option<String>,
    /// Has it come off the ground.
    bounces: Option<Bounces>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Cluster"))]
#[serde(deny_unknown_fields)]
struct ClusterTable {
    /// How many, from 1 to 256.
    count: u16,
    /// How they fly.
    mover: String,
    /// The name of their munition.
    munition: Option<String>,
    /// The damage of each. The default is that of the missile that they come from.
    damage: Option<f32>,
    /// How far off the points that they fly at can be, in cells. The default is 3.
    spread: Option<f32>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Splash"))]
#[serde(deny_unknown_fields)]
struct SplashTable {
    /// From 1 to 16 rings, going outward: a radius in cells, and the share of the damage and the push.
    rings: Vec<[f32; 2]>,
    /// The cells a second, away from the blast, that a body of mass 1 gains. Only ice keeps a slide.
    push: Option<f32>,
    /// The units that it affects. The default is `enemies`.
    teams: Option<Teams>,
    /// It affects only those that are of any of these classes.
    classes: Option<Vec<String>>,
    /// It spares those that are of any of these.
    #[serde(default)]
    excludes: Vec<String>,
    /// Lays it out on the ground plane, round a point or a line or in a sector. By default its rings are spheres.
    shape: Option<SplashShape>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "WhenLost"))]
#[serde(rename_all = "snake_case")]
enum WhenLostTable {
    /// It flies to the last position.
    FlyOn,
    /// It expires.
    Expire,
    /// It takes the nearest enemy within this many cells, or if there is none flies on.
    Retarget(f32),
}

impl MunitionTable {
    pub fn compile(&self, context: &Context<'_>, loc: Location<'_>) -> Result<Munition> {
        let &Self {
            hits_terrain,
            hits_solids,
            hits_platforms,
            hits_units,
            leads,
            interceptable,
            ..
        } = self;
        let pierces_nothing = self.pierce.is_some() && hits_units == Teams::None;
        loc.refuse_any(&[
            ("pierce", pierces_nothing, "it needs `hits_units`"),
            ("chain_mover", self.chain_mover.is_some() && self.chain.is_none(), "it needs `chain`"),
        ])?;
        let find = |name: &Option<String>, key| {
            name.as_ref().map(|name| context.mover(name, loc.key(key))).transpose()
        };
        let splash = self.splash.as_ref().map(|splash| splash.compile(context, loc.key("splash")));
        let mut munition = Munition {
            hits_terrain,
            hits_solids,
            hits_platforms,
            hits_units,
            leads,
            interceptable,
            splash: splash.transpose()?,
            return_mover: find(&self.return_mover, "return_mover")?,
            chain_mover: find(&self.chain_mover, "chain_mover")?,
            classes: context.classes.declare(&self.classes, loc.key("classes"))?,
            ..Munition::new()
        };
        let when_lost = self.when_lost.map(|when_lost| match when_lost {
            WhenLostTable::FlyOn => WhenLost::FlyOn,
            WhenLostTable::Expire => WhenLost::Expire,
            WhenLostTable::Retarget(range) => WhenLost::Retarget(range),
        });
        let check = Munition::validate;
        munition = loc.key("radius").set(munition, self.radius, Munition::radius, check)?;
        munition = loc.key("pierce").set(munition, self.pierce, Munition::pierce, check)?;
        let cluster =
            self.cluster.as_ref().map(|cluster| cluster.compile(context, loc.key("cluster")));
        munition =
            loc.key("cluster").set(munition, cluster.transpose()?, Munition::cluster, check)?;
        munition = loc.key("chain").set(munition, self.chain, Munition::chain, check)?;
        munition = loc.key("bounces").set(munition, self.bounces, Munition::bounces, check)?;
        loc.key("when_lost").set(munition, when_lost, Munition::when_lost, check)
    }
}

impl ClusterTable {
    fn compile(&self, context: &Context<'_>, loc: Location<'_>) -> Result<Cluster> {
        let mut cluster = Cluster::new(self.count, context.mover(&self.mover, loc.key("mover"))?);
        cluster.munition = context.munition(self.munition.as_deref(), loc.key("munition"))?;
        (cluster.damage, cluster.spread) = (self.damage, self.spread.unwrap_or(cluster.spread));
        Ok(cluster)
    }
}

impl SplashTable {
    fn compile(&self, context: &Context<'_>, loc: Location<'_>) -> Result<Splash> {
        loc.refuse_any(&[(
            "classes",
            self.classes.as_ref().is_some_and(Vec::is_empty),
            "it would affect nothing",
        )])?;
        let splash = Splash::new(self.rings.iter().map(|&ring| ring.into()));
        loc.key("rings").blame(splash.validate())?;
        let splash = self.teams.into_iter().fold(splash, Splash::teams);
        let classes =
            self.classes.as_ref().map(|names| context.classes.set(names, loc.key("classes")));
        let splash = classes.transpose()?.into_iter().fold(splash, Splash::classes);
        let splash = splash.excludes(context.classes.set(&self.excludes, loc.key("excludes"))?);
        let splash = loc.key("shape").set(splash, self.shape, Splash::shape, Splash::validate)?;
        loc.key("push").set(splash, self.push, Splash::push, Splash::validate)
    }
}
