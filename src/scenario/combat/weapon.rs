//! The `[[weapons]]` tables, and their checks.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::scenario::read::{Context, Location};
use crate::{Ammunition, Classes, Pattern, Result, Turret, Weapon};

/// What a unit fires by itself, at the nearest enemy in range.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Weapon"))]
#[serde(deny_unknown_fields)]
pub(crate) struct WeaponTable {
    /// What groups and commands know it by.
    pub name: String,
    /// The movers that its missiles take in turn. With none it strikes at once, as a rifle or a sword does.
    movers: Option<Vec<String>>,
    /// Other movers for further targets, the nearest first.
    #[serde(default)]
    beyond: Vec<BeyondTable>,
    /// The order in which it goes through a list of movers. The default is `stripe`.
    #[serde(default)]
    pattern: Pattern,
    /// In cells, between the units' edges. The default is 10.
    range: Option<f32>,
    /// The seconds from the start of one attack to that of the next. The default is 1.
    period: Option<f32>,
    /// The most seconds that are added to each period by chance.
    period_variance: Option<f32>,
    /// The missiles in an attack, up to 256. The default is 1.
    salvo: Option<u16>,
    /// The seconds between them. At 0, the default, they all leave in one tick.
    salvo_gap: Option<f32>,
    /// The health that each shot takes from a unit.
    damage: Option<f32>,
    /// The name of its missiles' munition.
    munition: Option<String>,
    /// Whether it fires at enemies' interceptable missiles instead of at units.
    #[serde(default)]
    point_defence: bool,
    /// The classes that it can fire at: any of them. By default it can fire at all.
    targets: Option<Vec<String>>,
    /// The classes that it picks first.
    #[serde(default)]
    prefers: Vec<String>,
    /// Extra damage for units of each class.
    #[serde(default)]
    bonus: BTreeMap<String, f32>,
    /// It does not fire at what is nearer than this, in cells.
    min_range: Option<f32>,
    /// The seconds from aiming to firing.
    wind_up: Option<f32>,
    /// The most that a shot is off its aim, up to 45 degrees.
    scatter: Option<f32>,
    /// Has it turn to aim, and fire only on target.
    turret: Option<Turret>,
    /// Limits its shots.
    ammunition: Option<Ammunition>,
    /// For one with no movers: the seconds over which it deals each attack's damage.
    beam: Option<f32>,
    /// Whether it lets its missiles fall, with the unit's velocity, at the moment that will hit.
    #[serde(default)]
    drops: bool,
    /// The classes that it cannot fire at, whatever its `targets`.
    #[serde(default)]
    excludes: Vec<String>,
    /// What its victims' armour is multiplied by. The default is 1, and at 0 it ignores armour.
    armour_factor: Option<f32>,
    /// The most seconds by which chance makes each period shorter or longer.
    period_jitter: Option<f32>,
    /// The seconds after an attack for which a pawn does not close on an enemy.
    backswing: Option<f32>,
    /// How far past its range a target can get, in cells, before an attack that has begun is broken off.
    range_slop: Option<f32>,
    /// Whether it shares one reload with its unit's other linked weapons.
    #[serde(default)]
    linked: bool,
    /// Whether its unit dies with the last shot of an attack.
    #[serde(default)]
    self_destructs: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
struct BeyondTable {
    /// The distance from which they are used, in cells.
    distance: f32,
    /// As the weapon's own.
    movers: Vec<String>,
}

impl WeaponTable {
    pub fn compile(&self, context: &Context<'_>, loc: Location<'_>) -> Result<Weapon> {
        let (has_no_gap, classes) =
            (self.salvo_gap.is_some() && self.salvo.is_none(), context.classes);
        loc.refuse_any(&[
            ("salvo_gap", has_no_gap, "it needs `salvo`"),
            (
                "movers",
                self.movers.as_ref().is_some_and(Vec::is_empty),
                "expected 1 to 256, or no list for a weapon that strikes at once",
            ),
            ("beyond", self.movers.is_none() && !self.beyond.is_empty(), "it needs `movers`"),
            (
                "targets",
                self.targets.as_ref().is_some_and(Vec::is_empty),
                "it could fire at nothing",
            ),
        ])?;
        let find = |list, loc: Location<'_>| context.movers(list, loc.key("movers"));
        // A bomb's mover gives only its gravity.
        let bomb =
            self.drops.then(|| context.mover("MissileDefault", loc.key("drops"))).into_iter();
        let mut weapon = Weapon {
            pattern: self.pattern,
            munition: context.munition(self.munition.as_deref(), loc.key("munition"))?,
            point_defence: self.point_defence,
            targets: self
                .targets
                .as_ref()
                .map_or(Ok(Classes::ALL), |names| classes.set(names, loc.key("targets")))?,
            prefers: classes.set(&self.prefers, loc.key("prefers"))?,
            excludes: classes.set(&self.excludes, loc.key("excludes"))?,
            linked: self.linked,
            self_destructs: self.self_destructs,
            ..Weapon::new(
                self.movers.as_ref().map_or_else(|| bomb.collect(), |movers| find(movers, loc))?,
            )
        };
        loc.key("movers").blame(weapon.validate())?;
        for (further, loc) in loc.key("beyond").items(&self.beyond) {
            weapon = weapon.beyond(further.distance, find(&further.movers, loc)?);
            loc.blame(weapon.validate())?;
        }
        let salvo = |weapon, salvo| Weapon { salvo, ..weapon };
        weapon = loc.key("salvo").set(weapon, self.salvo, salvo, Weapon::validate)?;
        for (key, value, setter) in [
            ("range", self.range, Weapon::range as fn(_, _) -> _),
            ("period", self.period, Weapon::period),
            ("period_variance", self.period_variance, Weapon::period_variance),
            ("salvo_gap", self.salvo_gap, |weapon, salvo_gap| Weapon { salvo_gap, ..weapon }),
            ("damage", self.damage, Weapon::damage),
            ("min_range", self.min_range, Weapon::min_range),
            ("wind_up", self.wind_up, Weapon::wind_up),
            ("scatter", self.scatter, Weapon::scatter),
            ("beam", self.beam, Weapon::beam),
            ("armour_factor", self.armour_factor, Weapon::armour_factor),
            ("period_jitter", self.period_jitter, Weapon::period_jitter),
            ("backswing", self.backswing, Weapon::backswing),
            ("range_slop", self.range_slop, Weapon::range_slop),
        ] {
            weapon = loc.key(key).set(weapon, value, setter, Weapon::validate)?;
        }
        for (name, &damage) in &self.bonus {
            let loc = loc.key("bonus").entry(name);
            weapon = weapon.bonus(classes.one(name, loc)?, damage);
            loc.blame(weapon.validate())?;
        }
        weapon = loc.key("turret").set(weapon, self.turret, Weapon::turret, Weapon::validate)?;
        weapon = loc.key("ammunition").set(
            weapon,
            self.ammunition,
            Weapon::ammunition,
            Weapon::validate,
        )?;
        loc.key("drops").set(weapon, Some(self.drops), Weapon::drops, Weapon::validate)
    }
}
