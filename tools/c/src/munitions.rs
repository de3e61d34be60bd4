//! Munitions. docs/combat.md has their rules.

use bytemuck::{Pod, Zeroable};
use engine::{
    Bounces, Chain, Classes, Cluster, MoverId, Munition, MunitionId, Splash, SplashOrigin,
    SplashShape, Teams, WhenLost,
};

use crate::codes::{Codes, small, unless_negative};
use crate::error::{EnfiladeStatus, Result, guard, invalid};
use crate::ids::{self, ENFILADE_NONE};
use crate::memory::{self, Out};
use crate::world::{EnfiladeWorld, change};

pub const ENFILADE_TEAMS_NONE: u32 = 0;
pub const ENFILADE_TEAMS_ENEMIES: u32 = 1;
pub const ENFILADE_TEAMS_ALLIES: u32 = 2;
pub const ENFILADE_TEAMS_ALL: u32 = 3;
const TEAMS: Codes<Teams> = Codes(
    "TEAMS",
    &[
        (ENFILADE_TEAMS_NONE, Teams::None),
        (ENFILADE_TEAMS_ENEMIES, Teams::Enemies),
        (ENFILADE_TEAMS_ALLIES, Teams::Allies),
        (ENFILADE_TEAMS_ALL, Teams::All),
    ],
);

/// A splash is a sphere round the impact, with no shape.
pub const ENFILADE_ORIGIN_NONE: u32 = 0;
pub const ENFILADE_ORIGIN_TARGET: u32 = 1;
pub const ENFILADE_ORIGIN_TARGET_EDGE: u32 = 2;
pub const ENFILADE_ORIGIN_LAUNCHER: u32 = 3;
pub const ENFILADE_ORIGIN_LAUNCHER_EDGE: u32 = 4;
const ORIGINS: Codes<Option<SplashOrigin>> = Codes(
    "ORIGIN",
    &[
        (ENFILADE_ORIGIN_NONE, None),
        (ENFILADE_ORIGIN_TARGET, Some(SplashOrigin::Target)),
        (ENFILADE_ORIGIN_TARGET_EDGE, Some(SplashOrigin::TargetEdge)),
        (ENFILADE_ORIGIN_LAUNCHER, Some(SplashOrigin::Launcher)),
        (ENFILADE_ORIGIN_LAUNCHER_EDGE, Some(SplashOrigin::LauncherEdge)),
    ],
);

pub const ENFILADE_LOST_FLY_ON: u32 = 0;
pub const ENFILADE_LOST_EXPIRE: u32 = 1;
pub const ENFILADE_LOST_RETARGET: u32 = 2;

/// A set of classes has a bit for each. These two follow from footing, and the 62 below them are yours.
pub const ENFILADE_CLASS_GROUND: u64 = 0x4000000000000000;
pub const ENFILADE_CLASS_AIR: u64 = 0x8000000000000000;
const _: () = assert!(
    ENFILADE_CLASS_GROUND == Classes::GROUND.to_bits()
        && ENFILADE_CLASS_AIR == Classes::AIR.to_bits()
);

/// What a missile does. A field that is a yes or a no is 0 for no.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeMunition {
    pub radius: f32,
    pub hits_terrain: u32,
    pub hits_solids: u32,
    pub hits_platforms: u32,
    /// An `ENFILADE_TEAMS_`.
    pub hits_units: u32,
    /// How many units it passes through.
    pub pierce: u32,
    /// How many of the rings count. Each is a radius and a share of the damage, going outward.
    pub splash_ring_count: u32,
    pub splash_rings: [[f32; 2]; 16],
    pub splash_push: f32,
    /// An `ENFILADE_TEAMS_`. The default is enemies.
    pub splash_teams: u32,
    pub leads: u32,
    /// An `ENFILADE_LOST_`, and the range to retarget within.
    pub when_lost: u32,
    pub retarget_range: f32,
    pub interceptable: u32,
    /// The index of the mover on which it comes back, or `ENFILADE_NONE`.
    pub return_mover: i32,
    /// Its own classes, and those that its splash affects, by default all.
    pub classes: u64,
    pub splash_classes: u64,
    /// How many missiles it launches where it ends, with their mover and their munition or `ENFILADE_NONE`.
    pub cluster_count: u32,
    pub cluster_mover: i32,
    pub cluster_munition: i32,
    /// If it is negative, as by default, they have this missile's damage.
    pub cluster_damage: f32,
    pub cluster_spread: f32,
    /// How many times it goes on to another enemy.
    pub chain_count: u32,
    pub chain_share: f32,
    pub chain_range: f32,
    /// How many times it comes off the ground.
    pub bounce_count: u32,
    pub bounce_restitution: f32,
    /// The classes that its splash spares.
    pub splash_excludes: u64,
    /// An `ENFILADE_ORIGIN_`. With one, the splash lies in the ground plane: round a line, whose ends are ahead of
    /// and to the left of that origin, and within an arc of by default 360 degrees.
    pub splash_shape_origin: u32,
    pub splash_shape_from: [f32; 2],
    pub splash_shape_to: [f32; 2],
    pub splash_shape_arc: f32,
    /// The mover of a chain's further missiles. With `ENFILADE_NONE` they fly as the first did.
    pub chain_mover: i32,
    pub reserved: u32,
}

