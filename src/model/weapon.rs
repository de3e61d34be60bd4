//! What a unit fires by itself.

use serde::{Deserialize, Serialize};

use super::limits::{
    COORDINATE, DAMAGE, LONGEST_WAIT, MAGNITUDE, PRIORITIES, RINGS, SALVO, check_count,
    check_number,
};
use super::{Ammunition, Classes, Error, MoverId, MunitionId, Result, Turret};

/// A weapon, which fires at the nearest enemy in range and keeps to it while it can.
///
/// Add one with [`World::add_weapon`](crate::World::add_weapon), and give it to
/// [units](super::Unit::weapon). Distances are in the ground plane, between the units' edges.
///
/// ```
/// use enfilade::{Unit, Vec3, Weapon, World, vec3};
///
/// let mut world = World::builder().movers(enfilade::builtin_movers()).build()?;
/// let rifle = Weapon::new([world.mover("Bolt")?]).range(8.0).period(0.5).damage(10.0);
/// let rifle = world.add_weapon(rifle)?;
/// world.spawn(Unit::at(Vec3::ZERO).team(0).weapon(rifle))?;
/// let enemy = world.spawn(Unit::at(vec3(5.0, 0.0, 0.0)).team(1).health(30.0))?;
/// (0..96).for_each(|_| _ = world.step());
/// assert_eq!(world.unit(enemy), None);
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Weapon {
    /// In cells.
    pub range: f32,
    /// The seconds from the start of one attack to that of the next, up to 3,600. Several attacks
    /// can fall in a tick, up to 256 missiles. At 0, with no variance, it attacks once a tick.
    pub period: f32,
    /// The most seconds that are added to each period by chance. Without any, units that met the enemy
    /// together fire together for ever.
    pub period_variance: f32,
    /// The missiles in an attack, from 1 to 256.
    pub salvo: u16,
    /// The seconds between them. At 0 they all leave in one tick.
    pub salvo_gap: f32,
    /// As [`Launch::damage`](super::Launch::damage), for each missile.
    pub damage: f32,
    /// Up to 16 lists, whose distances rise from 0. With one empty list it strikes at once.
    pub movers: Vec<MoverList>,
    /// The order in which its missiles go through a list.
    pub pattern: Pattern,
    /// What its missiles do.
    pub munition: Option<MunitionId>,
    /// Whether it fires at enemies' interceptable missiles instead of at units. It passes over those
    /// that a missile is after already.
    pub point_defence: bool,
    /// It fires only at units or missiles that are of any of these classes.
    #[serde(default = "Classes::all")]
    pub targets: Classes,
    /// It picks units of these classes before others.
    #[serde(default)]
    pub prefers: Classes,
    /// Up to 64 amounts, each added to the damage for a unit that is of any of its classes.
    #[serde(default)]
    pub bonus: Vec<(Classes, f32)>,
    /// It does not fire at what is nearer than this, in cells.
    #[serde(default)]
    pub min_range: f32,
    /// The seconds from the start of an attack, which is once it has aimed, to the first shot.
    #[serde(default)]
    pub wind_up: f32,
    /// The most that a shot is off its aim, up to 45 degrees.
    #[serde(default)]
    pub scatter: f32,
    /// With none it fires in any direction at once.
    #[serde(default)]
    pub turret: Option<Turret>,
    /// With none it never runs out.
    #[serde(default)]
    pub ammunition: Option<Ammunition>,
    /// For one with no movers: the seconds over which it deals each attack's damage.
    #[serde(default)]
    pub beam: f32,
    /// Whether it lets its missiles fall, with the unit's velocity, at the moment that will hit. Its range is then
    /// measured from where they would land.
    #[serde(default)]
    pub drops: bool,
    /// It fires at no unit that is of any of these classes, whatever its `targets`.
    #[serde(default)]
    pub excludes: Classes,
    /// Up to 16 sets of classes. After those that it `prefers`, it picks units of an earlier set before those of a later.
    #[serde(default)]
    pub priorities: Vec<Classes>,
    /// What its victims' armour is multiplied by. At 0 it ignores armour.
    #[serde(default = "whole")]
    pub armour_factor: f32,
    /// The most seconds by which chance makes each period shorter or longer. It is cut to the period.
    #[serde(default)]
    pub period_jitter: f32,
    /// The seconds after an attack for which a pawn does not close on an enemy.
    #[serde(default)]
    pub backswing: f32,
    /// How far past its range a target can get, in cells, before an attack that has begun is broken off.
    #[serde(default)]
    pub range_slop: f32,
    /// Whether it shares one reload with its unit's other linked weapons. Of those that are ready, the first attacks.
    #[serde(default)]
    pub linked: bool,
    /// Whether its unit dies with the last shot of an attack.
    #[serde(default)]
    pub self_destructs: bool,
}

fn whole() -> f32 {
    1.0
}

/// The movers that a [`Weapon`] fires from some distance on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MoverList {
    /// In cells.
    pub distance: f32,
    /// Up to 256.
    pub movers: Vec<MoverId>,
}

