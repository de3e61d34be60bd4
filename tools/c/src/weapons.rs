//! Weapons, and arming units with them. docs/weapons.md has their rules.

use bytemuck::{Pod, Zeroable};
use engine::{
    Ammunition, Classes, MoverId, MunitionId, Pattern, Stance, Turret, UnitId, Weapon, WeaponId,
};

use crate::codes::{Codes, small, unless_negative};
use crate::error::{EnfiladeStatus, Result, guard, invalid};
use crate::ids::{self, ENFILADE_NONE, EnfiladeId};
use crate::memory::{self, Out};
use crate::world::{EnfiladeWorld, change};

/// A weapon's movers go 1 2 3 1 2 3.
pub const ENFILADE_PATTERN_STRIPE: u32 = 0;
/// They go 1 2 3 2 1 2.
pub const ENFILADE_PATTERN_BOUNCE: u32 = 1;
const PATTERNS: Codes<Pattern> = Codes(
    "PATTERN",
    &[(ENFILADE_PATTERN_STRIPE, Pattern::Stripe), (ENFILADE_PATTERN_BOUNCE, Pattern::Bounce)],
);

pub const ENFILADE_STANCE_FIRE_AT_WILL: u32 = 0;
pub const ENFILADE_STANCE_RETURN_FIRE: u32 = 1;
pub const ENFILADE_STANCE_HOLD_FIRE: u32 = 2;
pub(crate) const STANCES: Codes<Stance> = Codes(
    "STANCE",
    &[
        (ENFILADE_STANCE_FIRE_AT_WILL, Stance::FireAtWill),
        (ENFILADE_STANCE_RETURN_FIRE, Stance::ReturnFire),
        (ENFILADE_STANCE_HOLD_FIRE, Stance::HoldFire),
    ],
);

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
    /// What its victims' armour is multiplied by. The default is 1.
    pub armour_factor: f32,
    /// The classes that it never fires at.
    pub excludes: u64,
    /// After those that it prefers, it picks units of an earlier set before those of a later. Empty sets are left out.
    pub priorities: [u64; 16],
    pub period_jitter: f32,
    pub backswing: f32,
    pub range_slop: f32,
    /// Unless it is 0, it shares one reload with its unit's other linked weapons.
    pub linked: u32,
    /// Unless it is 0, its unit dies with the last shot of an attack.
    pub self_destructs: u32,
    /// How many further lists of movers it has. Each is used from a distance on, and takes so many from the end of
    /// the movers that are passed, in their order.
    pub beyond_count: u32,
    pub beyond_distances: [f32; 16],
    pub beyond_mover_counts: [u32; 16],
}

impl Default for EnfiladeWeapon {
    fn default() -> Self {
        let Weapon { range, period, salvo, armour_factor, .. } = Weapon::new([]);
        Self {
            range,
            period,
            armour_factor,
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

impl EnfiladeWeapon {
    /// A weapon with only its lists of movers.
    fn share_out(&self, movers: &[MoverId]) -> Result<Weapon> {
        let counts = self.beyond_mover_counts.get(..self.beyond_count as usize);
        let counts =
            counts.ok_or_else(|| invalid("`beyond_count`", self.beyond_count, "0 to 16"))?;
        let further: u64 = counts.iter().copied().map(u64::from).sum();
        let first = (movers.len() as u64).checked_sub(further).ok_or_else(|| {
            invalid("`mover_count`", movers.len(), format_args!("at least {further}"))
        })?;
        let mut movers = movers.iter().copied();
        let weapon = Weapon::new(movers.by_ref().take(first as usize));
        Ok(counts.iter().zip(self.beyond_distances).fold(weapon, |weapon, (&count, distance)| {
            weapon.beyond(distance, movers.by_ref().take(count as usize))
        }))
    }

    fn resolve(self, movers: &[MoverId]) -> Result<Weapon> {
        let priorities = self.priorities.into_iter().filter(|&bits| bits != 0);
        let mut weapon = self
            .share_out(movers)?
            .range(self.range)
            .min_range(self.min_range)
            .range_slop(self.range_slop)
            .period(self.period)
            .period_variance(self.period_variance)
            .period_jitter(self.period_jitter)
            .wind_up(self.wind_up)
            .backswing(self.backswing)
            .salvo(small(self.salvo), self.salvo_gap)
            .damage(self.damage)
            .armour_factor(self.armour_factor)
            .pattern(PATTERNS.decode("`pattern`", self.pattern)?)
            .excludes(Classes::from_bits(self.excludes))
            .priorities(priorities.map(Classes::from_bits))
            .scatter(self.scatter)
            .beam(self.beam)
            .drops(self.drops != 0)
            .linked(self.linked != 0)
            .self_destructs(self.self_destructs != 0);
        weapon.munition = ids::optional("the munition", self.munition, MunitionId::from_index)?;
        weapon.point_defence = self.point_defence != 0;
        (weapon.targets, weapon.prefers) =
            (Classes::from_bits(self.targets), Classes::from_bits(self.prefers));
        let bonuses = self.bonus_classes.map(Classes::from_bits).into_iter().zip(self.bonus_damage);
        weapon.bonus = bonuses.filter(|bonus| bonus.0 != Classes::NONE).collect();
        weapon.turret = unless_negative(self.turret_rate).map(Turret::new);
        weapon.turret.iter_mut().for_each(|turret| turret.arc = unless_negative(self.turret_arc));
        weapon.ammunition = (self.rounds > 0).then(|| Ammunition::new(self.rounds));
        weapon.ammunition.iter_mut().for_each(|it| {
            (it.reload, it.stockpile) = (unless_negative(self.reload), self.stockpile != 0)
        });
        Ok(weapon)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_weapon_init(
    out: *mut EnfiladeWeapon,
    size: usize,
) -> EnfiladeStatus {
    guard(|| memory::init(out, size))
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
        let (out, weapon) = (Out::new("out", out)?, memory::one("weapon", weapon, size)?);
        let movers = memory::list("movers", movers, mover_count)?.iter();
        let movers = movers.map(|&index| ids::indexed("a mover", index, MoverId::from_index));
        let weapon = weapon.resolve(&movers.collect::<Result<Vec<_>>>()?)?;
        out.put(world.add_weapon(weapon)?.index() as i32)
    })
}

/// Replaces all of units' weapons. One that a unit has had keeps its reload and its rounds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_arm(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    count: usize,
    weapons: *const i32,
    weapon_count: usize,
) -> EnfiladeStatus {
    change(world, |world| {
        let weapons = memory::list("weapons", weapons, weapon_count)?.iter();
        let weapons = weapons.map(|&index| ids::indexed("a weapon", index, WeaponId::from_index));
        Ok(world.arm(&ids::units(ids, count)?, &weapons.collect::<Result<Vec<_>>>()?)?)
    })
}

/// Gives units one weapon in place of all that they have, or with `ENFILADE_NONE` disarms them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_weapons(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    count: usize,
    weapon: i32,
) -> EnfiladeStatus {
    change(world, |world| {
        let weapon = ids::optional("the weapon", weapon, WeaponId::from_index)?;
        Ok(world.set_weapons(&ids::units(ids, count)?, weapon)?)
    })
}

/// Gives units an `ENFILADE_STANCE_`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_stance(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    count: usize,
    stance: u32,
) -> EnfiladeStatus {
    change(world, |world| {
        Ok(world.set_stance(&ids::units(ids, count)?, STANCES.decode("`stance`", stance)?)?)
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
    change(
        world,
        |world| Ok(world.attack_all(&ids::units(ids, count)?, UnitId::from_bits(target))?),
    )
}
