//! The `[[weapons]]` tables, and their checks.

use serde::Deserialize;

use crate::scenario::read::{Context, Location};
use crate::{Pattern, Result, Weapon};

/// What a unit fires by itself, at the nearest enemy in range.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Weapon"))]
#[serde(deny_unknown_fields)]
pub(crate) struct WeaponTable {
    /// What groups and commands know it by.
    pub name: String,
    /// The movers that its missiles take in turn.
    movers: Vec<String>,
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
    /// The health that each missile takes from a unit.
    damage: Option<f32>,
    /// The name of its missiles' munition.
    munition: Option<String>,
    /// Whether it fires at enemies' interceptable missiles instead of at units.
    #[serde(default)]
    point_defence: bool,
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
        let has_no_gap = self.salvo_gap.is_some() && self.salvo.is_none();
        loc.refuse_any(&[("salvo_gap", has_no_gap, "it needs `salvo`")])?;
        let find = |list, loc: Location<'_>| context.movers(list, loc.key("movers"));
        let mut weapon = Weapon {
            pattern: self.pattern,
            munition: context.names.munition(self.munition.as_deref(), loc.key("munition"))?,
            point_defence: self.point_defence,
            ..Weapon::new(find(&self.movers, loc)?)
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
        ] {
            weapon = loc.key(key).set(weapon, value, setter, Weapon::validate)?;
        }
        Ok(weapon)
    }
}