impl Weapon {
    /// One that fires these movers in turn: one missile a second, to 10 cells, with no damage.
    pub fn new(movers: impl IntoIterator<Item = MoverId>) -> Self {
        Self {
            range: 10.0,
            period: 1.0,
            period_variance: 0.0,
            salvo: 1,
            salvo_gap: 0.0,
            damage: 0.0,
            movers: vec![MoverList { distance: 0.0, movers: movers.into_iter().collect() }],
            pattern: Pattern::Stripe,
            munition: None,
            point_defence: false,
            targets: Classes::ALL,
            prefers: Classes::NONE,
            bonus: Vec::new(),
            min_range: 0.0,
            wind_up: 0.0,
            scatter: 0.0,
            turret: None,
            ammunition: None,
            beam: 0.0,
            drops: false,
            excludes: Classes::NONE,
            priorities: Vec::new(),
            armour_factor: 1.0,
            period_jitter: 0.0,
            backswing: 0.0,
            range_slop: 0.0,
            linked: false,
            self_destructs: false,
        }
    }

    /// One with no movers, which strikes at once as a rifle or a sword does.
    pub fn instant() -> Self {
        Self::new([])
    }

    /// Sets the range, in cells.
    pub fn range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// Sets the period, in seconds.
    pub fn period(self, seconds: f32) -> Self {
        Self { period: seconds, ..self }
    }

    /// Sets the period's variance, in seconds.
    pub fn period_variance(self, seconds: f32) -> Self {
        Self { period_variance: seconds, ..self }
    }

    /// Sets the missiles in an attack, and the seconds between them.
    pub fn salvo(self, missiles: u16, gap: f32) -> Self {
        Self { salvo: missiles, salvo_gap: gap, ..self }
    }

    /// Sets each missile's damage.
    pub fn damage(self, damage: f32) -> Self {
        Self { damage, ..self }
    }

    /// Adds the movers for targets from this many cells on.
    pub fn beyond(mut self, distance: f32, movers: impl IntoIterator<Item = MoverId>) -> Self {
        self.movers.push(MoverList { distance, movers: movers.into_iter().collect() });
        self
    }

    /// Sets the order of the movers.
    pub fn pattern(self, pattern: Pattern) -> Self {
        Self { pattern, ..self }
    }

    /// Sets what its missiles do.
    pub fn munition(self, munition: MunitionId) -> Self {
        Self { munition: Some(munition), ..self }
    }

    /// Sets whether it fires at missiles.
    pub fn point_defence(self, point_defence: bool) -> Self {
        Self { point_defence, ..self }
    }

    /// Sets the classes that it can fire at.
    pub fn targets(self, classes: Classes) -> Self {
        Self { targets: classes, ..self }
    }

    /// Sets the classes that it picks first.
    pub fn prefers(self, classes: Classes) -> Self {
        Self { prefers: classes, ..self }
    }

    /// Adds extra damage for units of some classes.
    pub fn bonus(mut self, classes: Classes, damage: f32) -> Self {
        self.bonus.push((classes, damage));
        self
    }

    /// Sets the least range, in cells.
    pub fn min_range(self, min_range: f32) -> Self {
        Self { min_range, ..self }
    }

    /// Sets the seconds from aiming to firing.
    pub fn wind_up(self, seconds: f32) -> Self {
        Self { wind_up: seconds, ..self }
    }

    /// Sets the greatest error, in degrees.
    pub fn scatter(self, degrees: f32) -> Self {
        Self { scatter: degrees, ..self }
    }

    /// Gives it a turret.
    pub fn turret(self, turret: Turret) -> Self {
        Self { turret: Some(turret), ..self }
    }

    /// Limits its shots.
    pub fn ammunition(self, ammunition: Ammunition) -> Self {
        Self { ammunition: Some(ammunition), ..self }
    }

    /// Makes it a beam that lasts this many seconds.
    pub fn beam(self, seconds: f32) -> Self {
        Self { beam: seconds, ..self }
    }

    /// Sets whether it drops its missiles.
    pub fn drops(self, drops: bool) -> Self {
        Self { drops, ..self }
    }

    /// Sets the classes that it cannot fire at.
    pub fn excludes(self, classes: Classes) -> Self {
        Self { excludes: classes, ..self }
    }

    /// Sets the order in which it picks classes.
    pub fn priorities(self, sets: impl IntoIterator<Item = Classes>) -> Self {
        Self { priorities: sets.into_iter().collect(), ..self }
    }

    /// Sets how much armour counts against it.
    pub fn armour_factor(self, factor: f32) -> Self {
        Self { armour_factor: factor, ..self }
    }

    /// Sets the period's jitter, in seconds.
    pub fn period_jitter(self, seconds: f32) -> Self {
        Self { period_jitter: seconds, ..self }
    }

    /// Sets the backswing, in seconds.
    pub fn backswing(self, seconds: f32) -> Self {
        Self { backswing: seconds, ..self }
    }

