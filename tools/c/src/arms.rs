//! Munitions and weapons. docs/combat.md and docs/weapons.md have their rules.

use bytemuck::{Pod, Zeroable};
use engine::{
    Ammunition, Bounces, Chain, Classes, Cluster, MoverId, Munition, MunitionId, Pattern, Splash,
    Teams, Turret, UnitId, Weapon, WhenLost,
};

use crate::error::{EnfiladeStatus, Result, guard, invalid};
use crate::ids::{self, ENFILADE_NONE, EnfiladeId};
use crate::memory::{self, Out};
use crate::world::{EnfiladeWorld, change};

pub const ENFILADE_TEAMS_NONE: u32 = 0;
pub const ENFILADE_TEAMS_ENEMIES: u32 = 1;
pub const ENFILADE_TEAMS_ALLIES: u32 = 2;
pub const ENFILADE_TEAMS_ALL: u32 = 3;

pub const ENFILADE_LOST_FLY_ON: u32 = 0;
pub const ENFILADE_LOST_EXPIRE: u32 = 1;
pub const ENFILADE_LOST_RETARGET: u32 = 2;

/// A weapon's movers go 1 2 3 1 2 3.
pub const ENFILADE_PATTERN_STRIPE: u32 = 0;
/// They go 1 2 3 2 1 2.
pub const ENFILADE_PATTERN_BOUNCE: u32 = 1;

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
            chain_share: Chain::default().share,
            chain_range: Chain::default().range,
            bounce_restitution: Bounces::default().restitution,
            ..Self::zeroed()
        }
    }
}

fn pattern(code: u32) -> Result<Pattern> {
    match code {
        ENFILADE_PATTERN_STRIPE => Ok(Pattern::Stripe),
        ENFILADE_PATTERN_BOUNCE => Ok(Pattern::Bounce),
        _ => Err(invalid("`pattern`", code, "an `ENFILADE_PATTERN_`")),
    }
}

fn teams(what: &str, code: u32) -> Result<Teams> {
    match code {
        ENFILADE_TEAMS_NONE => Ok(Teams::None),
        ENFILADE_TEAMS_ENEMIES => Ok(Teams::Enemies),
        ENFILADE_TEAMS_ALLIES => Ok(Teams::Allies),
        ENFILADE_TEAMS_ALL => Ok(Teams::All),
        _ => Err(invalid(what, code, "an `ENFILADE_TEAMS_`")),
    }
}

/// The world refuses what is too large, and says what the limit is.
fn small(count: u32) -> u16 {
    count.try_into().unwrap_or(u16::MAX)
}

/// NaN is kept, for the world to refuse.
pub fn unless_negative(number: f32) -> Option<f32> {
    if number < 0.0 { None } else { Some(number) }
}

impl EnfiladeMunition {
    fn resolve(self) -> Result<Munition> {
        let mut munition = Munition::new().radius(self.radius).pierce(small(self.pierce));
        (munition.hits_terrain, munition.hits_solids) =
            (self.hits_terrain != 0, self.hits_solids != 0);
        munition.hits_platforms = self.hits_platforms != 0;
        munition.hits_units = teams("`hits_units`", self.hits_units)?;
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
        let splash = splash.teams(teams("`splash_teams`", self.splash_teams)?);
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
        munition.bounces = (bounces > 0).then(|| Bounces::new(bounces, self.bounce_restitution));
        Ok(munition)
    }
}

