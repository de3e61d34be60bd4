//! Munitions and weapons. docs/combat.md has their rules.

use bytemuck::{Pod, Zeroable};
use engine::{MoverId, Munition, MunitionId, Pattern, Splash, Teams, UnitId, Weapon, WhenLost};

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
}

impl Default for EnfiladeMunition {
    fn default() -> Self {
        Self { splash_teams: ENFILADE_TEAMS_ENEMIES, return_mover: ENFILADE_NONE, ..Self::zeroed() }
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
        munition.splash = (!rings.is_empty()).then_some(splash);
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
}

impl Default for EnfiladeWeapon {
    fn default() -> Self {
        let Weapon { range, period, salvo, .. } = Weapon::new([]);
        Self { range, period, salvo: salvo.into(), munition: ENFILADE_NONE, ..Self::zeroed() }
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

/// Adds a weapon that fires some movers in turn, and gives its index.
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