impl Default for EnfiladeMunition {
    fn default() -> Self {
        Self {
            splash_teams: ENFILADE_TEAMS_ENEMIES,
            return_mover: ENFILADE_NONE,
            splash_classes: u64::MAX,
            cluster_munition: ENFILADE_NONE,
            cluster_damage: -1.0,
            cluster_spread: 3.0,
            splash_shape_arc: SplashShape::default().arc,
            chain_mover: ENFILADE_NONE,
            chain_share: Chain::default().share,
            chain_range: Chain::default().range,
            bounce_restitution: Bounces::default().restitution,
            ..Self::zeroed()
        }
    }
}

impl EnfiladeMunition {
    fn resolve(self) -> Result<Munition> {
        let mut munition = Munition::new().radius(self.radius).pierce(small(self.pierce));
        (munition.hits_terrain, munition.hits_solids) =
            (self.hits_terrain != 0, self.hits_solids != 0);
        munition.hits_platforms = self.hits_platforms != 0;
        munition.hits_units = TEAMS.decode("`hits_units`", self.hits_units)?;
        (munition.leads, munition.interceptable) = (self.leads != 0, self.interceptable != 0);
        munition.when_lost = match self.when_lost {
            ENFILADE_LOST_FLY_ON => WhenLost::FlyOn,
            ENFILADE_LOST_EXPIRE => WhenLost::Expire,
            ENFILADE_LOST_RETARGET => WhenLost::Retarget(self.retarget_range),
            code => return Err(invalid("`when_lost`", code, "an `ENFILADE_LOST_`")),
        };
        munition.return_mover =
            ids::optional("the return mover", self.return_mover, MoverId::from_index)?;
        let rings = self.splash_rings.get(..self.splash_ring_count as usize);
        let rings = rings
            .ok_or_else(|| invalid("`splash_ring_count`", self.splash_ring_count, "0 to 16"))?;
        let splash = Splash::new(rings.iter().map(|&ring| ring.into())).push(self.splash_push);
        let mut splash = splash.teams(TEAMS.decode("`splash_teams`", self.splash_teams)?);
        splash.excludes = Classes::from_bits(self.splash_excludes);
        splash.shape =
            ORIGINS.decode("`splash_shape_origin`", self.splash_shape_origin)?.map(|origin| {
                SplashShape::at(origin)
                    .line(self.splash_shape_from, self.splash_shape_to)
                    .arc(self.splash_shape_arc)
            });
        munition.splash =
            (!rings.is_empty()).then_some(splash.classes(Classes::from_bits(self.splash_classes)));
        munition.classes = Classes::from_bits(self.classes);
        if self.cluster_count > 0 {
            let mover =
                ids::indexed("the cluster's mover", self.cluster_mover, MoverId::from_index)?;
            let mut cluster =
                Cluster::new(small(self.cluster_count), mover).spread(self.cluster_spread);
            cluster.munition = ids::optional(
                "the cluster's munition",
                self.cluster_munition,
                MunitionId::from_index,
            )?;
            cluster.damage = unless_negative(self.cluster_damage);
            munition.cluster = Some(cluster);
        }
        let [links, bounces] =
            [self.chain_count, self.bounce_count].map(|count| count.try_into().unwrap_or(u8::MAX));
        munition.chain =
            (links > 0).then(|| Chain::new(links, self.chain_share).range(self.chain_range));
        munition.chain_mover =
            ids::optional("the chain's mover", self.chain_mover, MoverId::from_index)?;
        munition.bounces = (bounces > 0).then(|| Bounces::new(bounces, self.bounce_restitution));
        Ok(munition)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_munition_init(
    out: *mut EnfiladeMunition,
    size: usize,
) -> EnfiladeStatus {
    guard(|| memory::init(out, size))
}

/// Adds a munition, and gives its index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_add_munition(
    world: *mut EnfiladeWorld,
    munition: *const EnfiladeMunition,
    size: usize,
    out: *mut i32,
) -> EnfiladeStatus {
    change(world, |world| {
        let (out, munition) = (Out::new("out", out)?, memory::one("munition", munition, size)?);
        out.put(world.add_munition(munition.resolve()?)?.index() as i32)
    })
}