    /// Sets how far past its range it sees an attack out, in cells.
    pub fn range_slop(self, cells: f32) -> Self {
        Self { range_slop: cells, ..self }
    }

    /// Sets whether it shares a reload with its unit's other linked weapons.
    pub fn linked(self, linked: bool) -> Self {
        Self { linked, ..self }
    }

    /// Sets whether an attack kills its own unit.
    pub fn self_destructs(self, self_destructs: bool) -> Self {
        Self { self_destructs, ..self }
    }

    #[inline]
    pub(crate) fn is_instant(&self) -> bool {
        self.movers[0].movers.is_empty()
    }

    /// What is added to its damage for a unit of these classes.
    #[inline]
    pub(crate) fn bonus_for(&self, classes: Classes) -> f32 {
        self.bonus
            .iter()
            .filter(|bonus| bonus.0.intersects(classes))
            .fold(0.0, |sum, bonus| sum + bonus.1)
    }

    /// The mover for a unit's shot with this number, at a target this far away.
    #[inline]
    pub(crate) fn mover(&self, shot: u32, distance: f32) -> Option<MoverId> {
        let further = self.movers[1..].iter().rfind(|list| distance >= list.distance);
        let movers = &further.unwrap_or(&self.movers[0]).movers;
        (!movers.is_empty()).then(|| movers[self.pattern.index(shot as usize, movers.len())])
    }

    /// Checks all but the ids, which only a world can.
    pub(crate) fn check(&self) -> Result<()> {
        check_number("a weapon's range", self.range, 0.0, COORDINATE)?;
        check_number("a weapon's period", self.period, 0.0, LONGEST_WAIT)?;
        check_number("a period's variance", self.period_variance, 0.0, LONGEST_WAIT)?;
        check_count("the number of missiles in a salvo", self.salvo.into(), 1, SALVO)?;
        check_number("the gap in a salvo", self.salvo_gap, 0.0, LONGEST_WAIT)?;
        check_number("a weapon's damage", self.damage, 0.0, DAMAGE)?;
        check_count("the number of a weapon's lists of movers", self.movers.len(), 1, RINGS)?;
        let mut nearer = None;
        for &MoverList { distance: from, ref movers } in &self.movers {
            const WHAT: &str = "the distance of a list of movers";
            check_count(
                "the length of a list of movers",
                movers.len(),
                usize::from(self.movers.len() > 1),
                SALVO,
            )?;
            check_number(WHAT, from, 0.0, if nearer.is_some() { COORDINATE } else { 0.0 })?;
            if let Some(nearer) = nearer.replace(from).filter(|&nearer| from <= nearer) {
                let expected = format_args!("more than that of the list before, {nearer}");
                return Err(Error::invalid(WHAT, from, expected));
            }
        }
        check_number("a weapon's least range", self.min_range, 0.0, self.range)?;
        check_number("a weapon's wind-up", self.wind_up, 0.0, LONGEST_WAIT)?;
        check_number("a weapon's scatter", self.scatter, 0.0, 45.0)?;
        check_number("the time of a beam", self.beam, 0.0, LONGEST_WAIT)?;
        check_number("a weapon's armour factor", self.armour_factor, 0.0, MAGNITUDE)?;
        check_number("a period's jitter", self.period_jitter, 0.0, LONGEST_WAIT)?;
        check_number("a weapon's backswing", self.backswing, 0.0, LONGEST_WAIT)?;
        check_number("a weapon's range slop", self.range_slop, 0.0, COORDINATE)?;
        check_count("the number of priorities", self.priorities.len(), 0, PRIORITIES)?;
        check_count("the number of a weapon's bonuses", self.bonus.len(), 0, 64)?;
        self.bonus
            .iter()
            .try_for_each(|bonus| check_number("a bonus", bonus.1, -DAMAGE, DAMAGE))?;
        self.turret.iter().try_for_each(Turret::check)?;
        self.ammunition.iter().try_for_each(Ammunition::check)?;
        if self.beam > 0.0 && !(self.is_instant() && self.salvo == 1 && !self.point_defence) {
            return Err(Error::invalid(
                "the time of a beam",
                self.beam,
                "0 for a weapon with movers, a salvo or point defence",
            ));
        }
        if self.drops && (self.is_instant() || self.turret.is_some() || self.point_defence) {
            return Err(Error::invalid(
                "`drops`",
                true,
                "false for a weapon with a turret, point defence or no movers",
            ));
        }
        Ok(())
    }
}

/// The order in which a [`Weapon`] uses a list of movers. It runs on from one attack to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pattern {
    /// 1 2 3 1 2 3.
    #[default]
    Stripe,
    /// 1 2 3 2 1 2.
    Bounce,
}

impl Pattern {
    fn index(self, shot: usize, len: usize) -> usize {
        match self {
            Self::Stripe => shot % len,
            Self::Bounce => (len - 1) - (shot % (2 * len - 2).max(1)).abs_diff(len - 1),
        }
    }
}