/// What a unit fires by itself. The default is one missile a second, to 10 cells, with no damage.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeWeapon {
    pub range: f32,
    pub period: f32,
    pub period_variance: f32,
    pub salvo: u32,
    pub salvo_gap: f32,
    pub damage: f32,
    /// An index, or `ENFILADE_NONE`.
    pub munition: i32,
    /// An `ENFILADE_PATTERN_`.
    pub pattern: u32,
    /// Unless it is 0, it fires at missiles.
    pub point_defence: u32,
    /// Unless it is 0, it lets its missiles fall.
    pub drops: u32,
    /// The classes that it can fire at, by default all, and those that it picks first.
    pub targets: u64,
    pub prefers: u64,
    /// Up to four amounts of extra damage, each for the units of some classes.
    pub bonus_classes: [u64; 4],
    pub bonus_damage: [f32; 4],
    pub min_range: f32,
    pub wind_up: f32,
    pub scatter: f32,
    /// For one with no movers: the seconds of its beam.
    pub beam: f32,
    /// It has no turret if the rate is negative, and the usual arc if that is. Both are by default.
    pub turret_rate: f32,
    pub turret_arc: f32,
    /// At 0 it never runs out. If the reload is negative, as by default, it stays empty.
    pub rounds: u32,
    pub reload: f32,
    /// Unless it is 0, it gains its rounds one by one.
    pub stockpile: u32,
    pub reserved: u32,
}

impl Default for EnfiladeWeapon {
    fn default() -> Self {
        let Weapon { range, period, salvo, .. } = Weapon::new([]);
        Self {
            range,
            period,
            salvo: salvo.into(),
            munition: ENFILADE_NONE,
            targets: u64::MAX,
            turret_rate: -1.0,
            turret_arc: -1.0,
            reload: -1.0,
            ..Self::zeroed()
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_munition_init(
    out: *mut EnfiladeMunition,
    size: usize,
) -> EnfiladeStatus {
    guard(|| memory::init(out, size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_weapon_init(
    out: *mut EnfiladeWeapon,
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

/// Adds a weapon that fires some movers in turn, or with none strikes at once, and gives its index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_add_weapon(
    world: *mut EnfiladeWorld,
    weapon: *const EnfiladeWeapon,
    size: usize,
    movers: *const i32,
    mover_count: usize,
    out: *mut i32,
) -> EnfiladeStatus {
    change(world, |world| {
        let (out, given) = (Out::new("out", out)?, memory::one("weapon", weapon, size)?);
        let movers = memory::list("movers", movers, mover_count)?.iter();
        let movers = movers.map(|&index| ids::indexed("a mover", index, MoverId::from_index));
        let mut weapon = Weapon::new(movers.collect::<Result<Vec<_>>>()?)
            .range(given.range)
            .period(given.period)
            .period_variance(given.period_variance)
            .salvo(small(given.salvo), given.salvo_gap)
            .damage(given.damage)
            .pattern(pattern(given.pattern)?);
        weapon.munition = ids::optional("the munition", given.munition, MunitionId::from_index)?;
        weapon.point_defence = given.point_defence != 0;
        (weapon.targets, weapon.prefers) =
            (Classes::from_bits(given.targets), Classes::from_bits(given.prefers));
        let bonuses =
            given.bonus_classes.map(Classes::from_bits).into_iter().zip(given.bonus_damage);
        weapon.bonus = bonuses.filter(|bonus| bonus.0 != Classes::NONE).collect();
        weapon.turret = unless_negative(given.turret_rate).map(Turret::new);
        weapon.turret.iter_mut().for_each(|turret| turret.arc = unless_negative(given.turret_arc));
        weapon.ammunition = (given.rounds > 0).then(|| Ammunition::new(given.rounds));
        weapon.ammunition.iter_mut().for_each(|it| {
            (it.reload, it.stockpile) = (unless_negative(given.reload), given.stockpile != 0)
        });
        let weapon = weapon
            .min_range(given.min_range)
            .wind_up(given.wind_up)
            .scatter(given.scatter)
            .beam(given.beam)
            .drops(given.drops != 0);
        out.put(world.add_weapon(weapon)?.index() as i32)
    })
}

/// Has armed units fire at a target whenever it is in range. A target of 0 takes that back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_attack(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    count: usize,
    target: EnfiladeId,
) -> EnfiladeStatus {
    change(world, |world| {
        Ok(world
            .attack_all(&ids::listed(ids, count, UnitId::from_bits)?, UnitId::from_bits(target))?)
    })
}
